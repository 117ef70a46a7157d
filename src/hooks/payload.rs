//! What an agent tells its hook, as JSON on standard input.
//!
//! Hosts differ, and add keys as they please. So each key is read by itself, and one that is
//! missing or of another type counts as not given. With no payload at all, the hook still checks
//! the working directory.

use std::io::{self, BufRead, IsTerminal, Read};
use std::time::Duration;

use serde_json::Value as Json;

use super::host::Event;
use super::timeout::within;

/// A host may leave the pipe open and send nothing.
const MAX_WAIT: Duration = Duration::from_secs(1);

/// Where in a session a hook is called.
#[derive(Clone, Copy, PartialEq)]
pub enum Moment {
    SessionStart,
    /// The host has shortened the conversation, perhaps in the middle of a turn.
    Compaction,
    TurnEnd,
    /// The end of a turn that a stop hook started.
    FollowUpEnd,
}

#[derive(Default)]
pub struct Payload {
    pub is_from_cursor: bool,
    /// This turn was itself started by a stop hook.
    is_follow_up: bool,
    is_compaction: bool,
    /// Cursor says that the turn was aborted or failed.
    pub was_cut_short: bool,
    /// Where the agent works: its working directory, then the roots of its workspace.
    pub folders: Vec<String>,
}

impl Payload {
    pub fn read() -> Self {
        if io::stdin().is_terminal() {
            return Self::default();
        }
        let Some(Ok(json)) = within(MAX_WAIT, read_object) else {
            log::debug!("the hook was sent no JSON");
            return Self::default();
        };
        Self::of(&json)
    }

    pub fn moment(&self, event: Event) -> Moment {
        match event {
            Event::Start if self.is_compaction => Moment::Compaction,
            Event::Start => Moment::SessionStart,
            Event::Stop if self.is_follow_up => Moment::FollowUpEnd,
            Event::Stop => Moment::TurnEnd,
        }
    }

    fn of(json: &Json) -> Self {
        let mut folders = vec![&json["cwd"]];
        if let Some(roots) = json["workspace_roots"].as_array() {
            folders.extend(roots);
        }
        let folders = folders.into_iter().filter_map(Json::as_str);
        let loops = json["loop_count"].as_u64().unwrap_or(0);
        let status = json["status"].as_str();
        Self {
            is_from_cursor: json.get("cursor_version").is_some(),
            is_follow_up: json["stop_hook_active"] == true || loops > 0,
            is_compaction: json["source"] == "compact",
            was_cut_short: status.is_some_and(|status| status != "completed"),
            folders: folders.map(str::to_owned).collect(),
        }
    }
}

/// Reads one object, and does not wait for the pipe to close.
fn read_object() -> io::Result<Json> {
    let mut input = io::stdin().lock();
    // Hosts may put byte order marks before it.
    input.skip_until(b'{')?;
    let object = Read::chain(b"{".as_slice(), input);
    let mut deserializer = serde_json::Deserializer::from_reader(object);
    Ok(serde::Deserialize::deserialize(&mut deserializer)?)
}
