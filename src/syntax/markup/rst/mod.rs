//! The parts of a reStructuredText page, with Sphinx's roles and directives.
//!
//! The page is read once, line by line, and no tree is built. The body of a list item or a note is
//! read as ordinary blocks that happen to be indented, so deep nesting costs nothing.

mod directives;
mod inline;
mod tables;
#[cfg(test)]
mod tests;

use std::ops::Range;

use super::scanning::{self, Line};
use super::{Anchor, AnchorKind, Parts, Passage, PassageKind};
use tables::ListTable;

struct Reader<'t> {
    text: &'t str,
    lines: Vec<Line<'t>>,
    /// The line to read next.
    next: usize,
    parts: Parts,
    /// Each way of marking a title, and whether it has an overline. The first met is level 1.
    title_styles: Vec<(char, bool)>,
    /// The indent of the directive, such as `deprecated`, whose body is being read.
    past_indent: Option<usize>,
    list_table: Option<ListTable>,
}

pub(super) fn parts(text: &str) -> Parts {
    let mut reader = Reader {
        text,
        lines: scanning::lines(text),
        next: 0,
        parts: Parts::default(),
        title_styles: Vec::new(),
        past_indent: None,
        list_table: None,
    };
    while let Some(line) = reader.line(0) {
        if line.is_blank() {
            reader.next += 1;
        } else {
            reader.block(line);
        }
    }
    reader.parts
}

impl<'t> Reader<'t> {
    fn line(&self, ahead: usize) -> Option<Line<'t>> {
        self.lines.get(self.next + ahead).copied()
    }

    /// Reads the block that starts at `first`, which is at least that line.
    fn block(&mut self, first: Line<'t>) {
        self.past_indent.take_if(|indent| first.indent <= *indent);
        self.list_table
            .take_if(|table| first.indent <= table.indent);
        if self.title(first) || self.table(first) {
            return;
        }
        let mut line = first;
        while let Some(length) = list_marker(line.text) {
            line = line.after(length);
        }
        let is_item = line.start > first.start;
        if is_item && let Some(table) = &mut self.list_table {
            table.note_item(first.indent);
        }
        if line.is_blank() || (adornment(line.text).is_some() && line.text.len() > 3) {
            self.next += 1;
        } else if line.text == ".." || line.text.starts_with(".. ") || line.text.starts_with("..\t")
        {
            self.explicit_markup(line);
        } else if line.text.starts_with("__ ") {
            self.next += 1;
            self.url(line.after(2).span());
        } else if line.text.starts_with(">>>") {
            let span = self.take_while(line, |_| true);
            self.push(PassageKind::Code("pycon".into()), span, &[]);
        } else if is_item {
            self.paragraph(PassageKind::ListItem, line);
        } else if starts_field(line.text) {
            self.field(line);
        } else {
            self.paragraph(PassageKind::Paragraph, line);
        }
    }

    /// Reads a section's title, if one starts here.
    fn title(&mut self, first: Line<'t>) -> bool {
        let overline = adornment(first.text);
        let skipped = usize::from(overline.is_some());
        let (Some(title), Some(underline)) = (self.line(skipped), self.line(skipped + 1)) else {
            return false;
        };
        let Some(mark) = adornment(underline.text) else {
            return false;
        };
        // Docutils forgives an underline that is too short, once it has four characters.
        let is_long_enough = underline.text.len() >= title.text.chars().count().min(4);
        let matches_overline = overline.is_none_or(|above| above == mark);
        if title.is_blank() || underline.indent != first.indent {
            return false;
        }
        if !is_long_enough || !matches_overline {
            return false;
        }
        let style = (mark, overline.is_some());
        if !self.title_styles.contains(&style) {
            self.title_styles.push(style);
        }
        let outer = self.title_styles.iter().take_while(|met| **met != style);
        let kind = PassageKind::Heading(outer.count() + 1);
        self.parts.anchors.push(Anchor {
            kind: AnchorKind::Heading,
            text: inline::shown(title.text),
            span: title.span(),
        });
        self.push(kind, title.span(), &[title.span()]);
        self.next += skipped + 2;
        true
    }

    fn paragraph(&mut self, kind: PassageKind, first: Line<'t>) {
        let span = self.take_while(first, |line| line.indent == first.indent);
        self.prose(kind, span, first.indent);
    }

    /// `:name: text`, whose later lines are indented.
    fn field(&mut self, first: Line<'t>) {
        let span = self.take_while(first, |line| line.indent > first.indent);
        self.prose(PassageKind::ListItem, span, first.indent);
    }

    /// Adds running text, and the literal block that a closing `::` announces.
    fn prose(&mut self, kind: PassageKind, span: Range<usize>, indent: usize) {
        let written = &self.text[span.clone()];
        if written != "::" {
            self.push(kind, span.clone(), std::slice::from_ref(&span));
            self.join_list_table_row();
        }
        if written.ends_with("::") {
            // The block is indented from the text's last line, which a note indents further.
            let last = self.lines[self.next - 1];
            let is_first = last.start <= span.start;
            self.code_block(if is_first { indent } else { last.indent }, "");
        }
    }

    fn code_block(&mut self, indent: usize, language: &str) {
        if let Some(span) = span_of(&self.take_indented(indent)) {
            self.push(PassageKind::Code(language.to_ascii_lowercase()), span, &[]);
        }
    }

    /// Takes `first`, and the lines after it that belong, up to a blank one.
    fn take_while(&mut self, first: Line<'t>, belongs: impl Fn(Line<'t>) -> bool) -> Range<usize> {
        let mut span = first.span();
        self.next += 1;
        while let Some(line) = self.line(0)
            && !line.is_blank()
            && belongs(line)
        {
            span.end = line.end();
            self.next += 1;
        }
        span
    }

    /// Takes the lines that are indented beyond `indent`, and gives those that are not blank.
    fn take_indented(&mut self, indent: usize) -> Vec<Line<'t>> {
        let mut body = Vec::new();
        while let Some(line) = self.line(0)
            && (line.is_blank() || line.indent > indent)
        {
            if !line.is_blank() {
                body.push(line);
            }
            self.next += 1;
        }
        body
    }

    /// Adds a passage. Inline markup is looked for within each of `runs`.
    fn push(&mut self, kind: PassageKind, span: Range<usize>, runs: &[Range<usize>]) {
        let mut passage = Passage {
            kind,
            span,
            is_about_the_past: self.past_indent.is_some(),
            ..Passage::default()
        };
        for run in runs {
            inline::read(self.text, run.clone(), &mut passage, &mut self.parts);
        }
        self.parts.passages.push(passage);
    }

    fn url(&mut self, span: Range<usize>) {
        self.parts.links.extend(inline::url(self.text, span));
    }
}

