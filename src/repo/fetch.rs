//! Copies of other repositories, in the state folder.
//!
//! A copy is one commit's objects and no work tree, so no hook, filter or submodule of that
//! repository ever runs. The address comes from a registry, which anyone's branch can edit, so it
//! is checked before git sees it. Credentials and URL rewrites are those of the user's own git.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::git::{Git, MISLEADING_VARIABLES};
use super::process::{LoggedCommand, run_limited};
use super::project::Project;
use super::state::State;
use super::write::Durability;
use super::{clock, disk, env};
use crate::core::hash::Hash;
use crate::core::path::RepoPath;
use crate::core::text;
use crate::core::wording::is_one_of;

const SCHEMES: &str = "https http ssh git file";
const DEFAULT_MAX_SECONDS: f64 = 60.0;
/// Keeps the fetched commit from being pruned.
const FETCHED_REF: &str = "refs/sot/fetched";
const NOTE: &str = "fetched";
const REPOSITORY: &str = "repository";
/// What a fetch that was stopped leaves behind, and the next would wait for.
const LOCK_FILES: [&str; 2] = [".git/shallow.lock", ".git/refs/sot/fetched.lock"];

/// A URL and a ref that git can only take for what they are.
pub struct Remote<'a> {
    url: &'a str,
    git_ref: &'a str,
}

pub struct FetchedCopy {
    folder: PathBuf,
    pub commit: String,
    pub age: Duration,
}

#[derive(Serialize, Deserialize)]
struct Note {
    commit: String,
    fetched_at: i64,
}

impl FetchedCopy {
    /// Git reads a project's files from within its folder, which a copy has to be given.
    pub fn project(&self, folder: &RepoPath) -> Result<Project, String> {
        let on_disk = disk::join(&self.folder, folder);
        fs::create_dir_all(&on_disk)
            .map_err(|cause| format!("its copy cannot be opened: {cause}"))?;
        Project::other_at(&self.folder, folder).map_err(|error| error.message)
    }
}

impl<'a> Remote<'a> {
    /// The error says which of the two is refused.
    pub fn new(url: &'a str, git_ref: Option<&'a str>) -> Result<Self, String> {
        if !is_plain_url(url) {
            return Err("its `url` is no https, http, ssh, git or file URL".into());
        }
        let git_ref = git_ref.unwrap_or("HEAD");
        if !is_plain_ref(git_ref) {
            return Err("its `ref` is no name of a branch, tag or commit".into());
        }
        Ok(Self { url, git_ref })
    }

    /// The copy that an earlier fetch left.
    pub fn copy(&self) -> Option<FetchedCopy> {
        let state = self.state();
        let note: Note = state.load(NOTE).intact()?;
        let seconds = clock::now().timestamp().saturating_sub(note.fetched_at);
        let folder = state.folder().ok()?.join(REPOSITORY);
        Git::starts_at(&folder).then(|| FetchedCopy {
            folder,
            commit: note.commit,
            age: Duration::from_secs(seconds.try_into().unwrap_or(0)),
        })
    }

    /// Brings the copy up to date. The error is the cause, and leaves the earlier copy as it was.
    pub fn fetch(&self) -> Result<(), String> {
        let state = self.state();
        let _lock = state.lock().map_err(|error| error.message)?;
        let home = state.folder().map_err(|error| error.message)?;
        let folder = home.join(REPOSITORY);
        if self.copy().is_none() || !is_whole(&folder) {
            // Whatever is there was left by a first fetch that failed, or is damaged.
            let _ = fs::remove_dir_all(&folder);
            state.remove(NOTE);
            run_git(home, &["init", "--quiet", "--template=", REPOSITORY])?;
        }
        for name in LOCK_FILES {
            let _ = fs::remove_file(folder.join(name));
        }
        let refspec = format!("+{}:{FETCHED_REF}", self.git_ref);
        let options = [
            "fetch",
            "--quiet",
            "--depth=1",
            "--no-tags",
            "--no-recurse-submodules",
        ];
        let arguments = [&options[..], &["--", self.url, &refspec]].concat();
        run_git(&folder, &arguments).map_err(|cause| self.without_secret(&cause))?;

        let commit = Git::around(&folder).and_then(|git| git.commit(FETCHED_REF));
        let note = Note {
            commit: commit.ok_or("its `ref` is not a commit")?,
            fetched_at: clock::now().timestamp(),
        };
        state
            .store(NOTE, &note, Durability::Synced)
            .map_err(|error| error.message)
    }

    fn state(&self) -> State {
        let name = Hash::of(format!("{} {}", self.url, self.git_ref));
        State::shared().part("imports").part(&format!("{name:.24}"))
    }

    fn without_secret(&self, message: &str) -> String {
        message.replace(self.url, &without_credentials(self.url))
    }
}

