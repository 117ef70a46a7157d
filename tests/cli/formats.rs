//! Text from a registry stays text in every output format, whatever characters it holds.

use serde_json::Value;

use crate::support::*;

/// A project below the top of its repository, whose registry holds hostile text.
fn hostile() -> Repo {
    let repo = Repo::new();
    let nasty = entry("\"x]\\e[2J\"", "a\n::error::%`<b>@all", "owner: \"@a|`b\"");
    repo.write("my app/.sot/registry.yaml", registry("", &[nasty]))
        .commit();
    repo.at("my app")
}

#[test]
fn annotations_are_escaped_and_start_from_the_top() {
    let text = hostile().ok("verify --format github");
    assert_has(
        &text,
        "::error file=my app/.sot/registry.yaml,line=5,col=19,\
         title=sot R1 x]\\u{1b}[2J::`a%0A::error::%25",
    );
    assert_eq!(text.lines().count(), 3);
}

#[test]
fn markdown_groups_by_owner_and_stays_text() {
    let text = hostile().ok("verify --format markdown");
    assert_has(&text, "### `` @a|`b ``");
    assert!(
        !text.contains("<b>") && !text.contains("@all") && !text.contains('\x1b'),
        "{text}"
    );
}

fn first_sarif_result(repo: &Repo) -> Value {
    let log: Value = serde_json::from_str(&repo.ok("verify --format sarif")).unwrap();
    log["runs"][0]["results"][0].clone()
}

#[test]
fn sarif_has_rules_places_and_stable_fingerprints() {
    let repo = hostile();
    let before = first_sarif_result(&repo);
    assert_eq!(before["ruleId"], "R1");
    assert_eq!(before["level"], "error");
    assert_eq!(
        before["locations"][0]["physicalLocation"]["artifactLocation"]["uri"],
        "my%20app/.sot/registry.yaml"
    );
    repo.edit(REGISTRY, "entries:", "\n\nentries:");
    assert_eq!(
        first_sarif_result(&repo)["partialFingerprints"],
        before["partialFingerprints"]
    );
}

#[test]
fn no_output_passes_an_escape_to_the_terminal() {
    let repo = hostile();
    for command in [
        "verify",
        "detect-propose",
        "review",
        "consult list",
        "consult digest",
        "consult graph",
        "consult codeowners",
    ] {
        let shown = repo.with("CLICOLOR_FORCE", "1").ok(command);
        assert!(!shown.contains("\x1b[2J"), "{command}: {shown}");
    }
}

/// The flags of `script`, which lends the command a terminal, are those of Linux.
#[cfg(target_os = "linux")]
#[test]
fn no_color_keeps_every_escape_from_a_terminal() {
    assert!(
        !hostile()
            .with("NO_COLOR", "1")
            .sh("script -qec 'sot verify' /dev/null")
            .contains('\x1b')
    );
}
