//! What a forge shows beside a change: annotations, SARIF and Code Quality.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::support::*;

const TOTAL: &str = "\
import math


def add_shipping(net):
    return net + 5


def add_tax(net):
    rate = 19
    return net * rate
";

/// A project with `cart/total.py`. `entries` may be none.
fn project(entries: &[String]) -> Repo {
    let repo = Repo::new();
    repo.write("cart/total.py", TOTAL)
        .write("cart/coupon.py", "value = 5\n")
        .write("README.md", "# Shop\n");
    if !entries.is_empty() {
        repo.write(REGISTRY, registry_1_2(entries));
        repo.ok("confirm --all --note checked");
    }
    repo
}

fn cart() -> Repo {
    project(&[entry("cart", "cart/", "")])
}

fn branch(repo: &Repo) {
    repo.commit().sh("git switch -qc topic");
}

fn report(repo: &Repo, arguments: &str) -> Value {
    serde_json::from_str(&repo.ok(arguments)).unwrap()
}

fn sarif_results(repo: &Repo) -> Value {
    report(repo, "verify all --since main --format sarif")["runs"][0]["results"].take()
}

fn position(location: &Value) -> String {
    let place = &location["physicalLocation"];
    let file = place["artifactLocation"]["uri"].as_str().unwrap();
    format!("{file}:{}", place["region"]["startLine"])
}

/// Each alert as `CHECK FILE:LINE`, once the three formats are seen to agree on it.
#[track_caller]
fn alerts(repo: &Repo) -> Vec<String> {
    let annotations = repo.ok("verify all --since main --format github");
    let issues = report(repo, "verify all --since main --format gitlab");
    let results = sarif_results(repo);
    let mut alerts = Vec::new();
    for (index, issue) in issues.as_array().unwrap().iter().enumerate() {
        let file = issue["location"]["path"].as_str().unwrap();
        let line = &issue["location"]["lines"]["begin"];
        assert_has(&annotations, &format!("file={file},line={line},"));
        let in_sarif = position(&results[index]["locations"][0]);
        assert_eq!(in_sarif, format!("{file}:{line}"));
        alerts.push(format!(
            "{} {in_sarif}",
            issue["check_name"].as_str().unwrap()
        ));
    }
    assert_eq!(annotations.lines().count(), alerts.len() + 1);
    alerts
}

fn related(repo: &Repo) -> Vec<String> {
    let results = sarif_results(repo);
    let locations = results[0]["relatedLocations"].as_array().unwrap();
    locations.iter().map(position).collect()
}

#[test]
fn drift_is_shown_at_the_changed_line_and_names_its_entry() {
    let repo = cart();
    branch(&repo);
    repo.edit("cart/total.py", "19", "21").commit();
    assert_eq!(alerts(&repo), ["K1 cart/total.py:9"]);
    assert_eq!(related(&repo), [".sot/registry.yaml:5"]);

    let result = &sarif_results(&repo)[0];
    assert_has(&result["message"]["text"], "see [.sot/registry.yaml:5](1)");
    assert_eq!(
        result["locations"][0]["physicalLocation"]["region"],
        json!({"startLine": 9, "startColumn": 5, "endLine": 9, "endColumn": 14})
    );
    assert_has(
        repo.ok("verify --since main --format github"),
        "see .sot/registry.yaml:5",
    );
    let verdict = report(
        &repo,
        "verify --since main --json --output sarif=../x.sarif",
    );
    assert_eq!(each(&verdict["warnings"], "file"), [REGISTRY]);
}

#[test]
fn older_drift_in_the_same_entry_is_passed_over() {
    let repo = cart();
    repo.commit().edit("cart/coupon.py", "5", "6");
    branch(&repo);
    assert_eq!(alerts(&repo), ["K1 .sot/registry.yaml:5"]);
    repo.edit("cart/total.py", "19", "21").commit();
    assert_eq!(alerts(&repo), ["K1 cart/total.py:9"]);
}

#[test]
fn a_part_or_an_interface_is_shown_at_its_own_edit() {
    let repo = project(&[
        entry("tax", "cart/total.py#add_tax", ""),
        entry("cart", "cart/", "drift_strategy: interface-digest"),
    ]);
    branch(&repo);
    repo.edit("cart/total.py", "net + 5", "net + 6")
        .edit("cart/total.py", "add_tax(net)", "add_tax(net, country)")
        .commit();
    assert_eq!(alerts(&repo), ["K1 cart/total.py:8", "K1 cart/total.py:8"]);
}

#[test]
fn other_line_ends_in_the_checkout_are_no_edit() {
    let repo = cart();
    branch(&repo);
    repo.write(
        "cart/total.py",
        TOTAL.replace("19", "21").replace('\n', "\r\n"),
    );
    assert_eq!(alerts(&repo), ["K1 cart/total.py:9"]);
}

