//! `--from backstage`, and R4 on entries that stand for entities.

use serde_json::json;

use super::{DRAFT, adopt, proposed};
use crate::support::{REGISTRY, Repo, assert_has, each, entry, registry, registry_1_2};

const FOLLOW: &str = "sot detect-propose --drift-only --from backstage --patch | git apply";

const UPKEEP: &str = "detect-propose --patch --fix owners,gone --from backstage,codeowners";

fn entity(kind: &str, name: &str, spec: &str) -> String {
    format!(
        "apiVersion: backstage.io/v1alpha1\nkind: {kind}\nmetadata:\n  name: {name}\n  \
         description: All about {name}.\nspec: {{{spec}}}\n---\n"
    )
}

fn component(name: &str, more: &str) -> String {
    let spec = format!("type: service, lifecycle: production, owner: floor-staff, {more}");
    entity("Component", name, &spec)
}

/// A Location that reaches two services by a glob, in files of no usual name.
fn shop() -> Repo {
    let repo = Repo::new();
    let api = "type: openapi, lifecycle: experimental, owner: 'group:default/money', \
               definition: {$text: ./spec.yaml}";
    let till = component(
        "till",
        "providesApis: [till-api], dependsOn: ['component:stock'], system: shop",
    )
    .replace(
        "spec:",
        "  tags: [go]\n  links: [{url: 'https://shop.example/till', title: Live}]\nspec:",
    );
    repo.write(
        "catalog-info.yaml",
        entity("Location", "all", "targets: ['./*/about.yaml']"),
    )
    .write("till/about.yaml", till + &entity("API", "till-api", api))
    .write(
        "till/spec.yaml",
        "openapi: 3.0.0\ninfo: {title: T, version: '1'}\npaths: {}\n",
    )
    .write("stock/about.yaml", component("stock", ""));
    for name in ["till", "stock"] {
        repo.write(&format!("{name}/go.mod"), format!("module {name}\n"));
        repo.write(&format!("{name}/main.go"), "package main\n");
    }
    repo.commit();
    repo
}

fn adopted(repo: Repo) -> Repo {
    repo.ok("detect-propose --write-proposal --from backstage");
    adopt(&repo);
    repo.commit().assert_passes("");
    repo
}

#[test]
fn every_entity_that_a_location_reaches_becomes_an_entry() {
    let proposal = shop().json("detect-propose --from backstage --limit 1");
    let till = proposed(&proposal, "till");
    assert_eq!(till["sot_location"], "till/");
    assert_eq!(
        (&till["kind"], &till["owner"]),
        (&json!("service"), &json!("floor-staff"))
    );
    assert_eq!(till["status"], "active");
    assert_eq!(till["backstage"], "component:default/till");
    assert_eq!(till["tags"], json!(["go", "system:shop"]));
    assert_eq!(
        till["links"],
        json!([{"name": "Live", "url": "https://shop.example/till"}])
    );
    assert_eq!(till["depends_on"], json!(["stock"]));
    assert_eq!(till["api_spec"], "till/spec.yaml");
    let api = proposed(&proposal, "till-api");
    assert_eq!(api["sot_location"], "till/spec.yaml");
    assert_eq!(
        (&api["owner"], &api["status"]),
        (&json!("money"), &json!("proposed"))
    );
}

#[test]
fn what_cannot_be_mapped_is_listed() {
    let repo = shop();
    let stock = component("stock", "consumesApis: [bank], tier: one");
    repo.write(
        "stock/about.yaml",
        stock + &entity("System", "shop", "owner: money"),
    );
    repo.write("tests/catalog-info.yaml", component("dummy", ""));
    repo.edit(
        "catalog-info.yaml",
        "['./",
        "['https://elsewhere.example/a.yaml', './",
    );
    let proposal = repo.json("detect-propose --from backstage --write-proposal");
    let unmapped = each(&proposal["unmapped"], "what");
    let expected = [
        "https://elsewhere.example/a.yaml",
        "tests/catalog-info.yaml",
        "system:default/shop",
        "stock → api:default/bank",
        "spec tier",
    ];
    assert_eq!(unmapped, expected);
    for what in expected {
        assert_has(repo.read(DRAFT), what);
    }
}

