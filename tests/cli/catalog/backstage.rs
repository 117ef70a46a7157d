use serde_json::{Value, json};

use super::organisation;
use crate::support::*;

const DRAFT: &str = ".sot/registry.proposed.yaml";

/// A project whose entries have what Backstage has no place or no spelling for.
fn awkward() -> Repo {
    let noted = |id: &str, location: &str, more: &str| {
        let status = if more.contains("status:") {
            ""
        } else {
            "\nstatus: active"
        };
        entry(
            id,
            location,
            &format!("{more}\nprovenance_note: Agreed.{status}"),
        )
    };
    let entries = [
        noted(
            "Tax Rate",
            "tax.ini#L1-L2",
            "kind: data\nowner: Finance Team\ntags: [EU VAT, tax]",
        ),
        noted(
            "cart",
            "cart/",
            "depends_on: [Tax Rate, api]\nwatch: ['*.py']\nreview_days: 30",
        ),
        noted(
            "Cart",
            "web/*.js",
            "kind: application\nboundary_type: component\nstatus: proposed",
        ),
        noted(
            "api",
            "api.json",
            "kind: api\ndrift_strategy: interface-digest\nignore_additions: true",
        ),
        noted(
            "決定",
            "https://example.invalid/adr",
            "kind: decision\nowner: '@a/b, ops@example.invalid'",
        ),
        noted(
            "old",
            "cart/",
            "status: superseded\nsuperseded_by: cart\ndescription: \"Two\\nlines.\"",
        ),
        noted(
            "docs",
            "guide.md",
            "kind: documentation\nderived_from: [api]\nlinks: [{name: A, url: b}]",
        ),
    ];
    let repo = Repo::new();
    repo.write("tax.ini", "[rates]\nvat = 19\n")
        .write("cart/pyproject.toml", "[project]\nname = 'cart'\n")
        .write("cart/total.py", "rate = 19\n")
        .write("web/cart.js", "export const cart = [];\n")
        .write("api.json", super::api(&["/cart"]))
        .write("guide.md", "# Guide\n")
        .write(REGISTRY, registry_1_2(&entries))
        .commit();
    repo
}

fn entries_of(repo: &Repo, file: &str) -> Vec<Value> {
    let registry: Value = serde_yaml::from_str(&repo.read(file)).unwrap();
    let mut entries = registry["entries"].as_array().unwrap().clone();
    entries.sort_by_key(|entry| entry["id"].to_string());
    entries
}

/// Exports the project, and drafts its registry again from that alone.
fn round_trip(repo: &Repo, edit: impl Fn(String) -> String) -> Vec<Value> {
    repo.write(
        "catalog-info.yaml",
        edit(repo.ok("catalog export --format backstage")),
    );
    repo.sh("rm .sot/registry.yaml");
    repo.ok("detect-propose --write-proposal --from backstage");
    entries_of(repo, DRAFT)
}

#[test]
fn descriptors_come_back_as_the_same_entries() {
    let repo = awkward();
    let before = entries_of(&repo, REGISTRY);
    let mut after = round_trip(&repo, |descriptors| descriptors);
    // Only what came from an entity names one. The rest is what discovery found besides.
    after.retain_mut(|entry| entry.as_object_mut().unwrap().remove("backstage").is_some());
    assert_eq!(after, before);

    // R4 holds each descriptor to Backstage's rules, and to its entry.
    repo.write(REGISTRY, repo.read(DRAFT));
    let findings = repo.findings("");
    assert!(
        !findings.iter().any(|own| own.contains("R4")),
        "{findings:?}"
    );
}

#[test]
fn an_edit_to_backstages_own_keys_wins_over_an_annotation() {
    let edit = |text: String| text.replace("group:default/finance-team", "group:default/audit");
    let entries = round_trip(&awkward(), edit);
    let tax = entries.iter().find(|own| own["id"] == "Tax Rate").unwrap();
    assert_eq!(tax["owner"], "audit");
}

#[test]
fn relations_reach_into_other_projects() {
    let top = organisation();
    let entities = top.json("catalog export shop payments --format backstage");
    let cart = &entities[1];
    assert_eq!(cart["metadata"]["name"], "cart");
    assert_eq!(cart["spec"]["owner"], "group:default/web");
    assert_eq!(
        cart["spec"]["consumesApis"],
        json!(["api:acme-payments/api"])
    );
    assert_eq!(cart["spec"]["dependsOn"], json!(["component:shop/tax"]));

    let shop = top.at("shop");
    shop.write(
        "catalog-info.yaml",
        top.ok("catalog export shop payments --format backstage"),
    );
    shop.sh("rm .sot/registry.yaml");
    shop.ok("detect-propose --write-proposal --from backstage");
    let entries = Value::from(entries_of(&shop, DRAFT));
    assert_eq!(each(&entries, "id"), ["cart", "tax"]);
    assert_eq!(entries[0]["depends_on"], json!(["pay:api", "tax"]));
    assert_has(
        shop.read(DRAFT),
        "pay: {url: https://github.com/Acme/payments}",
    );
}
