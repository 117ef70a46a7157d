//! `detect-propose`: what drifted, what is not registered, and the change to the registry that
//! would follow. It proposes; only a person applies.

mod additions;
pub mod c1_unregistered;
mod cadence;
mod dependencies;
mod draft;
mod drifts;
mod import;
pub mod interview;
mod moves;
mod new_entry;
mod offers;
mod owners_patch;
mod patch;
mod remarks;
mod shadow_pass;
mod strategy;
mod update;
mod upkeep;

use std::collections::BTreeMap;
use std::time::Instant;

pub use draft::Draft;
pub use drifts::{DriftProposal, DriftType};
pub use new_entry::{Judgement, NewEntry};
pub use offers::Origin;
use serde_json::Value as Json;
pub use upkeep::Fix;

use self::additions::Additions;
use self::import::Import;
use self::shadow_pass::DocBaselines;
use crate::backstage::{Catalog, Unmapped};
use crate::core::budget::{Budget, Limit};
use crate::core::error::Result;
use crate::core::finding::{Finding, FindingKind};
use crate::discover::{self, Candidate, Depth, Discovery};
use crate::drift;
use crate::drift::summary::Summary;
use crate::evidence::Effort;
use crate::registry::workspace::{self, GateOptions, ProjectState, Workspace};
use crate::repo::authorship::Committer;
use crate::repo::env;
use crate::repo::project::{Project, REGISTRY};
use crate::repo::shadow::Shadow;

#[derive(Clone, Default)]
pub struct Options {
    /// The most candidates to propose. `None` is no cap.
    pub limit: Option<usize>,
    pub write_proposal: bool,
    pub force: bool,
    pub patch: bool,
    /// Where to copy kinds, owners and descriptions from. The first that has one wins.
    pub from: Vec<Origin>,
    pub fixes: Vec<Fix>,
    /// Gather what an interview shows.
    pub interactive: bool,
    pub search: Search,
    pub shadow: bool,
    pub reindex: bool,
    /// When all scanning has to stop, whatever the budgets say.
    pub deadline: Option<(Instant, Limit)>,
}

impl Options {
    /// Whether anyone will see more of a candidate than its place. That costs a read of history.
    fn wants_details(&self) -> bool {
        self.write_proposal || self.patch || !self.from.is_empty()
    }
}

/// When to look for new candidates.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Search {
    /// On every run, except for shadow passes, which keep a cadence.
    #[default]
    WhenDue,
    Always,
    Never,
}

#[derive(Default)]
pub struct Proposals {
    pub project_id: String,
    pub drifts: Vec<DriftProposal>,
    pub discovery: Discovery,
    pub additions: Additions,
    /// What a catalog says that no entry will.
    pub unmapped: Vec<Unmapped>,
    /// Why there was no search for candidates.
    pub discovery_skipped: Option<&'static str>,
    /// How many candidates the cap left out.
    pub deferred: usize,
    pub findings: Vec<Finding>,
    /// What the run did to local baselines, and flags that had no effect.
    pub notices: Vec<String>,
    /// A reminder that shadow passes have long skipped discovery.
    pub nudge: Option<String>,
    pub truncated: bool,
    /// `None` if there is no registry yet.
    pub summary: Option<Summary>,
    pub draft: Option<Draft>,
    pub committers: Vec<(String, Vec<Committer>)>,
    /// The proposal, as `verify --proposal` reads it.
    pub entries: Vec<Json>,
    pub replaces: Vec<String>,
    pub patch: Vec<u8>,
    pub apply_command: String,
}

/// The drift of entries, and nothing else.
pub struct EntryDrift {
    pub drifts: Vec<DriftProposal>,
    pub summary: Summary,
}

