//! The references that an agent's turn broke.
//!
//! The start of a session and the end of each turn note the commit and the time. The next hook
//! checks, against that commit, only the pages that the files touched since then can have made
//! wrong.

use std::collections::BTreeSet;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::payload::Moment;
use crate::core::check::Group;
use crate::core::error::{ErrorCode, Result};
use crate::core::finding::Finding;
use crate::core::hash::Hash;
use crate::core::path::RepoPath;
use crate::references::turn;
use crate::registry::workspace::GateOptions;
use crate::repo::clock;
use crate::repo::history::picked;
use crate::repo::project::Project;
use crate::repo::snapshot::{Snapshot, View};
use crate::repo::write::Durability;
use crate::{documents, gate};

const LAST_LOOK: &str = "last-look";
/// A file's time may lag the clock by this many nanoseconds.
const CLOCK_SLACK: i64 = 20_000_000;

#[derive(Clone, Default, Serialize, Deserialize)]
struct Look {
    commit: String,
    time: i64,
    /// A hash of the names of all files, since a deleted one leaves no time behind.
    listing: String,
    unresolved: Unresolved,
}

/// What the last check that found something had looked at. The next one looks there too, or it
/// could not tell a reference that was mended from one whose cause it did not see.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
struct Unresolved {
    pages: BTreeSet<String>,
    changed_files: BTreeSet<String>,
}

#[derive(Default)]
pub(super) struct CheckedTurn {
    /// The pages that were checked.
    pub pages: Vec<RepoPath>,
    pub findings: Vec<Finding>,
    /// HEAD went to another line of history, so the differences are not the agent's doing.
    pub switched_history: bool,
}

pub(super) fn broken_in_turn(project: &Project, moment: Moment) -> Result<CheckedTurn> {
    if moment == Moment::Compaction {
        return Ok(CheckedTurn::default());
    }
    let Some(commit) = project.git.as_ref().and_then(|git| git.commit("HEAD")) else {
        return Ok(CheckedTurn::default());
    };
    let state = project.state.part("hooks");
    let time = clock::nanos() - CLOCK_SLACK;
    let now = Snapshot::open(project, View::WorkTree)?;
    let last = state.load(LAST_LOOK).intact().unwrap_or_else(|| Look {
        commit: commit.clone(),
        ..Look::default()
    });
    let names: Vec<&str> = now.files().iter().map(|file| file.path.as_str()).collect();
    let mut look = Look {
        commit,
        time,
        listing: Hash::of(names.join("\0")).to_string(),
        unresolved: last.unresolved.clone(),
    };
    // Nothing is said after a follow-up, so the next turn has to find what that one broke.
    let moves_on = moment != Moment::FollowUpEnd;
    if moves_on {
        // It is stored first, so that a check which runs out of time is not tried after every
        // turn. Should storing fail, the same files are only checked again.
        let _ = state.store(LAST_LOOK, &look, Durability::Cache);
    }
    // The start of a session is checked too, so that no turn is blamed for what was open by then.
    let turn = check(&now, &last, &mut look)?;
    if moves_on && look.unresolved != last.unresolved {
        let _ = state.store(LAST_LOOK, &look, Durability::Cache);
    }
    Ok(turn)
}

/// Also notes in `look` what is left unresolved.
fn check(now: &Snapshot<'_>, last: &Look, look: &mut Look) -> Result<CheckedTurn> {
    let touched = now
        .files()
        .par_iter()
        .filter(|file| now.changed_after(file, last.time));
    let mut changed: BTreeSet<RepoPath> = touched.map(|file| file.path.clone()).collect();
    let has_same_names = look.listing == last.listing;
    if changed.is_empty() && has_same_names && last.unresolved.pages.is_empty() {
        return Ok(CheckedTurn::default());
    }
    let git = now.project.require_git("history")?;
    let mut base = look.commit.clone();
    if last.commit != look.commit
        && let Ok(shared) = git.merge_base(&last.commit)
    {
        base = shared;
    }
    changed.extend(paths_of(&last.unresolved.changed_files));
    let wanted = match has_same_names {
        true => picked(changed.iter().cloned().collect()),
        false => Vec::new(),
    };
    let then = Snapshot::part_of_commit(now.project, &base, &wanted)?;
    let old_names = then.files().iter().map(|file| &file.path);
    changed.extend(old_names.filter(|path| now.file(path).is_none()).cloned());
    let mut pages = turn::pages_at_risk(&then, now, &changed);
    pages.extend(paths_of(&last.unresolved.pages));
    pages.sort();
    pages.dedup();

    let findings = verify(now, &base, &pages, &changed)?;
    look.unresolved = Unresolved::default();
    if !findings.is_empty() {
        look.unresolved.pages = findings.iter().map(|own| own.subject.clone()).collect();
        look.unresolved.changed_files = changed.iter().map(RepoPath::to_string).collect();
    }
    Ok(CheckedTurn {
        pages,
        findings,
        switched_history: base != last.commit,
    })
}

/// What the `changed` files made wrong on these pages since `commit`.
fn verify(
    now: &Snapshot<'_>,
    commit: &str,
    pages: &[RepoPath],
    changed: &BTreeSet<RepoPath>,
) -> Result<Vec<Finding>> {
    let mut pages = pages.to_vec();
    pages.retain(|page| now.file(page).is_some());
    if pages.is_empty() {
        return Ok(Vec::new());
    }
    let options = gate::Options {
        gate: GateOptions {
            since: Some(commit.to_owned()),
            ..GateOptions::default()
        },
        documents: documents::Options {
            paths: pages,
            changed: Some(changed.clone()),
            ..documents::Options::default()
        },
        ..gate::Options::default()
    };
    match gate::verify(now.project, Group::References, &options) {
        Ok(verdict) => Ok(verdict.findings),
        // The pages are all excluded.
        Err(error) if error.code == ErrorCode::NoDocuments => Ok(Vec::new()),
        Err(error) => Err(error),
    }
}

fn paths_of(names: &BTreeSet<String>) -> impl Iterator<Item = RepoPath> {
    names.iter().map(|name| RepoPath::known(name))
}
