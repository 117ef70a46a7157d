//! Parts of a file that can be named after `#`: lines, symbols, headings and keys.
//!
//! A [`Document`] finds its parts once, indexes them by name, and gives the lines and the hash of
//! any that an [`Anchor`] selects. Users store those hashes, so each [`Scheme`] is pinned by golden
//! tests, and what only the first needs is set apart in `first`.

pub(super) mod definition;
mod directives;
mod first;
#[cfg(test)]
mod golden;
mod index;
mod keys;
mod part;
mod quoting;
mod symbols;
#[cfg(test)]
mod tests;

use std::fmt;
use std::ops::Range;
use std::sync::OnceLock;

use super::language::{Language, Syntax, parsable_text};
use super::lines::{LineRange, Lines};
use super::markdown::{self, Footnotes};
use super::tokens::Tokens;
use crate::core::hash::Hash;
use crate::core::path::RepoPath;
use crate::core::{text, wording};
use directives::{Directives, Governed};
use index::Index;
use part::Part;

const BYTE_ORDER_MARKS: [&[u8]; 3] = [b"\xEF\xBB\xBF", b"\xFF\xFE", b"\xFE\xFF"];
const NO_PARTS: &str =
    "sot knows no symbols, headings or keys in this kind or size of file; use `#L10-L20`";

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Anchor {
    Lines(LineRange),
    Name(String),
}

impl Anchor {
    pub fn parse(text: &str) -> Self {
        LineRange::parse(text).map_or_else(|| Self::Name(text.to_owned()), Self::Lines)
    }
}

impl fmt::Display for Anchor {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Lines(range) => range.fmt(out),
            Self::Name(name) => out.write_str(name),
        }
    }
}

/// The rule by which a named part is found and hashed. A released rule never changes its answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scheme {
    /// What `sot-part-v1` tokens and `v2` digests were made by.
    First,
    /// Also sees YAML's tags, directives in comments, and Markdown's nesting and footnotes.
    Second,
}

/// What an anchor selects.
#[derive(Clone, Copy, Debug)]
pub struct Selection {
    pub lines: LineRange,
    pub hash: Hash,
}

/// Why an anchor selects nothing.
#[derive(Clone, Debug)]
pub struct Miss {
    pub reason: String,
    /// Anchors that may have been meant.
    pub near: Vec<String>,
    /// The file could not be understood, so the part may well be there.
    pub unparsed: bool,
}

impl Miss {
    fn absent(reason: String, near: Vec<String>) -> Self {
        Self {
            reason,
            near,
            unparsed: false,
        }
    }

    fn unparsed(reason: &str) -> Self {
        Self {
            reason: reason.to_owned(),
            near: Vec::new(),
            unparsed: true,
        }
    }
}

impl fmt::Display for Miss {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.reason)?;
        if self.near.is_empty() {
            return Ok(());
        }
        let near = self.near.iter().map(|name| format!("`#{name}`"));
        write!(out, " (near: {})", wording::some_of(near, 8))
    }
}

/// A file with LF line ends, parsed only if something needs it. Threads can share one.
pub struct Document {
    pub path: RepoPath,
    pub lines: Lines,
    syntax: OnceLock<Option<Syntax>>,
    tokens: OnceLock<Tokens>,
    directives: OnceLock<Directives>,
    footnotes: OnceLock<Footnotes>,
    /// The parts under each scheme, or why the file has none.
    first_parts: OnceLock<Result<Index, String>>,
    second_parts: OnceLock<Result<Index, String>>,
}

impl Document {
    pub fn new(path: RepoPath, bytes: &[u8]) -> Self {
        Self {
            path,
            lines: Lines::new(text::with_lf(bytes).into_owned()),
            syntax: OnceLock::new(),
            tokens: OnceLock::new(),
            directives: OnceLock::new(),
            footnotes: OnceLock::new(),
            first_parts: OnceLock::new(),
            second_parts: OnceLock::new(),
        }
    }

    /// Text with a byte order mark is read as UTF-8. Any other bytes are left as they are.
    pub fn decoded(path: RepoPath, bytes: &[u8]) -> Self {
        if BYTE_ORDER_MARKS.iter().any(|mark| bytes.starts_with(mark)) {
            Self::new(path, text::decode(bytes).as_bytes())
        } else {
            Self::new(path, bytes)
        }
    }

    /// What is left of `span` without its formatting, by the rule of [`Scheme::Second`].
    pub fn tokens(&self, span: Range<usize>) -> Vec<u8> {
        self.all_tokens().within(span)
    }

    pub fn select(&self, anchor: &Anchor, scheme: Scheme) -> Result<Selection, Miss> {
        match anchor {
            Anchor::Lines(range) => self.select_lines(*range),
            Anchor::Name(name) => self.select_name(name, scheme),
        }
    }

    fn select_lines(&self, range: LineRange) -> Result<Selection, Miss> {
        let Some(selected) = self.lines.get(range.indices()) else {
            let count = wording::count(self.lines.count(), "line");
            return Err(Miss::absent(format!("it has only {count}"), Vec::new()));
        };
        Ok(Selection {
            lines: range,
            hash: Hash::of(selected.strip_suffix(b"\n").unwrap_or(selected)),
        })
    }

