//! Write, sync, rename: a reader sees the old file or the new one, never a part.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use tempfile::TempPath;

/// Starts the name of a file being written. Listings skip these, so a killed run leaves no trace in
/// a digest.
pub const UNFINISHED: &str = ".sot-unfinished-";

#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    Private,
    /// As the file was, or as the umask says.
    Shared,
    Executable,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Durability {
    Synced,
    /// It can be rebuilt, so nothing waits for the disk.
    Cache,
}

/// New content that is whole on disk beside its destination. Dropping it leaves the old file.
pub struct Staged<'p> {
    pub destination: &'p Path,
    file: TempPath,
}

impl<'p> Staged<'p> {
    pub fn write(
        destination: &'p Path,
        parts: &[&[u8]],
        access: Access,
        durability: Durability,
    ) -> io::Result<Self> {
        let mut builder = tempfile::Builder::new();
        builder.prefix(UNFINISHED);
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(match access {
            Access::Private => 0o600,
            Access::Shared => 0o666,
            Access::Executable => 0o777,
        }));
        let mut file = builder.tempfile_in(destination.parent().unwrap_or(Path::new(".")))?;
        if access == Access::Shared
            && let Ok(old) = fs::metadata(destination)
        {
            file.as_file().set_permissions(old.permissions())?;
        }
        for part in parts {
            file.as_file_mut().write_all(part)?;
        }
        if durability == Durability::Synced {
            file.as_file().sync_all()?;
        }
        Ok(Self {
            destination,
            file: file.into_temp_path(),
        })
    }

    pub fn put_in_place(self) -> io::Result<()> {
        // On Windows `persist` fails while another process is reading the old file, and `rename`
        // does not.
        let file = self.file.keep()?;
        fs::rename(&file, self.destination).inspect_err(|_| _ = fs::remove_file(&file))
    }
}