#[test]
fn removals_renames_and_binaries_get_a_line_that_exists() {
    let without_last_line = TOTAL.replace("    return net * rate\n", "");
    let repo = cart();
    branch(&repo);
    repo.write("cart/total.py", without_last_line);
    assert_eq!(alerts(&repo), ["K1 cart/total.py:9"]);

    repo.sh("git reset -q --hard; git mv cart/total.py cart/sum.py");
    assert_eq!(alerts(&repo), ["K1 cart/sum.py:1"]);
    repo.edit("cart/sum.py", "19", "21");
    assert_eq!(alerts(&repo), ["K1 cart/sum.py:9"]);

    repo.sh("git reset -q --hard; git rm -q cart/total.py");
    assert_eq!(alerts(&repo), ["K1 .sot/registry.yaml:5"]);

    repo.sh("git reset -q --hard; git mv cart basket");
    assert_eq!(alerts(&repo), ["R1 basket/coupon.py:1"]);

    repo.sh("git reset -q --hard");
    repo.write("cart/total.py", b"\0\n\x01");
    assert_eq!(alerts(&repo), ["K1 cart/total.py:1"]);
}

#[test]
fn a_doc_gets_one_alert_however_many_of_its_files_change() {
    let repo = project(&[]);
    repo.write(".sot/DOCOWNERS", "README.md cart/\n");
    branch(&repo);
    repo.edit("cart/total.py", "19", "21")
        .edit("cart/coupon.py", "5", "6")
        .commit();
    assert_eq!(alerts(&repo), ["doc-drift cart/coupon.py:1"]);
    assert_eq!(related(&repo), ["README.md:1", "cart/total.py:9"]);
    assert_has(&sarif_results(&repo)[0]["message"], "and 1 more like it");
}

#[test]
fn a_stale_claim_is_shown_at_the_edit_inside_its_evidence() {
    let repo = project(&[]);
    repo.commit().ok(
        "claims add README.md --statement 'Tax is 19%.' --evidence repo://cart/total.py#L8-L10",
    );
    branch(&repo);
    repo.edit("cart/total.py", "math", "decimal")
        .edit("cart/total.py", "19", "21")
        .commit();
    assert_eq!(alerts(&repo), ["claim-stale cart/total.py:9"]);
    assert_has(&related(&repo)[0], ".sot/claims/README.json:");
}

#[test]
fn a_gone_name_is_shown_once_where_it_was_removed() {
    let repo = project(&[]);
    repo.write("README.md", "# Shop\n\nCall `add_tax` last.\n")
        .write("docs/cart.md", "Use `add_tax` here.\n");
    branch(&repo);
    repo.edit("cart/total.py", "math", "decimal")
        .edit("cart/total.py", "add_tax", "apply_tax")
        .commit();
    assert_eq!(alerts(&repo), ["name-gone cart/total.py:8"]);
    assert_eq!(related(&repo), ["README.md:3", "docs/cart.md:1"]);
}

#[test]
fn a_fault_on_a_new_line_stays_there() {
    let repo = project(&[]);
    branch(&repo);
    repo.sh("git mv cart/total.py cart/sum.py");
    repo.write("README.md", "# Shop\n\nSee [it](cart/total.py).\n");
    assert_eq!(alerts(&repo), ["link-broken README.md:3"]);
}

#[test]
fn a_weakening_is_shown_at_the_edit_of_the_registry() {
    let repo = project(&[entry("cart", "cart/", "review_days: 30")]);
    branch(&repo);
    repo.edit(REGISTRY, "review_days: 30", "review_days: 90");
    assert_eq!(alerts(&repo), ["C2 .sot/registry.yaml:11"]);
}

#[test]
fn a_removed_entry_is_shown_where_it_stood() {
    let last = entry("readme", "README.md", "");
    let repo = project(&[entry("cart", "cart/", ""), last.clone()]);
    branch(&repo);
    repo.edit(REGISTRY, &last, "")
        .edit(REGISTRY, "entries:", "# Reviewed in spring.\nentries:")
        .sh("git rm -q .sot/confirmed/readme.yaml");
    assert_eq!(alerts(&repo), ["C2 .sot/registry.yaml:11"]);
}

#[test]
fn a_vault_page_is_shown_at_what_it_monitors() {
    let repo = project(&[]);
    repo.write("raw/survey.md", "Shoppers like coupons.\n")
        .write("wiki/tax.md", "# Tax\n\n> Monitored: cart/\n")
        .commit()
        .ok("vault stamp wiki/tax.md");
    branch(&repo);
    repo.edit("cart/total.py", "19", "21").commit();
    assert_eq!(alerts(&repo), ["monitored-drift cart/total.py:9"]);
    assert_eq!(related(&repo), ["wiki/tax.md:3"]);
}

#[test]
fn sarif_has_what_github_requires_even_for_a_finding_with_no_place() {
    let repo = project(&[]);
    repo.write("README.md", "Call `add_discount` in `cart/discount.py`.\n");
    let log = report(&repo, "verify refs --format sarif");
    let run = &log["runs"][0];
    for rule in run["tool"]["driver"]["rules"].as_array().unwrap() {
        for key in ["shortDescription", "fullDescription", "help"] {
            let length = rule[key]["text"].as_str().unwrap().len();
            assert!((1..=1024).contains(&length), "{rule}");
        }
    }
    let result = &run["results"][0];
    assert_has(&result["message"], "not fully checked");
    assert_eq!(position(&result["locations"][0]), "README.md:1");
    assert!(result["partialFingerprints"]["primaryLocationLineHash"].is_string());
}

