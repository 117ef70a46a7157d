//! `sot hooks`: the commands that people use to manage hooks, and the one that agents call.

use std::borrow::Cow;

use clap::{Subcommand, ValueEnum};
use serde::Serialize;

use super::global::Global;
use super::output::Output;
use crate::core::error::{Error, ErrorCode, Result};
use crate::core::text::printable;
use crate::hooks::host::{Event, Host, Reply};
use crate::hooks::installation::{HookStatus, Installation};
use crate::hooks::{pre_commit, run, settings};
use crate::output::{human, json};
use crate::repo::project::Project;

/// Install, remove or run hooks for git and for coding agents. None is ever installed unasked
#[derive(Subcommand)]
#[command(after_help = "\
Examples:
  sot hooks install pre-commit
  sot hooks install claude
  sot hooks status")]
pub enum Hooks {
    /// Add a hook, keeping everything that is already there
    #[command(after_help = "Example:\n  sot hooks install pre-commit")]
    Install { target: Target },
    /// Remove what `install` added
    #[command(after_help = "Example:\n  sot hooks uninstall cursor")]
    Uninstall { target: Target },
    /// Say which hooks are installed
    #[command(after_help = "Example:\n  sot hooks status --json")]
    Status { target: Option<Target> },
    /// What an agent calls, with its JSON on standard input. It always exits 0
    #[command(after_help = "Example:\n  echo '{}' | sot hooks run claude start")]
    Run { host: Host, event: Event },
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Target {
    PreCommit,
    Claude,
    Codex,
    Cursor,
    Gemini,
}

impl Target {
    /// `None` for git's hook.
    fn host(self) -> Option<Host> {
        match self {
            Self::PreCommit => None,
            Self::Claude => Some(Host::Claude),
            Self::Codex => Some(Host::Codex),
            Self::Cursor => Some(Host::Cursor),
            Self::Gemini => Some(Host::Gemini),
        }
    }

    fn install(self, project: &Project) -> Result<Installation> {
        match self.host() {
            Some(host) => settings::install(project, host),
            None => pre_commit::install(project),
        }
    }

    fn uninstall(self, project: &Project) -> Result<Installation> {
        match self.host() {
            Some(host) => settings::uninstall(project, host),
            None => pre_commit::uninstall(project),
        }
    }

    fn status(self, project: &Project) -> Result<Installation> {
        match self.host() {
            Some(host) => settings::status(project, host),
            None => pre_commit::status(project),
        }
    }
}

impl Hooks {
    pub(super) fn run(self, global: &Global) -> Result<Output> {
        let hook = match self {
            Self::Run { host, event } => return answer_agent(host, event, global),
            Self::Install { target } => match target.install(&global.project()?) {
                Err(error) if error.code == ErrorCode::ForeignHook && !global.json => {
                    return Ok(refusal(error));
                }
                installed => installed?,
            },
            Self::Uninstall { target } => target.uninstall(&global.project()?)?,
            Self::Status { target } => match target {
                Some(target) => target.status(&global.project()?)?,
                None => return status_of_all(global),
            },
        };
        Ok(report(&[hook], global))
    }
}

/// An error's hint is printed as one line, and this one may end with lines to copy.
fn refusal(mut error: Error) -> Output {
    let (sentence, lines) = sentence_and_lines(&error.hint);
    error.hint = sentence;
    Output::error(&error, false).warn(lines)
}

fn sentence_and_lines(advice: &str) -> (String, String) {
    let mut lines = advice.lines();
    let sentence = lines.next().unwrap_or_default().to_owned();
    let to_copy = lines.map(|line| printable(line).into_owned() + "\n");
    (sentence, to_copy.collect())
}

fn answer_agent(host: Host, event: Event, global: &Global) -> Result<Output> {
    let reply = match run::run(host, event, global.registry.clone()) {
        Some(reply) => reply,
        // Cursor, like `--json`, wants a value even when there is nothing to say.
        None if host == Host::Cursor || global.json => Reply::Nothing {},
        None => return Ok(Output::default()),
    };
    Ok(Output::bytes(json::line(&reply)?))
}

/// One hook that cannot be read is a warning here, so that it does not hide the others.
fn status_of_all(global: &Global) -> Result<Output> {
    let project = global.project()?;
    let mut hooks = Vec::new();
    let mut warnings = String::new();
    for target in Target::value_variants() {
        match target.status(&project) {
            Ok(hook) => hooks.push(hook),
            Err(error) => warnings += &human::warning(&error.message),
        }
    }
    Ok(report(&hooks, global).warn(warnings))
}

fn report(hooks: &[Installation], global: &Global) -> Output {
    if global.json {
        let hooks = hooks.iter().map(hook_json).collect();
        return Output::json(&HooksJson { hooks });
    }
    Output::text(hooks.iter().map(hook_text).collect())
}

#[derive(Serialize)]
struct HooksJson<'a> {
    hooks: Vec<HookJson<'a>>,
}

#[derive(Serialize)]
struct HookJson<'a> {
    name: &'static str,
    status: HookStatus,
    file: Cow<'a, str>,
    changed: bool,
    advice: Option<&'a str>,
}

fn hook_json(hook: &Installation) -> HookJson<'_> {
    HookJson {
        name: hook.name,
        status: hook.status,
        file: hook.file.to_string_lossy(),
        changed: hook.changed,
        advice: hook.advice.as_deref(),
    }
}

fn hook_text(hook: &Installation) -> String {
    let status = match hook.status {
        HookStatus::Installed => "installed",
        HookStatus::Absent if hook.changed => "removed",
        HookStatus::Absent => "not installed",
        HookStatus::Partial => "partly installed",
        HookStatus::Foreign => "not installed; someone else's is there",
    };
    let file = hook.file.to_string_lossy();
    let mut text = format!("{}: {status} ({})\n", hook.name, printable(&file));
    if let Some(advice) = &hook.advice {
        let (sentence, lines) = sentence_and_lines(advice);
        text += &human::note(&sentence);
        text += &lines;
    }
    text
}
