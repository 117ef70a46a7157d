//! What git knows of the past: who changed a path, what a file held, and what it was renamed to.
//!
//! A shallow or partial clone knows less, so every answer may be "not found". No caller may take
//! that for "unchanged"; [`History::gap`] words it for the user.

mod commit_log;
pub mod timeline;

use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use self::commit_log::CommitLog;
pub use self::commit_log::Depth;
use super::disk::MAX_BYTES;
use super::git::{Git, ObjectId};
use super::project::Project;
use super::shadow::Shadow;
use super::snapshot::{Snapshot, View};
use crate::core::memo::Memo;
use crate::core::path::RepoPath;

/// How to get the old content that a partial clone lacks. Git fetches what it has to show.
pub const FETCH_HINT: &str = "in a partial clone, fetch the old content: give the branch to compare \
    with to `git diff BRANCH... > /dev/null`";
/// How many versions of one file are tried.
const MAX_VERSIONS: usize = 200;
/// How many times over a file is followed through renames.
const MAX_RENAMES: usize = 20;
/// A walk for one path is quicker than one for all of them, but not than many such walks.
const MAX_OWN_WALKS: usize = 4;
/// For more paths than this, listing a whole commit is quicker than picking them out.
const MAX_PICKED_PATHS: usize = 100;
/// Where versions are recorded. One walk serves every confirmation and sidecar.
const RECORD_FOLDERS: [&str; 2] = [".sot", "openwiki/.claims"];
/// How many of the latest commits that recorded something are tried for any old text.
const RECORDING_COMMITS: usize = 3;

/// How many files of one commit are read by their paths.
const MAX_READS_BY_PATH: usize = 50;
/// What stands before the colon in git's name for a staged file.
const INDEX: &str = "";

type Objects = HashMap<RepoPath, ObjectId>;

/// What a walk of history looks at.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Walked {
    Records,
    Path(RepoPath, Depth),
}

/// The two sides of a comparison in which git looks for renames.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Step {
    /// From the tip to the index.
    Staged,
    /// From a commit's parent to the commit.
    Commit(String),
}

pub struct History<'p> {
    project: &'p Project,
    /// The commit that history leads up to.
    pub tip: String,
    walks: Mutex<HashMap<Walked, Arc<Mutex<CommitLog>>>>,
    renames: Memo<Step, HashMap<RepoPath, RepoPath>>,
    /// For each commit, how many files were read from it, and its listing if those were many.
    reads: Memo<String, AtomicUsize>,
    listings: Memo<String, Option<Objects>>,
    shadow: OnceLock<Option<Mutex<Shadow>>>,
}

impl Snapshot<'_> {
    pub fn commit(&self) -> Option<&str> {
        match &self.view {
            View::Commit(id) => Some(id),
            View::WorkTree | View::Index => None,
        }
    }
}

/// What to ask [`Snapshot::part_of_commit`] for: these paths, or all where that is quicker.
pub fn picked(mut paths: Vec<RepoPath>) -> Vec<RepoPath> {
    if paths.len() > MAX_PICKED_PATHS || paths.iter().any(RepoPath::is_root) {
        paths.clear();
    }
    paths
}

impl<'p> History<'p> {
    pub fn before(snapshot: &Snapshot<'p>) -> Self {
        let tip = snapshot.commit().unwrap_or("HEAD").to_owned();
        Self {
            project: snapshot.project,
            tip,
            walks: Mutex::default(),
            renames: Memo::default(),
            reads: Memo::default(),
            listings: Memo::default(),
            shadow: OnceLock::new(),
        }
    }

