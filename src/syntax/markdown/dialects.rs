//! Turns the dialects of site generators into CommonMark, without moving any word.
//!
//! MDX and MkDocs indent prose within components and admonitions, which CommonMark takes for code.
//! Such indentation is moved to the end of the line before, and imports and the tags of components
//! become spaces. So a position in the result is the same position in the page.

use std::borrow::Cow;
use std::ops::Range;

use foldhash::HashSet;

use super::parser::body_start;
use super::regions::holds_code;
use super::tags::HtmlTag;
use crate::core::text;

const ADMONITIONS: [&str; 6] = ["!!! ", "??? ", "???+ ", "=== \"", "===! \"", "===+ \""];
/// The columns of a tab, of an admonition's content, and of indented code.
const STEP: usize = 4;

struct Fence {
    mark: char,
    length: usize,
    indent: usize,
    moved: usize,
}

struct Rewriter<'t> {
    page: &'t str,
    is_mdx: bool,
    bytes: Cow<'t, [u8]>,
    /// The names of the tags that are closed somewhere.
    closed: HashSet<&'t str>,
    fence: Option<Fence>,
    /// The indentation of each admonition that is open.
    admonitions: Vec<usize>,
    /// The name and indentation of each component that is open.
    components: Vec<(&'t str, usize)>,
    blank_until: usize,
    in_import: bool,
    /// Whether the line before has text, which the next would continue.
    in_block: bool,
}

pub(super) fn as_commonmark(page: &str, is_mdx: bool) -> Cow<'_, str> {
    let closers = page.match_indices("</");
    let closers = closers.filter_map(|(start, _)| HtmlTag::at(page, start));
    let mut rewriter = Rewriter {
        page,
        is_mdx,
        bytes: Cow::Borrowed(page.as_bytes()),
        closed: closers.map(|tag| tag.name).collect(),
        fence: None,
        admonitions: Vec::new(),
        components: Vec::new(),
        blank_until: body_start(page),
        in_import: false,
        in_block: false,
    };
    for (start, line) in text::lines(page) {
        if start >= rewriter.blank_until {
            rewriter.take(start, line);
        }
    }
    match rewriter.bytes {
        Cow::Borrowed(_) => Cow::Borrowed(page),
        Cow::Owned(bytes) => String::from_utf8(bytes).map_or(Cow::Borrowed(page), Cow::Owned),
    }
}

impl Rewriter<'_> {
    fn take(&mut self, start: usize, line: &str) {
        let content = line.trim_start_matches([' ', '\t']);
        if content.is_empty() {
            self.in_import = false;
            self.in_block = false;
            return;
        }
        let starts_block = !std::mem::replace(&mut self.in_block, true);
        let margin = &line[..line.len() - content.len()];
        let indent: usize = margin.bytes().map(columns).sum();
        if let Some(fence) = &self.fence {
            if fence.is_closed_by(content, indent) {
                self.move_margin(start, margin, fence.moved);
                self.fence = None;
            }
            return;
        }
        // Outside MDX, an import may stand in a script, which must keep its closing tag.
        self.in_import &= self.is_mdx || !content.starts_with('<');
        if self.in_import || (starts_block && self.starts_import(line)) {
            self.in_import = true;
            self.blank(start..start + line.len());
            return;
        }
        while self
            .admonitions
            .pop_if(|own| indent < *own + STEP)
            .is_some()
        {}
        let moved = self.columns_to_move(indent);
        self.move_margin(start, margin, moved);
        self.fence = Fence::opened_by(content, indent, moved);
        if ADMONITIONS.iter().any(|mark| content.starts_with(mark)) {
            self.admonitions.push(indent);
        }
        self.take_tags(start + margin.len(), indent);
    }

    fn starts_import(&self, line: &str) -> bool {
        let names_module = line.contains(" from '") || line.contains(" from \"");
        match line.split_once(' ') {
            Some(("import", _)) => self.is_mdx || names_module,
            Some(("export", _)) => self.is_mdx,
            _ => false,
        }
    }

    fn columns_to_move(&self, indent: usize) -> usize {
        // MDX has no indented code at all.
        if self.is_mdx {
            return indent;
        }
        let outermost = self.components.first();
        let in_component = outermost.map_or(0, |(_, own)| indent.saturating_sub(*own));
        in_component + STEP * self.admonitions.len()
    }

    /// Blanks the tags at the start of a line that have Markdown between them.
    fn take_tags(&mut self, mut start: usize, indent: usize) {
        while let Some(tag) = HtmlTag::at(self.page, start) {
            let is_innermost = self.components.last().map(|open| open.0) == Some(tag.name);
            let wraps_markdown = tag.is_component() || tag.value("markdown").is_some();
            let after = &self.page[tag.span.end..];
            let rest_of_line = after.trim_start_matches([' ', '\t']);
            let stands_alone = rest_of_line.is_empty() || rest_of_line.starts_with(['\r', '\n']);
            if holds_code(tag.name) || !(stands_alone || rest_of_line.starts_with('<')) {
                return;
            }
            if tag.closes && is_innermost {
                self.components.pop();
            } else if wraps_markdown && !tag.closes && self.closed.contains(tag.name) {
                if stands_alone && !tag.closes_itself {
                    self.components.push((tag.name, indent));
                }
            } else if !self.is_mdx {
                return;
            }
            if stands_alone {
                self.blank(tag.span.clone());
                self.blank_until = tag.span.end;
            }
            start = self.page.len() - rest_of_line.len();
        }
    }

    fn blank(&mut self, span: Range<usize>) {
        for byte in &mut self.bytes.to_mut()[span] {
            if !matches!(byte, b'\r' | b'\n') {
                *byte = b' ';
            }
        }
    }

    /// Swaps some columns of the margin at `start` with the line end before it.
    fn move_margin(&mut self, start: usize, margin: &str, mut wanted: usize) {
        let mut length = 0;
        for byte in margin.bytes() {
            if wanted == 0 {
                break;
            }
            wanted = wanted.saturating_sub(columns(byte));
            length += 1;
        }
        let line_end = 1 + usize::from(self.page[..start].ends_with("\r\n"));
        if length > 0 && start >= line_end {
            self.bytes.to_mut()[start - line_end..start + length].rotate_left(line_end);
        }
    }
}

fn columns(byte: u8) -> usize {
    if byte == b'\t' { STEP } else { 1 }
}

impl Fence {
    fn opened_by(content: &str, indent: usize, moved: usize) -> Option<Self> {
        let marks = content.trim_start_matches(|c: char| c.is_ascii_digit() || "-*+. ".contains(c));
        let mark = marks.chars().next().filter(|c| matches!(c, '`' | '~'))?;
        let info = marks.trim_start_matches(mark);
        let length = marks.len() - info.len();
        (length >= 3 && !info.contains('`')).then_some(Self {
            mark,
            length,
            indent: indent + content.len() - marks.len(),
            moved,
        })
    }

    fn is_closed_by(&self, content: &str, indent: usize) -> bool {
        let marks = content.trim_end();
        let is_only_marks = marks.chars().all(|character| character == self.mark);
        is_only_marks && marks.len() >= self.length && indent < self.indent + STEP
    }
}
