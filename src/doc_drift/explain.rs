//! Turns a doc's changed files into findings, and says why each matters.

use std::collections::BTreeSet;

use foldhash::HashMap;

use crate::core::check::Check;
use crate::core::finding::{Finding, FindingKind};
use crate::core::hash::Hash;
use crate::core::lead::Lead;
use crate::core::path::RepoPath;
use crate::core::source::Place;
use crate::core::wording::{shell_word, some_of};
use crate::evidence::renames::{Lost, Memory, Renames};
use crate::evidence::{ChangeKind, Comparer, Difference, FileChange};
use crate::references::change::{Losses, Suspicion};
use crate::repo::history::History;
use crate::repo::snapshot::{Snapshot, View};

/// What happened to a covered file.
enum Event {
    Added,
    Edited,
    Deleted,
    Renamed(RepoPath),
    /// It is still on disk, but no longer counts.
    OutOfSight,
}

/// What is read here only sharpens a finding that is made anyway. So where a text cannot be read,
/// the finding is simply the plain one.
pub(super) struct Explainer<'s> {
    snapshot: &'s Snapshot<'s>,
    /// The merge base, in a pull request.
    then: Option<&'s Snapshot<'s>>,
    history: &'s History<'s>,
    pub comparer: &'s Comparer<'s>,
    losses: Losses<'s>,
}

/// A finding, before it is known whether what the doc names is gone from the whole project.
pub(super) struct Draft {
    finding: Finding,
    /// What happened to the file.
    event: String,
    suspicions: Vec<Suspicion>,
}

impl From<Finding> for Draft {
    fn from(finding: Finding) -> Self {
        Self {
            finding,
            event: String::new(),
            suspicions: Vec::new(),
        }
    }
}

pub(super) fn drift(doc: &RepoPath, detail: String) -> Finding {
    let help = format!(
        "update the doc, or if it still holds run `sot confirm --doc {}`",
        shell_word(doc)
    );
    Finding::warning(Check::DocDrift, doc.as_str(), detail)
        .at(Place::file(doc.as_str()))
        .help(help)
}

impl Event {
    fn in_words(&self) -> String {
        match self {
            Self::Added => "was added".into(),
            Self::Edited => "changed".into(),
            Self::Deleted => "was deleted".into(),
            Self::Renamed(new) => format!("was renamed to `{new}`"),
            Self::OutOfSight => "is now ignored or excluded".into(),
        }
    }

    /// In aim-sot's form.
    fn trigger(&self, path: &RepoPath) -> String {
        match self {
            Self::Added => format!("{path} (Added)"),
            Self::Edited | Self::OutOfSight => format!("{path} (Modified)"),
            Self::Deleted => format!("{path} (Deleted)"),
            Self::Renamed(new) => format!("{new} (Renamed)"),
        }
    }

    fn present_path<'a>(&'a self, path: &'a RepoPath) -> &'a RepoPath {
        match self {
            Self::Renamed(new) => new,
            _ => path,
        }
    }

    fn takes_a_name_away(&self) -> bool {
        matches!(self, Self::Deleted | Self::Renamed(_))
    }
}

impl<'s> Explainer<'s> {
    pub fn new(
        snapshot: &'s Snapshot<'s>,
        then: Option<&'s Snapshot<'s>>,
        history: &'s History<'s>,
        comparer: &'s Comparer<'s>,
    ) -> Self {
        Self {
            snapshot,
            then,
            history,
            comparer,
            losses: Losses::new(snapshot),
        }
    }

    /// A draft for each of `files`, which are among those of `difference`.
    pub fn drafts(
        &self,
        doc: &RepoPath,
        difference: &Difference,
        files: &[&FileChange],
    ) -> Vec<Draft> {
        let events = self.events(files).into_iter();
        let mut drafts: Vec<Draft> = events
            .map(|(file, event)| self.draft(doc, difference, file, &event))
            .collect();
        drafts.sort_by(|a, b| a.finding.trigger.cmp(&b.finding.trigger));
        drafts
    }

    /// The findings of each doc. The project is searched once for the names of all.
    pub fn finish(&self, mut drafts: Vec<Vec<Draft>>) -> Vec<Vec<Finding>> {
        let suspicions = drafts
            .iter_mut()
            .flatten()
            .map(|draft| &mut draft.suspicions);
        self.losses.keep_gone(suspicions.collect());
        let finish = |own: Vec<Draft>| own.into_iter().map(Draft::finish).collect();
        drafts.into_iter().map(finish).collect()
    }

