//! When a file or folder went, and where to.

use super::{Loss, MAX_OLD_BYTES, Removal, Successor, elsewhere};
use crate::core::date;
use crate::core::memo::Memo;
use crate::core::path::RepoPath;
use crate::evidence::renames::steps::{file_renamed_in, folder_renamed_in};
use crate::references::readings;
use crate::references::search::{Endings, is_example, is_test};
use crate::references::standing::is_foreign;
use crate::repo::history::timeline::{FileHistory, Timeline};
use crate::syntax::language::is_test_file;

/// How many times over a path is followed through renames.
const MAX_RENAMES: usize = 20;

pub(super) struct PathHistory<'t> {
    timeline: &'t Timeline<'t>,
    endings: Endings<'t>,
    losses: Memo<RepoPath, Option<Loss>>,
}

impl<'t> PathHistory<'t> {
    pub fn new(timeline: &'t Timeline<'t>) -> Self {
        Self {
            timeline,
            endings: Endings::of(timeline.files().iter().map(|file| &file.path)),
            losses: Memo::default(),
        }
    }

    /// `was_named` says whether the page had it before a step.
    pub fn loss_of_mention(
        &self,
        page: &RepoPath,
        written: &str,
        was_named: impl Fn(usize) -> bool,
    ) -> Option<Loss> {
        let mut meant = readings::from_page(page, written);
        meant.retain(|path| self.last_file(path).is_some());
        if !meant.is_empty() {
            return self.latest_loss(meant, was_named);
        }
        let endings = self
            .endings
            .with(readings::ending(written)?)
            .map(RepoPath::known);
        meant.extend(endings.filter(|path| may_be_meant(path, page)));
        let loss = self.latest_loss(meant, was_named)?;
        // A name alone may be that of a file which lives in another repository now.
        let may_live_elsewhere = loss.successor.is_none() && self.is_long_gone(&loss);
        (!may_live_elsewhere).then_some(loss)
    }

    fn is_long_gone(&self, loss: &Loss) -> bool {
        let day = loss
            .removal
            .as_ref()
            .and_then(|removal| date::parse(&removal.day));
        let end = self.last_file(&loss.place).zip(day);
        end.is_some_and(|((_, step), day)| elsewhere::is_long_gone(self.timeline, step, day))
    }

    pub fn loss_of_module(&self, dotted: &str, was_named: impl Fn(usize) -> bool) -> Option<Loss> {
        let files = readings::module_files(dotted);
        let meant = files.iter().flat_map(|ending| self.endings.with(ending));
        let meant = meant.map(RepoPath::known).filter(|path| !is_foreign(path));
        self.latest_loss(meant.collect(), was_named)
    }

    fn latest_loss(&self, meant: Vec<RepoPath>, was_named: impl Fn(usize) -> bool) -> Option<Loss> {
        let ends = meant
            .iter()
            .filter_map(|path| Some((self.last_file(path)?.1, path)));
        let (step, path) = ends.max()?;
        was_named(step).then(|| self.loss(path))?
    }

    /// For a path that is not there now. `None` if it never was.
    pub fn loss(&self, path: &RepoPath) -> Option<Loss> {
        let loss = self.losses.get(path.clone(), || {
            let (file, step) = self.last_file(path)?;
            let remover = self
                .timeline
                .remover(step, &file.path, 16 * MAX_OLD_BYTES, |_| true);
            let successor = self.follow(path).filter(|_| remover.is_some());
            Some(Loss {
                place: path.clone(),
                declared: None,
                removal: remover.map(Removal::from),
                successor: successor.map(|new| Successor {
                    name: new.to_string(),
                    is_sure: true,
                }),
            })
        });
        Option::clone(&loss)
    }

    /// The file at or below `path` that was the last to go, and the step at which it did.
    fn last_file(&self, path: &RepoPath) -> Option<(&'t FileHistory, usize)> {
        let files = self
            .timeline
            .file(path)
            .into_iter()
            .chain(self.timeline.below(path));
        let ends = files.filter_map(|file| {
            let last = file
                .versions
                .iter()
                .rposition(|version| version.object.is_some())?;
            let deletion = file.versions.get(last + 1);
            Some((
                file,
                deletion.map_or(self.timeline.next_step(), |gone| gone.step),
            ))
        });
        ends.max_by_key(|&(_, step)| step)
    }

    /// Where it is at the end of the timeline.
    fn follow(&self, path: &RepoPath) -> Option<RepoPath> {
        let mut path = path.clone();
        for _ in 0..MAX_RENAMES {
            let (file, step) = self.last_file(&path)?;
            path = if step == self.timeline.next_step() {
                return Some(path);
            } else if file.path == path {
                file_renamed_in(self.timeline, file, step)?.path.clone()
            } else {
                folder_renamed_in(self.timeline, &path, step)?
            };
        }
        None
    }
}

/// A page that gives only the end of a path does not mean a file of some far fixture or example.
/// Those imitate the reader's own project.
fn may_be_meant(path: &RepoPath, page: &RepoPath) -> bool {
    let is_near = !page.folder().is_empty() && path.is_within(page.folder());
    let is_imitation = (is_test(path) && !is_test_file(path)) || is_example(path);
    !is_foreign(path) && (is_near || !is_imitation)
}
