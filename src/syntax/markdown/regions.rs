//! Stretches of a page between paired tags, which CommonMark does not see as one thing.
//!
//! Hugo's shortcodes, Liquid's tags and MDX's components are plain text to it, and an HTML block
//! ends at the first blank line. So a `# comment` in a highlighted script would be a heading.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Tag};

use super::parser::{Spanned, body_start, events};
use crate::core::wording::is_one_of;

/// The tags that hold code or comments, in lower case and without `-` and `_`.
const CODE_TAGS: &str = "highlight code codeblock sourcecode syntaxhighlighter prism pre script \
    style textarea comment math katex mermaid";
const COMMENTS: [(&str, &str); 2] = [("<!--", "-->"), ("{/*", "*/}")];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    Markdown,
    /// Code or a comment. It has no headings, and its white space counts.
    Code,
    /// It may be either, so it keeps its headings and its white space counts.
    Unknown,
}

pub struct Region {
    /// From the opening tag to the name in the closing one.
    pub span: Range<usize>,
    pub content: Content,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Family {
    /// `<name>`, in HTML and MDX.
    Element,
    /// Hugo's `{{< name >}}`.
    RawShortcode,
    /// Hugo's `{{% name %}}`.
    MarkdownShortcode,
    /// `{% name %}`, closed by `{% endname %}` or `{% /name %}`.
    Liquid,
    /// `:::name`, closed by `:::` alone.
    Admonition,
    /// Obsidian's `%%` and the `$$` of mathematics, which close with the mark that opens them.
    Symmetric,
}

struct PairedTag<'p> {
    family: Family,
    name: &'p str,
    closes: bool,
    /// How many bytes it takes, up to the end of its name.
    length: usize,
}

/// The regions of a page, in order of their start. A tag that is never closed makes none.
pub fn regions(page: &str) -> Vec<Region> {
    regions_among(page, &events(page).collect::<Vec<_>>())
}

/// Like [`regions`], for a page that is already parsed.
pub(super) fn regions_among(page: &str, events: &[Spanned<'_>]) -> Vec<Region> {
    let mut regions = Vec::new();
    let mut open: HashMap<(Family, &str), Vec<usize>> = HashMap::new();
    let mut absent_closers = HashSet::new();
    let mut code = code_spans(events).into_iter().peekable();
    let mut offset = body_start(page);
    while let Some(distance) = page[offset..].find(['<', '{', '%', '$', ':']) {
        let start = offset + distance;
        offset = start + 1;
        while code.next_if(|span| span.end <= start).is_some() {}
        if code.peek().is_some_and(|span| span.contains(&start)) {
            continue;
        }
        if let Some(length) = comment_length(&page[start..], &mut absent_closers) {
            offset = start + length;
            regions.push(Region {
                span: start..offset,
                content: Content::Code,
            });
        } else if let Some(tag) = PairedTag::at_start_of(&page[start..]) {
            offset = start + tag.length;
            let starts = open.entry((tag.family, tag.name)).or_default();
            if !tag.closes && (tag.family != Family::Symmetric || starts.is_empty()) {
                starts.push(start);
            } else if let Some(opened) = starts.pop() {
                regions.push(Region {
                    span: opened..offset,
                    content: tag.content(),
                });
            }
        }
    }
    regions.sort_by_key(|region| region.span.start);
    regions
}

/// Where a tag is only an example. Indented code is left out, since tags are often indented.
fn code_spans(events: &[Spanned<'_>]) -> Vec<Range<usize>> {
    let mut spans = Vec::new();
    for (event, span) in events {
        if let Event::Code(_) | Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_))) = event {
            spans.push(span.clone());
        }
    }
    spans
}

/// The length of the comment that `text` starts with. `absent_closers` remembers the searches that
/// failed, so that many unclosed comments do not each read to the end of the page.
fn comment_length(text: &str, absent_closers: &mut HashSet<&'static str>) -> Option<usize> {
    let (_, closer) = COMMENTS
        .into_iter()
        .find(|(opener, closer)| text.starts_with(opener) && !absent_closers.contains(closer))?;
    let Some(start) = text.find(closer) else {
        absent_closers.insert(closer);
        return None;
    };
    Some(start + closer.len())
}

impl<'p> PairedTag<'p> {
    fn at_start_of(text: &'p str) -> Option<Self> {
        let (family, rest) = match text.as_bytes() {
            [b'%', b'%', ..] | [b'$', b'$', ..] => {
                return Some(Self {
                    family: Family::Symmetric,
                    name: &text[..2],
                    closes: false,
                    length: 2,
                });
            }
            [b':', b':', b':', ..] => return Some(Self::admonition(text)),
            [b'{', b'{', b'<', ..] => (Family::RawShortcode, text[3..].trim_start()),
            [b'{', b'{', b'%', ..] => (Family::MarkdownShortcode, text[3..].trim_start()),
            [b'{', b'%', ..] => (Family::Liquid, text[2..].trim_start_matches(['-', ' '])),
            [b'<', ..] => (Family::Element, &text[1..]),
            _ => return None,
        };
        let after_closing_mark = match rest.strip_prefix("end") {
            Some(name) if family == Family::Liquid => Some(name),
            _ => rest.strip_prefix('/').map(str::trim_start),
        };
        let rest = after_closing_mark.unwrap_or(rest);
        let after_name = rest.trim_start_matches(is_name_character);
        let name = rest[..rest.len() - after_name.len()].trim_end_matches('-');
        (!name.is_empty()).then_some(Self {
            family,
            name,
            closes: after_closing_mark.is_some(),
            length: text.len() - after_name.len(),
        })
    }

    fn admonition(text: &'p str) -> Self {
        let after = text.trim_start_matches(':');
        let title = after.trim_start_matches([' ', '\t']);
        Self {
            family: Family::Admonition,
            name: ":::",
            closes: title.is_empty() || title.starts_with('\n'),
            length: text.len() - after.len(),
        }
    }

    fn content(&self) -> Content {
        if holds_code(self.name) {
            return Content::Code;
        }
        match self.family {
            Family::RawShortcode | Family::Symmetric => Content::Unknown,
            _ => Content::Markdown,
        }
    }
}

pub(super) fn holds_code(tag: &str) -> bool {
    is_one_of(CODE_TAGS, &tag.to_lowercase().replace(['-', '_'], ""))
}

fn is_name_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '-' | '_' | '.')
}
