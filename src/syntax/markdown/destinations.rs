//! Where the target of each link is written, to the byte, so that it can be replaced.

use std::ops::Range;

use pulldown_cmark::{Event, LinkType, Tag, TagEnd};

use super::parser::{Definitions, Spanned};
use super::spans::Spans;
use super::tags::HtmlTag;
use crate::core::wording::is_one_of;

/// Bounds the search for the end of a shortcode, and for the label before it.
const MAX_SHORTCODE_BYTES: usize = 512;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Notation {
    Url,
    Wiki,
    HugoRef,
}

pub struct Destination {
    pub notation: Notation,
    /// With escapes undone.
    pub target: String,
    pub span: Range<usize>,
    /// The link with its label. For a reference, that is where it is used.
    pub whole: Range<usize>,
}

impl Destination {
    fn as_written(notation: Notation, page: &str, span: Range<usize>, whole: Range<usize>) -> Self {
        Self {
            notation,
            target: page[span.clone()].to_owned(),
            span,
            whole,
        }
    }
}

/// Links and images in Markdown's own notations. A reference gives the target in its definition.
pub(super) fn in_markdown(
    page: &str,
    events: &[Spanned<'_>],
    definitions: &Definitions,
) -> Vec<Destination> {
    let mut found = Vec::new();
    let mut open = Vec::new();
    let mut label_end = 0;
    for (event, span) in events {
        match event {
            Event::Start(Tag::Link {
                link_type,
                dest_url,
                ..
            })
            | Event::Start(Tag::Image {
                link_type,
                dest_url,
                ..
            }) => {
                open.push((*link_type, dest_url));
                label_end = span.start;
                continue;
            }
            Event::End(TagEnd::Link | TagEnd::Image) => {
                if let Some((link_type, target)) = open.pop()
                    && let Some(written) =
                        target_span(page, link_type, span, label_end, definitions)
                {
                    found.push(destination(page, link_type, target, written, span));
                }
            }
            _ => {}
        }
        label_end = span.end;
    }
    found
}

fn destination(
    page: &str,
    link_type: LinkType,
    target: &str,
    span: Range<usize>,
    whole: &Range<usize>,
) -> Destination {
    if let LinkType::WikiLink { .. } = link_type {
        return Destination::as_written(Notation::Wiki, page, span, whole.clone());
    }
    let scheme = match link_type {
        LinkType::Email => "mailto:",
        _ => "",
    };
    Destination {
        notation: Notation::Url,
        target: format!("{scheme}{target}"),
        span,
        whole: whole.clone(),
    }
}

fn target_span(
    page: &str,
    link_type: LinkType,
    link: &Range<usize>,
    label_end: usize,
    definitions: &Definitions,
) -> Option<Range<usize>> {
    match link_type {
        LinkType::Inline => url_after("](", page, label_end..link.end),
        LinkType::Autolink | LinkType::Email => Some(link.start + 1..link.end - 1),
        LinkType::WikiLink { .. } => wiki_name(page, link),
        _ => url_after("]:", page, definitions.used_at.get(&link.start)?.clone()),
    }
}

fn url_after(mark: &str, page: &str, within: Range<usize>) -> Option<Range<usize>> {
    let (_, after) = page.get(within.clone())?.split_once(mark)?;
    let url = after.trim_start();
    let start = within.end - url.len();
    if let Some(bracketed) = url.strip_prefix('<') {
        return Some(start + 1..start + 1 + bracketed.find('>')?);
    }
    Some(start..start + url_length(url))
}

/// A URL ends at a space, or at a parenthesis that it did not open.
fn url_length(text: &str) -> usize {
    let mut depth = 0;
    let mut bytes = text.bytes().enumerate();
    while let Some((at, byte)) = bytes.next() {
        match byte {
            b'\\' => _ = bytes.next(),
            b'(' => depth += 1,
            b')' if depth > 0 => depth -= 1,
            b')' | b' ' | b'\t' | b'\r' | b'\n' => return at,
            _ => {}
        }
    }
    text.len()
}

fn wiki_name(page: &str, link: &Range<usize>) -> Option<Range<usize>> {
    // `[[1]](url)` is an ordinary link, whose label is in brackets.
    if page.get(link.end..)?.starts_with(['(', '[']) {
        return None;
    }
    let (_, inside) = page.get(link.clone())?.split_once("[[")?;
    let start = link.end - inside.len();
    let name = inside.split(['|', ']']).next()?.trim_end_matches('\\');
    Some(start..start + name.len())
}

/// `tags` are all of the page's, in order.
pub(super) fn in_html(page: &str, tags: &[HtmlTag<'_>]) -> Vec<Destination> {
    let mut found = Vec::new();
    let mut unclosed = None;
    for tag in tags {
        if tag.is("a") && tag.closes {
            let link: Option<&mut Destination> = unclosed.take().and_then(|at| found.get_mut(at));
            if let Some(link) = link {
                link.whole.end = tag.span.end;
            }
            continue;
        }
        let is_shown = is_one_of("a img source video audio", &tag.name.to_ascii_lowercase());
        if !is_shown && !is_one_of("Link Card LinkCard", tag.name) {
            continue;
        }
        for span in ["href", "src", "to"]
            .iter()
            .filter_map(|name| tag.value(name))
        {
            if tag.is("a") {
                unclosed = Some(found.len());
            }
            found.push(Destination {
                notation: Notation::Url,
                target: html_escape::decode_html_entities(page[span.clone()].trim()).into_owned(),
                span,
                whole: tag.span.clone(),
            });
        }
    }
    found
}

/// Hugo's `{{< ref "page" >}}` and `{{% relref path="page" %}}`.
pub(super) fn in_shortcodes(page: &str) -> Vec<Destination> {
    let starts = page.match_indices("{{");
    starts.filter_map(|(at, _)| shortcode(page, at)).collect()
}

fn shortcode(page: &str, start: usize) -> Option<Destination> {
    let text = &page[start..page.floor_char_boundary(start + MAX_SHORTCODE_BYTES)];
    let call = text.strip_prefix("{{")?.strip_prefix(['<', '%'])?;
    let (call, _) = call.split_once("}}")?;
    let end = start + "{{<".len() + call.len();
    let (name, arguments) = call.trim_start().split_once(' ')?;
    // Another language may have pages of its own.
    if !matches!(name, "ref" | "relref") || arguments.contains("lang=") {
        return None;
    }
    let value = arguments
        .split_once("path=")
        .map_or(arguments, |(_, path)| path);
    let value = value.trim_start();
    let unquoted = value.strip_prefix(['"', '`']);
    let length = match unquoted {
        Some(inside) => inside.find(['"', '`'])?,
        None => value.find([' ', '>', '%'])?,
    };
    let target_start = end - unquoted.unwrap_or(value).len();
    let span = target_start..target_start + length;
    let whole = label_start(page, start).unwrap_or(start)..end + "}}".len();
    Some(Destination::as_written(
        Notation::HugoRef,
        page,
        span,
        whole,
    ))
}

/// The parser sees no link around a shortcode, since it has spaces.
fn label_start(page: &str, target: usize) -> Option<usize> {
    let from = page.floor_char_boundary(target.saturating_sub(MAX_SHORTCODE_BYTES));
    Some(from + page[from..target].strip_suffix("](")?.rfind('[')?)
}

/// URLs in running text and in code, outside the spans that are `taken` by other markup.
pub(super) fn bare_urls(page: &str, taken: &Spans) -> Vec<Destination> {
    let mut found: Vec<Destination> = Vec::new();
    let mut read_until = 0;
    for (start, _) in page.match_indices("http") {
        let rest = &page[start..];
        let has_scheme = rest.starts_with("https://") || rest.starts_with("http://");
        if !has_scheme || start < read_until || taken.contains(start) {
            continue;
        }
        let end = rest.find(|c: char| !c.is_ascii_graphic() || "<>\"`|]".contains(c));
        let word = &rest[..end.unwrap_or(rest.len())];
        let url = word[..url_length(word)].trim_end_matches(|c| "?!.,:;*_~'\\".contains(c));
        // What goes on with a placeholder or another script is only the start of a URL.
        let is_cut_short = rest[word.len()..].starts_with(char::is_alphanumeric)
            || (rest[word.len()..].starts_with('<') && !rest[word.len()..].starts_with("</"));
        read_until = start + url.len();
        let span = start..read_until;
        let mut link = Destination::as_written(Notation::Url, page, span.clone(), span);
        link.target
            .retain(|character| character != '\\' && !is_cut_short);
        found.push(link);
    }
    found
}
