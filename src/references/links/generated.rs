//! Whether a site adds to a page, so that it may have headings that its source does not show.

use foldhash::HashSet;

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
    let mut tags = HashSet::default();
    for (start, line) in text::lines(text) {
        let content = line.trim_start();
        let is_code = code.contains(start + line.len() - content.len());
        if is_directive(content) || (!is_code && is_include(content)) {
            return true;
        }
        tags.extend(opening_tag(content).filter(|_| !is_code));
    }
    // A tag that is closed only wraps what the page shows. Any other stands for text from
    // elsewhere.
    tags.into_iter().any(|name| !is_closed(name, text))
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

/// The name of the shortcode, template tag or component that starts a line. It is empty if the
/// name is on the next line.
fn opening_tag(line: &str) -> Option<&str> {
    let rest = match line.as_bytes() {
        [b'{', b'{' | b'%', ..] => line.trim_start_matches(['{', '<', '%', '-', '#', ' ', '.']),
        [b'<', first, ..] if first.is_ascii_uppercase() => &line[1..],
        _ => return None,
    };
    let mut words = rest.split(|c: char| !c.is_alphanumeric() && !"-_".contains(c));
    let name = words.next()?;
    let closes = rest.starts_with('/') || name.starts_with("end");
    (!closes && !is_one_of(PLAIN_TAGS, &name.to_lowercase())).then_some(name)
}

fn is_closed(tag: &str, page: &str) -> bool {
    let closers = ["</", "< /", "%/", "% /", "end"].map(|mark| format!("{mark}{tag}"));
    !tag.is_empty() && closers.iter().any(|closer| page.contains(closer))
}