    /// A file that was removed and the one that it became are one event.
    fn events<'f>(&self, files: &[&'f FileChange]) -> Vec<(&'f FileChange, Event)> {
        let mut added: HashMap<Option<Hash>, Vec<&FileChange>> = HashMap::default();
        for file in files
            .iter()
            .rev()
            .filter(|file| file.kind == ChangeKind::Added)
        {
            added.entry(file.after).or_default().push(file);
        }
        let mut events = Vec::new();
        for &file in files {
            let event = match file.kind {
                ChangeKind::Added => continue,
                ChangeKind::Changed => Event::Edited,
                ChangeKind::Removed => match added.get_mut(&file.before).and_then(Vec::pop) {
                    Some(twin) => Event::Renamed(twin.path.clone()),
                    None if self.is_still_there(&file.path) => Event::OutOfSight,
                    None => Event::Deleted,
                },
            };
            events.push((file, event));
        }
        let new_names = self.follow_deleted(&mut events);
        let added = added.into_values().flatten();
        let added = added.filter(|file| !new_names.contains(&file.path));
        events.extend(added.map(|file| (file, Event::Added)));
        events
    }

    /// Finds those that were edited as they moved, or moved out of what the doc covers. Returns
    /// their new names.
    fn follow_deleted(&self, events: &mut [(&FileChange, Event)]) -> BTreeSet<RepoPath> {
        let deleted = events
            .iter_mut()
            .filter(|(_, event)| matches!(event, Event::Deleted));
        let (paths, events): (Vec<&RepoPath>, Vec<&mut Event>) =
            deleted.map(|(file, event)| (&file.path, event)).unzip();
        let renames = Renames::new(self.snapshot, self.history);
        let found = match self.then {
            Some(then) => renames.follow_from(then, &paths),
            None => {
                let lost = paths.iter().map(|path| Lost::new(path, Memory::Nothing));
                renames.follow_all(&Vec::from_iter(lost))
            }
        };
        for (event, new) in events.into_iter().zip(&found) {
            if let Some(new) = new {
                *event = Event::Renamed(new.clone());
            }
        }
        found.into_iter().flatten().collect()
    }

    fn is_still_there(&self, path: &RepoPath) -> bool {
        self.snapshot.file(path).is_some()
            || (self.snapshot.view == View::WorkTree && self.snapshot.project.has(path))
    }

    fn draft(
        &self,
        doc: &RepoPath,
        difference: &Difference,
        file: &FileChange,
        event: &Event,
    ) -> Draft {
        let what = format!("`{}` {}", file.path, event.in_words());
        let kind = if event.takes_a_name_away() {
            FindingKind::Removed
        } else {
            FindingKind::Changed
        };
        let version = file
            .after
            .map_or_else(|| "gone".to_owned(), |hash| hash.to_string());
        let finding = drift(doc, format!("`{doc}` may be out of date: {what}"))
            .kind(kind)
            .trigger(event.trigger(&file.path))
            .leads([Lead::file(event.present_path(&file.path))])
            .about([format!("{} {version}", file.path)]);

        let mut suspicions = Vec::new();
        if !matches!(event, Event::Added | Event::OutOfSight) {
            let old_text = || Some(self.comparer.old_text(difference, file).ok()?.bytes);
            suspicions = self.losses.suspect(doc, &file.path, file.before, old_text);
        }
        Draft {
            finding,
            event: what,
            suspicions,
        }
    }
}

impl Draft {
    fn finish(self) -> Finding {
        let Some((first, others)) = self.suspicions.split_first() else {
            return self.finding;
        };
        let also = others.iter();
        let also = also.map(|other| format!("`{}` on line {}", other.name(), other.place.line));
        let mut finding = (self.finding)
            .kind(FindingKind::Removed)
            .at(first.place.clone())
            .notes((!others.is_empty()).then(|| format!("also gone: {}", some_of(also, 5))));
        for lead in &mut finding.leads {
            *lead = Lead::lost_name(&lead.path, first.name());
        }
        let doc = &finding.subject;
        finding.detail = format!(
            "`{doc}` names `{}`, which is gone: {}",
            first.name(),
            self.event
        );
        finding.lost = self
            .suspicions
            .iter()
            .map(|lost| lost.name().to_owned())
            .collect();
        finding
    }
}
