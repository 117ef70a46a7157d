//! What an earlier `sot` stored must still open, and still see a change.
//!
//! `tests/frozen/` is a project as version 0.1 left it. Never regenerate it: give a new format new
//! files. Its names have `dot-` for a leading dot and end in `.frozen`, so that no tool takes them
//! for this project's own.

mod catalog;
mod ownership;
#[cfg(unix)]
mod state;

use std::fs;
use std::path::Path;

use crate::support::*;

const DOCS: &str = "docs --fail-on doc-drift";

fn thaw(repo: &Repo, from: &Path, to: &str) {
    for item in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let name = format!(
            "{to}{}",
            item.file_name()
                .to_str()
                .unwrap()
                .replace("dot-", ".")
                .replace(".frozen", "")
        );
        if item.path().is_dir() {
            thaw(repo, &item.path(), &format!("{name}/"));
        } else {
            repo.write(&name, fs::read(item.path()).unwrap());
        }
    }
}

/// With no history and no state, so that only the stored files can vouch for anything.
fn thawed() -> Repo {
    let repo = Repo::new();
    thaw(
        &repo,
        &Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/frozen"),
        "",
    );
    // Later projects, whose files would be taken for this one's.
    repo.sh("rm -r imports-v1 approvals-v1 catalog-v1 interview-v1 observed-v1 pages-v1");
    repo
}

/// Each failure as "check subject".
fn failures(repo: &Repo, arguments: &str) -> Vec<String> {
    let list = &repo.json(&format!("verify {arguments}"))["failures"];
    each(list, "check")
        .iter()
        .zip(each(list, "entry_id"))
        .map(|(check, id)| format!("{check} {id}"))
        .collect()
}

#[test]
fn the_registry_and_its_confirmations_open_and_see_drift() {
    let repo = thawed();
    assert_eq!(failures(&repo, "--fail-on K1"), [""; 0]);
    assert_eq!(repo.ok("consult where 'Tax Rate'"), "tax.ini#L2-L3\n");
    repo.edit("tax.ini", "[rates]", "; in percent\n[rates]");
    assert_has(
        repo.ok("detect-propose --drift-only --patch"),
        "tax.ini#L3-L4",
    );
    for (file, old, new, failure) in [
        ("cart/total.py", "19", "20", "K1 cart"),
        ("api/openapi.yaml", "Shop", "Store", "K1 api"),
        ("tax.ini", "19", "20", "K1 Tax Rate"),
    ] {
        assert_eq!(
            failures(thawed().edit(file, old, new), "--fail-on K1"),
            [failure]
        );
    }
}

#[test]
fn the_draft_is_refused_until_it_is_filled_in() {
    let (repo, draft) = (thawed(), ".sot/registry.proposed.yaml");
    let proposal = format!("--proposal {draft}");
    repo.sh("rm -r .sot/registry.yaml .sot/confirmed");
    assert_has(
        repo.refused(&format!("verify --strict {proposal}")),
        "TODO(human)",
    );
    repo.sh(&format!(
        "sed -i '/last_verified: /d; s/\"TODO(human).*/library/' {draft}"
    ));
    assert_eq!(failures(&repo, &proposal), [""; 0]);
    assert_has(
        failures(repo.edit(draft, "cart/", "gone/"), &proposal).join("\n"),
        "R1 cart",
    );
}

