//! `confirm` for entries, of which some may be retired.

use crate::confirm::flow::{Confirmed, Decider, Request};
use crate::core::error::Result;
use crate::drift;
use crate::drift::approval::Retired;
use crate::evidence::Effort;
use crate::imports;
use crate::registry::workspace::{self, GateOptions, Workspace};
use crate::repo::project::Project;

/// No `ids` means every live entry.
pub fn confirm_entries(
    project: &Project,
    gate: &GateOptions,
    ids: &[String],
    effort: Effort,
    request: &Request,
    decider: &mut dyn Decider,
) -> Result<Vec<Confirmed>> {
    let confirm_live = |ids: &[String], decider: &mut dyn Decider| {
        drift::with_report(project, gate, ids, effort, |report| {
            let mut done = drift::confirm::confirm(report, ids, request, decider)?;
            let links = imports::links_of(report, &gate.others);
            imports::confirm::confirm(project, &links, request, decider, &mut done)?;
            Ok(done)
        })
    };
    if !may_name_retired(project, ids) {
        return confirm_live(ids, decider);
    }
    let (snapshot, registry) = Workspace::open(project, gate.view())?.require_registry()?;
    let mut live = Vec::new();
    let mut retired = Vec::new();
    for id in ids {
        match Retired::named(id, &snapshot, &registry) {
            Some(entry) => retired.push(entry),
            None => live.push(id.clone()),
        }
    }
    let mut done = if live.is_empty() {
        Vec::new()
    } else {
        confirm_live(&live, decider)?
    };
    done.extend(Retired::approve_all(&retired, request, decider)?);
    Ok(done)
}

/// A look at the registry alone, which spares most runs a second listing of the project.
fn may_name_retired(project: &Project, ids: &[String]) -> bool {
    let Ok(Some(registry)) = workspace::registry_on_disk(project) else {
        return false;
    };
    registry.settings.is_format_1_2
        && ids
            .iter()
            .any(|id| registry.find(id).is_none_or(|entry| entry.is_superseded()))
}
