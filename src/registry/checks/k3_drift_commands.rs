//! K3: each `drift_check` is a command that could run.
//!
//! Checking must not run a project's code unasked, so by default the command is only parsed, and
//! its programs are looked for.

use std::path::PathBuf;

use foldhash::HashMap;

use crate::core::check::Check;
use crate::core::finding::{Finding, FindingKind};
use crate::core::verdict::CheckResult;
use crate::registry::{Entry, Field, Registry, TODO};
use crate::repo::progress::Progress;
use crate::repo::project::Project;
use crate::repo::{clock, env, process};
use crate::syntax::shell;

/// How much of the end of a failed command's output a finding shows.
const MAX_OUTPUT_LINES: usize = 20;
const MAX_OUTPUT_BYTES: usize = 8192;
/// The status with which a POSIX shell reports that it found no such program.
const NOT_FOUND: i32 = 127;

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    /// See only that its programs exist.
    LookUp,
    Execute,
}

pub fn run(registry: &Registry, project: &Project, mode: Mode) -> CheckResult {
    let commands = registry.live().filter_map(command_of).count();
    if commands == 0 {
        return CheckResult::NOT_EXERCISED;
    }
    let progress = Progress::new("running drift checks", commands);
    let mut lookups = ProgramLookups::default();
    let mut findings = Vec::new();
    for entry in registry.live() {
        let Some(command) = command_of(entry) else {
            continue;
        };
        let Some(programs) = shell::programs(command) else {
            findings.push(unparsable(entry));
            continue;
        };
        // When it runs, the shell says what is missing better than a guess at its syntax can.
        if mode == Mode::Execute {
            findings.extend(execute(project, entry, command));
            progress.advance(1);
            continue;
        }
        for program in programs {
            if !lookups.exists(&program.name, project.root.join(&program.folder)) {
                findings.push(not_found(entry, &program.name));
            }
        }
    }
    CheckResult::examined(findings)
}

/// A draft's marker is no command, and is S1's finding.
fn command_of(entry: &Entry) -> Option<&str> {
    entry.drift_command().filter(|text| !text.contains(TODO))
}

/// Many entries name the same program, and each look at PATH costs several system calls.
#[derive(Default)]
struct ProgramLookups(HashMap<(String, PathBuf), bool>);

impl ProgramLookups {
    fn exists(&mut self, name: &str, folder: PathBuf) -> bool {
        let answer = self.0.entry((name.to_owned(), folder));
        *answer.or_insert_with_key(|(name, folder)| process::program_exists(name, folder))
    }
}

fn unparsable(entry: &Entry) -> Finding {
    let detail = "`drift_check` is not a shell command: a quote or bracket is left open";
    entry
        .failure(Check::K3, Field::DriftCheck, detail)
        .help("close it, or move prose to `provenance_note`")
}

fn not_found(entry: &Entry, program: &str) -> Finding {
    let detail = format!("`{program}` was not found on PATH");
    let help = if program.contains('/') {
        "correct the path from the project root, and make it executable"
    } else {
        "install it, or correct the command"
    };
    let finding = entry.warning(Check::K3, Field::DriftCheck, detail);
    finding.help(help)
}

/// Runs the command. `None` if it succeeds.
fn execute(project: &Project, entry: &Entry, command: &str) -> Option<Finding> {
    let limit = env::limit("DRIFT_CHECK_MAX_SECONDS", 10.0);
    let finished = match process::run_shell(command, &project.root, clock::seconds(limit.value)) {
        Ok(finished) => finished,
        Err(cause) => {
            let finding = went_wrong(entry, &format!("could not start: {cause}"));
            return Some(finding.help("make sure that `sh` is on PATH"));
        }
    };
    let finding = match finished.status {
        Some(status) if status.success() => return None,
        Some(status) if status.code() == Some(NOT_FOUND) => {
            went_wrong(entry, "needs a program that was not found on PATH")
                .help("install it, or correct the command")
        }
        Some(status) => went_wrong(entry, &format!("failed ({status})"))
            .kind(FindingKind::Drift)
            .help("bring the entry and its location back into agreement"),
        None => went_wrong(entry, &format!("timed out after {} s", limit.value))
            .kind(FindingKind::Timeout)
            .help(format!("make it faster, or raise {limit}")),
    };
    Some(finding.notes(last_lines(&finished.output)))
}

fn went_wrong(entry: &Entry, how: &str) -> Finding {
    let detail = format!("the drift check of `{}` {how}", entry.name());
    entry.warning(Check::K3, Field::DriftCheck, detail)
}

fn last_lines(output: &[u8]) -> Vec<String> {
    let tail = String::from_utf8_lossy(&output[output.len().saturating_sub(MAX_OUTPUT_BYTES)..]);
    let hidden = tail.lines().count().saturating_sub(MAX_OUTPUT_LINES);
    let shown = tail.lines().skip(hidden);
    shown.map(|line| format!("output: {line}")).collect()
}
