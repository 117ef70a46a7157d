//! Compares what each doc covers with its baseline.

use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;

use super::baseline::{self, Baseline};
use super::covered::{Doc, DocContent};
use super::explain::{self, Draft, Explainer};
use super::observed::DocVersions;
use super::record::{self, DocRecord};
use super::rules::Rules;
use super::weakening::EarlierDoc;
use crate::core::budget::Budget;
use crate::core::check::Check;
use crate::core::finding::{Finding, FindingKind};
use crate::core::path::RepoPath;
use crate::evidence::compare::Question;
use crate::evidence::digest::{DigestError, Scope, Subject};
use crate::evidence::observations::Observations;
use crate::evidence::{
    Address, ChangeKind, Comparer, Comparison, Effort, Evidence, FileSet, Outcome, Version,
};
use crate::registry::workspace::ProjectState;
use crate::repo::history::History;
use crate::repo::progress::Progress;
use crate::repo::snapshot::Snapshot;

pub struct Inspector<'s> {
    pub scope: &'s Scope<'s>,
    pub history: &'s History<'s>,
    pub pull_request: Option<&'s PullRequest<'s>>,
    pub observed: &'s Observations<DocVersions>,
}

/// What the merge base held the docs to.
pub struct PullRequest<'s> {
    pub(super) base: &'s Scope<'s>,
    /// The files in sight now together with those that the change excludes, if it edits `exclude`.
    pub(super) widened: Option<Scope<'s>>,
    /// The docs that are still there, by their paths now.
    pub(super) earlier: BTreeMap<RepoPath, EarlierDoc>,
}

pub struct CheckedDoc<'s> {
    pub doc: &'s Doc<'s>,
    pub content: Result<DocContent, DigestError>,
    pub findings: Vec<Finding>,
}

/// A doc whose files have to be compared.
struct Open<'s> {
    /// Which of the checked docs it is.
    position: usize,
    evidence: Evidence<'s>,
    version: Version<'s>,
    /// The rules that the baseline was made under, if they were others.
    old_rules: Option<Rules>,
    /// Whether the doc changed too.
    is_updated: bool,
}

impl<'s> PullRequest<'s> {
    pub(super) fn new(
        now: ProjectState<'s>,
        base: ProjectState<'s>,
        earlier: Vec<EarlierDoc>,
    ) -> Self {
        let edits_exclusions = now.registry.exclude_rules() != base.registry.exclude_rules();
        Self {
            base: base.scope,
            widened: edits_exclusions.then(|| now.scope.widened_by(base.scope)),
            earlier: earlier
                .into_iter()
                .filter_map(|doc| Some((doc.path_now.clone()?, doc)))
                .collect(),
        }
    }
}

impl CheckedDoc<'_> {
    pub fn has_drifted(&self) -> bool {
        self.findings
            .iter()
            .any(|finding| finding.check == Check::DocDrift)
    }

    /// Whether no older text is needed to judge the doc later. A confirmation does not move with
    /// formatting.
    pub fn is_its_own_baseline(&self, snapshot: &Snapshot<'_>) -> bool {
        let Ok(content) = self.content else {
            return false;
        };
        let waits_on_a_record = match DocRecord::read(snapshot, &self.doc.path) {
            Some(Ok(record)) => {
                record.doc_digest.hash() == content.doc && record.digest != content.covered
            }
            _ => false,
        };
        !self.has_drifted() && !waits_on_a_record
    }
}

