use crate::doc_drift::documented;
use crate::support::*;

fn git(repo: &Repo, arguments: &str) -> String {
    repo.sh(&format!(
        "git --git-dir {} {arguments}",
        repo.json("shadow status")["shadow"]
    ))
}

#[test]
#[cfg_attr(windows, ignore = "needs the modes of Unix")]
fn it_holds_only_watched_harmless_files_and_gives_diffs_outside_git() {
    let repo = documented();
    repo.write("other.py", "")
        .write("cart/secrets.yaml", "")
        .write("cart/big.bin", vec![1; 2 << 20])
        .write("cart/a.txt", "-----BEGIN PRIVATE KEY-----");
    let before = repo
        .write(".gitignore", "*.tmp")
        .write("cart/x.tmp", "")
        .sh("find . | sort");
    repo.ok("detect-propose --shadow");
    assert_eq!(repo.sh("find . | sort"), before);
    assert_eq!(
        git(&repo, "ls-tree -r --name-only HEAD"),
        "cart/rules.py\ncart/total.py\n"
    );
    assert_eq!(
        repo.sh(&format!(
            "stat -c %a {}",
            repo.json("shadow status")["shadow"]
        )),
        "700\n"
    );
    repo.edit("cart/rules.py", "50", "60")
        .ok("detect-propose --shadow");
    assert_has(repo.ok("review"), "-free_from = 50\n+free_from = 60");
    repo.ok("confirm cart --note x");
    assert_has(
        repo.edit("cart/rules.py", "60", "70").ok("review"),
        "-free_from = 60",
    );
}

#[test]
fn it_keeps_only_the_snapshots_in_use() {
    let repo = documented();
    for limit in 0..4 {
        repo.write("cart/rules.py", format!("free_from = {limit}\n"))
            .ok("detect-propose --shadow");
    }
    assert_eq!(repo.json("shadow status")["snapshots"], 2);
    assert_eq!(
        git(&repo, "fsck --unreachable --no-progress --no-reflogs"),
        ""
    );
    repo.edit("guide/cart.md", "last", "first")
        .ok("confirm cart --note x");
    assert_eq!(git(&repo, "count-objects").split(' ').next(), Some("5"));
}

#[test]
fn a_file_that_becomes_ignored_leaves_every_snapshot() {
    let repo = documented();
    repo.write("cart/diary.txt", "private words\n")
        .write("cart/away.txt", "private words too\n");
    repo.sh("sot detect-propose --shadow; mv cart/away.txt .");
    repo.sh("sot detect-propose --shadow; mv away.txt cart");
    repo.write(".gitignore", "*.txt")
        .edit("cart/rules.py", "50", "60")
        .ok("detect-propose --shadow");
    let everything = git(&repo, "cat-file --batch-all-objects --batch");
    assert!(!everything.contains("private words"));
    assert_has(repo.ok("review"), "-free_from = 50\n+free_from = 60");
}

#[test]
fn it_recovers_from_deletion_and_a_killed_run() {
    let repo = documented();
    repo.ok("detect-propose --shadow");
    let folder = repo.json("shadow status")["shadow"].to_string();
    for damage in [
        "rm -rf $S",
        "rm -rf $S/objects/??",
        "touch $S/refs/heads/latest.lock",
        "echo junk > $S/config",
        "sot shadow teardown",
    ] {
        repo.sh(&format!(
            "S={folder}; {damage}; echo '#' $$ >> cart/rules.py"
        ));
        assert!(
            !repo.json("detect-propose --shadow")["findings"]
                .to_string()
                .contains("ERROR"),
            "{damage}"
        );
        assert_eq!(
            git(&repo, "show HEAD:cart/rules.py"),
            repo.read("cart/rules.py")
        );
    }
}

#[test]
fn passes_keep_a_cadence_and_say_when_they_are_cut_short() {
    let repo = documented().with("SOT_DISCOVERY_SESSION_INTERVAL", "3");
    let skipped =
        |flags: &str| repo.json(&format!("detect-propose {flags}"))["discovery_skipped"] == true;
    assert_eq!(
        [
            "--shadow",
            "--shadow",
            "",
            "--shadow --drift-only",
            "--shadow",
            "--shadow --discover"
        ]
        .map(skipped),
        [false, true, false, true, false, false]
    );
    repo.write("cart/rules.py", "1").write("cart/total.py", "2");
    assert_has(
        &repo
            .with("SOT_DIGEST_MAX_FILES", "1")
            .json("detect-propose --shadow")["findings"],
        "raise SOT_DIGEST_MAX_FILES",
    );
}

#[test]
fn a_name_that_git_refuses_is_withheld_and_a_file_may_become_a_folder() {
    let repo = documented();
    repo.write("cart/git~1", "").write("cart/part", "one\n");
    repo.ok("detect-propose --shadow");
    repo.sh("rm cart/part");
    repo.write("cart/part/inner", "two\n")
        .ok("detect-propose --shadow");
    assert_eq!(repo.json("shadow status")["withheld"], 1);
    assert_eq!(git(&repo, "show HEAD:cart/part/inner"), "two\n");
}
