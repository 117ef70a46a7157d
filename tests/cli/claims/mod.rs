//! Claims, and the small project that most of their tests start from.

mod editing;
mod following;
mod gate;
mod openwiki;
mod parts;
mod renames;
mod settings;
mod weakening;

use crate::support::*;

const CODE: &str = "\
use net;

fn connect() {
    let retries = 5;
    dial(host, retries);
}

fn close() {
    flush();
}
";
const SOT_PAGE: &str = "docs/net.md";
const OPENWIKI_PAGE: &str = "openwiki/net.md";
const PAGES: [&str; 2] = [SOT_PAGE, OPENWIKI_PAGE];

/// A committed project whose `page` has one claim, on `anchor` in `net.rs`.
fn claimed(page: &str, code: &str, anchor: &str) -> Repo {
    let repo = Repo::new();
    repo.write("net.rs", code).write(page, "# Net\n").commit();
    repo.ok(&format!(
        "claims add {page} --statement 'It retries.' --evidence repo://net.rs{anchor}"
    ));
    repo.commit();
    repo
}

/// The first claim's evidence, as "status path first-last".
fn first_evidence(repo: &Repo) -> String {
    let found = &repo.json("claims list")["claims"][0]["evidence"][0];
    let mut words = vec![found["status"].as_str().unwrap().to_owned()];
    words.extend(found["path"].as_str().map(str::to_owned));
    if let Some(lines) = found["lines"].as_array() {
        words.push(format!("{}-{}", lines[0], lines[1]));
    }
    if found["formatting_only"] == true {
        words.push("formatting".to_owned());
    }
    words.join(" ")
}

fn first_id(repo: &Repo) -> String {
    each(&repo.json("claims list")["claims"], "id")[0].to_owned()
}
