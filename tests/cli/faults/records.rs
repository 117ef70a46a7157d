//! The records of a 1.2 registry: amendments, approvals, and what was seen upstream.

use super::{Trial, assert_drift_is_seen, files, project};
use crate::support::*;

pub const WRITERS: [&str; 3] = [
    "confirm cart --note again --repo bank=../bank",
    "confirm old --note retired",
    "confirm --prune",
];

/// Like [`super::drifted`], with work for each of [`WRITERS`].
pub fn drifted() -> Repo {
    let repo = project();
    let bank = repo.at("../bank");
    bank.write("terms/fees.txt", "1\n")
        .write(REGISTRY, registry_1_2(&[entry("terms", "terms/", "")]));
    let entries = [
        entry("cart", "cart/", "depends_on: ['bank:terms']"),
        entry("api", "api/", ""),
        entry("old", "old/", "status: active"),
        entry("tills", "tills/", ""),
    ];
    let imports = "imports: {bank: {url: 'https://bank.example/bank.git'}}\nentries:";
    repo.write(
        REGISTRY,
        registry_1_2(&entries).replace("entries:", imports),
    )
    .write("old/a.txt", "1\n")
    .write("tills/a.txt", "1\n");
    repo.ok("confirm --all --note first --repo bank=../bank");
    repo.commit()
        .write("tills/a.txt", "2\n")
        .ok("confirm tills --note amended");
    repo.commit();

    bank.write("terms/fees.txt", "2\n");
    repo.edit("cart/total.py", "19", "20")
        .edit("api/routes.py", "1", "2")
        .edit(REGISTRY, "active", "superseded\n    superseded_by: cart");
    repo
}

/// A timer seldom strikes between two renames, so each such state is laid out by hand.
#[test]
fn a_run_killed_between_two_files_is_finished_by_the_next() {
    let repo = drifted();
    repo.sh("git add -A");
    for command in [WRITERS[0], WRITERS[2]] {
        let failing = || {
            let verdict = repo.json("verify --fail-on K1 --repo bank=../bank");
            each(&verdict["failures"], "entry_id").join(" ")
        };
        let trial = Trial::run(&repo, command);
        let wanted = failing();
        trial.reset();
        // Only one file is new, and nothing has been removed, since removals come last.
        for (path, text) in &trial.after {
            if trial.before.get(path) == Some(text) {
                continue;
            }
            repo.write(path, text.replace("DAY", &days_ago(0)));
            assert_ne!(files(&repo), trial.after, "{command} changes one file");
            assert_drift_is_seen(&repo, path);
            repo.ok(command);
            assert_eq!(failing(), wanted, "{command}: {path}");
            trial.reset();
        }
    }
}

#[test]
fn a_cut_amendment_or_upstream_record_never_passes() {
    let repo = drifted();
    repo.ok(WRITERS[0]);
    for pattern in ["cart.d/*.yaml", "cart.d/upstream/*.yaml"] {
        let path = repo.sh(&format!("ls .sot/confirmed/{pattern}"));
        let whole = repo.read(path.trim());
        let needed = whole.find("confirmed_on").unwrap() - 2;
        for end in (0..=3).map(|third| needed * third / 3).chain([whole.len()]) {
            repo.write(path.trim(), &whole[..end]);
            let verdict = repo.json("verify --fail-on K1 --repo bank=../bank");
            let fails = each(&verdict["failures"], "entry_id").contains(&"cart");
            assert_eq!(fails, end < whole.len(), "{}", &whole[..end]);
        }
    }
}
