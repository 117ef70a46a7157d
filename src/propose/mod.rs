//! `detect-propose`: what drifted, what is not registered, and the change to the registry that
//! would follow. It proposes; only a person applies.

pub mod c1_unregistered;
mod cadence;
mod draft;
mod drifts;
mod patch;
mod remarks;
mod shadow_pass;
mod strategy;
mod update;

use std::time::Instant;

pub use draft::Draft;
pub use drifts::{DriftProposal, DriftType};
use serde_json::Value as Json;

use self::shadow_pass::DocBaselines;
use crate::core::budget::{Budget, Limit};
use crate::core::error::Result;
use crate::core::finding::Finding;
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
    pub search: Search,
    pub shadow: bool,
    pub reindex: bool,
    /// When all scanning has to stop, whatever the budgets say.
    pub deadline: Option<(Instant, Limit)>,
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
    if registry.exists() {
        update::run(&mut proposals, now, options)?;
    } else {
        first_registry(&mut proposals, now, options)?;
    }
    let new_entries = proposals.discovery.candidates.iter().map(draft::entry_json);
    proposals.entries.extend(new_entries);
    Ok(proposals)
}

fn first_registry(
    proposals: &mut Proposals,
    now: ProjectState<'_>,
    options: &Options,
) -> Result<()> {
    let project = now.scope.snapshot.project;
    if project.registry_path().as_str() != REGISTRY {
        return Err(workspace::no_registry(project, &now.scope.snapshot.view));
    }
    let budget = env::discovery_budget();
    let found = discover::discover(now.scope, now.registry, &[], Depth::Everything, &budget);
    proposals.take(found, now, options);
    if !options.write_proposal && !options.patch {
        return Ok(());
    }
    let hints = draft::Hints::gather(now.scope, proposals.candidates());
    let text = draft::render(proposals, &hints);
    proposals.patch = patch::creating(project, &text);
    if options.write_proposal {
        proposals.draft = Some(draft::write(project, &text, options.force)?);
    }
    proposals.committers = hints.by_location(proposals.candidates());
    Ok(())
}

impl Proposals {
    fn take(&mut self, mut discovery: Discovery, now: ProjectState<'_>, options: &Options) {
        self.deferred = discovery.cap(options.limit.unwrap_or(usize::MAX));
        // A hook has no time to read interfaces, and an older registry cannot name them.
        let is_format_1_2 = !now.registry.exists() || now.registry.settings.is_format_1_2;
        if is_format_1_2 && !options.shadow {
            strategy::choose(
                &mut discovery.candidates,
                now.scope,
                &env::interactive_budget(),
            );
        }
        self.truncated |= discovery.truncated.is_some();
        self.discovery = discovery;
    }

    pub fn candidates(&self) -> &[Candidate] {
        &self.discovery.candidates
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
