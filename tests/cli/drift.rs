use crate::support::*;

fn observed(more: &str) -> Repo {
    let repo = Repo::shop(more);
    repo.ok("detect-propose");
    repo
}

#[test]
fn drift_names_the_files_and_is_held_until_someone_looks() {
    let repo = observed("");
    repo.write("cart/total.py", "rate = 7\n")
        .write("cart/new.py", "")
        .sh("rm cart/tax/eu.py");
    for _ in 0..2 {
        let proposal = &repo.json("detect-propose")["drift_proposals"][0];
        assert_eq!(
            each(&proposal["drifts"], "drift_type"),
            ["staleness_hash", "declaration_reality"]
        );
        assert_eq!(
            proposal["files"].to_string(),
            r#"{"added":["cart/new.py"],"changed":["cart/total.py"],"removed":["cart/tax/eu.py"]}"#
        );
    }
    repo.edit(REGISTRY, &days_ago(3), "2999-01-01");
    assert_eq!(repo.findings(""), ["!K2", "K1"]);
    assert_has(
        repo.edit(REGISTRY, "2999-01-01", &days_ago(0))
            .ok("detect-propose"),
        "cleared drift",
    );
    assert_eq!(repo.write("cart/new.py", "more").findings(""), ["K1"]);
}

#[test]
fn a_local_baseline_never_decides_a_gate() {
    let repo = observed("");
    repo.assert_passes("");
    assert_eq!(repo.findings("--fail-on K1"), ["!K1:skipped_no_baseline"]);
    assert_eq!(repo.findings("--staged"), ["K1:skipped_no_baseline"]);
}

#[test]
fn only_what_git_would_commit_counts() {
    let repo = Repo::shop("");
    repo.write(".gitignore", "*.out\n/cart/cache/\n")
        .write("cart/build/kept.py", "1")
        .write("cart/cache/forced.txt", "1");
    repo.sh("git add -f cart/cache/forced.txt");
    repo.commit().ok("detect-propose");
    repo.write("cart/a.out", "")
        .write("cart/cache/new.txt", "")
        .write("cart/node_modules/x.js", "")
        .write("cart/.env", "");
    repo.assert_passes("");
    for tracked in ["cart/build/kept.py", "cart/cache/forced.txt"] {
        assert_eq!(repo.write(tracked, "2").findings(""), ["K1"]);
        repo.write(tracked, "1");
    }
}

#[test]
fn editing_exclusions_neither_invents_nor_swallows_drift() {
    let repo = observed("");
    assert_has(
        repo.edit(REGISTRY, "entries:", "exclude: [/cart/tax/]\nentries:")
            .ok("detect-propose"),
        "re-baselined",
    );
    repo.write("cart/tax/eu.py", "vat = False\n")
        .assert_passes("");
    repo.write("cart/total.py", "")
        .edit(REGISTRY, "/cart/tax/", "other")
        .ok("detect-propose");
    assert_eq!(repo.findings(""), ["K1"]);
}

#[test]
fn an_outline_sees_shape_and_watched_content() {
    let repo = observed("drift_strategy: outline-digest\nwatch: ['*.py']");
    repo.write("cart/tax/eu.py", "")
        .write("cart/tests/a.py", "")
        .write("cart/.hidden", "")
        .assert_passes("");
    assert_has(
        repo.write("cart/tax/us.py", "").ok("verify"),
        "added: cart/tax/us.py",
    );
    assert_has(
        repo.write("cart/total.py", "").ok("verify"),
        "changed: cart/total.py",
    );
    assert_has(
        repo.edit(REGISTRY, "*.py", "*.typo").findings("").join(" "),
        "K1:dead_watch",
    );
}

#[test]
fn age_follows_the_entrys_own_limit() {
    let old = format!("last_verified: {}", days_ago(45));
    for (more, overdue) in [
        ("", false),
        ("drift_check: high", true),
        ("drift_check: echo highlight", false),
        ("review_days: 44", true),
        ("review_days: 45", false),
    ] {
        let drifts =
            Repo::shop(&format!("{old}\n{more}")).json("detect-propose")["drift_proposals"]
                .to_string();
        assert_eq!(
            drifts.contains("staleness_temporal") && drifts.contains("45d"),
            overdue,
            "{more}"
        );
    }
    assert_eq!(
        Repo::shop(&format!("{old}\ndrift_strategy: temporal\nreview_days: 7")).findings(""),
        ["K1:overdue"]
    );
    assert_has(
        &Repo::shop("drift_strategy: git-ahead-behind").json("detect-propose")["findings"],
        "\"trigger_path\":\"cart\"",
    );
}

#[test]
#[cfg_attr(windows, ignore = "needs the time of change")]
fn the_cache_is_not_fooled_and_cut_short_scans_converge() {
    let repo = Repo::shop("");
    repo.sh("touch -d 2021-01-01 cart/total.py; sleep 2.1");
    let limited = repo.with("SOT_DIGEST_MAX_FILES", "1");
    assert_has(
        limited.refused("confirm cart --note x"),
        "TRUNCATED by SOT_DIGEST_MAX_FILES=1",
    );
    limited.ok("confirm cart --note x");
    repo.edit("cart/total.py", "19", "91")
        .sh("touch -d 2021-01-01 cart/total.py");
    assert_eq!(repo.findings(""), ["K1"]);
}

#[test]
fn a_damaged_baseline_stays_lost_until_a_person_acts() {
    let repo = observed("");
    repo.sh("for file in $SOT_STATE_DIR/checkouts/*/baselines; do echo junk >> $file; done");
    repo.ok("detect-propose");
    assert_has(repo.ok("verify"), "lost to a damaged cache");
    repo.edit(REGISTRY, &days_ago(3), &days_ago(0))
        .ok("detect-propose");
    repo.assert_passes("");
}

#[test]
fn a_typo_in_the_registry_does_not_wipe_held_drift() {
    let repo = observed("watch: [total.py]");
    repo.write("cart/total.py", "");
    for (right, typo) in [
        ("entries", "entires"),
        ("sot_location", "sot_locaton"),
        ("watch", "wacth"),
    ] {
        assert_has(
            repo.edit(REGISTRY, right, typo).ok("detect-propose"),
            "schema problem",
        );
        repo.edit(REGISTRY, typo, right).ok("detect-propose");
        assert_eq!(repo.findings(""), ["K1"], "{typo}");
    }
}

#[test]
fn an_outline_neither_hides_a_contract_nor_drifts_when_a_part_gets_its_own_entry() {
    let repo = Repo::confirmed_shop("drift_strategy: outline-digest");
    repo.write(
        REGISTRY,
        repo.read(REGISTRY) + &entry("tax", "cart/tax", ""),
    )
    .ok("confirm tax --note x");
    repo.assert_passes("--fail-on K1");
    let repo = Repo::confirmed_shop("drift_strategy: outline-digest");
    assert_eq!(
        repo.write("cart/tax/eu.py", "")
            .write("cart/tax/http.yaml", "openapi: 3.1.0\n")
            .findings(""),
        ["C1", "K1"]
    );
}
