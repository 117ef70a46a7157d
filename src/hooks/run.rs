//! What an agent's hook does: a shadow pass, told as a briefing at the start and as news at the
//! end of each turn, together with the references that the turn broke.
//!
//! The agent waits for it, and takes another turn for whatever its model is told at the end of one.
//! So a hook answers within a time limit, follows up only on what the turn broke, and says nothing
//! after a turn that it caused itself.

use std::path::PathBuf;
use std::thread;
use std::time::Instant;

use super::host::{Event, Host, Reply};
use super::installation::HookStatus;
use super::ledger::Ledger;
use super::payload::{Moment, Payload};
use super::references::{self, CheckedTurn};
use super::settings;
use super::timeout::within;
use crate::consult::Overview;
use crate::core::error::{Error, ErrorCode, Result};
use crate::core::hash::Hash;
use crate::output::agent::{self, Item};
use crate::propose::{self, Options, Proposals, Search};
use crate::registry::workspace;
use crate::repo::disk::ReadError;
use crate::repo::project::Project;
use crate::repo::{clock, env};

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

    let moment = match payload.moment(event) {
        Moment::TurnEnd if !Ledger::load(&project).allows_follow_up() => Moment::FollowUpEnd,
        moment => moment,
    };

    let checks = thread::scope(|threads| {
        let turn = threads.spawn(|| broken_references(whereabouts.clone(), moment, started));
        Checks {
            pass: has_registry.then(|| shadow_pass(whereabouts.clone(), moment, started)),
            turn: turn.join().unwrap_or_else(|_| Ok(CheckedTurn::default())),
        }
    });
    match moment {
        Moment::SessionStart | Moment::Compaction => start(&project, &checks, moment, host),
        Moment::TurnEnd => end_turn(&project, &checks, host),
        Moment::FollowUpEnd => end_follow_up(&project, &checks),
    }
}

fn start(project: &Project, checks: &Checks, moment: Moment, host: Host) -> Option<Reply> {
    let open = checks.items(project);
    if moment == Moment::SessionStart {
        // If this is not stored, then neither is the end of the turn, which so starts no other.
        let _ = Ledger::update(project, |ledger| {
            ledger.forget_cleared(&open, |key| checks.looked_for(key));
            ledger.inherit(&open);
            ledger.end_follow_ups();
        });
    }
    let Some(pass) = &checks.pass else {
        return stay_silent("there is no registry");
    };
    Some(host.start_reply(briefing(project, pass, &open, host)?))
}

fn end_turn(project: &Project, checks: &Checks, host: Host) -> Option<Reply> {
    let open = checks.items(project);
    let (mut news, stored) = Ledger::update(project, |ledger| {
        ledger.forget_cleared(&open, |key| checks.looked_for(key));
        if checks.turn.as_ref().is_ok_and(|turn| turn.switched_history) {
            ledger.inherit(&open);
        }
        ledger.take_news(&open, host.shows_messages())
    });
    // A follow-up that is not remembered would be asked for again and again.
    let unremembered = stored.err().map(|error| Item::of_unremembered(&error));
    if let Some(item) = &unremembered
        && !news.for_model.is_empty()
    {
        news.for_model.clear();
        news.for_user.push(item);
    }
    let max_bytes = host.max_text_bytes();
    host.stop_reply(
        agent::follow_up(&news.for_model, max_bytes),
        agent::news(&news.for_user, max_bytes),
    )
}

/// Notes what the agent repaired. What it broke meanwhile is left for the end of the next turn.
fn end_follow_up(project: &Project, checks: &Checks) -> Option<Reply> {
    let open = checks.items(project);
    // If this is not stored, the next hook does the same.
    let _ = Ledger::update(project, |ledger| {
        ledger.forget_cleared(&open, |key| checks.looked_for(key));
        ledger.end_follow_ups();
    });
    stay_silent("a stop hook started this turn")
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

fn shadow_pass(whereabouts: Whereabouts, moment: Moment, started: Instant) -> Result<Proposals> {
    let limit = env::limit("HOOK_MAX_SECONDS", DEFAULT_MAX_SECONDS);
    let scanning_ends = started + clock::seconds(limit.value * SCANNING_SHARE);
    let options = Options {
        shadow: true,
        search: match moment {
            Moment::TurnEnd => Search::WhenDue,
            Moment::SessionStart | Moment::Compaction | Moment::FollowUpEnd => Search::Never,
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
    moment: Moment,
    started: Instant,
) -> Result<CheckedTurn> {
    in_time(started, "run `sot verify refs --since HEAD`", move || {
        references::broken_in_turn(&whereabouts.project()?, moment)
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

fn briefing(
    project: &Project,
    pass: &Result<Proposals>,
    open: &[Item],
    host: Host,
) -> Option<String> {
    let max_bytes = host.max_text_bytes();
    let registry = match workspace::require_registry(project) {
        Ok(registry) => registry,
        Err(error) => return agent::news(&[&Item::of_error(&error)], max_bytes),
    };
    if registry.entries.is_empty() && open.is_empty() {
        return None;
    }
    let summary = match pass {
        Ok(proposals) => proposals.summary.clone(),
        Err(_) => None,
    };
    let overview = Overview::new(project, &registry, summary);
    Some(agent::briefing(&overview, open, max_bytes))
}

/// The results of the two checks that a hook runs side by side.
struct Checks {
    /// `None` if there is no registry.
    pass: Option<Result<Proposals>>,
    turn: Result<CheckedTurn>,
}

impl Checks {
    /// Everything that is open, the most pressing first.
    fn items(&self, project: &Project) -> Vec<Item> {
        let mut items = match (&self.turn, &self.pass) {
            (Ok(turn), Some(Ok(pass))) => Item::of_references(&turn.findings, &pass.findings),
            (Ok(turn), _) => Item::of_references(&turn.findings, &[]),
            // What stopped one has stopped the other, and is told once.
            (Err(_), Some(Err(_))) => Vec::new(),
            (Err(error), _) => vec![Item::of_unchecked_references(error)],
        };
        match &self.pass {
            Some(Ok(proposals)) => items.extend(Item::all(proposals)),
            Some(Err(error)) => items.push(Item::of_error(error)),
            None => {}
        }
        for item in &mut items {
            // Drift since a later confirmation is other drift. The pass itself reports a
            // confirmation that cannot be read.
            if let Some(path) = &item.confirmation
                && let Ok(record) = project.read(path)
            {
                item.key += &Hash::of(&record).to_string();
            }
        }
        items
    }

    /// Whether the item with this key would have been found, were it still there.
    fn looked_for(&self, key: &str) -> bool {
        if let Some(page) = agent::page_of_reference(key) {
            let mut pages = self.turn.iter().flat_map(|turn| &turn.pages);
            return pages.any(|checked| checked.as_str() == page);
        }
        match &self.pass {
            Some(Ok(pass)) => {
                let was_skipped = agent::is_from_discovery(key) && pass.discovery_skipped.is_some();
                !pass.truncated && !was_skipped
            }
            Some(Err(_)) => false,
            None => true,
        }
    }
}
