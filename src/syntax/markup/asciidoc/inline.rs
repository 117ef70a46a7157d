//! Markup within running text: monospace, passthroughs, macros, cross references and anchors.

use std::ops::Range;

use super::id_at;
use crate::syntax::markup::scanning::{self, Closers, trimmed};
use crate::syntax::markup::{LinkKind, Parts, Passage};

/// No name, target or list of attributes is longer. The limit keeps a failed search short.
const MAX_TARGET_BYTES: usize = 512;

struct Scanner<'a> {
    /// The page, up to the end of the passage.
    text: &'a str,
    closers: Closers,
    passage: &'a mut Passage,
    parts: &'a mut Parts,
}

pub(super) fn read(text: &str, passage: &mut Passage, parts: &mut Parts) {
    let span = passage.span.clone();
    let mut scanner = Scanner {
        text: &text[..span.end],
        closers: Closers::default(),
        passage,
        parts,
    };
    let mut at = span.start;
    while at < span.end {
        let end = match text.as_bytes()[at] {
            b'\\' => scanner.escaped(at),
            b'`' => scanner.monospace(at),
            b'+' | b'$' => scanner.passthrough(at),
            b'<' => scanner.cross_reference(at),
            b'[' => scanner.bracketed(at),
            b'a'..=b'z' => scanner.word(at),
            _ => None,
        };
        at = end.unwrap_or(at + 1);
    }
}

impl<'a> Scanner<'a> {
    /// Like each method that reads markup, it gives the position to go on from.
    fn escaped(&self, at: usize) -> Option<usize> {
        let rest = &self.text[at + 1..];
        let after = rest.trim_start_matches(|c: char| c.is_ascii_lowercase() || "<[`+".contains(c));
        Some(self.text.len() - after.len())
    }

    /// What stands between the `mark` at `at` and its twin. A single mark does not count within a
    /// word, or with a space on its inner side.
    fn between(&mut self, at: usize, mark: &'static str) -> Option<Range<usize>> {
        let start = at + mark.len();
        if mark.len() > 1 {
            return Some(start..self.closers.find(self.text, start, mark, |_| true)?);
        }
        let text = self.text;
        if text[..at].ends_with(char::is_alphanumeric)
            || text[start..].starts_with(char::is_whitespace)
        {
            return None;
        }
        let end = self.closers.find(text, start, mark, |end| {
            !text[..end].ends_with(char::is_whitespace)
                && !text[end + 1..].starts_with(char::is_alphanumeric)
        })?;
        Some(start..end)
    }

    fn monospace(&mut self, at: usize) -> Option<usize> {
        let rest = &self.text[at..];
        // These are curved quotation marks, and an apostrophe.
        if self.text[..at].ends_with(['"', '\'']) || rest.starts_with("`'") {
            return None;
        }
        let mark = if rest.starts_with("``") { "``" } else { "`" };
        let content = self.between(at, mark)?;
        if content.len() > MAX_TARGET_BYTES {
            return None;
        }
        let written = &self.text[content.clone()];
        // The older syntax quotes `like this'.
        if written.contains("' ") && written.matches('\'').count() == 1 || written.contains("''") {
            return Some(content.start);
        }
        // A link or an anchor may be set in monospace.
        if ["<<", "[[", "xref:", "link:", "http"]
            .iter()
            .any(|start| written.starts_with(start))
            && written.contains([']', '>'])
        {
            self.passage.linked.push(content.clone());
            return Some(content.start);
        }
        let code = without_marks(self.text, content.clone());
        if !code.is_empty() {
            self.passage.code.push(code);
        }
        Some(content.end + mark.len())
    }

    /// Text in which no markup counts.
    fn passthrough(&mut self, at: usize) -> Option<usize> {
        let marks = ["+++", "++", "$$", "+"];
        let mark = marks
            .into_iter()
            .find(|mark| self.text[at..].starts_with(mark))?;
        // As in `C++`.
        if self.text[..at].ends_with(char::is_alphanumeric) {
            return Some(at + mark.len());
        }
        Some(self.between(at, mark)?.end + mark.len())
    }

    /// `<<target>>` or `<<target,label>>`.
    fn cross_reference(&mut self, at: usize) -> Option<usize> {
        let rest = self.text[at..].strip_prefix("<<")?;
        if !rest.starts_with(|c: char| c.is_alphanumeric() || "_#/.:{".contains(c)) {
            return None;
        }
        let start = at + "<<".len();
        let end = self.closers.find(self.text, start, ">>", |_| true)?;
        let length = self.text[start..end].find(',').unwrap_or(end - start);
        self.link(
            LinkKind::CrossReference,
            trimmed(self.text, start..start + length),
        );
        self.passage.linked.push(at..end + ">>".len());
        Some(end + ">>".len())
    }

    /// `[[id]]`, or the attributes of a phrase: `[#id.role]#text#`.
    fn bracketed(&mut self, at: usize) -> Option<usize> {
        let rest = self.near(at);
        let inner = rest.trim_start_matches('[');
        let opened = rest.len() - inner.len();
        let length = inner.find([']', '['])?;
        let span = at + opened..at + opened + length;
        if opened > 1 && inner[length..].starts_with("]]") {
            anchor(self.text, span.clone(), self.parts);
            return Some(span.end);
        }
        if inner[..length].contains("line-through") {
            self.passage.is_about_the_past = true;
        }
        if inner.starts_with(['#', '.']) || inner.starts_with("id=") {
            ids_in_attributes(self.text, span.clone(), self.parts);
        }
        Some(span.start)
    }

