//! Which of its neighbours a package depends on, as `--verbose` tells it.

use super::*;

fn dependencies(files: &[(&str, &str)]) -> Vec<String> {
    let log = tree(files).sot("detect-propose -v").err;
    let pairs = log
        .lines()
        .filter_map(|line| line.split_once(" depends on "));
    pairs
        .map(|(start, used)| format!("{} {used}", start.rsplit(' ').next().unwrap()))
        .collect()
}

#[test]
fn each_build_system_names_its_neighbours() {
    let pom = |name: &str, more: &str| {
        format!("<project><artifactId>{name}</artifactId>{more}</project>")
    };
    let uses_b = "<dependencies><dependency><artifactId>b</artifactId></dependency></dependencies>";
    let projects: [&[(&str, &str)]; 7] = [
        &[
            (
                "a/Cargo.toml",
                "[dependencies]\nb.workspace = true\n[dev-dependencies]\nc.path = '../c'",
            ),
            ("b/Cargo.toml", "[package]\nname = 'b'"),
            ("c/Cargo.toml", "[package]\nname = 'c'"),
        ],
        &[
            (
                "a/package.json",
                r#"{"dependencies": {"@x/b": "workspace:*", "c": "1"}}"#,
            ),
            ("b/package.json", r#"{"name": "@x/b"}"#),
            ("c/package.json", r#"{"name": "c"}"#),
        ],
        &[
            (
                "a/go.mod",
                "module x/a\nrequire (\n x/b v0.0.0\n x/c v0.0.0 // indirect\n)",
            ),
            ("b/go.mod", "module x/b"),
            ("c/go.mod", "module x/c"),
        ],
        &[
            ("settings.gradle", "include ':a', ':b', ':c'"),
            (
                "a/build.gradle",
                "api(projects.b)\ntestImplementation project(':c')",
            ),
            ("b/build.gradle", ""),
            ("c/build.gradle", ""),
        ],
        &[
            (
                "pom.xml",
                &pom(
                    "all",
                    "<modules><module>a</module><module>b</module></modules>",
                ),
            ),
            ("a/pom.xml", &pom("a", uses_b)),
            ("b/pom.xml", &pom("b", "")),
        ],
        &[
            (
                "a/A.csproj",
                r#"<Project><ProjectReference Include="..\b\B.csproj"/></Project>"#,
            ),
            ("b/B.csproj", ""),
        ],
        &[
            (
                "a/pyproject.toml",
                "project.dependencies = ['b>=1']\ntool.uv.sources.b.path = '../b'",
            ),
            ("b/pyproject.toml", ""),
        ],
    ];
    for files in projects {
        assert_eq!(dependencies(files), ["a/ b/"], "{files:?}");
    }
}

#[test]
fn a_name_that_two_packages_share_is_not_guessed_at() {
    let files = [
        ("a/go.mod", "module a\nrequire x v1.0.0"),
        ("b/go.mod", "module x"),
        ("c/go.mod", "module x"),
    ];
    assert!(dependencies(&files).is_empty());
}
