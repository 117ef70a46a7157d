//! Prints the speed tables of docs/benchmarks.md: `cargo bench --bench speed -- [REPOSITORY]`.
//!
//! `ONLY` names the parts to run, with commas between, and `SOT` another binary to measure. The
//! benchmark drives that binary as a user does and links none of its code, so two releases can be
//! compared. With no repository, a tree with as many files as the Linux kernel is generated.

mod catalog;
mod corpus;
mod everyday;
mod growth;
mod history;
mod import;
mod interfaces;
mod large_tree;
mod limits;
mod missing;
mod project;
mod references;
mod search;
#[path = "../support/mod.rs"]
mod support;
mod table;
mod timing;

use std::path::PathBuf;

const DEFAULT_PARTS: &str = "tree,scale,growth,interfaces,catalog";

fn main() {
    let parts = std::env::var("ONLY").unwrap_or_else(|_| DEFAULT_PARTS.into());
    let repository: Option<PathBuf> = support::arguments()
        .first()
        .map(|path| std::fs::canonicalize(path).expect("the repository exists"));
    let repository = repository.as_deref();

    table::print_header();
    for part in parts.split(',') {
        let scratch = tempfile::tempdir().unwrap();
        let scratch = scratch.path();
        match part {
            "warm" => {
                let repository = repository.expect("ONLY=warm needs a repository");
                large_tree::measure_in_place(scratch, repository);
            }
            "references" => {
                let repository = repository.expect("ONLY=references needs a repository");
                references::measure(scratch, repository);
            }
            "tree" => large_tree::measure(scratch, repository),
            "scale" => {
                everyday::measure(scratch);
                growth::measure(scratch, &growth::PROJECT_SIZES);
            }
            "search" => search::measure(scratch),
            "interfaces" => interfaces::measure(scratch),
            "catalog" => catalog::measure(scratch),
            "growth" => {
                growth::measure(scratch, &growth::HARD_SHAPES);
                history::measure(scratch);
                missing::measure_in_large_tree(scratch, repository);
            }
            _ => panic!(
                "ONLY takes warm, tree, scale, growth, interfaces, search, catalog or \
                 references, not `{part}`"
            ),
        }
    }
}
