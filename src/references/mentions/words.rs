//! Which words are shaped like a path, a flag or a name. A plain word is one only where it is
//! marked as code and stands alone.

use std::ops::Range;

use super::{Kind, Mention, Setting};
use crate::core::wording::{is_one_of, name_words};
use crate::syntax::declarations::is_variable_name;

const SOURCE_EXTENSIONS: &str = "rs py pyi go ts tsx mts cts js jsx mjs cjs java kt kts scala c \
    h cc cpp hpp cs rb php swift ex exs dart lua zig vue svelte sh bash ps1 sql proto graphql tf \
    nix md mdx rst adoc css scss";
const DATA_EXTENSIONS: &str = "json jsonc jsonl yaml yml toml xml ini cfg conf properties env \
    txt csv lock db log html png svg jpg gif gradle";
/// Words with which docs make up a name.
const PLACEHOLDERS: &str = "my your foo bar baz qux example sample some dummy xxx xyz todo";
/// Words which, before a name, show that an example defines it.
const DEFINING_WORDS: &str = "def class fn func function fun let const var val struct enum type \
    interface trait mut as for";
const MIN_NAME_BYTES: usize = 4;

pub fn is_data_file(name: &str) -> bool {
    let extension = name.rsplit_once('.').map(|(_, extension)| extension);
    extension.is_some_and(|extension| is_one_of(DATA_EXTENSIONS, extension))
}

pub fn is_placeholder(name: &str) -> bool {
    let words = name.split('/').flat_map(name_words);
    words.into_iter().any(|word| is_one_of(PLACEHOLDERS, &word))
}

/// The stretches of `span` between the characters that no path or name has.
pub(super) fn split(
    text: &str,
    span: Range<usize>,
    is_gap: impl Fn(char) -> bool,
) -> impl Iterator<Item = Range<usize>> {
    let mut start = span.start;
    let pieces = text.get(span).unwrap_or_default();
    let pieces = pieces.split_inclusive(&is_gap);
    let spans = pieces.map(|piece| {
        let word = piece.trim_end_matches(&is_gap);
        start += piece.len();
        start - piece.len()..start - piece.len() + word.len()
    });
    Vec::from_iter(spans.filter(|span| !span.is_empty())).into_iter()
}

pub(super) fn read(text: &str, span: Range<usize>, setting: Setting, found: &mut Vec<Mention>) {
    let mut reader = Reader {
        text,
        setting,
        is_one_word: setting == Setting::Code
            && is_one_word(text.get(span.clone()).unwrap_or_default()),
        found,
    };
    for stretch in split(text, span, char::is_whitespace) {
        let written = &text[stretch.clone()];
        // Most of prose is plain words.
        if written.bytes().all(|byte| byte.is_ascii_lowercase()) && setting == Setting::Prose {
            continue;
        }
        if written.contains("://") || written.contains("www.") {
            continue;
        }
        let is_gap = |character: char| {
            "\"'`()[]{}<>,;=|*&!?+\\".contains(character)
                || !(character.is_ascii() || character.is_alphanumeric())
        };
        for word in split(text, stretch, is_gap) {
            reader.word(word);
        }
    }
}

/// A heading that is nothing but a name is about that name.
pub(super) fn read_title(text: &str, span: Range<usize>, found: &mut Vec<Mention>) {
    let is_gap = |character: char| character.is_whitespace() || "#=~^\"".contains(character);
    let is_word = |word: &Range<usize>| text[word.clone()].contains(char::is_alphanumeric);
    let words: Vec<Range<usize>> = split(text, span, is_gap).filter(is_word).collect();
    if let [word] = &words[..]
        && !text[word.clone()].contains('-')
    {
        read(text, word.clone(), Setting::Code, found);
        found.retain(|mention| mention.kind != Kind::Word);
    }
}

/// Whether the example at this place gives the name its meaning, as in `let name` or `name = 1`.
pub(super) fn is_being_defined(text: &str, name: &Range<usize>) -> bool {
    let before = text[..name.start].trim_end_matches([' ', '\t']);
    let after = text[name.end..].trim_start_matches(' ');
    let previous = before
        .rsplit([' ', '\t', '\n', '('])
        .next()
        .unwrap_or_default();
    let is_assigned = after.starts_with(":=")
        || (after.starts_with("= ") && previous.is_empty() && !before.ends_with('('));
    // A script that works out a variable's value does so for its own use.
    is_one_of(DEFINING_WORDS, previous)
        || after.starts_with("=$(")
        || (is_assigned && !is_variable_name(&text[name.clone()]))
}

/// Whether a name within a code span stands between the brackets of a call.
pub(super) fn is_a_parameter(text: &str, name: &Range<usize>) -> bool {
    let code = text[..name.start]
        .rsplit(['`', '\n'])
        .next()
        .unwrap_or_default();
    text[name.clone()].starts_with(char::is_lowercase)
        && code.matches('(').count() > code.matches(')').count()
        && !code.ends_with(['.', '"', '\''])
        && !text[name.end..].starts_with('(')
}

/// The `a.b.` before the name in `a.b.name`.
pub(super) fn qualifiers<'t>(text: &'t str, name: &Range<usize>) -> &'t str {
    let is_gap = |mark: char| !mark.is_alphanumeric() && !"._".contains(mark);
    text[..name.start].rsplit(is_gap).next().unwrap_or_default()
}

