//! A long-lived `git cat-file --batch`, so that reading a blob starts no process.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdin, ChildStdout, Stdio};

use crate::core::path::name_to_bytes;
use crate::core::text::printable;
use crate::repo::disk::ReadError;
use crate::repo::process::LoggedCommand;

pub(super) struct CatFile {
    child: Child,
    requests: ChildStdin,
    answers: BufReader<ChildStdout>,
}

impl CatFile {
    pub fn start(mut git: LoggedCommand) -> io::Result<Self> {
        git.args(["cat-file", "--batch"])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        let mut child = git.spawn().inspect_err(|cause| git.ended(cause))?;
        let requests = child.stdin.take().ok_or(io::ErrorKind::BrokenPipe)?;
        let answers = child.stdout.take().ok_or(io::ErrorKind::BrokenPipe)?;
        Ok(Self {
            child,
            requests,
            answers: BufReader::with_capacity(1 << 16, answers),
        })
    }

    /// Hands the size and content of an object to `consume`, if it is of the `wanted` kind. The
    /// outer error means that the process is no longer usable.
    pub fn ask<T>(
        &mut self,
        name: &str,
        wanted: &str,
        consume: impl FnOnce(u64, &mut dyn Read) -> Result<T, ReadError>,
    ) -> io::Result<Result<T, ReadError>> {
        let request = [&name_to_bytes(name)[..], b"\n"].concat();
        self.requests.write_all(&request)?;

        // The answer starts with `ID KIND SIZE`, or is only `NAME missing`.
        let mut header = Vec::new();
        self.answers.read_until(b'\n', &mut header)?;
        let header = String::from_utf8_lossy(&header);
        let mut fields = header.trim_end().rsplit(' ');
        let (Some(last), Some(kind)) = (fields.next(), fields.next()) else {
            return Err(io::ErrorKind::UnexpectedEof.into());
        };
        let Ok(size) = last.parse::<u64>() else {
            log::debug!("git cat-file {}: {last}", printable(name));
            return Ok(Err(ReadError::Missing));
        };
        log::debug!("git cat-file {}: {kind} of {size} bytes", printable(name));

        let mut body = self.answers.by_ref().take(size);
        let result = if kind == wanted {
            consume(size, &mut body)
        } else {
            Err(ReadError::NotAFile)
        };
        io::copy(&mut body, &mut io::sink())?;
        // The line feed after the body proves that all of it arrived.
        self.answers.read_exact(&mut [0])?;
        Ok(result)
    }
}

impl Drop for CatFile {
    fn drop(&mut self) {
        // These fail only if it has ended already.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
