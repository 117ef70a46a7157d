//! What an agent's hook does: a shadow pass, told as a briefing at the start and as news at the
//! end of each turn, together with the references that the turn broke.
//!
//! The agent waits for it, and may take another turn for whatever it says. So a hook answers within
//! a time limit, tells each thing once, and says nothing after a turn that it caused itself.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::thread;
use std::time::Instant;

use super::host::{Event, Host, Reply};
use super::installation::HookStatus;
use super::payload::Payload;
use super::timeout::within;
use super::{references, settings};
use crate::consult::Overview;
use crate::core::error::{Error, ErrorCode, Result};
use crate::core::finding::Finding;
use crate::core::hash::Hash;
use crate::output::agent::{self, Item};
use crate::propose::{self, Options, Proposals, Search};
use crate::registry::workspace;
use crate::repo::disk::ReadError;
use crate::repo::project::Project;
use crate::repo::write::Durability;
use crate::repo::{clock, env};

/// The file of local state that holds the key of each item that has been told.
const TOLD: &str = "told";
const DEFAULT_MAX_SECONDS: f64 = 8.0;
/// Scanning stops this far into the time limit, to leave time for saving and answering.
const SCANNING_SHARE: f64 = 0.7;

/// The reply, or `None` for silence.
pub fn run(called_as: Host, event: Event, registry: Option<PathBuf>) -> Option<Reply> {
    if env::setting("HOOKS").is_some_and(|value| value.trim().eq_ignore_ascii_case("off")) {
        return stay_silent("hooks are switched off");
    }
    let started = clock::instant();
    let payload = Payload::read();
    // Cursor also runs the hooks in Claude's settings.
    let host = if payload.is_from_cursor {
        Host::Cursor
    } else {
        called_as
    };
    if event == Event::Stop && payload.is_follow_up {
        return stay_silent("a stop hook started this turn");
    }
    if event == Event::Stop && host == Host::Cursor && payload.was_cut_short {
        return stay_silent("the turn was not completed");
    }

    let whereabouts = Whereabouts {
        folder: agent_folder(&payload),
        registry,
    };
    let project = match whereabouts.project() {
        Ok(project) => project,
        Err(error) => return stay_silent(&error.message),
    };
    if host != called_as && is_installed(&project, host) {
        return stay_silent("the host's own hook will answer");
    }
    // A registry that is there and cannot be read is reported by the pass.
    let has_registry = !matches!(project.read_registry(), Err(ReadError::Missing));

    let (pass, broken) = thread::scope(|threads| {
        let broken = threads.spawn(|| broken_references(whereabouts.clone(), event, started));
        let pass = has_registry.then(|| shadow_pass(whereabouts.clone(), event, started));
        (pass, broken.join().unwrap_or_else(|_| Ok(Vec::new())))
    });
    let text = match (event, &pass) {
        (Event::Start, None) => return stay_silent("there is no registry"),
        (Event::Start, Some(pass)) => briefing(&project, pass, host),
        (Event::Stop, _) => news(&project, pass.as_ref(), &broken, host),
    };
    Some(host.reply(event, text?))
}

fn stay_silent(reason: &str) -> Option<Reply> {
    log::debug!("the hook says nothing: {reason}");
    None
}

fn is_installed(project: &Project, host: Host) -> bool {
    settings::status(project, host).is_ok_and(|hook| hook.status == HookStatus::Installed)
}

/// How to find the project. The pass runs on another thread, and finds it again there.
#[derive(Clone)]
struct Whereabouts {
    folder: PathBuf,
    registry: Option<PathBuf>,
}

impl Whereabouts {
    fn project(&self) -> Result<Project> {
        Project::find_from(&self.folder, self.registry.as_deref())
    }
}

/// Hosts may start a hook anywhere, so the working directory is the last resort.
fn agent_folder(payload: &Payload) -> PathBuf {
    for folder in &payload.folders {
        let project = Project::find_from(folder.as_ref(), None);
        if project.is_ok_and(|project| project.registry.exists()) {
            return folder.into();
        }
    }
    if let Some(folder) = payload.folders.first() {
        return folder.into();
    }
    let named = env::variable("CURSOR_PROJECT_DIR").or_else(|| env::variable("GEMINI_CWD"));
    PathBuf::from(named.as_deref().unwrap_or("."))
}

