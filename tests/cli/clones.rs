//! One verdict, however the repository was checked out.

use crate::doc_drift::documented;
use crate::support::*;

#[test]
fn shallow_crlf_sparse_and_partial_clones_agree() {
    let repo = Repo::confirmed_shop("");
    repo.sh("git config uploadpack.allowFilter true");
    let clones = || {
        let sparse = repo.cloned("");
        sparse.sh("git sparse-checkout set --sparse-index elsewhere");
        [
            repo.cloned("--depth 1"),
            repo.cloned("-c core.autocrlf=true"),
            repo.cloned("--filter=blob:none"),
            sparse,
        ]
    };
    clones()
        .iter()
        .for_each(|clone| clone.assert_passes("--fail-on K1"));
    repo.edit("cart/total.py", "19", "20").commit();
    clones()
        .iter()
        .for_each(|clone| assert_eq!(clone.findings(""), ["K1"]));
    assert_has(
        repo.cloned("--depth 1").ok("review"),
        "history is unavailable in this shallow clone",
    );
}

#[test]
fn content_that_was_never_fetched_is_unchecked() {
    let repo = Repo::confirmed_shop("");
    repo.sh("git config uploadpack.allowFilter true");
    let clone = repo.cloned("--filter=blob:none --sparse");
    clone.sh("git sparse-checkout set .sot");
    assert_eq!(clone.findings(""), ["K1:skipped_no_baseline"]);
}

#[test]
fn a_squash_merge_keeps_the_confirmation_and_the_diff() {
    let repo = Repo::confirmed_shop("");
    repo.sh("git switch -qc topic; echo 'rate = 5' > cart/total.py; sot confirm cart --note x; git commit -qam a");
    repo.sh("git switch -q main; git merge -q --squash topic; git commit -qm squashed; git branch -qD topic");
    let clone = repo.cloned("");
    clone.assert_passes("");
    assert_has(
        clone.write("cart/total.py", "rate = 6\n").ok("review"),
        "-rate = 5",
    );
}

#[test]
fn a_submodule_is_its_pin() {
    let (repo, inner) = (Repo::shop(""), Repo::shop(""));
    repo.sh(&format!(
        "git -c protocol.file.allow=always submodule -q add {} cart/inner",
        with_slashes(&inner.root)
    ));
    repo.commit().ok("confirm cart --note x");
    repo.commit().cloned("").assert_passes("");
    repo.sh("git -C cart/inner commit -q --allow-empty -m next; git add cart/inner");
    assert_has(repo.ok("verify"), "changed: cart/inner");
}

#[test]
fn an_lfs_pointer_equals_its_content() {
    let repo = Repo::shop("");
    repo.write(".gitattributes", "*.csv filter=lfs -text\n")
        .write("cart/rates.csv", "a\r\nb\r\n")
        .ok("confirm cart --note x");
    let hash = repo.sh("sha256sum cart/rates.csv");
    repo.write(
        "cart/rates.csv",
        format!(
            "version https://git-lfs.github.com/spec/v1\noid sha256:{}\nsize 6\n",
            &hash[..64]
        ),
    );
    repo.assert_passes("");
    repo.commit().assert_passes("--staged");
}

#[test]
#[cfg_attr(windows, ignore = "makes symbolic links")]
fn links_count_as_their_text_and_both_spellings_of_a_name_are_kept() {
    let repo = Repo::shop("");
    repo.write("cart/caf\u{e9}", "1")
        .write("cart/cafe\u{301}", "2")
        .sh("ln -s tax cart/dir; ln -s nowhere cart/dangling");
    repo.commit().ok("confirm cart --note x");
    repo.commit()
        .cloned("-c core.symlinks=false")
        .assert_passes("");
    assert_eq!(repo.write("cart/cafe\u{301}", "3").findings(""), ["K1"]);
    repo.write("ne\u{301}e/x", "")
        .write(REGISTRY, registry("", &[entry("cart", "n\u{e9}e", "")]));
    assert_eq!(repo.json("verify")["fail_count"], 0);
}

