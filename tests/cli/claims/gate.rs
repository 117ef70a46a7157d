//! What the gate says of claims, their pages and their sidecars.

use super::*;

#[test]
#[cfg_attr(windows, ignore = "makes symbolic links")]
fn what_cannot_be_read_is_unverifiable_and_the_rest_is_still_checked() {
    let repo = claimed(OPENWIKI_PAGE, CODE, "#L4");
    repo.write("bad.md", "")
        .write(".sot/claims/bad.json", "{")
        .write(".openwikiignore", "NET.*");
    assert_eq!(
        repo.findings("docs"),
        ["!doc-unreadable", "claim-unverifiable"]
    );
    assert_has(
        repo.refused("claims add bad.md --statement s --evidence repo://net.rs"),
        "left alone",
    );
    repo.sh("rm .openwikiignore; mv net.rs real.rs; ln -s real.rs net.rs");
    assert_eq!(first_evidence(&repo), "unverifiable");
    repo.sh("mv real.rs net.rs");
    assert_eq!(
        first_evidence(repo.edit("openwiki/.claims/net.json", "lines-v1", "lines-v9")),
        "unverifiable"
    );
}

#[test]
fn pages_are_durable_until_edited_renamed_or_left_out_of_the_manifest() {
    let repo = claimed(OPENWIKI_PAGE, CODE, "");
    let no_op = || repo.json("verify docs")["claims"]["no_op"] == true;
    assert!(no_op());
    repo.write(
        "openwiki/.page-manifest.json",
        r#"{"schemaVersion": 1, "pages": {}}"#,
    );
    assert!(!no_op());
    assert_eq!(
        repo.write(OPENWIKI_PAGE, "# Other\n").findings("docs"),
        ["page-changed"]
    );
    repo.sh("git checkout -q openwiki/net.md; mv openwiki/net.md net.md");
    assert_has(
        repo.ok("verify docs"),
        "sot claims move openwiki/net.md net.md",
    );
    repo.ok("claims move openwiki/net.md net.md");
    assert!(no_op());
    repo.sh("cp net.md copy.md; cp .sot/claims/net.json .sot/claims/copy.json");
    assert_eq!(repo.findings("docs"), ["!claim-duplicate"]);
}

#[test]
fn gates_lookups_and_hooks_know_claims() {
    let repo = claimed(SOT_PAGE, CODE, "#connect");
    repo.write(REGISTRY, registry("", &[entry("docs", "docs", "")]))
        .edit("net.rs", "5", "6")
        .assert_passes("docs --staged");
    assert_has(
        repo.ok("consult path net.rs"),
        "cites repo://net.rs#connect: It retries.",
    );
    assert_has(
        repo.fed("hooks run claude stop", "{}").out,
        "is stale: It retries.",
    );
    repo.commit().sh("git switch -qc topic");
    repo.assert_passes("docs --since main");
    assert_eq!(
        repo.edit("net.rs", "6", "7").findings("docs --since main"),
        ["!claim-stale"]
    );
}

#[test]
fn an_ignored_file_is_not_evidence() {
    let repo = claimed(SOT_PAGE, CODE, "#connect");
    repo.sh("git rm -q --cached net.rs; echo /net.rs > .gitignore");
    assert_eq!(
        first_evidence(repo.commit()),
        first_evidence(&repo.cloned(""))
    );
    assert_eq!(first_evidence(&repo), "unresolved");
    assert_has(repo.ok("claims list"), "git ignores it");
    assert_has(
        repo.refused("claims add docs/net.md --statement s --evidence repo://net.rs"),
        "git ignores it",
    );
}

#[test]
fn what_cannot_be_checked_is_inherited_only_while_its_evidence_is_unchanged() {
    let gate = "docs --since main --fail-on claim-unverifiable";
    for (old, new, failure) in [
        ("lines-v2", "lines-v9", "!claim-unverifiable"),
        ("\"claims\":", "\"claims\"", "!doc-unreadable"),
    ] {
        let repo = claimed(SOT_PAGE, CODE, "#L4");
        repo.edit(".sot/claims/docs/net.json", old, new).commit();
        repo.sh("git switch -qc topic");
        repo.write("other.rs", "").assert_passes(gate);
        assert_eq!(repo.edit("net.rs", "= 5", "= 6").findings(gate), [failure]);
    }
}

#[test]
fn outside_git_an_ignored_file_is_evidence() {
    let repo = Repo::new();
    repo.write(".gitignore", "/net.rs\n/docs/\n")
        .write("net.rs", CODE)
        .write(SOT_PAGE, "# Net\n");
    repo.ok("claims add docs/net.md --statement s --evidence repo://net.rs#connect");
    repo.assert_passes("docs");
    repo.edit("net.rs", "= 5", "= 6");
    assert_eq!(repo.findings("docs"), ["!claim-stale"]);
}

#[test]
fn an_ignored_page_is_gone_here_as_in_a_clone() {
    let repo = claimed(SOT_PAGE, CODE, "#connect");
    repo.sh("git rm -q --cached docs/net.md; echo /docs/ > .gitignore");
    assert_eq!(repo.commit().findings("docs"), ["sidecar-orphaned"]);
    assert_eq!(repo.cloned("").findings("docs"), ["sidecar-orphaned"]);
}

#[test]
fn an_orphan_is_inherited_only_while_its_evidence_is_unchanged() {
    let repo = claimed(SOT_PAGE, CODE, "#connect");
    repo.sh("git mv docs/net.md docs/io.md");
    repo.commit().sh("git switch -qc topic");
    repo.write("other.rs", "")
        .assert_passes("docs --since main");
    repo.edit("net.rs", "= 5", "= 6");
    assert_eq!(repo.findings("docs --since main"), ["sidecar-orphaned"]);
}
