//! Signs that a name left for another package, where a page may rightly go on naming it.

use chrono::NaiveDate;
use foldhash::HashSet;

use super::MAX_OLD_BYTES;
use crate::core::text;
use crate::core::wording::is_one_of;
use crate::repo::git::Commit;
use crate::repo::history::timeline::Timeline;

const MANIFESTS: &str = "Cargo.toml package.json go.mod pyproject.toml setup.py setup.cfg \
    requirements.txt Gemfile composer.json";

const MOVING_WORDS: &str = "move moves moved moving split splits separate separated extract \
    extracted migrate migrated outsource unvendor vendored bundled";
/// Both must have passed for a name to count as long gone.
const LONG_DAYS: i64 = 3 * 365;
const LONG_STEPS: usize = 200;

/// For a name that is nowhere in the repository after this commit.
pub(super) fn is_said_to_move(remover: &Commit) -> bool {
    let subject = remover.subject.to_lowercase();
    let mut before_removing =
        words(&subject).take_while(|word| !is_one_of("remove delete drop", word));
    before_removing.any(|word| is_one_of(MOVING_WORDS, word))
}

/// Readers do not leave a wrong name standing for years in a busy project. It mostly still works.
pub(super) fn is_long_gone(timeline: &Timeline<'_>, step: usize, day: NaiveDate) -> bool {
    let is_long_after = |last: Commit| (last.day - day).num_days() > LONG_DAYS;
    timeline.next_step() - step > LONG_STEPS && timeline.last_commit().is_some_and(is_long_after)
}

/// Whether a file began to import something that the same step added to a manifest.
pub(super) fn is_handed_over(timeline: &Timeline<'_>, step: usize, old: &[u8], new: &[u8]) -> bool {
    let (old, new) = (text::decode(old), text::decode(new));
    let imports = new.lines().filter(|line| is_import(line));
    let known: HashSet<&str> = words(&old).collect();
    let imported: HashSet<&str> = imports
        .flat_map(words)
        .filter(|word| !known.contains(word))
        .collect();
    if imported.is_empty() {
        return false;
    }
    let read = |object: Option<_>| {
        let bytes = object.and_then(|object| timeline.read(object, MAX_OLD_BYTES).ok());
        text::decode(&bytes.unwrap_or_default()).replace('-', "_")
    };
    let changes = timeline.changes_in(step);
    let mut manifests = changes
        .filter(|change| change.before.is_some() && is_one_of(MANIFESTS, change.file.path.name()));
    manifests.any(|manifest| {
        let (before, after) = (read(manifest.before), read(manifest.after));
        words(&after).any(|word| imported.contains(word) && !before.contains(word))
    })
}

fn is_import(line: &str) -> bool {
    let line = line.trim();
    let first = line
        .trim_start_matches("pub ")
        .split(' ')
        .next()
        .unwrap_or_default();
    // Go lists its imports as bare strings.
    is_one_of("import from use require", first) || (line.ends_with('"') && line.contains(".com/"))
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|character: char| !character.is_alphanumeric() && character != '_');
    words.filter(|word| word.len() > 2)
}
