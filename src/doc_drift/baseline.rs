//! Chooses what a doc's files are compared with.

use std::sync::Arc;

use super::covered::{Doc, DocContent};
use super::inspect::{Inspector, PullRequest};
use super::observed;
use super::record::DocRecord;
use super::rules::Rules;
use crate::core::path::RepoPath;
use crate::documents::Words;
use crate::evidence::digest::Scope;
use crate::evidence::{Address, Evidence, Keeper, KnownDigest, Recorded};
use crate::repo::snapshot::Snapshot;

pub(super) enum Baseline {
    /// There is nothing to compare: the files are as they were.
    Settled,
    Missing,
    /// The local one was lost to damage.
    Lost,
    /// Each with the rules that the doc had then, if they were others.
    Confirmed(Recorded, Option<Rules>),
    Observed(Recorded, Option<Rules>),
    /// With the rules of the merge base and of the change together.
    MergeBase(Rules),
    /// The doc changed too, which excuses everything but still naming what is gone.
    Updated(Box<Baseline>),
}

impl Baseline {
    fn updated_if(self, is_updated: bool) -> Self {
        match is_updated {
            true => Self::Updated(Box::new(self)),
            false => self,
        }
    }

    pub fn name(&self) -> &'static str {
        match self {
            Self::Settled => "nothing, as it is up to date",
            Self::Missing | Self::Lost => "nothing, as it has no baseline",
            Self::Confirmed(..) => "its confirmation",
            Self::Observed(..) => "what this machine observed",
            Self::MergeBase(_) => "the merge base",
            Self::Updated(baseline) => baseline.name(),
        }
    }
}

pub(super) fn choose(
    inspector: &Inspector<'_>,
    doc: &Doc<'_>,
    content: DocContent,
    record: Option<DocRecord>,
) -> Baseline {
    let scope = inspector.scope;
    let record = record.filter(|record| record.speaks_for(doc, content.doc));
    if let Some(change) = inspector.pull_request {
        return in_pull_request(change, scope, doc, content, record);
    }
    if let Some(record) = record {
        return confirmed(scope, doc, content, record);
    }
    let Some(seen) = observed::baseline_of(inspector.observed, doc, content.doc) else {
        return Baseline::Missing;
    };
    let is_updated = seen.doc != content.doc.to_string();
    let digest = match seen.digest {
        Some(digest) if digest != content.covered => digest,
        None if !is_updated => return Baseline::Lost,
        _ => return Baseline::Settled,
    };
    let mut rules = Rules::from_stored(&seen.rules);
    let lacks_pages = rules.is_with_pages() && !seen.with_pages;
    if lacks_pages {
        rules = rules.without_pages();
    }
    let address = Address::Files(Arc::new(rules.clone()));
    let version = Recorded::new(KnownDigest::Whole(digest), address, Keeper::ThisMachine);
    let are_other_rules = lacks_pages || seen.rules != doc.rules.to_stored();
    Baseline::Observed(version, are_other_rules.then_some(rules)).updated_if(is_updated)
}

fn confirmed(scope: &Scope<'_>, doc: &Doc<'_>, content: DocContent, record: DocRecord) -> Baseline {
    let mut address = doc.evidence.address.clone();
    let mut covered = Some(content.covered);
    let lacks_pages = doc.rules.is_with_pages() && record.pages.is_none();
    let old_rules = lacks_pages.then(|| doc.rules.without_pages());
    if let Some(rules) = &old_rules {
        address = Address::Files(Arc::new(rules.clone()));
        let evidence = Evidence::at(address.clone(), scope);
        covered = evidence
            .subject()
            .and_then(|files| scope.digest(files).ok());
    }
    if covered == Some(record.digest) {
        return Baseline::Settled;
    }
    let keeper = Keeper::File(DocRecord::path_for(&doc.path));
    let mut version = Recorded::new(KnownDigest::Whole(record.digest), address, keeper);
    version.layout_free = record.tokens;
    Baseline::Confirmed(version, old_rules)
}

fn in_pull_request(
    change: &PullRequest<'_>,
    scope: &Scope<'_>,
    doc: &Doc<'_>,
    content: DocContent,
    record: Option<DocRecord>,
) -> Baseline {
    let (then, now) = (change.base.snapshot, scope.snapshot);
    if std::ptr::eq(then, now) {
        return Baseline::Settled;
    }
    let earlier = change.earlier.get(&doc.path);
    let old_path = earlier.map_or(&doc.path, |earlier| &earlier.path);
    let is_updated = is_updated(then, old_path, now, &doc.path);
    if let Some(record) = record {
        let record_path = DocRecord::path_for(&doc.path);
        if !is_same_file(then, &record_path, now, &record_path) {
            return confirmed(scope, doc, content, record).updated_if(is_updated);
        }
        // An older confirmation says nothing of what this change has excluded.
        if record.digest == content.covered && change.widened.is_none() {
            return Baseline::Settled;
        }
    }
    let rules = earlier.map_or_else(
        || doc.rules.clone(),
        |earlier| doc.rules.joined(&earlier.named.rules),
    );
    Baseline::MergeBase(rules).updated_if(is_updated)
}

/// A doc that was only moved or reformatted has not been updated. A partial clone that lacks the
/// old text takes any edit for an update, and the rule on weakening warns that it could not look.
fn is_updated(then: &Snapshot<'_>, old: &RepoPath, now: &Snapshot<'_>, new: &RepoPath) -> bool {
    !is_same_file(then, old, now, new)
        && Words::between(then, old, now, Some(new)) != Words::Unchanged
}

/// A file that cannot be hashed counts as the same, so that it excuses nothing.
fn is_same_file(then: &Snapshot<'_>, old: &RepoPath, now: &Snapshot<'_>, new: &RepoPath) -> bool {
    let (Some(old), Some(new)) = (then.file(old), now.file(new)) else {
        return false;
    };
    match (then.hash(old), now.hash(new)) {
        (Ok(old), Ok(new)) => old == new,
        _ => true,
    }
}