#[test]
fn sha256_and_reftable_repositories_work() {
    let repo = Repo::new();
    // Reftable arrived in git 2.45.
    repo.sh(
        "git init -qb main --object-format=sha256 --ref-format=reftable || git init -qb main --object-format=sha256",
    );
    repo.write("cart/a", "1\n")
        .write("cart/empty", "")
        .write(REGISTRY, registry("", &[entry("cart", "cart", "")]))
        .ok("confirm cart --note x");
    repo.commit().assert_passes("--staged --since main");
    assert_has(repo.write("cart/a", "2\n").ok("review"), "-1\n+2");
}

#[test]
fn a_part_of_an_lfs_file_is_never_read_from_its_pointer() {
    let repo = Repo::new();
    let pointer = |digit: &str| {
        format!(
            "version https://git-lfs.github.com/spec/v1\noid sha256:{}\nsize 6\n",
            digit.repeat(64)
        )
    };
    repo.write("a.csv", pointer("1"))
        .write(REGISTRY, registry("", &[entry("a", "a.csv#L1", "")]))
        .commit()
        .sh("git switch -qc topic");
    repo.assert_passes("--since main");
    assert_eq!(
        repo.write("a.csv", pointer("2"))
            .commit()
            .findings("--since main"),
        ["K1:skipped_no_baseline"]
    );
}

#[test]
fn a_rule_dropped_in_a_blobless_clone_is_no_pass() {
    let repo = documented();
    repo.write("other.md", "# Other\n")
        .commit()
        .sh("git config uploadpack.allowFilter true; git switch -qc topic");
    repo.write(".sot/DOCOWNERS", "other.md cart/rules.py\n")
        .edit("cart/total.py", "1.19", "1.07")
        .commit();
    let gate = "docs --since origin/main --fail-on doc-drift";
    assert_has(repo.cloned("").findings(gate).join(" "), "!doc-drift");
    assert_eq!(
        repo.cloned("--filter=blob:none").findings(gate),
        ["!doc-unchecked:uncomparable"]
    );
}

#[test]
fn a_reformatting_gets_one_verdict_with_or_without_history_or_the_shadow() {
    let gate = "docs --fail-on doc-drift";
    let repo = documented();
    repo.commit().ok("detect-propose --shadow");
    repo.ok("confirm --doc guide/cart.md --note read");
    repo.commit()
        .edit("cart/total.py", "price * 1.19", "price*1.19")
        .commit();
    let everywhere = || [repo.clone(), repo.cloned(""), repo.cloned("--depth 1")];
    for checkout in everywhere() {
        checkout.assert_passes(gate);
    }

    repo.edit("cart/total.py", "1.19", "1.07").commit();
    for checkout in everywhere() {
        assert_has(
            checkout.refused(&format!("verify {gate}")),
            "error[doc-drift]",
        );
    }
}

#[test]
fn reformatting_a_doc_is_no_update_and_a_blobless_clone_says_that_it_cannot_tell() {
    let gate = "docs --since origin/main --fail-on doc-drift";
    let repo = documented();
    repo.commit()
        .sh("git config uploadpack.allowFilter true; git switch -qc topic");
    repo.edit("cart/total.py", "1.19", "1.07")
        .edit("guide/cart.md", "See [the rules]", "See\n[the rules]")
        .commit();
    assert_eq!(repo.cloned("").findings(gate), ["!doc-drift:changed"]);
    assert_eq!(
        repo.cloned("--filter=blob:none").findings(gate),
        ["doc-weakened:uncomparable"]
    );
}

#[test]
fn rules_that_git_ignores_count_as_little_as_in_a_clone() {
    let repo = documented();
    repo.write(".gitignore", "DOCOWNERS\n").commit();
    assert_has(repo.refused("verify docs"), "git ignores records");
    assert_has(repo.cloned("").refused("verify docs"), "nothing to check");
}

#[test]
fn a_rule_for_swap_files_that_hides_the_records_is_named() {
    let repo = Repo::shop("");
    repo.write(".gitignore", "[._]s[a-w][a-z]\n");
    assert_has(
        repo.sot("confirm cart --note read").err,
        "git ignores records",
    );
    assert_has(repo.ok("verify"), "git ignores records");
    repo.write(".gitignore", "[._]s[a-w][a-z]\n!.sot/\n")
        .assert_passes("");
}
