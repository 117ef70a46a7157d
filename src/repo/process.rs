//! Other programs: logged for `-v`, and under a time limit where they could run long.

use std::fmt::Display;
use std::io::{self, PipeReader, Read};
use std::ops::{Deref, DerefMut};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use crate::core::text;

/// Output past this is dropped, so that a chatty program cannot fill memory.
const MAX_OUTPUT: usize = 64 << 20;
const POLL: Duration = Duration::from_millis(5);
/// How long a pipe that is still open may be quiet after its program has ended. On a busy machine
/// the thread that reads it can be well behind.
const LAST_OUTPUT: Duration = Duration::from_secs(1);

/// A [`Command`] that logs itself when it is dropped, so that no way of running it is missed.
pub struct LoggedCommand {
    command: Command,
    /// How many leading arguments are the same in every call, and not worth showing.
    routine_arguments: usize,
    created: Instant,
    ending: Option<String>,
}

impl LoggedCommand {
    /// The arguments that `command` has so far are left out of the log.
    pub fn new(command: Command) -> Self {
        Self {
            routine_arguments: command.get_args().len(),
            command,
            created: Instant::now(),
            ending: None,
        }
    }

    /// Says how the run ended. Without this, the log says only that it was started.
    pub fn ended(&mut self, how: impl Display) {
        let millis = self.created.elapsed().as_millis();
        self.ending = Some(format!("{how}, after {millis} ms"));
    }

    fn command_line(&self) -> String {
        let mut line = self.get_program().to_string_lossy().into_owned();
        for argument in self.get_args().skip(self.routine_arguments) {
            line.push(' ');
            line.push_str(&argument.to_string_lossy());
        }
        line
    }
}

impl Drop for LoggedCommand {
    fn drop(&mut self) {
        log::debug!(
            "{}: {}",
            text::printable(&self.command_line()),
            text::printable(self.ending.as_deref().unwrap_or("started"))
        );
    }
}

impl Deref for LoggedCommand {
    type Target = Command;

    fn deref(&self) -> &Command {
        &self.command
    }
}

impl DerefMut for LoggedCommand {
    fn deref_mut(&mut self) -> &mut Command {
        &mut self.command
    }
}

pub struct Finished {
    /// `None` if the time ran out.
    pub status: Option<ExitStatus>,
    pub output: Vec<u8>,
}

/// Runs `command`, keeping what it printed even if it has to be stopped. `with_errors` mixes its
/// standard error into the output.
pub fn run_limited(
    mut command: LoggedCommand,
    with_errors: bool,
    limit: Duration,
) -> io::Result<Finished> {
    let finished = start(&mut command, with_errors)
        .and_then(|(child, output)| collect(child, &read_in_background(output), limit));
    match finished.as_ref().map(|finished| finished.status) {
        Ok(Some(status)) => command.ended(status),
        Ok(None) => command.ended("stopped at its time limit"),
        Err(cause) => command.ended(cause),
    }
    finished
}

fn start(command: &mut Command, with_errors: bool) -> io::Result<(Child, PipeReader)> {
    let (reader, writer) = io::pipe()?;
    if with_errors {
        command.stderr(writer.try_clone()?);
    } else {
        command.stderr(Stdio::null());
    }
    command.stdin(Stdio::piped()).stdout(writer);
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    let child = command.spawn()?;
    // The command holds the writing end, which would keep the pipe open after the child is gone.
    command.stdout(Stdio::null()).stderr(Stdio::null());
    Ok((child, reader))
}

/// A read cannot be given a time limit, but waiting on a channel can.
fn read_in_background(mut reader: PipeReader) -> Receiver<Vec<u8>> {
    let (sender, chunks) = mpsc::sync_channel(16);
    thread::spawn(move || {
        let mut buffer = vec![0; 1 << 16];
        while let Ok(length @ 1..) = reader.read(&mut buffer) {
            if sender.send(buffer[..length].to_vec()).is_err() {
                break;
            }
        }
    });
    chunks
}

fn collect(mut child: Child, chunks: &Receiver<Vec<u8>>, limit: Duration) -> io::Result<Finished> {
    let deadline = Instant::now() + limit;
    let mut output = Vec::new();
    let mut status = None;
    while Instant::now() < deadline {
        let patience = if status.is_some() { LAST_OUTPUT } else { POLL };
        match chunks.recv_timeout(patience) {
            Ok(chunk) if output.len() < MAX_OUTPUT => output.extend(chunk),
            Ok(_) => {}
            // Quiet after its exit: whatever still holds the pipe was left in the background.
            Err(_) if status.is_some() => break,
            Err(RecvTimeoutError::Disconnected) => thread::sleep(POLL / 10),
            Err(RecvTimeoutError::Timeout) => {}
        }
        status = child.try_wait()?;
    }
    if status.is_none() {
        stop(&mut child);
    }
    Ok(Finished { status, output })
}

/// Each step fails only if the process has just ended by itself.
fn stop(child: &mut Child) {
    #[cfg(unix)]
    let _ = rustix::process::kill_process_group(
        rustix::process::Pid::from_child(child),
        rustix::process::Signal::KILL,
    );
    let _ = child.kill();
    let _ = child.wait();
}

pub fn run_shell(script: &str, folder: &Path, limit: Duration) -> io::Result<Finished> {
    let mut command = shell(script);
    command.current_dir(folder);
    run_limited(command, true, limit)
}

#[cfg(not(windows))]
fn shell(script: &str) -> LoggedCommand {
    // A script has a process group of its own, which Ctrl-C does not reach. So this wrapper starts
    // a watcher that ends the group as soon as the pipe from `sot` closes.
    const WATCHED_SCRIPT: &str = concat!(
        "exec 3<&0; (read -r _ <&3; kill -KILL 0) >/dev/null 2>&1 & ",
        r#"exec sh -c "$1" </dev/null 3<&-"#,
    );
    let mut shell = Command::new("sh");
    shell.args(["-c", WATCHED_SCRIPT, "sh"]);
    let mut command = LoggedCommand::new(shell);
    command.arg(script);
    command
}

/// A team shares its scripts between systems, so `sh` is taken where there is one, as in Git Bash.
#[cfg(windows)]
fn shell(script: &str) -> LoggedCommand {
    use std::os::windows::process::CommandExt;

    if let Ok(sh) = which::which_global("sh") {
        let mut command = LoggedCommand::new(Command::new(sh));
        command.args(["-c", script]);
        return command;
    }
    // `cmd` knows no escaped quote. With /S it drops the outer two, and keeps the rest as it is.
    let mut command = LoggedCommand::new(Command::new("cmd"));
    command.raw_arg(format!("/D /S /C \"{script}\""));
    command
}

/// Whether a shell in `folder` would find the program.
pub fn program_exists(name: &str, folder: &Path) -> bool {
    which::which_in(name, std::env::var_os("PATH"), folder).is_ok()
}

/// Changes whenever this program does, for caches of what only this version would compute.
pub fn build_id() -> &'static str {
    static ID: std::sync::LazyLock<String> = std::sync::LazyLock::new(|| {
        let stamp = std::env::current_exe()
            .and_then(std::fs::metadata)
            .map(|program| {
                let written = program.modified().ok();
                let age = written.and_then(|time| time.duration_since(std::time::UNIX_EPOCH).ok());
                format!("{} {}", program.len(), age.unwrap_or_default().as_nanos())
            });
        format!(
            "{} {}",
            env!("CARGO_PKG_VERSION"),
            stamp.unwrap_or_default()
        )
    });
    &ID
}
