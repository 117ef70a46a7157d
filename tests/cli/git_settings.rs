//! Git as other people have set it up.

use crate::support::*;

/// Every setting that could change what `git log` or a diff prints.
const HOSTILE: &str = "\
[log]
showRoot = false
follow = true
date = human
decorate = full
diffMerges = off
abbrevCommit = true
showSignature = true
mailmap = false
[i18n]
logOutputEncoding = UTF-16
[diff]
relative = true
orderFile = no-such-file
renames = copies
renameLimit = 1
ignoreSubmodules = all
noprefix = true
external = false
[color]
ui = always
diff = always
[format]
pretty = no-such-format
[notes]
displayRef = refs/notes/*
[grep]
patternType = perl
[core]
abbrev = 4
quotePath = true
[mailmap]
blob = HEAD:other-names
";

/// A drifted entry, a claim on a renamed file, a stale reference, and a file of the first commit.
fn project_with_history() -> Repo {
    let repo = Repo::new().with("GIT_AUTHOR_NAME", "Zoë");
    repo.write("cart/total.py", "rate = 19\n")
        .write("net.py", "def dial_host():\n    return 5\n")
        .write("old/tool.py", "pass\n")
        .write("other-names", "Other <test@example.invalid>\n")
        .write("docs/net.md", "# Net\n\nRun `old/tool.py`.\n")
        .write(REGISTRY, registry("", &[entry("cart", "cart/", "")]))
        .commit();
    repo.ok("confirm --all --note checked");
    repo.ok("claims add docs/net.md --statement Dials. --evidence repo://net.py#L2");
    repo.commit()
        .sh("git branch base; git mv net.py web.py; git rm -q old/tool.py");
    repo.write("cart/total.py", "rate = 20\n").commit();
    repo.sh("git notes add -m noted HEAD");
    repo
}

#[test]
fn log_and_diff_settings_change_no_answer() {
    let repo = project_with_history().with("SOT_NOW", "2030-01-02T03:04:05Z");
    let (plain, hostile) = (repo.cloned(""), repo.cloned(""));
    let settings = hostile.read(".git/config") + HOSTILE;
    hostile.sh("git fetch -q origin refs/notes/commits:refs/notes/commits");
    hostile.write(".git/config", settings);
    for (command, wanted) in [
        ("consult path other-names", "Zoë"),
        ("review", "rate = 19"),
        ("claims list", "web.py"),
        ("verify refs", "old/tool.py"),
        ("verify --since origin/base", "cart"),
    ] {
        let answer = plain.sot(command).out;
        assert_has(&answer, wanted);
        assert_eq!(hostile.sot(command).out, answer, "{command}");
    }
}

#[test]
fn a_repository_of_another_user_is_named_with_its_remedy() {
    let own = project_with_history();
    // What was cached while git still answered must not hide that it no longer does.
    own.sot("verify all");
    let repo = own.with("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1");
    let remedy = "git config --global --add safe.directory";
    for command in [
        "verify",
        "verify refs",
        "verify --since base",
        "verify docs --staged",
        "review",
        "confirm cart --note again",
        "claims list",
        "claims confirm docs/net.md",
        "consult coverage",
        "detect-propose",
        "detect-propose reindex",
        "catalog export",
        "hooks install pre-commit",
    ] {
        assert_has(repo.refused(command), remedy);
    }
    assert_eq!(repo.json("verify --since base")["error"], "git");

    // The registry alone answers these, and what git would have added is said to be missing.
    assert_eq!(repo.ok("consult where cart").trim(), "cart/");
    for command in [
        "consult path other-names",
        "consult search cart",
        "consult codeowners",
    ] {
        let run = repo.sot(command);
        assert_eq!(run.code, 0, "{command}");
        assert_has(run.out + &run.err, remedy);
    }

    std::fs::create_dir_all(&repo.home).unwrap();
    let hint = repo.refused("verify");
    repo.sh(hint.split('`').nth(1).unwrap());
    assert_has(repo.ok("claims list"), "web.py");
}

#[test]
fn no_hook_is_written_while_the_settings_cannot_be_read() {
    let repo = Repo::shop("");
    repo.sh("git config core.hooksPath .githooks");
    let install = "hooks install pre-commit";
    repo.with("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
        .refused(install);
    repo.write(".git/config", repo.read(".git/config") + "[broken\n");
    assert_has(repo.refused(install), "bad config");
    repo.sh("test ! -e .git/hooks/pre-commit && test ! -e .githooks");
}
