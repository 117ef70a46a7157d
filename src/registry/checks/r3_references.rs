//! R3: references between entries name known ids and form no cycle, and nothing live needs what
//! is retired.

use crate::core::check::Check;
use crate::core::finding::{Finding, FindingKind};
use crate::core::verdict::CheckResult;
use crate::core::wording::did_you_mean;
use crate::registry::{Entry, Registry, Relation, Spanned};

/// A suggestion compares with every id, so only the first few unknown ones get one.
const MAX_SUGGESTIONS: usize = 20;
/// How many entries of a cycle a finding names.
const MAX_CYCLE_SHOWN: usize = 12;

pub fn run(registry: &Registry) -> CheckResult {
    if !registry
        .entries
        .iter()
        .any(|entry| has_references(registry, entry))
    {
        return CheckResult::INERT;
    }
    let mut findings = unknown_ids(registry);
    for &relation in Relation::ALL {
        findings.extend(cycles(registry, relation));
    }
    // An older registry keeps the verdict that it had.
    if registry.settings.is_format_1_2 {
        findings.extend(
            registry
                .live()
                .flat_map(|entry| retired_needs(registry, entry)),
        );
    }
    CheckResult::examined(findings)
}

/// References to other repositories are checked where those are read.
fn has_references(registry: &Registry, entry: &Entry) -> bool {
    let mut ids = Relation::ALL
        .iter()
        .flat_map(|&relation| entry.related(relation));
    entry.related(Relation::SupersededBy).next().is_some()
        || ids.any(|id| registry.foreign(&id.value).is_none())
}

fn unknown_ids(registry: &Registry) -> Vec<Finding> {
    let mut findings = Vec::new();
    for entry in &registry.entries {
        for &relation in Relation::ALL {
            for id in entry.related(relation) {
                let is_foreign =
                    relation != Relation::SupersededBy && registry.foreign(&id.value).is_some();
                if is_foreign || registry.find(&id.value).is_some() {
                    continue;
                }
                let mut finding = unknown_id(entry, relation, id);
                let known = registry.entries.iter().filter_map(Entry::id);
                if findings.len() < MAX_SUGGESTIONS
                    && let Some(suggestion) = did_you_mean(&id.value, known)
                {
                    finding = finding.help(suggestion);
                }
                findings.push(finding);
            }
        }
    }
    findings
}

fn unknown_id(entry: &Entry, relation: Relation, id: &Spanned<String>) -> Finding {
    let detail = format!("`{relation}` names `{}`, which is no entry's id", id.value);
    let help = match id
        .value
        .split_once(':')
        .filter(|_| relation != Relation::SupersededBy)
    {
        Some((name, _)) => format!("if `{name}` is another repository, list it under `imports`"),
        None => "add that entry, or remove the reference".to_owned(),
    };
    entry
        .failure(Check::R3, relation, detail)
        .at(entry.source.place(id.span.clone()))
        .help(help)
}

fn retired_needs(registry: &Registry, entry: &Entry) -> Vec<Finding> {
    let mut findings = Vec::new();
    for relation in [Relation::DependsOn, Relation::DerivedFrom] {
        for id in entry.related(relation) {
            let Some(retired) = registry.find(&id.value).filter(|own| own.is_superseded()) else {
                continue;
            };
            let help = match retired.related(Relation::SupersededBy).next() {
                Some(successor) => format!("name its successor, `{}`, instead", successor.value),
                None => "remove the reference, or retire this entry too".to_owned(),
            };
            let detail = format!(
                "`{}` is live, but its `{relation}` names `{}`, which is superseded",
                entry.name(),
                id.value
            );
            let finding = entry
                .warning(Check::R3, relation, detail)
                .kind(FindingKind::Retired)
                .at(entry.source.place(id.span.clone()))
                .cause(&id.value)
                .help(help);
            findings.push(finding);
        }
    }
    findings
}

#[derive(Clone, Copy, PartialEq)]
enum Visit {
    NotYet,
    OnPath { depth: usize },
    Finished,
}

/// An entry on the path of the search, and the references that it has left to follow.
struct Step<I> {
    position: usize,
    remaining: I,
}

/// Searches depth first with a stack of its own, since a chain may be as long as the registry.
fn cycles(registry: &Registry, relation: Relation) -> Vec<Finding> {
    let entries = &registry.entries;
    let mut visits = vec![Visit::NotYet; entries.len()];
    let mut findings = Vec::new();
    let mut path = Vec::new();
    for (start, entry) in entries.iter().enumerate() {
        if visits[start] != Visit::NotYet {
            continue;
        }
        visits[start] = Visit::OnPath { depth: 0 };
        path.push(Step {
            position: start,
            remaining: entry.related(relation),
        });
        while let Some(step) = path.last_mut() {
            let current = step.position;
            let Some(id) = step.remaining.next() else {
                visits[current] = Visit::Finished;
                path.pop();
                continue;
            };
            let Some(next) = registry.position(&id.value) else {
                continue;
            };
            match visits[next] {
                Visit::NotYet => {
                    visits[next] = Visit::OnPath { depth: path.len() };
                    path.push(Step {
                        position: next,
                        remaining: entries[next].related(relation),
                    });
                }
                Visit::OnPath { depth } => {
                    let ring = path[depth..].iter().map(|step| &entries[step.position]);
                    findings.push(cycle(&entries[current], relation, ring, &id.value));
                }
                Visit::Finished => {}
            }
        }
    }
    findings
}

/// The finding for `last`, whose reference to `first_id` closes `ring`.
fn cycle<'a>(
    last: &Entry,
    relation: Relation,
    ring: impl ExactSizeIterator<Item = &'a Entry>,
    first_id: &str,
) -> Finding {
    let is_cut_short = ring.len() > MAX_CYCLE_SHOWN;
    let mut names: Vec<&str> = ring.take(MAX_CYCLE_SHOWN).map(Entry::name).collect();
    if is_cut_short {
        names.push("…");
    }
    names.push(first_id);
    let detail = format!("`{relation}` forms a cycle: {}", names.join(" → "));
    last.failure(Check::R3, relation, detail)
        .help("remove one of these references")
}
