//! The files that nobody owns, gathered into as few folders as tell the truth.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use foldhash::HashSet;
use serde::Serialize;

use crate::core::path::RepoPath;

#[derive(Serialize)]
pub struct UnownedFolder {
    pub path: String,
    pub files: usize,
    /// `false` if these are only files directly in it, and something else in it is owned.
    pub whole: bool,
}

pub(super) struct Unowned {
    /// The folders in which nothing is owned, and the files outside those.
    pub paths: Vec<String>,
    pub folders: Vec<UnownedFolder>,
}

/// `files` are in order of path, and `is_owned` has an answer for each.
pub(super) fn gather(files: &[&RepoPath], is_owned: &[bool]) -> Unowned {
    let answers = || files.iter().zip(is_owned);
    // The root is always here: "all of it" would not tell anybody where to start.
    let mut partly_owned = HashSet::from_iter([""]);
    for (file, _) in answers().filter(|(_, is_owned)| **is_owned) {
        for folder in file.ancestors().skip(1) {
            if !partly_owned.insert(folder) {
                break;
            }
        }
    }

    let mut paths = Vec::new();
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    for (file, _) in answers().filter(|(_, is_owned)| !**is_owned) {
        let folders = file.ancestors().skip(1);
        let widest = folders.take_while(|up| !partly_owned.contains(up)).last();
        let count = counts.entry(widest.unwrap_or(file.folder())).or_default();
        *count += 1;
        match widest {
            None => paths.push(file.to_string()),
            Some(folder) if *count == 1 => paths.push(format!("{folder}/")),
            Some(_) => {}
        }
    }

    let mut folders = Vec::new();
    for (folder, files) in counts {
        folders.push(UnownedFolder {
            path: RepoPath::known(folder).as_folder(),
            files,
            whole: !partly_owned.contains(folder),
        });
    }
    folders.sort_by_key(|folder| Reverse(folder.files));
    Unowned { paths, folders }
}
