//! A renamed team, a deleted component and a new one, each as a patch.

use super::packages;
use crate::support::{REGISTRY, Repo, assert_has, entry, registry, registry_1_2};

fn two_parts(text: &str) -> Repo {
    let repo = Repo::new();
    repo.write("a/x", "1").write("b/x", "2");
    repo.write("CODEOWNERS", "/a/ @shop/web\n")
        .write(REGISTRY, text)
        .commit();
    repo
}

fn fix(repo: &Repo, what: &str) {
    repo.sh(&format!(
        "sot detect-propose --drift-only --patch --fix {what} | git apply"
    ));
}

#[test]
fn a_renamed_team_is_renamed_even_where_no_rule_speaks() {
    let repo = two_parts(&registry_1_2(&[entry("a", "a/", ""), entry("b", "b/", "")]));
    repo.write("CODEOWNERS", "/a/ @shop/front\n");
    assert_eq!(repo.ok("detect-propose --drift-only --patch"), "");
    assert_has(repo.ok("detect-propose --fix owners"), "to a, b");
    fix(&repo, "owners");
    assert_eq!(repo.ok("consult who b").trim(), "@shop/front");
}

#[test]
fn a_part_that_changes_hands_takes_no_other_with_it() {
    let repo = two_parts(&registry_1_2(&[entry("a", "a/", ""), entry("b", "b/", "")]));
    repo.write("CODEOWNERS", "/a/ @shop/front @shop/back\n/c/ @shop/web\n");
    fix(&repo, "owners");
    assert_eq!(repo.ok("consult who a").trim(), "@shop/front @shop/back");
    assert_eq!(repo.ok("consult who b").trim(), "@shop/web");
}

#[test]
fn a_deleted_part_is_retired_in_any_layout_and_its_dependents_are_warned() {
    let fields = "kind: library, boundary_type: path, owner: '@shop/web', description: Some part.";
    let top = "schema_version: '1.2'\nexpected_count: 2\nseverity: {C1: 'off', K1: 'off'}\n";
    let b = format!("- {{id: b, sot_location: b/, depends_on: [a], {fields}}}\n");
    let block = fields.replace(", ", "\n  ");
    let layouts = [
        format!("- {{id: a, sot_location: a/, {fields}}}\n"),
        format!("- id: a\n  sot_location: a/\n  status: active # for now\n  {block}\n"),
        format!("- id: a\n  sot_location: a/\n  status:\n  {block}\n"),
        format!("- id: a\n  sot_location: a/\n  {block}\n  provenance_note: |\n    Long.\n"),
        format!("- id: a\n  sot_location: a/\n  {block}\n").replace('\n', "\r\n"),
    ];
    for a in layouts {
        let repo = two_parts(&format!("{top}entries:\n{a}{b}"));
        repo.sh("git rm -rq a");
        fix(&repo, "gone");
        assert_eq!(repo.findings(""), ["R3:retired"], "{}", repo.read(REGISTRY));
    }
}

#[test]
fn a_part_that_moved_is_not_retired() {
    let repo = two_parts(&registry_1_2(&[entry("b", "b/", "")]));
    repo.sh("git mv b c");
    fix(&repo, "gone");
    assert_eq!(repo.ok("consult where b").trim(), "c/");
    assert!(!repo.read(REGISTRY).contains("superseded"));
}

#[test]
fn an_older_registry_may_still_depend_on_a_retired_entry() {
    let entries = [
        entry("a", "a/", "depends_on: [b]"),
        entry("b", "b/", "status: superseded"),
    ];
    let repo = two_parts(&registry("severity: {C1: off, K1: off}", &entries));
    repo.assert_passes("");
}

#[test]
fn all_three_are_one_patch() {
    let repo = packages();
    let entries = [
        entry("prices", "libs/prices/", ""),
        entry("old", "libs/old/", ""),
    ];
    let dismissed = "dismissed: [{path: libs/scales, reason: a toy}]\nentries:";
    repo.write(
        REGISTRY,
        registry_1_2(&entries).replace("entries:", dismissed),
    );
    repo.sh("sot detect-propose --patch --fix owners,gone --from codeowners,manifest | git apply");
    repo.ok("confirm --all --note upkeep");
    repo.assert_passes("");
    assert_eq!(repo.ok("consult who prices").trim(), "@shop/money");
    assert_has(repo.ok("consult get till"), "prices");
}

#[test]
fn an_edit_that_would_reach_other_entries_is_refused() {
    let entries = [
        entry("a", "a/", "owner: &team '@shop/web'"),
        entry("b", "b/", "owner: *team"),
    ];
    let repo = two_parts(&registry_1_2(&entries));
    repo.write("CODEOWNERS", "/a/ @shop/front\n/b/ @shop/web\n");
    assert_has(
        repo.refused("detect-propose --patch --fix owners"),
        "cannot be patched safely",
    );
}

#[test]
fn teams_that_fall_back_on_the_default_owner_were_not_renamed() {
    let entries = [
        entry("a", "a/", ""),
        entry("b", "b/", "owner: '@shop/back'"),
        entry("wiki", "https://wiki.example", ""),
    ];
    let repo = two_parts(&registry_1_2(&entries));
    repo.write("CODEOWNERS", "* @shop/all\n");
    fix(&repo, "owners");
    assert_eq!(repo.ok("consult who a").trim(), "@shop/all");
    assert_eq!(repo.ok("consult who wiki").trim(), "@shop/web");
}

#[test]
fn a_team_that_joins_another_brings_its_names_along() {
    let entries = [
        entry("a", "a/", "owner: web-team"),
        entry("b", "b/", "owner: '@shop/web, @shop/all'"),
    ];
    let owners = "owners:\n  '@shop/web': [web-team]\n  '@shop/all': [everyone]\nentries:";
    let repo = two_parts(&registry_1_2(&entries).replace("entries:", owners));
    repo.write("CODEOWNERS", "/a/ @shop/all\n");
    fix(&repo, "owners");
    assert_has(
        repo.read(REGISTRY),
        r#"owners: {"@shop/all":["web-team","everyone"]}"#,
    );
    assert_eq!(repo.ok("consult who b").trim(), "@shop/all");
}

#[test]
fn a_part_that_moves_and_changes_hands_is_one_patch() {
    let repo = two_parts(&registry_1_2(&[entry("a", "a/", "")]));
    repo.sh("git mv a z");
    repo.write("CODEOWNERS", "/z/ @shop/far\n/b/ @shop/web\n");
    fix(&repo, "owners");
    assert_eq!(repo.ok("consult who a").trim(), "@shop/far");
}

#[test]
fn generated_rules_follow_a_folder_rule_that_undid_a_narrow_one() {
    let repo = two_parts(&registry_1_2(&[entry("deep", "a/deep/", "")]));
    repo.write("a/deep/x", "")
        .write("CODEOWNERS", "* @shop/all\n*.md @shop/docs\n/a/ @shop/a\n");
    repo.sh("sot consult codeowners --entries --patch | git apply");
    assert!(!repo.findings("").contains(&"R4".to_owned()));
}

#[test]
fn a_narrower_rule_with_no_owner_is_shown() {
    let repo = two_parts(&registry_1_2(&[entry("a", "a/", "")]));
    repo.write("CODEOWNERS", "/a/ @shop/web\n/a/x\n");
    assert_has(repo.ok("consult path a/x"), "nobody");
}
