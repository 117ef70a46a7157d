//! Gathers checkouts and exports into one catalog.
//!
//! One team's broken source must not take the catalog from everybody else, so it is left out and
//! named. Two projects with one name are an error, since either choice would be a guess.

use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use foldhash::HashMap;

use super::export::{Export, FORMAT, LeftOut, is_project_name};
use super::{checkout, link};
use crate::core::error::{Error, ErrorCode, Result};
use crate::repo::clock;
use crate::repo::progress::Progress;
use crate::repo::project::Project;

/// `[NAME=]PATH`, to a checkout or an export.
#[derive(Clone, Debug)]
pub struct Source {
    name: Option<String>,
    path: PathBuf,
}

pub struct Gathered {
    pub catalog: Export,
    /// The sources that could not be read, and why.
    pub failures: Vec<(Source, Error)>,
}

impl FromStr for Source {
    type Err = &'static str;

    fn from_str(typed: &str) -> Result<Self, Self::Err> {
        // A path that has `=` in it can be written from `./` or `/`.
        let named = typed
            .split_once('=')
            .filter(|_| !typed.starts_with(['.', '/']));
        let Some((name, path)) = named else {
            return Ok(Self {
                name: None,
                path: typed.into(),
            });
        };
        if !is_project_name(name) || path.is_empty() {
            return Err("write NAME=PATH, with no colon in the name");
        }
        Ok(Self {
            name: Some(name.to_owned()),
            path: path.into(),
        })
    }
}

impl fmt::Display for Source {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(name) = &self.name {
            write!(out, "{name}=")?;
        }
        self.path.display().fmt(out)
    }
}

impl Gathered {
    /// The catalog of one project, under its own name.
    pub fn of_project(project: &Project) -> Result<Self> {
        let mut catalog = checkout::export(project, &project.id())?;
        link::link(&mut catalog, clock::today());
        Ok(Self {
            catalog,
            failures: Vec::new(),
        })
    }
}

/// It fails if no source at all can be read.
pub fn gather(sources: &[Source]) -> Result<Gathered> {
    let mut catalog = Export {
        format: FORMAT,
        projects: Vec::new(),
        entries: Vec::new(),
        left_out: Vec::new(),
    };
    let mut failures = Vec::new();
    let mut origins: HashMap<String, &Source> = HashMap::default();
    let progress = Progress::new("reading sources", sources.len());
    for source in sources {
        progress.advance(1);
        let part = match source.read() {
            Ok(part) => source.named(part)?,
            Err(error) => {
                catalog.left_out.push(source.left_out(&error));
                failures.push((source.clone(), error));
                continue;
            }
        };
        for project in &part.projects {
            if let Some(first) = origins.insert(project.name.clone(), source) {
                return Err(same_name(&project.name, first, source));
            }
        }
        catalog.projects.extend(part.projects);
        catalog.entries.extend(part.entries);
        catalog.left_out.extend(part.left_out);
    }
    if failures.len() == sources.len() {
        return Err(nothing_read(failures));
    }
    link::link(&mut catalog, clock::today());
    Ok(Gathered { catalog, failures })
}

impl Source {
    fn read(&self) -> Result<Export> {
        match Project::at(&self.path)? {
            Some(project) => checkout::export(&project, &project.id()),
            None => Export::read(&self.path),
        }
    }

    /// Gives its project the name that was asked for.
    fn named(&self, mut part: Export) -> Result<Export> {
        let Some(name) = &self.name else {
            return Ok(part);
        };
        let [project] = &mut part.projects[..] else {
            let projects = part.projects.len();
            let message = format!("`{self}` gives one name to {projects} projects");
            let hint = "leave out the name, since each has its own";
            return Err(Error::new(ErrorCode::Usage, message, hint));
        };
        project.name.clone_from(name);
        for entry in &mut part.entries {
            entry.project.clone_from(name);
        }
        Ok(part)
    }

    /// An error may show the paths of this machine, so the catalog gets only its gist.
    fn left_out(&self, error: &Error) -> LeftOut {
        let reason = match error.code {
            ErrorCode::NewerFormat => "it was written by a newer sot",
            ErrorCode::InvalidExport => "it is damaged, or is no export",
            ErrorCode::InvalidRegistry => "its registry cannot be read",
            ErrorCode::NoRegistry => "it has no registry",
            _ => "it could not be read",
        };
        LeftOut {
            source: self.name.clone().unwrap_or_else(|| last_part(&self.path)),
            reason: reason.to_owned(),
        }
    }
}

fn last_part(path: &Path) -> String {
    let name = path.file_name().unwrap_or(".".as_ref());
    name.to_string_lossy().into_owned()
}

fn same_name(name: &str, first: &Source, second: &Source) -> Error {
    Error::new(
        ErrorCode::DuplicateProject,
        format!("`{first}` and `{second}` both have a project named `{name}`"),
        "leave one out, or give it another name with NAME=PATH",
    )
}

/// The first failure, with a word on each of the others.
fn nothing_read(failures: Vec<(Source, Error)>) -> Error {
    let mut errors = failures.into_iter().map(|(_, error)| error);
    let none_given = || Error::new(ErrorCode::Usage, "there is no source", "name one");
    let mut first = errors.next().unwrap_or_else(none_given);
    for other in errors {
        first.message += &format!("; {}", other.message);
    }
    first
}
