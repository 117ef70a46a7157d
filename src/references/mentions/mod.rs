//! The paths and names on a page that could be this repository's, and that it speaks of as current.
//!
//! Nothing here knows whether they exist. `words` judges a word by its shape, `commands` reads
//! command lines, and `tense` tells a passage about the past from one about the present.

mod commands;
mod tense;
#[cfg(test)]
mod tests;
mod words;

use std::ops::Range;

use foldhash::HashSet;
use serde::{Deserialize, Serialize};

use self::tense::Tense;
pub use self::tense::says_it_is_outdated;
pub use self::words::{is_data_file, is_placeholder};
use super::pages::Page;
use crate::core::text;
use crate::core::wording::{is_one_of, name_words};
use crate::syntax::declarations::is_comment;
use crate::syntax::declarations::tasks::Runner;
use crate::syntax::markup::{Markup, Passage, PassageKind};

/// Blocks that hold commands, or plain text such as a tree of files.
const SHELLS: &str = "sh bash zsh fish shell console shell-session sh-session shellsession \
    terminal powershell pwsh ps1 cmd bat text txt plain plaintext none tree dockerfile yaml yml \
    make makefile";
/// Blocks that show the old beside the new.
const CHANGES: &str = "diff patch udiff";

#[derive(Clone, Debug)]
pub struct Mention {
    /// As the page spells it.
    pub text: String,
    pub span: Range<usize>,
    pub kind: Kind,
    pub setting: Setting,
    /// The program on whose command line a flag stands, or the `a` of the name `a.b.c`.
    pub belongs_to: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Kind {
    Path,
    /// A module by its dotted name, such as `shop.billing.tax`.
    Module,
    Name,
    /// A plain word that is marked as code by itself, such as `Cart` or `refund()`.
    Word,
    Flag,
    Task(Runner),
}

/// How the page marks a mention, and so how sure it is to be a name at all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Setting {
    Code,
    /// A block of commands or plain text.
    Shell,
    /// A block in a programming language, where a path is mostly the reader's own.
    Example,
    Prose,
}

/// In the order of the text.
pub fn in_page(page: &Page) -> Vec<Mention> {
    let text = &page.source.text;
    let mut tense = Tense::new(text);
    let mut found = Vec::new();
    for passage in &page.parts.passages {
        let mut own = in_passage(text, passage);
        own.retain(|mention| !is_within_link(page, passage, mention));
        tense.keep_current(passage, &mut own);
        found.append(&mut own);
    }
    let comments = &page.parts.comments;
    found.retain(|mention| !holds(comments, mention.span.start));
    drop_own_and_foreign_names(page, &mut found);
    found.sort_by_key(|mention| mention.span.start);
    found
}

fn in_passage(text: &str, passage: &Passage) -> Vec<Mention> {
    let mut found = Vec::new();
    if let PassageKind::Code(language) = &passage.kind {
        if !is_one_of(CHANGES, language) {
            in_block(text, passage.span.clone(), language, &mut found);
        }
        return found;
    }
    let mut prose_start = passage.span.start;
    for code in &passage.code {
        words::read(text, prose_start..code.start, Setting::Prose, &mut found);
        commands::read(text, code.clone(), Setting::Code, &mut found);
        prose_start = prose_start.max(code.end);
    }
    words::read(
        text,
        prose_start..passage.span.end,
        Setting::Prose,
        &mut found,
    );
    if matches!(passage.kind, PassageKind::Heading(_)) && found.is_empty() {
        words::read_title(text, passage.span.clone(), &mut found);
    }
    found
}

fn in_block(text: &str, block: Range<usize>, language: &str, found: &mut Vec<Mention>) {
    let is_shell = language.is_empty() || is_one_of(SHELLS, language);
    let lines = text::lines(text.get(block.clone()).unwrap_or_default());
    let mut command_start = None;
    for (offset, line) in lines {
        let span = block.start + offset..block.start + offset + line.len();
        if is_comment(line.as_bytes()) {
            let mut own = Vec::new();
            words::read(text, span, Setting::Prose, &mut own);
            // In program code, a comment with a short path says what to call the reader's file.
            own.retain(|mention| {
                is_shell || mention.kind != Kind::Path || mention.text.matches('/').count() > 1
            });
            found.append(&mut own);
        } else if !is_shell {
            words::read(text, span, Setting::Example, found);
        } else if line.trim_end().ends_with('\\') {
            command_start.get_or_insert(span.start);
        } else {
            let start = command_start.take().unwrap_or(span.start);
            commands::read(text, start..span.end, Setting::Shell, found);
        }
    }
}

/// Whether one of these spans, which are in order and apart, holds the offset.
fn holds(spans: &[Range<usize>], offset: usize) -> bool {
    let next = spans.partition_point(|span| span.end <= offset);
    spans.get(next).is_some_and(|span| span.contains(&offset))
}

/// A link's target has its own check, and its label describes whatever that leads to. But a name
/// in the label of a link within the repository is one of the repository's names.
fn is_within_link(page: &Page, passage: &Passage, mention: &Mention) -> bool {
    let start = mention.span.start;
    let Some(link) = passage.linked.iter().find(|link| link.contains(&start)) else {
        return false;
    };
    let written = page.source.text.get(link.clone()).unwrap_or_default();
    let is_local = page.markup == Markup::Markdown && !written.contains("://");
    !is_local || mention.kind == Kind::Path || mention.setting != Setting::Code
}

/// A name that an example defines, or that a signature has as a parameter, is the page's own. One
/// that is part of an address on the web is someone else's.
fn drop_own_and_foreign_names(page: &Page, mentions: &mut Vec<Mention>) {
    let text = &page.source.text;
    let is_own = |mention: &&Mention| match (mention.kind, mention.setting) {
        (Kind::Name, Setting::Example | Setting::Shell) => {
            words::is_being_defined(text, &mention.span)
        }
        (Kind::Name, Setting::Code) => words::is_a_parameter(text, &mention.span),
        _ => false,
    };
    let own = mentions.iter().filter(is_own);
    let mut dropped: HashSet<String> = own.map(|mention| mention.text.clone()).collect();
    let urls = page.parts.links.iter().map(|link| link.target.as_str());
    let urls = urls.filter(|url| url.contains("://") && !url.contains("/blob/"));
    dropped.extend(
        urls.flat_map(|url| url.split(['/', '.', '#']))
            .map(str::to_owned),
    );
    mentions.retain(|mention| {
        let is_name = matches!(mention.kind, Kind::Name | Kind::Word);
        !(is_name && (dropped.contains(&mention.text) || is_any_variable(text, mention)))
    });
}

/// In a block, two words such as `temp_file` could be any program's, unless they are qualified.
fn is_any_variable(text: &str, mention: &Mention) -> bool {
    matches!(mention.setting, Setting::Example | Setting::Shell)
        && !mention.text.starts_with(char::is_uppercase)
        && name_words(&mention.text).len() < 3
        && words::qualifiers(text, &mention.span).matches('.').count() < 2
}
