//! CODEOWNERS: how each forge reads it, `consult coverage`, and the rules that sot generates.

use serde_json::{Value, json};

use crate::support::*;

const UPDATE: &str = "sot consult codeowners --entries --patch | git apply";

/// The owners of a path that no entry covers.
fn owners_of(repo: &Repo, path: &str) -> String {
    let answer = repo.json(&format!("consult path '{path}'"));
    let owners = answer["paths"][0]["fallback"]["owners"].as_array();
    let owners: Vec<&str> = owners
        .into_iter()
        .flatten()
        .flat_map(Value::as_str)
        .collect();
    owners.join(" ")
}

/// The same by CODEOWNERS alone, in a project that has a registry.
fn forge_asks(repo: &Repo, path: &str) -> String {
    let registry = repo.read(REGISTRY);
    let owners = owners_of(repo.write(REGISTRY, "entries: []\n"), path);
    repo.write(REGISTRY, registry);
    owners
}

fn r4(repo: &Repo) -> Vec<String> {
    let mut findings = repo.findings("");
    findings.retain(|finding| finding.starts_with("R4"));
    findings
}

fn rules_of(text: &str) -> Vec<&str> {
    let lines = text.lines();
    lines
        .filter(|line| !line.is_empty() && !line.starts_with('#'))
        .collect()
}

fn two_teams() -> Repo {
    let repo = Repo::shop("");
    let entries = [
        entry("tax", "cart/tax", "owner: '@shop/finance'"),
        entry("cart", "cart/", ""),
    ];
    repo.write(REGISTRY, registry_1_2(&entries)).commit();
    repo
}

#[test]
fn each_forge_matches_in_its_own_way() {
    for (folder, rules, path, owners) in [
        (".github", "/lib @a", "lib/x.c", "@a"),
        (".github", "**.md @a", "guide/x.md", "@a"),
        (".github", "*.[ch] @a", "x.c", ""),
        (".github", "* @a\n/lib/", "lib/x.c", ""),
        (".gitlab", "/lib @a", "lib/x.c", ""),
        (".gitlab", "lib/ @a", "src/lib/in/x.c", "@a"),
        (".gitlab", "/ @a", "lib/x.c", "@a"),
        (".gitlab", "/lib/** @a", "lib/x.c", "@a"),
        (".gitlab", "/lib/** @a", "lib/in/x.c", ""),
        (".gitlab", "*.[ch] @a", "lib/x.c", "@a"),
        (".gitlab", "!*.c\n/x.c @a\n[B] @b\n*", "x.c", "@b"),
        (
            ".bitbucket",
            "* @a\nlib/ @w/b:random(2) c@d.e",
            "lib/x",
            "@w/b c@d.e",
        ),
        (
            ".bitbucket",
            r"* @reviewer-group/A\\ B:all",
            "x",
            "@reviewer-group/A B",
        ),
        (".gitea", ".* @a\nlib/.* b # @c", "lib/x.c", "@a @b"),
        (".gitea", "lib @a\nlib/ @b", "lib/x.c", ""),
        (".gitea", "!docs/.* @a\n!lib/.* @b", "lib/x.c", "@a"),
        (".gitea", r"x\\.c @a", "x_c", ""),
        (".gitea", r"x\.c @a", "x_c", "@a"),
        (".gitea", "libs?/(?!y).* @a", "lib/x.c", "@a"),
        (".forgejo", "*.c @a", "lib/x.c", "@a"),
    ] {
        let repo = Repo::new();
        repo.write(&format!("{folder}/CODEOWNERS"), rules);
        assert_eq!(owners_of(&repo, path), owners, "{folder}: {rules}");
    }
}

