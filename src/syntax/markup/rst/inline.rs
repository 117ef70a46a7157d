//! Markup within running text: literals, roles, references and bare URLs.

use std::ops::Range;

use crate::core::wording::is_one_of;
use crate::syntax::markup::scanning::{self, Closers, trimmed};
use crate::syntax::markup::{Anchor, AnchorKind, Link, LinkKind, Parts, Passage};

/// Roles whose text is not a name in this project's code. Any other role is taken to be one,
/// since projects add their own for their settings, signals and commands.
const NOT_CODE: &str = "abbr any arxiv bdg bpo bug cite commit cve cwe dfn doi emphasis eq gh \
    ghissue ghpr ghuser github guilabel index issue issues kbd keyword mailheader manpage man \
    math menuselection mimetype numref octicon pep pr pull pypi raw-html regexp rfc strong sub \
    subscript sup superscript term ticket title-reference token user wiki wikipedia";

struct Scanner<'a> {
    /// The page, up to the end of the run.
    text: &'a str,
    /// Where the last piece of markup ended.
    floor: usize,
    closers: Closers,
    passage: &'a mut Passage,
    parts: &'a mut Parts,
}

pub(super) fn read(text: &str, run: Range<usize>, passage: &mut Passage, parts: &mut Parts) {
    let mut scanner = Scanner {
        text: &text[..run.end],
        floor: run.start,
        closers: Closers::default(),
        passage,
        parts,
    };
    let mut at = run.start;
    while at < run.end {
        let end = match text.as_bytes()[at] {
            b'`' => scanner.quoted(at),
            b'h' => scanner.bare_url(at),
            b'_' => scanner.word_reference(at),
            _ => None,
        };
        scanner.floor = end.unwrap_or(scanner.floor);
        at = end.unwrap_or(at + 1);
    }
}

impl Scanner<'_> {
    /// Like each method that reads markup, it gives the end of what it read.
    fn quoted(&mut self, at: usize) -> Option<usize> {
        let before = &self.text[self.floor..at];
        if before.ends_with(|c: char| c.is_ascii_alphanumeric() || c == '\\' || c == '`') {
            return None;
        }
        if self.text[at..].starts_with("``") {
            let content = self.content(at, "``")?;
            self.passage.code.push(content.clone());
            return Some(content.end + 2);
        }
        let content = self.content(at, "`")?;
        let end = content.end + 1;
        if let Some(role) = role_at_end(before) {
            self.role(role, content, at - role.len() - "::".len()..end);
            return Some(end);
        }
        let after = &self.text[end..];
        let underscores = after.len() - after.trim_start_matches('_').len();
        if underscores > 0 {
            if let Some(target) = explicit_target(self.text, content) {
                self.parts.links.extend(url(self.text, target));
            }
            self.passage.linked.push(at..end + underscores);
        } else if before.ends_with('_') {
            self.parts.anchors.push(Anchor {
                kind: AnchorKind::Id,
                text: self.text[content.clone()].to_owned(),
                span: content,
            });
        } else {
            self.role("", content, at..end);
        }
        Some(end + underscores)
    }

    /// What stands between the `mark` at `at` and the one that closes it.
    fn content(&mut self, at: usize, mark: &'static str) -> Option<Range<usize>> {
        let start = at + mark.len();
        let text = self.text;
        if text[start..].starts_with(char::is_whitespace) {
            return None;
        }
        let end = self.closers.find(text, start, mark, |end| {
            !text[..end].ends_with(char::is_whitespace)
                && !text[end + mark.len()..].starts_with('`')
        })?;
        (end > start).then_some(start..end)
    }

    fn role(&mut self, role: &str, content: Range<usize>, whole: Range<usize>) {
        let target = explicit_target(self.text, content.clone()).unwrap_or(content.clone());
        let kind = match role.strip_prefix("std:").unwrap_or(role) {
            "doc" => Some(LinkKind::SphinxDoc),
            "ref" => Some(LinkKind::SphinxLabel),
            "download" => Some(LinkKind::RstFile),
            _ => None,
        };
        if let Some(kind) = kind {
            // A `!` shows the text without linking it.
            if !self.text[content].starts_with('!') {
                let mut link = scanning::link(kind, self.text, target);
                let words: Vec<&str> = link.target.split_whitespace().collect();
                link.target = words.join(" ").replace('\\', "");
                self.parts.links.push(link);
            }
            self.passage.linked.push(whole);
        } else if names_code(role) && !self.text[target.clone()].contains("://") {
            let is_verbatim = ["", "file", "code", "samp", "literal"].contains(&role);
            let marks: &[char] = if is_verbatim { &[] } else { &['~', '!', '.'] };
            let mut name = self.text[target.clone()].trim_start_matches(marks);
            if role.is_empty() && !name.starts_with("~/") {
                name = name
                    .strip_prefix("~.")
                    .unwrap_or(name)
                    .trim_start_matches('~');
            }
            if !name.is_empty() {
                self.passage.code.push(target.end - name.len()..target.end);
            }
        } else {
            self.passage.linked.push(whole);
        }
    }

    fn bare_url(&mut self, at: usize) -> Option<usize> {
        if !scanning::starts_with_web_url(&self.text[at..]) {
            return None;
        }
        let end = at + scanning::bare_url_length(&self.text[at..]);
        self.parts.links.extend(url(self.text, at..end));
        self.passage.linked.push(at..end);
        Some(end)
    }

    /// `name_`, whose last underscore is at `at`.
    fn word_reference(&mut self, at: usize) -> Option<usize> {
        if self.text[at + 1..].starts_with(|c: char| c.is_alphanumeric() || "_`*".contains(c)) {
            return None;
        }
        let before = &self.text[self.floor..at];
        let outside = before.trim_end_matches(|c: char| c.is_alphanumeric() || "-_.".contains(c));
        let word = &before[outside.len()..];
        // `__init__` is a name, and no reference.
        if word.starts_with(char::is_alphanumeric) && !word.contains("__") {
            self.passage.linked.push(at - word.len()..at + 1);
        }
        Some(at + 1)
    }
}

