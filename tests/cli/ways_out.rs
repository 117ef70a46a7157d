//! Pull requests that try to get round the gate, and honest ones that it must let through.

use crate::doc_drift::documented;
use crate::support::*;

const REGISTRY_GATE: &str = "--since main --fail-on K1,C2";
const DOCS_GATE: &str = "docs --since main --fail-on doc-drift";
const APPLY_PATCH: &str = "sot detect-propose --drift-only --patch | git apply";

fn start_branch(repo: &Repo) {
    repo.commit().sh("git switch -qc topic");
}

#[track_caller]
fn assert_refuses(repo: &Repo, gate: &str, words: &str) {
    assert_has(repo.refused(&format!("verify {gate}")), words);
}

/// A project in `till/`, with the entries `coins` and `notes`.
fn with_till() -> Repo {
    let repo = Repo::new();
    let entries = [
        entry("coins", "coins.csv", ""),
        entry("notes", "notes.csv", ""),
    ];
    repo.write("till/coins.csv", "1,2\n")
        .write("till/notes.csv", "5,10\n")
        .write("till/.sot/registry.yaml", registry("", &entries));
    repo
}

#[test]
fn deleting_or_adding_a_registry_does_not_swap_the_gate_in_silence() {
    let outer = registry("", &[entry("readme", "README", "")]);
    let repo = with_till();
    start_branch(repo.write("README", "hello\n").write(REGISTRY, &outer));
    repo.sh("git rm -rq till/.sot");
    assert_refuses(
        &repo.at("till"),
        REGISTRY_GATE,
        "the merge base had it under `till/.sot/`",
    );

    let repo = Repo::shop("");
    start_branch(&repo);
    let inner = registry("", &[entry("tax", "tax/", "")]);
    repo.write("cart/.sot/registry.yaml", inner);
    assert_refuses(
        &repo.at("cart"),
        REGISTRY_GATE,
        "the merge base had it under `.sot/`",
    );
}

#[test]
fn a_project_that_moves_is_compared_with_its_old_folder() {
    let repo = with_till();
    start_branch(&repo);
    repo.sh("git mv till cashbox");
    let moved = repo.at("cashbox");
    moved.assert_passes(REGISTRY_GATE);

    moved.write("coins.csv", "1,2,50\n");
    assert_eq!(moved.findings(REGISTRY_GATE), ["!K1"]);
    moved.write(REGISTRY, registry("", &[entry("notes", "notes.csv", "")]));
    assert_refuses(&moved, REGISTRY_GATE, "removes the entry `coins`");
}

#[test]
fn a_project_that_moves_past_recognition_is_reported_and_a_new_one_is_not() {
    let repo = with_till();
    start_branch(&repo);
    let fresh = registry("", &[entry("float", "float.csv", "")]);
    repo.write("safe/float.csv", "100\n")
        .write("safe/.sot/registry.yaml", fresh);
    repo.at("safe").assert_passes(REGISTRY_GATE);

    repo.sh("git rm -rq till");
    assert_refuses(
        &repo.at("safe"),
        REGISTRY_GATE,
        "starts `safe/.sot/` and removes `till/.sot/`",
    );
}

#[test]
fn a_drift_command_or_a_review_period_cannot_be_dropped_or_relaxed() {
    let repo = Repo::confirmed_shop("drift_check: test -f NOTES\nreview_days: 30");
    start_branch(&repo);
    for (edit, words) in [
        ("/drift_check/d", "no longer runs `test -f NOTES`"),
        ("s/test -f NOTES/exit 0/", "runs another command"),
        ("s/review_days: 30/review_days: 300/", "300 days, not 30"),
    ] {
        repo.sh(&format!("git checkout -q .; sed -i '{edit}' {REGISTRY}"));
        assert_refuses(&repo, REGISTRY_GATE, words);
    }
}

#[test]
fn a_review_dated_before_the_branch_began_covers_nothing() {
    let repo = Repo::shop(&format!("last_verified: {}", days_ago(20)));
    start_branch(&repo);
    repo.edit("cart/total.py", "19", "20")
        .edit(REGISTRY, &days_ago(20), &days_ago(10));
    assert_eq!(repo.findings(REGISTRY_GATE), ["!K1"]);
    repo.edit(REGISTRY, &days_ago(10), &days_ago(0))
        .assert_passes(REGISTRY_GATE);
}

