//! The references that an agent's turn broke.
//!
//! Each hook notes the commit and the time. The next one checks, against that commit, only the
//! pages that the files touched since then can have made wrong.

use std::collections::BTreeSet;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::host::Event;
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
    /// The pages and references that have been told, and were still wrong when last checked.
    told: BTreeSet<(String, String)>,
}

/// Those that were not told before.
pub(super) fn broken_in_turn(project: &Project, event: Event) -> Result<Vec<Finding>> {
    let Some(commit) = project.git.as_ref().and_then(|git| git.commit("HEAD")) else {
        return Ok(Vec::new());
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
        told: last.told.clone(),
    };
    // It is stored first, so that a check which runs out of time is not tried after every turn.
    // Should storing fail, the same things are only said again.
    let _ = state.store(LAST_LOOK, &look, Durability::Cache);
    if event == Event::Start {
        return Ok(Vec::new());
    }

    let (pages, mut findings) = check(&now, &last, &look)?;
    look.told
        .retain(|(page, _)| !pages.contains(&RepoPath::known(page)));
    look.told
        .extend(findings.iter().filter_map(page_and_reference));
    if look.told != last.told {
        let _ = state.store(LAST_LOOK, &look, Durability::Cache);
    }
    findings.retain(|own| page_and_reference(own).is_some_and(|key| !last.told.contains(&key)));
    Ok(findings)
}

/// The pages that were checked, and what is wrong on them.
fn check(now: &Snapshot<'_>, last: &Look, look: &Look) -> Result<(Vec<RepoPath>, Vec<Finding>)> {
    let touched = now
        .files()
        .par_iter()
        .filter(|file| now.changed_after(file, last.time));
    let mut changed: BTreeSet<RepoPath> = touched.map(|file| file.path.clone()).collect();
    let has_same_names = look.listing == last.listing;
    if changed.is_empty() && has_same_names {
        return Ok(Default::default());
    }
    // After a switch to another line of history, the differences are not the agent's doing.
    let git = now.project.require_git("history")?;
    if last.commit != look.commit
        && git.merge_base(&last.commit).ok().as_ref() != Some(&last.commit)
    {
        return Ok(Default::default());
    }
    let wanted = match has_same_names {
        true => picked(changed.iter().cloned().collect()),
        false => Vec::new(),
    };
    let then = Snapshot::part_of_commit(now.project, &last.commit, &wanted)?;
    let old_names = then.files().iter().map(|file| &file.path);
    changed.extend(old_names.filter(|path| now.file(path).is_none()).cloned());
    let pages = turn::pages_at_risk(&then, now, &changed);
    if pages.is_empty() {
        return Ok(Default::default());
    }

    let options = gate::Options {
        gate: GateOptions {
            since: Some(last.commit.clone()),
            ..GateOptions::default()
        },
        documents: documents::Options {
            paths: pages.clone(),
            changed: Some(changed),
            ..documents::Options::default()
        },
        ..gate::Options::default()
    };
    match gate::verify(now.project, Group::References, &options) {
        Ok(verdict) => Ok((pages, verdict.findings)),
        // The pages are all excluded.
        Err(error) if error.code == ErrorCode::NoDocuments => Ok(Default::default()),
        Err(error) => Err(error),
    }
}

fn page_and_reference(finding: &Finding) -> Option<(String, String)> {
    let reference = finding.reference.as_ref()?;
    Some((finding.subject.clone(), reference.spelling.clone()))
}
