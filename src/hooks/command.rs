//! The command line of an agent's hook.
//!
//! Settings are committed, so one line has to serve a whole team. It must be valid in a POSIX shell
//! and in PowerShell 5.1, which has no `||`, and do no harm where `sot` is missing or is another
//! program. The lines in `hooks/` are made of these parts:
//!
//! - `; exit 0`, since hosts take other statuses as an order to keep going.
//! - `2>${null-/dev/null}` discards errors. A POSIX shell reads it as `/dev/null`, and PowerShell
//!   as a variable that is not set. Cursor's line does without, since its shell is not documented.
//! - `set ErrorActionPreference SilentlyContinue` keeps PowerShell from saying that there is no
//!   such command, and is harmless in bash. Only Gemini CLI would show that to the user. The other
//!   lines must begin with `sot`, since on Windows Cursor pipes the payload into the first command.

use super::host::Host;

/// Ways to end a command so that it always succeeds.
const SUCCEEDS: [&str; 2] = ["exit 0", "true"];
const QUIET_POWERSHELL: &str = "set ErrorActionPreference SilentlyContinue";

/// People may have given the program a path, or flags.
pub fn runs_sot(command: &str, host: Host) -> bool {
    let subcommand = format!(" hooks run {} ", host.name());
    match command.split_once(&subcommand) {
        Some((program, _)) => program.contains("sot"),
        None => false,
    }
}

pub fn runs_something_else(command: &str) -> bool {
    // The first two are what is left of `&&` and `2>&1` once the command is split.
    const HARMLESS: [&str; 3] = ["", "1", QUIET_POWERSHELL];
    steps(command)
        .any(|step| !step.contains("sot") && !HARMLESS.contains(&step) && !SUCCEEDS.contains(&step))
}

/// Whether it is just what version 0.1 installed.
pub fn is_first_form(command: &str, host: Host) -> bool {
    let event = command.strip_prefix(&format!("sot hooks run {} ", host.name()));
    matches!(event, Some("start" | "stop"))
}

pub fn may_fail(command: &str) -> bool {
    !steps(command).any(|step| SUCCEEDS.contains(&step))
}

fn steps(command: &str) -> impl Iterator<Item = &str> {
    command.split(['&', ';', '|', '\n']).map(str::trim)
}
