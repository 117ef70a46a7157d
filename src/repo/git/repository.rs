//! Finding a repository, and running git in it. Every call starts from [`Git::command`].

use std::ffi::OsStr;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use super::cat_file::CatFile;
use crate::core::error::{Error, ErrorCode, Result};
use crate::core::path::{RepoPath, name_from_bytes};
use crate::core::text;
use crate::repo::disk::{self, ReadError};
use crate::repo::process::LoggedCommand;

/// Set by git around a hook, and wrong from any other folder. `GIT_INDEX_FILE` is not among them:
/// it stays right.
pub(in crate::repo) const MISLEADING_VARIABLES: [&str; 8] = [
    "GIT_CONFIG",
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_COMMON_DIR",
    "GIT_PREFIX",
    "GIT_GLOB_PATHSPECS",
    "GIT_NOGLOB_PATHSPECS",
    "GIT_ICASE_PATHSPECS",
];
/// Given to every call, so that no setting of the user's changes an answer or starts a program.
/// Notes and `grep.*` need none: `--format` leaves notes out, and nothing is searched with git.
const FIXED_SETTINGS: [&str; 17] = [
    "color.diff=false",
    "color.ui=false",
    "core.fsmonitor=false",
    "diff.ignoreSubmodules=none",
    // Git for Windows knows this name too.
    "diff.orderFile=/dev/null",
    "diff.relative=false",
    "diff.renames=false",
    "format.pretty=medium",
    "i18n.logOutputEncoding=UTF-8",
    "log.date=default",
    "log.decorate=false",
    "log.diffMerges=separate",
    "log.follow=false",
    "log.showRoot=true",
    "log.showSignature=false",
    "mailmap.blob=",
    "mailmap.file=",
];
const MAX_POINTER_BYTES: u64 = 1 << 16;

pub struct Git {
    pub top: PathBuf,
    /// The project's folder below `top`. Commands run there, so their paths are the project's.
    pub prefix: RepoPath,
    folder: PathBuf,
    /// Not the repository whose hook may have started this process.
    pub(in crate::repo) is_other: bool,
    /// Whether git is willing to work here, once that has been asked.
    pub(super) trust: OnceLock<Result<()>>,
    /// There are as many as there were threads that read blobs at one time.
    idle_readers: Mutex<Vec<CatFile>>,
}

impl Git {
    pub fn starts_at(folder: &Path) -> bool {
        let marker = folder.join(".git");
        marker.is_file() || marker.join("HEAD").exists()
    }

    pub fn around(folder: &Path) -> Option<Self> {
        let top = folder.ancestors().find(|at| Self::starts_at(at))?;
        Some(Self {
            top: top.to_owned(),
            prefix: disk::within(top, folder)?,
            folder: folder.to_owned(),
            is_other: false,
            trust: OnceLock::new(),
            idle_readers: Mutex::default(),
        })
    }

    /// The folder that holds this work tree's index.
    pub fn private_folder(&self) -> PathBuf {
        // In a linked work tree or a submodule, `.git` is a file that names the folder.
        let marker = self.top.join(".git");
        if let Ok(pointer) = disk::read(&marker, MAX_POINTER_BYTES)
            && let Some(folder) = name_from_bytes(&pointer).strip_prefix("gitdir:")
        {
            return disk::join(&self.top, folder.trim());
        }
        marker
    }

    /// The folder that linked work trees share.
    pub fn common_folder(&self) -> PathBuf {
        let private = self.private_folder();
        match disk::read(&private.join("commondir"), MAX_POINTER_BYTES) {
            Ok(pointer) => disk::join(&private, name_from_bytes(&pointer).trim()),
            Err(_) => private,
        }
    }

    /// Where git looks for hooks. It is an error if its settings cannot be read: a guess could
    /// install a hook that never runs.
    pub fn hooks_folder(&self) -> Result<PathBuf> {
        self.require_trust()?;
        let setting = self.run(&["config", "--path", "--default=", "--get", "core.hooksPath"])?;
        Ok(match name_from_bytes(&setting).trim_end() {
            "" => self.common_folder().join("hooks"),
            path => disk::join(&self.top, path),
        })
    }

    pub fn is_shallow(&self) -> bool {
        self.common_folder().join("shallow").exists()
    }

    pub(in crate::repo) fn may_be_sparse(&self) -> bool {
        self.private_folder().join("info/sparse-checkout").exists()
    }

    pub fn config(&self, key: &str) -> Option<String> {
        self.ask(&["config", "--get", key])
    }

    pub(in crate::repo) fn config_path(&self, key: &str) -> Option<PathBuf> {
        let path = self.ask(&["config", "--path", "--get", key])?;
        Some(disk::join(&self.top, &path))
    }

    /// The name and address that a commit made now would carry.
    pub fn author(&self) -> Option<String> {
        let with_time = self.ask(&["var", "GIT_AUTHOR_IDENT"])?;
        with_time.split_inclusive('>').next().map(str::to_owned)
    }

