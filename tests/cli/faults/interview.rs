//! The patch that an interview writes, and the answers that it keeps.

use crate::adoption::interview::{CARD_END, Person};
use crate::support::*;

const PATCH: &str = ".sot/registry.patch";

/// A project with a registry, and an interview that accepted one of its three candidates.
fn begun() -> Repo {
    let repo = Repo::confirmed_shop_1_2("");
    for name in ["prices", "scales", "till"] {
        let manifest = format!(r#"{{"name": "{name}", "description": "Handles the {name}."}}"#);
        repo.write(&format!("libs/{name}/package.json"), manifest)
            .write(&format!("libs/{name}/index.js"), "export const one = 1;\n");
    }
    repo.write("CODEOWNERS", "* @shop/web\n").commit();
    accept_one(&repo);
    repo
}

/// Gives the first card.
fn accept_one(repo: &Repo) -> String {
    let mut person = Person::runs(repo, "");
    let card = person.answers(CARD_END, "\r");
    person.answers(CARD_END, "q");
    person.leaves();
    card
}

#[test]
fn a_run_killed_while_it_saves_keeps_the_earlier_answers() {
    let repo = begun();
    let patch = repo.read(PATCH);
    let mut person = Person::runs_after(&repo, "ulimit -c 0; ulimit -f 1", "");
    person.answers(CARD_END, "\r");
    person.leaves();
    assert_eq!(repo.read(PATCH), patch);
    assert_has(accept_one(&repo), "1 decided");
    repo.sh(&format!("git apply {PATCH}"));
    repo.ok("consult where scales");
}

#[test]
fn a_run_killed_between_the_answers_and_the_patch_loses_neither() {
    let repo = begun();
    let earlier = repo.read(PATCH);
    let mut person = Person::runs(&repo, "");
    person.answers(CARD_END, "\r");
    person.reads(CARD_END);
    drop(person);
    repo.write(PATCH, earlier);

    let mut person = Person::runs(&repo, "");
    assert_has(person.answers(CARD_END, "q"), "2 decided");
    person.leaves();
    assert_has(repo.read(PATCH), "id: scales");
}

#[test]
fn damaged_answers_never_replace_the_patch() {
    let repo = begun();
    let patch = repo.read(PATCH);
    repo.sh(r#"for file in "$SOT_STATE_DIR"/checkouts/*/interview; do echo >> "$file"; done"#);
    assert_has(Person::runs(&repo, "").leaves(), "--force");
    assert_eq!(repo.read(PATCH), patch);
}
