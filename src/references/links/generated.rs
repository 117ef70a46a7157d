//! Whether a site adds to a page, so that it may have headings that its source does not show.

use crate::core::text;
use crate::core::wording::is_one_of;
use crate::references::pages::Page;
use crate::syntax::markdown::Spans;
use crate::syntax::markup::PassageKind;

/// What starts a line that brings in other text: snippets and mkdocstrings in MkDocs, and the
/// includes of markdown-include, VitePress and DocFX.
const INCLUDES: [&str; 7] = [
    "--8<--",
    "-8<-",
    "::: ",
    "{!",
    "<!--@include",
    "<!-- @include",
    "[!INCLUDE",
];
/// These follow `:::` in an admonition, where mkdocstrings has the name of a module.
const ADMONITIONS: &str = "note tip info warning danger caution important details code-group";
/// The directives of MyST that hold only what is written in them.
const PLAIN_DIRECTIVES: &str = "code code-block toctree figure image literalinclude admonition \
    note tip hint warning important caution seealso versionadded versionchanged deprecated";
/// Shortcodes and components that need no closing tag, and make no heading.
const PLAIN_TAGS: &str = "ref relref figure img image youtube video param highlight br";

pub(super) fn has_generated_content(page: &Page) -> bool {
    let text = &page.source.text;
    let passages = page.parts.passages.iter();
    let code = passages.filter(|passage| matches!(passage.kind, PassageKind::Code(_)));
    let code: Spans = code.map(|passage| passage.span.clone()).collect();
    let mut anchors = page.parts.anchors.iter();
    if anchors.any(|anchor| anchor.text.contains("{{")) {
        return true;
    }
    text::lines(text).any(|(start, line)| {
        let content = line.trim_start();
        let is_code = code.contains(start + line.len() - content.len());
        is_directive(content) || (!is_code && (is_include(content) || is_call(content, text)))
    })
}

fn is_include(line: &str) -> bool {
    let Some(rest) = INCLUDES.iter().find_map(|mark| line.strip_prefix(mark)) else {
        return false;
    };
    let first_word = rest.split_whitespace().next().unwrap_or_default();
    !is_one_of(ADMONITIONS, first_word)
}

fn is_directive(line: &str) -> bool {
    let after_fence = line.trim_start_matches(['`', ':']);
    if line.len() - after_fence.len() < "```".len() {
        return false;
    }
    let name = after_fence
        .strip_prefix('{')
        .and_then(|l| l.split_once('}'));
    after_fence.starts_with("mdx-code-block")
        || name.is_some_and(|(name, _)| {
            name.starts_with(char::is_alphabetic) && !is_one_of(PLAIN_DIRECTIVES, name)
        })
}

/// A shortcode, template tag or component that is never closed stands for text from elsewhere. One
/// that is closed only wraps what the page shows.
fn is_call(line: &str, page: &str) -> bool {
    let rest = match line.as_bytes() {
        [b'{', b'{' | b'%', ..] => line.trim_start_matches(['{', '<', '%', '-', '#', ' ', '.']),
        [b'<', first, ..] if first.is_ascii_uppercase() => &line[1..],
        _ => return false,
    };
    // The name may be on the next line.
    if rest.is_empty() {
        return true;
    }
    let mut words = rest.split(|c: char| !c.is_alphanumeric() && !"-_".contains(c));
    let name = words.next().unwrap_or_default();
    let closers = ["</", "< /", "%/", "% /", "end"].map(|mark| format!("{mark}{name}"));
    let is_closer = name.is_empty() || name.starts_with("end");
    !is_closer
        && !is_one_of(PLAIN_TAGS, &name.to_lowercase())
        && !closers.iter().any(|closer| page.contains(closer))
}
