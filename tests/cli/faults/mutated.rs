//! Damaged files of the kinds that only a whole command reads. `PROPTEST_CASES` asks for more.

#[path = "../../../src/properties/mutation.rs"]
mod mutation;

use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::TestRunner;

use self::mutation::{mutated, samples};
use crate::support::*;

const DRAFT: &str = ".sot/registry.proposed.yaml";
const EXPORT: &str = include_str!("../../frozen/catalog-v1/export.json.frozen");
const WITH_IMPORTS: &str =
    include_str!("../../frozen/catalog-v1/shop/dot-sot/registry.yaml.frozen");

/// One file for every `share` cases that a property test would have.
fn draw(from: Vec<(&'static str, &'static str)>, share: u32) -> Vec<(&'static str, String)> {
    let strategy = mutated(from);
    let mut runner = TestRunner::deterministic();
    (0..runner.config().cases / share)
        .map(|_| strategy.new_tree(&mut runner).unwrap().current())
        .collect()
}

#[test]
fn any_manifests_and_descriptors_give_a_draft_that_can_be_read() {
    for files in draw(samples(include_str!("samples.txt")), 1).chunks(128) {
        let repo = Repo::new();
        for (number, (name, text)) in files.iter().enumerate() {
            repo.write(&format!("part{number}/{name}"), text)
                .write(&format!("part{number}/index.js"), "");
        }
        repo.ok("detect-propose --all --write-proposal --from backstage,manifest");
        assert_has(repo.read(DRAFT), "Fires the pots.");
        let findings = repo.findings(&format!("--proposal {DRAFT}"));
        let is_malformed = |finding: &String| finding.contains("S2") || finding.contains("S3");
        assert!(!findings.iter().any(is_malformed), "{findings:?}");
    }
}

#[test]
fn an_export_is_refused_by_name_or_makes_a_site() {
    let repo = Repo::new();
    for (name, text) in draw(vec![("export.json", EXPORT)], 16) {
        let run = repo
            .write(name, &text)
            .sot("catalog build export.json --out site");
        assert!(run.code == 0 || run.err.contains(name), "{text}\n{run:?}");
    }
}

#[test]
fn a_registry_with_imports_gets_a_verdict() {
    let repo = Repo::new();
    repo.write("cart/total.py", "rate = 19\n");
    for (name, text) in draw(vec![(REGISTRY, WITH_IMPORTS)], 16) {
        let verdict = repo.write(name, &text).json("verify");
        assert!(verdict["verdict"].is_string(), "{text}\n{verdict:#}");
    }
}

#[test]
fn a_due_date_that_was_respelled_is_refused() {
    let repo = Repo::new();
    repo.write("export.json", EXPORT)
        .edit("export.json", "2027-03-30", "30.03.2027");
    assert_has(repo.refused("catalog export export.json"), "30.03.2027");
}