/// A fetch does not replace an object that git believes it has, so each one is read.
fn is_whole(copy: &Path) -> bool {
    run_git(copy, &["cat-file", "-e", FETCHED_REF]).is_ok()
        && run_git(copy, &["fsck", "--no-dangling", "--no-progress"]).is_ok()
}

/// A URL that may be shown or stored. The user of an ssh URL is no secret, and is needed.
pub fn without_credentials(url: &str) -> String {
    let Some((scheme, rest)) = url
        .split_once("://")
        .filter(|(scheme, _)| scheme.starts_with("http"))
    else {
        return url.to_owned();
    };
    let authority = rest.split('/').next().unwrap_or(rest);
    let host_start = authority.rfind('@').map_or(0, |at| at + 1);
    format!("{scheme}://{}", &rest[host_start..])
}

/// Not an option, and not `helper::address`, which makes git start a program of that name.
fn is_plain_url(url: &str) -> bool {
    let authority = match url.split_once("://") {
        Some((scheme, rest)) if is_one_of(SCHEMES, scheme) => rest.split('/').next(),
        Some(_) => None,
        // As scp has it: `git@host:path`. One letter is a drive of Windows.
        None => url
            .split_once(':')
            .filter(|(host, path)| {
                host.len() > 1 && !host.contains('/') && !path.starts_with([':', '-'])
            })
            .map(|(host, _)| host),
    };
    let is_option = |authority: &str| authority.split('@').any(|part| part.starts_with('-'));
    authority.is_some_and(|authority| !is_option(authority)) && !url.contains(char::is_control)
}

/// One name, with none of the signs that make a refspec or a range of it.
fn is_plain_ref(name: &str) -> bool {
    let is_special = |character: char| character.is_control() || " :*?[\\^~".contains(character);
    !name.is_empty()
        && !name.starts_with(['-', '+'])
        && !name.contains(is_special)
        && !name.contains("..")
}

fn run_git(folder: &Path, arguments: &[&str]) -> Result<(), String> {
    let mut git = Command::new("git");
    git.current_dir(folder)
        .args([
            "-c",
            "core.hooksPath=/dev/null",
            "-c",
            "core.fsmonitor=false",
        ])
        .args([
            "-c",
            "protocol.ext.allow=never",
            "-c",
            "gc.autoDetach=false",
        ])
        .env_remove("GIT_INDEX_FILE")
        .env("LC_ALL", "C")
        // It runs apart from the terminal, so that it can be stopped, and cannot ask there.
        .env("GIT_TERMINAL_PROMPT", "0");
    for name in MISLEADING_VARIABLES {
        git.env_remove(name);
    }
    let mut command = LoggedCommand::new(git);
    command.args(arguments);

    let limit = env::limit("FETCH_MAX_SECONDS", DEFAULT_MAX_SECONDS);
    let finished = run_limited(command, true, clock::seconds(limit.value))
        .map_err(|cause| format!("git cannot be run: {cause}"))?;
    match finished.status {
        Some(status) if status.success() => Ok(()),
        Some(_) => Err(complaint(&text::decode(&finished.output))),
        None => Err(format!("it was stopped by {limit}")),
    }
}

/// Git ends with the same advice whatever the cause, so only the lines before that are kept.
fn complaint(output: &str) -> String {
    let cause = output
        .split("fatal: Could not read from remote")
        .next()
        .unwrap_or(output);
    let cause = if cause.trim().is_empty() {
        output
    } else {
        cause
    };
    format!(
        "git said: {}",
        text::one_line(&cause.replace("fatal: ", ""), 300)
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_addresses_reach_git() {
        let plain = [
            "https://a.example/b.git",
            "git@a.example:b/c",
            "ssh://git@[::1]:22/b",
            "file:///b c",
        ];
        for url in plain {
            assert!(Remote::new(url, Some("release/1.x")).is_ok(), "{url}");
        }
        let others = [
            "",
            "--upload-pack=x",
            "ext::x",
            "x::https://a.example",
            "helper://a",
            "ssh://-oX=y/b",
            "a@-oX:b",
            "../b",
        ];
        for url in others {
            assert!(Remote::new(url, None).is_err(), "{url}");
        }
        for name in ["--all", "+main", "a:b", "refs/*", "a b", "a..b"] {
            assert!(Remote::new(plain[0], Some(name)).is_err(), "{name}");
        }
    }

    #[test]
    fn a_token_is_not_shown() {
        assert_eq!(
            without_credentials("https://u:p@a.example/b@c"),
            "https://a.example/b@c"
        );
        assert_eq!(
            without_credentials("ssh://git@a.example/b"),
            "ssh://git@a.example/b"
        );
    }
}
