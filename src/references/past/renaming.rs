//! The new name of something, from the change that took the old name away.

use super::Successor;
use crate::core::path::RepoPath;
use crate::core::text;
use crate::references::mentions::Kind;
use crate::references::readings::declared_name;
use crate::syntax::declarations::Declarations;
use crate::syntax::diff;

/// A file's path and content.
type File<'a> = (&'a RepoPath, &'a [u8]);

/// The new name that stands where the old one did, in a line that is otherwise the same.
pub(super) fn successor(name: &str, kind: Kind, old: File<'_>, new: File<'_>) -> Option<Successor> {
    let (old_text, new_text) = (text::decode(old.1), text::decode(new.1));
    let before: Vec<&str> = old_text.lines().map(str::trim).collect();
    let after: Vec<&str> = new_text.lines().map(str::trim).collect();
    let was = Declarations::read(old.0, &old_text);
    let (what, line) = was.get(&declared_name(name, kind))?;
    let hunks = diff::hunks(before.iter().copied(), after.iter().copied());
    let (removed, added) = hunks
        .iter()
        .find(|(removed, _)| removed.contains(&(line - 1)))?;

    let is = Declarations::read(new.0, &new_text);
    let is_newly_declared = |new_name: &String| {
        let key = declared_name(new_name, kind);
        was.get(&key).is_none() && is.get(&key).is_some_and(|(own, _)| own == what)
    };
    let lines = after[added.clone()].iter();
    let mut names = lines
        .filter_map(|new_line| in_place_of(name, before[line - 1], new_line))
        .filter(is_newly_declared);
    let new_name = names.next().filter(|_| names.next().is_none())?;

    // Another thing of the same form in its place is no rename. So the rest of the hunk, and the
    // lines below it, must be as they were.
    let renamed = |line: &&str| line.replace(bare(name), bare(&new_name));
    let same = before[removed.clone()].iter().map(renamed);
    let is_sure = same.eq(after[added.clone()].iter().copied());
    Some(Successor {
        name: new_name,
        is_sure,
    })
}

/// Code often spells a flag without its dashes.
fn bare(name: &str) -> &str {
    name.trim_start_matches('-')
}

fn in_place_of(name: &str, old_line: &str, new_line: &str) -> Option<String> {
    let dashes = &name[..name.len() - bare(name).len()];
    // A library may make the flag `--dry-run` from the field `dry_run`.
    let field = bare(name).replace('-', "_");
    let is_field = !old_line.contains(bare(name));
    let old_word = if is_field { &field } else { bare(name) };
    let (start, end) = old_line.split_once(old_word)?;

    let rest = new_line.strip_prefix(start)?;
    let is_in_name = |character: char| character.is_alphanumeric() || "_-".contains(character);
    let word = match rest.strip_suffix(end) {
        Some(word) => word,
        None => rest.split(|character| !is_in_name(character)).next()?,
    };
    if word.is_empty() || old_line.replace(old_word, word) != new_line {
        return None;
    }
    let word = if is_field {
        word.replace('_', "-")
    } else {
        word.to_owned()
    };
    Some(format!("{dashes}{word}"))
}
