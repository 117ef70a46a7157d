//! What a job of GitHub Actions or GitLab CI should compare its commit with.
//!
//! A request is compared with a commit that the service names by its id, and never with a branch
//! of `origin`: in a fork's pipeline, that branch is the fork's own.

use std::path::Path;

use serde_json::Value;

use super::git::Git;
use super::{disk, env};
use crate::core::error::{Error, ErrorCode, Result};

/// GitHub caps an event at 25 MB.
const MAX_EVENT_BYTES: u64 = 32 << 20;
const NAME_IT: &str = "name the base yourself, with --since REV in place of --auto-base";

pub enum Base {
    Revision {
        revision: String,
        /// Completes "comparing with ...".
        role: &'static str,
    },
    /// There is no change to judge, and so the whole project is.
    None { why: &'static str },
}

/// A job that no request started.
struct BranchJob {
    /// `None` for a tag.
    branch: Option<String>,
    default_branch: Option<String>,
    /// Where the branch was before the push, if this is one.
    before: Option<String>,
}

pub fn base(git: &Git) -> Result<Base> {
    if env::variable("GITHUB_ACTIONS").is_some() {
        on_github(git)
    } else if env::variable("GITLAB_CI").is_some() {
        on_gitlab(git)
    } else {
        Err(unknown("this is no job of GitHub Actions or GitLab CI"))
    }
}

fn on_github(git: &Git) -> Result<Base> {
    let event = github_event()?;
    if event.get("pull_request").is_some() {
        let head = required(&event, "/pull_request/head/sha")?;
        let target = required(&event, "/pull_request/base/sha")?;
        return of_pull_request(git, &head, target);
    }
    if event.get("merge_group").is_some() {
        let parent = required(&event, "/merge_group/base_sha")?;
        return Ok(Base::at(
            parent,
            "the commit before this one in the merge queue",
        ));
    }
    let reference = env::variable("GITHUB_REF").unwrap_or_default();
    let job = BranchJob {
        branch: reference.strip_prefix("refs/heads/").map(str::to_owned),
        default_branch: text_at(&event, "/repository/default_branch"),
        before: text_at(&event, "/before"),
    };
    Ok(job.base(git))
}

fn of_pull_request(git: &Git, head: &str, target: String) -> Result<Base> {
    // The event may name an older commit of the target than GitHub merged into. Comparing with that
    // would blame the request for what others have merged since.
    let checked_out = git.commit("HEAD").and_then(|id| git.read_commit(&id));
    if let Some(commit) = checked_out
        && let [merged_into, merged] = commit.parents.as_slice()
        && merged == head
    {
        return Ok(Base::at(merged_into.clone(), "the pull request's target"));
    }
    // `pull_request_target` checks out the target, in which there would be no change to find.
    if !git.merge_base(head).is_ok_and(|shared| shared == head) {
        return Err(Error::new(
            ErrorCode::NoMergeBase,
            "the commit that is checked out does not hold the pull request",
            "run on `pull_request`, and check out its merge commit or its head",
        ));
    }
    Ok(Base::at(target, "the pull request's target"))
}

fn github_event() -> Result<Value> {
    let Some(path) = env::variable("GITHUB_EVENT_PATH") else {
        return Err(unknown("GITHUB_EVENT_PATH is not set"));
    };
    let bytes = disk::read_named(Path::new(&path), MAX_EVENT_BYTES)
        .map_err(|cause| unknown(&format!("the event in {path} cannot be read: {cause}")))?;
    serde_json::from_slice(&bytes)
        .map_err(|cause| unknown(&format!("the event in {path} is not JSON: {cause}")))
}

fn text_at(event: &Value, pointer: &str) -> Option<String> {
    Some(event.pointer(pointer)?.as_str()?.to_owned())
}

fn required(event: &Value, pointer: &str) -> Result<String> {
    text_at(event, pointer).ok_or_else(|| unknown(&format!("the event has no `{pointer}`")))
}

fn on_gitlab(git: &Git) -> Result<Base> {
    // Only merged results and merge trains set the first. There the second is too old.
    let target = env::variable("CI_MERGE_REQUEST_TARGET_BRANCH_SHA")
        .or_else(|| env::variable("CI_MERGE_REQUEST_DIFF_BASE_SHA"));
    if let Some(target) = target {
        return Ok(Base::at(target, "the merge request's target"));
    }
    if env::variable("CI_MERGE_REQUEST_IID").is_some() {
        return Err(unknown(
            "GitLab names none, as for a merge request with no changes",
        ));
    }
    let job = BranchJob {
        branch: env::variable("CI_COMMIT_BRANCH"),
        default_branch: env::variable("CI_DEFAULT_BRANCH"),
        before: env::variable("CI_COMMIT_BEFORE_SHA"),
    };
    Ok(job.base(git))
}

impl BranchJob {
    fn base(self, git: &Git) -> Base {
        let (Some(branch), Some(default_branch)) = (self.branch, self.default_branch) else {
            return Base::None {
                why: "this job is for no branch or request",
            };
        };
        // Compared with its last push, a branch would inherit its own faults by pushing again.
        if branch != default_branch {
            let revision = format!("refs/remotes/origin/{default_branch}");
            return Base::at(revision, "the default branch");
        }
        // Both services write zeros where there is no such commit.
        match self.before.filter(|id| id.contains(|digit| digit != '0')) {
            // A shallow clone only lacks it, and the error of `--since` says so.
            Some(id) if git.is_shallow() || git.merge_base(&id).is_ok() => {
                Base::at(id, "the branch before this push")
            }
            Some(_) => Base::None {
                why: "this push replaced the branch's history",
            },
            None => Base::None {
                why: "no earlier commit of the default branch is named",
            },
        }
    }
}

impl Base {
    fn at(revision: String, role: &'static str) -> Self {
        Self::Revision { revision, role }
    }
}

fn unknown(why: &str) -> Error {
    Error::new(
        ErrorCode::NoMergeBase,
        format!("cannot choose a base: {why}"),
        NAME_IT,
    )
}
