//! Whether a replacement can be written into a page unseen, and the edits that do so.

use std::ops::Range;

use super::mentions::{Kind, Mention, Setting};
use super::pages::Page;
use super::past::Loss;
use super::readings;
use crate::core::edit::Edit;
use crate::core::path::RepoPath;
use crate::syntax::markup::{Markup, PassageKind};

pub fn fits_in_place(page: &Page, mention: &Mention, loss: &Loss) -> bool {
    // Links lead to a heading by its words.
    let passage = page.parts.passage_at(mention.span.start);
    let is_in_heading = passage.is_some_and(|own| matches!(own.kind, PassageKind::Heading(_)));
    !is_in_heading && !is_in_rst_layout(page, &mention.span) && !leaves_its_folder(mention, loss)
}

/// A path that was given from some folder, as after a `cd`, means nothing once it is outside that.
fn leaves_its_folder(mention: &Mention, loss: &Loss) -> bool {
    let Some(ending) = readings::ending(&mention.text).filter(|_| mention.kind == Kind::Path)
    else {
        return false;
    };
    let is_only_a_name = !ending.contains('/') && mention.setting != Setting::Shell;
    let folder = loss.place.strip_suffix(ending).unwrap_or_default();
    let stays = loss
        .successor
        .as_ref()
        .is_some_and(|new| new.name.starts_with(folder));
    !stays && !is_only_a_name && !mention.text.starts_with("..")
}

/// In reStructuredText a cell must fit its column, and a title its underline.
pub fn is_in_rst_layout(page: &Page, span: &Range<usize>) -> bool {
    use PassageKind::{HeaderRow, Heading, Row};
    let passage = page.parts.passage_at(span.start);
    page.markup == Markup::Rst
        && passage.is_some_and(|own| matches!(own.kind, Row | HeaderRow | Heading(_)))
}

/// A Markdown link's label often gives the path of its target, and is corrected with it.
pub fn of_label(page: &Page, target: &Range<usize>, loss: &Loss) -> Option<Edit> {
    let new = RepoPath::known(&loss.successor.as_ref()?.name);
    let up_to_label = page.source.text[..target.start]
        .strip_suffix("](")?
        .trim_end_matches('`');
    let label = up_to_label.rsplit(['[', '`']).next()?;
    let is_a_path =
        label.contains(['/', '.']) && readings::ends_with(&loss.place, readings::ending(label)?);
    let span = up_to_label.len() - label.len()..up_to_label.len();
    is_a_path.then(|| {
        Edit::replace(
            span,
            readings::respelled(label, &loss.place, &new, &page.path),
        )
    })
}
