//! `[[Wikilinks]]`. Most double brackets are something else, such as a table of TOML or a test in
//! Bash, so they count only where they are plainly in use.

use std::sync::OnceLock;

use super::targets::Target;
use crate::core::memo::Memo;
use crate::core::path::RepoPath;
use crate::references::pages::Page;
use crate::repo::snapshot::Snapshot;
use crate::syntax::markdown::{self, Names, is_markdown};
use crate::syntax::markup::{Link, LinkKind};

const VAULT_FOLDERS: [&str; 2] = [".obsidian", ".foam"];

pub(super) struct Wiki<'s> {
    snapshot: &'s Snapshot<'s>,
    names: OnceLock<Names>,
    is_used: Memo<RepoPath, bool>,
}

impl<'s> Wiki<'s> {
    pub fn new(snapshot: &'s Snapshot<'s>) -> Self {
        Self {
            snapshot,
            names: OnceLock::new(),
            is_used: Memo::default(),
        }
    }

    pub fn target(&self, page: &Page, link: &Link) -> Target {
        if link.target.contains(':') || !self.is_used_by(page) {
            return Target::Unknown;
        }
        let files = self.files_named(page, link);
        if !files.is_empty() {
            return Target::Found(files);
        }
        match page.path.parent().join(&format!("{}.md", name_in(link))) {
            Some(path) if !self.snapshot.has_rule_to_ignore(&path) => Target::Missing(vec![path]),
            _ => Target::Unknown,
        }
    }

    /// Whether the page is in a vault, or at least half of its wikilinks name a page.
    pub fn is_used_by(&self, page: &Page) -> bool {
        *self.is_used.get(page.path.clone(), || {
            let links = page.parts.links.iter();
            let (found, lost): (Vec<&Link>, Vec<&Link>) = links
                .filter(|link| link.kind == LinkKind::Wiki)
                .partition(|link| self.files_named(page, link).iter().any(is_markdown));
            found.len() >= lost.len().max(1) || self.is_in_vault(&page.path)
        })
    }

    fn is_in_vault(&self, page: &RepoPath) -> bool {
        let folders = page.ancestors().map(RepoPath::known);
        let mut settings = folders.flat_map(|folder| VAULT_FOLDERS.map(|name| folder.child(name)));
        settings.any(|folder| !self.snapshot.below(&folder).is_empty())
    }

    fn files_named(&self, page: &Page, link: &Link) -> Vec<RepoPath> {
        let names = self.names.get_or_init(|| {
            let paths = self.snapshot.files().iter().map(|file| &file.path);
            Names::new(RepoPath::root(), paths)
        });
        // A vault may start in any folder, and GitHub's wikis write a space in a name as a hyphen.
        let name = name_in(link).trim_start_matches('/');
        let mut files = Vec::new();
        for spelling in [name, &name.replace(' ', "-")] {
            match names.resolve(&page.path, spelling) {
                markdown::Target::Path(path) => files.push(path),
                markdown::Target::Ambiguous(paths) => files.extend(paths),
                _ => {}
            }
        }
        files.retain(|path| self.snapshot.file(path).is_some());
        files
    }
}

fn name_in(link: &Link) -> &str {
    let name = link.target.split(['#', '^']).next();
    name.unwrap_or_default().trim()
}
