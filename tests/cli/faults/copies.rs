//! What is written outside the project: fetched copies, the model and the catalog's site.

use std::fs;

use super::files_below;
use crate::support::*;

const FETCH: &str = "--fail-on K1 --fetch";

/// A shop that is confirmed against a bank, of which it has a copy.
fn importing() -> (Repo, Repo) {
    let shop = Repo::new();
    let bank = shop.at("../bank");
    bank.write("terms/fees.txt", "1\n")
        .write(REGISTRY, registry_1_2(&[entry("terms", "terms/", "")]))
        .commit();
    let cart = entry("cart", "cart/", "depends_on: ['bank:terms']");
    let url = bank.url();
    let imports = format!("imports: {{bank: {{url: '{url}'}}}}\nentries:");
    shop.write("cart/total.py", "rate = 19\n")
        .write(
            REGISTRY,
            registry_1_2(&[cart]).replace("entries:", &imports),
        )
        .ok("confirm cart --note first --fetch");
    (shop, bank)
}

#[test]
fn a_fetch_mends_damage_to_any_file_of_a_copy() {
    let (shop, _) = importing();
    for path in files_below(&shop.home.join("state/imports")) {
        let bytes = fs::read(&path).unwrap();
        fs::remove_file(&path).unwrap();
        fs::write(&path, &bytes[..bytes.len() / 2]).unwrap();
        let run = shop.sot(&format!("verify {FETCH}"));
        assert_eq!(run.code, 0, "{path}: {run:?}");
    }
}

#[test]
#[cfg(unix)]
fn a_fetch_that_is_killed_inside_a_write_hides_no_change() {
    let (shop, bank) = importing();
    let fees: String = (0..5000).map(|fee| format!("{fee}\n")).collect();
    bank.write("terms/fees.txt", fees).commit();
    for blocks in [1, 0] {
        let run = shop.try_sh(&format!(
            "ulimit -c 0; ulimit -f {blocks}; exec sot verify {FETCH}"
        ));
        assert_ne!(run.code, 0, "{run:?}");
        assert_has(shop.refused(&format!("verify {FETCH}")), "fees.txt");
    }
}

#[test]
#[cfg(unix)]
fn a_site_stays_whole_until_the_next_one_is() {
    let repo = Repo::confirmed_shop("").with("SOT_NOW", "2027-01-01T00:00:00Z");
    let build = "catalog build --out ../site --title";
    let site = || super::files(&repo.at("../site"));
    repo.ok(&format!("{build} New"));
    let new = site();
    repo.ok(&format!("{build} Old"));
    let old = site();
    // The signal kills the run. With the signal ignored, the write fails as on a full disk.
    for limit in ["ulimit -f 1", "ulimit -f 8", "trap '' XFSZ; ulimit -f 8"] {
        let run = repo.try_sh(&format!("ulimit -c 0; {limit}; exec sot {build} New"));
        assert_ne!(run.code, 0, "{limit}");
        assert_eq!(site(), old, "{limit}");
    }
    repo.ok(&format!("{build} New"));
    assert_eq!(site(), new);
}

#[test]
#[cfg(unix)]
fn a_damaged_model_is_never_run() {
    let repo = Repo::shop("").with("HF_HUB_OFFLINE", "1");
    let search = "consult search --meaning totals";
    let absent = repo.refused(search);
    let vocabulary = "../home/.cache/sot/models/all-MiniLM-L6-v2/vocab.txt";
    repo.write(vocabulary, "[PAD]\n");
    assert_eq!(repo.refused(search), absent);
    assert_has(repo.refused(&format!("-v {search}")), "its SHA-256 is");
}
