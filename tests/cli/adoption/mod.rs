//! From nothing to a registry, and keeping it right.

mod backstage;
pub mod interview;
mod upkeep;

use serde_json::Value;

use crate::support::{REGISTRY, Repo, assert_has};

const DRAFT: &str = ".sot/registry.proposed.yaml";

/// Three packages, of which `till` needs `prices`, and nobody describes `scales`.
fn packages() -> Repo {
    let repo = Repo::new();
    repo.write(
        "package.json",
        r#"{"private": true, "workspaces": ["libs/*"]}"#,
    );
    let manifests = [
        (
            "prices",
            r#""description": "Works out what a basket costs.""#,
        ),
        ("scales", r#""author": "Deli <deli@shop.example>""#),
        ("till", r#""dependencies": {"prices": "workspace:*"}"#),
    ];
    for (name, more) in manifests {
        let manifest = format!(r#"{{"name": "{name}", "main": "index.js", {more}}}"#);
        repo.write(&format!("libs/{name}/package.json"), manifest);
        repo.write(&format!("libs/{name}/index.js"), "export const one = 1;\n");
    }
    repo.write(
        "libs/till/README.md",
        "# Till\n\nRings up each sale: \"quickly\" #1.\n",
    );
    repo.write(
        "CODEOWNERS",
        "/libs/prices/ @shop/money\n/libs/till/ @shop/floor\n",
    );
    repo.commit();
    repo
}

fn adopt(repo: &Repo) {
    repo.sh(&format!(
        "mv {DRAFT} {REGISTRY}; sot confirm --all --note first"
    ));
}

/// The entry with this id, among those that a run proposes.
#[track_caller]
fn proposed(proposal: &Value, id: &str) -> Value {
    let mut entries = proposal["entries"].as_array().unwrap().iter();
    let found = entries.find(|entry| entry["id"] == id);
    found
        .unwrap_or_else(|| panic!("no {id} in {:#}", proposal["entries"]))
        .clone()
}

#[test]
fn nothing_is_copied_unless_it_is_asked_for() {
    let repo = packages();
    let till = proposed(&repo.json("detect-propose"), "till");
    for field in ["kind", "owner", "description"] {
        assert_has(&till[field], "TODO(human)");
    }
    assert_eq!(till["depends_on"][0], "prices");

    let till = proposed(&repo.json("detect-propose --from codeowners"), "till");
    assert_eq!(till["owner"], "@shop/floor");
    assert_has(&till["description"], "TODO(human)");
}

#[test]
fn copied_words_say_where_they_are_from_and_blanks_are_counted() {
    let repo = packages();
    let said = repo.ok("detect-propose --write-proposal --from codeowners,manifest");
    assert_has(said, "Fill in its 1 blank");
    let draft = repo.read(DRAFT);
    assert_has(&draft, "owner: \"@shop/money\"  # from CODEOWNERS");
    assert_has(
        &draft,
        "owner: \"deli@shop.example\"  # from libs/scales/package.json",
    );
    assert_has(
        &draft,
        r#""Rings up each sale: \"quickly\" #1."  # from libs/till/README.md:3"#,
    );
    let findings = repo.findings(&format!("--proposal {DRAFT}"));
    assert_eq!(
        findings.iter().filter(|own| own.starts_with('!')).count(),
        1,
        "{findings:?}"
    );
}

#[test]
fn packages_that_need_each_other_still_pass_r3() {
    let repo = packages();
    repo.edit(
        "libs/prices/package.json",
        "\"main\"",
        r#""dependencies": {"till": "*"}, "main""#,
    );
    assert_has(
        repo.ok("detect-propose --write-proposal"),
        "it would close a cycle",
    );
    let findings = repo.findings(&format!("--proposal {DRAFT}"));
    assert!(!findings.contains(&"!R3".to_owned()), "{findings:?}");
}

#[test]
fn the_first_check_of_a_large_draft_fits_a_screen() {
    let repo = Repo::new();
    for number in 0..60 {
        repo.write(&format!("s{number}/go.mod"), format!("module s{number}\n"));
        repo.write(&format!("s{number}/main.go"), "package main\n");
    }
    repo.write("CODEOWNERS", "* @shop/all\n").commit();
    repo.ok("detect-propose --all --write-proposal");
    let lines = || {
        repo.ok(&format!("verify --proposal {DRAFT}"))
            .lines()
            .count()
    };
    assert!(lines() <= 45, "{}", lines());

    repo.sh(&format!(
        "sed -i -e 's/kind: .*/kind: service/; s/owner: .*/owner: web/; s/outline-digest/temporal/' \
         -e 's/description: .*/description: App/; /TODO/d' {DRAFT}"
    ));
    assert!(
        lines() <= 45,
        "{}",
        repo.ok(&format!("verify --proposal {DRAFT}"))
    );
}
