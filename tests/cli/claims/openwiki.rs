//! What OpenWiki needs of the sidecars that it shares with sot.

use super::*;

const SIDECAR: &str = "openwiki/.claims/net.json";

#[test]
fn a_claim_on_an_ignored_file_is_refused_or_reported() {
    let repo = claimed(OPENWIKI_PAGE, CODE, "");
    repo.write("app/Keys/secret", "s\n")
        .write("app/Keys/public", "p\n")
        .write(SOT_PAGE, "# Net\n")
        .write(".openwikiignore", "# keys\n  ./keys/\n!app\\keys\\public\n");
    let add = |page: &str, file: &str| {
        format!("claims add {page} --statement s --evidence repo://app/Keys/{file}")
    };
    assert_has(
        repo.refused(&add(OPENWIKI_PAGE, "secret")),
        "line 2 of `.openwikiignore`",
    );
    repo.ok(&add(OPENWIKI_PAGE, "public"));
    repo.ok(&add(SOT_PAGE, "secret"));

    repo.write(".openwikiignore", "**.RS\n");
    assert_has(repo.sot("verify docs").out, "line 1 of `.openwikiignore`");
    assert_eq!(repo.json("claims list")["no_op"], false);
    repo.ok(&format!("claims retract {OPENWIKI_PAGE}"));
}

#[test]
fn confirming_does_not_follow_a_file_to_where_it_is_ignored() {
    let repo = claimed(OPENWIKI_PAGE, CODE, "");
    repo.write(".openwikiignore", "private/\n")
        .sh("mkdir private; git mv net.rs private/");
    assert_has(
        repo.refused(&format!("claims confirm {OPENWIKI_PAGE}")),
        "`repo://private/net.rs` is refused",
    );
}

#[test]
fn verification_outlives_no_edit() {
    let repo = claimed(OPENWIKI_PAGE, CODE, "#L4");
    repo.ok(&format!(
        "claims add {OPENWIKI_PAGE} --statement Two. --evidence repo://net.rs"
    ));
    let verification = r#""verification": {"by": "openwiki/0.5.1", "at": "2026-01-02T03:04:05Z"}"#;
    repo.edit(
        SIDECAR,
        "\"claims\"",
        &format!("{verification}, \"claims\""),
    )
    .commit();
    let confirm = format!("confirm {OPENWIKI_PAGE}");
    repo.ok(&format!("claims {confirm}"));
    assert_has(repo.read(SIDECAR), "openwiki/0.5.1");

    let id = first_id(&repo);
    let add = format!("add {OPENWIKI_PAGE} --statement s --evidence repo://net.rs");
    for (change, command) in [
        (":", add),
        (":", format!("update {id} --statement Other.")),
        (":", format!("retract {id}")),
        ("echo more >> openwiki/net.md", confirm.clone()),
        ("echo // more >> net.rs", confirm),
        (
            "git mv openwiki/net.md openwiki/web.md",
            format!("move {OPENWIKI_PAGE} openwiki/web.md"),
        ),
    ] {
        repo.sh(&format!("git reset -q --hard; {change}"));
        repo.ok(&format!("claims {command}"));
        let stored = repo.sh("cat openwiki/.claims/*.json");
        assert!(!stored.contains("verification"), "{command}: {stored}");
    }
}