pub fn propose(project: &Project, options: &Options) -> Result<Proposals> {
    let registry = workspace::registry_on_disk(project)?;
    // With no registry the walk serves discovery alone, so discovery's time limit binds it.
    let deadline = match registry {
        None => env::discovery_budget().deadline,
        Some(_) => options.deadline,
    };
    let listing = Budget::new(None, deadline);
    let (snapshot, registry) =
        Workspace::in_work_tree(project, Ok(registry), &listing)?.or_empty()?;
    let now = ProjectState {
        scope: &registry.scope(&snapshot),
        registry: &registry,
    };

    let mut proposals = Proposals {
        project_id: project.id(),
        apply_command: project.apply_command(),
        ..Proposals::default()
    };
    let catalog = options
        .from
        .contains(&Origin::Backstage)
        .then(|| Catalog::read(&snapshot));
    let mut import = catalog.as_ref().map(|catalog| Import::new(now, catalog));
    if registry.exists() {
        update::run(&mut proposals, now, options, import.as_mut())?;
    } else {
        first_registry(&mut proposals, now, options, import.as_mut())?;
    }
    if let Some(catalog) = &catalog {
        proposals.findings.extend_from_slice(&catalog.findings);
        if catalog.entities.is_empty() && !options.interactive {
            proposals
                .notices
                .push("this project has no Backstage entity".into());
        }
    }
    let new_entries = proposals.additions.entries.iter().map(NewEntry::to_json);
    proposals.entries.extend(new_entries);
    Ok(proposals)
}

fn first_registry(
    proposals: &mut Proposals,
    now: ProjectState<'_>,
    options: &Options,
    import: Option<&mut Import<'_>>,
) -> Result<()> {
    let project = now.scope.snapshot.project;
    if project.registry_path().as_str() != REGISTRY {
        return Err(workspace::no_registry(project, &now.scope.snapshot.view));
    }
    let budget = env::discovery_budget();
    let found = discover::discover(now.scope, now.registry, &[], Depth::Everything, &budget);
    additions::propose(proposals, found, now, options, import);
    if !options.fixes.is_empty() {
        proposals
            .notices
            .push("--fix has no effect, since there is no registry".into());
    }
    if !options.write_proposal && !options.patch {
        return Ok(());
    }
    let text = draft::render(proposals, &proposals.additions);
    proposals.patch = patch::creating(project, &text);
    if options.write_proposal {
        proposals.draft = Some(draft::write(project, &text, options.force)?);
    }
    Ok(())
}

impl Proposals {
    pub fn candidates(&self) -> &[Candidate] {
        &self.discovery.candidates
    }

    pub fn invalid_descriptors(&self) -> impl Iterator<Item = &Finding> {
        let findings = self.findings.iter();
        findings.filter(|finding| finding.kind == Some(FindingKind::BadDescriptor))
    }

    pub fn unmapped_by_reason(&self) -> BTreeMap<&str, Vec<&Unmapped>> {
        let mut groups: BTreeMap<&str, Vec<&Unmapped>> = BTreeMap::new();
        for unmapped in &self.unmapped {
            groups.entry(unmapped.reason).or_default().push(unmapped);
        }
        groups
    }
}

/// Looks for drift without moving any local baseline.
pub fn drift_only(project: &Project, gate: &GateOptions) -> Result<EntryDrift> {
    drift::with_report(project, gate, &[], Effort::Quick, |report| {
        Ok(EntryDrift {
            drifts: DriftProposal::all(report),
            summary: Summary::of(report, 0),
        })
    })
}

/// After a confirmation: lets a shadow that is in use keep the text that was just confirmed. No
/// baseline moves, since nobody has looked at the others.
pub fn refresh_shadow(project: &Project) {
    if !Shadow::exists(project) {
        return;
    }
    // If this fails, a later review lacks a diff, and says so.
    let _ = drift::with_report(
        project,
        &GateOptions::default(),
        &[],
        Effort::Quick,
        |report| {
            let _lock = project.state.lock()?;
            Ok(shadow_pass::run(
                report,
                &env::unattended_budget(),
                DocBaselines::LeaveAlone,
            ))
        },
    );
}
