//! The ways in which an entry can stay, and hold less to account than it did at the merge base.

use foldhash::{HashMap, HashSet};

use super::moves::{MovedPaths, meaning_of_glob};
use super::{Assessment, DriftReport};
use crate::core::budget::Budget;
use crate::core::check::Check;
use crate::core::path::RepoPath;
use crate::evidence::compare::Question;
use crate::evidence::digest::{Recipe, Target};
use crate::evidence::location::Location;
use crate::evidence::{Address, Evidence, Version};
use crate::registry::workspace::ProjectState;
use crate::registry::{Entry, Field, Registry, Relation};
use crate::syntax::anchor::Anchor;
use crate::syntax::lines::LineRange;

/// Where the merge base's locations are now, by where they were.
pub(super) type Renamed = HashMap<RepoPath, RepoPath>;

/// A field that now holds less to account than it did, and how.
pub(super) struct Narrowing {
    pub field: Field,
    pub how: String,
}

/// An entry at the merge base, and now.
pub(super) struct EntryChange<'a> {
    report: &'a DriftReport<'a>,
    base: ProjectState<'a>,
    earlier: &'a Entry,
    location: Location,
    recipe: Recipe,
    /// Where the old location's file or folder is now, or was last. `None` for a URL.
    path_now: Option<RepoPath>,
    current: &'a Assessment<'a>,
}

pub(super) fn gated_checks() -> impl Iterator<Item = Check> {
    Check::gated()
}

pub(super) fn is_lowered_for_all(check: Check, then: &Registry, now: &Registry) -> bool {
    now.severity(check, None) < then.severity(check, None)
}

impl<'a> EntryChange<'a> {
    pub fn of(
        report: &'a DriftReport<'a>,
        base: ProjectState<'a>,
        earlier: &'a Entry,
        current: &'a Assessment<'a>,
        renamed: &Renamed,
    ) -> Option<Self> {
        let typed = earlier.location()?;
        // Resolving it again at the merge base would only repeat the work, for most entries.
        let is_as_it_was = typed == current.typed_location()
            && earlier.strategy() == current.entry.strategy()
            && earlier.watch() == current.entry.watch()
            && earlier.interface() == current.entry.interface();
        let (location, recipe) = if is_as_it_was {
            (current.location.clone(), current.recipe.clone())
        } else {
            let location = base.scope.parse(typed);
            let recipe = base
                .registry
                .recipe(earlier, &base.scope.resolve(&location));
            (location, recipe)
        };
        let path_now = location
            .path()
            .map(|path| renamed.get(path).unwrap_or(path).clone());
        Some(Self {
            path_now,
            report,
            base,
            earlier,
            location,
            recipe,
            current,
        })
    }

    pub fn note_move(&self, moved: &mut MovedPaths) {
        if let Some((from, to)) = self.location.path().zip(self.current.location.path())
            && from != to
            && self.report.now.scope.named(from.clone()).is_empty()
        {
            moved.add(from, to);
        }
    }

    pub fn narrowing(&self) -> Option<Narrowing> {
        let tests = [
            (
                Field::DriftStrategy,
                Self::weaker_strategy as fn(&Self) -> Option<String>,
            ),
            (Field::Interface, Self::lost_kind_of_item),
            (Field::IgnoreAdditions, Self::ignored_additions),
            (Field::Watch, Self::lost_glob),
            (Field::Location, Self::smaller_location),
            (Field::DriftCheck, Self::lost_command),
            (Field::DependsOn, Self::lost_upstream),
            (Field::Severity, Self::lower_severity),
            (Field::ReviewDays, Self::rarer_review),
        ];
        tests.into_iter().find_map(|(field, test)| {
            Some(Narrowing {
                field,
                how: test(self)?,
            })
        })
    }

    fn weaker_strategy(&self) -> Option<String> {
        let then = self.recipe.strategy;
        let now = self.current.recipe.strategy;
        (now.strength() < then.strength())
            .then(|| format!("from {} to {}", then.name(), now.name()))
    }

    fn lost_kind_of_item(&self) -> Option<String> {
        let kept = &self.current.recipe.interface;
        let mut kinds = self.recipe.interface.iter().filter(|_| !kept.is_empty());
        let lost = kinds.find(|kind| !kept.contains(kind))?;
        Some(format!("its interface no longer counts `{}`", lost.name()))
    }

    fn ignored_additions(&self) -> Option<String> {
        let is_new = self.current.entry.ignores_additions() && !self.earlier.ignores_additions();
        is_new.then(|| "it now ignores additions".to_owned())
    }

    /// A reference to another repository holds the entry to that repository's changes.
    fn lost_upstream(&self) -> Option<String> {
        let base = self.base.registry;
        if base.settings.imports.is_empty() {
            return None;
        }
        let kept = self.current.entry.needs();
        let is_kept = |relation: Relation, id: &str| {
            let now = kept.iter().find(|(_, own)| own.value == id);
            let is_as_strict =
                now.is_some_and(|(now, _)| [relation, Relation::DerivedFrom].contains(now));
            is_as_strict && self.report.now.registry.foreign(id).is_some()
        };
        let mut earlier = self.earlier.needs().into_iter();
        let (relation, id) = earlier.find(|(relation, id)| {
            base.foreign(&id.value).is_some() && !is_kept(*relation, &id.value)
        })?;
        Some(format!(
            "its `{relation}` no longer holds it to `{}`",
            id.value
        ))
    }