#[test]
fn documents_open_and_see_their_evidence_change() {
    let repo = thawed();
    assert_eq!(repo.findings(DOCS), [""; 0]);
    assert_has(
        repo.ok("verify docs"),
        "1 covered doc, 4 claims on 2 pages (all up to date), 2 vault pages, 1 ingest",
    );
    for (file, old, new, failure) in [
        ("cart/total.py", "19", "20", "doc-drift guide/cart.md"),
        (
            "cart/total.py",
            "100 +",
            "101 +",
            "claim-stale guide/cart.md",
        ),
        ("cart/total.py", "50", "60", "claim-stale guide/cart.md"),
        ("cart/total.py", "50", "60", "claim-stale openwiki/cart.md"),
        (
            "cart/pyproject.toml",
            "cart",
            "basket",
            "claim-stale guide/cart.md",
        ),
        (
            "cart/pyproject.toml",
            "cart",
            "basket",
            "claim-stale openwiki/cart.md",
        ),
        (
            "cart/total.py",
            "19",
            "20",
            "monitored-drift notes/wiki/limits.md",
        ),
        (
            "notes/raw/load-test.md",
            "One node",
            "Two nodes",
            "source-edited notes/wiki/limits.md",
        ),
        (
            "notes/wiki/limits.md",
            "4,200",
            "5,200",
            "figure-not-found notes/wiki/limits.md",
        ),
        (
            "kb/payments.ingest.md",
            "never",
            "always",
            "extract-not-found kb/payments.ingest.md",
        ),
    ] {
        assert_has(
            failures(thawed().edit(file, old, new), DOCS).join("\n"),
            failure,
        );
    }
    assert_eq!(
        repo.edit("kb/.snapshots/payments.md", "three", "four")
            .findings(DOCS),
        ["snapshot-unverified:mismatch"]
    );
}

#[test]
fn a_vault_page_with_a_digest_of_tokens_tells_a_reformatting_from_a_change() {
    let repo = thawed();
    let page = "vault-tokens-v1/wiki/retries.md";
    let frozen = repo.read(page);
    repo.ok(&format!("vault stamp {page}"));
    assert_eq!(repo.read(page), frozen);

    let code = "vault-tokens-v1/code/retry.rs";
    repo.edit(code, "{ 3 }", "{\n    3\n}");
    assert_eq!(repo.findings(DOCS), ["monitored-reformatted"]);
    repo.edit(code, "    3", "    4");
    assert_eq!(repo.findings(DOCS), ["!monitored-drift"]);
}

#[test]
fn agent_settings_are_recognised_and_their_commands_still_run() {
    let repo = thawed();
    for (host, file) in [
        ("claude", ".claude/settings.json"),
        ("codex", ".codex/hooks.json"),
        ("cursor", ".cursor/hooks.json"),
        ("gemini", ".gemini/settings.json"),
    ] {
        assert_has(repo.ok("hooks status"), &format!("{host}: installed"));
        assert_has(repo.read(file), &format!("sot hooks run {host} start"));
        assert_has(
            repo.fed(&format!("hooks run {host} start"), "{}").out,
            "Tax Rate",
        );
        repo.ok(&format!("hooks uninstall {host}"));
        assert_has(repo.ok("hooks status"), &format!("{host}: not installed"));
    }
}

/// One of the projects that were added after the first.
fn thawed_folder(folder: &str) -> Repo {
    let repo = Repo::new();
    let frozen = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/frozen");
    thaw(&repo, &frozen.join(folder), "");
    repo
}

#[test]
fn third_digests_and_a_docs_tokens_tell_a_reformatting_from_a_change() {
    // The entries will be overdue one day, which is not what is tested.
    let repo = thawed_folder("digests-v3").with("SOT_NOW", "2027-01-01T00:00:00Z");
    repo.edit("kiln/fire.go", "Glazes string", "Glazes   string");
    assert_eq!(failures(&repo, "--fail-on K1"), [""; 0]);
    assert_eq!(failures(&repo, DOCS), [""; 0]);

    repo.edit("kiln/fire.go", "glazes.txt", "slips.txt")
        .edit("kiln/fire.go", "60", "45")
        .edit("kiln/stack.yaml", "!Ref ", "");
    assert_has(failures(&repo, DOCS).join(", "), "doc-drift firing.md");
    repo.edit("firing.md", "  - Tall", "- Tall");
    assert_eq!(
        failures(&repo, "--fail-on K1"),
        ["K1 glazes", "K1 zone", "K1 steps", "K1 minutes"]
    );
}

