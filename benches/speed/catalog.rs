//! A site for a large organisation: how long it takes to build, and to search in a browser.

use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::limits::{Answer, warm_cost};
use crate::support::Folder;
use crate::table::print_row;

const REPOSITORIES: usize = 200;
const ENTRIES_EACH: usize = 100;
const TEAMS: usize = 60;
const WORDS: [&str; 11] = [
    "invoice", "ledger", "login", "order", "parcel", "price", "refund", "search", "session",
    "stock", "voucher",
];

pub fn measure(scratch: &Path) {
    let folder = Folder::new(scratch, "catalog");
    let files: Vec<String> = (0..REPOSITORIES).map(|own| format!("{own}.json")).collect();
    for (number, file) in files.iter().enumerate() {
        folder.write(file, export(number).to_string());
    }
    let mut arguments = vec!["catalog", "build", "--out", "site"];
    arguments.extend(files.iter().map(String::as_str));
    let answer = Answer::Mentions {
        words: "20000 entries in 200 projects",
        times: 1,
    };
    let cost = warm_cost(&folder, &arguments, answer);
    print_row(
        "`catalog build`, 200 exports with 20,000 entries",
        &cost.map_or_else(|failure| failure.to_string(), |cost| cost.to_string()),
        "10 s, 500 MB",
    );
    let search = time_search(&folder.root.join("site"));
    print_row("Search in that site, slowest keystroke", &search, "100 ms");
}

fn time_search(site: &Path) -> String {
    let script = concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/tests/browser/search-speed.mjs"
    );
    let queries = [
        "refund",
        "who keeps the ledger of each order",
        "GET /parcel",
    ];
    let output = Command::new("node")
        .arg(script)
        .arg(site)
        .args(queries)
        .output();
    let printed = output.map(|own| String::from_utf8_lossy(&own.stdout).into_owned());
    match printed.as_deref().map(|text| text.trim().split_once(' ')) {
        Ok(Some((opening, slowest))) => format!("{slowest} ms (the page opens in {opening} ms)"),
        _ => "**failed**: it needs Node.js, Chromium, and `npm ci` in tests/browser/".into(),
    }
}

fn export(repository: usize) -> Value {
    let stale = (0..20).map(|line| {
        json!({"check": "link-broken", "file": "docs/guide.md", "line": line + 1,
            "reference": "setup.md", "detail": "`setup.md` is not there",
            "owners": [team(repository)]})
    });
    let project = json!({
        "name": format!("repo-{repository}"),
        "url": url(repository),
        "checked_on": "2030-01-01",
        "coverage": {"files": 5000, "covered": 3000 + repository, "owned": 4500},
        "imports": [
            {"name": "core", "url": url(0)},
            {"name": "next", "url": url((repository + 1) % REPOSITORIES)},
        ],
        "stale_references": Value::from_iter(stale),
    });
    let entries = (0..ENTRIES_EACH).map(|number| entry(repository, number));
    json!({"format": 1, "projects": [project], "entries": Value::from_iter(entries)})
}

/// Every entry depends on one and the same, whose page must not grow with them.
fn entry(repository: usize, number: usize) -> Value {
    let word = WORDS[(repository + number) % WORDS.len()];
    let other = WORDS[number * 7 % WORDS.len()];
    let items = (0..10).map(
        |item| json!({"name": format!("GET /{word}/{item}"), "shape": "(id: string) -> 200, 404"}),
    );
    let has_drifted = number.is_multiple_of(9);
    let change = json!({"change": "removed", "name": format!("DELETE /{word}")});
    json!({
        "project": format!("repo-{repository}"),
        "id": id(number),
        "kind": (["service", "library", "api", "data"][number % 4]),
        "location": format!("parts/{}/", id(number)),
        "source_url": format!("{}/blob/main/parts/{}", url(repository), id(number)),
        "owners": [team(repository + number % 3)],
        "description": format!("Keeps the {word} of each {other}, and tells others of changes."),
        "tags": [word, other],
        "state": if has_drifted { "drifted" } else { "current" },
        "reason": has_drifted.then_some("its interface has changed"),
        "changes": Vec::from_iter(has_drifted.then_some(change)),
        "review_due": "2030-03-01",
        "confirmation": {"by": "bench", "date": "2030-01-01", "note": "Generated."},
        "interface": Value::from_iter(items),
        "relations": [
            {"relation": "depends_on", "import": "core", "id": id(0)},
            {"relation": "depends_on", "import": "next", "id": id(number)},
            {"relation": "depends_on", "id": id((number + 1) % ENTRIES_EACH)},
        ],
    })
}

fn id(number: usize) -> String {
    format!("{}-{number}", WORDS[number % WORDS.len()])
}

fn team(number: usize) -> String {
    format!("@bench/team-{}", number % TEAMS)
}

fn url(repository: usize) -> String {
    format!("https://example.invalid/bench/repo-{repository}")
}
