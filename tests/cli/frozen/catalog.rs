//! What the catalog hands to later runs: exports, Backstage descriptors and the list of a site.

use serde_json::Value;

use super::thawed_folder;
use crate::support::*;

/// Whether `now` has every value of `frozen`, in the same place.
fn holds(now: &Value, frozen: &Value) -> bool {
    match frozen {
        Value::Object(fields) => fields.iter().all(|(key, value)| holds(&now[key], value)),
        Value::Array(items) => (0..items.len()).all(|index| holds(&now[index], &items[index])),
        _ => now == frozen,
    }
}

#[test]
fn an_export_is_read_whole_and_can_be_searched() {
    let repo = thawed_folder("catalog-v1").with("SOT_NOW", "2027-01-01T00:00:00Z");
    let frozen: Value = serde_json::from_str(&repo.read("export.json")).unwrap();
    let again: Value = serde_json::from_str(&repo.ok("catalog export export.json")).unwrap();
    assert!(holds(&again, &frozen), "{again:#}");
    assert_has(
        repo.ok("consult search bought --everywhere=export.json"),
        "cart",
    );
}

#[test]
fn exported_descriptors_give_the_entries_back() {
    let repo = thawed_folder("catalog-v1").at("shop");
    let entries = || {
        let export: Value = serde_json::from_str(&repo.ok("catalog export")).unwrap();
        let keys = "id kind location owner description tags".split(' ');
        let of_key = |key: &str| [0_usize, 1].map(|index| export["entries"][index][key].clone());
        keys.map(of_key).collect::<Vec<_>>()
    };
    let frozen = entries();
    repo.sh("rm -r .sot; cp ../descriptors.yaml catalog-info.yaml
        sot detect-propose --write-proposal --from backstage
        mv .sot/registry.proposed.yaml .sot/registry.yaml");
    assert_eq!(entries(), frozen);
    for words in ["interface-digest", r#"[api, "bank:api"]"#, "bank.example"] {
        assert_has(repo.read(REGISTRY), words);
    }
}

/// Only the list is frozen, since nothing reads the pages again.
#[test]
fn an_earlier_site_is_known_by_its_list() {
    let repo = thawed_folder("catalog-v1");
    let site = repo.at("site");
    for name in site.read(".sot-site").lines() {
        if name != ".sot-site" {
            site.write(name, "earlier");
        }
    }
    let build = "catalog build export.json --out site";
    site.write("owners/mine.html", "");
    assert_has(repo.refused(build), "owners/mine.html");
    repo.sh("rm site/owners/mine.html");
    repo.ok(build);
    assert_has(site.read("index.html"), "<html");
}