    /// Git, set up to start no other program, write nothing and fetch nothing.
    pub(in crate::repo) fn command(&self) -> LoggedCommand {
        let mut command = Command::new("git");
        command.current_dir(&self.folder).args([
            "--no-pager",
            "--literal-pathspecs",
            "--no-replace-objects",
        ]);
        for setting in FIXED_SETTINGS {
            command.args(["-c", setting]);
        }
        for name in MISLEADING_VARIABLES {
            command.env_remove(name);
        }
        if self.is_other {
            command.env_remove("GIT_INDEX_FILE");
        }
        command
            .env("GIT_WORK_TREE", &self.top)
            .env("LC_ALL", "C")
            .env("GIT_OPTIONAL_LOCKS", "0")
            .env("GIT_NO_LAZY_FETCH", "1")
            .env("GIT_ALLOW_PROTOCOL", "none");
        LoggedCommand::new(command)
    }

    /// What git prints. It is an error if git fails.
    pub(in crate::repo) fn run(&self, arguments: &[impl AsRef<OsStr>]) -> Result<Vec<u8>> {
        self.run_with_input(arguments, &[])
    }

    pub(super) fn run_with_input(
        &self,
        arguments: &[impl AsRef<OsStr>],
        input: &[u8],
    ) -> Result<Vec<u8>> {
        let mut command = self.command();
        command.args(arguments);
        let output = match output_of(&mut command, input) {
            Ok(output) => output,
            Err(cause) => {
                command.ended(&cause);
                let message = format!("cannot run git: {cause}");
                return Err(Error::new(ErrorCode::Git, message, "put git on PATH"));
            }
        };
        if output.status.success() {
            command.ended(output.status);
            return Ok(output.stdout);
        }
        let printed = String::from_utf8_lossy(&output.stderr);
        let complaint = text::one_line(&printed, 400);
        command.ended(format!("{} {complaint}", output.status).trim_end());
        if let Some(refusal) = self.refusal_in(&printed) {
            return Err(refusal);
        }
        Err(Error::new(
            ErrorCode::Git,
            format!("git failed: {complaint}"),
            "repair the repository until `git status` works in it",
        ))
    }

    /// One line of output. `None` if git has no answer or fails, so where that difference matters,
    /// use [`Self::run`].
    pub(super) fn ask(&self, arguments: &[&str]) -> Option<String> {
        let output = self.run(arguments).ok()?;
        let answer = name_from_bytes(&output).trim_end().to_owned();
        (!answer.is_empty()).then_some(answer)
    }

    /// Hands the size and content of a blob to `consume`. `name` is an id or `REVISION:./PATH`.
    ///
    /// `Missing` says only that this clone has no such object: git answers alike for a path that a
    /// commit lacks and for a blob that was never fetched. A snapshot tells the two apart.
    pub(in crate::repo) fn stream_object<T>(
        &self,
        name: &str,
        consume: impl FnOnce(u64, &mut dyn Read) -> Result<T, ReadError>,
    ) -> Result<T, ReadError> {
        self.stream_of_kind(name, "blob", consume)
    }

    pub(super) fn stream_of_kind<T>(
        &self,
        name: &str,
        kind: &str,
        consume: impl FnOnce(u64, &mut dyn Read) -> Result<T, ReadError>,
    ) -> Result<T, ReadError> {
        if name.contains(['\n', '\r', '\0']) {
            let why = "git cannot be asked for a name with a line break in it";
            return Err(ReadError::Failed(why.into()));
        }
        let idle = self.idle_readers().pop();
        let mut reader = match idle {
            Some(reader) => reader,
            None => CatFile::start(self.command()).map_err(|cause| gave_up(name, &cause))?,
        };
        let result = reader
            .ask(name, kind, consume)
            .map_err(|cause| gave_up(name, &cause))?;
        self.idle_readers().push(reader);
        result
    }

    /// A whole blob. See [`Self::stream_object`] for what `Missing` means.
    pub(in crate::repo) fn read_object(
        &self,
        name: &str,
        limit: u64,
    ) -> Result<Vec<u8>, ReadError> {
        self.stream_object(name, |size, body| disk::read_whole(body, size, limit))
    }

    fn idle_readers(&self) -> MutexGuard<'_, Vec<CatFile>> {
        self.idle_readers
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    }
}

fn output_of(command: &mut Command, input: &[u8]) -> io::Result<Output> {
    if input.is_empty() {
        return command.stdin(Stdio::null()).output();
    }
    command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut child = command.spawn()?;
    let mut stdin = child.stdin.take().ok_or(io::ErrorKind::BrokenPipe)?;
    // Git answers while it is still being asked, and would block on a full pipe.
    std::thread::scope(|scope| {
        scope.spawn(move || stdin.write_all(input));
        child.wait_with_output()
    })
}

/// Some versions of git exit when they are asked for an object that they may not fetch.
fn gave_up(name: &str, cause: &io::Error) -> ReadError {
    log::debug!("git cat-file {}: {cause}", text::printable(name));
    ReadError::Failed("git cannot produce it; a partial clone may not have fetched it".into())
}

/// The records of output made with `-z`.
pub(in crate::repo) fn records(output: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut start = 0;
    memchr::memchr_iter(0, output).map(move |end| {
        let record = &output[start..end];
        start = end + 1;
        record
    })
}
