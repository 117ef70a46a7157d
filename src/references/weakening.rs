//! The pages whose references a change stops checking.

use super::pages::Pages;
use super::pages_in;
use super::silence::Silence;
use crate::core::lapse::Lapse;
use crate::core::path::RepoPath;
use crate::documents::Context;
use crate::registry::workspace::ProjectState;

/// A page that is deleted can mislead nobody, and silencing one reference is there for all to see.
pub fn lapses(context: &Context<'_>, base: ProjectState<'_>) -> Vec<Lapse> {
    let now = context.now.scope;
    let mut pages = pages_in(base.scope, context);
    pages.retain(|page| now.snapshot.file(page).is_some());
    let (pages_then, pages_now) = (Pages::new(base.scope.snapshot), Pages::new(now.snapshot));
    let is_silenced = |pages: &Pages<'_>, page: &RepoPath| {
        pages
            .get(page)
            .is_ok_and(|page| Silence::of(&page).is_whole_page)
    };
    let edited = context.edited_since(base, &pages);

    let mut lapses = Vec::new();
    for page in pages {
        let what = if !now.contains(page) {
            format!("excludes `{page}`, so its references are no longer checked")
        } else if edited.contains(page) && is_silenced(&pages_now, page) {
            format!("silences every reference of `{page}`")
        } else {
            continue;
        };
        if !is_silenced(&pages_then, page) {
            lapses.push(Lapse::of_page(page, what));
        }
    }
    lapses
}