#[test]
fn the_files_say_which_forge_it_is() {
    for (rules, others, forge, file) in [
        ("* @a", "", "github", "CODEOWNERS"),
        ("* @a", ".github/CODEOWNERS", "github", ".github/CODEOWNERS"),
        ("* @a", ".gitlab/CODEOWNERS", "gitlab", "CODEOWNERS"),
        (
            "* @a",
            ".bitbucket/CODEOWNERS",
            "bitbucket",
            ".bitbucket/CODEOWNERS",
        ),
        ("* @a", ".gitlab-ci.yml", "gitlab", "CODEOWNERS"),
        (
            "* @a",
            ".gitlab-ci.yml .github/workflows/ci.yml",
            "github",
            "CODEOWNERS",
        ),
        (
            ".* @a",
            ".gitea/x .github/workflows/ci.yml",
            "gitea",
            "CODEOWNERS",
        ),
        (
            "# sot:forge gitlab",
            ".github/CODEOWNERS",
            "gitlab",
            "CODEOWNERS",
        ),
    ] {
        let repo = Repo::new();
        repo.write("CODEOWNERS", rules);
        for other in others.split_whitespace() {
            repo.write(other, "");
        }
        let found = &repo.json("consult coverage")["codeowners"];
        assert_eq!([&found["forge"], &found["file"]], [forge, file], "{others}");
    }
}

#[test]
fn the_remote_places_a_first_file_and_changes_no_answer() {
    let repo = two_teams();
    repo.sh("git remote add origin git@gitlab.example.invalid:shop/shop.git");
    assert_eq!(
        repo.json("consult codeowners")["file"],
        ".gitlab/CODEOWNERS"
    );
    repo.write("CODEOWNERS", "* @a\n");
    assert_eq!(
        repo.json("consult coverage")["codeowners"]["forge"],
        "github"
    );
    assert_has(repo.sot("consult coverage").err, "`# sot:forge gitlab`");
}

#[test]
fn a_project_below_the_top_sees_the_same_forge_in_the_index() {
    let repo = Repo::new();
    repo.write("CODEOWNERS", "shop/a/.* @other\n")
        .write(".gitea/x", "")
        .write("shop/a/x", "")
        .write(
            &format!("shop/{REGISTRY}"),
            registry("", &[entry("a", "a/", "")]),
        )
        .commit();
    for view in ["", "--staged"] {
        assert_has(
            repo.at("shop").ok(&format!("verify {view}")),
            "`a/` to @other",
        );
    }
}

#[test]
fn coverage_needs_only_codeowners() {
    let repo = Repo::new();
    for file in ["a/x", "a/in/y", "b/in/x", "b/in/y", "b/z", "c/x", "c/y"] {
        repo.write(file, "");
    }
    let rules = "/a/in/ @early\n/a/ @A\n/gone/ @b\n/c/x @old\n/c/x @a\n/.sot/ @a\n";
    let found = repo.write("CODEOWNERS", rules).json("consult coverage");
    assert_eq!(
        [&found["files"], &found["covered"], &found["owned"]],
        [8, 0, 3]
    );
    assert_eq!(found["unowned"], json!(["CODEOWNERS", "b/", "c/y"]));
    assert_eq!(each(&found["unowned_folders"], "path"), ["b/", "./", "c/"]);
    assert_eq!(each(&found["owners"], "owner"), ["@A"]);
    assert_eq!(each(&found["unmatched_rules"], "pattern"), ["/gone/"]);
    assert_eq!(
        each(&found["shadowed_rules"], "pattern"),
        ["/a/in/", "/c/x"]
    );
    insta::assert_snapshot!(repo.ok("consult coverage"));
}

#[test]
fn coverage_gives_each_owner_its_drifted_and_overdue_entries() {
    let repo = Repo::shop("");
    let old = format!("owner: money\nlast_verified: {}", days_ago(400));
    let entries = [
        entry("cart", "cart/", ""),
        entry("tax", "cart/tax/*.py", &old),
    ];
    let spellings = "owners: {'@shop/finance': [money]}\n";
    repo.write(REGISTRY, registry_1_2(&entries) + spellings)
        .write("CODEOWNERS", "/NOTES @shop/finance\n")
        .ok("confirm cart --note checked");
    let found = repo
        .write("cart/total.py", "x = 1\n")
        .json("consult coverage");
    assert_eq!(
        each(&found["owners"], "owner"),
        ["@shop/finance", "@shop/web"]
    );
    assert_eq!(found["owners"][0]["overdue"], json!(["tax"]));
    assert_eq!(found["owners"][1]["drifted"], json!(["cart"]));
    insta::assert_snapshot!(repo.ok("consult coverage"));
}