#[test]
fn mending_a_broken_registry_does_not_hide_a_dropped_entry() {
    let repo = Repo::shop("");
    let both = registry(
        "",
        &[entry("cart", "cart/", ""), entry("notes", "NOTES", "")],
    );
    start_branch(repo.write(REGISTRY, both + "  - {unclosed\n"));
    repo.write(REGISTRY, registry("", &[entry("notes", "NOTES", "")]));
    assert_refuses(
        &repo,
        REGISTRY_GATE,
        "replaces a registry that cannot be read",
    );
}

#[test]
fn what_cannot_be_checked_is_inherited_only_while_its_evidence_stands_still() {
    let repo = Repo::confirmed_shop("");
    start_branch(repo.write(".sot/confirmed/cart.yaml", "<<<<<<< ours\n"));
    repo.write("NOTES", "other\n").assert_passes(REGISTRY_GATE);
    repo.edit("cart/total.py", "19", "20");
    assert_eq!(repo.findings(REGISTRY_GATE), ["!K1:bad_confirmation"]);
}

#[test]
fn the_patch_for_shifted_lines_passes_the_gate() {
    let repo = Repo::shop("");
    let lines = registry("", &[entry("threshold", "cart/total.py#L2", "")]);
    repo.write(REGISTRY, lines).ok("confirm --all --note read");
    start_branch(&repo);
    repo.edit("cart/total.py", "rate", "import math\n\nrate")
        .sh(APPLY_PATCH);
    assert_has(repo.read(REGISTRY), "total.py#L4");
    repo.commit().assert_passes(REGISTRY_GATE);
}

#[test]
fn the_patch_for_a_moved_folder_passes_the_gate() {
    let repo = Repo::shop("");
    let cart = entry("cart", "cart/", "watch: [../NOTES]");
    repo.write(REGISTRY, registry("exclude: [cart/tax/]", &[cart]))
        .ok("confirm --all --note read");
    start_branch(&repo);
    repo.sh(&format!("mkdir web; git mv cart web/basket; {APPLY_PATCH}"));
    assert_has(repo.read(REGISTRY), "web/basket/tax/");
    repo.commit().assert_passes(REGISTRY_GATE);
}

#[test]
#[cfg_attr(windows, ignore = "makes symbolic links")]
fn a_doc_is_held_to_its_old_rule_wherever_it_goes() {
    let repo = documented();
    start_branch(repo.write("other.md", "# Other\n"));
    for script in [
        "git mv guide/cart.md guide/basket.md",
        "git mv guide/cart.md guide/basket.md; : > .sot/DOCOWNERS",
        "git mv guide/cart.md guide/cart.mdx; sed -i s/cart.md/cart.mdx/ .sot/DOCOWNERS",
        "git mv guide/cart.md guide/real.md; ln -s real.md guide/cart.md",
        "echo 'other.md /NOTES' > .sot/DOCOWNERS",
        "echo 'guide/cart.md cart/rules.py' > .sot/DOCOWNERS",
        "echo 'exclude: [total.py]' >> .sot/registry.yaml",
    ] {
        repo.sh(&format!("git reset -q --hard; git clean -qfd; {script}"));
        let findings = repo
            .edit("cart/total.py", "1.19", "1.07")
            .findings(DOCS_GATE);
        assert!(
            findings.contains(&"!doc-drift:changed".into()),
            "{script}: {findings:?}"
        );
    }
}

#[test]
fn a_doc_that_only_moves_is_quiet_and_one_that_loses_its_rule_is_not() {
    let repo = documented();
    start_branch(&repo);
    repo.sh("git mv guide/cart.md guide/basket.md; sed -i s/cart.md/basket.md/ .sot/DOCOWNERS");
    repo.assert_passes(DOCS_GATE);
    repo.write(".sot/DOCOWNERS", "");
    assert_eq!(repo.findings(DOCS_GATE), ["doc-weakened:weakened"]);
}