    fn lost_glob(&self) -> Option<String> {
        let subject = self.current.subject();
        let base = subject
            .map(|subject| subject.base.clone())
            .unwrap_or_default();
        let old_base = subject
            .map(|subject| subject.origin_at(self.location.path()).base)
            .unwrap_or_default();
        let watch = &self.current.recipe.watch;
        let kept: HashSet<String> = watch
            .iter()
            .map(|glob| meaning_of_glob(&base, glob))
            .collect();
        let mut lost = self
            .recipe
            .watch
            .iter()
            .filter(|glob| !watch.contains(glob));
        let glob = lost.find(|glob| !kept.contains(&meaning_of_glob(&old_base, glob)))?;
        Some(format!("`{glob}` is no longer watched"))
    }

    /// Something that is still there, and that the entry covered and no longer does.
    fn smaller_location(&self) -> Option<String> {
        if self.location == self.current.location {
            return None;
        }
        let path = self.path_now.as_ref()?;
        let left_behind = match self.location.anchor() {
            None => format!("all of `{}`", self.file_left_behind(path)?),
            Some(anchor) if self.leaves_part_behind(path, anchor) => format!("`{path}#{anchor}`"),
            Some(_) => return None,
        };
        Some(format!("it no longer covers {left_behind}"))
    }

    fn file_left_behind(&self, path_now: &RepoPath) -> Option<&'a RepoPath> {
        let old_path = self.location.path()?;
        let current = &self.current.location;
        for file in self.report.now.scope.named(path_now.clone()) {
            let old_name = match file.path.below(path_now) {
                Some(rest) => old_path.join(rest)?,
                None => file.path.clone(),
            };
            let is_still_covered = current.anchor().is_none() && current.covers(&file.path);
            if self.location.covers(&old_name) && !is_still_covered {
                return Some(&file.path);
            }
        }
        None
    }

    fn leaves_part_behind(&self, path_now: &RepoPath, anchor: &Anchor) -> bool {
        let scope = self.report.now.scope;
        let current = &self.current.location;
        if scope.snapshot.file(path_now).is_none()
            || (current.anchor().is_none() && current.covers(path_now))
        {
            return false;
        }
        let location = Location::Anchored(path_now.clone(), anchor.clone());
        let lines = match (anchor, scope.resolve(&location)) {
            (Anchor::Lines(_), _) => self.follow_lines(location),
            (Anchor::Name(_), Target::Part(_, part)) => Some(part.selection.lines),
            // It was renamed, or taken to another file.
            (Anchor::Name(_), Target::NoSuchPart(miss)) => return miss.unparsed,
            (Anchor::Name(_), _) => None,
        };
        match (lines, &self.current.target) {
            (Some(old), Target::Part(file, new)) => {
                let new = new.selection.lines;
                file.path != *path_now || old.first < new.first || new.last < old.last
            }
            _ => true,
        }
    }

    /// Where the lines that the entry's old numbers named are now, in their file.
    fn follow_lines(&self, location: Location) -> Option<LineRange> {
        let address_of = |location| Address::Location {
            location,
            recipe: self.recipe.clone(),
        };
        let evidence = Evidence::at(address_of(location), self.report.now.scope);
        let version = Version::AsIn {
            scope: self.base.scope,
            address: address_of(self.location.clone()),
        };
        let question = Question {
            evidence: &evidence,
            version: &version,
        };
        let comparison = self
            .report
            .comparer
            .compare_all(&[question], &Budget::default())
            .pop()?;
        // A partial clone lacks the old text, but the confirmation's token has followed it too.
        let by_confirmation = self
            .current
            .baseline
            .as_ref()
            .is_some_and(|baseline| Some(baseline.location()) == self.earlier.location());
        let found = match comparison.excerpt {
            None if by_confirmation => self.current.comparison.as_ref()?.excerpt.clone(),
            found => found,
        }?;
        found.lines.filter(|_| found.path == self.path_now)
    }

    fn lost_command(&self) -> Option<String> {
        let then = self.earlier.drift_command()?;
        match self.current.entry.drift_command() {
            None => Some(format!("it no longer runs `{}`", then.trim())),
            Some(now) if now.trim() != then.trim() => Some(format!(
                "it runs another command in place of `{}`",
                then.trim()
            )),
            Some(_) => None,
        }
    }

    fn lower_severity(&self) -> Option<String> {
        let then = self.base.registry;
        let now = self.report.now.registry;
        // What the whole registry lowers is reported once, and not for each entry.
        let check = gated_checks().find(|&check| {
            now.severity(check, Some(self.current.entry)) < then.severity(check, Some(self.earlier))
                && !is_lowered_for_all(check, then, now)
        })?;
        Some(format!("the severity of {} is lower", check.code()))
    }

    fn rarer_review(&self) -> Option<String> {
        if self.earlier.sets_review_days() && !self.current.entry.sets_review_days() {
            return Some("it no longer sets `review_days`".to_owned());
        }
        let then = self.earlier.review_period().days();
        let now = self.current.entry.review_period().days();
        (now > then).then(|| format!("a review now lasts {now} days, not {then}"))
    }
}
