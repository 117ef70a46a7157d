use serde_json::{Value, json};

use super::{entry_in, organisation};
use crate::support::*;

const SCHEMA: &str = include_str!("../../../schema/catalog.schema.json");
const FROZEN: &str = include_str!("../../frozen/catalog-v1/export.json.frozen");

#[test]
fn an_entry_has_all_that_its_page_shows() {
    let top = organisation();
    let export = top.json("catalog export shop payments");
    let api = entry_in(&export, "api");
    assert_eq!(api["project"], "acme/payments");
    assert_eq!(api["state"], "drifted");
    assert_eq!(each(&api["changes"], "name"), ["GET /refund"]);
    assert_eq!(each(&api["interface"], "name"), ["GET /pay"]);
    assert_eq!(each(&api["docs"], "name"), ["guide.md"]);
    assert_eq!(api["confirmation"]["note"], "Read with the bank.");
    let commit = top.at("payments").sh("git rev-parse HEAD");
    let url = format!(
        "https://github.com/acme/payments/blob/{}/openapi.json",
        commit.trim()
    );
    assert_eq!(api["source_url"], url);
    assert_eq!(entry_in(&export, "tax")["overdue"], true);
    assert_eq!(entry_in(&export, "cart")["overdue"], false);
    let stale = &export["projects"][0]["stale_references"];
    assert_eq!(each(stale, "reference"), ["terms.md"]);
    let coverage = &export["projects"][1]["coverage"];
    assert_eq!([&coverage["files"], &coverage["covered"]], [3, 2]);
}