fn fingerprints(repo: &Repo, arguments: &str) -> BTreeSet<String> {
    let issues = report(repo, &format!("verify refs --format gitlab {arguments}"));
    let all = each(&issues, "fingerprint").into_iter();
    all.map(str::to_owned).collect()
}

#[test]
fn fingerprints_are_unique_and_outlast_moved_lines() {
    let repo = project(&[]);
    repo.write("README.md", "[a](gone.md)\n\n[b](gone.md)\n");
    branch(&repo);
    let before = fingerprints(&repo, "");
    assert_eq!(before.len(), 2);

    repo.edit("README.md", "[a]", "# Shop\n\n[a]");
    assert_eq!(fingerprints(&repo, "--since main"), before);
    repo.edit("README.md", "# Shop", "[c](gone.md)");
    let after = fingerprints(&repo, "--since main");
    assert!(after.len() == 3 && after.is_superset(&before));

    let issues = report(&repo, "verify refs --since main --format gitlab");
    assert_eq!(each(&issues, "severity"), ["minor", "info", "info"]);
}

#[test]
fn one_run_writes_several_formats() {
    let repo = cart();
    branch(&repo);
    repo.edit("cart/total.py", "19", "21");
    let printed = repo.with("CLICOLOR_FORCE", "1").refused(
        "verify all --since main --fail-on K1 --format markdown \
         --output github=../annotations --output human=../text --output json=../json",
    );
    assert_has(printed, "## sot: FAIL");
    assert_has(
        repo.read("../annotations"),
        "::error file=cart/total.py,line=9",
    );
    assert_has(repo.read("../json"), "\"verdict\": \"FAIL\"");
    assert_has(repo.read("../text"), "K1");
    assert!(!repo.read("../text").contains('\x1b'));
}

#[test]
fn a_report_never_replaces_a_file_of_the_project_or_counts_as_a_change() {
    let repo = cart();
    repo.write(".gitignore", "*.out\n")
        .write("cart/kept.out", "kept")
        .commit()
        .sh("git add -f cart/kept.out");
    repo.ok("confirm cart --note checked");
    repo.commit();
    for path in [
        REGISTRY,
        "cart/../.sot/registry.yaml",
        ".sot/report.out",
        ".git/config",
        "README.md",
        "cart/kept.out",
        "cart/report.json",
        "cart",
    ] {
        let said = repo.refused(&format!("verify --output json={path}"));
        assert_has(said, "will not write a report");
    }
    for _ in 0..2 {
        repo.assert_passes("--output sarif=cart/report.out");
    }
    assert_has(repo.read("cart/report.out"), "2.1.0");
    assert_eq!(repo.sh("git status --porcelain"), "");
}

#[cfg(unix)]
#[test]
fn a_report_does_not_reach_the_registry_through_a_link() {
    let repo = Repo::confirmed_shop("");
    repo.sh("ln -s work/.sot/registry.yaml ../file; ln -s work/.sot ../folder");
    for path in ["../file", "../folder/registry.yaml"] {
        repo.refused(&format!("verify --output json={path}"));
    }
    repo.sh("mv .sot/registry.yaml ../real.yaml; ln -s ../../real.yaml .sot/registry.yaml");
    assert_has(
        repo.refused("verify --output json=../real.yaml"),
        "it is the registry",
    );
}

#[test]
fn a_report_replaces_neither_the_proposal_nor_a_file_of_another_work_tree() {
    let repo = Repo::confirmed_shop("");
    repo.sh("cp .sot/registry.yaml ../p.yaml; git worktree add -q ../other");
    let said = repo.refused("verify --proposal ../p.yaml --output json=../p.yaml");
    assert_has(said, "it is the proposal");
    repo.refused("verify --output json=../other/NOTES");
    assert_eq!(repo.read("../p.yaml"), repo.read(REGISTRY));
    assert_eq!(repo.read("../other/NOTES"), "notes\n");
}

#[test]
fn a_wrong_output_is_an_error_and_a_failed_run_leaves_no_report() {
    let repo = Repo::confirmed_shop("");
    for wrong in ["sarif", "sarif=", "xml=../x", "sarif=-"] {
        assert_eq!(repo.sot(&format!("verify --output {wrong}")).code, 2);
    }
    assert_eq!(repo.sot("verify refs --patch --output json=../x").code, 2);
    assert_has(
        repo.refused("verify --output json=../x --output sarif=../x"),
        "twice",
    );
    assert_has(
        repo.refused("verify --output json=../none/x"),
        "cannot write",
    );

    repo.ok("verify --output json=../x");
    repo.refused("verify --output json=../x --since nowhere");
    assert!(!repo.root.join("../x").exists());
}

#[test]
fn the_shortest_spellings_of_older_flags_still_work() {
    let repo = Repo::confirmed_shop("");
    assert_has(
        repo.ok("verify --si main --fo json --fa K1 --str --c --e"),
        "PASS",
    );
}
