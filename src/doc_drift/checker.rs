//! The gate's checker for covered docs.

use std::collections::HashSet;

use super::breadth;
use super::covered::{CoveredDocs, Doc};
use super::inspect::{Inspector, PullRequest};
use super::weakening::earlier_docs;
use crate::core::check::Check;
use crate::core::finding::Finding;
use crate::core::path::RepoPath;
use crate::core::wording::count;
use crate::documents::{Context, DocumentResult};
use crate::evidence::observations::Observations;
use crate::repo::env;

const CHECKS: [Check; 3] = [Check::DocRule, Check::DocDrift, Check::DocUnchecked];

/// `None` if the project has no covered doc.
pub fn check(context: &Context<'_>) -> Option<DocumentResult> {
    let now = context.now;
    let CoveredDocs {
        mut docs,
        mut findings,
    } = CoveredDocs::of(now);
    docs.retain(|doc| context.wants(&doc.path));
    findings.retain(|finding| is_wanted(context, finding));

    let mut pull_request = None;
    let mut without_rule = HashSet::new();
    if let Some(base) = context.merge_base {
        // If the old rules cannot be read, the rule on weakening says so.
        let earlier = earlier_docs(context, base).unwrap_or_default();
        let change = PullRequest::new(now, base, earlier);
        // A doc that has lost its rules is still held to them in this change.
        let named = docs.len();
        for (path, doc) in &change.earlier {
            if docs[..named]
                .binary_search_by(|known| known.path.cmp(path))
                .is_err()
            {
                without_rule.insert(path.clone());
                docs.push(Doc::new(path.clone(), doc.named.clone(), now.scope));
            }
        }
        docs.sort_by(|a, b| a.path.cmp(&b.path));
        pull_request = Some(change);
    }
    if docs.is_empty() && findings.is_empty() {
        return None;
    }

    let is_gated = context.gate.staged || (context.is_raised)(Check::DocDrift);
    let observed = if is_gated {
        Observations::default()
    } else {
        Observations::load(now.scope.snapshot.project)
    };
    let inspector = Inspector {
        scope: now.scope,
        history: context.history,
        pull_request: pull_request.as_ref(),
        observed: &observed,
    };
    for mut checked in inspector.check(&docs, &env::interactive_budget()) {
        // `confirm` knows only the docs that a rule names.
        if without_rule.contains(&checked.doc.path) {
            for finding in &mut checked.findings {
                finding.help = "update the doc, or give it back its rule and confirm it".into();
            }
        }
        findings.extend(checked.findings);
    }
    let mut result = DocumentResult::new(&CHECKS, findings, count(docs.len(), "covered doc"));
    // Nobody stops to rework a rule in the middle of a commit.
    if !context.gate.staged && !context.is_over_merge_base() {
        result.advice = breadth::advise(now.scope.snapshot, &docs);
    }
    Some(result)
}

/// A rule that cannot be used may be about the very doc that was asked for.
fn is_wanted(context: &Context<'_>, finding: &Finding) -> bool {
    let line = finding.place.as_ref().map_or("", |place| &place.excerpt);
    let paths = [
        Some(finding.subject.as_str()),
        line.split_whitespace().next(),
    ];
    paths
        .into_iter()
        .flatten()
        .any(|path| context.wants(&RepoPath::known(path)))
}
