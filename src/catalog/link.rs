//! Works out what depends on the company that an entry is in, and on the day: where its relations
//! lead, what consumes it, and whether it is behind or overdue.
//!
//! Whatever a source said of these is replaced, so an old export joins a new catalog correctly.

use chrono::NaiveDate;
use foldhash::HashMap;

use super::export::{Entry, Export, Import, Project, Relation, State};
use super::forge::identity;
use super::upstream::{self, Target};
use crate::core::date;

pub(super) fn link(catalog: &mut Export, today: NaiveDate) {
    catalog.projects.sort_by(|a, b| a.name.cmp(&b.name));
    (catalog.entries).sort_by(|a, b| (&a.project, &a.id).cmp(&(&b.project, &b.id)));
    catalog.left_out.sort();
    catalog.left_out.dedup();

    let finder = ProjectFinder::of(&catalog.projects);
    let positions: HashMap<String, usize> =
        catalog.entries.iter().map(Entry::key).zip(0..).collect();
    let mut consumers = vec![Vec::new(); catalog.entries.len()];
    for entry in &mut catalog.entries {
        let key = entry.key();
        for relation in &mut entry.relations {
            let project = finder.project_of(&entry.project, relation);
            let target = project.map(|project| format!("{project}:{}", relation.id));
            let position = target.as_ref().and_then(|target| positions.get(target));
            if let Some(&position) = position
                && relation.consumes()
                && entry.state != State::Retired
            {
                consumers[position].push(key.clone());
            }
            relation.target = position.and(target);
        }
    }
    let mut lags = Vec::new();
    for entry in &catalog.entries {
        let find = |relation: &Relation| match &relation.target {
            Some(key) => Target::Found(&catalog.entries[positions[key]]),
            None if finder.project_of(&entry.project, relation).is_some() => Target::Gone,
            None => Target::OutsideCatalog,
        };
        lags.push((
            upstream::behind(entry, find),
            upstream::unconfirmed(entry, find),
        ));
    }
    let results = consumers.into_iter().zip(lags);
    for (entry, (mut consumers, (behind, unconfirmed))) in catalog.entries.iter_mut().zip(results) {
        if entry.state == State::Current && unconfirmed.is_some() && behind.is_none() {
            entry.state = State::Unverified;
            entry.reason = unconfirmed;
        }
        entry.behind = behind;
        // An entry may both depend on another and be derived from it.
        consumers.dedup();
        entry.consumers = consumers;
        let due = entry.review_due.as_deref().and_then(date::parse);
        entry.overdue = due.is_some_and(|due| due < today);
    }
}

struct ProjectFinder<'c> {
    by_name: HashMap<&'c str, &'c Project>,
    /// The projects in each folder of each repository.
    by_url: HashMap<(String, &'c str), Vec<&'c str>>,
}

impl<'c> ProjectFinder<'c> {
    fn of(projects: &'c [Project]) -> Self {
        let mut by_url: HashMap<(String, &str), Vec<&str>> = HashMap::default();
        for project in projects {
            if let Some(url) = project.url.as_deref().and_then(identity) {
                by_url
                    .entry((url, &project.folder))
                    .or_default()
                    .push(&project.name);
            }
        }
        Self {
            by_name: projects.iter().map(|own| (&*own.name, own)).collect(),
            by_url,
        }
    }

    /// The project that a relation of an entry in `home` leads into.
    fn project_of(&self, home: &str, relation: &Relation) -> Option<&'c str> {
        let home = *self.by_name.get(home)?;
        let Some(name) = &relation.import else {
            return Some(&home.name);
        };
        let import = home.imports.iter().find(|own| own.name == *name)?;
        let by_name = self.by_name.get(name.as_str()).map(|own| &*own.name);
        self.only_one_at(import).or(by_name)
    }

    /// Two checkouts of one repository can be told apart only by their names.
    fn only_one_at(&self, import: &'c Import) -> Option<&'c str> {
        let url = identity(import.url.as_ref()?)?;
        match self.by_url.get(&(url, import.folder.as_str()))?[..] {
            [only] => Some(only),
            _ => None,
        }
    }
}
