//! `sot catalog`: the export, the Backstage descriptors and the site.

mod backstage;
mod browser;
mod export;
mod site;

use serde_json::{Value, json};

use crate::support::*;

const MARKUP: &str = "</script><img src=x onerror=alert(1)> Takes payments.";

fn api(paths: &[&str]) -> String {
    let operations = paths
        .iter()
        .map(|path| (*path, json!({"get": {"responses": {}}})));
    let info = json!({"title": "Payments", "version": "1"});
    json!({"openapi": "3.0.0", "info": info, "paths": Value::from_iter(operations)}).to_string()
}

/// A folder with two checkouts. The cart in `shop` depends on the API in `payments`, which has lost
/// an operation since it was confirmed.
fn organisation() -> Repo {
    let top = Repo::new();
    let payments = top.at("payments");
    let more = format!(
        "kind: api\nowner: '@acme/payments'\ndrift_strategy: interface-digest\ntags: [money]\n\
         description: '{MARKUP}'\nrunbook_url: 'javascript:alert(2)'\n\
         docs_url: 'https://example.invalid/docs'"
    );
    payments
        .write("openapi.json", api(&["/pay", "/refund"]))
        .write("guide.md", "See [the terms](terms.md).\n")
        .write(".sot/DOCOWNERS", "guide.md openapi.json\n")
        .write(".github/CODEOWNERS", "* @acme/payments\n")
        .write(
            REGISTRY,
            registry_1_2(&[entry("api", "openapi.json", &more)]),
        )
        .commit();
    payments.sh("git remote add origin https://bot:hunter2@github.com/acme/payments.git");
    payments.ok("confirm api --note 'Read with the bank.'");
    payments.write("openapi.json", api(&["/pay"])).commit();

    let overdue = format!("last_verified: {}", days_ago(900));
    let entries = [
        entry("cart", "cart/", "depends_on: ['pay:api', tax]"),
        entry("tax", "tax/", &overdue),
    ];
    let imports = "imports: {pay: {url: 'git@github.com:Acme/payments.git'}}\nentries:";
    top.at("shop")
        .write("cart/total.py", "rate = 19\n")
        .write("tax/eu.py", "vat = True\n")
        .write("NOTES", "notes\n")
        .write(
            REGISTRY,
            registry_1_2(&entries).replace("entries:", imports),
        )
        .commit();
    top
}

#[track_caller]
fn entry_in<'v>(export: &'v Value, id: &str) -> &'v Value {
    let mut entries = export["entries"].as_array().unwrap().iter();
    entries.find(|entry| entry["id"] == id).unwrap()
}
