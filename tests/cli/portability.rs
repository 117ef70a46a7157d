//! What differs between systems.

use std::fs::File;
use std::io::Read;

use crate::support::*;

#[test]
fn a_link_that_git_wrote_as_a_plain_file_is_still_a_link() {
    let repo = Repo::shop("");
    repo.edit(REGISTRY, "entries:", "severity: {C1: off}\nentries:");
    repo.write("pages/rates.md", "# Rates\n")
        .write("README.md", "See [the rates](guide/rates.md#rates).\n")
        .commit();
    // Made in the index alone, which needs no right to make links.
    for (link, target) in [("guide", "pages"), ("cart/sum.py", "total.py")] {
        repo.sh(&format!(
            "blob=$(printf {target} | git hash-object -w --stdin)
             git update-index --add --cacheinfo 120000,$blob,{link}"
        ));
    }
    repo.ok("confirm --all --staged --note links");
    repo.sh("git add .sot; git commit -qm links");

    let clone = repo.cloned("-c core.symlinks=false -c core.autocrlf=true");
    assert_eq!(clone.read("guide"), "pages");
    clone.assert_passes("all");
    clone.write("cart/sum.py", "tax/eu.py");
    assert_eq!(clone.findings(""), ["K1"]);
}

#[test]
fn a_file_is_replaced_while_another_program_has_it_open() {
    const RECORD: &str = ".sot/confirmed/cart.yaml";
    let repo = Repo::confirmed_shop("");
    let before = repo.read(RECORD);
    let mut reader = File::open(repo.root.join(RECORD)).unwrap();
    repo.ok("confirm cart --renew --note later");
    assert_has(repo.read(RECORD), "later");

    let mut seen = String::new();
    reader.read_to_string(&mut seen).unwrap();
    assert_eq!(seen, before);
}

#[test]
fn a_folder_is_shown_as_people_type_it() {
    let repo = Repo::shop("");
    let said = repo.refused("consult path ../elsewhere");
    assert_has(said, &format!("the project at {}", repo.root.display()));
}

#[test]
fn a_drive_is_not_taken_for_a_host() {
    let repo = Repo::shop("");
    repo.sh("git remote add origin C:/Users/someone/shop");
    assert_eq!(repo.json("catalog export")["projects"][0]["name"], "work");
}