impl<'s> Inspector<'s> {
    pub fn check(&self, docs: &'s [Doc<'s>], budget: &Budget) -> Vec<CheckedDoc<'s>> {
        let pages = docs
            .iter()
            .filter_map(|doc| self.scope.snapshot.file(&doc.path));
        let pages = Subject::of_files(RepoPath::root(), pages.collect());
        let covered = docs.iter().filter_map(|doc| doc.evidence.subject());
        let _progress = Progress::waiting("checking covered docs");
        self.scope.prepare(covered.chain([&pages]), budget);

        let (mut checked, baselines): (Vec<CheckedDoc<'s>>, Vec<Baseline>) =
            docs.par_iter().map(|doc| self.begin(doc)).unzip();

        let mut recorded = Vec::new();
        let mut by_merge_base = Vec::new();
        for (position, baseline) in baselines.into_iter().enumerate() {
            let (baseline, is_updated) = match baseline {
                Baseline::Updated(baseline) => (*baseline, true),
                baseline => (baseline, false),
            };
            let (version, old_rules) = match baseline {
                Baseline::Confirmed(version, rules) | Baseline::Observed(version, rules) => {
                    (version.into(), rules)
                }
                Baseline::MergeBase(rules) => {
                    by_merge_base.push((position, rules, is_updated));
                    continue;
                }
                _ => continue,
            };
            let evidence = docs[position].evidence.clone();
            recorded.push(Open {
                position,
                evidence,
                version,
                old_rules,
                is_updated,
            });
        }
        self.compare(self.scope, &recorded, &mut checked, budget);
        if let Some(change) = self.pull_request {
            let scope = change.widened.as_ref().unwrap_or(self.scope);
            self.compare(
                scope,
                &against_merge_base(by_merge_base, scope, change.base),
                &mut checked,
                budget,
            );
        }
        checked
    }

    /// All that can be said of a doc without comparing its files.
    fn begin(&self, doc: &'s Doc<'s>) -> (CheckedDoc<'s>, Baseline) {
        let mut findings = Vec::new();
        let record = DocRecord::read(self.scope.snapshot, &doc.path)
            .transpose()
            .unwrap_or_else(|why| {
                findings.push(record::unusable_finding(&doc.path, &why));
                None
            });
        let content = doc.content(self.scope);
        let baseline = match &content {
            Ok(content) => baseline::choose(self, doc, *content, record),
            Err(error) => {
                findings.push(self.unchecked(doc, &error.to_string(), &error.remedy()));
                Baseline::Settled
            }
        };
        log::debug!("`{}` is compared with: {}", doc.path, baseline.name());
        match baseline {
            Baseline::Missing => {
                let help =
                    "compare with a branch with --since REV, or run `sot confirm --doc PATH`";
                findings.push(self.unchecked(doc, "it has no baseline", help));
            }
            Baseline::Lost => {
                findings.push(self.unnamed(doc, "the local baseline was lost to a damaged cache"))
            }
            _ => {}
        }
        (
            CheckedDoc {
                doc,
                content,
                findings,
            },
            baseline,
        )
    }

    fn compare(
        &self,
        scope: &Scope<'_>,
        open: &[Open<'_>],
        checked: &mut [CheckedDoc<'_>],
        budget: &Budget,
    ) {
        let base = self.pull_request.map(|change| change.base);
        let comparer = Comparer::new(scope, base, self.history, Effort::Thorough);
        let questions: Vec<Question<'_>> = open
            .iter()
            .map(|open| Question {
                evidence: &open.evidence,
                version: &open.version,
            })
            .collect();
        let comparisons = comparer.compare_all(&questions, budget);

        let then = base.map(|base| base.snapshot);
        let explainer = Explainer::new(scope.snapshot, then, self.history, &comparer);
        let drafts: Vec<Vec<Draft>> = open
            .par_iter()
            .zip(comparisons)
            .map(|(open, comparison)| {
                self.drafts(checked[open.position].doc, open, comparison, &explainer)
            })
            .collect();
        for (open, mut findings) in open.iter().zip(explainer.finish(drafts)) {
            findings.retain(|finding| !open.is_updated || !finding.lost.is_empty());
            checked[open.position].findings.extend(findings);
        }
    }

    fn drafts(
        &self,
        doc: &Doc<'_>,
        open: &Open<'_>,
        comparison: Comparison,
        explainer: &Explainer<'_>,
    ) -> Vec<Draft> {
        let mut difference = match (comparison.outcome, comparison.difference) {
            (Outcome::Unchanged | Outcome::Moved | Outcome::Reformatted, _) => return Vec::new(),
            (Outcome::Unknown(why), _) => {
                let help = match &comparison.error {
                    Some(error) => error.remedy(),
                    None => "make it readable here".into(),
                };
                return vec![self.unchecked(doc, &why, &help).into()];
            }
            (_, Some(Ok(difference))) => difference,
            (_, Some(Err(why))) => return vec![self.unnamed(doc, why).into()],
            (_, None) => return vec![self.unnamed(doc, self.history.gap()).into()],
        };
        if let Some(old_rules) = &open.old_rules {
            // A file that only came into or left the rules' sight has not changed.
            difference.files.retain(|file| match file.kind {
                ChangeKind::Added => old_rules.covers(&file.path),
                ChangeKind::Removed => self.scope.snapshot.file(&file.path).is_none(),
                ChangeKind::Changed => true,
            });
        }
        let mut files = explainer.comparer.real_changes(&difference);
        if files.is_empty() && open.old_rules.is_none() {
            // Only this machine can see that they were merely reformatted, and it does not decide.
            files.extend(&difference.files);
        }
        explainer.drafts(&doc.path, &difference, &files)
    }

    fn unchecked(&self, doc: &Doc<'_>, why: &str, help: &str) -> Finding {
        let detail = format!("`{}` was not checked for drift: {why}", doc.path);
        Finding::warning(Check::DocUnchecked, doc.path.as_str(), detail)
            .kind(FindingKind::SkippedNoBaseline)
            .at(doc.place.clone())
            .about([format!("{why} {}", self.scope.trace(doc.evidence.files()))])
            .help(help)
    }

    fn unnamed(&self, doc: &Doc<'_>, why: &str) -> Finding {
        let detail = format!(
            "files that `{}` covers have changed; they cannot be named, as {why}",
            doc.path
        );
        explain::drift(&doc.path, detail).about([self.scope.trace(doc.evidence.files())])
    }
}

fn against_merge_base<'a>(
    docs: Vec<(usize, Rules, bool)>,
    scope: &'a Scope<'a>,
    base: &'a Scope<'a>,
) -> Vec<Open<'a>> {
    scope.index_patterns(docs.iter().flat_map(|(_, rules, _)| rules.patterns()));
    let open = docs.into_par_iter().map(|(position, rules, is_updated)| {
        let address = Address::Files(Arc::new(rules));
        Open {
            position,
            evidence: Evidence::at(address.clone(), scope),
            version: Version::AsIn {
                scope: base,
                address,
            },
            old_rules: None,
            is_updated,
        }
    });
    open.collect()
}