fn shadow_pass(whereabouts: Whereabouts, event: Event, started: Instant) -> Result<Proposals> {
    let limit = env::limit("HOOK_MAX_SECONDS", DEFAULT_MAX_SECONDS);
    let scanning_ends = started + clock::seconds(limit.value * SCANNING_SHARE);
    let options = Options {
        shadow: true,
        search: match event {
            Event::Start => Search::Never,
            Event::Stop => Search::WhenDue,
        },
        deadline: Some((scanning_ends, limit)),
        ..Options::default()
    };
    let advice = "run `sot detect-propose --shadow` once by hand to fill the caches";
    in_time(started, advice, move || {
        propose::propose(&whereabouts.project()?, &options)
    })
}

fn broken_references(
    whereabouts: Whereabouts,
    event: Event,
    started: Instant,
) -> Result<Vec<Finding>> {
    in_time(started, "run `sot verify refs --since HEAD`", move || {
        references::broken_in_turn(&whereabouts.project()?, event)
    })
}

fn in_time<T: Send + 'static>(
    started: Instant,
    advice: &str,
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    let limit = env::limit("HOOK_MAX_SECONDS", DEFAULT_MAX_SECONDS);
    let time_left = clock::seconds(limit.value).saturating_sub(started.elapsed());
    within(time_left, work).unwrap_or_else(|| {
        let message = format!("the check did not finish within {limit}");
        Err(Error::new(ErrorCode::Timeout, message, advice))
    })
}

fn items_of(pass: &Result<Proposals>) -> Vec<Item> {
    match pass {
        Ok(proposals) => Item::all(proposals),
        Err(error) => vec![Item::of_error(error)],
    }
}

fn briefing(project: &Project, pass: &Result<Proposals>, host: Host) -> Option<String> {
    let max_bytes = host.max_text_bytes();
    let registry = match workspace::require_registry(project) {
        Ok(registry) => registry,
        Err(error) => return Some(agent::news(&[Item::of_error(&error)], max_bytes)),
    };
    let items = items_of(pass);
    if registry.entries.is_empty() && items.is_empty() {
        return None;
    }
    let summary = match pass {
        Ok(proposals) => proposals.summary.clone(),
        Err(_) => None,
    };
    let overview = Overview::new(project, &registry, summary);
    Some(agent::briefing(&overview, &items, max_bytes))
}

fn news(
    project: &Project,
    pass: Option<&Result<Proposals>>,
    broken: &Result<Vec<Finding>>,
    host: Host,
) -> Option<String> {
    let mut items = match (broken, pass) {
        (Ok(findings), Some(Ok(proposals))) => Item::of_references(findings, &proposals.findings),
        (Ok(findings), _) => Item::of_references(findings, &[]),
        // What stopped one has stopped the other, and is told once.
        (Err(_), Some(Err(_))) => Vec::new(),
        (Err(error), _) => vec![Item::of_unchecked_references(error)],
    };
    items.extend(pass.into_iter().flat_map(|pass| take_untold(project, pass)));
    if items.is_empty() {
        return None;
    }
    // Cursor's only way to speak costs the agent a turn, which candidates alone are not worth.
    if host == Host::Cursor && items.iter().all(|item| agent::is_from_discovery(&item.key)) {
        return None;
    }
    Some(agent::news(&items, host.max_text_bytes()))
}

/// The items that have not been told before, which count as told from now on. Something that was
/// cleared and comes back is new again.
fn take_untold(project: &Project, pass: &Result<Proposals>) -> Vec<Item> {
    let mut items = items_of(pass);
    for item in &mut items {
        // Drift since a later confirmation is other drift. The pass itself reports a confirmation
        // that cannot be read.
        if let Some(path) = &item.confirmation
            && let Ok(record) = project.read(path)
        {
            item.key += &Hash::of(&record).to_string();
        }
    }

    // Should locking, loading or storing fail, the same things are only said again.
    let state = project.state.part("hooks");
    let _lock = state.lock();
    let told_before: BTreeSet<String> = state.load(TOLD).intact().unwrap_or_default();
    let mut told = told_before.clone();
    told.retain(|key| !looked_for(pass, key));
    told.extend(items.iter().map(|item| item.key.clone()));
    if told != told_before {
        let _ = state.store(TOLD, &told, Durability::Cache);
    }

    items.retain(|item| !told_before.contains(&item.key));
    items
}

/// Whether the pass would have found the item with this key, were it still there.
fn looked_for(pass: &Result<Proposals>, key: &str) -> bool {
    let Ok(proposals) = pass else {
        return false;
    };
    let was_skipped = agent::is_from_discovery(key) && proposals.discovery_skipped.is_some();
    !proposals.truncated && !was_skipped
}
