//! Records what a page was written against: its writer says that the page holds as things are now.

use serde::Serialize;

use super::ledgers::{Logged, Note};
use super::session::{OpenPage, Session, change_pages};
use crate::core::error::{Error, ErrorCode, Result};
use crate::core::path::RepoPath;
use crate::repo::clock;
use crate::repo::history::History;
use crate::repo::others::OtherRepositories;
use crate::repo::project::Project;
use crate::vault::format::index::Record;
use crate::vault::format::log::{Action, LogEntry};
use crate::vault::format::{Commit, Fingerprint, Key, PageStatus};
use crate::vault::monitored::{Monitor, unmatched};
use crate::vault::stamped::StampedPage;

#[derive(Clone, Copy)]
pub enum StampBy {
    Content,
    Commit,
}

#[derive(Serialize)]
pub struct Stamped {
    pub page: RepoPath,
    pub fingerprint: String,
    pub changed: bool,
    /// A source was edited since the last stamp, which this one hides from the check.
    #[serde(skip)]
    pub accepts_edit: bool,
}

pub fn stamp(project: &Project, pages: &[RepoPath], by: StampBy) -> Result<Vec<Stamped>> {
    let mut changes = change_pages(project, pages, |session, page| {
        stamp_page(session, page, by)
    })?;
    for stamped in &mut changes.results {
        stamped.changed |= changes.changed.contains(&stamped.page);
    }
    Ok(changes.results)
}

fn stamp_page(session: &mut Session<'_>, mut page: OpenPage, by: StampBy) -> Result<Stamped> {
    let status = status_after(&page)?;
    // An outdated page monitors nothing, but this one is current again.
    page.stamp.read_monitored(&page.header);
    let fingerprint = new_fingerprint(session, &page.stamp, by)?;
    let earlier = page.stamp.fingerprint.as_ref();
    let accepts_edit = earlier.is_some_and(|earlier| fingerprint.has_edited_source(earlier));
    let text = page.with_fields(&[
        (Key::Fingerprint, &fingerprint.to_string()),
        (Key::Status, &status),
    ]);

    let vault = &page.stamp.vault;
    let path = &page.file.path;
    let record = Record {
        title: page.title().to_owned(),
        old_path: path.clone(),
        path: path.clone(),
        status: PageStatus::parse(&status),
        fingerprint: fingerprint.short(),
        sources: page.source_list(),
        today: clock::today(),
    };
    let entry = LogEntry {
        action: Action::Stamp,
        today: record.today,
        title: record.title.clone(),
        words: log_words(vault.inner_path(path), &record, accepts_edit),
    };
    let changed = text != page.file.page.source.text;
    let logged = if changed {
        session.write(path, &text, page.file.encoding)?;
        Logged::Always
    } else {
        Logged::IfTheIndexChanges
    };
    let note = Note {
        record,
        entry,
        logged,
    };
    session.note(vault, note);
    Ok(Stamped {
        page: path.clone(),
        fingerprint: fingerprint.short(),
        changed,
        accepts_edit,
    })
}

/// A status such as `Draft` is its writer's, and stays as it is written.
fn status_after(page: &OpenPage) -> Result<String> {
    let current = PageStatus::Current.to_string();
    if page.stamp.status == PageStatus::Outdated {
        return Ok(current);
    }
    if page.header.is_record() {
        return Err(Error::new(
            ErrorCode::Refused,
            format!(
                "`{}` is disputed or archived, so it is a record",
                page.file.path
            ),
            "settle that and set `Status: Current`, then stamp it",
        ));
    }
    Ok(page
        .header
        .value(Key::Status)
        .map_or(current, str::to_owned))
}

fn log_words(path: &str, record: &Record, accepts_edit: bool) -> String {
    let mut words = path.to_owned();
    if !record.sources.is_empty() {
        words += &format!(" from {}", record.sources);
    }
    words += &format!(" at {}", record.fingerprint);
    if accepts_edit {
        words += ", accepting an edited source";
    }
    words
}

fn refusal(stamp: &StampedPage, why: &str, hint: &str) -> Error {
    let message = format!("cannot stamp `{}`: {why}", stamp.page);
    Error::new(ErrorCode::Refused, message, hint)
}

fn new_fingerprint(session: &Session<'_>, stamp: &StampedPage, by: StampBy) -> Result<Fingerprint> {
    if let Some(name) = stamp.repository() {
        let why = format!("it follows the repository `{name}`");
        let hint = "write that repository's commit into its fingerprint";
        return Err(refusal(stamp, &why, hint));
    }
    let mut paths = stamp.monitored.iter();
    if let Some(path) = paths.find(|path| path.matches_nothing(session.scope)) {
        let finding = unmatched(stamp, path);
        return Err(refusal(stamp, &finding.detail, &finding.help));
    }
    let monitor = Monitor {
        scope: session.scope,
        merge_base: None,
        history: &History::before(session.scope.snapshot),
        sources: &session.sources,
        others: &OtherRepositories::default(),
    };
    match by {
        StampBy::Content => monitor
            .content_fingerprint(stamp)
            .map_err(|cause| refusal(stamp, &cause.to_string(), &cause.remedy())),
        StampBy::Commit => commit_fingerprint(&monitor, stamp),
    }
}

/// HEAD, if the page would pass the check with that for its fingerprint.
fn commit_fingerprint(monitor: &Monitor<'_>, stamp: &StampedPage) -> Result<Fingerprint> {
    let hint = "commit first, or leave out --git";
    let project = monitor.scope.snapshot.project;
    let Some(head) = project.require_git("--git")?.commit("HEAD") else {
        return Err(refusal(stamp, "nothing is committed yet", hint));
    };
    let fingerprint = Fingerprint::Commit(Commit {
        repository: None,
        id: format!("{head:.12}"),
    });
    let trial = StampedPage {
        fingerprint: Some(fingerprint.clone()),
        ..stamp.clone()
    };
    if !monitor.check(&[trial]).is_empty() {
        let why = "changes to its monitored paths or sources are not committed";
        return Err(refusal(stamp, why, hint));
    }
    Ok(fingerprint)
}
