//! Questions about commits.

use std::collections::HashMap;
use std::ffi::OsString;
use std::io::Read;
use std::time::Duration;

use chrono::{DateTime, NaiveDate};

use super::{Git, ObjectId, records};
use crate::core::error::{Error, ErrorCode, Result};
use crate::core::path::{RepoPath, name_from_bytes};
use crate::repo::progress::Progress;
use crate::repo::{disk, process};

/// How far back, and for how long, authorship is read.
pub const AUTHORSHIP_COMMITS: usize = 2000;
const AUTHORSHIP_TIME: Duration = Duration::from_secs(10);

/// One commit's author, and what it touched.
pub struct AuthoredChange {
    pub name: String,
    pub email: String,
    pub paths: Vec<RepoPath>,
}

pub struct Commit {
    pub id: String,
    pub parents: Vec<String>,
    /// When it was committed, in UTC.
    pub day: NaiveDate,
    /// The first line of its message.
    pub subject: String,
}

impl Git {
    /// Starts no process, so it may be asked many times.
    pub fn read_commit(&self, id: &str) -> Option<Commit> {
        let read = |size, body: &mut dyn Read| disk::read_whole(body, size, disk::MAX_BYTES);
        let bytes = self.stream_of_kind(id, "commit", read).ok()?;
        let text = String::from_utf8_lossy(&bytes);
        let header = text.lines().take_while(|line| !line.is_empty());
        let values = |key| {
            header
                .clone()
                .filter_map(move |line| line.strip_prefix(key))
        };
        // The line ends with the time in seconds, and then the zone.
        let seconds = values("committer ").next()?.rsplit(' ').nth(1)?;
        Some(Commit {
            id: id.to_owned(),
            parents: values("parent ").map(str::to_owned).collect(),
            day: DateTime::from_timestamp(seconds.parse().ok()?, 0)?.date_naive(),
            subject: text
                .lines()
                .nth(header.count() + 1)
                .unwrap_or_default()
                .to_owned(),
        })
    }

    /// The full id of the commit that `revision` names.
    pub fn commit(&self, revision: &str) -> Option<String> {
        let commit = format!("{revision}^{{commit}}");
        self.ask(&[
            "rev-parse",
            "--verify",
            "--quiet",
            "--end-of-options",
            &commit,
        ])
    }

    /// Where the current branch left `revision`.
    pub fn merge_base(&self, revision: &str) -> Result<String> {
        self.require_trust()?;
        let Some(commit) = self.commit(revision) else {
            return Err(self.no_merge_base(format!("git knows no commit named `{revision}`")));
        };
        let mut arguments = vec!["merge-base", &commit, "HEAD"];
        // While a merge is being made, what it brings in is part of this branch already.
        if self.private_folder().join("MERGE_HEAD").exists() {
            arguments.push("MERGE_HEAD");
        }
        self.ask(&arguments)
            .ok_or_else(|| self.no_merge_base(format!("`{revision}` and HEAD have no merge base")))
    }

    fn no_merge_base(&self, message: String) -> Error {
        let hint = if self.is_shallow() {
            "this clone is shallow: fetch the history with `git fetch --unshallow`, and the branch \
             itself"
        } else {
            "check the name, and fetch the branch if it is on a remote"
        };
        Error::new(ErrorCode::NoMergeBase, message, hint)
    }

    /// The first day on which the current branch can have been worked on: that of the commit it
    /// starts from, or, since a rebase moves that, of its own oldest commit.
    pub fn first_day_of_branch(&self, merge_base: &str) -> Option<NaiveDate> {
        let start = self.ask(&["log", "-1", "--format=%ct", merge_base, "--"])?;
        let own = self.ask(&["log", "--format=%at", &format!("{merge_base}..HEAD"), "--"]);
        let times = start.lines().chain(own.iter().flat_map(|own| own.lines()));
        let earliest = times.filter_map(|seconds| seconds.parse().ok()).min()?;
        Some(DateTime::from_timestamp(earliest, 0)?.date_naive())
    }

