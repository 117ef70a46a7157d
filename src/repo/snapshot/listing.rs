//! Opening a snapshot, and the content of the files that it lists.

use std::io::Read;
use std::sync::OnceLock;

use super::file::{File, Kind};
use super::hash_cache::Caches;
use super::ignores::GitIgnores;
use super::lfs::LfsRules;
use super::patterns::Patterns;
use super::{tracked, walk};
use crate::core::budget::{Budget, Limit};
use crate::core::error::Result;
use crate::core::memo::Memo;
use crate::core::path::{RepoPath, slice_below};
use crate::repo::clock;
use crate::repo::disk::{self, MAX_BYTES, ReadError};
use crate::repo::progress::Progress;
use crate::repo::project::Project;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum View {
    /// What `git add -A` would commit.
    WorkTree,
    Index,
    Commit(String),
}

pub struct Snapshot<'p> {
    pub project: &'p Project,
    pub view: View,
    /// Set if listing ran out of time. No digest can then be trusted.
    pub cut_short: Option<Limit>,
    /// In order of path.
    files: Vec<File>,
    opened_at: i64,
    pub(super) ignores: GitIgnores<'p>,
    /// The rules of each listed `.gitignore` that has been asked.
    pub(super) listed_ignores: Memo<RepoPath, Patterns>,
    pub(super) caches: Caches,
    pub(super) lfs_rules: OnceLock<LfsRules>,
}

impl<'p> Snapshot<'p> {
    pub fn open(project: &'p Project, view: View) -> Result<Self> {
        Self::open_with(project, view, &Patterns::default(), &Budget::default())
    }

    /// `exclude` prunes untracked files, or with `!` brings back those left out by default.
    pub fn open_with(
        project: &'p Project,
        view: View,
        exclude: &Patterns,
        budget: &Budget,
    ) -> Result<Self> {
        // The listing may come from a cache, and history is asked for only later.
        project.require_trust()?;
        let _progress = Progress::waiting("listing files");
        let mut snapshot = Self::empty(project, view);
        // The cache that hashing will want is loaded while the files are being listed.
        let (files, ()) = rayon::join(|| snapshot.list(exclude, budget), || snapshot.load_cache());
        snapshot.files = files?;
        snapshot.cut_short = budget.tripped();
        Ok(snapshot)
    }

    /// What a commit holds at or below `paths`, or all of it if there are none. Listing a few
    /// folders of a large tree is much quicker than listing the tree.
    pub fn part_of_commit(project: &'p Project, commit: &str, paths: &[RepoPath]) -> Result<Self> {
        let mut snapshot = Self::empty(project, View::Commit(commit.to_owned()));
        let paths: Vec<&str> = paths.iter().map(RepoPath::as_str).collect();
        snapshot.files = tracked::committed(project.require_git("history")?, commit, &paths)?;
        Ok(snapshot)
    }

    /// The project in a commit that had it in another folder.
    pub fn before_move(project: &'p Project, commit: &str, old_root: &RepoPath) -> Result<Self> {
        let mut snapshot = Self::empty(project, View::Commit(commit.to_owned()));
        let git = project.require_git("history")?;
        snapshot.files = tracked::committed_below(git, commit, old_root)?;
        Ok(snapshot)
    }

    fn empty(project: &'p Project, view: View) -> Self {
        Self {
            project,
            view,
            cut_short: None,
            files: Vec::new(),
            opened_at: clock::nanos(),
            ignores: GitIgnores::new(project),
            listed_ignores: Memo::default(),
            caches: Caches::default(),
            lfs_rules: OnceLock::new(),
        }
    }

    fn list(&self, exclude: &Patterns, budget: &Budget) -> Result<Vec<File>> {
        match &self.view {
            View::WorkTree => walk::list(self.project, &self.ignores, exclude, budget),
            View::Index => tracked::staged(self.project.require_git("--staged")?, &[]),
            View::Commit(id) => tracked::committed(self.project.require_git("history")?, id, &[]),
        }
    }

