//! Which old file declared a name, and when it stopped. Only the files in which `sightings` saw the
//! name are parsed.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::OnceLock;

use super::renaming::{self, FileText};
use super::sightings::{Name, Sighting, Sightings};
use super::{Loss, MAX_OLD_BYTES, Question, Removal, elsewhere};
use crate::core::memo::Memo;
use crate::core::path::RepoPath;
use crate::core::text;
use crate::evidence::renames::steps::file_renamed_in;
use crate::references::mentions::Kind;
use crate::references::readings;
use crate::references::search::is_source;
use crate::references::standing::is_foreign;
use crate::repo::git::ObjectId;
use crate::repo::history::timeline::{Change, FileHistory, Timeline};
use crate::syntax::declarations::{Declarations, Declared, may_declare};

/// How many times over a declaration is followed to another file, and among how many.
const MAX_MOVES: usize = 10;
const MAX_HEIRS: usize = 40;

pub(super) struct NameHistory<'t> {
    timeline: &'t Timeline<'t>,
    sightings: Sightings<'t>,
    parsed: Memo<ObjectId, Declarations>,
    /// For each name that was seen, the step at which it went.
    ends: BTreeMap<Name<'t>, OnceLock<Option<(usize, Loss)>>>,
}

/// A file that declares a name once a step is made.
#[derive(Clone, Copy)]
struct Declarer<'t> {
    file: &'t FileHistory,
    step: usize,
    declared: Declared,
}

impl<'t> NameHistory<'t> {
    pub fn new(
        timeline: &'t Timeline<'t>,
        questions: &'t BTreeSet<Question>,
        may_differ: &dyn Fn(&RepoPath) -> bool,
    ) -> Self {
        let wanted: BTreeSet<Name<'t>> = questions.iter().filter_map(name_in).collect();
        let mut files: Vec<&FileHistory> = Vec::new();
        if !wanted.is_empty() {
            files.extend(timeline.files().iter().filter(|FileHistory { path, .. }| {
                may_differ(path) && may_declare(path) && is_source(path) && !is_foreign(path)
            }));
        }
        let sightings = Sightings::search(timeline, &files, &wanted);
        Self {
            timeline,
            ends: sightings
                .by_name
                .keys()
                .map(|name| (*name, OnceLock::new()))
                .collect(),
            sightings,
            parsed: Memo::default(),
        }
    }

    /// How many old versions this clone lacks.
    pub fn missing(&self) -> usize {
        self.sightings.missing
    }

    /// `was_named` says whether the page had it before a step.
    pub fn loss(
        &self,
        text: &'t str,
        kind: Kind,
        was_named: impl Fn(usize) -> bool,
    ) -> Option<Loss> {
        let name = Name { text, kind };
        let end = self.ends.get(&name)?.get_or_init(|| {
            let mut sightings = self.sightings.by_name.get(&name)?.iter();
            let Some(declarer) = sightings.find_map(|seen| self.declarer_in(seen, name)) else {
                log::debug!("`{text}` occurs in history, but was not declared there");
                return None;
            };
            self.follow_to_its_end(declarer, name)
        });
        let (step, loss) = end.as_ref()?;
        was_named(*step).then(|| loss.clone())
    }