#[test]
fn an_invalid_descriptor_is_a_finding_with_its_line_and_spoils_no_other() {
    let repo = shop();
    repo.edit("stock/about.yaml", "owner: floor-staff,", "");
    repo.write("broken/about.yaml", "kind: Component\nmetadata: [\n");
    repo.write("odd/about.yaml", component("two words", ""));
    repo.edit("catalog-info.yaml", "['./", "['./gone.yaml', './");
    let proposal = repo.json("detect-propose --from backstage");
    let findings = proposal["findings"].as_array().unwrap().iter();
    let places: Vec<String> = findings
        .map(|own| format!("{}:{}", own["file"].as_str().unwrap(), own["line"]))
        .collect();
    assert_eq!(places.len(), 4, "{places:?}");
    for place in [
        "catalog-info.yaml:6",
        "odd/about.yaml:4",
        "stock/about.yaml:6",
    ] {
        assert!(places.contains(&place.to_owned()), "{places:?}");
    }
    assert_has(&proposed(&proposal, "stock")["owner"], "TODO(human)");
    assert_eq!(proposed(&proposal, "till")["owner"], "floor-staff");
    assert_has(
        repo.sot("detect-propose --from backstage --patch").err,
        "has no `owner`",
    );
}

#[test]
fn entities_that_share_a_folder_or_a_name_each_get_an_entry() {
    let repo = shop();
    let inline = "type: grpc, lifecycle: production, owner: money, definition: 'message A {}'";
    let remote = "type: openapi, lifecycle: production, owner: money, \
                  definition: {$text: 'https://bank.example/api.json'}";
    let entities = [
        component("stock-family", ""),
        component(
            "stock",
            "subcomponentOf: stock-family, dependsOn: ['component:till']",
        ),
        entity(
            "Resource",
            "stock-db",
            "type: database, owner: money, dependencyOf: ['component:stock']",
        ),
        entity("API", "stock", inline),
        entity("API", "bank", remote),
    ];
    repo.write("stock/about.yaml", entities.concat());
    let repo = adopted(repo);
    let place = |id: &str| repo.ok(&format!("consult where {id}")).trim().to_owned();
    assert_eq!(place("stock"), "stock/");
    assert_eq!(
        place("stock-db"),
        "stock/about.yaml#Resource/stock-db:metadata"
    );
    assert_eq!(
        place("stock-api"),
        "stock/about.yaml#API/stock:spec.definition"
    );
    assert_eq!(place("bank"), "https://bank.example/api.json");
    assert_has(repo.ok("consult get stock"), "stock-db");
    repo.edit("stock/about.yaml", "message A", "message B");
    assert_has(repo.findings("").join(" "), "K1");
}

#[test]
fn a_url_of_this_repository_is_a_path_and_one_of_another_is_not() {
    let repo = shop();
    repo.sh("git remote add origin https://github.com/shop/main.git");
    let sourced = |name: &str, url: &str| {
        let annotation =
            format!("  annotations: {{backstage.io/source-location: 'url:{url}'}}\nspec:");
        component(name, "").replace("spec:", &annotation)
    };
    let entities = sourced("ours", "https://github.com/shop/main/tree/main/stock")
        + &sourced("theirs", "https://github.com/shop/other/tree/main/stock");
    repo.sh("rm stock/about.yaml");
    repo.write("central/about.yaml", entities);
    let proposal = repo.json("detect-propose --from backstage");
    assert_eq!(proposed(&proposal, "ours")["sot_location"], "stock/");
    assert_has(&proposed(&proposal, "theirs")["sot_location"], "shop/other");
}

#[test]
fn an_entry_that_lags_behind_its_descriptor_is_one_patch_from_agreeing() {
    let changes = [
        ("floor-staff", "night-shift", "night-shift"),
        ("production", "deprecated", "superseded"),
        ("type:", "consumesApis: [till-api], type:", "till-api"),
    ];
    for (old, new, wanted) in changes {
        let repo = adopted(shop());
        repo.edit("stock/about.yaml", old, new);
        assert_eq!(repo.findings(""), ["R4:mismatch"]);
        assert_has(repo.ok("verify"), "see stock/about.yaml:6");
        repo.sh(FOLLOW);
        assert_has(repo.ok("consult get stock"), wanted);
        assert!(!repo.findings("").contains(&"R4:mismatch".to_owned()));
    }
}

