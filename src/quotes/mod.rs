//! Verbatim quotations: each stands in its source, and each extract in the snapshot that its ingest
//! pins.
//!
//! Snapshots are not committed, so the check has two steps. Notes are held to extracts, which works
//! in any clone, and extracts are held to the snapshot wherever it is present.

pub mod add;
mod extract;
pub mod ingest;
mod ingests;
mod lead_in;
mod limit;
mod marked;
mod markers;
mod notes;
mod pinned;
mod rewritten;
mod unmarked;
mod verbatim;
pub mod weakening;

use std::collections::HashMap;

use rayon::prelude::*;

use self::ingest::SUFFIX;
use self::ingests::Checked;
use self::notes::{NoteChecker, knowledge_bases};
use self::verbatim::QuotationChecker;
use crate::core::check::Check;
use crate::core::finding::Finding;
use crate::core::path::RepoPath;
use crate::core::verdict::Coverage;
use crate::core::wording::count;
use crate::documents::sources::{CitedSources, SNAPSHOT_FOLDER};
use crate::documents::{Context, DocumentResult};
use crate::repo::progress::Progress;
use crate::syntax::markdown::is_markdown;

const CHECKS: [Check; 9] = [
    Check::SourceMissing,
    Check::SourceUnreadable,
    Check::QuoteNotFound,
    Check::QuoteElided,
    Check::QuoteUnpaired,
    Check::ExtractNotFound,
    Check::SnapshotUnverified,
    Check::IngestInvalid,
    Check::UnquotedSources,
];

/// What was found in some pages, and which of those that were asked for had anything to check.
struct CheckedPages<'p> {
    findings: Vec<Finding>,
    ingests: Vec<&'p RepoPath>,
    notes: Vec<&'p RepoPath>,
}

/// `None` if there is no ingest or citing note among the documents that were asked for.
pub fn check(context: &Context<'_>, sources: &CitedSources<'_>) -> Option<DocumentResult> {
    let paths = context.now.scope.files.iter().map(|file| &file.path);
    let pages: Vec<&RepoPath> = paths.filter(|path| is_checked_page(path)).collect();
    let CheckedPages {
        findings,
        ingests,
        notes,
    } = check_pages(context, sources, &pages);
    if ingests.is_empty() && notes.is_empty() {
        return None;
    }
    let examined = [
        count(ingests.len(), "ingest"),
        count(notes.len(), "citing note"),
    ]
    .join(", ");
    let mut part = DocumentResult::new(&CHECKS, findings, examined);
    let against_base = match context.merge_base {
        Some(_) => Coverage::Examined,
        None => Coverage::NotExercised,
    };
    part.checks.push((Check::IngestRewritten, against_base));
    Some(part)
}

/// A snapshot is someone else's text, whatever it quotes.
fn is_checked_page(path: &RepoPath) -> bool {
    is_markdown(path) && !path.segments().any(|step| step == SNAPSHOT_FOLDER)
}

fn check_pages<'p>(
    context: &Context<'_>,
    sources: &CitedSources<'_>,
    pages: &[&'p RepoPath],
) -> CheckedPages<'p> {
    let _progress = Progress::waiting("checking quotations");
    let (ingest_paths, page_paths): (Vec<&RepoPath>, Vec<&RepoPath>) =
        pages.iter().partition(|path| path.ends_with(SUFFIX));
    // Every ingest is loaded, since a note that was asked for may quote one that was not.
    let loaded: Vec<_> = ingest_paths
        .par_iter()
        .map(|path| Checked::load(context, path))
        .collect();
    let mut ingests = HashMap::new();
    let mut findings = Vec::new();
    for (&path, result) in ingest_paths.iter().zip(&loaded) {
        match result {
            Ok(checked) => {
                ingests.insert(path, checked);
            }
            Err(unreadable) if context.wants(path) => findings.push(Finding::clone(unreadable)),
            Err(_) => {}
        }
    }
    let quotations = QuotationChecker {
        sources,
        ingests: &ingests,
    };
    let wanted: Vec<&RepoPath> = ingest_paths
        .iter()
        .copied()
        .filter(|p| context.wants(p))
        .collect();
    let readable = wanted.par_iter().filter_map(|path| ingests.get(path));
    findings.par_extend(readable.flat_map_iter(|checked| quotations.check_ingest(checked)));

    let bases = knowledge_bases(ingest_paths.iter().copied());
    let checker = NoteChecker::new(context, &quotations, bases);
    let (notes, found): (Vec<&RepoPath>, Vec<Vec<Finding>>) = page_paths
        .into_par_iter()
        .filter(|path| context.wants(path))
        .filter_map(|path| Some((path, checker.check(path)?)))
        .unzip();
    findings.extend(found.into_iter().flatten());
    findings.sort_by(|a, b| a.subject.cmp(&b.subject));
    CheckedPages {
        findings,
        ingests: wanted,
        notes,
    }
}
