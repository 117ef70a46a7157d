//! Every version of every file along the main line of history, from one `git log`.
//!
//! A *step* is a commit of that line, and 0 is the oldest. A merged branch counts as one step, so
//! that at each step a file has exactly one version.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader};
use std::process::Stdio;

use crate::core::path::{RepoPath, name_from_bytes, slice_below};
use crate::repo::disk::ReadError;
use crate::repo::git::{Commit, Git, ObjectId};
use crate::repo::progress::Progress;
use crate::repo::snapshot::{Kind, Snapshot};

/// Starts a record that is a commit's id and not a change.
const COMMIT_MARK: &[u8] = b"\x01";
/// How far into a merged branch a removal is looked for.
const MAX_BRANCH_COMMITS: usize = 100;

pub struct Timeline<'g> {
    git: &'g Git,
    commits: Vec<String>,
    /// In order of path.
    files: Vec<FileHistory>,
    /// For each step, the positions in `files` of those that it changed.
    changed: Vec<Vec<usize>>,
}

pub struct FileHistory {
    pub path: RepoPath,
    /// The oldest first.
    pub versions: Vec<Version>,
}

#[derive(Clone, Copy)]
pub struct Version {
    pub step: usize,
    /// `None` if the step deleted the file, or left a link or a submodule in its place.
    pub object: Option<ObjectId>,
}

/// What one step did to one file.
pub struct Change<'t> {
    pub file: &'t FileHistory,
    pub before: Option<ObjectId>,
    pub after: Option<ObjectId>,
}

/// What `git log` listed, the newest first. A `Version::step` here counts from the newest.
#[derive(Default)]
struct Log {
    commits: Vec<String>,
    versions: BTreeMap<RepoPath, Vec<Version>>,
}

impl FileHistory {
    /// Its content once this step was made.
    pub fn after(&self, step: usize) -> Option<ObjectId> {
        self.before(step + 1)
    }

    pub fn before(&self, step: usize) -> Option<ObjectId> {
        let earlier = self.versions.partition_point(|version| version.step < step);
        self.versions[..earlier].last()?.object
    }
}

impl<'g> Timeline<'g> {
    /// `None` if git cannot list it all, as in a clone that was made without trees.
    pub fn up_to(git: &'g Git, tip: &str) -> Option<Self> {
        let mut command = git.command();
        command.args(["log", "--first-parent", "-m", "--no-renames", "--relative"]);
        command.args(["--raw", "-z", "--no-abbrev", "--format=%x01%H", tip, "--"]);
        command
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        let mut process = command.spawn().ok()?;
        let log = Log::read(BufReader::with_capacity(1 << 16, process.stdout.take()?));
        let status = process.wait().ok()?;
        command.ended(status);
        let mut log = log.ok().filter(|_| status.success())?;

        log.commits.reverse();
        for versions in log.versions.values_mut() {
            versions.reverse();
            for version in versions {
                version.step = log.commits.len() - 1 - version.step;
            }
        }
        Some(Self::new(git, log))
    }

    /// A history of one step, which added every file of a commit.
    pub fn of_commit(git: &'g Git, snapshot: &Snapshot<'_>) -> Self {
        let mut log = Log::default();
        log.commits
            .push(snapshot.commit().unwrap_or_default().to_owned());
        for file in snapshot.files() {
            let object = file.object.filter(|_| file.kind == Kind::Regular);
            let versions = vec![Version { step: 0, object }];
            log.versions.insert(file.path.clone(), versions);
        }
        Self::new(git, log)
    }

    fn new(git: &'g Git, log: Log) -> Self {
        let mut changed = vec![Vec::new(); log.commits.len()];
        let mut files = Vec::new();
        for (path, versions) in log.versions {
            for version in &versions {
                changed[version.step].push(files.len());
            }
            files.push(FileHistory { path, versions });
        }
        Self {
            git,
            commits: log.commits,
            files,
            changed,
        }
    }

    /// The step that is not committed yet, or not merged: the one after the last.
    pub fn next_step(&self) -> usize {
        self.commits.len()
    }

    pub fn last_commit(&self) -> Option<Commit> {
        self.git.read_commit(self.commits.last()?)
    }

    pub fn files(&self) -> &[FileHistory] {
        &self.files
    }

    pub fn file(&self, path: &RepoPath) -> Option<&FileHistory> {
        let found = self.files.binary_search_by(|file| file.path.cmp(path));
        found.ok().map(|position| &self.files[position])
    }

    pub fn below(&self, folder: &str) -> &[FileHistory] {
        slice_below(&self.files, folder, |file| &file.path)
    }

    pub fn changes_in(&self, step: usize) -> impl Iterator<Item = Change<'_>> {
        let positions = self.changed.get(step).into_iter().flatten();
        positions.map(move |&position| {
            let file = &self.files[position];
            Change {
                file,
                before: file.before(step),
                after: file.after(step),
            }
        })
    }

    pub fn read(&self, object: ObjectId, limit: u64) -> Result<Vec<u8>, ReadError> {
        self.git.read_object(&object.to_string(), limit)
    }

    /// The commit that took something out of the file at `path`, in a step that did so. In a merge
    /// that is one of the branch's own commits. `has` judges the file's content.
    pub fn remover(
        &self,
        step: usize,
        path: &RepoPath,
        limit: u64,
        has: impl Fn(&[u8]) -> bool,
    ) -> Option<Commit> {
        let id = self.commits.get(step)?;
        let lacks = |commit: &&String| {
            let content = self.git.read_object(&format!("{commit}:./{path}"), limit);
            !content.is_ok_and(|bytes| has(&bytes))
        };
        let mut commit = self.git.read_commit(id)?;
        for _ in 0..MAX_BRANCH_COMMITS {
            match commit.parents.iter().find(lacks) {
                Some(parent) => match self.git.read_commit(parent) {
                    Some(parent) => commit = parent,
                    None => break,
                },
                None if commit.parents.is_empty() => break,
                None => return Some(commit),
            }
        }
        // The branch never had it, or is very long.
        self.git.read_commit(id)
    }
}

impl Log {
    fn read(output: impl BufRead) -> io::Result<Self> {
        let progress = Progress::counting("reading commits");
        let mut log = Self::default();
        let mut records = output.split(0);
        while let Some(record) = records.next() {
            let record = record?;
            let record = record.trim_ascii_start();
            if let Some(id) = record.strip_prefix(COMMIT_MARK) {
                log.commits.push(name_from_bytes(id).into_owned());
                progress.advance(1);
            } else if record.starts_with(b":") {
                let path = records.next().ok_or(io::ErrorKind::UnexpectedEof)??;
                let newer_commits = log.commits.len().checked_sub(1);
                let version = Version {
                    step: newer_commits.ok_or(io::ErrorKind::InvalidData)?,
                    object: regular_file_after(record),
                };
                let path = RepoPath::from_bytes(&path);
                log.versions.entry(path).or_default().push(version);
            }
        }
        Ok(log)
    }
}

/// Reads `:OLD_MODE NEW_MODE OLD_OBJECT NEW_OBJECT STATUS`.
fn regular_file_after(record: &[u8]) -> Option<ObjectId> {
    let mut fields = record.split(|&byte| byte == b' ');
    let mode = fields.nth(1)?;
    let object = fields.nth(1)?;
    ObjectId::parse(object).filter(|_| mode.starts_with(b"100"))
}
