//! The gate's checker for claims.

use super::{LoadedSidecar, Preflight};
use crate::core::check::Check;
use crate::core::wording::count;
use crate::documents::{Context, DocumentResult};

const CHECKS: [Check; 7] = [
    Check::ClaimStale,
    Check::ClaimUnresolved,
    Check::ClaimUnverifiable,
    Check::ClaimReformatted,
    Check::ClaimDuplicate,
    Check::PageChanged,
    Check::SidecarOrphaned,
];

/// `None` if the project has no sidecar.
pub fn check(context: &Context<'_>) -> Option<DocumentResult> {
    let scope = context.now.scope;
    let loaded = LoadedSidecar::all(scope.snapshot, |page| context.wants(page));
    if loaded.is_empty() {
        return None;
    }
    let preflight = Preflight::run(scope, context.history, &loaded);
    let findings = preflight.findings(scope, context.history);
    Some(DocumentResult {
        details: Some(("claims", serde_json::json!(preflight.summary()))),
        ..DocumentResult::new(&CHECKS, findings, examined(&preflight))
    })
}

fn examined(preflight: &Preflight<'_>) -> String {
    let durability = if preflight.outstanding.is_empty() {
        "all up to date".to_owned()
    } else {
        let durable = preflight.pages.iter().filter(|page| page.is_durable());
        format!("{} up to date", durable.count())
    };
    format!(
        "{} on {} ({durability})",
        count(preflight.claims().count(), "claim"),
        count(preflight.pages.len(), "page")
    )
}