#[test]
fn a_descriptor_that_is_gone_or_broken_is_no_pass() {
    let repo = adopted(shop());
    repo.edit("stock/about.yaml", "name: stock", "name: stocks");
    assert_has(
        repo.ok("verify"),
        "did you mean `component:default/stocks`?",
    );
    repo.write("stock/about.yaml", "a: [\n");
    assert_eq!(repo.findings(""), ["R4:absent", "R4:bad_descriptor"]);
}

#[test]
fn the_catalogs_owners_are_matched_with_those_of_codeowners() {
    let repo = shop();
    repo.write("CODEOWNERS", "* @shop/floor\n/till/spec.yaml @shop/money\n");
    let repo = adopted(repo);
    assert_has(repo.read(REGISTRY), "\"@shop/floor\": [floor-staff]");

    repo.edit("CODEOWNERS", "@shop/floor", "@shop/front");
    repo.sh("sot detect-propose --drift-only --fix owners --patch | git apply");
    assert_has(repo.read(REGISTRY), "\"@shop/front\": [floor-staff]");
    assert_eq!(repo.ok("consult who till").trim(), "floor-staff");
    repo.assert_passes("");
}

#[test]
fn a_real_disagreement_is_not_explained_away_as_a_spelling() {
    let repo = shop();
    repo.write("CODEOWNERS", "/till/ @shop/money\n/stock/ @shop/money\n");
    repo.ok("detect-propose --write-proposal --from backstage");
    adopt(&repo);
    assert_eq!(repo.findings(""), ["R4", "R4"]);
    // No patch takes a side, since the next would take the other.
    assert_eq!(repo.ok(UPKEEP), "");
}

#[test]
fn a_registry_gains_what_is_new_and_its_entries_are_tied_to_their_entities() {
    let repo = shop();
    repo.write(REGISTRY, registry_1_2(&[entry("warehouse", "stock/", "")]));
    repo.sh("sot detect-propose --from backstage --patch | git apply; sot confirm --all --note x");
    assert_has(repo.ok("consult get warehouse"), "component:default/stock");
    assert_has(repo.ok("consult get till"), "warehouse");
    repo.assert_passes("");
    assert_eq!(repo.ok("detect-propose --from backstage --patch"), "");

    repo.write(REGISTRY, registry("", &[entry("warehouse", "stock/", "")]));
    let run = repo.sot("detect-propose --from backstage --patch");
    assert!(!run.out.contains("backstage:"), "{run:?}");
    assert_has(run.err, "older than format 1.2");
}

#[test]
fn teams_that_share_the_default_reviewers_stay_apart() {
    let repo = shop();
    repo.edit("stock/about.yaml", "floor-staff", "night-shift");
    repo.write("CODEOWNERS", "* @shop/all\n");
    let repo = adopted(repo);
    assert!(!repo.read(REGISTRY).contains("owners:"));
    repo.edit("stock/about.yaml", "night-shift", "floor-staff");
    assert_eq!(repo.findings(""), ["R4:mismatch"]);
}

#[test]
fn a_team_that_is_renamed_in_both_files_is_one_patch() {
    let repo = shop();
    repo.edit("stock/about.yaml", "floor-staff", "depot-team");
    repo.write("CODEOWNERS", "/stock/ @shop/depot\n");
    let repo = adopted(repo);
    repo.edit("stock/about.yaml", "depot", "store")
        .edit("CODEOWNERS", "depot", "store");
    repo.sh(&format!("sot {UPKEEP} | git apply"));
    repo.assert_passes("");
    assert_has(repo.read(REGISTRY), "owner: store-team\n");
}

#[test]
fn a_renamed_entity_keeps_its_entry() {
    let repo = adopted(shop());
    repo.edit("stock/about.yaml", "name: stock", "name: depot");
    repo.sh(&format!("sot {UPKEEP} | git apply"));
    repo.assert_passes("");
    assert_has(repo.ok("consult get stock"), "component:default/depot");
    repo.refused("consult get depot");
}

#[test]
fn an_entity_that_is_no_longer_deprecated_is_checked_again() {
    let repo = shop();
    repo.edit("stock/about.yaml", "production", "deprecated");
    repo.ok("detect-propose --write-proposal --from backstage");
    adopt(&repo);
    assert_eq!(repo.findings(""), ["R3:retired"]);
    repo.edit("stock/about.yaml", "deprecated", "production");
    assert_has(
        repo.ok("verify"),
        "is superseded, but its descriptor says `production`",
    );
    repo.sh(&format!("{FOLLOW}; sot confirm stock --note back"));
    repo.assert_passes("");
}
