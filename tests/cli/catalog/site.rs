use std::collections::BTreeSet;

use super::organisation;
use crate::support::*;

#[test]
fn a_site_from_exports_equals_one_from_checkouts() {
    let top = organisation();
    top.write("shop.json", top.ok("catalog export shop"))
        .write("payments.json", top.ok("catalog export payments"));
    top.ok("catalog build shop payments --out one");
    top.ok("catalog build payments.json shop.json --out two");
    assert_eq!(top.sh("diff -r one two"), "");
    assert_has(top.read("two/entries/shop/cart.html"), "acme&#x2f;payments");
}

#[test]
fn any_id_gets_a_page_of_its_own() {
    let ids = [
        "cart",
        "Cart",
        "'../up'",
        "'a/b'",
        "a-b",
        "nul",
        "'買い物'",
        "'#?%'",
        &"x".repeat(300),
    ];
    let repo = Repo::shop("");
    repo.write(
        REGISTRY,
        registry("", &ids.map(|id| entry(id, "cart/", ""))),
    );
    repo.ok("catalog build --out ../site");
    let listing = repo.sh("ls ../site/entries/work");
    let names: BTreeSet<String> = listing.lines().map(str::to_lowercase).collect();
    assert_eq!(names.len(), ids.len(), "{listing}");
    assert!(
        names.contains("cart.html") && !names.contains("nul.html"),
        "{listing}"
    );
    assert!(listing.is_ascii(), "{listing}");
}

#[test]
fn it_replaces_only_a_site_of_its_own() {
    let top = organisation();
    top.write("mine/index.html", "mine");
    assert_has(
        top.refused("catalog build shop --out mine"),
        "did not write `index.html`",
    );
    assert_has(
        top.refused("catalog build shop --out mine/index.html"),
        "not a folder",
    );
    assert_eq!(top.read("mine/index.html"), "mine");

    top.sh("mkdir site");
    top.ok("catalog build shop payments --out site");
    top.ok("catalog build shop --out site");
    assert_eq!(top.sh("ls site/entries"), "shop\n");

    top.write("site/assets/logo.png", "mine");
    assert_has(
        top.refused("catalog build shop --out site"),
        "`assets/logo.png`",
    );
}

#[test]
#[cfg_attr(windows, ignore = "needs `ulimit`")]
fn a_failed_build_leaves_the_old_site_whole() {
    let top = organisation();
    top.ok("catalog build shop --out site");
    top.sh("cp -r site before");
    top.refused("catalog build shop shop --out site");
    // No file may be larger than the style sheet, so this fails when some have been written.
    let limited = "trap '' XFSZ; ulimit -f 8; sot catalog build shop payments --out site";
    assert_has(top.try_sh(limited).err, "cannot write");
    assert_eq!(
        top.sh("diff -r before site; ls -A"),
        "before\npayments\nshop\nsite\n"
    );
}

#[test]
fn the_overview_names_a_source_that_was_left_out() {
    let top = organisation();
    top.write("cut.json", "{");
    assert_has(
        top.refused("catalog build shop cut.json --out site"),
        "2 entries in 1 project",
    );
    assert_has(top.read("site/index.html"), "<b>cut.json</b> is left out");
}

#[test]
fn an_empty_registry_says_what_to_do_next() {
    let repo = Repo::new();
    repo.write(REGISTRY, "schema_version: '1.2'\nentries: []\n");
    repo.ok("catalog build --out ../site");
    assert_has(
        repo.read("../site/index.html"),
        "sot detect-propose --write-proposal",
    );
}
