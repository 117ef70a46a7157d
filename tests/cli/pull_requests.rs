use crate::support::*;

fn branched(repo: Repo) -> Repo {
    repo.commit().sh("git switch -qc topic");
    repo
}

#[test]
fn old_drift_is_inherited_and_more_is_new() {
    let repo = Repo::confirmed_shop("");
    repo.edit("cart/total.py", "19", "20");
    let repo = branched(repo);
    let verdict = repo
        .write("NOTES", "x")
        .json("verify --since main --fail-on K1");
    assert_eq!(
        (&verdict["verdict"], each(&verdict["inherited"], "check")),
        (&"PASS".into(), vec!["K1"])
    );
    assert_eq!(
        repo.edit("cart/total.py", "20", "21")
            .findings("--since main --fail-on K1"),
        ["!K1"]
    );
}

#[test]
fn an_unconfirmed_entry_is_compared_with_the_merge_base() {
    let repo = branched(Repo::shop(""));
    repo.assert_passes("--since main");
    assert_has(
        repo.edit("cart/total.py", "19", "20")
            .ok("review --since main"),
        "-rate = 19",
    );
    assert_has(repo.ok("verify --since main"), "sot review --since ");
    assert_eq!(
        repo.edit(REGISTRY, &days_ago(3), &days_ago(9))
            .findings("--since main"),
        ["K1"]
    );
    repo.edit(REGISTRY, &days_ago(9), &days_ago(3));
    repo.edit(REGISTRY, &days_ago(3), &days_ago(0))
        .assert_passes("--since main");
}

#[test]
fn a_change_cannot_lower_its_own_policy() {
    let repo = branched(Repo::confirmed_shop("severity: {K1: fail}"));
    repo.edit(REGISTRY, "K1: fail", "K1: off")
        .write("cart/x", "");
    assert_eq!(repo.findings("--since main"), ["!K1", "C2:weakened"]);
}

#[test]
fn each_way_of_looking_away_is_reported() {
    let repo = branched(Repo::confirmed_shop("watch: [../NOTES]"));
    for (script, words) in [
        (
            "git show :.sot/registry.yaml | sed 's/id: cart/id: basket/' > .sot/registry.yaml",
            "removes the entry `cart`",
        ),
        (
            "echo '    status: superseded' >> .sot/registry.yaml",
            "supersedes `cart`",
        ),
        (
            "echo '    drift_strategy: outline-digest' >> .sot/registry.yaml",
            "narrows `cart`",
        ),
        (
            "git show :.sot/registry.yaml | sed '/watch/d' > .sot/registry.yaml",
            "no longer watched",
        ),
        (
            "git show :.sot/registry.yaml | sed 's,cart/,cart/tax,' > .sot/registry.yaml",
            "no longer covers all of `cart/total.py`",
        ),
        (
            "echo 'severity: {R4: off}' >> .sot/registry.yaml",
            "lowers the severity of R4",
        ),
        ("rm .sot/confirmed/cart.yaml", "deletes the confirmation"),
        (
            "echo 'exclude: [tax]' >> .sot/registry.yaml",
            "adds the exclusion `tax`",
        ),
    ] {
        repo.sh(&format!("git checkout -q .; {script}"));
        assert_has(repo.refused("verify --since main --fail-on C2"), words);
    }
}

#[test]
fn no_merge_base_is_an_error() {
    let repo = branched(Repo::shop(""));
    assert_has(
        repo.commit()
            .cloned("--depth 1")
            .refused("verify --since origin/main"),
        "shallow",
    );
    assert_eq!(
        repo.json("verify --since=--output=x")["error"],
        "no_merge_base"
    );
}
