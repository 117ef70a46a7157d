//! From a resource and its token to an outcome and a place.
//!
//! Each token is first asked what it can tell by itself. History is read only for the rest. With
//! the present schemes, that is evidence already known to differ, and the old text serves to show
//! the change. With the earlier ones, it may also prove that lines only moved.

use foldhash::HashMap;
use rayon::iter::Either;
use rayon::prelude::*;

use super::query::Query;
use super::revision::Revision;
use super::successor::{self, CitedFile};
use super::token::{Dialect, Token};
use super::{Resolution, Resource, SourceFile, past};
use crate::core::path::RepoPath;
use crate::evidence::outcome::Outcome;
use crate::evidence::renames::Renames;
use crate::repo::disk::ReadError;
use crate::repo::history::History;
use crate::repo::progress::Progress;
use crate::repo::snapshot::Snapshot;

pub(in crate::evidence) struct Resolver<'a> {
    pub snapshot: &'a Snapshot<'a>,
    pub history: &'a History<'a>,
}

/// A resolution for each query of a file.
struct Answered<'c> {
    cited: &'c CitedFile<'c>,
    resolutions: Vec<Resolution>,
}

/// A cited file that is not at its path.
struct Gone<'c> {
    cited: &'c CitedFile<'c>,
    cause: ReadError,
}

impl Resolver<'_> {
    /// Resolves many at once, and answers in the same order. Each file is read once, by one thread,
    /// and dropped when its evidence is done.
    pub fn resolve_all(&self, evidence: &[(&Resource, &Token)]) -> Vec<Resolution> {
        let files = group_by_file(evidence);
        let progress = Progress::new("reading cited files", files.len());
        let (mut answers, gone): (Vec<Answered<'_>>, Vec<Gone<'_>>) = files
            .par_iter()
            .inspect(|_| progress.advance(1))
            .partition_map(|cited| self.resolve_in_place(cited));
        answers.extend(self.resolve_renamed(&gone));

        let mut by_position: Vec<Option<Resolution>> = vec![None; evidence.len()];
        for Answered { cited, resolutions } in answers {
            for (&position, resolution) in cited.positions.iter().zip(resolutions) {
                by_position[position] = Some(resolution);
            }
        }
        let mismatch = Resolution::unknown("its version token is for another kind of resource");
        by_position
            .into_iter()
            .map(|found| found.unwrap_or_else(|| mismatch.clone()))
            .collect()
    }

    fn resolve_in_place<'c>(&self, cited: &'c CitedFile<'c>) -> Either<Answered<'c>, Gone<'c>> {
        let resolutions = match SourceFile::open(self.snapshot, cited.path) {
            Ok(file) => self.resolve_in(&file, cited),
            Err(cause) if cause.is_absent() || cause == ReadError::NotAFile => {
                return Either::Right(Gone { cited, cause });
            }
            Err(cause) => vec![Resolution::unknown(cause.to_string()); cited.queries.len()],
        };
        Either::Left(Answered { cited, resolutions })
    }

    fn resolve_renamed<'c>(&self, gone: &[Gone<'c>]) -> Vec<Answered<'c>> {
        let files: Vec<&CitedFile<'_>> = gone.iter().map(|gone| gone.cited).collect();
        let new_paths = successor::find_all(&Renames::new(self.snapshot, self.history), &files);
        gone.par_iter()
            .zip(new_paths)
            .map(|(Gone { cited, cause }, new_path)| {
                let resolutions = match new_path.map(|new| SourceFile::open(self.snapshot, &new)) {
                    Some(Ok(file)) => self.resolve_in(&file, cited),
                    // A successor that cannot be read does not soften the loss to "unknown".
                    _ => vec![Resolution::missing(cause.with_remedy()); cited.queries.len()],
                };
                Answered { cited, resolutions }
            })
            .collect()
    }

    /// `file` is the cited one, or what it was renamed to.
    fn resolve_in(&self, file: &SourceFile, cited: &CitedFile<'_>) -> Vec<Resolution> {
        let mut answers: Vec<Option<Resolution>> = cited
            .queries
            .iter()
            .map(|query| query.settled_by_token(file))
            .collect();
        let differing: Vec<usize> = (0..answers.len())
            .filter(|&index| !answers[index].as_ref().is_some_and(Resolution::is_same))
            .collect();
        let queries: Vec<Query<'_>> = differing.iter().map(|&at| cited.queries[at]).collect();
        let old_texts = past::old_texts(self.history, cited.path, &queries);

        let mut revision = Revision::new(file, self.history);
        for (index, old_text) in differing.into_iter().zip(&old_texts) {
            let settled = answers[index].take();
            answers[index] = Some(revision.examine(&cited.queries[index], settled, old_text));
        }
        let answers = answers.into_iter().flatten().zip(&cited.queries);
        answers
            .map(|(found, query)| finish(found, query, file, cited.path))
            .collect()
    }
}

/// Evidence whose token is for another kind of anchor is left out.
fn group_by_file<'q>(evidence: &[(&'q Resource, &'q Token)]) -> Vec<CitedFile<'q>> {
    let mut by_path: HashMap<&RepoPath, CitedFile<'q>> = HashMap::default();
    for (position, (resource, token)) in evidence.iter().enumerate() {
        let Some(query) = Query::new(resource.anchor.as_ref(), token) else {
            continue;
        };
        let cited = by_path.entry(&resource.path).or_insert_with(|| CitedFile {
            path: &resource.path,
            queries: Vec::new(),
            positions: Vec::new(),
        });
        cited.queries.push(query);
        cited.positions.push(position);
    }
    by_path.into_values().collect()
}

/// Applies what holds for all kinds of evidence alike.
fn finish(
    mut found: Resolution,
    query: &Query<'_>,
    file: &SourceFile,
    cited_path: &RepoPath,
) -> Resolution {
    if found.is_same() && file.path != *cited_path {
        found.outcome = Outcome::Moved;
        found.undisturbed = false;
    }
    let is_lossy = query.token.dialect() == Dialect::OpenWiki;
    if found.is_same() && is_lossy && file.has_invalid_bytes(found.lines) {
        let reason = "it is not UTF-8, and OpenWiki's tokens cannot tell such bytes apart";
        found.outcome = Outcome::Unknown(reason.to_owned());
    }
    found
}
