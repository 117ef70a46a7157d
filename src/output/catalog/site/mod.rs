//! A catalog as a static site.
//!
//! `index` sorts the entries by owner and repository, once. `entry_page` and `group_pages` make the
//! plain data of each page from that, and `templates` renders it. No page grows with the catalog:
//! each list is [`Bounded`], and the search page has the rest.

mod addresses;
mod entry_page;
mod group_pages;
mod index;
mod search_data;
mod tally;
mod templates;

use rayon::prelude::*;
use serde::Serialize;

use self::index::Index;
use self::templates::{ASSETS, Templates};
use crate::catalog::Export;
use crate::core::error::Result;
use crate::repo::progress::Progress;
use crate::repo::site::StagedSite;

/// The start of a list, and how much is not shown.
#[derive(Serialize)]
struct Bounded<T> {
    shown: Vec<T>,
    more: usize,
    total: usize,
}

impl<T> Bounded<T> {
    fn of(items: impl ExactSizeIterator<Item = T>, most: usize) -> Self {
        let total = items.len();
        Self {
            shown: items.take(most).collect(),
            more: total.saturating_sub(most),
            total,
        }
    }
}

struct Site<'s> {
    templates: Templates,
    folder: &'s StagedSite,
    progress: Progress,
}

pub fn write(catalog: &Export, title: &str, folder: &StagedSite) -> Result<()> {
    let index = Index::of(catalog);
    let site = Site {
        templates: Templates::new(&group_pages::frame(&index, title))?,
        folder,
        progress: Progress::counting("writing pages"),
    };
    for (name, content) in ASSETS {
        folder.write(name, content.as_bytes())?;
    }
    folder.write("assets/entries.js", search_data::script(&index)?.as_bytes())?;

    site.top_page("index.html", group_pages::overview(&index))?;
    site.top_page("entries.html", search_data::filters(&index))?;
    site.top_page("owners.html", group_pages::list(&index.owners))?;
    site.top_page("repositories.html", group_pages::list(&index.repositories))?;
    site.top_page("stale.html", group_pages::stale(&index))?;
    index.owners.par_iter().try_for_each(|owner| {
        site.page(&owner.href, "owner.html", group_pages::page(&index, owner))
    })?;
    index.repositories.par_iter().try_for_each(|own| {
        site.page(&own.href, "repository.html", group_pages::page(&index, own))
    })?;
    index
        .rows
        .par_iter()
        .try_for_each(|row| site.page(&row.href, "entry.html", entry_page::page(&index, row)))
}

impl Site<'_> {
    fn top_page(&self, name: &str, data: impl Serialize) -> Result<()> {
        self.page(name, name, data)
    }

    fn page(&self, href: &str, template: &str, data: impl Serialize) -> Result<()> {
        // Links are relative, so that the site works from a disk and below any path of a host.
        let root = "../".repeat(href.matches('/').count());
        let html = self.templates.render(template, &root, data)?;
        self.progress.advance(1);
        self.folder.write(href, html.as_bytes())
    }
}
