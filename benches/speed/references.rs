//! `verify refs` in a clone of a real repository, whose history no generator can imitate.

use std::path::Path;

use crate::limits::{Answer, cold_cost};
use crate::project::{append, forget_state, settle, sot};
use crate::support::Folder;
use crate::table::{print_row, ratio};
use crate::timing::{GIT_STATUS, ROUNDS, medians};

const GIT_LOG: &[&str] = &["git", "log", "--raw", "--no-renames"];

pub fn measure(scratch: &Path, repository: &Path) {
    let clone = Folder::new(scratch, "clone");
    let source = repository.to_string_lossy();
    clone.run("git", &["clone", "--quiet", "--shared", &source, "."]);
    settle([&clone]);
    let refs: &[&str] = &[sot(), "verify", "refs"];

    // A run that could not read history would be quick.
    let is_complete = Answer::Mentions {
        words: "skipped_no_baseline",
        times: 0,
    };
    let measured = match cold_cost(&clone, &["verify", "refs", "--json"], is_complete) {
        Ok(cost) => {
            let [ours, log] = medians(&clone, 5, || forget_state(&clone), [refs, GIT_LOG]);
            let time = ratio(ours, log, "`git log --raw --no-renames`");
            format!("{time}, {:.0} MB", cost.megabytes)
        }
        Err(failure) => failure.to_string(),
    };
    print_row("`verify refs`, no cache", &measured, "3 ×, 300 MB");

    let [ours, status] = medians(&clone, ROUNDS, || {}, [refs, GIT_STATUS]);
    let measured = ratio(ours, status, "`git status`");
    print_row("Nothing changed", &measured, "10 ×");

    let largest =
        "git ls-tree -rl HEAD | sort -k4 -n | cut -f2 | grep -E '\\.(rs|py|go|ts|java|c)$'";
    let sources = clone.run("sh", &["-c", largest]);
    let edited = sources.lines().last().expect("the repository has code");
    let edit = || append(&clone, edited, "\n");
    let [ours, status] = medians(&clone, ROUNDS, edit, [refs, GIT_STATUS]);
    let measured = ratio(ours, status, "`git status`");
    print_row("The largest source file edited", &measured, "10 ×");
}
