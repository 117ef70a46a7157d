//! The one budgeted walk, and the folders that it hands to the detectors.
//!
//! Shallow folders come first, so that a walk cut short has seen the ones that matter most.

use std::collections::VecDeque;

use super::package::MANIFESTS;
use super::reader::Reader;
use crate::core::budget::Budget;
use crate::core::path::RepoPath;
use crate::core::wording::is_one_of;
use crate::repo::clock;
use crate::repo::snapshot::{File, Kind};

const NEVER_ENTERED: &str = ".github .claude .gemini .cursor .hg .svn node_modules \
    bower_components __pycache__ .venv venv .tox .mypy_cache .ruff_cache .pytest_cache .eggs \
    .next .nuxt .svelte-kit .gradle .cache .parcel-cache .turbo .terraform";
/// Usually output, but entered when a manifest says that it is a package of that name.
const OUTPUT: &str = "dist build target coverage";
const SOURCE: &str = "rs go py js jsx mjs cjs ts tsx vue svelte java kt scala groovy clj cs fs vb \
    c h cc cpp cxx hpp m mm swift rb php ex exs erl hs ml lua dart zig nim r jl pl sql sol tf \
    proto ipynb";

pub(super) fn is_source(file: &File) -> bool {
    is_one_of(SOURCE, file.path.extension())
}

pub(super) struct Folder<'s> {
    reader: &'s Reader<'s>,
    pub path: RepoPath,
    /// The regular files directly in it.
    pub files: Vec<&'s File>,
    /// Every file at any depth.
    pub all: &'s [&'s File],
}

pub(super) fn folders<'s>(
    reader: &'s Reader<'s>,
    budget: &Budget,
    skip: impl Fn(&RepoPath) -> bool,
) -> Vec<Folder<'s>> {
    let root = Folder::unread(reader, RepoPath::root(), &reader.scope.files);
    let mut pending = VecDeque::from([root]);
    let mut folders = Vec::new();
    while let Some(mut folder) = pending.pop_front() {
        if skip(&folder.path) {
            continue;
        }
        if budget.spend(clock::instant).is_err() {
            break;
        }
        let subfolders = folder.read();
        pending.extend(subfolders.into_iter().filter(Folder::is_worth_entering));
        folders.push(folder);
    }
    folders
}

impl<'s> Folder<'s> {
    fn unread(reader: &'s Reader<'s>, path: RepoPath, all: &'s [&'s File]) -> Self {
        Self {
            reader,
            path,
            files: Vec::new(),
            all,
        }
    }

    /// Fills in its own files, and gives its subfolders.
    fn read(&mut self) -> Vec<Self> {
        let name_start = self.name_start();
        let mut subfolders = Vec::new();
        let mut rest = self.all;
        while let [first, others @ ..] = rest {
            let Some(slash) = first.path[name_start..].find('/') else {
                match first.kind {
                    Kind::Regular => self.files.push(first),
                    Kind::Unreadable => self.reader.note_unreadable(first),
                    Kind::Link | Kind::Submodule => {}
                }
                rest = others;
                continue;
            };
            let prefix = &first.path[..=name_start + slash];
            let count = rest.partition_point(|file| file.path.starts_with(prefix));
            let path = RepoPath::known(prefix.trim_end_matches('/'));
            subfolders.push(Self::unread(self.reader, path, &rest[..count]));
            rest = &rest[count..];
        }
        subfolders
    }

    fn is_worth_entering(&self) -> bool {
        if !is_one_of(OUTPUT, self.path.name()) {
            return !is_one_of(NEVER_ENTERED, self.path.name());
        }
        let snapshot = self.reader.scope.snapshot;
        MANIFESTS
            .iter()
            .any(|(name, _)| snapshot.file(&self.path.child(name)).is_some())
    }

    /// Where, in the path of a file in this folder, its name starts.
    fn name_start(&self) -> usize {
        if self.path.is_root() {
            0
        } else {
            self.path.len() + 1
        }
    }

    pub fn file(&self, name: &str) -> Option<&'s File> {
        let start = self.name_start();
        let found = self
            .files
            .binary_search_by(|file| file.path[start..].cmp(name));
        found.ok().map(|index| self.files[index])
    }

    /// The first of `names`, which are separated by spaces, that is a file here.
    pub fn first_of(&self, names: &str) -> Option<&'s File> {
        names.split(' ').find_map(|name| self.file(name))
    }

    pub fn has_any(&self, names: &str) -> bool {
        self.first_of(names).is_some()
    }

    /// The files here with one of `extensions`, which are separated by spaces.
    pub fn with_extension(&self, extensions: &'s str) -> impl Iterator<Item = &'s File> {
        let files = self.files.iter().copied();
        files.filter(move |file| is_one_of(extensions, file.path.extension()))
    }

    /// The first of the named files that is here and holds the words given with its name.
    pub fn first_holding(&self, names_and_words: &[(&str, &str)]) -> Option<&'s File> {
        names_and_words.iter().find_map(|(name, words)| {
            let file = self.file(name)?;
            (words.is_empty() || self.text(file).contains(words)).then_some(file)
        })
    }

    /// Whether there is a file or folder at this path from here.
    pub fn has_below(&self, relative: &str) -> bool {
        let path = self.path.child(relative);
        self.exists(&path) || !self.files_below(&path).is_empty()
    }

    pub fn subfolders(&self) -> Vec<RepoPath> {
        let start = self.name_start();
        let mut names: Vec<&str> = (self.all.iter())
            .filter_map(|file| Some(file.path[start..].split_once('/')?.0))
            .collect();
        names.dedup();
        names.iter().map(|name| self.path.child(name)).collect()
    }

    /// Whether there is such a file, in any folder of the project.
    pub fn exists(&self, path: &RepoPath) -> bool {
        self.reader.scope.snapshot.file(path).is_some()
    }

    /// Every file below any folder of the project.
    pub fn files_below(&self, folder: &RepoPath) -> &'s [&'s File] {
        self.reader.scope.below(folder)
    }

    pub fn text(&self, file: &File) -> String {
        self.reader.text(file)
    }

    pub fn start_of(&self, file: &File, length: u64) -> String {
        self.reader.start_of(file, length)
    }
}
