//! One view of a page, whichever markup it is written in: what it says, where it links to, and
//! what can be linked to in it. Every position is a range of bytes in the page's text.

mod asciidoc;
mod markdown;
mod rst;
mod scanning;

use std::collections::BTreeMap;
use std::ops::Range;

use super::markdown::is_markdown;
use crate::core::path::RepoPath;
use crate::core::source::Source;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Markup {
    /// MDX too.
    Markdown,
    Rst,
    AsciiDoc,
}

/// Each list is in the order of the text.
#[derive(Debug, Default)]
pub struct Parts {
    pub passages: Vec<Passage>,
    pub links: Vec<Link>,
    pub anchors: Vec<Anchor>,
    /// What the reader does not see, with the marks around it.
    pub comments: Vec<Range<usize>>,
    /// What a build may leave out, such as the body of AsciiDoc's `ifdef`.
    pub optional: Vec<Range<usize>>,
    /// The AsciiDoc attributes that the page sets, by their names in lower case.
    pub attributes: BTreeMap<String, Attribute>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Attribute {
    Is(String),
    /// It is set more than once, or under a condition.
    Varies,
}

/// A heading, paragraph, list item, table row or block of code.
#[derive(Debug, Default)]
pub struct Passage {
    pub kind: PassageKind,
    pub span: Range<usize>,
    /// What is marked as code within it, without the marks.
    pub code: Vec<Range<usize>>,
    /// Its links, each with its label.
    pub linked: Vec<Range<usize>>,
    /// Whether the markup itself says that this is about another version, as `.. deprecated::`
    /// does, or strikes it out.
    pub is_about_the_past: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum PassageKind {
    #[default]
    Paragraph,
    /// 1 is the outermost.
    Heading(usize),
    ListItem,
    HeaderRow,
    Row,
    /// With the language that it is marked as, in lower case, which may be empty.
    Code(String),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Link {
    pub kind: LinkKind,
    /// With the markup's own escapes undone.
    pub target: String,
    /// Where the target is written, so that it can be pointed at and replaced.
    pub span: Range<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LinkKind {
    /// A URL, which may be relative.
    Url,
    /// `[[name]]`.
    Wiki,
    /// Hugo's `ref` and `relref`.
    HugoRef,
    /// Sphinx's `:doc:`, and an entry of a `toctree`.
    SphinxDoc,
    /// Sphinx's `:ref:`.
    SphinxLabel,
    /// A file that reStructuredText includes, shows or offers for download.
    RstFile,
    /// AsciiDoc's `xref:` and `<<...>>`.
    CrossReference,
    /// AsciiDoc's `include::`.
    AsciiDocInclude,
    /// AsciiDoc's `image:` and `image::`.
    AsciiDocImage,
}

/// A place that a link can lead to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Anchor {
    pub kind: AnchorKind,
    /// A heading's title as it is shown, or an id as it is written.
    pub text: String,
    pub span: Range<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AnchorKind {
    /// Each renderer makes its own id from the title.
    Heading,
    Id,
}

impl Parts {
    pub fn passage_at(&self, position: usize) -> Option<&Passage> {
        let first = self
            .passages
            .partition_point(|passage| passage.span.end <= position);
        self.passages
            .get(first)
            .filter(|passage| passage.span.contains(&position))
    }

    pub fn is_optional(&self, position: usize) -> bool {
        let first = self.optional.partition_point(|span| span.end <= position);
        self.optional
            .get(first)
            .is_some_and(|span| span.contains(&position))
    }
}

impl Markup {
    /// Editors' rule files are Markdown under other names.
    pub fn of(path: &RepoPath) -> Option<Self> {
        const RULE_FILES: [&str; 5] = [
            ".cursorrules",
            ".windsurfrules",
            ".clinerules",
            ".roorules",
            ".goosehints",
        ];
        if is_markdown(path) || RULE_FILES.contains(&path.name()) {
            return Some(Self::Markdown);
        }
        match path.extension().to_ascii_lowercase().as_str() {
            "mdc" => Some(Self::Markdown),
            "rst" => Some(Self::Rst),
            "adoc" | "asciidoc" => Some(Self::AsciiDoc),
            _ => None,
        }
    }

    pub fn parts(self, source: &Source) -> Parts {
        match self {
            Self::Markdown => markdown::parts(source),
            Self::Rst => rst::parts(&source.text),
            Self::AsciiDoc => asciidoc::parts(&source.text),
        }
    }
}
