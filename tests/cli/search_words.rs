//! What a search by words forgives, and what it reads besides the registry.

use serde_json::json;

use crate::search::found;
use crate::support::*;

fn shop() -> Repo {
    let entries = [
        ("checkoutservice", "Places orders."),
        ("feature-flags", "Evaluates segments."),
        ("accounts", "User authentication."),
        ("ledger", "Books each checkout."),
    ];
    let entries = entries.map(|(id, text)| {
        entry(
            id,
            &format!("{}/", &id[..1]),
            &format!("description: {text}"),
        )
    });
    let repo = Repo::new();
    repo.write(REGISTRY, registry_1_2(&entries));
    repo
}

#[test]
fn prefixes_compounds_and_stop_words_are_forgiven() {
    let repo = shop();
    assert_eq!(found(&repo, "auth"), ["accounts"]);
    assert_eq!(found(&repo, "services"), ["checkoutservice"]);
    assert_eq!(found(&repo, "checkout"), ["ledger", "checkoutservice"]);
    assert_eq!(found(&repo, "featureflag"), ["feature-flags"]);
    assert_eq!(found(&repo, "who has the orders"), ["checkoutservice"]);
    assert_eq!(found(&repo, "who where"), [""; 0]);
    // Only names are taken apart: this is no match for "segments".
    assert_eq!(found(&repo, "ment"), [""; 0]);
}

#[test]
fn a_slip_is_corrected_aloud_and_a_known_word_never() {
    let repo = shop();
    assert_eq!(found(&repo, "athentictaion"), ["accounts"]);
    assert_eq!(found(&repo, "segmnt"), ["feature-flags"]);
    let answer = repo.json("consult search segmnts");
    assert_eq!(each(&answer["results"], "id"), ["feature-flags"]);
    assert_eq!(answer["corrections"], json!({ "segmnts": "segments" }));
    assert_has(repo.sot("consult search segmnts").err, "for `segments`");

    repo.edit(REGISTRY, "Places orders", "Plates orders");
    repo.edit(REGISTRY, "Books each", "Places each");
    assert_eq!(found(&repo, "plates"), ["checkoutservice"]);
}

#[test]
fn the_nearest_are_never_passed_off_as_matches() {
    let repo = shop();
    let answer = repo.json("consult search authorisation");
    assert_eq!(answer["results"], json!([]));
    assert_eq!(answer["count"], 0);
    assert_eq!(answer["nearest"][0]["id"], "accounts");
    let text = repo.ok("consult search authorisation");
    assert!(
        text.starts_with("(no matches)\nThe nearest:\naccounts"),
        "{text}"
    );
    assert_eq!(repo.ok("consult search zzzz"), "(no matches)\n");
}

#[test]
fn readmes_and_file_names_count_for_less_than_a_description() {
    let repo = shop();
    repo.write(
        "a/README.md",
        "# A\n\nKeeps passwords for all orders.\n\nAnd zebras too.\n",
    )
    .write("f/jobs/expire_orders.py", "");
    assert_eq!(found(&repo, "password"), ["accounts"]);
    assert_eq!(found(&repo, "zebras"), [""; 0]);
    assert_eq!(found(&repo, "expire"), ["feature-flags"]);
    assert_eq!(
        found(&repo, "orders"),
        ["checkoutservice", "accounts", "feature-flags"]
    );
    repo.ok("detect-propose reindex");
    assert_eq!(found(&repo, "passwrds --everywhere"), ["accounts"]);
}

#[test]
fn interface_items_are_parsed_until_a_confirmation_lists_them() {
    let repo = Repo::new();
    let till = entry("till", "till/", "drift_strategy: interface-digest");
    repo.write(REGISTRY, registry_1_2(&[till]))
        .write("till/__init__.py", "def refund():\n    zebra = 1\n")
        .commit();
    assert_eq!(found(&repo, "refund"), ["till"]);
    assert_eq!(found(&repo, "zebra"), [""; 0]);

    repo.ok("confirm till --note first");
    repo.commit().edit("till/__init__.py", "refund", "cancel");
    assert_eq!(found(&repo, "refund"), ["till"]);
    repo.ok("confirm till --note renamed");
    assert_eq!(found(&repo, "cancel"), ["till"]);
    assert_eq!(found(&repo, "refund"), [""; 0]);
}

#[test]
fn an_exported_catalog_is_searched_with_no_project_or_index() {
    let repo = Repo::new();
    let till = entry(
        "till",
        "till/",
        "drift_strategy: interface-digest\ntags: [pci]\nstatus: proposed",
    );
    repo.write(REGISTRY, registry_1_2(&[till]))
        .write("till/__init__.py", "def refund():\n    pass\n")
        .commit();
    let elsewhere = Repo::new();
    elsewhere.write("all.json", repo.ok("catalog export shop=. --format json"));

    assert_eq!(found(&elsewhere, "--everywhere=all.json refnud"), ["till"]);
    let exported = &elsewhere.json("consult search pci --everywhere=all.json")["results"][0];
    let local = &repo.json("consult search pci")["results"][0];
    assert_eq!(exported["project_id"], "shop");
    for (key, value) in local.as_object().unwrap() {
        assert_eq!(&exported[key], value, "{key}");
    }

    let without_equals = elsewhere.refused("consult search --everywhere all.json pci");
    assert_has(without_equals, "write `--everywhere=all.json`");
    elsewhere.write("all.json", "{");
    assert_has(
        elsewhere.refused("consult search --everywhere=all.json pci"),
        "all.json",
    );
}