#[test]
fn a_first_registry_cannot_exclude_what_a_doc_covers() {
    let repo = documented();
    repo.sh("rm .sot/registry.yaml");
    start_branch(&repo);
    let excluding = registry("exclude: [cart/coupons.py]", &[entry("cart", "cart", "")]);
    repo.write("cart/coupons.py", "most = 1\n")
        .write(REGISTRY, excluding);
    assert_refuses(&repo, DOCS_GATE, "cart/coupons.py");
}

const RATES: &str = "low = 7\nhigh = 19\nfree = 50\nmost = 900\nleast = 1\n";

#[test]
fn a_file_that_moves_with_an_edit_is_not_followed_to_its_copy() {
    let repo = Repo::new();
    repo.write("cart/rates.py", RATES)
        .write("guide.md", "# Guide\n")
        .write(
            REGISTRY,
            registry("", &[entry("rates", "cart/rates.py", "")]),
        )
        .commit();
    repo.ok("claims add guide.md --statement Holds. --evidence repo://cart/rates.py#high");
    start_branch(&repo);
    repo.sh("mkdir web backup; cp cart/rates.py backup/old.py; git mv cart/rates.py web/");
    repo.edit("web/rates.py", "19", "25").commit();
    for checkout in [repo.clone(), repo.cloned("--depth 2")] {
        assert_has(checkout.refused("verify docs --strict"), "claim-unresolved");
        assert!(!checkout.ok("verify").contains("backup/old.py"));
    }
}

#[test]
fn a_move_that_the_merge_base_had_excuses_no_later_edit() {
    let repo = Repo::confirmed_shop("");
    repo.sh("git mv cart basket");
    start_branch(&repo);
    repo.assert_passes(REGISTRY_GATE);
    repo.edit("basket/total.py", "19", "20");
    assert_eq!(repo.findings(REGISTRY_GATE), ["!R1:moved"]);
}

#[test]
fn an_entry_cannot_shrink_under_cover_of_a_move() {
    let repo = Repo::confirmed_shop("");
    start_branch(&repo);
    repo.sh("git mv cart basket");
    repo.edit(REGISTRY, "cart/", "basket/tax/")
        .ok("confirm cart --note read");
    assert_refuses(
        &repo,
        REGISTRY_GATE,
        "no longer covers all of `basket/total.py`",
    );
}

#[test]
fn an_anchor_may_widen_or_follow_a_rename_but_not_turn_away() {
    let repo = Repo::new();
    let code =
        "class Till:\n    def open(self):\n        pass\n    def shut(self):\n        pass\n";
    repo.write("till.py", code).write(
        REGISTRY,
        registry("", &[entry("till", "till.py#Till.open", "")]),
    );
    start_branch(&repo);
    let point_at = |location| {
        repo.write(REGISTRY, registry("", &[entry("till", location, "")]));
        repo.ok("confirm till --note read");
    };
    point_at("till.py#Till");
    repo.assert_passes(REGISTRY_GATE);
    point_at("till.py#Till.shut");
    assert_refuses(&repo, REGISTRY_GATE, "no longer covers `till.py#Till.open`");
    repo.edit("till.py", "open", "unlock");
    point_at("till.py#Till.unlock");
    repo.assert_passes(REGISTRY_GATE);
}

#[test]
fn making_a_claim_impossible_to_check_is_no_way_past_the_gate() {
    let repo = Repo::new();
    repo.write("guide.md", "# Guide\n")
        .write("till.yaml", "float: 100\n")
        .commit();
    repo.ok("claims add guide.md --statement Holds. --evidence repo://till.yaml#float");
    start_branch(&repo);
    repo.write("till.yaml", "float: 5\n{{- end }}\n");
    let findings = repo.findings("docs --since main --fail-on claim-removed");
    assert_eq!(findings, ["!claim-unverifiable"]);
}

#[test]
fn what_git_ignores_is_neither_a_contract_nor_a_registry() {
    let repo = Repo::confirmed_shop("api_spec: made/api.yaml");
    repo.write("made/api.yaml", "openapi: 3.1.0\n")
        .write(".gitignore", "made/\n");
    assert_has(repo.refused("verify --strict"), "which git ignores");

    let repo = Repo::confirmed_shop("");
    start_branch(&repo);
    repo.write(".gitignore", "registry.yaml\n")
        .sh("git rm -q --cached .sot/registry.yaml");
    assert_refuses(&repo, REGISTRY_GATE, "stops tracking the registry");
}
