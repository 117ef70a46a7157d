//! Holds the source to the layers in docs/architecture.md.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

/// From the bottom up. A module may import from its own layer and from those below it.
const LAYERS: [&[&str]; 8] = [
    &["core"],
    &["repo"],
    &["syntax"],
    &["evidence"],
    &[
        "registry",
        "confirm",
        "documents",
        "drift",
        "discover",
        "backstage",
        "imports",
        "references",
        "doc_drift",
        "claims",
        "vault",
        "quotes",
        "search",
        "consult",
        "catalog",
        "review",
        "propose",
    ],
    &["gate"],
    &["output"],
    &["hooks", "mcp", "cli"],
];

/// What only `repo` may do.
const INPUT_AND_OUTPUT: [&str; 5] = [
    "std::fs",
    "std::env",
    "process::Command",
    "Utc::now",
    "Instant::now",
];

struct SourceFile {
    path: PathBuf,
    /// The folder under `src/` that it is in.
    module: String,
    /// Without its comments and its tests.
    code: String,
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap();
    entries.map(|entry| entry.unwrap().path()).collect()
}

fn rust_files(folder: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for path in entries(folder) {
        if path.is_dir() {
            files.extend(rust_files(&path));
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            files.push(path);
        }
    }
    files
}

fn product_sources() -> Vec<SourceFile> {
    let mut sources = Vec::new();
    for folder in entries(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src")) {
        if !folder.is_dir() || folder.ends_with("properties") {
            continue;
        }
        for path in rust_files(&folder) {
            if ["tests.rs", "testing.rs", "golden.rs"]
                .iter()
                .any(|name| path.ends_with(name))
            {
                continue;
            }
            let text = fs::read_to_string(&path).unwrap();
            let product = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
            let is_code = |line: &&str| !line.trim_start().starts_with("//");
            let lines: Vec<&str> = product.lines().filter(is_code).collect();
            sources.push(SourceFile {
                module: folder.file_name().unwrap().to_str().unwrap().to_owned(),
                code: lines.join("\n"),
                path,
            });
        }
    }
    sources
}

/// The names that follow `crate::`, alone or in a list such as `crate::{a, b::c}`.
fn imported_modules(code: &str) -> BTreeSet<&str> {
    let mut modules = BTreeSet::new();
    for rest in code.split("crate::").skip(1) {
        match rest.strip_prefix('{') {
            Some(list) => {
                modules.extend(list.split(';').next().unwrap().split(',').map(first_word))
            }
            None => _ = modules.insert(first_word(rest)),
        }
    }
    modules.retain(|name| height(name).is_some());
    modules
}

fn first_word(text: &str) -> &str {
    let mut words = text
        .trim_start()
        .split(|c: char| !c.is_alphanumeric() && c != '_');
    words.next().unwrap()
}

fn height(module: &str) -> Option<usize> {
    LAYERS.iter().position(|layer| layer.contains(&module))
}

/// What is left after taking away, again and again, every module that imports none of the rest.
fn modules_on_cycles<'a>(mut imports: BTreeMap<&'a str, BTreeSet<&'a str>>) -> Vec<&'a str> {
    loop {
        let left: Vec<&str> = imports.keys().copied().collect();
        imports.retain(|module, used| {
            used.iter()
                .any(|other| other != module && left.contains(other))
        });
        if imports.len() == left.len() {
            return left;
        }
    }
}

#[test]
fn imports_run_down_the_layers() {
    for file in product_sources() {
        let own = height(&file.module).unwrap_or_else(|| panic!("`{}` has no layer", file.module));
        for module in imported_modules(&file.code) {
            assert!(
                height(module) <= Some(own),
                "{} imports {module}",
                file.path.display()
            );
        }
    }
}

#[test]
fn no_modules_import_each_other() {
    let sources = product_sources();
    let mut imports: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
    for file in &sources {
        imports
            .entry(&file.module)
            .or_default()
            .extend(imported_modules(&file.code));
    }
    assert_eq!(modules_on_cycles(imports.clone()), [""; 0]);

    // The test can fail: one import back up makes a cycle.
    imports.entry("registry").or_default().insert("drift");
    assert!(modules_on_cycles(imports).contains(&"registry"));
}

#[test]
fn only_repo_touches_the_outside_and_nothing_panics_or_prints() {
    for file in product_sources() {
        let mut forbidden = vec![".unwrap()", "panic!", "println!"];
        if file.module != "repo" {
            forbidden.extend(INPUT_AND_OUTPUT);
        }
        for words in forbidden {
            assert!(
                !file.code.contains(words),
                "{} uses {words}",
                file.path.display()
            );
        }
    }
}
