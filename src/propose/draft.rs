//! Candidates as entries for a person to finish.
//!
//! What discovery can know, such as an id and a location, is filled in. What takes judgement (kind,
//! owner, description) is left as a marker that fails the gate, and what the repository suggests
//! for it goes into a comment, where nobody can mistake it for a decision.

use std::path::PathBuf;

use serde_json::Value as Json;

use super::Proposals;
use crate::core::error::{Error, ErrorCode, Result};
use crate::core::path::RepoPath;
use crate::core::text::{one_line, printable};
use crate::core::wording::{count, some_of};
use crate::discover::{Candidate, Digesting, Role};
use crate::evidence::digest::{Scope, Strategy};
use crate::registry::{Field, Status, TODO};
use crate::repo::authorship::{self, Committer};
use crate::repo::git::AUTHORSHIP_COMMITS;
use crate::repo::project::Project;
use crate::repo::write::{DRAFT, Destination, Writer};
use crate::syntax::codeowners::CodeOwners;
use crate::syntax::yaml;

const TEMPLATE: &str = include_str!("../../templates/draft.yaml");
/// YAML does not allow these even in a comment.
const NOT_IN_YAML: [char; 3] = ['\u{feff}', '\u{fffe}', '\u{ffff}'];

pub struct Draft {
    pub path: PathBuf,
    /// Why it was not written.
    pub refused: Option<Error>,
}

/// What is known about who looks after each candidate, in the order of the candidates.
pub(super) struct Hints(Vec<Hint>);

struct Hint {
    /// The owners that CODEOWNERS gives it, or why that is not known. Empty if it gives none.
    code_owners: String,
    committers: Vec<Committer>,
}

impl Hints {
    pub fn gather(scope: &Scope<'_>, candidates: &[Candidate]) -> Self {
        let project = scope.snapshot.project;
        let prefix = project.prefix();
        let file = CodeOwners::find(|path| scope.snapshot.read_from_top(path));
        let mut hints = Vec::new();
        for (candidate, committers) in candidates.iter().zip(committers_of(project, candidates)) {
            let code_owners = match (&file, prefix.join(&candidate.path)) {
                (Ok(Some(file)), Some(from_top)) => {
                    file.owners_of(&from_top, !candidate.is_file).join(" ")
                }
                (Ok(_), _) => String::new(),
                (Err((name, cause)), _) => format!("unknown; `{name}` cannot be read: {cause}"),
            };
            hints.push(Hint {
                code_owners,
                committers,
            });
        }
        Self(hints)
    }

    /// The location of each candidate that has recent committers, with them.
    pub fn by_location(self, candidates: &[Candidate]) -> Vec<(String, Vec<Committer>)> {
        let mut found = Vec::new();
        for (candidate, hint) in candidates.iter().zip(self.0) {
            if !hint.committers.is_empty() {
                found.push((candidate.location(), hint.committers));
            }
        }
        found
    }
}

/// Each candidate's top committers, from one pass over recent history.
fn committers_of(project: &Project, candidates: &[Candidate]) -> Vec<Vec<Committer>> {
    let changes = match &project.git {
        Some(git) if !candidates.is_empty() => {
            git.recent_changes(&RepoPath::root(), AUTHORSHIP_COMMITS)
        }
        _ => Vec::new(),
    };
    let paths: Vec<&RepoPath> = candidates.iter().map(|candidate| &candidate.path).collect();
    authorship::top_committers(&changes, &paths)
}

/// The keys and values of a candidate's entry, in the order in which they are written.
fn fields(candidate: &Candidate) -> Vec<(Field, Json)> {
    const KINDS: &str =
        "service, library, application, api, data, infrastructure, decision or documentation";
    const DESCRIPTION: &str = "what it is and does, and why this location is the authority";
    const DATE: &str = "the day you checked it, as YYYY-MM-DD (or delete this line)";
    const PROVENANCE: &str = "how you know (or delete this line)";

    let texts = [
        (Field::Id, candidate.id.clone()),
        (Field::Kind, marker(KINDS)),
        (
            Field::BoundaryType,
            candidate.role.boundary_type().to_string(),
        ),
        (Field::Location, candidate.location()),
        (Field::Owner, marker("who answers for it")),
        (Field::Description, marker(DESCRIPTION)),
        (Field::LastVerified, marker(DATE)),
        (Field::AddedBy, "sot bootstrap".into()),
        (Field::ProvenanceNote, marker(PROVENANCE)),
        (Field::Status, Status::Proposed.to_string()),
    ];
    let mut fields: Vec<(Field, Json)> = texts
        .into_iter()
        .map(|(field, text)| (field, text.into()))
        .collect();
    let Digesting {
        interface,
        ignores_additions,
    } = &candidate.digesting;
    if !interface.is_empty() {
        fields.push((Field::DriftStrategy, Strategy::Interface.name().into()));
        // It is spelt out, since the default depends on a kind that a person has yet to choose.
        fields.push((
            Field::Interface,
            interface.iter().map(|kind| kind.name()).collect(),
        ));
    } else if candidate.role == Role::Versions {
        // Bots raise versions every day, and nobody would confirm each one.
        fields.push((Field::DriftStrategy, Strategy::Temporal.name().into()));
    } else if !candidate.is_file && !candidate.role.is_exact() {
        // Under the default strategy, a folder of code would drift with every commit.
        fields.push((Field::DriftStrategy, Strategy::Outline.name().into()));
    }
    if *ignores_additions {
        fields.push((Field::IgnoreAdditions, true.into()));
    }
    fields
}

