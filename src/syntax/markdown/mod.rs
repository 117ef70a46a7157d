//! The one reader of Markdown. It gives four views of a page, all tied to positions in its source:
//!
//! - *blocks*: the plain text that a reader sees, for checking what the page says;
//! - *elements*: its top-level parts as they are written, for the formats that are built on
//!   Markdown, where `src/**/*.rs` must not be taken for emphasis;
//! - *sections*: how far each heading reaches, for anchors;
//! - a *scan*: its links and ids, in the dialects of site generators too, for references.

mod block;
mod comments;
mod destinations;
mod dialects;
mod elements;
mod flatten;
mod footnotes;
mod html;
mod ids;
mod link;
mod names;
mod parser;
mod regions;
mod scan;
mod sections;
pub mod slug;
mod spans;
mod tags;
mod titles;

use std::ops::Range;

pub use self::block::{Block, BlockKind, CELL};
pub use self::destinations::Notation;
pub use self::elements::{Element, ElementKind, Line};
pub use self::footnotes::Footnotes;
pub use self::html::formatting_tag;
pub use self::link::{Link, LinkKind, Target};
pub use self::names::Names;
pub use self::parser::{body_start, events};
pub use self::regions::{Content, regions};
pub use self::scan::Scan;
pub use self::sections::{Section, sections};
pub use self::spans::Spans;
pub use self::titles::Title;

use self::comments::Comments;
use self::parser::{FrontMatter, Spanned};
use super::yaml::{self, Node};
use crate::core::path::RepoPath;
use crate::core::source::{Place, Source};

pub fn is_markdown(path: &RepoPath) -> bool {
    let extension = path.extension();
    ["md", "mdx", "markdown"]
        .iter()
        .any(|known| extension.eq_ignore_ascii_case(known))
}

pub struct Page {
    pub source: Source,
    /// Where the text after the front matter starts.
    pub body_start: usize,
    pub blocks: Vec<Block>,
    pub elements: Vec<Element>,
    comments: Comments,
}

impl Page {
    pub fn parse(source: Source) -> Self {
        let text = source.text.as_str();
        let body_start = body_start(text);
        let events: Vec<Spanned<'_>> = events(text).collect();
        let comments = Comments::find(text, &events);
        let elements = elements::top_level(&events);
        let blocks = flatten::blocks(text, events, &comments);
        Self {
            source,
            body_start,
            blocks,
            elements,
            comments,
        }
    }

    /// The front matter. Its spans are positions in the page.
    pub fn metadata(&self) -> Node {
        metadata_of(&self.source.text)
    }

    /// The place of some of a block's text.
    pub fn place(&self, block: &Block, range: &Range<usize>) -> Place {
        self.source.place(block.source_span(range))
    }

    /// Every block but those of code.
    pub fn prose(&self) -> impl Iterator<Item = &Block> {
        self.blocks
            .iter()
            .filter(|block| block.kind != BlockKind::Code)
    }

    pub fn links(&self) -> impl Iterator<Item = &Link> {
        self.prose().flat_map(|block| &block.links)
    }

    /// The first top-level heading.
    pub fn title(&self) -> Option<&Block> {
        self.blocks
            .iter()
            .find(|block| block.kind == BlockKind::Heading(1))
    }

    /// The top-level blockquote that a block is in.
    pub fn blockquote_around(&self, block: &Block) -> Option<&Element> {
        let start = block.quote?;
        let index = self.elements.partition_point(|own| own.span.end <= start);
        let element = self.elements.get(index)?;
        (element.kind == ElementKind::Blockquote).then_some(element)
    }

    /// `offset`, or the end of a comment that follows it on its line.
    pub fn past_comment(&self, offset: usize) -> usize {
        let text = &self.source.text;
        let next = text.len() - text[offset..].trim_start_matches(' ').len();
        self.comments.end_of(next).unwrap_or(offset)
    }

    /// An element's lines as they are written.
    pub fn lines(&self, element: &Element) -> Vec<Line> {
        element.lines(&self.source.text, &Comments::default())
    }

    /// Like [`Self::lines`], without what comments hide.
    pub fn visible_lines(&self, element: &Element) -> Vec<Line> {
        element.lines(&self.source.text, &self.comments)
    }
}

/// A page's headings, as links name them.
pub fn titles_of(page: &str) -> Vec<Title> {
    titles::titles(page, &events(page).collect::<Vec<_>>())
}

/// A page's front matter, without parsing the rest.
pub fn metadata_of(page: &str) -> Node {
    let Some(span) = FrontMatter::of(page).and_then(|front| front.yaml) else {
        return Node::NOTHING;
    };
    // Padding keeps each node's span a position in the page.
    let padded = "\n".repeat(span.start) + &page[span];
    yaml::parse(&padded).root.unwrap_or(Node::NOTHING)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::core::text;

    fn seen(text: &str) -> String {
        let page = Page::parse(Source::new("page.md", text.to_owned()));
        let blocks: Vec<&str> = page.blocks.iter().map(|block| &*block.text).collect();
        text::one_line(&blocks.join(" / "), usize::MAX)
    }

    #[test]
    fn comments_and_block_ids_are_hidden() {
        for (text, wanted) in [
            ("a %% b *c* `d` [e](f) %% g", "a g"),
            ("a %% b\nc %% d %%e%% f", "a d f"),
            ("%% b %% a", "a"),
            ("a\n\n%%\n# b\n\n- c\n\n```\nd\n```\n%%\n\ne", "a / e"),
            ("a ^481516", "a"),
        ] {
            assert_eq!(seen(text), wanted);
        }
    }

    #[test]
    fn stray_marks_hide_nothing() {
        for (text, wanted) in [
            ("%% a\n\nb", "%% a / b"),
            ("a %% b\n\nc %% d", "a %% b / c %% d"),
            ("`%%` a `%%`", "%% a %%"),
            ("```\n%%\n```\na\n```\n%%\n```", "%% / a / %%"),
            ("\\%% a \\%%", "%% a %%"),
            ("5%% or 7 or 9%%", "5%% or 7 or 9%%"),
            ("10 ^6", "10 ^6"),
        ] {
            assert_eq!(seen(text), wanted);
        }
    }
}
