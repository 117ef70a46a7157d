//! What says who answers for a thing: generated CODEOWNERS rules, and approvals.

use super::{failures, thawed_folder};
use crate::support::*;

#[test]
fn generated_rules_are_found_again_and_replaced_in_their_place() {
    let repo = thawed_folder("catalog-v1").at("shop");
    repo.commit();
    let stale = || repo.findings("").iter().any(|check| check.contains("R4"));
    assert!(!stale());
    let frozen = repo.read(".github/CODEOWNERS");
    repo.edit(REGISTRY, "@shop/web", "@shop/till");
    assert!(stale());
    repo.sh("sot consult codeowners --patch | git apply");
    assert!(!stale());
    let rules = |text: &str| -> Vec<String> {
        let kept = |line: &&str| !line.starts_with('#') || line.starts_with("# sot:");
        text.lines().filter(kept).map(str::to_owned).collect()
    };
    assert_eq!(
        rules(&repo.read(".github/CODEOWNERS")),
        rules(&frozen.replace("@shop/web", "@shop/till"))
    );
}

#[test]
fn approvals_of_a_narrowed_a_superseded_and_a_removed_entry_hold() {
    let frozen = thawed_folder("approvals-v1").with("SOT_NOW", "2027-01-01T00:00:00Z");
    let repo = frozen.at("before");
    repo.commit();
    let gate = "--since HEAD --fail-on C2";
    repo.sh("cp ../after/.sot/registry.yaml .sot/");
    assert_eq!(failures(&repo, gate).len(), 4);
    repo.sh("rm -r .sot; cp -R ../after/.sot .");
    assert_eq!(failures(&repo, gate), [""; 0]);
}
