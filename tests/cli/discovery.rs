mod dependencies;
mod parts;
mod ranking;
mod signals;

use crate::support::*;

const DRAFT: &str = ".sot/registry.proposed.yaml";

fn tree(files: &[(&str, &str)]) -> Repo {
    let repo = Repo::new();
    files
        .iter()
        .for_each(|(name, text)| _ = repo.write(name, text));
    repo
}

fn proposed(files: &[(&str, &str)]) -> Vec<String> {
    let found = &tree(files).json("detect-propose --all")["candidate_proposals"];
    each(found, "sot_location")
        .into_iter()
        .zip(each(found, "inferred_from"))
        .map(|(at, why)| format!("{at} {why}"))
        .collect()
}

#[test]
fn a_workspace_gives_its_real_members() {
    let files = [
        ("package.json", r#"{"workspaces": ["libs/*", "demos/*"]}"#),
        ("libs/ui/package.json", r#"{"name": "ui"}"#),
        ("libs/ui/src/a.ts", ""),
        ("libs/ui/esm/package.json", r#"{"type": "module"}"#),
        ("libs/ui/__fixtures__/x/package.json", "{}"),
        (
            "libs/test-runner/package.json",
            r#"{"name": "runner", "main": "lib.js"}"#,
        ),
        (
            "libs/tests-db/package.json",
            r#"{"name": "tests-db", "main": "lib.js"}"#,
        ),
        ("libs/e2e-suite/package.json", r#"{"private": true}"#),
        ("demos/shop/package.json", "{}"),
        ("third_party/zip/go.mod", ""),
        ("logos/a.png", ""),
    ];
    assert_eq!(
        proposed(&files),
        ["libs/test-runner/ package.json", "libs/ui/ package.json"]
    );
    let repo = tree(&files);
    assert_has(repo.ok("detect-propose"), "hidden (--show-hidden)");
    assert_has(
        &repo.json("detect-propose --show-hidden")["hidden"],
        "\"reason\":\"covered by `libs/ui/`\"",
    );
}

#[test]
fn other_build_systems() {
    let gradle = [
        ("settings.gradle", "include ':core',\n  ':io:csv'\n"),
        ("build.gradle", ""),
        ("core/build.gradle", ""),
        ("io/csv/src/A.java", ""),
    ];
    assert_eq!(
        proposed(&gradle),
        ["core/ build.gradle", "io/csv/ settings.gradle"]
    );
    let maven = [
        ("pom.xml", "<project><packaging>pom</packaging></project>"),
        ("a/pom.xml", ""),
    ];
    assert_eq!(proposed(&maven), ["a/ pom.xml"]);
    let dotnet = [
        ("Pay/Pay.csproj", ""),
        ("Checks/Checks.csproj", "Microsoft.NET.Test.Sdk"),
        ("Checks/src/A.cs", ""),
    ];
    assert_eq!(proposed(&dotnet), ["Pay/ Pay.csproj"]);
    let go = [
        ("go.mod", ""),
        ("cmd/serve/run.go", "package main\n"),
        ("hack/gen/main.go", "package main\n"),
        ("pkg/a.go", "package a\n"),
        ("site/content/guide.md", "# Guide\n"),
    ];
    assert_eq!(
        proposed(&go),
        [
            "./ go.mod",
            "cmd/serve/ go_main_package",
            "site/ top_level_directory"
        ]
    );
}

#[test]
fn contracts_are_known_by_content() {
    let files = [
        ("go.mod", ""),
        ("a/http.yaml", "# ours\nopenapi: 3.1.0\n"),
        ("a/openapi.yaml", "tools:\n  openapi: 3\n"),
        ("b/events.json", r#"{"asyncapi": "3.0.0"}"#),
        ("c/shop.graphql", "type Query { a: Int }\n"),
        ("c/query.gql", "query { a }\n"),
        (
            "d/config.json",
            r#"{"$schema": "https://json-schema.org/draft/2020-12/schema"}"#,
        ),
        ("d/uses.json", r#"{"$schema": "./config.json"}"#),
        (
            "proto/v1/pay.proto",
            "syntax = \"proto3\";\npackage pay.v1;\n",
        ),
        (
            "web/deep/pay.proto",
            "syntax = \"proto3\";\npackage pay.v1;\noption x = 1;\n",
        ),
    ];
    let wanted = [
        "./ go.mod",
        "a/http.yaml openapi",
        "b/events.json asyncapi",
        "c/shop.graphql graphql",
        "d/config.json json_schema",
        "proto/ protobuf",
    ];
    assert_eq!(proposed(&files), wanted);
}

#[test]
fn infrastructure_records_and_sites() {
    let files = [
        (
            "ops/live/main.tf",
            "provider \"aws\" {}\nmodule \"m\" {\n  source = \"../template\"\n}\n",
        ),
        ("ops/template/main.tf", ""),
        ("ops/chart/Chart.yaml", "name: c\n"),
        ("ops/chart/charts/sub/Chart.yaml", "name: s\n"),
        ("db/migrate/20260101_users.rb", ""),
        ("guide/migration/v2.md", ""),
        ("guide/decisions/0001.md", ""),
        ("mkdocs.yml", "docs_dir: guide\n"),
    ];
    let wanted = [
        "db/migrate/ migrations_directory",
        "guide/ mkdocs.yml",
        "guide/decisions/ adr_directory",
        "ops/chart/ Chart.yaml",
        "ops/live/ terraform_root",
        "ops/template/ terraform_module",
    ];
    assert_eq!(proposed(&files), wanted);
}

#[test]
fn guesses_rank_below_declarations_and_ids_are_unique() {
    assert_eq!(proposed(&[("README", "")]), ["./ whole_tree_fallback"]);
    let repo = tree(&[
        ("back/src/a.py", ""),
        ("x/api/go.mod", ""),
        ("y/api/go.mod", ""),
        ("x-api/go.mod", ""),
    ]);
    let found = repo.json("detect-propose")["candidate_proposals"].clone();
    assert_eq!(
        each(&found, "confidence"),
        ["high", "high", "high", "medium", "low"]
    );
    assert_eq!(
        each(&found, "suggested_id"),
        ["x-api", "x-api-2", "y-api", "back", "back-src"]
    );
    assert_eq!(repo.json("detect-propose --limit 3")["deferred_count"], 2);
}

#[test]
fn a_cut_short_walk_is_loud_everywhere() {
    let repo = tree(&[("a/b/go.mod", ""), ("c/d/go.mod", "")]).with("SOT_DISCOVERY_MAX_DIRS", "2");
    assert_has(
        repo.sot("detect-propose --write-proposal").err,
        "TRUNCATED by SOT_DISCOVERY_MAX_DIRS=2",
    );
    assert_has(repo.read(DRAFT), "INCOMPLETE");
    assert_has(
        repo.write(REGISTRY, "schema_version: '1.0'\nentries: []\n")
            .findings("")
            .join(" "),
        "C1:truncated",
    );
}

#[test]
#[cfg_attr(windows, ignore = "makes symbolic links")]
fn the_draft_holds_hints_as_comments_and_is_never_lost() {
    let repo = tree(&[
        ("a: b/package.json", r#"{"description": "Sums\nid: evil"}"#),
        ("no/go.mod", ""),
        ("z/go.mod", ""),
        ("CODEOWNERS", "/no/ @gophers\n"),
    ]);
    repo.commit()
        .write("no/x.go", "")
        .with("GIT_AUTHOR_NAME", "tidy[bot]")
        .commit();
    repo.ok("detect-propose --write-proposal --limit 2");
    let draft = repo.read(DRAFT);
    for hint in [
        "# its manifest says: Sums id: evil",
        "# CODEOWNERS: @gophers",
        "commits): test (1)\n",
        "left out 1 more",
        "may simply be deleted",
    ] {
        assert_has(&draft, hint);
    }
    assert_eq!(
        each(
            &repo.json(&format!("consult list --registry {DRAFT}"))["entries"],
            "id"
        ),
        ["a-b", "no"]
    );
    assert_eq!(repo.findings(&format!("--proposal {DRAFT}"))[0], "!S1:todo");
    assert_eq!(
        repo.write(DRAFT, "mine")
            .json("detect-propose --write-proposal")["proposal_written"],
        false
    );
    assert_eq!(repo.read(DRAFT), "mine");
    repo.sh(&format!("ln -sf registry.yaml {DRAFT}"));
    assert_has(
        repo.sot("detect-propose --write-proposal --force").err,
        "symbolic link",
    );
    assert!(!repo.root.join(REGISTRY).exists());
}

#[test]
fn registered_covered_and_dismissed_places_are_not_proposed() {
    let repo = tree(&[
        ("a/go.mod", ""),
        ("b/c/go.mod", ""),
        ("d/go.mod", ""),
        ("e/go.mod", ""),
        ("f/go.mod", ""),
    ]);
    let top = "dismissed: [{path: d, reason: a spike}]\nexclude: [/e]";
    repo.write(
        REGISTRY,
        registry(top, &[entry("a", "a/go.mod", ""), entry("b", ".\\b", "")]),
    );
    assert_eq!(
        each(
            &repo.json("detect-propose")["candidate_proposals"],
            "sot_location"
        ),
        ["f/"]
    );
    assert_eq!(repo.findings(""), ["C1"]);
}

#[test]
fn a_large_project_with_no_component_is_an_anomaly() {
    let repo = Repo::shop("").with("AI_MEMORY_SOT_WHOLE_TREE_FILE_THRESHOLD", "3");
    assert_eq!(
        each(&repo.json("detect-propose")["findings"], "finding_type"),
        ["SOT_ANOMALY"]
    );
    assert_eq!(
        repo.write("cart/setup.py", "").json("detect-propose")["findings"].to_string(),
        "[]"
    );
}

#[test]
fn business_names_survive_and_shared_settings_do_not() {
    let files = [
        ("pnpm-workspace.yaml", "packages: [apps/*]"),
        ("apps/vendor-portal/package.json", "{}"),
        ("apps/contests/package.json", "{}"),
        ("apps/template-service/package.json", "{}"),
        ("apps/lint-config/package.json", r#"{"private": true}"#),
        ("envs/demo/main.tf", "provider \"aws\" {}"),
    ];
    let wanted = [
        "apps/contests/ package.json",
        "apps/template-service/ package.json",
        "apps/vendor-portal/ package.json",
        "envs/demo/ terraform_root",
    ];
    assert_eq!(proposed(&files), wanted);
}

#[test]
fn xml_manifests_are_parsed_and_a_malformed_one_hides_nothing() {
    let parent = r#"<project xmlns="http://maven.apache.org/POM/4.0.0">
        <!-- <packaging>pom</packaging> -->
        <description>Tea &amp; cake</description>
        <modules><module>till</module><!-- <module>stock</module> --></modules>
    </project>"#;
    let mut files = [
        ("cafe/pom.xml", parent),
        ("cafe/stock/pom.xml", "<project/>"),
        ("cafe/till/pom.xml", "<project/>"),
    ];
    assert_eq!(proposed(&files), ["cafe/ pom.xml", "cafe/till/ pom.xml"]);
    let repo = tree(&files);
    repo.ok("detect-propose --write-proposal");
    assert_has(repo.read(DRAFT), "its manifest says: Tea & cake");

    let unclosed = "<a>".repeat(100_000);
    files[0].1 = &unclosed;
    assert_eq!(
        proposed(&files),
        ["cafe/ pom.xml", "cafe/stock/ pom.xml", "cafe/till/ pom.xml"]
    );
}

#[test]
fn what_is_generated_or_only_serves_the_build_is_hidden() {
    let chart = "apiVersion: v2\nname: x\nversion: 1.0.0\n";
    let schema = r#"{"$schema": "http://json-schema.org/draft-07/schema", "type": "object"}"#;
    let files = [
        ("deploy/Chart.yaml", chart),
        ("make/config/stub/Chart.yaml", chart),
        ("generated_schema.json", schema),
    ];
    assert_eq!(proposed(&files), ["deploy/ Chart.yaml"]);
}
