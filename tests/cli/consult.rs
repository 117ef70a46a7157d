//! `sot consult`: the lookups, and what they say when they cannot be sure.

use crate::support::*;

/// A project whose entries refer to each other in every way.
fn family() -> Repo {
    let repo = Repo::shop("");
    let entries = [
        entry("cart", "cart/", "depends_on: [tax]"),
        entry(
            "tax",
            "cart/tax",
            "owner: '@shop/finance'\nkind: data\nderived_from: [law]",
        ),
        entry("law", "https://example.invalid/vat", "owner: Legal Team"),
        entry("old", "gone/", "status: superseded\nsuperseded_by: cart"),
    ];
    repo.write(REGISTRY, registry("", &entries)).commit();
    repo
}

#[test]
fn values_are_bare_and_need_no_other_program() {
    let repo = family().with("PATH", "/nonexistent");
    assert_eq!(repo.ok("consult where tax"), "cart/tax\n");
    assert_eq!(repo.ok("consult who tax"), "@shop/finance\n");
    assert_eq!(repo.ok("consult drift tax"), "");
    assert_has(repo.ok("consult codeowners"), "tax.yaml @shop/finance");
    assert_has(repo.sot("consult where old").err, "superseded by `cart`");
}

#[test]
fn a_miss_exits_1_with_a_hint_except_in_json() {
    let repo = family();
    assert_has(repo.refused("consult who crat"), "did you mean `cart`");
    assert_has(
        repo.refused("consult who cart/total.py"),
        "sot consult path",
    );
    assert_has(repo.ok("--json consult who crat"), "\"found\": false");
    assert_has(Repo::new().ok("consult list --json"), "no_registry");
    assert_eq!(repo.json("consult nonsense")["error"], "usage");
}

#[test]
fn list_filters() {
    let repo = family();
    for (filter, id) in [
        ("--owner SHOP/finance", "tax"),
        ("--kind data", "tax"),
        ("--status superseded", "old"),
        ("--owner 'Legal Team'", "law"),
    ] {
        let listed = repo.json(&format!("consult list {filter}"));
        assert_eq!(each(&listed["entries"], "id"), [id], "{filter}");
    }
}

#[test]
fn tags_filter_and_count_in_a_search() {
    let repo = Repo::shop("");
    let entries = [
        entry("cart", "cart/", "tags: [pci, Checkout]"),
        entry("tax", "cart/tax", "tags: [pci]"),
    ];
    repo.write(REGISTRY, registry_1_2(&entries));
    let listed = repo.json("consult list --tag pci --tag checkout");
    assert_eq!(
        each(&listed["entries"], "description"),
        ["Holds the cart code."]
    );
    let found = repo.json("consult search checkout");
    assert_eq!(each(&found["results"], "id"), ["cart"]);
    assert_has(repo.sot("consult list --tag pcl").err, "did you mean `pci`");
}

#[test]
fn list_suggests_a_near_owner() {
    let run = family().sot("consult list --owner @shop/finanse");
    assert_eq!((run.code, run.out.as_str()), (0, "(no entries)\n"));
    assert_has(run.err, "did you mean `@shop/finance`");
}

#[test]
fn a_path_gets_its_entries_then_codeowners_then_committers() {
    let repo = family();
    let answer = &repo.at("cart").json("consult path tax/eu.py")["paths"][0];
    assert_eq!(each(&answer["entries"], "id"), ["tax", "cart"]);
    assert_eq!(each(&answer["entries"][0]["derived_from"], "id"), ["law"]);
    assert_has(
        repo.ok("consult path NOTES"),
        "top committers, who may not be its owners: test (1)",
    );
    assert_has(
        repo.write("CODEOWNERS", "\nNOTES @scribe\n")
            .ok("consult path NOTES"),
        "@scribe (`NOTES` at CODEOWNERS:2)",
    );
}

#[test]
fn the_digest_counts_what_the_last_scan_saw() {
    let repo = Repo::confirmed_shop("");
    assert_eq!(
        repo.cloned("").json("consult digest")["drift"]["confirmed"],
        1
    );
    repo.write("cart/total.py", "rate = 7\n")
        .ok("detect-propose");
    assert_has(
        repo.ok("consult digest"),
        "cart/  (stale)\ndrift: 0 clean, 1 stale",
    );
    repo.ok("confirm cart --note lower");
    assert_eq!(repo.json("consult digest")["drift"]["clean"], 1);
}

#[test]
fn graph_and_codeowners_follow_the_registry() {
    let repo = family();
    assert_has(
        repo.ok("consult graph"),
        "n0 -->|depends on| n1\n  n1 -.->|derived from| n2\n  n3 ==>|superseded by| n0",
    );
    assert_has(
        repo.ok("consult codeowners"),
        "/.sot/confirmed/tax.yaml @shop/finance\n# /.sot/confirmed/law.yaml",
    );
}

#[test]
#[cfg_attr(windows, ignore = "makes symbolic links")]
fn a_path_answer_names_each_file_that_it_could_not_read() {
    let repo = family();
    assert!(repo.json("consult path NOTES")["paths"][0]["unread"].is_null());
    assert_eq!(repo.sot("consult path NOTES").err, "");

    repo.write(".sot/claims/guide.json", "{ not JSON");
    repo.write("../outside", "NOTES @scribe\n");
    repo.sh("ln -s ../outside CODEOWNERS; mkdir .sot/DOCOWNERS");
    let files = [".sot/DOCOWNERS", ".sot/claims/guide.json", "CODEOWNERS"];
    let answer = &repo.json("consult path NOTES")["paths"][0];
    assert_eq!(each(&answer["unread"], "file"), files);

    let run = repo.sot("consult path NOTES cart/total.py");
    assert_eq!(run.code, 0);
    assert_has(&run.out, "[cart]");
    assert_eq!(run.err.lines().count(), files.len(), "{}", run.err);
    for file in files {
        assert_has(&run.err, &format!("until `{file}` can be read"));
    }
}

#[test]
fn a_path_answer_names_the_rules_that_it_skipped() {
    let repo = family();
    repo.write(".sot/DOCOWNERS", "guide.md NOTES\n\"faq.md NOTES\n");
    let run = repo.sot("consult path NOTES");
    assert_has(run.out, "documented in guide.md");
    assert_has(run.err, "line 2: a quote is left open");
}
