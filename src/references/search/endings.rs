//! The files and folders whose paths end in a certain way, since pages often leave out the start.

use foldhash::HashMap;

use crate::core::path::RepoPath;
use crate::references::readings::ends_with;

/// Every file and folder, by its own name.
pub struct Endings<'p>(HashMap<&'p str, Vec<&'p str>>);

impl<'p> Endings<'p> {
    /// `files` are in order of path.
    pub fn of(files: impl Iterator<Item = &'p RepoPath>) -> Self {
        let mut by_name: HashMap<&str, Vec<&str>> = HashMap::default();
        let mut previous: Option<&RepoPath> = None;
        for file in files {
            let is_new = |path: &&str| previous.is_none_or(|seen| !seen.is_within(path));
            for path in file.ancestors().take_while(is_new) {
                by_name.entry(last_name(path)).or_default().push(path);
            }
            previous = Some(file);
        }
        Self(by_name)
    }

    /// Those that are `ending`, or have it after a slash.
    pub fn with(&self, ending: &str) -> impl Iterator<Item = &'p str> {
        let namesakes = self.0.get(last_name(ending)).into_iter().flatten();
        namesakes
            .copied()
            .filter(move |path| ends_with(path, ending))
    }
}

fn last_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}