    fn select_name(&self, name: &str, scheme: Scheme) -> Result<Selection, Miss> {
        let index = self.index(scheme)?;
        match index.named(name).as_slice() {
            [part] => Ok(self.select_part(part, index, name, scheme)),
            [] => Err(Miss::absent(
                format!("it has no `{name}`"),
                index.near(name),
            )),
            several => {
                let anchors = several.iter().map(|part| self.anchor_for(part, index));
                Err(Miss::absent(
                    format!("`{name}` is ambiguous in it"),
                    anchors.collect(),
                ))
            }
        }
    }

    fn select_part(&self, part: &Part, index: &Index, name: &str, scheme: Scheme) -> Selection {
        let mut span = part.span.clone();
        let mut hash = match (part.value, scheme, self.syntax()) {
            (Some(value), ..) => value,
            (None, Scheme::First, syntax) => {
                first::hash(&self.path, &self.lines.bytes, syntax, &span)
            }
            (None, Scheme::Second, None) => self.section_hash(&span),
            (None, Scheme::Second, Some(syntax)) => {
                let symbol = self.symbol(syntax, index.pieces(part));
                span = symbol.span;
                symbol.hash
            }
        };
        // A name that is only an ending may come to mean a part of something else.
        let ending = match scheme {
            Scheme::First => format!(".{name}"),
            Scheme::Second => format!(".{}", name.replace("::", ".")),
        };
        if part.name.ends_with(&ending) {
            hash = Hash::of(format!("{} {hash}", part.name));
        }
        Selection {
            lines: self.lines.covering(&span),
            hash,
        }
    }

    /// One definition, or several that are one symbol, such as a getter and its setter.
    fn symbol(&self, syntax: &Syntax, pieces: &[Range<usize>]) -> Governed {
        let directives = self.directives(syntax);
        let tokens = self.all_tokens();
        let pieces = pieces.iter().cloned();
        let each = pieces.map(|piece| directives.apply(&self.lines.bytes, tokens, piece));
        let joined = each.reduce(|earlier, later| Governed {
            span: earlier.span.start..later.span.end,
            hash: Hash::of([earlier.hash.0, later.hash.0].concat()),
        });
        joined.unwrap_or_else(|| directives.apply(&self.lines.bytes, tokens, 0..0))
    }

    fn section_hash(&self, section: &Range<usize>) -> Hash {
        let footnotes = self
            .footnotes
            .get_or_init(|| Footnotes::of(&parsable_text(&self.lines.bytes)));
        let mut tokens = self.tokens(section.clone());
        for definition in footnotes.defined_outside(section) {
            tokens.extend(self.tokens(definition));
        }
        Hash::of(tokens)
    }

    /// An anchor that selects this part alone.
    fn anchor_for(&self, part: &Part, index: &Index) -> String {
        for spelling in std::iter::once(&part.name).chain(&part.variant) {
            if index.named(spelling).len() == 1 {
                return spelling.clone();
            }
        }
        self.lines.covering(&part.span).to_string()
    }

    pub(super) fn syntax(&self) -> Option<&Syntax> {
        self.syntax
            .get_or_init(|| Language::of(&self.path)?.parse(&self.lines.bytes))
            .as_ref()
    }

    fn all_tokens(&self) -> &Tokens {
        self.tokens
            .get_or_init(|| Tokens::of(&self.path, &self.lines.bytes, self.syntax()))
    }

    fn directives(&self, syntax: &Syntax) -> &Directives {
        self.directives
            .get_or_init(|| Directives::find(syntax, &self.lines.bytes))
    }

    fn index(&self, scheme: Scheme) -> Result<&Index, Miss> {
        let cell = match scheme {
            Scheme::First => &self.first_parts,
            Scheme::Second => &self.second_parts,
        };
        cell.get_or_init(|| self.build_index(scheme))
            .as_ref()
            .map_err(|reason| Miss::unparsed(reason))
    }

    fn build_index(&self, scheme: Scheme) -> Result<Index, String> {
        let text = parsable_text(&self.lines.bytes);
        match (self.syntax(), scheme) {
            (Some(syntax), Scheme::First) => Ok(Index::new(first::symbols(&syntax.tree, &text))),
            (Some(syntax), Scheme::Second) => Ok(symbols::index(syntax, &text)),
            (None, Scheme::Second) if markdown::is_markdown(&self.path) => {
                let sections = part::of_sections(markdown::sections(&text));
                Ok(Index::new(sections).with_aliases(part::aliases(&text)))
            }
            (None, _) => self.sections_or_keys(&text, scheme).map(Index::new),
        }
    }

    fn sections_or_keys(&self, text: &str, scheme: Scheme) -> Result<Vec<Part>, String> {
        match (self.path.extension().to_lowercase().as_str(), scheme) {
            ("md" | "mdx" | "markdown", Scheme::First) => {
                Ok(part::of_sections(first::sections(text)))
            }
            ("yaml" | "yml" | "json", Scheme::First) => first::keys_in_yaml(text),
            ("yaml" | "yml", Scheme::Second) => keys::in_yaml(text),
            ("json", Scheme::Second) => keys::in_json(text),
            ("jsonc", Scheme::Second) => keys::in_jsonc(text),
            ("toml", _) => keys::in_toml(text),
            _ => Err(NO_PARTS.to_owned()),
        }
    }
}
