//! How entries stand, one by one and added up.

use serde::Serialize;

use crate::catalog::export::{Entry, State};

/// The one word for an entry. Where two would fit, it is the earlier, which is the more pressing.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Health {
    Missing,
    Drifted,
    Overdue,
    Unverified,
    Current,
    Retired,
}

#[derive(Clone, Default, Serialize)]
pub struct Tally {
    /// The next four add up to this.
    pub live: usize,
    pub current: usize,
    pub unverified: usize,
    /// With those that are missing.
    pub drifted: usize,
    only_overdue: usize,
    /// With those that have drifted too.
    pub overdue: usize,
    pub files: u64,
    pub covered: u64,
    pub owned: u64,
}

impl Health {
    pub fn of(entry: &Entry) -> Self {
        match entry.state {
            State::Missing => Self::Missing,
            State::Drifted => Self::Drifted,
            State::Retired => Self::Retired,
            _ if entry.behind.is_some() => Self::Drifted,
            _ if entry.overdue => Self::Overdue,
            State::Unverified => Self::Unverified,
            State::Current => Self::Current,
        }
    }

    pub fn awaits_owner(self) -> bool {
        self < Self::Current
    }
}

impl Tally {
    pub fn add_entry(&mut self, entry: &Entry) {
        match Health::of(entry) {
            Health::Retired => return,
            Health::Missing | Health::Drifted => self.drifted += 1,
            Health::Overdue => self.only_overdue += 1,
            Health::Unverified => self.unverified += 1,
            Health::Current => self.current += 1,
        }
        self.live += 1;
        self.overdue += usize::from(entry.overdue);
    }

    pub fn add_files(&mut self, files: u32, covered: u32, owned: u32) {
        self.files += u64::from(files);
        self.covered += u64::from(covered);
        self.owned += u64::from(owned);
    }

    /// How many entries have drifted or are overdue.
    pub fn pressing(&self) -> usize {
        self.drifted + self.only_overdue
    }
}
