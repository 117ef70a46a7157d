//! The parts of an AsciiDoc page, as Asciidoctor reads it.
//!
//! The page is read once, line by line. What an example, a sidebar or a quotation holds is read as
//! ordinary blocks, so their delimiters need not be paired.

mod inline;
mod metadata;
mod preprocessor;
mod tables;
#[cfg(test)]
mod tests;

use std::ops::Range;

use super::scanning::{self, Line};
use super::{Anchor, AnchorKind, Parts, Passage, PassageKind};
use metadata::Metadata;

struct Reader<'t> {
    text: &'t str,
    lines: Vec<Line<'t>>,
    /// The line to read next.
    next: usize,
    parts: Parts,
    /// What the lines above the coming block say about it.
    metadata: Metadata<'t>,
    /// Where each `ifdef` that is still open starts.
    conditions: Vec<usize>,
    /// The delimiter of the table that is being read.
    table: Option<&'t str>,
}

pub(super) fn parts(text: &str) -> Parts {
    let mut reader = Reader {
        text,
        lines: scanning::lines(text),
        next: 0,
        parts: Parts::default(),
        metadata: Metadata::default(),
        conditions: Vec::new(),
        table: None,
    };
    while let Some(line) = reader.line(0) {
        reader.next += 1;
        if !line.is_blank() {
            reader.block(line);
        }
    }
    let mut parts = reader.parts;
    if let Some(start) = reader.conditions.first() {
        parts.optional.push(*start..text.len());
    }
    parts.anchors.sort_by_key(|anchor| anchor.span.start);
    parts
}

