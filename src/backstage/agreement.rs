//! R4, for entries that stand for an entity: the two agree on its owner, on whether it is retired,
//! and on what it needs.

use foldhash::{HashMap, HashSet};
use serde_json::Value as Json;

use super::catalog::Catalog;
use super::entity::Entity;
use super::reference::{DEFAULT_NAMESPACE, EntityRef};
use super::vocabulary;
use crate::core::check::Check;
use crate::core::finding::{Finding, FindingKind};
use crate::core::verdict::CheckResult;
use crate::core::wording::did_you_mean;
use crate::evidence::digest::{Scope, Target};
use crate::registry::workspace::ProjectState;
use crate::registry::{Entry, Field, Registry, Relation, Status};

/// The tag of an entry that is kept live although its entity is deprecated.
pub const STILL_LIVE: &str = "lifecycle:deprecated";
/// A suggestion compares with every entity, so only the first few unknown ones get one.
const MAX_SUGGESTIONS: usize = 20;

/// One value in which an entry lags behind its descriptor.
pub struct Disagreement<'r> {
    pub entry: &'r Entry,
    pub field: Field,
    /// What the descriptor says. For a list, the items to add.
    pub value: Json,
    finding: Finding,
}

pub fn run(now: ProjectState<'_>) -> CheckResult {
    let registry = now.registry;
    if registry
        .entries
        .iter()
        .all(|entry| entry.written(Field::Backstage).is_none())
    {
        return CheckResult::NOT_EXERCISED;
    }
    let snapshot = now.scope.snapshot;
    let catalog = Catalog::read(snapshot);
    let mut findings = unknown_entities(registry, &catalog);

    // A file that cannot be read matters only if it may hold what an entry stands for.
    let linked: HashSet<String> = registry
        .live()
        .filter_map(entity_of)
        .map(|own| own.to_string())
        .collect();
    let lacks_entity = !findings.is_empty();
    let invalid = catalog.findings.iter().filter(|finding| {
        linked.contains(&finding.subject)
            || (lacks_entity && snapshot.file(&finding.subject).is_some())
    });
    findings.extend(invalid.cloned());

    let apply = snapshot.project.apply_command();
    let patch = format!(
        "if the descriptor is right: `sot detect-propose --drift-only --from backstage --patch | \
         {apply}`"
    );
    for Disagreement { field, finding, .. } in disagreements(now, &catalog) {
        findings.push(match field {
            Field::Owner => finding.help(format!(
                "{patch}; if both name one team, say so under `owners`"
            )),
            _ => finding.help(&patch),
        });
    }
    CheckResult::examined(findings)
}

/// The entity that an entry says it stands for.
pub fn entity_of(entry: &Entry) -> Option<EntityRef> {
    EntityRef::parse(
        entry.written(Field::Backstage)?,
        "component",
        DEFAULT_NAMESPACE,
    )
}

fn unknown_entities(registry: &Registry, catalog: &Catalog) -> Vec<Finding> {
    let known: Vec<String> = catalog
        .entities
        .iter()
        .map(|own| own.reference.to_string())
        .collect();
    let mut findings = Vec::new();
    for entry in registry.live() {
        let Some(typed) = entry.written(Field::Backstage) else {
            continue;
        };
        if entity_of(entry).is_some_and(|entity| catalog.find(&entity).is_some()) {
            continue;
        }
        let near = (findings.len() < MAX_SUGGESTIONS)
            .then(|| did_you_mean(typed, known.iter().map(String::as_str)))
            .flatten();
        let detail = format!("no descriptor in this project declares `{typed}`");
        let finding = entry.warning(Check::R4, Field::Backstage, detail);
        let help = "correct `backstage`, or delete the line if the entity is gone";
        findings.push(finding.kind(FindingKind::Absent).notes(near).help(help));
    }
    findings
}

pub fn disagreements<'r>(now: ProjectState<'r>, catalog: &Catalog) -> Vec<Disagreement<'r>> {
    let registry = now.registry;
    let mut dependencies = Dependencies::of(registry);
    let mut found = Vec::new();
    for entry in &registry.entries {
        let Some(entity) = entity_of(entry).and_then(|own| catalog.find(&own)) else {
            continue;
        };
        if entry.is_superseded() {
            found.extend(on_revival(now.scope, entry, entity));
            continue;
        }
        found.extend(on_owner(registry, entry, entity));
        found.extend(on_retirement(entry, entity));
        found.extend(dependencies.lacking(entry, entity));
    }
    found
}

