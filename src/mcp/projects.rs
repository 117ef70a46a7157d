//! Which project a call is about.
//!
//! A host may start the server anywhere, and may have several folders open. An answer from the
//! wrong project would read as "nothing covers this file", so doubt is an error.

use std::path::{Path, PathBuf};

use crate::core::error::{Error, ErrorCode, Result};
use crate::core::path::RepoPath;
use crate::repo::disk;
use crate::repo::project::Project;

/// What a call says about its project.
pub struct Clues {
    /// Its `project` argument.
    pub project: Option<PathBuf>,
    /// The first absolute path among its `paths`.
    pub path: Option<PathBuf>,
}

pub fn choose(registry: Option<&Path>, roots: &[PathBuf], clues: &Clues) -> Result<Project> {
    if let Some(registry) = registry {
        return named_at_start(registry, clues);
    }
    let open = OpenFolders::new(roots);
    if let Some(folder) = &clues.project {
        return open.named(folder);
    }
    let by_path = clues.path.as_ref().and_then(|path| open.holder_of(path));
    match by_path {
        Some(project) => Ok(project),
        None => open.into_default(),
    }
}

fn named_at_start(registry: &Path, clues: &Clues) -> Result<Project> {
    let project = Project::find(Some(registry))?;
    if !is_project(&project) {
        let message = format!(
            "`--registry` names {}, which does not exist",
            registry.display()
        );
        let hint = "correct it where the host's settings start `sot mcp`";
        return Err(Error::new(ErrorCode::NoRegistry, message, hint));
    }
    if let Some(folder) = &clues.project
        && project.resolve(folder).is_err()
    {
        let root = shown(&project);
        let message = format!("the server was started with `--registry`, and serves only {root}");
        let hint = "leave out `project`";
        return Err(Error::new(ErrorCode::OutsideProject, message, hint));
    }
    Ok(project)
}

/// Each is what `sot` would find there, which for a folder outside any project is that folder.
struct OpenFolders {
    roots: Vec<Project>,
    /// `None` if the working directory has been deleted.
    here: Option<Project>,
}

impl OpenFolders {
    fn new(roots: &[PathBuf]) -> Self {
        let mut found: Vec<Project> = Vec::new();
        // A root that is not on this disk, as in a remote session, tells nothing.
        for project in roots.iter().filter_map(|root| found_at(root)) {
            if found.iter().all(|earlier| earlier.root != project.root) {
                found.push(project);
            }
        }
        Self {
            roots: found,
            here: Project::find(None).ok(),
        }
    }

    fn projects(&self) -> impl Iterator<Item = &Project> {
        let all = self.here.iter().chain(&self.roots);
        all.filter(|project| is_project(project))
    }

    /// Hosts let a model call these tools unasked, so it is kept to what its user has opened.
    fn includes(&self, project: &Project) -> bool {
        let mut open = self.roots.iter().chain(self.projects());
        open.any(|folder| project.root.starts_with(&folder.root))
    }

    fn named(&self, folder: &Path) -> Result<Project> {
        let project = found_at(folder).filter(|found| is_project(found) && self.includes(found));
        project.ok_or_else(|| {
            let folder = folder.display();
            let message = format!("{folder} is not a project in the client's open folders");
            let hint = "give `project` the absolute path of one that is, or open it in the client";
            Error::new(ErrorCode::OutsideProject, message, hint)
        })
    }

    /// The innermost open project that holds `path`, or else one below an open folder.
    fn holder_of(&self, path: &Path) -> Option<Project> {
        let holders = self.projects().filter(|open| open.resolve(path).is_ok());
        if let Some(innermost) = holders.max_by_key(|open| open.root.as_os_str().len()) {
            let is_here = self.here.iter().any(|here| here.root == innermost.root);
            // The call's other paths may be relative to the working directory.
            return found_at(if is_here {
                Path::new(".")
            } else {
                &innermost.root
            });
        }
        let found = path.ancestors().find_map(found_at)?;
        (is_project(&found) && self.includes(&found)).then_some(found)
    }

    fn into_default(self) -> Result<Project> {
        let looked_in: Vec<String> = self.roots.iter().chain(&self.here).map(shown).collect();
        let here = self.here.filter(is_project);
        let is_open = here.as_ref().is_some_and(|here| {
            let mut roots = self.roots.iter();
            roots.any(|root| here.root.starts_with(&root.root))
        });
        let mut projects: Vec<Project> = self.roots.into_iter().filter(is_project).collect();
        if is_open || projects.is_empty() {
            return here.ok_or_else(|| no_project(&looked_in));
        }
        if projects.len() > 1 {
            return Err(several_projects(&projects));
        }
        Ok(projects.remove(0))
    }
}

/// A root may also be a single file.
fn found_at(path: &Path) -> Option<Project> {
    let is_file = disk::read_start(path, 0).is_ok();
    let folder = if is_file { path.parent()? } else { path };
    Project::find_from(folder, None).ok()
}

/// A repository needs no registry: its references and its owners can be checked without one.
fn is_project(project: &Project) -> bool {
    project.git.is_some()
        || project.has(&project.registry_path())
        || project.has_folder(&RepoPath::known(".sot"))
}

fn shown(project: &Project) -> String {
    project.root.display().to_string()
}

fn no_project(looked_in: &[String]) -> Error {
    let message = format!(
        "the server is outside any project: neither its working directory nor a root of the \
         client is in a git repository or has a `.sot/` (it looked in: {})",
        looked_in.join(", ")
    );
    let hint = "open the project's folder in the client, start the server in it, or start it as \
        `sot mcp --registry PROJECT/.sot/registry.yaml`; for a project below an open folder, pass \
        its path as `project`";
    Error::new(ErrorCode::NoRegistry, message, hint)
}

fn several_projects(projects: &[Project]) -> Error {
    let folders: Vec<String> = projects.iter().map(shown).collect();
    let message = format!(
        "the client has several projects open: {}",
        folders.join(", ")
    );
    Error::new(ErrorCode::Usage, message, "pass one of them as `project`")
}
