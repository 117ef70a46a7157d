//! Which files a line of DOCOWNERS covers.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use crate::core::path::RepoPath;
use crate::core::wording::is_one_of;
use crate::evidence::FileSet;
use crate::evidence::digest::Scope;
use crate::evidence::location::has_wildcard;
use crate::repo::snapshot::{File, Patterns};
use crate::syntax::language::is_test_file;

/// Stored digests rest on this list, so it cannot grow.
const TEST_FOLDERS: &str = "test tests __tests__ testdata __snapshots__ __mocks__ __fixtures__ e2e";
const DOC_FOLDERS: &str = "doc docs documentation";
const DOC_EXTENSIONS: &str = "md mdx rst adoc";

/// The patterns of one line.
pub struct Rule {
    patterns: Vec<String>,
    compiled: OnceLock<Patterns>,
    /// Whether a pattern names a folder of docs, and so asks for the pages in it.
    with_pages: bool,
}

/// All the lines that name one doc.
#[derive(Clone, Default)]
pub struct Rules(Vec<Arc<Rule>>);

fn is_test(path: &RepoPath) -> bool {
    path.folder()
        .split('/')
        .any(|folder| is_one_of(TEST_FOLDERS, folder))
        || is_test_file(path)
}

fn names_doc_folder(path: &str) -> bool {
    path.split('/').any(|name| is_one_of(DOC_FOLDERS, name))
}

/// The files that a pattern could match.
pub(super) fn within_reach<'a, 's>(scope: &'a Scope<'s>, pattern: &str) -> Cow<'a, [&'s File]> {
    // Only a pattern with a slash before its end is tied to a folder.
    if !pattern.trim_end_matches('/').contains('/') {
        return scope.candidates(pattern, "");
    }
    let path = RepoPath::known(pattern.trim_matches('/'));
    let mut folders = path.ancestors().skip(1);
    let fixed = folders.find(|folder| !has_wildcard(folder) && !folder.contains('\\'));
    scope.candidates(pattern, fixed.unwrap_or_default())
}

impl Rule {
    pub fn new(patterns: Vec<String>) -> Self {
        let mut positive = patterns.iter().filter(|pattern| !pattern.starts_with('!'));
        Self {
            with_pages: positive.any(|pattern| names_doc_folder(pattern)),
            patterns,
            compiled: OnceLock::new(),
        }
    }

    /// The patterns that bring files in, and do not take them out.
    pub fn positive(&self) -> impl Iterator<Item = &str> {
        self.patterns
            .iter()
            .map(String::as_str)
            .filter(|pattern| !pattern.starts_with('!'))
    }

    fn selects(&self, path: &RepoPath) -> bool {
        let compile = || Patterns::new(self.patterns.iter().map(String::as_str));
        self.compiled.get_or_init(compile).selects(path)
    }

    /// A test counts only where a pattern is its very path. Another doc counts only where a pattern
    /// asks for it by folder or extension.
    pub fn covers(&self, path: &RepoPath) -> bool {
        let asked = || {
            self.patterns
                .iter()
                .map(|pattern| pattern.trim_start_matches('/'))
        };
        let extension = path.extension();
        self.selects(path)
            && (!is_test(path) || asked().any(|pattern| pattern == path.as_str()))
            && (!is_one_of(DOC_EXTENSIONS, extension)
                || (self.with_pages && names_doc_folder(path.folder()))
                || asked().any(|pattern| pattern.ends_with(extension)))
            && (!path.starts_with("docs/") || asked().any(|pattern| pattern.starts_with("docs")))
    }

    /// Whether it could cover something in the folder, judged by the patterns alone.
    pub fn reaches_into(&self, folder: &RepoPath) -> bool {
        let mut paths = self
            .patterns
            .iter()
            .map(|pattern| RepoPath::known(pattern.trim_start_matches('/')));
        self.selects(&folder.child("file")) || paths.any(|path| path.is_within(folder))
    }

    pub fn files<'s>(&self, scope: &Scope<'s>) -> Vec<&'s File> {
        let mut files = Vec::new();
        for pattern in self.positive() {
            let reach = within_reach(scope, pattern);
            files.extend(reach.iter().filter(|file| self.covers(&file.path)));
        }
        files
    }
}

impl Rules {
    /// From the form in which records hold them.
    pub fn from_stored(stored: &[Vec<String>]) -> Self {
        Self(
            stored
                .iter()
                .map(|patterns| Arc::new(Rule::new(patterns.clone())))
                .collect(),
        )
    }

    pub fn to_stored(&self) -> Vec<Vec<String>> {
        self.0.iter().map(|rule| rule.patterns.clone()).collect()
    }

    /// Whether a record of these rules must say that its digest counts the pages of a docs folder.
    pub fn is_with_pages(&self) -> bool {
        self.0.iter().any(|rule| rule.with_pages)
    }

    /// As a record that does not say so read them.
    pub fn without_pages(&self) -> Self {
        let without = |rule: &Arc<Rule>| Rule {
            with_pages: false,
            ..Rule::new(rule.patterns.clone())
        };
        Self(self.0.iter().map(without).map(Arc::new).collect())
    }

    pub fn add(&mut self, rule: &Arc<Rule>) {
        if self.0.iter().all(|known| known.patterns != rule.patterns) {
            self.0.push(Arc::clone(rule));
        }
    }

    pub fn joined(&self, other: &Self) -> Self {
        let mut both = self.clone();
        other.0.iter().for_each(|rule| both.add(rule));
        both
    }

    pub fn covers(&self, path: &RepoPath) -> bool {
        self.0.iter().any(|rule| rule.covers(path))
    }
}

impl FileSet for Rules {
    fn files<'s>(&self, scope: &Scope<'s>) -> Vec<&'s File> {
        self.0.iter().flat_map(|rule| rule.files(scope)).collect()
    }

    fn patterns(&self) -> Vec<&str> {
        self.0.iter().flat_map(|rule| rule.positive()).collect()
    }
}
