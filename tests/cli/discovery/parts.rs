//! The parts inside one package.

use super::*;

fn parts(manifest: (&str, &str), names: &[&str]) -> Vec<String> {
    let mut files: Vec<_> = names.iter().map(|name| (*name, "")).collect();
    files.push(manifest);
    let mut found = proposed(&files);
    found.retain(|line| !line.ends_with(manifest.0));
    found
}

#[test]
fn frameworks_with_a_fixed_layout() {
    let rails = [
        "config/routes.rb",
        "app/models/a.rb",
        "app/jobs/b.rb",
        "spec/models/c.rb",
    ];
    assert_eq!(
        parts(("Gemfile", ""), &rails),
        [
            "app/jobs/ rails_jobs",
            "app/models/ rails_models",
            "config/routes.rb rails_routes"
        ]
    );
    assert_eq!(
        parts(
            ("composer.json", "{}"),
            &["artisan", "routes/web.php", "app/Models/A.php"]
        ),
        ["app/Models/ laravel_models", "routes/ laravel_routes"]
    );
    assert_eq!(
        parts(
            ("mix.exs", "{:phoenix, \"~> 1.7\"}"),
            &["lib/till_web/router.ex"]
        ),
        [
            "lib/till_web/ phoenix_web",
            "lib/till_web/router.ex phoenix_routes"
        ]
    );
    let next = ("package.json", r#"{"dependencies": {"next": "15"}}"#);
    assert_eq!(
        parts(next, &["app/page.tsx", "app/api/pay/route.ts"]),
        ["app/ next_routes", "app/api/ next_api"]
    );
    assert_eq!(
        parts(
            ("dbt_project.yml", ""),
            &["models/sales.sql", "dags/nightly.py"]
        ),
        ["dags/ airflow_dags", "models/ dbt_models"]
    );
}

#[test]
fn layers_count_only_where_a_server_is_a_real_dependency() {
    let files = ["routes/a.js", "routes/b.js", "routes/c.js"];
    let server = ("package.json", r#"{"dependencies": {"express": "5"}}"#);
    assert_eq!(parts(server, &files), ["routes/ server_routes"]);
    let library = (
        "package.json",
        r#"{"main": "a.js", "devDependencies": {"express": "5"}}"#,
    );
    assert!(parts(library, &files).is_empty());

    let spring = (
        "pom.xml",
        "<project><a>spring-boot-starter-web</a></project>",
    );
    let files = ["A", "B", "C"].map(|name| format!("src/main/java/web/{name}Controller.java"));
    assert_eq!(
        parts(spring, &files.each_ref().map(String::as_str)),
        ["src/main/java/web/ server_controllers"]
    );
}

#[test]
fn an_operator_has_types_definitions_and_controllers() {
    let files = [
        ("go.mod", "require sigs.k8s.io/controller-runtime v0.20.0\n"),
        ("api/v1/tea_types.go", "package v1\ntype Tea struct{}\n"),
        (
            "config/crd/bases/tea.yaml",
            "---\nkind: CustomResourceDefinition\n",
        ),
        ("internal/controller/tea.go", "package controller\n"),
    ];
    let wanted = [
        "./ go.mod",
        "api/v1/ operator_api_types",
        "config/crd/ kubernetes_crd",
        "internal/controller/ operator_controllers",
    ];
    assert_eq!(proposed(&files), wanted);
}

#[test]
fn everyday_work_is_no_drift_for_a_part_or_a_catalog() {
    let repo = tree(&[
        ("Gemfile", ""),
        ("config/routes.rb", ""),
        ("app/models/a.rb", ""),
        ("gradle/libs.versions.toml", ""),
    ]);
    repo.ok("detect-propose --write-proposal");
    let draft = repo.read(DRAFT);
    let block = |id: &str| {
        draft
            .split("- id: ")
            .find(|block| block.starts_with(id))
            .unwrap()
    };
    assert_has(block("models"), "outline-digest");
    assert_has(block("models"), "ignore_additions: true");
    assert_has(block("versions"), "temporal");
}
