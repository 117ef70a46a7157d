//! Who has heard of each open finding, so that the model and the user each hear of it once.
//!
//! The two are kept apart, since what a host shows the user never reaches the model. A finding is
//! known by the key of its [`Item`].

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::core::error::Result;
use crate::output::agent::Item;
use crate::repo::project::Project;
use crate::repo::state::State;
use crate::repo::write::Durability;

const LEDGER: &str = "ledger";
/// Hosts mark the turn that a hook started, but Gemini CLI drops the mark once a tool is called.
/// Without this limit, an agent whose every repair broke something else would never finish.
const MAX_FOLLOW_UPS_IN_A_ROW: u32 = 3;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Ledger {
    /// No turn is to blame for these.
    inherited: BTreeSet<String>,
    told_to_model: BTreeSet<String>,
    shown_to_user: BTreeSet<String>,
    follow_ups_in_a_row: u32,
}

/// What there is to say at the end of a turn.
pub struct News<'i> {
    /// Empty unless the turn broke something.
    pub for_model: Vec<&'i Item>,
    pub for_user: Vec<&'i Item>,
}

impl Ledger {
    /// One that is missing or damaged is empty, and so things are said once more.
    pub fn load(project: &Project) -> Self {
        state_of(project).load(LEDGER).intact().unwrap_or_default()
    }

    /// Changes the stored ledger. Gives what `change` gave, and whether the change was stored.
    pub fn update<T>(project: &Project, change: impl FnOnce(&mut Self) -> T) -> (T, Result<()>) {
        let state = state_of(project);
        // Without the lock, two hooks that run at once may only say the same thing.
        let _lock = state.lock();
        let before = Self::load(project);
        let mut ledger = before.clone();
        let answer = change(&mut ledger);
        if ledger == before {
            return (answer, Ok(()));
        }
        (answer, state.store(LEDGER, &ledger, Durability::Cache))
    }

    pub fn allows_follow_up(&self) -> bool {
        self.follow_ups_in_a_row < MAX_FOLLOW_UPS_IN_A_ROW
    }

    pub fn end_follow_ups(&mut self) {
        self.follow_ups_in_a_row = 0;
    }

    /// Forgets what was looked for and is not `open`, so that it is new if it comes back.
    pub fn forget_cleared(&mut self, open: &[Item], was_looked_for: impl Fn(&str) -> bool) {
        let open: BTreeSet<&String> = open.iter().map(|item| &item.key).collect();
        for keys in [
            &mut self.inherited,
            &mut self.told_to_model,
            &mut self.shown_to_user,
        ] {
            keys.retain(|key| open.contains(key) || !was_looked_for(key));
        }
    }

    pub fn inherit(&mut self, open: &[Item]) {
        self.inherited
            .extend(open.iter().map(|item| item.key.clone()));
    }

    /// What each has yet to hear, which counts as heard from now on.
    pub fn take_news<'i>(&mut self, open: &'i [Item], reaches_user: bool) -> News<'i> {
        let mut for_model: Vec<&Item> = open.iter().collect();
        for_model.retain(|item| {
            !self.inherited.contains(&item.key) && !self.told_to_model.contains(&item.key)
        });
        // Anything else waits until there is a follow-up to go with.
        if for_model.iter().any(|item| item.is_breakage()) {
            self.follow_ups_in_a_row += 1;
        } else {
            for_model.clear();
            self.end_follow_ups();
        }
        self.told_to_model
            .extend(for_model.iter().map(|item| item.key.clone()));

        let mut for_user: Vec<&Item> = open.iter().collect();
        for_user.retain(|item| reaches_user && self.shown_to_user.insert(item.key.clone()));

        for_model.retain(|item| !item.is_repeat());
        for_user.retain(|item| !item.is_repeat());
        News {
            for_model,
            for_user,
        }
    }
}

fn state_of(project: &Project) -> State {
    project.state.part("hooks")
}