fn on_owner<'r>(
    registry: &Registry,
    entry: &'r Entry,
    entity: &Entity,
) -> Option<Disagreement<'r>> {
    let (ours, theirs) = entry.owner().zip(entity.owner())?;
    let spellings = &registry.settings.owners;
    let mut names = entry.owners().into_iter();
    if names.any(|name| vocabulary::is_owner(entity, name, spellings)) {
        return None;
    }
    let detail = format!(
        "the owner is `{ours}`, but {} gives `{}` to `{theirs}`",
        entity.source.name,
        entity.name()
    );
    let finding = entry
        .warning(Check::R4, Field::Owner, detail)
        .kind(FindingKind::Mismatch)
        .notes([format!("see {}", entity.cite(entity.spec("owner")?))])
        .cause(format!("{ours} {theirs}"));
    // An entry that names its owner by a handle goes on doing so, where the registry knows one.
    let is_handle = ours.contains('@');
    let value = if is_handle {
        spellings.canonical(theirs)
    } else {
        theirs
    };
    Some(Disagreement {
        entry,
        field: Field::Owner,
        value: value.into(),
        finding,
    })
}

fn on_retirement<'r>(entry: &'r Entry, entity: &Entity) -> Option<Disagreement<'r>> {
    let lifecycle = entity.spec_text("lifecycle")?;
    let status = vocabulary::status_of(lifecycle).filter(|own| *own == Status::Superseded)?;
    // A team that wants its deprecated part watched keeps it live, and says so with this tag.
    if entry.tags().any(|tag| tag == STILL_LIVE) {
        return None;
    }
    let detail = format!(
        "`{}` is live, but its descriptor says `{lifecycle}`",
        entry.name()
    );
    let notes = [
        format!("see {}", entity.cite(entity.spec("lifecycle")?)),
        format!("to keep it live, give it the tag `{STILL_LIVE}`"),
    ];
    let finding = entry.warning(Check::R4, Field::Status, detail);
    Some(Disagreement {
        entry,
        field: Field::Status,
        value: status.as_str().into(),
        finding: finding.kind(FindingKind::Mismatch).notes(notes),
    })
}

/// A retired entry is not checked, which is wrong for a part that is there and said to be in use.
fn on_revival<'r>(
    scope: &Scope<'_>,
    entry: &'r Entry,
    entity: &Entity,
) -> Option<Disagreement<'r>> {
    let lifecycle = entity.spec_text("lifecycle")?;
    let status = vocabulary::status_of(lifecycle).unwrap_or(Status::Active);
    let is_gone = matches!(
        scope.resolve(&scope.parse(entry.location()?)),
        Target::Missing
    );
    if status == Status::Superseded || is_gone {
        return None;
    }
    let detail = format!(
        "`{}` is superseded, but its descriptor says `{lifecycle}`",
        entry.name()
    );
    let note = format!("see {}", entity.cite(entity.spec("lifecycle")?));
    let finding = entry.warning(Check::R4, Field::Status, detail);
    Some(Disagreement {
        entry,
        field: Field::Status,
        value: status.as_str().into(),
        finding: finding.kind(FindingKind::Mismatch).notes([note]),
    })
}

/// The registry's `depends_on`, with what the descriptors have added so far.
struct Dependencies<'r> {
    needs: HashMap<&'r str, Vec<&'r str>>,
    ids: HashMap<EntityRef, &'r str>,
}

impl<'r> Dependencies<'r> {
    fn of(registry: &'r Registry) -> Self {
        let mut needs = HashMap::default();
        let mut ids = HashMap::default();
        for entry in &registry.entries {
            let own = entry
                .related(Relation::DependsOn)
                .map(|id| id.value.as_str());
            needs.insert(entry.name(), own.collect());
            // Depending on a retired entry would only trade this warning for R3's.
            if !entry.is_superseded() {
                ids.extend(entity_of(entry).zip(entry.id()));
            }
        }
        Self { needs, ids }
    }

    fn lacking(&mut self, entry: &'r Entry, entity: &Entity) -> Option<Disagreement<'r>> {
        let id = entry.id()?;
        let mut lacking = Vec::new();
        let mut notes = Vec::new();
        for related in entity.needs() {
            let Some(&needed) = self.ids.get(&related.target) else {
                continue;
            };
            let is_listed = self.needs.get(id).is_some_and(|own| own.contains(&needed));
            // Backstage allows a cycle, and R3 does not.
            if !is_listed && !self.leads(needed, id) {
                self.needs.entry(id).or_default().push(needed);
                lacking.push(needed);
                notes.push(format!("see {}", entity.cite(related.node)));
            }
        }
        if lacking.is_empty() {
            return None;
        }
        let detail = format!(
            "the descriptor of `{id}` needs `{}`, which `depends_on` lacks",
            lacking.join("`, `")
        );
        let finding = entry.warning(Check::R4, Field::DependsOn, detail);
        Some(Disagreement {
            entry,
            field: Field::DependsOn,
            value: lacking.into(),
            finding: finding.kind(FindingKind::Mismatch).notes(notes),
        })
    }

    fn leads(&self, from: &'r str, to: &str) -> bool {
        let mut seen = HashSet::default();
        let mut waiting = vec![from];
        while let Some(id) = waiting.pop() {
            if id == to {
                return true;
            }
            if seen.insert(id) {
                waiting.extend(self.needs.get(id).into_iter().flatten());
            }
        }
        false
    }
}
