//! `sot verify`: each check of the registry, and the policy over them.

use crate::support::*;

/// The findings for a registry, less those that any new one has.
fn found(top: &str, entries: &[String]) -> Vec<String> {
    let repo = Repo::shop("");
    let mut findings = repo.write(REGISTRY, registry(top, entries)).findings("");
    findings.retain(|finding| finding != "K1:skipped_no_baseline" && finding != "C1");
    findings
}

#[test]
fn a_clean_registry_sorts_its_checks_into_buckets() {
    let repo = Repo::shop("");
    assert_eq!(repo.json("verify")["skipped"].to_string(), r#"["K1"]"#);
    repo.ok("detect-propose");
    let verdict = repo.json("verify run");
    assert_eq!(verdict["verdict"], "PASS");
    assert_eq!(verdict["pass_count"], 13);
    assert_eq!(verdict["no_op"].to_string(), r#"["R3","C2","C4"]"#);
    assert_eq!(verdict["not_exercised"].to_string(), r#"["R2","R4","K3"]"#);
    assert_eq!(verdict["baselines"]["cart"], "observed");
}

#[test]
fn each_check_on_one_entry() {
    for (location, more, wanted) in [
        ("cart/*.py", "", &[][..]),
        ("https://example.invalid/x", "", &[]),
        ("nowhere", "", &["!R1", "!C3"]),
        ("nowhere", "status: superseded", &[]),
        ("cart/*.rs", "", &["!R1", "!C3"]),
        ("/etc/hosts", "", &["!R1"]),
        ("cart/total.py#L9", "", &["!R1"]),
        ("cart", "adr_dir: why/", &["!R1"]),
        ("cart", "drift_strategy: content-digest", &["!S4"]),
        ("NOTES", "drift_strategy: outline-digest", &["!S4"]),
        ("cart", "drift_strategy: rm -rf /", &["!S4"]),
        ("cart", "last_verified: 2026-13-45", &["!K2"]),
        ("cart", "last_verified: 2024-01-02T03:04:05Z", &[]),
        ("cart", &format!("last_verified: {}", days_ago(-1)), &[]),
        ("cart", "drift_check: it's prose", &["!K3"]),
        ("cart", "drift_check: cd cart && A=1 sh -c true", &[]),
        ("cart", "drift_check: true | absent-program", &["K3"]),
        ("cart", "depends_on: [crat]", &["!R3"]),
        ("cart", "derived_from: [cart]", &["!R3"]),
    ] {
        assert_eq!(
            found("", &[entry("cart", location, more)]),
            wanted,
            "{location} {more}"
        );
    }
}

#[test]
fn each_check_on_several_entries() {
    assert_eq!(
        found("", &[entry("a", "cart", ""), entry("a", "NOTES", "")]),
        ["!S2"]
    );
    assert_eq!(
        found("", &[entry("a", "cart", ""), entry("b", "./cart/", "")]),
        ["!K4"]
    );
    assert_eq!(
        found(
            "",
            &[
                entry("a", "cart", "depends_on: [b]"),
                entry("b", "NOTES", "depends_on: [a]")
            ]
        ),
        ["!R3"]
    );
    let succession = [
        entry("a", "cart", "status: superseded\nsuperseded_by: b"),
        entry("b", "cart", ""),
    ];
    assert!(found("expected_count: 1", &succession).is_empty());
    assert_eq!(found("expected_count: 2", &succession), ["!C4"]);
}

#[test]
#[cfg_attr(windows, ignore = "makes symbolic links")]
fn a_link_may_not_lead_out_of_the_project() {
    let repo = Repo::shop("");
    repo.sh("ln -s .. out; ln -s cart in");
    repo.write(
        REGISTRY,
        registry(
            "",
            &[entry("a", "out/work/NOTES", ""), entry("b", "in/tax", "")],
        ),
    );
    assert_eq!(each(&repo.json("verify")["failures"], "entry_id"), ["a"]);
}

#[test]
fn a_flag_beats_the_entry_which_beats_the_registry() {
    let repo = Repo::shop("severity: {K1: off}");
    repo.edit(
        REGISTRY,
        "entries:",
        "severity: {K1: fail, R1: off}\nentries:",
    )
    .assert_passes("");
    assert_has(repo.refused("verify --fail-on k1"), "error[K1]");
    assert_eq!(repo.edit(REGISTRY, "cart/", "lost/").findings("")[0], "!R1");
    assert_eq!(repo.sot("verify --fail-on K9").code, 2);
}

#[test]
fn codeowners_is_read_in_both_dialects() {
    for (file, text, path, agrees) in [
        ("CODEOWNERS", "/a:b/ @shop/web", "a:b/x", true),
        ("CODEOWNERS", "* @x\n/c{d}/ @shop/web", "c{d}/x", true),
        (
            "CODEOWNERS",
            "* @x\n/my\\ docs/ @Shop/Web",
            "my docs/x",
            true,
        ),
        (
            "CODEOWNERS",
            "* @x\n/p/\\[id\\].js @shop/web",
            "p/[id].js",
            true,
        ),
        ("CODEOWNERS", "* @x\n/p/[id].js @shop/web", "p/i.js", false),
        ("docs/CODEOWNERS", "/other/ @shop/web", "f", true),
        ("docs/CODEOWNERS", "/other/ @x", "f", false),
        (".github/CODEOWNERS", "f @x # ask @shop/web", "f", false),
        (".gitlab/CODEOWNERS", "f @x # ask @shop/web", "f", true),
        (".github/CODEOWNERS", "* @x\nb/f @shop/web", "a/b/f", false),
        (".gitlab/CODEOWNERS", "* @x\nb/f @shop/web", "a/b/f", true),
        (
            "CODEOWNERS",
            "[Web][2] @shop/web\nf\n[All]\n* @x",
            "f",
            true,
        ),
        ("CODEOWNERS", "* @x\n[Web]\n* @shop/web\n!f", "f", false),
    ] {
        let repo = Repo::new();
        repo.write(file, text)
            .write(path, "")
            .write(REGISTRY, registry("", &[entry("e", path, "")]));
        assert_eq!(
            !repo.findings("").contains(&"R4".into()),
            agrees,
            "{file}: {text}"
        );
    }
    let repo = Repo::confirmed_shop("");
    assert_eq!(
        repo.write("CODEOWNERS", "* @x\n*.py @shop/web\n*.js nobody\n")
            .findings(""),
        ["R4:bad_rule"]
    );
}

#[test]
fn urls_are_asked_only_on_request() {
    let base = server::serve(
        |request| match (request.method.as_str(), request.target.as_str()) {
            ("HEAD", "/shy") => (405, String::new()),
            (_, "/slow") => {
                std::thread::sleep(std::time::Duration::from_secs(30));
                (200, String::new())
            }
            (_, target) => (target[1..].parse().unwrap_or(200), String::new()),
        },
    );
    let repo = Repo::confirmed_shop(&format!(
        "docs_url: {base}/shy\nci_url: {base}/404\nrunbook_url: {base}/429\n\
         links: [{{name: a, url: '{base}/slow'}}]"
    ));
    repo.assert_passes("");
    assert_eq!(
        repo.with("SOT_URL_MAX_SECONDS", "3")
            .findings("--check-urls"),
        ["R2:broken", "R2:unknown", "R2:unreachable"]
    );
}

#[test]
fn drift_checks_run_at_the_root_and_show_their_output() {
    let repo = Repo::confirmed_shop("drift_check: cat NOTES && false");
    repo.assert_passes("");
    assert_has(
        repo.at("cart").ok("verify --exec-drift-checks"),
        "output: notes",
    );
    repo.edit(REGISTRY, "false", "sleep 60");
    assert_eq!(
        repo.with("SOT_DRIFT_CHECK_MAX_SECONDS", "0.2")
            .findings("--exec-drift-checks"),
        ["K3:timeout"]
    );
}

#[test]
fn a_proposal_is_judged_with_the_registry_and_gets_advice() {
    let repo = Repo::confirmed_shop("");
    repo.write(
        "../p.yaml",
        format!(
            "entries:\n{}",
            entry("cart", "cart", "description: The cart service.")
        ),
    );
    assert_has(repo.findings("--proposal ../p.yaml").join(" "), "!S2");
    let verdict = repo
        .edit("../p.yaml", "entries:", "replaces: [cart]\nentries:")
        .json("verify --proposal ../p.yaml");
    assert_eq!(verdict["verdict"], "PASS");
    assert_has(&verdict["advice"], "D1 identity");
    assert_has(
        repo.write("../p.yaml", "{}")
            .refused("verify --proposal ../p.yaml"),
        "has no `entries`",
    );
}

#[test]
fn a_cycle_is_reported_once_with_the_entries_on_it() {
    let entries = [
        entry("way-in", "cart/tax", "depends_on: [a]"),
        entry("a", "cart", "depends_on: [b]"),
        entry("b", "NOTES", "depends_on: [a]\nderived_from: [way-in]"),
    ];
    let repo = Repo::shop("");
    let verdict = repo.write(REGISTRY, registry("", &entries)).json("verify");
    assert_eq!(
        each(&verdict["failures"], "detail"),
        ["`depends_on` forms a cycle: a → b → a; remove one of these references"]
    );
}

#[test]
fn a_proposal_may_refer_to_what_it_adds_and_replaces_an_id_once() {
    let repo = Repo::confirmed_shop("");
    let entries = [
        entry("cart", "cart/", "depends_on: [notes]"),
        entry("notes", "NOTES", ""),
        entry("cart", "cart/tax", ""),
    ];
    let proposal = format!("replaces: [cart]\nentries:\n{}", entries.concat());
    repo.write("../p.yaml", proposal);
    let verdict = repo.json("verify --proposal ../p.yaml");
    assert_eq!(each(&verdict["failures"], "check"), ["S2"]);
}

#[test]
#[cfg_attr(windows, ignore = "makes symbolic links")]
fn a_draft_says_when_codeowners_could_not_be_read() {
    let repo = Repo::new();
    repo.write("tool/Cargo.toml", "[package]\nname = \"tool\"\n");
    repo.write("../outside", "* @someone\n");
    repo.sh("ln -s ../outside CODEOWNERS");
    repo.commit().ok("detect-propose --write-proposal");
    assert_has(
        repo.read(".sot/registry.proposed.yaml"),
        "# CODEOWNERS: unknown; `CODEOWNERS` cannot be read",
    );
}
