//! Follows a heading from one version of a page to the next, by the text under it.

use foldhash::HashSet;

use crate::core::only::only;
use crate::references::pages::Page;
use crate::syntax::markdown::slug;
use crate::syntax::markup::{Anchor, AnchorKind};

struct Section<'p> {
    title: &'p str,
    /// The id that its author gave it.
    id: Option<&'p str>,
    /// The words under it, up to the next heading of any level.
    words: HashSet<&'p str>,
}

/// See [`super::Links::retitled`]. `make_id` is the rule of whatever renders the page.
pub(super) fn new_id(
    old: &Page,
    now: &Page,
    anchor: &str,
    make_id: fn(&str) -> String,
) -> Option<String> {
    let before = sections(old);
    let after = sections(now);
    let place = only(places(&before, |_, section| section.is_named(anchor)))?;
    let old_titles: HashSet<&str> = before.iter().map(|section| section.title).collect();
    let successor = only(places(&after, |index, section| {
        let is_new = !old_titles.contains(section.title) || section.title == before[place].title;
        let stands_alike = neighbours(&before, place) == neighbours(&after, index);
        is_new && section.has_text_of(&before[place], stands_alike)
    }))?;
    let section = &after[successor];
    if let Some(id) = section.id {
        return Some(id.to_owned());
    }
    // Renderers number a repeated id each in their own way.
    let id = make_id(section.title);
    let is_repeat = after[..successor]
        .iter()
        .any(|own| make_id(own.title) == id);
    (!is_repeat && !id.is_empty()).then_some(id)
}

fn sections(page: &Page) -> Vec<Section<'_>> {
    let text = &page.source.text;
    let anchors = page.parts.anchors.iter();
    let (headings, ids): (Vec<&Anchor>, Vec<&Anchor>) =
        anchors.partition(|anchor| anchor.kind == AnchorKind::Heading);
    let mut sections = Vec::new();
    for (index, heading) in headings.iter().enumerate() {
        let next = headings.get(index + 1);
        let end = next.map_or(text.len(), |next| next.span.start);
        let body = text.get(heading.span.end..end).unwrap_or_default();
        let id = ids.iter().find(|id| id.span == heading.span);
        sections.push(Section {
            title: &heading.text,
            id: id.map(|id| id.text.as_str()),
            words: body.split_whitespace().collect(),
        });
    }
    sections
}

fn places(sections: &[Section<'_>], test: impl Fn(usize, &Section<'_>) -> bool) -> Vec<usize> {
    let all = 0..sections.len();
    all.filter(|&index| test(index, &sections[index])).collect()
}

/// The titles before and after a section.
fn neighbours<'p>(sections: &[Section<'p>], index: usize) -> [Option<&'p str>; 2] {
    [index.checked_sub(1), Some(index + 1)].map(|at| Some(sections.get(at?)?.title))
}

impl Section<'_> {
    fn is_named(&self, anchor: &str) -> bool {
        self.id == Some(anchor) || slug::letters(self.title) == slug::letters(anchor)
    }

    /// A section that kept its place between the same two headings needs less in common.
    fn has_text_of(&self, old: &Section<'_>, stands_alike: bool) -> bool {
        let shared = self.words.intersection(&old.words).count();
        let most = self.words.len().max(old.words.len());
        if stands_alike {
            return shared * 2 >= most;
        }
        shared > 0 && shared * 5 >= most * 4
    }
}
