//! `sot verify refs`: the paths and names that pages still have and the repository has lost.

mod gates;
mod names;
mod paths;
mod turns;

use serde_json::Value;

use crate::support::*;

const CODE: &str = "import os\n\n\nclass RetryPolicy:\n    \
    limit = os.environ['SHOP_RETRY_LIMIT']\n\n\n\
    def first():\n    return 1\n\n\ndef second():\n    return 2\n\n\ndef third():\n    return 3\n";

/// A committed project with `shop/retries.py` and this page as `AGENTS.md`.
fn with_page(page: &str) -> Repo {
    let repo = Repo::new();
    repo.write("shop/retries.py", CODE)
        .write("shop/cart.py", "total = 0\n");
    repo.write("AGENTS.md", page).commit();
    repo
}

fn warnings(repo: &Repo, flags: &str) -> Vec<Value> {
    let verdict = repo.json(format!("verify refs {flags}").trim_end());
    verdict["warnings"]
        .as_array()
        .unwrap_or_else(|| panic!("{verdict}"))
        .clone()
}

/// Each as `REFERENCE` or `REFERENCE > REPLACEMENT`.
fn stale(repo: &Repo, flags: &str) -> Vec<String> {
    let told = |finding: Value| {
        let reference = finding["reference"]
            .as_str()
            .unwrap_or_else(|| panic!("{finding}"));
        match finding["replacement"].as_str() {
            Some(new) => format!("{reference} > {new}"),
            None => reference.to_owned(),
        }
    };
    warnings(repo, flags).into_iter().map(told).collect()
}

const NONE: [&str; 0] = [];