#[test]
fn an_import_is_matched_by_its_url_and_else_by_its_name() {
    let top = organisation();
    let consumers = |sources: &str| {
        let export = top.json(&format!("catalog export {sources}"));
        let entries = export["entries"].as_array().unwrap().iter();
        let consumed = entries.filter(|own| own["id"] == "api" && own["consumers"] != json!([]));
        let found = consumed.map(|own| format!("{} {}", own["project"], own["consumers"]));
        found.collect::<Vec<String>>().join(" ")
    };
    top.sh("git clone -q payments other");
    assert_eq!(
        consumers("shop bank=payments pay=other"),
        r#""bank" ["shop:cart"]"#
    );
    assert_eq!(consumers("shop pay=other"), r#""pay" ["shop:cart"]"#);
    assert_eq!(consumers("shop other"), "");
}

#[test]
fn it_holds_nothing_of_the_machine_and_writes_nothing() {
    let top = organisation();
    let before = top.ok("catalog export shop payments");
    assert!(!before.contains("hunter2"), "{before}");
    assert!(!before.contains(top.root.to_str().unwrap()), "{before}");
    assert_eq!(
        top.at("payments").sh("git status --porcelain --ignored"),
        ""
    );

    // This records a local baseline, under which the edit would be drift.
    let shop = top.at("shop");
    shop.sot("detect-propose --drift-only");
    shop.write("cart/total.py", "rate = 20\n");
    assert_has(shop.sot("review cart").out, "this machine");
    let other_machine = top.with("SOT_STATE_DIR", top.home.join("other").to_str().unwrap());
    assert_eq!(
        top.ok("catalog export shop payments"),
        other_machine.ok("catalog export shop payments")
    );
    assert_eq!(
        entry_in(&shop.json("catalog export"), "cart")["state"],
        "unverified"
    );
}

#[test]
fn a_source_that_cannot_be_read_is_named_and_the_rest_is_kept() {
    let top = organisation();
    top.write("cut.json", r#"{"format": 1, "entr"#)
        .write("new.json", r#"{"format": 2}"#)
        .write("shop/empty/.keep", "");
    let run = top.sot("catalog export cut.json new.json gone.json shop/empty payments");
    assert_eq!(run.code, 1);
    assert_has(&run.err, "cut.json is not a catalog export");
    assert_has(&run.err, "upgrade sot");
    let export: Value = serde_json::from_str(&run.out).unwrap();
    assert_eq!(each(&export["entries"], "id"), ["api"]);
    let left_out = each(&export["left_out"], "source");
    assert_eq!(left_out, ["cut.json", "empty", "gone.json", "new.json"]);
    assert_eq!(top.json("catalog export new.json")["error"], "newer_format");
}

#[test]
fn each_state_has_its_cause() {
    let repo = Repo::shop("");
    let entries = [
        entry("cart", "cart/", ""),
        entry("gone", "nowhere/", ""),
        entry("old", "cart/tax/", "status: superseded\ndepends_on: [cart]"),
        entry("undated", "https://example.invalid/", "last_verified:"),
        entry("undated", "NOTES", ""),
    ];
    repo.write(REGISTRY, registry("", &entries[..1]));
    repo.ok("confirm cart --note checked");
    repo.write(REGISTRY, registry("", &entries));
    let export = repo.json("catalog export");
    let states = each(&export["entries"], "state");
    assert_eq!(states, ["current", "missing", "retired", "unverified"]);
    assert_has(&entry_in(&export, "undated")["reason"], "no date of review");
    assert_eq!(entry_in(&export, "cart")["consumers"], json!([]));
    assert_has(
        repo.sot("catalog export").err,
        "a second entry with the id `undated`",
    );
}

#[test]
fn each_forge_gets_its_own_form_of_link() {
    let repo = Repo::shop("");
    let lines = entry("rate", "cart/total.py#L2", "");
    repo.write(REGISTRY, registry("", &[lines])).commit();
    let commit = repo.sh("git rev-parse HEAD");
    for (remote, wanted) in [
        (
            "ssh://git@gitlab.com:22/a/b/c.git",
            "https://gitlab.com/a/b/c/-/blob/*?plain=1#L2",
        ),
        (
            "git@bitbucket.org:a/b.git",
            "https://bitbucket.org/a/b/src/*#lines-2",
        ),
        (
            "http://t@forge.invalid:81/a/b?token=t",
            "http://forge.invalid:81/a/b/blob/*?plain=1#L2",
        ),
        ("https://bot:half/secret@forge.invalid/a/b", ""),
        ("/srv/git/a:b", ""),
        ("file:///srv/git/b", ""),
    ] {
        repo.sh(&format!("git config remote.origin.url '{remote}'"));
        let export = repo.json("catalog export shop=.");
        let url = export["entries"][0]["source_url"].as_str().unwrap_or("");
        assert_eq!(
            url,
            wanted.replace('*', &format!("{}/cart/total.py", commit.trim()))
        );
    }
}

#[test]
fn two_projects_cannot_have_one_name() {
    let top = organisation();
    top.write("both.json", top.ok("catalog export shop payments"));
    assert_has(
        top.refused("catalog export shop both.json"),
        "a project named `shop`",
    );
    assert_has(
        top.refused("catalog export all=both.json"),
        "one name to 2 projects",
    );
    assert_eq!(top.sot("catalog export a:b=shop").code, 2);
}

#[test]
fn the_published_schema_is_the_codes_and_admits_an_export() {
    let top = organisation();
    let hint = "run `sot schema catalog > schema/catalog.schema.json`";
    assert!(top.ok("schema catalog") == SCHEMA, "{hint}");
    let schema = jsonschema::validator_for(&serde_json::from_str(SCHEMA).unwrap()).unwrap();
    schema
        .validate(&top.json("catalog export shop payments"))
        .unwrap();
    schema
        .validate(&serde_json::from_str(FROZEN).unwrap())
        .unwrap();
    assert!(!schema.is_valid(&json!({"format": 2, "projects": [], "entries": []})));
}

/// Every key of `old` is in `new`, with the same value.
fn assert_keeps(old: &Value, new: &Value) {
    match old {
        Value::Object(keys) => keys
            .iter()
            .for_each(|(key, own)| assert_keeps(own, &new[key])),
        Value::Array(items) => {
            (items.iter().enumerate()).for_each(|(at, own)| assert_keeps(own, &new[at]))
        }
        _ => assert_eq!(old, new),
    }
}

#[test]
fn an_export_of_the_first_format_is_still_read_whole() {
    let frozen: Value = serde_json::from_str(FROZEN).unwrap();
    let day = frozen["projects"][0]["checked_on"].as_str().unwrap();
    let repo = Repo::new().with("SOT_NOW", &format!("{day}T12:00:00Z"));
    repo.write("old.json", FROZEN);
    assert_keeps(&frozen, &repo.json("catalog export old.json"));

    let later = repo.with("SOT_NOW", "2099-01-01T00:00:00Z");
    assert_eq!(entry_in(&frozen, "cart")["overdue"], false);
    assert_eq!(
        entry_in(&later.json("catalog export old.json"), "cart")["overdue"],
        true
    );
}

#[test]
fn a_consumer_is_behind_an_upstream_that_lost_an_item_and_not_one_that_grew() {
    let top = organisation();
    let (shop, payments) = (top.at("shop"), top.at("payments"));
    shop.ok("confirm cart --note seen --repo pay=../payments");
    top.write("shop.json", top.ok("catalog export shop"));
    let behind =
        || entry_in(&top.json("catalog export shop.json payments"), "cart")["behind"].clone();

    payments.write("openapi.json", super::api(&["/pay", "/void"]));
    assert!(behind().is_null(), "{}", behind());
    payments.write("openapi.json", super::api(&["/void"]));
    assert_eq!(behind()["changes"][0]["name"], "GET /pay");
    top.ok("catalog build shop.json payments --out site");
    assert_has(
        top.sh("grep -rh 'changed since' site --include '*cart*'"),
        "pay:api",
    );
}

#[test]
fn a_consumer_is_never_current_when_its_upstream_is_lost_or_was_never_confirmed() {
    let top = organisation();
    let (shop, payments) = (top.at("shop"), top.at("payments"));
    let cart = || entry_in(&top.json("catalog export shop payments"), "cart").clone();
    shop.sot("confirm cart --note alone");
    assert_eq!(cart()["state"], "unverified");
    assert_has(&cart()["reason"], "never been confirmed against `pay:api`");

    shop.ok("confirm cart --note seen --repo pay=../payments");
    assert_eq!(cart()["state"], "current");
    payments.write("openapi.json", super::api(&[]));
    assert_has(&cart()["behind"]["reason"], "changed since");
    payments.edit(REGISTRY, "kind: api", "kind: api\n    status: superseded");
    assert_has(&cart()["behind"]["reason"], "is superseded");
    payments.edit(REGISTRY, "id: api", "id: other");
    assert_has(&cart()["behind"]["reason"], "is no entry");
}

#[test]
fn a_registry_without_its_entries_is_a_failed_source() {
    let top = organisation();
    top.at("shop").edit(REGISTRY, "entries:", "entrys:");
    assert_has(top.refused("catalog export shop payments"), "no `entries`");
}
