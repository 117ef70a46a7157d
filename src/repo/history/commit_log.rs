//! Which commits changed which paths, from one `git log` that is read only as far as is needed.
//!
//! Walking a long history takes the same time for one path as for a thousand. So one walk serves
//! many questions, and most of them are answered by its first few commits.

use std::io::{BufRead, BufReader};
use std::process::{Child, ChildStdout, Stdio};

use foldhash::HashMap;

use crate::core::path::{RepoPath, name_from_bytes};
use crate::repo::disk;
use crate::repo::git::Git;

/// How many commits back [`Depth::Recent`] reaches.
const RECENT_COMMITS: usize = 1000;
/// Starts a record that is a commit's id and not a path.
const COMMIT_MARK: char = '\x01';

/// How far back to look.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Depth {
    Recent,
    Whole,
}

#[derive(Default)]
pub(super) struct CommitLog {
    /// `None` once all of it has been read.
    walk: Option<Walk>,
    commits: Vec<String>,
    /// For each path and each folder above it, positions in `commits`.
    changes: HashMap<String, Vec<usize>>,
}

struct Walk {
    process: Child,
    output: BufReader<ChildStdout>,
}

impl Drop for Walk {
    fn drop(&mut self) {
        // It may have ended by itself already.
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

impl CommitLog {
    /// A walk that git cannot make is empty or short. That never hides a change: old content which
    /// is not found counts as unknown, and a lost file as missing.
    pub fn start(git: &Git, tip: &str, paths: &[&str], depth: Depth) -> Self {
        let mut command = git.command();
        command.args(["log", "-z", "--format=%x01%H", "--name-only", "--relative"]);
        // `-c` lists what a merge changed by itself, such as a record with a resolved conflict.
        command.args(["-c", "--no-renames"]);
        command.args(["--ignore-missing", tip]);
        if depth == Depth::Recent {
            command.arg(format!("^{tip}~{RECENT_COMMITS}"));
        }
        command.arg("--");
        for path in paths {
            command.arg(disk::os_name(if path.is_empty() { "." } else { path }));
        }
        command.env("GIT_FLUSH", "1");
        command
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        log::debug!("git log: the commits up to {tip} that changed {paths:?} ({depth:?})");

        let walk = command.spawn().ok().and_then(|mut process| {
            let output = BufReader::new(process.stdout.take()?);
            Some(Walk { process, output })
        });
        Self {
            walk,
            ..Self::default()
        }
    }

    /// The commit that changed something at or below `path`, counting from 0 for the newest.
    pub fn nth_change(&mut self, path: &RepoPath, nth: usize) -> Option<String> {
        loop {
            let known = self.changes.get(path.as_str());
            if let Some(&position) = known.and_then(|positions| positions.get(nth)) {
                return Some(self.commits[position].clone());
            }
            self.read_record()?;
        }
    }

    /// `None` at the end of the log.
    fn read_record(&mut self) -> Option<()> {
        let mut bytes = Vec::new();
        let read = self.walk.as_mut()?.output.read_until(0, &mut bytes);
        if read.is_err() || bytes.pop() != Some(0) {
            self.walk = None;
            return None;
        }
        let record = name_from_bytes(bytes.strip_prefix(b"\n").unwrap_or(&bytes));
        if let Some(commit) = record.strip_prefix(COMMIT_MARK) {
            self.commits.push(commit.to_owned());
        } else if !record.is_empty() {
            self.note_change(&RepoPath::known(&record));
        }
        Some(())
    }

    fn note_change(&mut self, path: &RepoPath) {
        let Some(position) = self.commits.len().checked_sub(1) else {
            return;
        };
        for step in path.ancestors() {
            let positions = self.changes.entry(step.to_owned()).or_default();
            if positions.last() == Some(&position) {
                break;
            }
            positions.push(position);
        }
    }
}
