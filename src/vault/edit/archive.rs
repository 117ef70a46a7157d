//! Moves a page to `archive/`, where it is a record and claims nothing.
//!
//! The page is removed last, so a run that was interrupted is finished by running it again.

use serde::Serialize;

use super::ledgers::{Logged, Note};
use super::session::{OpenPage, Session, change_pages};
use crate::core::error::{Error, ErrorCode, Result};
use crate::core::path::RepoPath;
use crate::core::text::one_line;
use crate::repo::clock;
use crate::repo::project::Project;
use crate::vault::format::index::Record;
use crate::vault::format::log::{Action, LogEntry};
use crate::vault::format::{Key, PageStatus};

const MAX_REASON_CHARACTERS: usize = 2000;

#[derive(Serialize)]
pub struct Archived {
    pub page: RepoPath,
    pub archived_as: RepoPath,
    /// Always true. It is there so that programs can read this like the result of `stamp`.
    changed: bool,
}

pub fn archive(
    project: &Project,
    pages: &[RepoPath],
    status: &PageStatus,
    reason: &str,
) -> Result<Vec<Archived>> {
    let reason = one_line(reason, MAX_REASON_CHARACTERS);
    let changes = change_pages(project, pages, |session, page| {
        archive_page(session, &page, status, &reason)
    })?;
    Ok(changes.results)
}

fn archive_page(
    session: &mut Session<'_>,
    page: &OpenPage,
    status: &PageStatus,
    reason: &str,
) -> Result<Archived> {
    let vault = &page.stamp.vault;
    let path = &page.file.path;
    let inner_path = vault.inner_path(path);
    let target = vault.archived_path(path);
    let reason = match page.header.value(Key::Reason) {
        Some(earlier) => format!("{earlier}; {reason}"),
        None => reason.to_owned(),
    };
    let text = page.with_fields(&[(Key::Status, &status.to_string()), (Key::Reason, &reason)]);
    let logged = if was_interrupted(session, &target, &text)? {
        Logged::UnlessItIsThere
    } else {
        Logged::Always
    };

    let fingerprint = page.header.value(Key::Fingerprint).unwrap_or_default();
    let record = Record {
        title: page.title().to_owned(),
        old_path: path.clone(),
        path: target.clone(),
        status: status.clone(),
        fingerprint: fingerprint.split(' ').next().unwrap_or_default().to_owned(),
        sources: page.source_list(),
        today: clock::today(),
    };
    let entry = LogEntry {
        action: Action::Archive,
        today: record.today,
        title: record.title.clone(),
        words: format!("{inner_path}: {status}, {reason}"),
    };
    let note = Note {
        record,
        entry,
        logged,
    };
    session.note(vault, note);
    session.write(&target, &text, page.file.encoding)?;
    session.remove(path);
    Ok(Archived {
        page: path.clone(),
        archived_as: target,
        changed: true,
    })
}

/// The same text in the archive is the trace of an earlier run. Anything else there is refused.
fn was_interrupted(session: &Session<'_>, target: &RepoPath, text: &str) -> Result<bool> {
    if !session.has(target) {
        return Ok(false);
    }
    match session.open(target) {
        Ok(there) if there.page.source.text == text => Ok(true),
        _ => Err(Error::new(
            ErrorCode::Refused,
            format!("`{target}` exists, and an archive loses nothing"),
            "rename one of the two first",
        )),
    }
}
