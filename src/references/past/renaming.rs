//! The new name of something, from the change that took the old name away.

use foldhash::HashSet;

use super::Successor;
use crate::core::path::RepoPath;
use crate::core::text;
use crate::core::wording::name_words;
use crate::references::mentions::Kind;
use crate::references::readings::declared_name;
use crate::syntax::declarations::Declarations;
use crate::syntax::diff;

/// How far below its start a declaration may have its name, after attributes.
const MAX_HEAD_LINES: usize = 4;

/// One version of the declaring file.
pub(super) struct FileText {
    path: RepoPath,
    text: String,
}

/// A line of the new version that is the old declaration under another name.
struct Candidate {
    name: String,
    line: usize,
}

impl FileText {
    pub fn new(path: &RepoPath, bytes: &[u8]) -> Self {
        Self {
            path: path.clone(),
            text: text::decode(bytes),
        }
    }
}

/// The new name that stands where the old one did, in a line that is otherwise the same.
pub(super) fn successor(
    name: &str,
    kind: Kind,
    old: &FileText,
    new: &FileText,
) -> Option<Successor> {
    let before: Vec<&str> = old.text.lines().collect();
    let after: Vec<&str> = new.text.lines().collect();
    let was = Declarations::read(&old.path, &old.text);
    let is = Declarations::read(&new.path, &new.text);
    let (what, first_line) = was.get(&declared_name(name, kind))?;
    let mut head = (first_line - 1..before.len()).take(MAX_HEAD_LINES);
    let line = head.find(|&line| spelling_in(name, before[line]).is_some())?;

    let hunks = diff::hunks(
        before.iter().map(|line| line.trim()),
        after.iter().map(|line| line.trim()),
    );
    let (removed, added) = hunks
        .into_iter()
        .find(|(removed, _)| removed.contains(&line))?;
    let mut candidates = Vec::new();
    for new_line in added.clone() {
        let Some(name) = in_place_of(name, before[line].trim(), after[new_line].trim()) else {
            continue;
        };
        let key = declared_name(&name, kind);
        if was.get(&key).is_none() && is.get(&key).is_some_and(|(own, _)| own == what) {
            candidates.push(Candidate {
                name,
                line: new_line,
            });
        }
    }
    // Among several changed lines of one form, only the position or the name can tell.
    if removed.len() == added.len() {
        candidates.retain(|own| own.line - added.start == line - removed.start);
    } else if candidates.len() > 1 || removed.len() > added.len() {
        let new_body = |own: &Candidate| body(&after, own.line);
        candidates.retain(|own| {
            share_a_word(name, &own.name) || are_alike(&body(&before, line), &new_body(own))
        });
    }
    let found = candidates.pop().filter(|_| candidates.is_empty())?;

    // Another thing of the same form in its place is no rename.
    let old_body = body(&before, line);
    let is_sure = if old_body.is_empty() {
        share_a_word(name, &found.name) || is_renamed_twice(name, &found.name, &before, &after)
    } else {
        are_alike(&old_body, &body(&after, found.line))
    };
    Some(Successor {
        name: found.name,
        is_sure,
    })
}

/// The words of the lines that are indented below a line.
fn body<'t>(lines: &[&'t str], head: usize) -> HashSet<&'t str> {
    let depth = |line: &str| line.len() - line.trim_start().len();
    let below = lines[head + 1..].iter();
    let inner = below.take_while(|line| line.trim().is_empty() || depth(line) > depth(lines[head]));
    let words =
        inner.flat_map(|line| line.split(|mark: char| !mark.is_alphanumeric() && mark != '_'));
    words.filter(|word| !word.is_empty()).collect()
}

/// Whether two thirds of the words are the same.
fn are_alike(one: &HashSet<&str>, other: &HashSet<&str>) -> bool {
    !one.is_empty() && 3 * one.intersection(other).count() >= 2 * one.len().max(other.len())
}

fn share_a_word(one: &str, other: &str) -> bool {
    let words = |name: &str| name_words(&name.replace(':', "-"));
    let theirs = words(other);
    words(one).iter().any(|word| theirs.contains(word))
}

/// Whether a use was renamed along with the declaration.
fn is_renamed_twice(name: &str, new_name: &str, before: &[&str], after: &[&str]) -> bool {
    let renamed = before.iter().filter_map(|line| {
        let old_word = spelling_in(name, line)?;
        let new_word = match old_word == bare(name) {
            true => bare(new_name).to_owned(),
            false => bare(new_name).replace('-', "_"),
        };
        Some(line.replace(&old_word, &new_word))
    });
    renamed
        .filter(|line| after.contains(&line.as_str()))
        .nth(1)
        .is_some()
}

/// Code often spells a flag without its dashes.
fn bare(name: &str) -> &str {
    name.trim_start_matches('-')
}

/// A library may make the flag `--dry-run` from the field `dry_run`.
fn spelling_in(name: &str, line: &str) -> Option<String> {
    let spellings = [bare(name).to_owned(), bare(name).replace('-', "_")];
    spellings
        .into_iter()
        .find(|spelling| line.contains(spelling))
}

fn in_place_of(name: &str, old_line: &str, new_line: &str) -> Option<String> {
    let old_word = spelling_in(name, old_line)?;
    let (start, end) = old_line.split_once(&old_word)?;
    let rest = new_line.strip_prefix(start)?;
    let is_in_name = |character: char| character.is_alphanumeric() || "_-".contains(character);
    let word = match rest.strip_suffix(end) {
        Some(word) => word,
        None => rest.split(|character| !is_in_name(character)).next()?,
    };
    if word.is_empty() || old_line.replace(&old_word, word) != new_line {
        return None;
    }
    let dashes = &name[..name.len() - bare(name).len()];
    Some(match old_word == bare(name) {
        true => format!("{dashes}{word}"),
        false => format!("{dashes}{}", word.replace('_', "-")),
    })
}
