//! Reading the disk without being led astray: no link is followed, and nothing but a regular file
//! is read.

pub(super) mod atomic;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(not(unix), path = "portable.rs")]
mod platform;
mod stamp;

use std::fmt;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

pub use platform::{Folder, os_name, stamp_at, stamp_of};
pub use stamp::FileStamp;

use crate::core::path::{RepoPath, name_from_bytes};

/// The largest file that is read whole. Hashing streams, and has no limit.
pub const MAX_BYTES: u64 = 256 << 20;
/// Room for several times 100,000 entries.
pub const MAX_REGISTRY_BYTES: u64 = 96 << 20;

/// Why a read gave no content. Either the file [is absent](Self::is_absent), or something is there
/// that cannot be read, which must never be taken for absent or for unchanged.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ReadError {
    Missing,
    /// On this disk, but in no clone. It must not count, and it must not be overwritten either.
    Ignored,
    NotAFile,
    Link,
    TooLarge(u64),
    Unmerged,
    Failed(String),
}

impl From<io::Error> for ReadError {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::NotFound
            | io::ErrorKind::NotADirectory
            | io::ErrorKind::InvalidFilename => Self::Missing,
            io::ErrorKind::IsADirectory => Self::NotAFile,
            _ if platform::is_link_error(&error) => Self::Link,
            _ => Self::Failed(error.to_string()),
        }
    }
}

impl ReadError {
    /// Whether the project has no such file, as a fresh clone would see it.
    pub fn is_absent(&self) -> bool {
        matches!(self, Self::Missing | Self::Ignored)
    }

    /// The next step, where the cause settles it.
    pub fn remedy(&self) -> Option<&'static str> {
        match self {
            Self::Ignored => Some("stop ignoring it, or track it with `git add --force`"),
            Self::TooLarge(_) => Some("split it into smaller files"),
            Self::Unmerged => Some("resolve the conflict, and stage the file with `git add`"),
            _ => None,
        }
    }

    /// The cause and its remedy, for a message that has no other place for the remedy.
    pub fn with_remedy(&self) -> String {
        match self.remedy() {
            Some(remedy) => format!("{self}; {remedy}"),
            None => self.to_string(),
        }
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Missing => out.write_str("it does not exist"),
            Self::Ignored => out.write_str("git ignores it, so no other clone has it"),
            Self::NotAFile => out.write_str("it is not a regular file"),
            Self::Link => {
                out.write_str("it is reached through a symbolic link that sot will not follow")
            }
            Self::TooLarge(limit) => {
                write!(out, "it is larger than the limit of {} MiB", limit >> 20)
            }
            Self::Unmerged => out.write_str("it has an unresolved merge conflict"),
            Self::Failed(cause) => out.write_str(cause),
        }
    }
}

pub fn join(root: &Path, path: &str) -> PathBuf {
    if path.is_empty() {
        root.to_owned()
    } else {
        root.join(os_name(path))
    }
}

/// The path from `root` to `inner`, if it lies inside.
pub fn within(root: &Path, inner: &Path) -> Option<RepoPath> {
    let below = inner.strip_prefix(root).ok()?;
    let names: Vec<_> = below
        .iter()
        .map(|name| name_from_bytes(name.as_encoded_bytes()))
        .collect();
    RepoPath::parse(&names.join("/"))
}

pub fn is_executable(path: &Path) -> bool {
    cfg!(not(unix)) || which::which(path).is_ok()
}

pub fn is_link(path: &Path) -> bool {
    path.is_symlink()
}

/// Where a link leads, as git stores it.
pub fn link_text(path: &Path) -> Result<Vec<u8>, ReadError> {
    if !is_link(path) {
        // Under `core.symlinks=false`, git writes that text in the link's place.
        return read(path, MAX_BYTES);
    }
    let target = fs::read_link(path)?;
    if cfg!(windows) {
        return Ok(target.to_string_lossy().replace('\\', "/").into_bytes());
    }
    Ok(target.into_os_string().into_encoded_bytes())
}

/// A regular file, and its size.
fn open(path: &Path) -> Result<(File, u64), ReadError> {
    let file = platform::open(path)?;
    let metadata = file.metadata()?;
    if metadata.is_file() {
        Ok((file, metadata.len()))
    } else {
        Err(ReadError::NotAFile)
    }
}

pub fn read(path: &Path, limit: u64) -> Result<Vec<u8>, ReadError> {
    let (file, size) = open(path)?;
    read_whole(file, size, limit)
}

/// All `size` bytes of a file or blob, unless they are more than `limit`.
pub fn read_whole(reader: impl Read, size: u64, limit: u64) -> Result<Vec<u8>, ReadError> {
    if size > limit {
        return Err(ReadError::TooLarge(limit));
    }
    read_up_to(reader, size, limit)
}

pub fn read_start(path: &Path, length: u64) -> Result<Vec<u8>, ReadError> {
    let (file, size) = open(path)?;
    read_up_to(file, size.min(length), length)
}

pub fn read_up_to(reader: impl Read, expected: u64, limit: u64) -> Result<Vec<u8>, ReadError> {
    // The spare byte lets the end be seen without growing the buffer.
    let mut bytes = Vec::with_capacity(expected as usize + 1);
    reader.take(limit).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Reads a file that the user named. It may be a link or a pipe, and `-` is standard input.
pub fn read_named(path: &Path, limit: u64) -> Result<Vec<u8>, ReadError> {
    let reader: Box<dyn Read> = if path == Path::new("-") {
        Box::new(io::stdin())
    } else {
        Box::new(File::open(path)?)
    };
    let bytes = read_up_to(reader, 0, limit + 1)?;
    if bytes.len() as u64 > limit {
        Err(ReadError::TooLarge(limit))
    } else {
        Ok(bytes)
    }
}

/// The absolute path with no link in it. On Windows it has no `\\?\` in front unless it needs one,
/// since git and `cmd` cannot work in such a folder.
pub fn real_path(path: &Path) -> io::Result<PathBuf> {
    dunce::canonicalize(path)
}

/// Where `path` really leads, if that is inside `root`, which is a [`real_path`].
pub fn real_path_inside(root: &Path, path: &Path) -> Result<PathBuf, ReadError> {
    let real = real_path(path)?;
    // A long path keeps its `\\?\`, where its short root has lost it.
    if real.starts_with(root) || (cfg!(windows) && real.starts_with(fs::canonicalize(root)?)) {
        Ok(real)
    } else {
        Err(ReadError::Link)
    }
}

/// Reads `path`, following links only as long as they stay inside `root`.
pub fn read_inside(root: &Path, path: &Path, limit: u64) -> Result<Vec<u8>, ReadError> {
    read(&real_path_inside(root, path)?, limit)
}
