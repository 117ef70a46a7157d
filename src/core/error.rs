//! Why a command could not do its job, and what to do next.
//!
//! An error is not a finding: a finding says that something checked is wrong, and an error that
//! the checking or writing could not be done. Logic matches on the code alone, so that a message
//! can always be reworded.

use std::fmt;

use serde::Serialize;

use super::finding::Finding;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The `error` key of JSON output. Programs match on these, so a name never changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum ErrorCode {
    DigestMismatch,
    DraftExists,
    DuplicateProject,
    ForeignHook,
    Git,
    InvalidBatch,
    InvalidClaim,
    InvalidExport,
    InvalidIngest,
    InvalidPage,
    InvalidProposal,
    InvalidRegistry,
    InvalidSettings,
    InvalidSidecar,
    Io,
    Mcp,
    NewerFormat,
    NoDocuments,
    NoGit,
    NoIndex,
    NoIngest,
    NoMergeBase,
    NoModel,
    NoRegistry,
    NoSnapshot,
    NoState,
    NoTerminal,
    NotInSnapshot,
    NotSet,
    NoteRequired,
    OutsideProject,
    Refused,
    Shadow,
    StateUnwritable,
    StoreFailed,
    Timeout,
    UnknownDoc,
    UnknownId,
    UnknownOwner,
    Unpatchable,
    UnresolvedEvidence,
    Usage,
}

#[derive(Clone, Debug)]
pub struct Error {
    pub code: ErrorCode,
    /// The cause, in lower case and with no full stop.
    pub message: String,
    /// The next step.
    pub hint: String,
    /// The places at fault, when the cause is in a file.
    pub findings: Vec<Finding>,
}

impl Error {
    /// Offers a second way forward.
    pub fn or(self, other_step: &str) -> Self {
        let hint = format!("{}; or {other_step}", self.hint);
        Self { hint, ..self }
    }

    pub fn new(code: ErrorCode, message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self {
            code,
            message: message.into(),
            hint: hint.into(),
            findings: Vec::new(),
        }
    }

    /// A failure of the file system. `action` reads like "write `x`".
    pub fn io(action: impl fmt::Display, cause: impl fmt::Display) -> Self {
        Self::new(
            ErrorCode::Io,
            format!("cannot {action}: {cause}"),
            "check the path, its permissions and the free disk space",
        )
    }

    pub fn with_findings(self, findings: Vec<Finding>) -> Self {
        Self { findings, ..self }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}; {}", self.message, self.hint)
    }
}