struct Reader<'a> {
    text: &'a str,
    setting: Setting,
    /// Whether even a plain word is meant as a name here.
    is_one_word: bool,
    found: &'a mut Vec<Mention>,
}

impl Reader<'_> {
    fn add(&mut self, span: Range<usize>, kind: Kind) {
        let mut qualifiers = qualifiers(self.text, &span).split('.');
        let package = qualifiers.next().filter(|_| qualifiers.count() > 1);
        self.found.push(Mention {
            text: self.text[span.clone()].to_owned(),
            span,
            kind,
            setting: self.setting,
            belongs_to: package.map(str::to_owned),
        });
    }

    fn word(&mut self, mut span: Range<usize>) {
        let text = self.text;
        span.end = span.start + text[span.clone()].trim_end_matches(['.', ':']).len();
        // Agents' instructions take in another file as `@docs/style.md`.
        if text[span.clone()].starts_with('@') && text[span.clone()].ends_with(".md") {
            span.start += 1;
        }
        let word = &text[span.clone()];
        if word.len() < 3 || word.contains('@') || self.is_part_of_a_pattern(&span) {
            return;
        }
        if let Some(name) = word.strip_prefix("--") {
            let is_in_flag =
                |character: char| character.is_ascii_alphanumeric() || character == '-';
            let is_flag = name.starts_with(char::is_alphabetic) && name.chars().all(is_in_flag);
            if is_flag && name.len() > 2 && self.setting != Setting::Example {
                self.add(span, Kind::Flag);
            }
            return;
        }
        // A path may go on with a line, a heading or a symbol.
        let path = word.split([':', '#']).next().unwrap_or(word);
        if path.contains('/') || has_file_extension(path) {
            if is_path(path) && self.setting != Setting::Example {
                self.add(span.start..span.start + path.len(), Kind::Path);
            }
            return self.names(span.start + path.len()..span.end);
        }
        if is_module(word) && self.setting != Setting::Prose {
            self.add(span.clone(), Kind::Module);
        }
        self.names(span);
    }

    /// As in `SHOP_*`, `<name>_id` or `{root}/src`.
    fn is_part_of_a_pattern(&self, span: &Range<usize>) -> bool {
        let word = &self.text[span.clone()];
        let after = &self.text[span.end..];
        let is_cut_short = after.starts_with(['<', '{', '['])
            || (after.starts_with('*') && !after.starts_with("**"));
        (word.starts_with(['_', '-', '/', '.'])
            && self.text[..span.start].ends_with(['>', '}', '*', ')'])
            && !word.starts_with("--"))
            || word.ends_with(['_', '-'])
            || (is_cut_short && word.contains('/') && !word.ends_with('/'))
    }

    /// The parts of `a.b.c`, `a::b` or `A#b`.
    fn names(&mut self, span: Range<usize>) {
        let text = self.text;
        for part in split(text, span, |character| ".:#$~%^".contains(character)) {
            let name = &text[part.clone()];
            let is_in_name = |byte: u8| byte.is_ascii_alphanumeric() || b"_-".contains(&byte);
            let starts_well = name.starts_with(|first: char| first.is_alphabetic() || first == '_');
            if name.len() < MIN_NAME_BYTES || !starts_well || !name.bytes().all(is_in_name) {
                continue;
            }
            if self.is_compound(name) {
                self.add(part, Kind::Name);
            } else if self.is_one_word && !name.contains('-') && name.contains(char::is_lowercase) {
                self.add(part, Kind::Word);
            }
        }
    }

    fn is_compound(&self, name: &str) -> bool {
        let inner = name.trim_matches('_');
        if inner.contains('-') {
            // Elsewhere these are English, or the names of packages and hosts.
            return self.setting == Setting::Code && !inner.contains(char::is_uppercase);
        }
        let mut pairs = inner.as_bytes().windows(2);
        let has_hump =
            pairs.any(|pair| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase());
        let mut triples = inner.as_bytes().windows(3);
        let has_acronym = triples.any(|three| {
            three[..2].iter().all(u8::is_ascii_uppercase) && three[2].is_ascii_lowercase()
        });
        // Products have such names too.
        let is_like_a_brand = self.setting == Setting::Prose && name_words(inner).len() < 3;
        inner.contains('_') || ((has_hump || (has_acronym && inner.len() > 6)) && !is_like_a_brand)
    }
}

fn has_file_extension(word: &str) -> bool {
    word.rsplit_once('.').is_some_and(|(stem, extension)| {
        !stem.is_empty() && (is_one_of(SOURCE_EXTENSIONS, extension) || is_data_file(word))
    })
}

/// Not one that starts from a home folder, a variable or the root of a disk.
fn is_path(word: &str) -> bool {
    let is_outside = word.starts_with('~') || word.contains(['$', '%']) || word.contains("...");
    let is_absolute = word.starts_with('/') && !has_file_extension(word);
    !is_outside && !is_absolute && word.contains(char::is_alphabetic)
}

fn is_module(word: &str) -> bool {
    let is_name = |part: &str| {
        part.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
            && part
                .bytes()
                .all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
    };
    word.split('.').count() >= 3 && word.split('.').all(is_name)
}

/// Such as `Cart`, `shop.refund` or `refund(order, 2)`.
fn is_one_word(code: &str) -> bool {
    let name = code.split('(').next().unwrap_or(code);
    name.bytes()
        .all(|byte| byte.is_ascii_alphanumeric() || b"_.:#~".contains(&byte))
}
