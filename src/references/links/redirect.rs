//! Spells a link again, in the style that it has, for a target that moved.

use super::resolver::Resolver;
use super::routes::as_folder;
use super::sites::{Generator, Site};
use super::targets::{Target, folder_of_urls};
use super::url::{Url, encode};
use crate::core::path::RepoPath;
use crate::references::pages::Page;
use crate::syntax::markdown::is_markdown;
use crate::syntax::markup::{Link, LinkKind};

/// See [`super::Links::redirected`]. `prefix` is the project's folder in its repository.
pub(super) fn redirected(
    resolver: &Resolver<'_>,
    page: &Page,
    link: &Link,
    new: &RepoPath,
    prefix: &RepoPath,
) -> Option<String> {
    let url = Url::parse(&link.target);
    let mut path = match (link.kind, resolver.path_from_top(&link.target)) {
        (LinkKind::Wiki, _) => new.name().trim_end_matches(".md").to_owned(),
        (_, Some(old)) => {
            let start = link.target.strip_suffix(old)?;
            format!("{start}{}", encode(&prefix.child(new)))
        }
        (_, None) => match resolver.targets.site_of(page) {
            Some(site) => on_site(page, link, &url, new, &site)?,
            None if url.path.starts_with('/') => format!("/{}", encode(&prefix.child(new))),
            None => relative(&url, new, &page.path.parent()),
        },
    };
    if url.path.ends_with('/') && !path.ends_with('/') {
        path.push('/');
    }
    let respelled = Link {
        target: format!("{path}{}", url.tail),
        ..link.clone()
    };
    let Target::Found(found) = resolver.target(page, &respelled) else {
        return None;
    };
    (found.contains(new) && resolver.fault(page, &respelled).is_none()).then_some(respelled.target)
}

fn on_site(page: &Page, link: &Link, url: &Url<'_>, new: &RepoPath, site: &Site) -> Option<String> {
    let is_by_address = !url.names_file() && is_markdown(new);
    // The site does not serve what is outside its folder.
    if is_by_address && !new.is_within(&site.content) {
        return None;
    }
    let named = if is_by_address {
        as_folder(new)
    } else {
        new.clone()
    };
    if url.path.starts_with('/') {
        // It starts from the top of the repository if it spells the site's own folder.
        let spells_content = url.path.starts_with(&format!("/{}/", site.content));
        let top = if spells_content { "" } else { &site.content };
        return Some(format!("/{}", encode(named.below(top)?)));
    }
    let before = page.source.text.get(..link.span.start)?;
    let is_in_html = before.ends_with(['"', '\'']) && site.generator == Generator::MkDocs;
    let is_left_to_browser = link.kind == LinkKind::Url && (is_by_address || is_in_html);
    if is_left_to_browser {
        return Some(relative(url, &named, &folder_of_urls(page, site)));
    }
    Some(relative(url, &named, &page.path.parent()))
}

fn relative(old: &Url<'_>, new: &RepoPath, folder: &RepoPath) -> String {
    let path = encode(&new.relative_to(folder));
    if path.is_empty() || (old.path.starts_with("./") && !path.starts_with("..")) {
        return format!("./{path}");
    }
    path
}