    fn declarer_in(&self, seen: &Sighting<'t>, name: Name<'_>) -> Option<Declarer<'t>> {
        self.declarer(seen.file, seen.best_step, name)
            .or_else(|| self.declarer(seen.file, seen.first_step, name))
    }

    fn declarer(&self, file: &'t FileHistory, step: usize, name: Name<'_>) -> Option<Declarer<'t>> {
        let object = file.after(step)?;
        let parsed = self.parsed.get(object, || {
            let bytes = self.read(Some(object)).unwrap_or_default();
            Declarations::read(&file.path, &text::decode(&bytes))
        });
        Some(Declarer {
            file,
            step,
            declared: readings::declared(name.text, name.kind, &file.path, &parsed)?,
        })
    }

    /// The step at which the name went. `None` if it may only have left the repository.
    fn follow_to_its_end(
        &self,
        mut declarer: Declarer<'t>,
        name: Name<'_>,
    ) -> Option<(usize, Loss)> {
        let trace = trace_of(name, &self.read(declarer.file.after(declarer.step))?);
        let mut step = self.first_without(declarer, trace);
        for _ in 0..MAX_MOVES {
            let Some(heir) = self.heir(declarer.file, step, name) else {
                break;
            };
            declarer = heir;
            step = self.first_without(declarer, trace);
        }
        Some((step, self.loss_at(step, declarer, name, trace)?))
    }

    fn loss_at(
        &self,
        step: usize,
        declarer: Declarer<'t>,
        name: Name<'_>,
        trace: Name<'_>,
    ) -> Option<Loss> {
        let Declarer { file, declared, .. } = declarer;
        let mut loss = Loss::of(file.path.clone(), Some(declared));
        let has = |bytes: &[u8]| readings::is_in(trace.text, trace.kind, bytes);
        let Some(remover) = self.timeline.remover(step, &file.path, MAX_OLD_BYTES, has) else {
            return Some(loss);
        };
        let mut may_live_elsewhere = elsewhere::is_long_gone(self.timeline, step, remover.day)
            || (declared != Declared::Task && elsewhere::is_said_to_move(&remover));

        let file_after = match file.after(step) {
            Some(_) => Some(file),
            None => file_renamed_in(self.timeline, file, step),
        };
        if let Some(file_after) = file_after
            && let Some(old) = self.read(file.before(step))
            && let Some(new) = self.read(file_after.after(step))
        {
            may_live_elsewhere |= elsewhere::is_handed_over(self.timeline, step, &old, &new);
            let old = FileText::new(&file.path, &old);
            let new = FileText::new(&file_after.path, &new);
            loss.successor = renaming::successor(name.text, name.kind, &old, &new);
        }
        if may_live_elsewhere && loss.successor.is_none() {
            log::debug!("`{}` may have gone to another package", name.text);
            return None;
        }
        loss.removal = Some(Removal::from(remover));
        Some(loss)
    }

    /// The versions after a sighting were not all searched.
    fn first_without(&self, declarer: Declarer<'_>, trace: Name<'_>) -> usize {
        let versions = &declarer.file.versions;
        let later = &versions[versions.partition_point(|version| version.step <= declarer.step)..];
        let with = later.partition_point(|version| self.has(version.object, trace));
        later
            .get(with)
            .map_or(self.timeline.next_step(), |version| version.step)
    }

    /// Another file that declares the name after the step in which this one lost it.
    fn heir(&self, file: &FileHistory, step: usize, name: Name<'_>) -> Option<Declarer<'t>> {
        let mut changed: Vec<Change<'t>> = self.timeline.changes_in(step).collect();
        changed.retain(|own| {
            own.after.is_some() && own.file.path.extension() == file.path.extension()
        });
        // Namesakes first, and then new files.
        changed.sort_by_key(|own| {
            (
                own.file.path.name() != file.path.name(),
                own.before.is_some(),
            )
        });
        let suspects = changed.iter().take(MAX_HEIRS);
        let mut holders = suspects.filter(|change| self.has(change.after, name));
        holders.find_map(|change| self.declarer(change.file, step, name))
    }

    fn has(&self, object: Option<ObjectId>, name: Name<'_>) -> bool {
        let bytes = self.read(object);
        bytes.is_some_and(|bytes| readings::is_in(name.text, name.kind, &bytes))
    }

    fn read(&self, object: Option<ObjectId>) -> Option<Vec<u8>> {
        self.timeline.read(object?, MAX_OLD_BYTES).ok()
    }
}

/// What shows that a file still has the name. Where a flag is spelled out, the variable that takes
/// its value does not.
fn trace_of<'n>(name: Name<'n>, declaring: &[u8]) -> Name<'n> {
    let spelled_out = Name {
        text: name.text.trim_start_matches('-'),
        kind: Kind::Name,
    };
    match name.kind {
        Kind::Flag if readings::is_in(spelled_out.text, Kind::Name, declaring) => spelled_out,
        _ => name,
    }
}

fn name_in(question: &Question) -> Option<Name<'_>> {
    match question {
        Question::Mention { text, kind, .. } if !matches!(kind, Kind::Path | Kind::Module) => {
            Some(Name { text, kind: *kind })
        }
        _ => None,
    }
}
