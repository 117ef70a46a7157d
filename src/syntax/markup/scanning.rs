//! What the readers of reStructuredText and AsciiDoc share: lines, marks, and URLs in running text.

use std::ops::Range;

use super::{Link, LinkKind};
use crate::core::text;

/// A line without the space around it.
#[derive(Clone, Copy)]
pub(super) struct Line<'t> {
    pub text: &'t str,
    pub start: usize,
    /// The column at which `text` starts.
    pub indent: usize,
}

impl Line<'_> {
    pub fn end(self) -> usize {
        self.start + self.text.len()
    }

    pub fn span(self) -> Range<usize> {
        self.start..self.end()
    }

    pub fn is_blank(self) -> bool {
        self.text.is_empty()
    }

    /// The rest of the line after its first `length` bytes and any space, as a line of its own.
    pub fn after(self, length: usize) -> Self {
        const TAB_WIDTH: usize = 8;
        let text = self.text[length..].trim_start();
        let skipped = &self.text[..self.text.len() - text.len()];
        let mut indent = self.indent;
        for character in skipped.chars() {
            indent += match character {
                '\t' => TAB_WIDTH - indent % TAB_WIDTH,
                _ => 1,
            };
        }
        Self {
            text,
            start: self.start + skipped.len(),
            indent,
        }
    }

    /// Its first `length` bytes.
    pub fn up_to(self, length: usize) -> Self {
        Self {
            text: self.text[..length].trim_end(),
            ..self
        }
    }
}

pub(super) fn lines(text: &str) -> Vec<Line<'_>> {
    let mut lines = Vec::new();
    for (start, written) in text::lines(text) {
        let line = Line {
            text: written.trim_end(),
            start,
            indent: 0,
        };
        lines.push(line.after(0));
    }
    lines
}

/// Finds the marks that close inline markup, in one pass over a passage. Each answer is kept, since
/// searching afresh from every opening mark would take quadratic time.
#[derive(Default)]
pub(super) struct Closers(Vec<(&'static str, Option<usize>)>);

impl Closers {
    /// The first `mark` from `start` on whose position `closes` accepts. For one mark, `closes`
    /// must stay the same and `start` must not go back.
    pub fn find(
        &mut self,
        text: &str,
        start: usize,
        mark: &'static str,
        closes: impl Fn(usize) -> bool,
    ) -> Option<usize> {
        if let Some((_, found)) = self.0.iter().find(|(known, _)| *known == mark)
            && found.is_none_or(|end| end >= start)
        {
            return *found;
        }
        let found = (start..text.len())
            .find(|end| text.as_bytes()[*end..].starts_with(mark.as_bytes()) && closes(*end));
        self.0.retain(|(known, _)| *known != mark);
        self.0.push((mark, found));
        found
    }
}

/// The span without the space at its ends.
pub(super) fn trimmed(text: &str, span: Range<usize>) -> Range<usize> {
    let rest = text[span.clone()].trim_start();
    let start = span.end - rest.len();
    start..start + rest.trim_end().len()
}

pub(super) fn link(kind: LinkKind, text: &str, span: Range<usize>) -> Link {
    Link {
        kind,
        target: text[span.clone()].to_owned(),
        span,
    }
}

pub(super) fn starts_with_web_url(text: &str) -> bool {
    text.starts_with("https://") || text.starts_with("http://")
}

/// How much of `text` is the URL that it starts with. The sentence's punctuation is not.
pub(super) fn bare_url_length(text: &str) -> usize {
    let end = text.find(|c: char| c.is_whitespace() || "<>[]\"`|".contains(c));
    let url = &text[..end.unwrap_or(text.len())];
    let has_parentheses = url.contains('(');
    let url = url.trim_end_matches(|c| ".,;:!?'*".contains(c) || (c == ')' && !has_parentheses));
    url.len()
}

/// Whether a URL is absolute, or names a file as a forge would show it. In the source of a site,
/// `guide.html`, `../guide/` and `_static/a.png` name what the build makes.
pub(super) fn can_be_followed(url: &str) -> bool {
    if starts_with_web_url(url) {
        return true;
    }
    let path = url.split(['#', '?']).next().unwrap_or(url);
    let is_built = path.split('/').any(|step| step.starts_with('_'));
    if is_built || path.starts_with('/') || path.contains([':', '@', '{', '|', '$', '\\']) {
        return false;
    }
    let name = path.rsplit('/').next().unwrap_or(path);
    match name.rsplit_once('.') {
        Some((_, extension)) => {
            !["", "html", "htm", "pdf", "epub", "com", "org", "net", "io"].contains(&extension)
        }
        // Such as `LICENSE`.
        None => name.len() > 3 && name.bytes().all(|byte| byte.is_ascii_uppercase()),
    }
}
