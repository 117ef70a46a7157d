//! The hook before each commit, under git itself and under the managers of hooks.

use crate::support::*;

#[test]
fn the_hook_sees_commit_all_and_deletions_in_a_linked_worktree() {
    let repo = Repo::confirmed_shop("severity: {K1: fail}");
    repo.ok("hooks install pre-commit");
    repo.sh("git worktree add -q ../linked");
    let linked = repo.at("../linked");
    linked
        .write("NOTES", "more")
        .sh("cd cart; git commit -qam fine");
    assert_has(
        linked
            .write("cart/total.py", "")
            .try_sh("cd cart/tax; git commit -qam drift")
            .err,
        "error[K1]",
    );
    assert_has(
        linked.try_sh("git rm -qrf cart; git commit -qm gone").err,
        "error[R1]",
    );
}

#[test]
fn the_hook_goes_where_git_looks_and_spares_a_strangers() {
    let repo = Repo::shop("");
    repo.sh("git config core.hooksPath ours");
    assert_eq!(
        repo.json("hooks install pre-commit")["hooks"][0]["changed"],
        true
    );
    assert_eq!(
        repo.json("hooks install pre-commit")["hooks"][0]["changed"],
        false
    );
    assert_has(repo.read("ours/pre-commit"), "sot verify --strict --staged");
    repo.ok("hooks uninstall pre-commit");
    repo.write("ours/pre-commit", "lint\n");
    assert_has(repo.refused("hooks install pre-commit"), "add this line");
    repo.refused("hooks uninstall pre-commit");
    assert_eq!(
        (
            repo.read("ours/pre-commit"),
            &repo.json("hooks status pre-commit")["hooks"][0]["status"]
        ),
        ("lint\n".into(), &"foreign".into())
    );
}