    fn load_cache(&self) {
        match self.view {
            View::WorkTree => _ = self.caches.by_stamp(&self.project.state),
            View::Index => _ = self.caches.by_object(&self.project.state),
            // A commit is often opened only to read a file or two.
            View::Commit(_) => {}
        }
    }

    pub fn files(&self) -> &[File] {
        &self.files
    }

    pub fn below(&self, folder: &str) -> &[File] {
        slice_below(&self.files, folder, |file| &file.path)
    }

    pub fn file(&self, path: &str) -> Option<&File> {
        let found = self
            .files
            .binary_search_by(|file| file.path.as_str().cmp(path));
        found.ok().map(|index| &self.files[index])
    }

    /// Whether a file on disk was touched or removed after this snapshot was taken.
    pub fn changed_since_opened(&self, path: &RepoPath) -> bool {
        self.file(path)
            .is_some_and(|file| self.changed_after(file, self.opened_at))
    }

    /// The same for any moment of [`clock::nanos`].
    pub fn changed_after(&self, file: &File, moment: i64) -> bool {
        if !file.on_disk {
            return false;
        }
        match disk::stamp_at(&disk::join(&self.project.root, &file.path)) {
            Ok(stamp) => stamp.changed > moment,
            Err(_) => true,
        }
    }

    /// What counts as a listed file's content: its bytes, a link's text, or a submodule's commit.
    pub fn content(&self, file: &File) -> Result<Vec<u8>, ReadError> {
        self.content_within(file, MAX_BYTES)
    }

    pub fn content_within(&self, file: &File, limit: u64) -> Result<Vec<u8>, ReadError> {
        match file.kind {
            Kind::Unreadable => Err(self.why_unreadable(file)),
            Kind::Submodule => Ok(file.object.ok_or_else(unfetched)?.to_string().into_bytes()),
            _ if !file.on_disk => {
                self.stream_blob(file, |size, body| disk::read_whole(body, size, limit))
            }
            Kind::Link => disk::link_text(&disk::join(&self.project.root, &file.path)),
            Kind::Regular => disk::read(&disk::join(&self.project.root, &file.path), limit),
        }
    }

    /// The first bytes of a regular file.
    pub fn start_of(&self, file: &File, length: u64) -> Result<Vec<u8>, ReadError> {
        match file.kind {
            Kind::Regular if file.on_disk => {
                disk::read_start(&disk::join(&self.project.root, &file.path), length)
            }
            Kind::Regular => self.stream_blob(file, |size, body| {
                disk::read_up_to(body, size.min(length), length)
            }),
            Kind::Unreadable => Err(self.why_unreadable(file)),
            Kind::Link | Kind::Submodule => Err(ReadError::NotAFile),
        }
    }

    fn why_unreadable(&self, file: &File) -> ReadError {
        if !file.on_disk {
            return ReadError::Unmerged;
        }
        if file.object.is_none()
            && let Err(cause) = self.ignores.cover_file(&file.path)
        {
            return cause;
        }
        ReadError::Failed("it is not a readable file or folder".into())
    }

    /// The file is listed, so a blob that git lacks is unavailable rather than absent.
    pub(super) fn stream_blob<T>(
        &self,
        file: &File,
        consume: impl FnOnce(u64, &mut dyn Read) -> Result<T, ReadError>,
    ) -> Result<T, ReadError> {
        let (Some(git), Some(object)) = (&self.project.git, file.object) else {
            return Err(unfetched());
        };
        match git.stream_object(&object.to_string(), consume) {
            Err(ReadError::Missing) => Err(unfetched()),
            result => result,
        }
    }
}

fn unfetched() -> ReadError {
    let why = "its content is not in this clone; a partial clone may not have fetched it";
    ReadError::Failed(why.into())
}

impl Drop for Snapshot<'_> {
    /// Freeing a large listing takes a few percent of a run, and nothing needs to wait for it.
    fn drop(&mut self) {
        if self.files.len() > 10_000 {
            let files = std::mem::take(&mut self.files);
            rayon::spawn(move || drop(files));
        }
    }
}
