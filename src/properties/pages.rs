//! Whole pages, in each markup.

use proptest::prelude::*;

use super::mutation::{mutated, samples};
use super::{assert_parts_lie_in, seeded, source};
use crate::core::path::RepoPath;
use crate::syntax::markup::Markup;
use crate::syntax::readme;

fn page() -> impl Strategy<Value = (Markup, String)> {
    mutated(samples(include_str!("pages.txt")))
        .prop_map(|(path, text)| (Markup::of(&RepoPath::known(path)).unwrap(), text))
}

/// The words of its links, anchors and code.
fn names(markup: Markup, text: &str) -> Vec<String> {
    let source = source(text);
    let parts = markup.parts(&source);
    let links = parts.links.into_iter().map(|link| link.target);
    let anchors = parts.anchors.into_iter().map(|anchor| anchor.text);
    let code = parts.passages.into_iter().flat_map(|passage| passage.code);
    let names = links
        .chain(anchors)
        .chain(code.map(|span| source.text[span].to_owned()));
    names
        .map(|name| name.split_whitespace().collect::<Vec<_>>().join(" "))
        .collect()
}

#[test]
fn code_that_is_wrapped_or_escaped_keeps_its_place() {
    for (text, code) in [
        ("Run `make\r\ncafé` now.", "make café"),
        ("| Run |\n|---|\n| `a \\| b` |\n", "a \\| b"),
    ] {
        assert_eq!(names(Markup::Markdown, text), [code]);
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn the_parts_of_a_page_have_a_place((markup, text) in page()) {
        assert_parts_lie_in(&text, markup);
        if let Some((words, line)) = readme::opening(source(&text)) {
            prop_assert!(!words.is_empty() && line >= 1);
        }
    }

    #[test]
    fn a_page_names_the_same_with_either_line_end((markup, text) in page()) {
        let text = text.replace('\r', "");
        prop_assert_eq!(names(markup, &text.replace('\n', "\r\n")), names(markup, &text));
    }
}
