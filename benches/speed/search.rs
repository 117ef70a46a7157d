//! A search of 1,000 entries, by words and by meaning. The model is downloaded if it is missing.

use std::path::Path;

use crate::project::{REGISTRY, commit, entry, forget_state, settle, sot};
use crate::support::Folder;
use crate::table::print_row;
use crate::timing::{ROUNDS, medians};

const VERBS: &str =
    "Stores Validates Exports Schedules Renders Encrypts Imports Audits Caches Ranks";
const THINGS: &str = "invoices passwords photos orders refunds emails parcels reviews prices carts";
const USERS: &str = "buyers sellers couriers auditors admins guests banks stores agents partners";
/// Each of these embeds every entry.
const COLD_ROUNDS: usize = 3;

pub fn measure(scratch: &Path) {
    let project = Folder::new(scratch, "search");
    write_entries(&project);
    settle([&project]);

    let by_words: &[&str] = &[sot(), "consult", "search", "who checks pasword"];
    let by_meaning: &[&str] = &[sot(), "consult", "search", "--meaning", "who handles login"];
    let [words, meaning] = medians(&project, ROUNDS, || {}, [by_words, by_meaning]);
    let [cold] = medians(
        &project,
        COLD_ROUNDS,
        || forget_state(&project),
        [by_meaning],
    );
    for (work, seconds, target) in [
        ("`consult search`, 1,000 entries", words, ""),
        ("The same with `--meaning`", meaning, "0.5 s"),
        ("The same, with no entry embedded yet", cold, ""),
    ] {
        print_row(work, &format!("{seconds:.2} s"), target);
    }
}

/// An entry for each verb, thing and user, with a README and a few files.
fn write_entries(project: &Folder) {
    let mut registry = String::from("schema_version: \"1.1\"\nentries:\n");
    for verb in VERBS.split(' ') {
        for thing in THINGS.split(' ') {
            for user in USERS.split(' ') {
                let id = format!("{user}-{thing}-{}", verb.to_lowercase());
                let description = format!("{verb} the {thing} of {user}.");
                registry +=
                    &entry(&id, &format!("{id}/")).replace("A part of the corpus.", &description);
                let readme = format!("# {id}\n\nAll that {user} need for their {thing}.\n");
                project.write(&format!("{id}/README.md"), readme);
                for name in ["main", thing, user] {
                    project.write(&format!("{id}/src/{name}.py"), "pass\n");
                }
            }
        }
    }
    project.write(REGISTRY, registry);
    project.run("git", &["init", "-q"]);
    commit(project);
}
