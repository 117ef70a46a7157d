//! A snapshot together with the registry that it holds.

use std::sync::Arc;

use super::{Entry, Invalid, Registry};
use crate::core::budget::Budget;
use crate::core::check::Check;
use crate::core::error::{Error, ErrorCode, Result};
use crate::core::path::RepoPath;
use crate::evidence::digest::{Scope, ScopeRules};
use crate::repo::disk::ReadError;
use crate::repo::others::OtherRepositories;
use crate::repo::project::Project;
use crate::repo::snapshot::{Snapshot, View};

/// The files and the registry at one moment.
#[derive(Clone, Copy)]
pub struct ProjectState<'s> {
    pub scope: &'s Scope<'s>,
    pub registry: &'s Registry,
}

/// What every gate is told: which files, against what, and which warnings fail.
#[derive(Clone, Default)]
pub struct GateOptions {
    pub staged: bool,
    pub since: Option<String>,
    pub fail_on: Vec<Check>,
    pub others: OtherRepositories,
}

impl GateOptions {
    pub fn view(&self) -> View {
        if self.staged {
            View::Index
        } else {
            View::WorkTree
        }
    }
}

impl Registry {
    /// The files of `snapshot` that count under this registry.
    pub fn scope<'s>(&self, snapshot: &'s Snapshot<'s>) -> Scope<'s> {
        let locations = self.live().filter_map(Entry::location);
        let rules = ScopeRules {
            exclude: vec![self.exclude()],
            registered: locations
                .filter_map(|typed| RepoPath::parse(&typed.replace('\\', "/")))
                .collect(),
        };
        Scope::new(snapshot, Arc::new(rules))
    }
}

pub struct Workspace<'p> {
    pub snapshot: Snapshot<'p>,
    /// `Ok(None)` if there is no registry.
    pub registry: Result<Option<Registry>, Invalid>,
}

impl<'p> Workspace<'p> {
    pub fn open(project: &'p Project, view: View) -> Result<Self> {
        if view == View::WorkTree {
            return Self::in_work_tree(project, registry_on_disk(project), &Budget::default());
        }
        let snapshot = Snapshot::open(project, view)?;
        Ok(Self {
            registry: parse(
                project,
                snapshot.read_through_links(&project.registry_path()),
            ),
            snapshot,
        })
    }

    /// `listing` bounds the walk itself.
    pub fn in_work_tree(
        project: &'p Project,
        registry: Result<Option<Registry>, Invalid>,
        listing: &Budget,
    ) -> Result<Self> {
        let exclude = registry
            .as_ref()
            .ok()
            .and_then(Option::as_ref)
            .map(Registry::exclude)
            .unwrap_or_default();
        Ok(Self {
            snapshot: Snapshot::open_with(project, View::WorkTree, &exclude, listing)?,
            registry,
        })
    }

    /// For work that needs no registry. A broken one is still an error, since it may hold policy.
    pub fn or_empty(self) -> Result<(Snapshot<'p>, Registry)> {
        Ok((
            self.snapshot,
            self.registry?.unwrap_or_else(Registry::empty),
        ))
    }

    pub fn require_registry(self) -> Result<(Snapshot<'p>, Registry)> {
        let registry = self
            .registry?
            .ok_or_else(|| no_registry(self.snapshot.project, &self.snapshot.view))?;
        Ok((self.snapshot, registry))
    }
}

pub fn registry_on_disk(project: &Project) -> Result<Option<Registry>, Invalid> {
    parse(project, project.read_registry())
}

pub fn require_registry(project: &Project) -> Result<Registry> {
    registry_on_disk(project)?.ok_or_else(|| no_registry(project, &View::WorkTree))
}

fn parse(
    project: &Project,
    content: Result<Vec<u8>, ReadError>,
) -> Result<Option<Registry>, Invalid> {
    match content {
        Err(ReadError::Missing) => Ok(None),
        content => Registry::read(&project.registry_path(), content).map(Some),
    }
}

pub fn no_registry(project: &Project, view: &View) -> Error {
    let (place, hint) = match view {
        View::Index if project.registry.exists() => (" in the index", "stage it with `git add`"),
        _ => ("", "draft one with `sot detect-propose --write-proposal`"),
    };
    Error::new(
        ErrorCode::NoRegistry,
        format!("No registry found at {}{place}", project.registry.display()),
        hint,
    )
}