    /// A word, which may be the name of a macro or the scheme of a URL.
    fn word(&mut self, at: usize) -> Option<usize> {
        let rest = &self.text[at..];
        let after = rest.trim_start_matches(|c: char| c.is_ascii_lowercase());
        let name = &rest[..rest.len() - after.len()];
        let end = at + name.len();
        if !after.starts_with(':') {
            return Some(end);
        }
        if scanning::starts_with_web_url(rest) {
            return Some(self.bare_url(at));
        }
        Some(self.named_macro(at, name).unwrap_or(end))
    }

    fn bare_url(&mut self, at: usize) -> usize {
        let url = at..at + scanning::bare_url_length(&self.text[at..]);
        let end = self.label_end(url.end).unwrap_or(url.end);
        self.link(LinkKind::Url, url);
        self.passage.linked.push(at..end);
        end
    }

    /// `name:target[label]`.
    fn named_macro(&mut self, at: usize, name: &str) -> Option<usize> {
        let kind = match name {
            "xref" => Some(LinkKind::CrossReference),
            "link" => Some(LinkKind::Url),
            "image" => Some(LinkKind::AsciiDocImage),
            "anchor" | "pass" => None,
            _ => return None,
        };
        let colons = if self.text[at..].starts_with("image::") {
            2
        } else {
            1
        };
        let start = at + name.len() + colons;
        let rest = self.near(start);
        let target = &rest[..rest.find(['[', '\n', '\r'])?];
        if target.trim() != target || (name == "link" && target.contains(' ')) {
            return None;
        }
        let span = start..start + target.len();
        let end = self.label_end(span.end)?;
        if let Some(kind) = kind {
            self.link(kind, span);
            self.passage.linked.push(at..end);
        } else if name == "anchor" {
            self.parts.anchors.push(id_at(self.text, span));
        }
        if name == "image" {
            ids_in_attributes(self.text, start + target.len() + 1..end - 1, self.parts);
        }
        Some(end)
    }

    /// The end of the `[label]` that starts at `open`.
    fn label_end(&mut self, open: usize) -> Option<usize> {
        let text = self.text;
        if !text[open..].starts_with('[') {
            return None;
        }
        let close = self
            .closers
            .find(text, open, "]", |end| !text[..end].ends_with('\\'))?;
        Some(close + 1)
    }

    fn link(&mut self, kind: LinkKind, span: Range<usize>) {
        let mut link = scanning::link(kind, self.text, without_marks(self.text, span));
        if kind == LinkKind::AsciiDocImage && scanning::starts_with_web_url(&link.target) {
            link.kind = LinkKind::Url;
        }
        let can_be_followed = !link.target.contains('{') && scanning::can_be_followed(&link.target);
        if !link.target.is_empty() && (link.kind != LinkKind::Url || can_be_followed) {
            self.parts.links.push(link);
        }
    }

    fn near(&self, start: usize) -> &'a str {
        &self.text[start..self.text.floor_char_boundary(start + MAX_TARGET_BYTES)]
    }
}

/// The span without the marks of a passthrough or of bold type around it.
fn without_marks(text: &str, mut span: Range<usize>) -> Range<usize> {
    for (open, close) in [
        ("++", "++"),
        ("+", "+"),
        ("$$", "$$"),
        ("pass:[", "]"),
        ("*", "*"),
    ] {
        let rest = text[span.clone()].strip_prefix(open);
        if rest.is_some_and(|rest| rest.ends_with(close)) {
            span = span.start + open.len()..span.end - close.len();
        }
    }
    span
}

/// Adds `id` or `id,name`. A cross reference can use either.
pub(super) fn anchor(text: &str, span: Range<usize>, parts: &mut Parts) {
    let mut start = span.start;
    for piece in text[span].splitn(2, ',') {
        parts
            .anchors
            .push(id_at(text, trimmed(text, start..start + piece.len())));
        start += piece.len() + 1;
    }
}

/// Adds what `style#id.role`, `id=id` and `reftext=name` define in a list of attributes.
pub(super) fn ids_in_attributes(text: &str, span: Range<usize>, parts: &mut Parts) {
    let mut start = span.start;
    for entry in text[span].split(',') {
        let end = start + entry.len();
        if let Some((name, value)) = entry.split_once('=') {
            if ["id", "reftext"].contains(&name.trim()) {
                let quoted = value.trim_start_matches([' ', '"', '\'']);
                let id = quoted
                    .split(['"', '\''])
                    .next()
                    .unwrap_or(quoted)
                    .trim_end();
                let id_start = end - quoted.len();
                parts
                    .anchors
                    .push(id_at(text, id_start..id_start + id.len()));
            }
        } else if let Some((_, rest)) = entry.split_once('#') {
            let id = rest.split(['.', '%', ' ']).next().unwrap_or(rest);
            let id_start = end - rest.len();
            parts
                .anchors
                .push(id_at(text, id_start..id_start + id.len()));
        }
        start = end + 1;
    }
}

/// A title as its reader sees it, without anchors, marks and the targets of links.
pub(super) fn shown(title: &str) -> String {
    let mut shown = String::new();
    for (index, piece) in title.split("[[").enumerate() {
        let after_anchor = piece.split_once("]]").filter(|_| index > 0);
        shown.push_str(after_anchor.map_or(piece, |(_, rest)| rest));
    }
    let mut words = Vec::new();
    for word in shown.split_whitespace() {
        let label = word
            .split_once('[')
            .filter(|(target, _)| target.contains([':', '{']));
        words.push(label.map_or(word, |(_, label)| label));
    }
    words.join(" ").replace(['`', '*', '[', ']'], "")
}
