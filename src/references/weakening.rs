//! The pages whose references a change stops checking.

use super::pages::Pages;
use super::silence::Silence;
use super::{pages_in, standing};
use crate::core::lapse::Lapse;
use crate::core::path::RepoPath;
use crate::documents::Context;
use crate::registry::workspace::ProjectState;

/// How much of a page is checked, the least first.
#[derive(PartialEq, PartialOrd)]
enum Checked {
    Nothing,
    Links,
    Everything,
}

/// A page that is deleted can mislead nobody, and silencing one reference is there for all to see.
pub fn lapses(context: &Context<'_>, base: ProjectState<'_>) -> Vec<Lapse> {
    let now = context.now.scope;
    let mut pages = pages_in(base.scope, context);
    pages.retain(|page| now.snapshot.file(page).is_some());
    let edited = context.edited_since(base, &pages);
    let pages_then = Pages::new(base.scope.snapshot);
    let pages_now = Pages::new(now.snapshot);

    let mut lapses = Vec::new();
    for page in pages {
        let (left, what) = if !now.contains(page) {
            (
                Checked::Nothing,
                format!("excludes `{page}`, so its references are no longer checked"),
            )
        } else if !edited.contains(page) {
            continue;
        } else {
            match checked(&pages_now, page) {
                Checked::Nothing => (
                    Checked::Nothing,
                    format!("silences every reference of `{page}`"),
                ),
                Checked::Links => (
                    Checked::Links,
                    format!(
                        "makes `{page}` read as a record of the past, so only its links are checked"
                    ),
                ),
                Checked::Everything => continue,
            }
        };
        let is_known = left == Checked::Nothing || pages_then.get(page).is_ok();
        if is_known && checked(&pages_then, page) > left {
            lapses.push(Lapse::of_page(page, what));
        }
    }
    lapses
}

/// A page that cannot be read has its own finding.
fn checked(pages: &Pages<'_>, page: &RepoPath) -> Checked {
    match pages.get(page) {
        Ok(page) if Silence::of(&page).is_whole_page => Checked::Nothing,
        Ok(page) if standing::is_record(&page) => Checked::Links,
        _ => Checked::Everything,
    }
}
