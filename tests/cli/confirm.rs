use crate::support::*;

const RECORD: &str = ".sot/confirmed/cart.yaml";

#[test]
#[cfg_attr(windows, ignore = "Windows refuses these names")]
fn the_digest_is_what_sha256sum_gives() {
    let repo = Repo::shop("");
    repo.write("cart/odd\\name\n.txt", "x")
        .write("cart/tax.d", "y");
    // A large tree is digested on two threads.
    for growth in ["true", "seq -f cart/part%g 10000 | xargs touch"] {
        repo.sh(growth);
        repo.commit().ok("confirm cart --note x");
        let expected = repo.sh("cd cart; git ls-files -z | xargs -0 sha256sum | sha256sum");
        assert_has(
            repo.read(RECORD),
            &format!("digest: v2:{}", &expected[..64]),
        );
    }
}

#[test]
fn review_shows_the_diff_and_expect_holds_confirm_to_it() {
    let repo = Repo::confirmed_shop("")
        .edit("cart/total.py", "19", "21")
        .commit()
        .cloned("");
    let shown = repo.ok("review");
    for words in [
        "Holds the cart code.",
        "@shop/web",
        "-rate = 19\n+rate = 21\n free_from",
    ] {
        assert_has(&shown, words);
    }
    let digest = repo.json("review")["entries"][0]["digest"].clone();
    assert_has(repo.refused("confirm cart"), "--note");
    assert_has(
        repo.edit("cart/total.py", "21", "22")
            .refused(&format!("confirm cart --note x --expect {digest}")),
        "not what was reviewed",
    );
    repo.edit("cart/total.py", "22", "21")
        .ok(&format!("confirm cart --note x --expect {digest}"));
    assert_eq!(repo.ok("review"), "Nothing to review.\n");
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Linux's `script`")]
fn a_terminal_is_asked_entry_by_entry() {
    let repo = Repo::confirmed_shop("");
    repo.edit("cart/total.py", "19", "21");
    let answer = |typed: &str| {
        repo.sh(&format!(
            "printf '{typed}' | script -qec 'sot confirm cart' /dev/null"
        ))
    };
    assert_has(answer("n\\n"), "+rate = 21");
    assert_eq!(repo.findings(""), ["K1"]);
    answer("y\\nnew rate\\n");
    assert_has(repo.read(RECORD), "note: new rate");
}

#[test]
fn a_record_is_rewritten_only_for_a_reason() {
    let repo = Repo::confirmed_shop("last_verified: 2020-01-01");
    assert_has(repo.ok("confirm cart --note again"), "unchanged");
    repo.ok("confirm cart --note renewed --renew");
    assert_has(repo.read(RECORD), "renewed");
    assert_eq!(repo.json("review --due 89")["count"], 0);
    repo.edit(RECORD, &days_ago(0), &days_ago(100));
    assert_eq!(
        repo.json("review --due 0 --owner shop/web")["entries"][0]["due_in_days"],
        -10
    );
    assert_has(repo.ok("confirm cart --note due"), "confirmed cart");
}

#[test]
fn a_damaged_record_is_a_finding_and_a_newer_one_is_kept() {
    let repo = Repo::confirmed_shop("");
    let good = repo.read(RECORD);
    for damaged in [
        String::new(),
        good[..good.len() / 2].into(),
        format!("<<<<<<< a\n{good}=======\n{good}>>>>>>> b\n"),
        good.replace("id: cart", "id: other"),
    ] {
        assert_eq!(
            repo.write(RECORD, damaged).findings(""),
            ["K1:bad_confirmation"]
        );
        repo.ok("confirm cart --note checked");
        assert_eq!(repo.read(RECORD), good);
    }
    assert_has(
        repo.edit(RECORD, "format: 1", "format: 2")
            .refused("confirm cart --note x"),
        "upgrade sot",
    );
    assert_has(repo.ok("verify"), "upgrade sot");
}

#[test]
fn any_id_is_a_safe_file_name_and_prune_removes_orphans() {
    let repo = Repo::shop("");
    let ids = ["Cart", "cart", "../up", "nul", "ü", &"x".repeat(300)];
    let entries = ids.map(|id| entry(id, &format!("https://example.invalid/{id}"), ""));
    repo.write(REGISTRY, registry("severity: {C1: off}", &entries))
        .ok("confirm --all --note x");
    assert_eq!(
        repo.sh("ls .sot/confirmed | tr A-Z a-z | sort -u | wc -l")
            .trim(),
        "6"
    );
    repo.assert_passes("");
    assert_eq!(
        repo.write(REGISTRY, registry("severity: {C1: off}", &entries[1..]))
            .findings(""),
        ["C2:orphan"]
    );
    repo.ok("confirm --prune");
    repo.assert_passes("--fail-on C2");
}

#[test]
fn confirm_warns_of_what_the_commit_may_not_hold() {
    let repo = Repo::confirmed_shop("");
    repo.write("cart/scratch.py", "")
        .edit("cart/total.py", "19", "20")
        .sh("git add cart/total.py");
    let warnings = repo
        .edit("cart/total.py", "20", "21")
        .sot("confirm cart --note x")
        .err;
    assert_has(&warnings, "1 untracked file (cart/scratch.py)");
    assert_has(&warnings, "1 partly staged file (cart/total.py)");
    repo.ok("confirm cart --note x --staged");
    repo.sh("git add .sot");
    repo.assert_passes("--staged");
}

#[test]
fn a_changed_recipe_needs_a_new_confirmation_and_dependents_are_named() {
    let repo = Repo::confirmed_shop("");
    repo.write(
        REGISTRY,
        repo.read(REGISTRY) + &entry("notes", "NOTES", "derived_from: [cart]"),
    );
    assert_has(repo.write("cart/x", "").ok("verify"), "in doubt too: notes");
    assert_eq!(
        repo.write(
            REGISTRY,
            registry("", &[entry("cart", "cart", "drift_strategy: temporal")])
        )
        .findings(""),
        ["K1:recipe_changed"]
    );
}

#[test]
fn neighbouring_confirmations_merge() {
    let repo = Repo::shop("");
    repo.write(REGISTRY, repo.read(REGISTRY) + &entry("notes", "NOTES", ""))
        .commit();
    repo.sh("git switch -qc one; sot confirm cart --note a; git add -A; git commit -qm a; git switch -q main");
    repo.sh("sot confirm notes --note b; git add -A; git commit -qm b; git merge -q --no-edit one");
    repo.assert_passes("--fail-on K1");
}

#[test]
fn confirming_one_entry_leaves_the_local_baseline_of_another_alone() {
    let repo = Repo::shop("");
    let with_cart = |more| {
        registry(
            "",
            &[entry("cart", "cart/", more), entry("notes", "NOTES", "")],
        )
    };
    repo.write(REGISTRY, with_cart("")).ok("detect-propose");
    repo.edit("cart/total.py", "19", "20")
        .write(REGISTRY, with_cart("drift_strategy: outline-digest"))
        .ok("confirm notes --note read");
    assert_eq!(repo.findings(""), ["K1:skipped_no_baseline"]);
    assert_eq!(repo.write(REGISTRY, with_cart("")).findings(""), ["K1"]);
}