/// The resources that are not current.
fn troubled(repo: &Repo) -> Vec<String> {
    let listed = repo.json("claims list");
    let claims = listed["claims"].as_array().unwrap();
    assert_eq!(claims.len(), 16);
    claims
        .iter()
        .filter(|claim| claim["status"] != "current")
        .map(|claim| each(&claim["evidence"], "resource")[0].replace("repo://", ""))
        .collect()
}

#[test]
fn both_generations_of_tokens_follow_a_move_and_see_an_edit() {
    for folder in ["claims-v1", "claims-v2"] {
        let repo = thawed_folder(folder);
        assert_eq!(troubled(&repo), [""; 0]);
        // With the files' hashes no longer matching, every other field has to.
        repo.sh("for f in ?ueue.* guide.md; do { echo; cat $f; } > new; mv new $f; done");
        assert_eq!(troubled(&repo), ["queue.json"], "{folder}");
        repo.sh("sed -i 's/41/51/' ?ueue.* guide.md");
        // All but the three on lines or parts that have no 41. One of those has it in its context,
        // which is all that an earlier token can go by without history.
        let wanted = if folder == "claims-v1" { 14 } else { 13 };
        assert_eq!(troubled(&repo).len(), wanted, "{folder}");
    }
}

#[test]
fn a_released_part_keeps_its_rule_until_it_is_confirmed() {
    let edit = "sed -i 's/!Ref //' queue.yaml; sed -i 's/42/52/' queue.go guide.md";
    let seen_now = [
        "queue.go#Spec.Batch",
        "queue.yaml#spec.stage",
        "guide.md#limits",
    ];
    let released = thawed_folder("claims-v1");
    released.sh(edit);
    assert_eq!(troubled(&released), [""; 0]);

    let confirmed = thawed_folder("claims-v1");
    confirmed.ok("claims confirm page.md");
    let present = thawed_folder("claims-v2");
    // This also holds every field of the present tokens still, whatever a grammar comes to say.
    assert_eq!(versions(&confirmed), versions(&present));
    present.sh(edit);
    assert_eq!(troubled(&present), seen_now);
}

fn versions(repo: &Repo) -> Vec<String> {
    let sidecar = repo.read(".sot/claims/page.json");
    let lines = sidecar.lines().filter(|line| line.contains("\"version\""));
    lines.map(str::to_owned).collect()
}

/// This also holds every reader of interfaces to its answers, whatever a grammar comes to say.
#[test]
fn interfaces_and_amendments_open_and_see_a_change() {
    let repo = thawed_folder("interfaces-v1").with("SOT_NOW", "2027-01-01T00:00:00Z");
    assert_eq!(failures(&repo, "--fail-on K1,C2"), [""; 0]);
    repo.sh("sed -i 's/[Hh]eat/Warm/; s/HEAT/WARM/' lib/* service/* contract/* steps/*");
    let drifted = ["K1 lib", "K1 service", "K1 contract", "K1 steps"];
    assert_eq!(failures(&repo, "--fail-on K1"), drifted);
}

#[test]
fn the_record_of_an_upstream_entry_opens_and_sees_a_loss() {
    let repo = thawed_folder("imports-v1").with("SOT_NOW", "2027-01-01T00:00:00Z");
    let shop = repo.at("shop");
    let gate = "--fail-on K1 --repo bank=../bank";
    assert_eq!(failures(&shop, gate), [""; 0]);
    assert_has(
        shop.ok("consult list --owner @shop/web --tag checkout"),
        "cart",
    );
    repo.edit("bank/api.yaml", "/refund", "/void");
    assert_eq!(failures(&shop, gate), ["K1 cart"]);
}

#[test]
fn a_doc_confirmation_that_counts_pages_sees_a_page_change() {
    let repo = thawed_folder("pages-v1");
    assert_eq!(repo.findings(DOCS), [""; 0]);
    repo.edit("docs/use.md", "One", "Two");
    assert_eq!(failures(&repo, DOCS), ["doc-drift README.md"]);
}
