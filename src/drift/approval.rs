//! How an owner approves that an entry is retired, removed or narrowed.
//!
//! Every confirmation in a 1.2 registry notes the settings that it was made under. One that a change
//! adds, for the settings that the change gives the entry, approves them. It approves nothing later,
//! since by then it is no longer new.

use super::amendment::{self, Amendment};
use super::confirmation::ConfirmedEntry;
use crate::confirm::flow::{self, Confirmable, Confirmed, Decider, Request, Signature, Write};
use crate::confirm::record::{self, Record};
use crate::confirm::review::Review;
use crate::core::error::Result;
use crate::core::path::RepoPath;
use crate::core::source::Source;
use crate::core::wording::shell_word;
use crate::evidence::digest::{Digest, Scope};
use crate::registry::workspace::ProjectState;
use crate::registry::{Entry, Field, Registry};
use crate::repo::history::History;
use crate::repo::snapshot::Snapshot;

/// The fields that decide how much an entry holds to account.
const SETTINGS: [Field; 9] = [
    Field::Kind,
    Field::Location,
    Field::DriftStrategy,
    Field::Interface,
    Field::IgnoreAdditions,
    Field::Watch,
    Field::DriftCheck,
    Field::ReviewDays,
    Field::Severity,
];
/// How many earlier registries are searched for an id that is gone.
const MAX_EARLIER_REGISTRIES: usize = 30;

/// An entry's settings on one line, for its owner to read in the pull request. `None` is an entry
/// that was removed.
pub fn declared(entry: Option<&Entry>) -> String {
    match entry {
        None => "removed".into(),
        Some(entry) if entry.is_superseded() => "superseded".into(),
        Some(entry) => {
            let json = entry.to_json();
            let given = SETTINGS
                .iter()
                .filter(|field| !json[field.as_str()].is_null());
            let mut pairs: Vec<String> = given
                .map(|field| format!("{field}={}", json[field.as_str()]))
                .collect();
            // Only an id with a colon can be another repository's, and so hold the entry to more.
            let upstream = entry
                .needs()
                .into_iter()
                .filter(|(_, id)| id.value.contains(':'));
            pairs.extend(upstream.map(|(relation, id)| format!("{relation}={}", id.value)));
            pairs.join(" ")
        }
    }
}

pub(super) enum Approval {
    Given,
    /// The command that gives it. `None` in a registry whose format has no approvals.
    Wanted(Option<String>),
}

pub(super) fn of(id: &str, now: ProjectState<'_>, base: &Scope<'_>) -> Approval {
    if !now.registry.settings.is_format_1_2 {
        return Approval::Wanted(None);
    }
    let approving = files_that_approve(id, &declared(now.registry.find(id)), now.scope.snapshot);
    let is_new = |path: &RepoPath| match base.snapshot.file(path) {
        // Only the record is ever rewritten.
        Some(_) => *path == record::path_for(id) && !now.scope.has_same_file(base, path),
        None => true,
    };
    if approving.iter().any(is_new) {
        return Approval::Given;
    }
    // After an old approval of the same settings, a plain `confirm` might see nothing to do.
    let renew = if approving.is_empty() { "" } else { "--renew " };
    Approval::Wanted(Some(format!("sot confirm {renew}{}", shell_word(id))))
}

/// A damaged file approves nothing.
fn files_that_approve(id: &str, settings: &str, snapshot: &Snapshot<'_>) -> Vec<RepoPath> {
    let mut amendments = amendment::read_all(snapshot, id).unwrap_or_default();
    amendments.retain(|file| file.record.content.declared == settings);
    let mut paths: Vec<RepoPath> = amendments.into_iter().map(|file| file.path).collect();
    let path = record::path_for(id);
    if let Some(Ok(record)) = Record::<ConfirmedEntry>::read(snapshot, &path)
        && record.content.declared.as_deref() == Some(settings)
    {
        paths.push(path);
    }
    paths
}

/// An entry that is superseded, or that the registry no longer has.
pub struct Retired<'a> {
    id: &'a str,
    entry: Option<&'a Entry>,
    snapshot: &'a Snapshot<'a>,
}

impl<'a> Retired<'a> {
    /// `None` if the entry is live, or never was.
    pub fn named(id: &'a str, snapshot: &'a Snapshot<'a>, registry: &'a Registry) -> Option<Self> {
        let entry = registry.find(id);
        let is_retired = match entry {
            Some(entry) => entry.is_superseded(),
            None => once_existed(id, snapshot),
        };
        is_retired.then_some(Self {
            id,
            entry,
            snapshot,
        })
    }

    pub fn approve_all(
        retired: &[Self],
        request: &Request,
        decider: &mut dyn Decider,
    ) -> Result<Vec<Confirmed>> {
        match retired.first() {
            Some(first) => flow::confirm(first.snapshot.project, retired, request, decider),
            None => Ok(Vec::new()),
        }
    }
}

fn once_existed(id: &str, snapshot: &Snapshot<'_>) -> bool {
    if snapshot.file(&record::path_for(id)).is_some() || !amendment::paths(snapshot, id).is_empty()
    {
        return true;
    }
    let history = History::before(snapshot);
    let path = snapshot.project.registry_path();
    let mut earlier = history.versions(&path).take(MAX_EARLIER_REGISTRIES);
    earlier.any(|bytes| {
        Registry::salvage(Source::decode(path.as_str(), &bytes))
            .is_some_and(|registry| registry.find(id).is_some())
    })
}

impl Confirmable for Retired<'_> {
    type Content = ConfirmedEntry;

    fn name(&self) -> &str {
        self.id
    }

    fn record_path(&self) -> RepoPath {
        record::path_for(self.id)
    }

    fn digest(&self) -> Result<Option<Digest>> {
        Ok(None)
    }

    fn is_settled_by(&self, _: Option<&Record<ConfirmedEntry>>) -> bool {
        let amendments = amendment::read_all(self.snapshot, self.id).unwrap_or_default();
        amendments
            .last()
            .is_some_and(|last| last.record.content.declared == declared(self.entry))
    }

    fn review(&self) -> Review {
        Review {
            id: self.id.to_owned(),
            location: self
                .entry
                .and_then(Entry::location)
                .unwrap_or_default()
                .to_owned(),
            description: self.entry.and_then(Entry::description).map(str::to_owned),
            owner: self.entry.and_then(Entry::owner).map(str::to_owned),
            headline: format!("it is {}; confirming approves that", declared(self.entry)),
            ..Review::default()
        }
    }

    fn warnings(&self) -> Vec<String> {
        Vec::new()
    }

    fn accept(&self, signature: &Signature<'_>) -> Result<Vec<Write>> {
        let earlier = amendment::read_all(self.snapshot, self.id).unwrap_or_default();
        let step = amendment::next_step(&earlier);
        let text = signature.sign(Amendment {
            id: self.id.to_owned(),
            step,
            declared: declared(self.entry),
            ..Amendment::default()
        })?;
        let mut writes = vec![Write::new(amendment::path_for(self.id, step, &text), text)];
        // The record of an entry that is gone would be an orphan.
        if self.entry.is_none() {
            let record = self
                .snapshot
                .file(&self.record_path())
                .map(|file| file.path.clone());
            let old = amendment::paths(self.snapshot, self.id)
                .into_iter()
                .chain(record);
            writes.extend(old.map(Write::removal));
        }
        Ok(writes)
    }
}
