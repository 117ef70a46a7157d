//! The places in a page, other than its headings, that a link can lead to.

use std::ops::Range;

use pulldown_cmark::{Event, Tag};

use super::parser::Spanned;
use super::slug;
use super::tags::HtmlTag;
use super::titles::{Title, id_in_attributes};
use crate::core::text;
use crate::core::wording::is_one_of;

/// Bounds the search for the end of a list of attributes.
const MAX_BYTES: usize = 512;

pub struct Id {
    pub name: String,
    pub span: Range<usize>,
}

pub(super) fn in_tags(page: &str, tags: &[HtmlTag<'_>]) -> Vec<Id> {
    let mut ids = Vec::new();
    for tag in tags {
        for span in [tag.value("id"), tag.value("name")].into_iter().flatten() {
            let name = html_escape::decode_html_entities(&page[span.clone()]).into_owned();
            ids.push(Id { name, span });
        }
        // Steps, tabs and accordions make an id of their title.
        if let Some(span) = tag.value("title").or(tag.value("label"))
            && tag.is_component()
        {
            let name = slug::github(&page[span.clone()]);
            ids.push(Id { name, span });
        }
    }
    ids
}

/// `{#id}` after any element, MyST's `(id)=` and `:name: id`, and the tabs of MkDocs.
pub(super) fn in_text(page: &str) -> Vec<Id> {
    let mut ids = Vec::new();
    for (start, _) in page.match_indices('{') {
        let rest = &page[start + 1..page.floor_char_boundary(start + MAX_BYTES)];
        if rest.trim_start().starts_with(['#', ':', '.', 'i'])
            && let Some((inside, _)) = rest.split_once('}')
            && let Some(name) = id_in_attributes(inside)
        {
            ids.push(Id {
                name: name.to_owned(),
                span: start..start + inside.len() + "{}".len(),
            });
        }
    }
    for (start, line) in text::lines(page) {
        let span = start..start + line.len();
        ids.extend(id_of_line(line.trim()).map(|name| Id { name, span }));
    }
    ids
}

fn id_of_line(line: &str) -> Option<String> {
    if let Some(tab) = line.strip_prefix("=== ") {
        return Some(slug::python_markdown(tab));
    }
    let label = line.strip_prefix('(').and_then(|l| l.strip_suffix(")="));
    label.or(line.strip_prefix(":name: ")).map(str::to_owned)
}

pub(super) fn of_footnotes(events: &[Spanned<'_>]) -> Vec<Id> {
    let mut ids = Vec::new();
    for (event, span) in events {
        if let Event::Start(Tag::FootnoteDefinition(label)) = event {
            ids.extend(["fn-", "fn:", "fnref-", "fnref:"].map(|prefix| Id {
                name: format!("{prefix}{label}"),
                span: span.clone(),
            }));
        }
    }
    ids
}

/// GitHub gives `<h2>` an id as it does `##`.
pub(super) fn html_titles(page: &str, tags: &[HtmlTag<'_>]) -> Vec<Title> {
    let mut titles = Vec::new();
    let mut current: Option<Title> = None;
    for tag in tags {
        if let Some(title) = &mut current {
            let words = &page[title.span.end..tag.span.start];
            title.text += &html_escape::decode_html_entities(words);
            title.span.end = tag.span.end;
        }
        if !is_one_of("h1 h2 h3 h4 h5 h6", &tag.name.to_ascii_lowercase()) {
            continue;
        }
        if tag.closes {
            titles.extend(current.take());
        } else {
            current = Some(Title {
                text: String::new(),
                ids: Vec::new(),
                span: tag.span.clone(),
            });
        }
    }
    titles
}
