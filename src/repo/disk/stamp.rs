//! What the file system says of a file, which is how the caches know that it is unchanged.

/// Some file systems keep times no finer than this.
const COARSEST_TICK_NANOS: i64 = 2_000_000_000;

/// An edit can restore size and mtime, but not ctime. Windows has no ctime to give.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FileStamp {
    pub inode: u64,
    pub size: u64,
    pub modified: i64,
    pub changed: i64,
}

impl FileStamp {
    /// Whether any later edit will give another stamp. A file that was touched just before the scan
    /// could change again within one tick of the clock.
    pub fn is_settled(&self, scan_nanos: i64) -> bool {
        self.modified.max(self.changed) < scan_nanos - COARSEST_TICK_NANOS
    }

    pub fn words(&self) -> [u64; 4] {
        [
            self.inode,
            self.size,
            self.modified.cast_unsigned(),
            self.changed.cast_unsigned(),
        ]
    }
}
