//! Where a file or folder went in one step of a timeline. No git process is started for it, so
//! that hundreds of lost paths can be followed.

use super::files::{MAX_SUSPECTS, share_most_lines};
use crate::core::only::only;
use crate::core::path::RepoPath;
use crate::repo::history::timeline::{Change, FileHistory, Timeline};

const MAX_COMPARED_BYTES: u64 = 4 << 20;
const MIN_COMPARED_LINES: usize = 4;

/// The one file that the step added which is a copy of the deleted one, or else much like it.
pub fn file_renamed_in<'t>(
    timeline: &'t Timeline<'_>,
    file: &FileHistory,
    step: usize,
) -> Option<&'t FileHistory> {
    let object = file.before(step)?;
    let read = |object| timeline.read(object, MAX_COMPARED_BYTES).ok();
    let added: Vec<Change<'_>> = timeline
        .changes_in(step)
        .filter(|change| change.before.is_none() && change.after.is_some())
        .collect();
    let (namesakes, others): (Vec<&Change<'_>>, Vec<&Change<'_>>) = added
        .iter()
        .partition(|change| change.file.path.name() == file.path.name());

    let old = read(object);
    // One empty file is like any other.
    if old.as_ref().is_some_and(Vec::is_empty) {
        return None;
    }
    let is_copy = |change: &&&Change<'_>| change.after == Some(object);
    if let Some(copy) = only(namesakes.iter().filter(is_copy)) {
        return Some(copy.file);
    }
    if added.iter().any(|change| change.after == Some(object)) {
        return only(namesakes.iter().chain(&others).filter(is_copy)).map(|copy| copy.file);
    }

    let old = old?;
    let is_alike = |change: &&&Change<'_>| {
        let new = change.after.and_then(read);
        new.is_some_and(|new| share_most_lines(&old, &new))
    };
    let is_related = |change: &&&Change<'_>| {
        let new = &change.file.path;
        new.extension() == file.path.extension() || stem(new) == stem(&file.path)
    };
    // A few lines in common may be no more than the same imports.
    let has_substance = memchr::memchr_iter(b'\n', &old).count() >= MIN_COMPARED_LINES;
    let suspects = others.iter().filter(is_related).take(MAX_SUSPECTS);
    let kin = only(namesakes.iter().take(MAX_SUSPECTS).filter(is_alike))
        .or_else(|| only(suspects.filter(|change| has_substance && is_alike(change))))?;
    Some(kin.file)
}

/// The one new folder in which the step added most of this one's files, by the same names.
pub fn folder_renamed_in(
    timeline: &Timeline<'_>,
    folder: &RepoPath,
    step: usize,
) -> Option<RepoPath> {
    let had = timeline.below(folder).iter();
    let had: Vec<&FileHistory> = had.filter(|file| file.before(step).is_some()).collect();
    // A few files suggest places, and all of them vote.
    let mut places: Vec<RepoPath> = Vec::new();
    for file in had.iter().take(5) {
        let inside = file.path.below(folder)?;
        let moved = file_renamed_in(timeline, file, step);
        let place = moved.and_then(|new| new.path.strip_suffix(inside)?.strip_suffix('/'));
        places.extend(place.map(RepoPath::known));
    }
    places.sort();
    places.dedup();
    only(places.into_iter().filter(|place| {
        let insides = had.iter().filter_map(|file| file.path.below(folder));
        let arrived = insides
            .filter_map(|inside| timeline.file(&place.child(inside)))
            .filter(|new| new.before(step).is_none() && new.after(step).is_some());
        2 * arrived.count() > had.len()
    }))
}

fn stem(path: &RepoPath) -> &str {
    path.name().split('.').next().unwrap_or_default()
}