impl<'t> Reader<'t> {
    fn line(&self, ahead: usize) -> Option<Line<'t>> {
        self.lines.get(self.next + ahead).copied()
    }

    /// Reads the block that starts at `first`, which has been taken.
    fn block(&mut self, first: Line<'t>) {
        if self.comment(first) || self.attribute_entry(first) || self.block_metadata(first) {
            return;
        }
        let metadata = std::mem::take(&mut self.metadata);
        if self.directive(first) || self.table_line(first, &metadata) {
            return;
        }
        if let Some(delimiter) = delimiter(first) {
            self.delimited(first, delimiter, &metadata);
        } else if metadata.is_verbatim() || metadata.style == "comment" {
            let span = self.take_until(first.span(), Line::is_blank);
            self.verbatim(span, &metadata);
        } else if let Some(marker) = list_marker(first.text) {
            self.paragraph(PassageKind::ListItem, first.after(marker));
        } else if first.indent > 0 && self.table.is_none() && !is_term(first.text) {
            self.indented(first);
        } else if !self.title(first) && first.text != "+" {
            self.paragraph(PassageKind::Paragraph, first);
        }
    }

    fn comment(&mut self, first: Line<'t>) -> bool {
        let mut span = first.span();
        if delimiter(first).is_some_and(|delimiter| delimiter.starts_with('/')) {
            while let Some(line) = self.line(0) {
                self.next += 1;
                span.end = line.end();
                if line.text == first.text {
                    break;
                }
            }
        } else if !is_line_comment(first) {
            return false;
        }
        self.parts.comments.push(span);
        true
    }

    fn delimited(&mut self, first: Line<'t>, delimiter: &'t str, metadata: &Metadata<'t>) {
        let is_code = delimiter.starts_with(['.', '`']) || delimiter.starts_with("----");
        let is_raw = delimiter.starts_with('+');
        if !is_code && !is_raw && !metadata.is_verbatim() && metadata.style != "comment" {
            return;
        }
        let start = self.line(0).map_or(first.end(), |line| line.start);
        let table = self.table;
        let span = self.take_until(start..start, |line| {
            line.indent == 0 && (line.text == delimiter || Some(line.text) == table)
        });
        if self.line(0).is_some_and(|line| line.text == delimiter) {
            self.next += 1;
        }
        if is_raw {
            self.html_ids(span);
        } else if delimiter == "```" {
            let language = first.after(delimiter.len()).text;
            self.push_code(span, language.split(',').next().unwrap_or(language));
        } else {
            self.verbatim(span, metadata);
        }
    }

    fn verbatim(&mut self, span: Range<usize>, metadata: &Metadata<'t>) {
        match metadata.style {
            "comment" => self.parts.comments.push(span),
            "pass" => self.html_ids(span),
            _ => self.push_code(span, metadata.language()),
        }
    }

    /// An indented paragraph is shown as it is typed, unless it is the text of the term above it.
    fn indented(&mut self, first: Line<'t>) {
        let above = self.parts.passages.last();
        let above = above.map_or("", |passage| &self.text[passage.span.clone()]);
        if above.ends_with("::") || above.ends_with(";;") {
            return self.paragraph(PassageKind::Paragraph, first);
        }
        let span = self.take_until(first.span(), |line| {
            line.is_blank() || line.text == "+" || delimiter(line).is_some()
        });
        self.push_code(span, "");
    }

    /// Extends `span` over the lines before the one that ends it. Files are included even in code.
    fn take_until(
        &mut self,
        mut span: Range<usize>,
        ends: impl Fn(Line<'t>) -> bool,
    ) -> Range<usize> {
        while let Some(line) = self.line(0)
            && !ends(line)
        {
            self.next += 1;
            self.directive(line);
            span.end = line.end();
        }
        span
    }

    /// Reads a section's title, if `first` is one.
    fn title(&mut self, first: Line<'t>) -> bool {
        let (level, title) = if let Some(level) = marked_level(first.text) {
            let title = first.after(level);
            let closing = format!(" {}", &first.text[..level]);
            let text = title.text.strip_suffix(&closing).unwrap_or(title.text);
            (level, title.up_to(text.len()))
        } else if let Some(level) = self
            .line(0)
            .and_then(|below| underlined_level(first, below))
        {
            self.next += 1;
            (level, first)
        } else {
            return false;
        };
        self.parts.anchors.push(Anchor {
            kind: AnchorKind::Heading,
            text: inline::shown(title.text),
            span: title.span(),
        });
        self.push_prose(PassageKind::Heading(level), title.span());
        true
    }

    fn paragraph(&mut self, kind: PassageKind, first: Line<'t>) {
        let span = self.take_prose(first, |line| {
            list_marker(line.text).is_some() || is_term(line.text) || line.text.starts_with('|')
        });
        self.push_prose(kind, span);
    }

    /// `first` and the lines that continue its text, up to one that `starts_another`.
    fn take_prose(
        &mut self,
        first: Line<'t>,
        starts_another: impl Fn(Line<'t>) -> bool,
    ) -> Range<usize> {
        self.take_until(first.span(), |line| {
            line.is_blank()
                || line.text == "+"
                || delimiter(line).is_some()
                || tables::is_delimiter(line)
                || is_line_comment(line)
                || metadata::is_attribute_list(line)
                || preprocessor::is_directive(line)
                || preprocessor::attribute_name(line).is_some()
                || starts_another(line)
        })
    }

    fn push_prose(&mut self, kind: PassageKind, span: Range<usize>) {
        let mut passage = Passage {
            kind,
            span,
            ..Passage::default()
        };
        inline::read(self.text, &mut passage, &mut self.parts);
        self.html_ids(passage.span.clone());
        self.parts.passages.push(passage);
    }

    fn push_code(&mut self, span: Range<usize>, language: &str) {
        if !span.is_empty() {
            self.parts.passages.push(Passage {
                kind: PassageKind::Code(language.to_ascii_lowercase()),
                span,
                ..Passage::default()
            });
        }
    }

    /// The ids in HTML that is passed through.
    fn html_ids(&mut self, span: Range<usize>) {
        let html = &self.text[span.clone()];
        for attribute in [" id=\"", " name=\""] {
            for (at, _) in html.match_indices(attribute) {
                let start = at + attribute.len();
                if let Some(length) = html[start..].find('"') {
                    let id = span.start + start..span.start + start + length;
                    self.parts.anchors.push(id_at(self.text, id));
                }
            }
        }
    }
}

fn id_at(text: &str, span: Range<usize>) -> Anchor {
    Anchor {
        kind: AnchorKind::Id,
        text: text[span.clone()].to_owned(),
        span,
    }
}

fn is_line_comment(line: Line<'_>) -> bool {
    line.indent == 0 && line.text.starts_with("//") && !line.text.starts_with("///")
}

/// If a line opens a block, the line that closes it.
fn delimiter(line: Line<'_>) -> Option<&str> {
    if line.indent > 0 {
        return None;
    }
    if line.text.starts_with("```") && !line.text[3..].contains('`') {
        return Some("```");
    }
    let mark = line
        .text
        .chars()
        .next()
        .filter(|c| "-.+/=*_".contains(*c))?;
    let is_repeated = line.text.len() >= 4 && line.text.chars().all(|c| c == mark);
    (is_repeated || line.text == "--").then_some(line.text)
}

/// The level of `== Title`, or of `## Title`.
fn marked_level(line: &str) -> Option<usize> {
    let (marks, _) = line.split_once([' ', '\t'])?;
    let is_marks = marks.bytes().all(|c| c == b'=') || marks.bytes().all(|c| c == b'#');
    (is_marks && marks.len() <= 6).then_some(marks.len())
}

/// The level of a title in the older style, whose underline is as long as it is, give or take one.
fn underlined_level(title: Line<'_>, below: Line<'_>) -> Option<usize> {
    let mark = below.text.chars().next()?;
    let level = "=-~^+".find(mark)? + 1;
    let is_underline = below.indent == 0 && below.text.chars().all(|c| c == mark);
    let fits = below.text.len().abs_diff(title.text.chars().count()) <= 1;
    (is_underline && fits && title.text.contains(char::is_alphanumeric)).then_some(level)
}

/// The length of the bullet, number or callout that a line starts with.
fn list_marker(line: &str) -> Option<usize> {
    let (marker, _) = line.split_once([' ', '\t'])?;
    let number = match marker.strip_prefix('<') {
        Some(callout) => callout.strip_suffix('>'),
        None => marker.strip_suffix('.'),
    };
    let is_number = number.is_some_and(|n| n.bytes().all(|c| c.is_ascii_digit() || c == b'.'));
    let is_bullet = marker == "-" || marker.bytes().all(|c| c == b'*');
    (is_number || is_bullet).then_some(marker.len())
}

/// Whether a line starts an entry of a description list, as `term:: text` does.
fn is_term(line: &str) -> bool {
    line.ends_with("::") || line.contains(":: ")
}