#[test]
fn coverage_below_the_top_judges_only_its_own_rules() {
    let repo = Repo::new();
    repo.write(
        "CODEOWNERS",
        "*.go @go\n/other/ @b\n/shop/a/ @a\n/shop/gone/ @a\n",
    )
    .write("shop/a/x", "")
    .write(&format!("shop/{REGISTRY}"), "entries: []\n")
    .commit();
    let found = repo.at("shop").json("consult coverage");
    assert_eq!([&found["files"], &found["owned"]], [1, 1]);
    assert_eq!(each(&found["unmatched_rules"], "pattern"), ["/shop/gone/"]);
}

#[test]
fn rules_are_generated_in_the_syntax_of_the_forge() {
    let entries = [
        entry("api", "api/{v1,v2}/*.proto", ""),
        entry("pages", "my pages/[id].js", "owner: writers"),
        entry("jobs", "jobs/*", ""),
        entry("part", "a.py#f", ""),
        entry("law", "https://example.invalid/", ""),
        entry("plain", "plain/", "owner: Legal Team"),
        entry("old", "old/", "status: superseded"),
    ];
    for folder in [".github", ".gitlab", ".bitbucket", ".gitea"] {
        let repo = Repo::new();
        repo.write(
            REGISTRY,
            registry_1_2(&entries) + "owners: {'@docs': [writers]}\n",
        )
        .write("my pages/[id].js", "")
        .write(&format!("{folder}/CODEOWNERS"), "")
        .sh(UPDATE);
        for (path, owners) in [
            ("api/v2/a.proto", "@shop/web"),
            ("api/v2/a_proto", ""),
            ("api/v3/a.proto", ""),
            ("my pages/[id].js", "@docs"),
            ("my pages/i.js", ""),
            ("jobs/mail/run.py", "@shop/web"),
            ("old/x", ""),
        ] {
            assert_eq!(forge_asks(&repo, path), owners, "{folder}: {path}");
        }
        let answer = repo.json("consult codeowners --entries");
        assert_eq!(each(&answer["left_out"], "id"), ["law", "part", "plain"]);
        assert_eq!(r4(&repo), [""; 0], "{folder}");
    }
}

#[test]
fn the_patch_keeps_written_rules_in_force() {
    let repo = two_teams();
    let written = "* @all\r\n# The lawyers.\r\n/cart/tax/eu.py @legal\r\n/.sot/ @admins";
    repo.write("docs/CODEOWNERS", written).sh(UPDATE);
    repo.sh("sot consult codeowners --patch | git apply");
    let text = repo.read("docs/CODEOWNERS");
    let expected = [
        "* @all",
        "/cart/ @shop/web",
        "/cart/tax/ @shop/finance",
        "/cart/tax/eu.py @legal",
        "/.sot/ @admins",
        "/.sot/confirmed/tax.yaml @shop/finance",
    ];
    assert_eq!(rules_of(&text)[..6], expected);
    assert_has(&text, "# sot:end\r\n\r\n# The lawyers.\r\n/cart/tax/eu.py");
    assert!(!text.replace("\r\n", "").contains('\n'));
    assert_eq!(repo.ok("consult codeowners --entries --patch"), "");
}

#[test]
fn a_written_rule_for_the_same_path_stands() {
    let repo = two_teams();
    repo.write("CODEOWNERS", "/cart/ @shop/web @second\n")
        .sh(UPDATE);
    assert_eq!(forge_asks(&repo, "cart/total.py"), "@shop/web @second");
    assert_eq!(forge_asks(&repo, "cart/tax/eu.py"), "@shop/finance");
    assert_eq!(r4(&repo), [""; 0]);
}

#[test]
fn on_gitlab_the_block_goes_before_the_sections() {
    let repo = two_teams();
    repo.write("CODEOWNERS", "^[Docs] @docs\n*.md\n").sh(UPDATE);
    assert_eq!(rules_of(&repo.read("CODEOWNERS"))[2], "^[Docs] @docs");
}

