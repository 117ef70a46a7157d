//! What a page hides from its reader: `<!-- comments -->` and Obsidian's `%% comments %%`.
//!
//! Hidden text is not checked, so in doubt `%%` is text: in code, escaped, or never closed.

use std::ops::Range;

use pulldown_cmark::{Event, Tag, TagEnd};

use super::Spanned;
use super::spans::Spans;

const MARK: &str = "%%";

#[derive(Default)]
pub(super) struct Comments(Spans);

/// A `%%` in prose.
struct Mark {
    at: usize,
    /// Marks in the same paragraph, heading or cell have the same number.
    block: usize,
    starts_line: bool,
}

impl Comments {
    pub fn find(text: &str, events: &[Spanned<'_>]) -> Self {
        let mut spans = html_comments(text, events);
        if text.contains(MARK) {
            spans.extend(pair_up(text, &marks(text, events)));
        }
        Self(spans.into_iter().collect())
    }

    pub fn hides(&self, offset: usize) -> bool {
        self.0.contains(offset)
    }

    /// Where the comment that starts at `offset` ends.
    pub fn end_of(&self, offset: usize) -> Option<usize> {
        let comment = self.0.around(offset)?;
        (comment.start == offset).then_some(comment.end)
    }

    /// The parts of `span` that are hidden.
    pub fn overlapping(&self, span: &Range<usize>) -> impl Iterator<Item = Range<usize>> {
        self.0.within(span)
    }

    /// The parts of `span` that are not hidden.
    pub fn visible_parts(&self, span: &Range<usize>) -> Vec<Range<usize>> {
        let mut parts = Vec::new();
        let mut start = span.start;
        for hidden in self.overlapping(span) {
            parts.push(start..hidden.start);
            start = hidden.end;
        }
        parts.push(start..span.end);
        parts.retain(|part| !part.is_empty());
        parts
    }
}

fn html_comments(text: &str, events: &[Spanned<'_>]) -> Vec<Range<usize>> {
    let mut spans = Vec::new();
    for (event, span) in events {
        let html = match event {
            Event::InlineHtml(_) | Event::Start(Tag::HtmlBlock) => &text[span.clone()],
            _ => continue,
        };
        if html.trim_start().starts_with("<!--") {
            let length = html.find("-->").map_or(html.len(), |at| at + "-->".len());
            spans.push(span.start..span.start + length);
        }
    }
    spans
}

fn marks(text: &str, events: &[Spanned<'_>]) -> Vec<Mark> {
    let mut marks = Vec::new();
    let mut block = 0;
    let mut in_code = false;
    let mut starts_line = true;
    for (event, span) in events {
        match event {
            Event::Start(Tag::CodeBlock(_)) => in_code = true,
            Event::End(TagEnd::CodeBlock) => in_code = false,
            Event::Start(Tag::Paragraph | Tag::Heading { .. } | Tag::Item | Tag::TableCell) => {
                block += 1;
                starts_line = true;
            }
            Event::SoftBreak | Event::HardBreak => starts_line = true,
            Event::Text(_) if !in_code => {
                for (offset, _) in text[span.clone()].match_indices(MARK) {
                    let at = span.start + offset;
                    if !text[..at].ends_with('\\') {
                        marks.push(Mark {
                            at,
                            block,
                            starts_line: starts_line && offset == 0,
                        });
                    }
                }
                starts_line = false;
            }
            _ => starts_line = false,
        }
    }
    marks
}

/// Only a comment that opens at the start of a line runs on past its paragraph.
fn pair_up(text: &str, mut marks: &[Mark]) -> Vec<Range<usize>> {
    let mut spans = Vec::new();
    while let [open, close, rest @ ..] = marks {
        // `5%% to 9%%` is a format string.
        let are_percentages = [open, close]
            .iter()
            .all(|mark| text[..mark.at].ends_with(char::is_numeric));
        if (open.block == close.block || open.starts_line) && !are_percentages {
            spans.push(open.at..close.at + MARK.len());
            marks = rest;
        } else {
            marks = &marks[1..];
        }
    }
    spans
}