fn span_of(lines: &[Line<'_>]) -> Option<Range<usize>> {
    Some(lines.first()?.start..lines.last()?.end())
}

/// The punctuation that a line repeats, as above or below a title.
fn adornment(line: &str) -> Option<char> {
    let mark = line.chars().next().filter(char::is_ascii_punctuation)?;
    let is_repeated = line.chars().all(|character| character == mark);
    (is_repeated && line != "::" && line != "..").then_some(mark)
}

/// The length of the bullet or number that a line starts with.
fn list_marker(line: &str) -> Option<usize> {
    let marker = line.split([' ', '\t']).next()?;
    if ["-", "*", "+", "•"].contains(&marker) {
        return Some(marker.len());
    }
    let number = marker.strip_suffix(['.', ')'])?.trim_start_matches('(');
    let is_number = match number.as_bytes() {
        [only] => *only == b'#' || only.is_ascii_alphanumeric(),
        [first, second] => first.is_ascii_digit() && second.is_ascii_digit(),
        _ => false,
    };
    is_number.then_some(marker.len())
}

/// Whether a line starts with `:name:`, as a field or an option does, and not with a role.
fn starts_field(line: &str) -> bool {
    let Some(rest) = line.strip_prefix(':') else {
        return false;
    };
    let name = match rest.split_once(": ") {
        Some((name, _)) => Some(name),
        None => rest.strip_suffix(':'),
    };
    name.is_some_and(|name| !name.is_empty() && !name.contains('`'))
}