    /// Why an old version may not be found here.
    pub fn gap(&self) -> &'static str {
        match &self.project.git {
            None => "the project is not in git, and no shadow pass kept that version",
            Some(git) if git.is_shallow() => "history is unavailable in this shallow clone",
            Some(_) => "no commit in this clone holds that version",
        }
    }

    /// The commits that changed something at or below `path`, newest first.
    pub fn changes_to(
        &self,
        path: &RepoPath,
        depth: Depth,
    ) -> impl Iterator<Item = String> + use<'_, 'p> {
        let walked = if RECORD_FOLDERS.iter().any(|folder| path.is_within(folder)) {
            Walked::Records
        } else {
            Walked::Path(path.clone(), depth)
        };
        self.read_walk(walked, path.clone())
    }

    /// The walk starts only when the first commit is asked for.
    fn read_walk(&self, walked: Walked, path: RepoPath) -> impl Iterator<Item = String> + '_ {
        let mut walk = None;
        (0..).map_while(move |nth| {
            let git = self.project.git.as_ref()?;
            let log = walk.get_or_insert_with(|| self.walk(git, walked.clone()));
            let mut log = log.lock().unwrap_or_else(PoisonError::into_inner);
            log.nth_change(&path, nth)
        })
    }

    fn walk(&self, git: &Git, mut walked: Walked) -> Arc<Mutex<CommitLog>> {
        let mut walks = self.walks.lock().unwrap_or_else(PoisonError::into_inner);
        if let Walked::Path(_, depth) = walked
            && !walks.contains_key(&walked)
            && walks.len() >= MAX_OWN_WALKS
        {
            walked = Walked::Path(RepoPath::root(), depth);
        }
        let walk = walks.entry(walked).or_insert_with_key(|walked| {
            Arc::new(Mutex::new(match walked {
                Walked::Records => CommitLog::start(git, &self.tip, &RECORD_FOLDERS, Depth::Whole),
                Walked::Path(path, depth) => CommitLog::start(git, &self.tip, &[path], *depth),
            }))
        });
        Arc::clone(walk)
    }

    /// `None` if the commit had no such file, or this clone lacks its content.
    pub fn file_at(&self, commit: &str, path: &RepoPath) -> Option<Vec<u8>> {
        let git = self.project.git.as_ref()?;
        let name = match self.listing_if_popular(git, commit).as_deref() {
            Some(Some(objects)) => objects.get(path)?.to_string(),
            _ => format!("{commit}:./{path}"),
        };
        git.read_object(&name, MAX_BYTES).ok()
    }

    /// Git unpacks every folder on a path each time that it is asked for one. So a commit that is
    /// asked for many files is listed once, and then read by object.
    fn listing_if_popular(&self, git: &Git, commit: &str) -> Option<Arc<Option<Objects>>> {
        let reads = self.reads.get(commit.to_owned(), AtomicUsize::default);
        if commit == INDEX || reads.fetch_add(1, Ordering::Relaxed) < MAX_READS_BY_PATH {
            return None;
        }
        // A commit that cannot be listed goes on being read by path.
        Some(
            self.listings
                .get(commit.to_owned(), || git.objects_in(commit).ok()),
        )
    }

    /// Earlier contents of a file, the likeliest first. Each is read only when it is asked for.
    pub fn versions<'h>(&'h self, path: &'h RepoPath) -> impl Iterator<Item = Vec<u8>> + 'h {
        // Most old text is wanted as of a commit that recorded something.
        let recording = self.read_walk(Walked::Records, RepoPath::root());
        [INDEX.to_owned(), self.tip.clone()]
            .into_iter()
            .chain(recording.take(RECORDING_COMMITS))
            .chain(self.changes_to(path, Depth::Whole).take(MAX_VERSIONS))
            .filter_map(move |commit| self.file_at(&commit, path))
    }

    /// The contents that this machine's shadow kept. They may be shown, but they may not decide
    /// about anything that is committed, since no other machine has them.
    pub fn shadow_versions(&self, path: &RepoPath) -> Vec<Vec<u8>> {
        let open = || Shadow::open(self.project).map(Mutex::new);
        let Some(shadow) = self.shadow.get_or_init(open) else {
            return Vec::new();
        };
        let shadow = shadow.lock().unwrap_or_else(PoisonError::into_inner);
        shadow.versions(path)
    }

    /// Where git's rename detection says that a vanished file is in `now`, through any number of
    /// renames.
    pub fn renamed(&self, path: &RepoPath, now: &Snapshot<'_>) -> Option<RepoPath> {
        let git = self.project.git.as_ref()?;
        let mut path = path.clone();
        for _ in 0..MAX_RENAMES {
            path = self.renamed_once(git, &path)?;
            if now.file(&path).is_some() {
                return Some(path);
            }
        }
        None
    }

    fn renamed_once(&self, git: &Git, path: &RepoPath) -> Option<RepoPath> {
        if let Some(staged) = self.renames_in(git, Step::Staged).get(path) {
            return Some(staged.clone());
        }
        // A name that lived only on a merged branch is missing from git's simplified history.
        let removal = self
            .changes_to(path, Depth::Whole)
            .next()
            .or_else(|| git.deletion_of(&self.tip, path))?;
        self.renames_in(git, Step::Commit(removal))
            .get(path)
            .cloned()
    }

    fn renames_in(&self, git: &Git, step: Step) -> Arc<HashMap<RepoPath, RepoPath>> {
        self.renames.get(step.clone(), || match step {
            Step::Staged => git.renames(&self.tip, None),
            Step::Commit(commit) => git.renames(&format!("{commit}^"), Some(&commit)),
        })
    }
}
