//! The readers of programming languages, services and contracts.

use proptest::prelude::*;

use super::mutation::{mutated, samples};
use super::{seeded, soup};
use crate::core::path::RepoPath;
use crate::syntax::anchor::{Anchor, Document, Scheme};
use crate::syntax::declarations::Declarations;
use crate::syntax::formatting::layout_free_hash;
use crate::syntax::interface::InterfaceKind;
use crate::syntax::interface::testing::interface;

/// Each top folder is a small project.
const SAMPLES: &str = include_str!("code.txt");
const CODE: &str = "pub ¦fn ¦def ¦class ¦export ¦func ¦type ¦struct ¦import ¦#define ¦#if ¦(¦)¦{¦}¦\
    <¦>¦;¦,¦=¦@¦/*¦*/¦//¦`¦${¦message ¦openapi: 3.0.0\n¦paths:¦$ref: ¦app.get(¦env";

fn any_file() -> impl Strategy<Value = (&'static str, String)> {
    let random = (prop::sample::select(samples(SAMPLES)), soup(CODE));
    prop_oneof![
        5 => mutated(samples(SAMPLES)),
        1 => random.prop_map(|((path, _), text)| (path, text)),
    ]
}

/// The interface of the project that holds `path`, with `text` in that file.
fn interface_with(path: &str, text: &str) -> Vec<String> {
    let project = path.split('/').next().unwrap();
    let mut files: Vec<(&str, &str)> = samples(SAMPLES);
    files.retain(|(other, _)| *other != path);
    files.push((path, text));
    interface(&InterfaceKind::ALL, project, &files)
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|character: char| !character.is_alphanumeric() && character != '_');
    words.filter(|word| !word.is_empty())
}

/// Or the mutations would only ever test the way out for a file that does not parse.
#[test]
fn every_sample_is_understood_as_it_stands() {
    for (path, text) in samples(SAMPLES) {
        let items = interface_with(path, text);
        let is_doubted = items.iter().any(|item| item.starts_with("file "));
        assert!(!items.is_empty() && !is_doubted, "{path}: {items:#?}");
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn an_item_is_the_same_on_any_line((path, text) in any_file()) {
        let items = interface_with(path, &text);
        // A doubted file counts by its content, and some marks mean more at the very start.
        let is_doubted = items.iter().any(|item| item.starts_with("file "));
        if !is_doubted && text.starts_with(char::is_alphabetic) {
            prop_assert_eq!(interface_with(path, &format!("\n{text}")), items);
        }
    }

    #[test]
    fn what_a_file_defines_lies_in_it((path, text) in any_file()) {
        let path = RepoPath::known(path);
        let declarations = Declarations::read(&path, &text);
        let document = Document::new(path, text.as_bytes());
        let line_ends = text.matches(['\n', '\r']).count();
        for word in words(&text) {
            if let Some((_, line)) = declarations.get(word) {
                prop_assert!((1..=line_ends + 1).contains(&line), "{word}: {line}");
            }
        }
        for word in words(&text).step_by(5) {
            if let Ok(found) = document.select(&Anchor::parse(word), Scheme::Second) {
                let lines = found.lines;
                prop_assert!(1 <= lines.first && lines.first <= lines.last, "{word}");
                prop_assert!(lines.last <= document.lines.count(), "{word}");
            }
        }
    }

    #[test]
    fn line_ends_are_formatting_and_a_new_word_is_not((path, text) in any_file()) {
        let path = RepoPath::known(path);
        let text = text.replace('\r', "");
        let hash = |text: &str| layout_free_hash(&path, text.as_bytes());
        let plain = hash(&text);
        prop_assert_eq!(hash(&text.replace('\n', "\r\n")), plain);
        prop_assert_ne!(hash(&format!("{text} more")), plain);
    }
}