fn marker(what_to_write: &str) -> String {
    format!("{TODO}: {what_to_write}")
}

pub(super) fn entry_json(candidate: &Candidate) -> Json {
    let fields = fields(candidate).into_iter();
    fields
        .map(|(field, value)| (field.as_str(), value))
        .collect()
}

/// Each candidate as a list item at no indent, after a blank line and its hints.
pub(super) fn blocks(candidates: &[Candidate], hints: &Hints) -> String {
    let mut text = String::new();
    for (candidate, hint) in candidates.iter().zip(&hints.0) {
        text.push('\n');
        text += &comments(candidate, hint);
        let mut bullet = '-';
        for (field, value) in fields(candidate) {
            text += &format!("{bullet} {field}: {}\n", as_yaml(&value));
            bullet = ' ';
        }
    }
    text
}

fn as_yaml(value: &Json) -> String {
    match value {
        Json::String(text) => yaml::scalar(text),
        Json::Array(items) => format!(
            "[{}]",
            items.iter().map(as_yaml).collect::<Vec<_>>().join(", ")
        ),
        other => other.to_string(),
    }
}

fn comments(candidate: &Candidate, hint: &Hint) -> String {
    let origin = format!(
        "{}  ·  inferred_from: {}",
        candidate.confidence.name(),
        candidate.inferred_from
    );
    let mut text = comment("confidence", &origin);
    if let Some(description) = &candidate.description {
        text += &comment("its manifest says", &one_line(description, 200));
    }
    text += &comment("CODEOWNERS", &hint.code_owners);
    let committers = some_of(&hint.committers, 3);
    text + &comment("owner_candidates (recent commits)", &committers)
}

/// One line of comment, or nothing if there is nothing to say.
fn comment(label: &str, words: &str) -> String {
    if words.is_empty() {
        return String::new();
    }
    format!("# {label}: {}\n", printable(words).replace(NOT_IN_YAML, ""))
}

/// The whole text of a draft registry.
pub(super) fn render(proposals: &Proposals, hints: &Hints) -> String {
    let mut entries = String::new();
    // The first entry needs no blank line before it.
    for line in blocks(proposals.candidates(), hints).lines().skip(1) {
        entries.push('\n');
        if !line.is_empty() {
            entries.push_str("  ");
            entries.push_str(line);
        }
    }
    if entries.is_empty() {
        entries.push_str(" []");
    }
    // A Windows checkout may have built the template in with its own line ends.
    TEMPLATE
        .replace("\r\n", "\n")
        .replace("{{coverage}}", &coverage(proposals))
        .replace("{{entries}}", &entries)
}

/// The comment that says whether the draft holds every candidate.
fn coverage(proposals: &Proposals) -> String {
    let mut gaps = Vec::new();
    if proposals.deferred > 0 {
        gaps.push(format!(
            "The cap left out {}; run again with --all --force to include them.",
            count(proposals.deferred, "more candidate")
        ));
    }
    if let Some((detail, remedy)) = proposals.discovery.truncation() {
        gaps.push(format!("INCOMPLETE: {detail}; {remedy}."));
    }
    if gaps.is_empty() {
        return "Every candidate is here: the cap left none out.".into();
    }
    gaps.join("\n# ")
}

/// Writes the draft. One that exists may hold a person's work, and is replaced only with `force`.
pub(super) fn write(project: &Project, text: &str, force: bool) -> Result<Draft> {
    let writer = Writer::lock(project)?;
    let refused = match writer.exists(Destination::Draft) {
        Err(refusal) => Some(refusal),
        Ok(true) if !force => Some(Error::new(
            ErrorCode::DraftExists,
            format!("{DRAFT} already exists, and was kept"),
            "replace it with --force",
        )),
        Ok(_) => {
            writer.write(Destination::Draft, text.as_bytes())?;
            None
        }
    };
    Ok(Draft {
        path: project.root.join(DRAFT),
        refused,
    })
}
