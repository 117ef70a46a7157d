//! What stands in for the Unix system calls on other platforms.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use super::stamp::FileStamp;

pub fn os_name(name: &str) -> OsString {
    name.into()
}

pub fn is_link_error(error: &io::Error) -> bool {
    error.kind() == io::ErrorKind::Unsupported
}

pub fn open(path: &Path) -> io::Result<File> {
    if fs::symlink_metadata(path)?.is_symlink() {
        Err(io::ErrorKind::Unsupported.into())
    } else {
        File::open(path)
    }
}

fn nanos(time: io::Result<SystemTime>) -> i64 {
    let age = time
        .ok()
        .and_then(|time| time.duration_since(UNIX_EPOCH).ok());
    age.map_or(0, |age| age.as_nanos() as i64)
}

/// Windows offers no inode or time of change here, so the time of creation stands in, as it does
/// for git.
fn stamp(metadata: &fs::Metadata) -> FileStamp {
    FileStamp {
        inode: 0,
        size: metadata.len(),
        modified: nanos(metadata.modified()),
        changed: nanos(metadata.created()),
    }
}

pub fn stamp_at(path: &Path) -> io::Result<FileStamp> {
    Ok(stamp(&fs::symlink_metadata(path)?))
}

pub fn stamp_of(file: &File) -> io::Result<Option<FileStamp>> {
    let metadata = file.metadata()?;
    Ok(metadata.is_file().then(|| stamp(&metadata)))
}

pub struct Folder(PathBuf);

impl Folder {
    pub fn open(path: &Path) -> io::Result<Self> {
        Ok(Self(path.to_owned()))
    }

    pub fn stamp(&self, name: &str) -> io::Result<FileStamp> {
        stamp_at(&self.0.join(name))
    }

    pub fn file(&self, name: &str) -> io::Result<File> {
        open(&self.0.join(name))
    }
}
