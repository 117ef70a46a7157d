//! Local state that cannot be worked out again.

use sha2::{Digest, Sha256};

use super::thawed_folder;
use crate::support::*;

/// The `project/` of a frozen folder, with its `state/` where this checkout's belongs.
fn with_state(folder: &str) -> Repo {
    let repo = thawed_folder(folder).at("project");
    let registry = repo.root.join(REGISTRY).display().to_string();
    let checkout = const_hex::encode(Sha256::digest(registry));
    repo.commit().sh(&format!(
        r#"mkdir -p "$SOT_STATE_DIR/checkouts"
        mv ../state "$SOT_STATE_DIR/checkouts/{checkout:.24}""#
    ));
    repo.with("SOT_NOW", "2027-01-01T00:00:00Z")
}

#[test]
fn what_this_machine_observed_opens_and_sees_a_change() {
    let repo = with_state("observed-v1");
    assert_eq!(repo.findings(""), [""; 0]);
    assert_eq!(repo.findings("docs"), [""; 0]);
    // With one commit in all, history has nothing to compare with.
    repo.edit("cart/total.py", "19", "20")
        .sh("git commit -qa --amend -m step");
    assert_eq!(repo.findings(""), ["K1"]);
    assert_eq!(repo.findings("docs"), ["doc-drift:changed"]);
}

#[test]
#[cfg(target_os = "linux")]
fn an_interview_goes_on_where_it_stopped() {
    use crate::adoption::interview::{CARD_END, Person};

    let repo = with_state("interview-v1");
    let mut person = Person::runs(&repo, "");
    assert_has(person.answers(CARD_END, "\r"), "1 decided");
    person.answers(CARD_END, "q");
    assert_has(person.leaves(), "2 accepted");
    let draft = repo.read(".sot/registry.proposed.yaml");
    assert_has(draft, "Knows every price.");
}
