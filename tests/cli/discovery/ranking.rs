//! What the cap keeps, what is folded, and what a registry that exists already hears of both.

use super::*;

const ROOT: &str = "provider \"aws\" {}\n";
const DJANGO: [(&str, &str); 7] = [
    ("store/pyproject.toml", "[project]\nname = \"store\"\n"),
    ("store/manage.py", "import django\n"),
    ("store/blog/apps.py", ""),
    ("store/blog/models.py", ""),
    ("store/blog/migrations/0001_start.py", ""),
    ("store/shop/migrations/0001_start.py", ""),
    ("store/shop/tax/migrations/0001_start.py", ""),
];

fn locations(repo: &Repo, command: &str) -> Vec<String> {
    let found = &repo.json(command)["candidate_proposals"];
    each(found, "sot_location")
        .iter()
        .map(|at| at.to_string())
        .collect()
}

fn with_entries(files: &[(&str, &str)], format: &str, locations: &[&str]) -> Repo {
    let repo = tree(files);
    let entries: Vec<_> = (locations.iter().enumerate())
        .map(|(at, path)| entry(&format!("e{at}"), path, "drift_strategy: outline-digest"))
        .collect();
    let text = registry("", &entries);
    let (_, rest) = text.split_once('\n').unwrap();
    repo.write(REGISTRY, format!("schema_version: '{format}'\n{rest}"));
    repo
}

fn warns_of_candidates(repo: &Repo) -> bool {
    repo.findings("").iter().any(|found| found.contains("C1"))
}

#[test]
fn the_cap_keeps_every_kind_and_the_largest_of_each() {
    let repo = tree(&[
        ("z/mail/Dockerfile", ""),
        ("z/mail/send.py", ""),
        ("z/openapi.yaml", "openapi: 3.1.0\n"),
        ("z/big/go.mod", ""),
        ("z/big/a.go", ""),
    ]);
    for number in 0..25 {
        repo.write(&format!("a/stack{number}/main.tf"), ROOT);
        repo.write(&format!("b/lib{number}/go.mod"), "");
    }
    let kept = locations(&repo, "detect-propose");
    assert_eq!(kept.len(), 20);
    for wanted in ["z/mail/", "z/openapi.yaml", "z/big/", "a/stack0/"] {
        assert!(kept.iter().any(|at| at == wanted), "{wanted}: {kept:?}");
    }
}

#[test]
fn roots_fold_into_their_environment_and_modules_into_their_user() {
    let files = [
        ("iac/shop/dns/main.tf", ROOT),
        ("iac/shop/vpc/eu/main.tf", ROOT),
        ("iac/shop-staging/dns/main.tf", ROOT),
        ("iac/shop-staging/vpc/eu/main.tf", ROOT),
        ("iac/net/main.tf", ""),
        ("iac/net/modules/subnet/main.tf", ""),
    ];
    let wanted = [
        "iac/net/ terraform_module",
        "iac/shop-staging/ terraform_root",
        "iac/shop/ terraform_root",
    ];
    assert_eq!(proposed(&files), wanted);
    let hidden = tree(&files).ok("detect-propose --show-hidden");
    assert_has(&hidden, "folded into `iac/shop/`");
    assert_has(&hidden, "folded into `iac/net/`");

    let one_by_one = files.map(|(file, _)| file.trim_end_matches("main.tf"));
    for format in ["1.0", "1.2"] {
        assert!(!warns_of_candidates(&with_entries(
            &files,
            format,
            &one_by_one
        )));
    }
    // A sibling that was left out is still named, and not the whole.
    let repo = with_entries(&files, "1.0", &one_by_one[1..]);
    assert_eq!(locations(&repo, "detect-propose"), ["iac/shop/dns/"]);
}

#[test]
fn one_glob_stands_for_the_migrations_of_a_package() {
    let wanted = [
        "store/ pyproject.toml",
        "store/**/migrations/ migrations_directory",
        "store/blog/ django_app",
    ];
    assert_eq!(proposed(&DJANGO), wanted);
    let repo = with_entries(&DJANGO, "1.2", &["store/", "store/**/migrations/"]);
    assert!(!warns_of_candidates(&repo));
    // A part is offered, but no check asks for it.
    assert_eq!(locations(&repo, "detect-propose"), ["store/blog/"]);
}

#[test]
fn an_older_registry_hears_of_nothing_new() {
    let files = [
        ("web/Gemfile", ""),
        ("web/config/routes.rb", ""),
        ("web/app/models/user.rb", ""),
        ("services/cache/Dockerfile", ""),
        ("web/demo.proto", "syntax = \"proto3\";\n"),
        ("gradle/libs.versions.toml", ""),
    ];
    let older = with_entries(&files, "1.1", &["web/"]);
    assert!(!warns_of_candidates(&older));
    assert!(locations(&older, "detect-propose").is_empty());
    assert!(warns_of_candidates(&with_entries(&files, "1.2", &["web/"])));
}

#[test]
fn shells_and_source_folders_fold_into_their_package() {
    let files = [
        ("cart/src/Cart.csproj", ""),
        ("phone/pubspec.yaml", "name: phone\n"),
        ("phone/android/app/build.gradle", ""),
    ];
    assert_eq!(
        proposed(&files),
        ["cart/ Cart.csproj", "phone/ pubspec.yaml"]
    );
}

#[test]
fn ids_are_those_that_a_person_would_choose() {
    let repo = tree(&[
        ("go.mod", "module example.com/acme/till/v2\n"),
        (
            "billing/2024-10/openapi.yaml",
            "openapi: 3.0.0\ninfo: {title: A}\n",
        ),
        ("openapi/openapi.yaml", "openapi: 3.0.0\ninfo: {title: B}\n"),
        ("src/Basket.API/Basket.API.csproj", ""),
        ("tax/2025-01.yaml", "openapi: 3.0.0\ninfo: {title: C}\n"),
    ]);
    assert_eq!(
        each(
            &repo.json("detect-propose")["candidate_proposals"],
            "suggested_id"
        ),
        [
            "till",
            "billing-2024-10-openapi",
            "openapi",
            "basket-api",
            "tax-2025-01"
        ]
    );
}

#[test]
fn scattered_protobuf_files_are_one_api() {
    let repo = tree(&[("go.mod", "")]);
    for name in ["a", "b", "c", "d", "e", "f"] {
        repo.write(
            &format!("pkg/rpc/{name}/{name}.proto"),
            format!("message {name} {{}}"),
        );
    }
    assert_eq!(locations(&repo, "detect-propose"), ["./", "pkg/rpc/"]);
}