/// The name of the role that `text` ends with: `py:class` of `see :py:class:`.
fn role_at_end(text: &str) -> Option<&str> {
    let text = text.strip_suffix(':')?;
    let outside = text.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || "-_+.:".contains(c));
    let (_, role) = text[outside.len()..].split_once(':')?;
    Some(role)
}

fn names_code(role: &str) -> bool {
    let name = role.rsplit(':').next().unwrap_or(role);
    !role.starts_with("external") && !is_one_of(NOT_CODE, name)
}

/// The target of `title <target>`.
pub(super) fn explicit_target(text: &str, span: Range<usize>) -> Option<Range<usize>> {
    let open = text[span.clone()].strip_suffix('>')?.rfind('<')?;
    Some(trimmed(text, span.start + open + 1..span.end - 1))
}

/// The link to a URL, which may be wrapped over lines.
pub(super) fn url(text: &str, span: Range<usize>) -> Option<Link> {
    let written = &text[span.clone()];
    // This is the name of another target.
    if written.ends_with('_') && !written.ends_with("\\_") {
        return None;
    }
    let mut target = written.replace("\\ ", "%20");
    target.retain(|character| !character.is_whitespace() && character != '\\');
    scanning::can_be_followed(&target).then_some(Link {
        kind: LinkKind::Url,
        target,
        span,
    })
}

/// A title as its reader sees it, without roles and marks.
pub(super) fn shown(title: &str) -> String {
    let mut shown = String::new();
    let mut was_quoted = false;
    for (index, piece) in title.replace("``", "`").split('`').enumerate() {
        if index % 2 == 1 {
            let label = piece.split_once(" <").filter(|_| piece.ends_with('>'));
            shown.push_str(label.map_or(piece, |(label, _)| label));
            was_quoted = true;
            continue;
        }
        let role_length = role_at_end(piece).map_or(0, |role| role.len() + "::".len());
        let mut plain = &piece[..piece.len() - role_length];
        if was_quoted {
            plain = plain.trim_start_matches('_');
        }
        shown.extend(plain.chars().filter(|c| !matches!(c, '*' | '\\')));
    }
    shown
}
