//! Brings a vault's index and log up to date with the pages of a session.
//!
//! Both grow with the vault, so they are read for all pages together and not for each.

use std::collections::BTreeSet;

use super::init::{NEW_INDEX, NEW_LOG};
use super::session::Session;
use crate::core::error::Result;
use crate::core::path::RepoPath;
use crate::vault::format::index::Record;
use crate::vault::format::log::{Log, LogEntry};
use crate::vault::index;
use crate::vault::layout::Vault;

/// What the index and the log are to say about one page.
pub(super) struct Note {
    pub record: Record,
    pub entry: LogEntry,
    pub logged: Logged,
}

#[derive(Clone, Copy)]
pub(super) enum Logged {
    Always,
    /// The page itself is as it was.
    IfTheIndexChanges,
    /// An interrupted run may have got that far.
    UnlessItIsThere,
}

/// Returns the pages that were logged.
pub(super) fn update(
    session: &mut Session<'_>,
    vault: &Vault,
    notes: &[Note],
) -> Result<Vec<RepoPath>> {
    let relisted = update_index(session, vault, notes)?;
    let mut due = Vec::new();
    for note in notes {
        let is_idle = matches!(note.logged, Logged::IfTheIndexChanges)
            && !relisted.contains(&note.record.old_path);
        if !is_idle {
            due.push(note);
        }
    }
    if !due.is_empty() {
        update_log(session, vault, &due)?;
    }
    let pages = due.iter().map(|note| note.record.old_path.clone());
    Ok(pages.collect())
}

/// Returns the pages whose line changed.
fn update_index<'n>(
    session: &mut Session<'_>,
    vault: &Vault,
    notes: &'n [Note],
) -> Result<BTreeSet<&'n RepoPath>> {
    let mut relisted = BTreeSet::new();
    let mut records: Vec<&Record> = notes.iter().map(|note| &note.record).collect();
    // Each pass settles the first record at least, and nearly always all of them.
    while !records.is_empty() {
        let file = session.open_or_start(vault, &NEW_INDEX)?;
        let index = index::read(&session.sources, vault, &file.path, &file.page);
        let update = index.with_records(&records);
        if !update.changed.is_empty() {
            session.write(&file.path, &update.text, file.encoding)?;
        }
        relisted.extend(update.changed.into_iter().map(|record| &record.old_path));
        records = update.put_off;
    }
    Ok(relisted)
}

fn update_log(session: &mut Session<'_>, vault: &Vault, notes: &[&Note]) -> Result<()> {
    let file = session.open_or_start(vault, &NEW_LOG)?;
    let mut log = Log::read(&file.page);
    for note in notes {
        let is_there = matches!(note.logged, Logged::UnlessItIsThere) && log.has(&note.entry);
        if !is_there {
            log.append(&note.entry);
        }
    }
    session.write(&file.path, &log.text, file.encoding)
}