#[test]
fn one_patch_clears_whatever_made_the_rules_stale() {
    for spoil in [
        "sed -i.old 's,@shop/finance,@shop/risk,' .sot/registry.yaml",
        "sot consult codeowners --entries >> CODEOWNERS",
        "echo '* @late' >> CODEOWNERS",
        "{ echo '* @all'; echo '*.md @docs'; tail -n +2 CODEOWNERS; } > new; mv new CODEOWNERS",
    ] {
        let repo = two_teams();
        repo.write("CODEOWNERS", "* @all").sh(UPDATE);
        assert_eq!(r4(&repo), [""; 0]);
        repo.sh(spoil);
        assert_eq!(r4(&repo), ["R4:drift"], "{spoil}");
        assert_has(repo.ok("verify"), UPDATE);
        repo.sh(UPDATE);
        assert_eq!(r4(&repo), [""; 0], "{spoil}");
    }
}

#[test]
fn rules_appended_without_markers_are_taken_over() {
    let repo = two_teams();
    let appended = "* @shop/web @shop/finance\n\
        # Each confirmation goes to its entry's owner. \
        Keep these lines last: the last match wins.\n\
        /.sot/confirmed/gone.yaml @old\n/NOTES @scribe\n";
    repo.write("CODEOWNERS", appended)
        .sh("sot consult codeowners --patch | git apply");
    let text = repo.read("CODEOWNERS");
    assert!(!text.contains("@old") && text.contains("@scribe"), "{text}");
}

#[test]
fn projects_share_a_file_and_come_to_rest() {
    let repo = Repo::new();
    let outer = [
        entry("all", "./", "owner: '@all'"),
        entry("md", "**/*.md", ""),
    ];
    let inner = [entry("a", "a/*.md", "owner: '@inner'")];
    repo.write(REGISTRY, registry("", &outer))
        .write(&format!("shop/{REGISTRY}"), registry("", &inner))
        .write("shop/a/x.md", "")
        .commit();
    let shop = repo.at("shop");
    assert_has(
        shop.sot("consult codeowners --patch").err,
        "git -C ../ apply",
    );
    shop.sh("sot consult codeowners --patch | git -C ../ apply");
    shop.sh("sot consult codeowners --entries --patch | git -C ../ apply");
    repo.sh(UPDATE);
    assert_eq!(forge_asks(&repo, "shop/a/x.md"), "@inner");
    assert_eq!(forge_asks(&repo, "shop/.sot/confirmed/a.yaml"), "@inner");
    assert_eq!([r4(&repo), r4(&shop)].concat(), [""; 0]);
}

#[test]
fn a_redirection_that_did_harm_is_named() {
    let repo = two_teams();
    repo.write("CODEOWNERS", "* @shop/web @shop/finance\n");
    let run = repo.try_sh("mkdir .github; sot consult codeowners >> .github/CODEOWNERS");
    assert_has(run.err, ".github/CODEOWNERS hides CODEOWNERS");
    assert_has(repo.ok("verify"), "delete .github/CODEOWNERS");
    assert_has(
        repo.refused("consult codeowners --patch"),
        "hides CODEOWNERS",
    );
    let run = repo.try_sh("rm -r .github; sot consult codeowners > CODEOWNERS");
    assert_has(run.err, "has just emptied it");
}

#[test]
#[cfg_attr(windows, ignore = "makes symbolic links")]
fn a_link_is_not_patched() {
    let repo = two_teams();
    repo.write("OWNERS", "* @all\n")
        .sh("ln -s OWNERS CODEOWNERS");
    assert_has(repo.refused("consult codeowners --patch"), "symbolic link");
}

#[test]
fn a_block_with_no_end_is_not_patched() {
    let repo = two_teams();
    repo.write(
        "CODEOWNERS",
        "# sot:begin entries\n* @shop/web @shop/finance\n",
    );
    assert_has(
        repo.refused("consult codeowners --entries --patch"),
        "# sot:end",
    );
    assert_has(repo.ok("verify"), "have no end marker");
}

#[test]
fn a_path_shows_a_narrower_rule_that_disagrees() {
    let repo = two_teams();
    repo.write(
        "CODEOWNERS",
        "* @all\n/cart/a.md @legal\n/cart/b.md @Shop/Web\n",
    );
    let found = repo.json("consult path cart/a.md cart/b.md cart/total.py");
    assert_eq!(found["paths"][0]["narrower_rules"][0]["line"], 2);
    assert!(found["paths"][1]["narrower_rules"].is_null());
    assert!(found["paths"][2]["narrower_rules"].is_null());
    assert_has(
        repo.ok("consult path cart/a.md"),
        "but CODEOWNERS gives it to @legal",
    );
}
