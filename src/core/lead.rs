//! Where to look in a change for the lines that set a finding off.
//!
//! A check only names the files that it knows of, which costs nothing. The gate reads the diff, and
//! only for the formats that show a finding beside it.

use std::ops::Range;

use super::path::RepoPath;

#[derive(Clone, Debug)]
pub struct Lead {
    /// A file or a folder. The change may have renamed or deleted it.
    pub path: RepoPath,
    pub focus: Focus,
}

/// Which of several changes to one file is meant.
#[derive(Clone, Debug)]
pub enum Focus {
    Any,
    /// The one nearest to these lines of the file as it is now. They are counted from 0.
    Lines(Range<usize>),
    /// The one that takes this name away.
    LostName(String),
}

impl Lead {
    pub fn file(path: &RepoPath) -> Self {
        Self::new(path, Focus::Any)
    }

    pub fn lines(path: &RepoPath, indices: Range<usize>) -> Self {
        Self::new(path, Focus::Lines(indices))
    }

    /// `number` is counted from 1.
    pub fn line(path: &RepoPath, number: usize) -> Self {
        Self::lines(path, number.saturating_sub(1)..number)
    }

    pub fn lost_name(path: &RepoPath, name: &str) -> Self {
        Self::new(path, Focus::LostName(name.to_owned()))
    }

    fn new(path: &RepoPath, focus: Focus) -> Self {
        Self {
            path: path.clone(),
            focus,
        }
    }
}
