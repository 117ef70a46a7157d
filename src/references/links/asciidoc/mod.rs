//! The links of AsciiDoc: as Antora follows them within a component, and as Asciidoctor and GitHub
//! do elsewhere.

mod anchors;
mod antora;
mod attributes;

use super::Fault;
use super::candidates::{fault_unless_any_exists, folders_above, from_each};
use super::inclusion::Includers;
use crate::core::memo::Memo;
use crate::core::path::RepoPath;
use crate::references::pages::{Page, Pages};
use crate::syntax::markup::{Attribute, Link, LinkKind, Markup};
use anchors::Targets;
use antora::Antora;

pub(super) struct AsciiDoc<'s> {
    pages: &'s Pages<'s>,
    includers: Includers<'s>,
    antora: Antora<'s>,
    /// What can be linked to in each page and in all that it includes.
    targets: Memo<RepoPath, Targets>,
}

/// What a link names. At least one of the two is there.
struct Destination<'t> {
    file: Option<String>,
    id: Option<&'t str>,
}

impl<'s> AsciiDoc<'s> {
    pub fn new(pages: &'s Pages<'s>) -> Self {
        Self {
            pages,
            includers: Includers::new(pages, Markup::AsciiDoc),
            antora: Antora::new(pages),
            targets: Memo::default(),
        }
    }

    pub fn fault(&self, page: &Page, link: &Link) -> Option<Fault> {
        if page.parts.is_optional(link.span.start) {
            return None;
        }
        let target = attributes::expand(page, &link.target)?;
        let destination = destination(page, link.kind, &target)?;
        let Some(file) = destination.file else {
            return self.anchor_fault(page, destination.id?);
        };
        let paths = self.candidates(page, link.kind, &file)?;
        let snapshot = self.pages.snapshot;
        if let Some(fault) = fault_unless_any_exists(snapshot, paths.clone()) {
            return (!self.may_be_found_elsewhere(page, link.kind, &paths[0])).then_some(fault);
        }
        let id = destination.id?;
        let mut faults = Vec::new();
        for linked in paths.iter().filter_map(|path| self.pages.get(path).ok()) {
            faults.push(self.anchor_fault(&linked, id)?);
        }
        faults.into_iter().next()
    }

    /// The target rewritten to lead to `new`, with its `#id` kept.
    pub fn redirected(&self, page: &Page, link: &Link, new: &RepoPath) -> Option<String> {
        self.pages.snapshot.file(new)?;
        let (file, id) = link
            .target
            .split_at(link.target.find('#').unwrap_or(link.target.len()));
        let mut spelled = match self.antora.module_of(&page.path) {
            Some(module) if link.kind != LinkKind::AsciiDocInclude || file.contains([':', '$']) => {
                module.resource_id(link.kind, new)?
            }
            _ => self.respelled(page, link.kind, file, new)?,
        };
        if link.kind == LinkKind::CrossReference && !has_extension(file) {
            let suffix = format!(".{}", page.path.extension());
            spelled = spelled.strip_suffix(&suffix)?.to_owned();
        }
        let redirected = Link {
            target: format!("{spelled}{id}"),
            ..link.clone()
        };
        self.fault(page, &redirected)
            .is_none()
            .then_some(redirected.target)
    }

    /// The way to `new` from where `file` starts: an attribute, the images' folder or the page's.
    fn respelled(&self, page: &Page, kind: LinkKind, file: &str, new: &RepoPath) -> Option<String> {
        // The page that includes this one would read the new path from its own folder.
        if kind != LinkKind::AsciiDocInclude && !self.includers.of(&page.path).is_empty() {
            return None;
        }
        let start = &file[..file.find("}/").map_or(0, |end| end + "}/".len())];
        let expanded = attributes::expand(page, start)?;
        let folders = self.candidates(page, kind, &expanded)?;
        Some(format!("{start}{}", new.relative_to(folders.first()?)))
    }

    /// The files that `file` may mean, the likeliest first. `None` if that cannot be told.
    fn candidates(&self, page: &Page, kind: LinkKind, file: &str) -> Option<Vec<RepoPath>> {
        let is_resource_id = file.contains([':', '$', '@']);
        if kind == LinkKind::AsciiDocInclude && !is_resource_id {
            // The command that builds a page may name any folder above it as the base.
            return from_each(&folders_above(&page.path), file);
        }
        let includers = self.includers.of(&page.path);
        if self.antora.module_of(&page.path).is_some() {
            return self.antora.candidates(&page.path, &includers, kind, file);
        }
        if is_resource_id {
            return None;
        }
        let setting = if kind == LinkKind::AsciiDocImage {
            "imagesdir"
        } else {
            "relfileprefix"
        };
        let mut folders = vec![
            page.path
                .parent()
                .join(&attributes::folder(page, setting)?)?,
        ];
        for includer in includers
            .into_iter()
            .filter_map(|path| self.pages.get(path).ok())
        {
            folders.extend(
                includer
                    .path
                    .parent()
                    .join(&attributes::folder(&includer, setting)?),
            );
        }
        from_each(&folders, file)
    }

    /// Whether a build could find a file that is not at the path which the page gives.
    fn may_be_found_elsewhere(&self, page: &Page, kind: LinkKind, path: &RepoPath) -> bool {
        if let Some(module) = self.antora.module_of(&page.path) {
            return self.antora.may_supply(&module, path);
        }
        // A README is read on the forge, where nothing is configured or copied.
        if page.path.name().to_ascii_uppercase().starts_with("README") {
            return false;
        }
        let mut namesakes = self
            .pages
            .snapshot
            .files()
            .iter()
            .filter(|file| file.path.name() == path.name());
        match kind {
            // The folder of images is often set by the build.
            LinkKind::AsciiDocImage => {
                let is_set = matches!(
                    page.parts.attributes.get("imagesdir"),
                    Some(Attribute::Is(_))
                );
                !is_set && namesakes.next().is_some()
            }
            // The page may be linked or copied into a component.
            _ => self.antora.has_namesake(&page.path),
        }
    }
}

/// `None` for a target that is not in the source, such as a page of the built site.
fn destination<'t>(page: &Page, kind: LinkKind, target: &'t str) -> Option<Destination<'t>> {
    if kind != LinkKind::CrossReference {
        let file = match kind {
            LinkKind::AsciiDocImage => target.split(['#', '?']).next()?.replace("%20", " "),
            _ => target.to_owned(),
        };
        return Some(Destination {
            file: Some(file),
            id: None,
        });
    }
    let (file, id) = match target.split_once('#') {
        Some((file, id)) => (file, Some(id).filter(|id| !id.is_empty())),
        None if target.ends_with(".adoc") || target.contains('$') => (target, None),
        None if target.contains(['/', ':']) || has_extension(target) => return None,
        None => ("", Some(target)),
    };
    let file = match file {
        "" => None,
        _ if Markup::of(&RepoPath::known(file)) == Some(Markup::AsciiDoc) || file.contains('$') => {
            Some(file.to_owned())
        }
        _ if has_extension(file) || file.ends_with('/') => return None,
        _ => Some(format!("{file}.{}", page.path.extension())),
    };
    Some(Destination { file, id })
}

/// Ids have dots too, but seldom with so little after them.
fn has_extension(target: &str) -> bool {
    let ending = target.rsplit_once('.').map_or("", |(_, ending)| ending);
    ending == "asciidoc" || ((1..=4).contains(&ending.len()) && !ending.contains('/'))
}
