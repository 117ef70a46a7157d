//! Real-looking files with a few things wrong. They get deeper into a parser than random text does.
//!
//! `tests/cli/faults/` includes this file too, for what only a whole command can read.

use proptest::prelude::*;
use proptest::sample::{Index, select};

const PIECES: &str = "\n¦\n\n¦\n  ¦\r\n¦\r¦ ¦\t¦é¦語¦İ¦\u{301}¦\u{a0}¦\u{2028}¦\"¦'¦`¦\\¦#¦*¦/¦..¦.¦\
    ,¦:¦;¦=¦-¦@¦$¦%¦&¦|¦~¦!¦?¦(¦)¦[¦]¦{¦}¦<¦>¦()¦[]¦{}¦\"\"¦${¦/*¦//¦\
    0¦-1¦99999999999999999999¦null";

#[derive(Clone, Debug)]
enum Mutation {
    Insert(Index, &'static str),
    ReplaceWord(Index, &'static str),
    /// Usually the text still parses, and now has a cycle, a duplicate or a dangling name.
    CopyWord {
        from: Index,
        onto: Index,
    },
    CopyLine {
        from: Index,
        before: Index,
    },
    DropLine(Index),
    Cut(Index),
}

/// The path and text of each file in a text that heads each with `==> PATH`.
pub fn samples(all: &'static str) -> Vec<(&'static str, &'static str)> {
    let files = all.split("==> ").filter_map(|file| file.split_once('\n'));
    files.map(|(path, text)| (path.trim(), text)).collect()
}

/// One of the samples, with up to three mutations.
pub fn mutated(
    samples: Vec<(&'static str, &'static str)>,
) -> impl Strategy<Value = (&'static str, String)> {
    let mutations = prop::collection::vec(mutation(), 1..4);
    (select(samples), mutations)
        .prop_map(|((path, text), mutations)| (path, mutations.iter().fold(text.into(), apply)))
}

fn mutation() -> impl Strategy<Value = Mutation> {
    let place = any::<Index>;
    let piece = select(PIECES.split('¦').collect::<Vec<_>>());
    prop_oneof![
        4 => (place(), piece.clone()).prop_map(|(at, piece)| Mutation::Insert(at, piece)),
        4 => (place(), piece).prop_map(|(at, piece)| Mutation::ReplaceWord(at, piece)),
        4 => (place(), place()).prop_map(|(from, onto)| Mutation::CopyWord { from, onto }),
        2 => (place(), place()).prop_map(|(from, before)| Mutation::CopyLine { from, before }),
        2 => place().prop_map(Mutation::DropLine),
        1 => place().prop_map(Mutation::Cut),
    ]
}

fn apply(mut text: String, mutation: &Mutation) -> String {
    let before = text.clone();
    match mutation {
        Mutation::Insert(at, piece) => text.insert_str(offset(&before, at), piece),
        Mutation::ReplaceWord(at, piece) => text.replace_range(word(&before, at), piece),
        Mutation::CopyWord { from, onto } => {
            text.replace_range(word(&before, onto), &before[word(&before, from)]);
        }
        Mutation::CopyLine { from, before: at } => {
            text.insert_str(line(&before, at).start, &before[line(&before, from)]);
        }
        Mutation::DropLine(at) => text.replace_range(line(&before, at), ""),
        Mutation::Cut(at) => text.truncate(offset(&before, at)),
    }
    text
}

fn offset(text: &str, at: &Index) -> usize {
    text.floor_char_boundary(at.index(text.len() + 1))
}

fn word(text: &str, at: &Index) -> std::ops::Range<usize> {
    let (before, after) = text.split_at(offset(text, at));
    let start = before.trim_end_matches(char::is_alphanumeric).len();
    start..text.len() - after.trim_start_matches(char::is_alphanumeric).len()
}

fn line(text: &str, at: &Index) -> std::ops::Range<usize> {
    let (before, after) = text.split_at(offset(text, at));
    let start = before.rfind('\n').map_or(0, |end| end + 1);
    start..before.len() + after.find('\n').map_or(after.len(), |end| end + 1)
}
