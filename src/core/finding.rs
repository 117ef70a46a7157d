//! The one type for everything that is reported.

use serde::Serialize;

use super::check::Check;
use super::edit::Edit;
use super::interface_change::InterfaceChange;
use super::lead::Lead;
use super::source::Place;

/// The subject of a finding about the registry as a whole.
pub const WHOLE_REGISTRY: &str = "<registry>";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Level {
    Note,
    Warning,
    Failure,
}

/// Which of a check's several causes a finding has. Programs match on these names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum FindingKind {
    Absent,
    BadConfirmation,
    BadDescriptor,
    BadRule,
    Broken,
    Changed,
    DeadWatch,
    Drift,
    Fail,
    Mismatch,
    Moved,
    Orphan,
    Overdue,
    RecipeChanged,
    Removed,
    ReservedStrategy,
    Retired,
    SkippedNoBaseline,
    Timeout,
    Todo,
    TooBroad,
    Truncated,
    Uncomparable,
    Undated,
    Unknown,
    Unreachable,
    Weak,
    Weakened,
}

impl std::fmt::Display for FindingKind {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(out)
    }
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub check: Check,
    pub level: Level,
    /// The entry's id, or the document's path.
    pub subject: String,
    pub detail: String,
    /// A stable name for one of a check's several causes.
    pub kind: Option<FindingKind>,
    pub place: Option<Place>,
    /// Where it is declared, if `place` is in its evidence.
    pub declaration: Option<Box<Place>>,
    /// The files whose change may have set it off, the likeliest first.
    pub leads: Vec<Lead>,
    /// The line of the change that did, if `place` is not one. Only the gate sets it.
    pub in_diff: Option<Box<Place>>,
    pub notes: Vec<String>,
    pub owner: Option<String>,
    /// The one step that clears it.
    pub help: String,
    /// What set it off, where that is another file than the one it is about.
    pub trigger: Option<String>,
    /// What it says is gone, for a front end that reports each loss once.
    pub lost: Vec<String>,
    /// What changed, for an entry that is digested by its interface.
    pub interface: Option<InterfaceChange>,
    /// What a page names that is not there.
    pub reference: Option<Box<StaleReference>>,
    /// What it has in common with others of its check that one step would clear as well. A person
    /// is told of them together.
    pub cause: Option<String>,
    /// What it is about, free of positions and dates. Two runs share a finding when these agree.
    identity: Vec<String>,
}

#[derive(Clone, Debug, Default)]
pub struct StaleReference {
    /// As the page spells it.
    pub spelling: String,
    /// What to write in its place.
    pub replacement: Option<String>,
    /// The id of a commit.
    pub removed_in: Option<String>,
    /// The edits to the page's text that correct it. There are none unless history leaves no doubt.
    pub fix: Vec<Edit>,
}

impl Finding {
    pub fn new(
        check: Check,
        level: Level,
        subject: impl Into<String>,
        detail: impl Into<String>,
    ) -> Self {
        Self {
            check,
            level,
            subject: subject.into(),
            detail: detail.into(),
            kind: None,
            place: None,
            declaration: None,
            leads: Vec::new(),
            in_diff: None,
            notes: Vec::new(),
            owner: None,
            help: String::new(),
            trigger: None,
            lost: Vec::new(),
            interface: None,
            reference: None,
            cause: None,
            identity: Vec::new(),
        }
    }

    pub fn failure(check: Check, subject: impl Into<String>, detail: impl Into<String>) -> Self {
        Self::new(check, Level::Failure, subject, detail)
    }

    pub fn warning(check: Check, subject: impl Into<String>, detail: impl Into<String>) -> Self {
        Self::new(check, Level::Warning, subject, detail)
    }

    pub fn at(self, place: Place) -> Self {
        Self {
            place: Some(place),
            ..self
        }
    }

    pub fn kind(self, kind: FindingKind) -> Self {
        Self {
            kind: Some(kind),
            ..self
        }
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self {
            help: help.into(),
            ..self
        }
    }

    pub fn trigger(self, trigger: impl Into<String>) -> Self {
        Self {
            trigger: Some(trigger.into()),
            ..self
        }
    }

    pub fn cause(self, cause: impl Into<String>) -> Self {
        Self {
            cause: Some(cause.into()),
            ..self
        }
    }

    pub fn notes(mut self, notes: impl IntoIterator<Item = String>) -> Self {
        self.notes.extend(notes);
        self
    }

    pub fn leads(mut self, leads: impl IntoIterator<Item = Lead>) -> Self {
        self.leads.extend(leads);
        self
    }

    /// Replaces the detail as what the finding is about. Each of several things is recognised by
    /// itself.
    pub fn about(self, things: impl IntoIterator<Item = String>) -> Self {
        Self {
            identity: things.into_iter().collect(),
            ..self
        }
    }

    /// Whether the same finding at the merge base excuses this one. One that says "this cannot be
    /// checked" reads the same however its evidence changes, so it must name that evidence.
    pub fn can_be_inherited(&self) -> bool {
        let says_unchecked = matches!(
            self.check,
            Check::DocUnreadable | Check::DocUnchecked | Check::ClaimUnverifiable
        ) || self.kind == Some(FindingKind::Uncomparable);
        !says_unchecked || !self.identity.is_empty()
    }

    pub fn identities(&self) -> impl Iterator<Item = String> {
        let things = if self.identity.is_empty() {
            std::slice::from_ref(&self.detail)
        } else {
            &self.identity
        };
        things
            .iter()
            .map(|thing| format!("{}\0{}\0{thing}", self.check.code(), self.subject))
    }
}