    /// The first of these paths, from the top of the repository, that is a folder in the commit.
    pub fn first_folder_in(&self, commit: &str, paths: &[RepoPath]) -> Result<Option<RepoPath>> {
        let options = [
            "ls-tree",
            "-d",
            "-z",
            "--full-tree",
            "--name-only",
            commit,
            "--",
        ];
        let mut arguments = Vec::from(options.map(OsString::from));
        arguments.extend(paths.iter().map(|path| disk::os_name(path)));
        let output = self.run(&arguments)?;
        let folders: Vec<RepoPath> = records(&output).map(RepoPath::from_bytes).collect();
        Ok(paths.iter().find(|path| folders.contains(path)).cloned())
    }

    /// The object of each of the project's files in a commit.
    pub fn objects_in(&self, commit: &str) -> Result<HashMap<RepoPath, ObjectId>> {
        let output = self.run(&["ls-tree", "-r", "-z", commit])?;
        Ok(records(&output).filter_map(object_and_path).collect())
    }

    /// Every file of a commit, from the top of the repository.
    pub fn paths_in(&self, commit: &str) -> Result<Vec<RepoPath>> {
        let output = self.run(&["ls-tree", "-r", "-z", "--full-tree", "--name-only", commit])?;
        Ok(records(&output).map(RepoPath::from_bytes).collect())
    }

    /// The latest commit that deleted `path`, even on a merged branch that left no other trace.
    pub fn deletion_of(&self, tip: &str, path: &str) -> Option<String> {
        let options = "log -1 --full-history --no-renames --diff-filter=D -s --format=%H";
        let mut arguments: Vec<OsString> = options.split(' ').map(OsString::from).collect();
        arguments.extend([tip.into(), "--".into(), disk::os_name(path)]);
        // With no answer the file counts as missing, which is reported.
        let output = self.run(&arguments).ok()?;
        String::from_utf8_lossy(&output)
            .lines()
            .next()
            .map(str::to_owned)
    }

    /// The files that git takes for renamed between two commits, or between a commit and the
    /// index, by their old names.
    pub fn renames(&self, from: &str, to: Option<&str>) -> HashMap<RepoPath, RepoPath> {
        let mut arguments = match to {
            Some(_) => vec!["diff-tree", "-r"],
            None => vec!["diff-index", "--cached"],
        };
        arguments.extend(["-z", "-M", "-l5000", "--name-status", "--diff-filter=R"]);
        arguments.extend(["--relative", from]);
        arguments.extend(to);
        // A partial clone may lack what git would compare. A file that is not followed is missing,
        // which is reported.
        let output = self.run(&arguments).unwrap_or_default();
        let fields: Vec<&[u8]> = records(&output).collect();
        let rows = fields.as_chunks::<3>().0.iter();
        rows.map(|[_status, old, new]| (RepoPath::from_bytes(old), RepoPath::from_bytes(new)))
            .collect()
    }

    /// Recent commits with their paths, from one pass that is bounded in length and time.
    pub fn recent_changes(&self, below: &RepoPath, most: usize) -> Vec<AuthoredChange> {
        let _progress = Progress::waiting("reading commits");
        let mut command = self.command();
        command.args([
            "log",
            &format!("--max-count={most}"),
            "--no-merges",
            "--no-renames",
        ]);
        command.args(["-z", "--name-only", "--relative"]);
        command.args(["--format=%x01%aN%x01%aE", "HEAD", "--"]);
        if !below.is_root() {
            command.arg(disk::os_name(below));
        }
        // Authorship is only ever a hint, so without it there is simply none.
        let Ok(done) = process::run_limited(command, false, AUTHORSHIP_TIME) else {
            return Vec::new();
        };

        let mut changes: Vec<AuthoredChange> = Vec::new();
        for record in records(&done.output) {
            let record = name_from_bytes(record.strip_prefix(b"\n").unwrap_or(record));
            let author = record
                .strip_prefix('\x01')
                .and_then(|who| who.split_once('\x01'));
            if let Some((name, email)) = author {
                changes.push(AuthoredChange {
                    name: name.into(),
                    email: email.into(),
                    paths: Vec::new(),
                });
            } else if let Some(change) = changes.last_mut() {
                change.paths.push(RepoPath::known(&record));
            }
        }
        changes
    }
}

/// Reads `MODE TYPE OBJECT`, a tab and a path.
fn object_and_path(record: &[u8]) -> Option<(RepoPath, ObjectId)> {
    let (fields, path) = record.split_at(memchr::memchr(b'\t', record)?);
    let object = ObjectId::parse(fields.rsplit(|&byte| byte == b' ').next()?)?;
    Some((RepoPath::from_bytes(&path[1..]), object))
}
