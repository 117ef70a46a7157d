//! New entries as YAML: the blocks of a patch, and the whole text of a draft.

use std::path::PathBuf;

use super::Proposals;
use super::additions::{Additions, CONTENTS};
use super::import::Spelling;
use super::new_entry::{Judgement, NewEntry};
use crate::core::error::{Error, ErrorCode, Result};
use crate::core::source::Place;
use crate::core::text::printable;
use crate::core::wording::count;
use crate::registry::Setting;
use crate::repo::project::Project;
use crate::repo::write::{DRAFT, Destination, Writer};
use crate::syntax::yaml;

const TEMPLATE: &str = include_str!("../../templates/draft.yaml");
/// What stands between a copied value and the place that it is from.
pub(super) const ORIGIN_COMMENT: &str = "  # from ";
/// YAML does not allow these even in a comment.
const NOT_IN_YAML: [char; 3] = ['\u{feff}', '\u{fffe}', '\u{ffff}'];

pub struct Draft {
    pub path: PathBuf,
    /// Why it was not written.
    pub refused: Option<Error>,
}

/// Each entry as a list item at no indent, after a blank line and its hints.
pub(super) fn blocks(entries: &[NewEntry]) -> String {
    let mut text = String::new();
    for entry in entries {
        text.push('\n');
        text += &hints(entry);
        let mut bullet = '-';
        for line in entry.lines() {
            let pair = yaml::pair(&line.key, &line.value).replace('\n', "\n  ");
            text += &format!("{bullet} {pair}");
            text += &match line.origin.as_str() {
                "" => "\n".to_owned(),
                origin => format!("{ORIGIN_COMMENT}{}\n", comment_text(origin)),
            };
            bullet = ' ';
        }
    }
    text
}

fn hints(entry: &NewEntry) -> String {
    // A person has seen the hints of an entry that they accepted.
    if entry.verified_on.is_some() {
        return String::new();
    }
    let mut text = comment(&format!(
        "confidence: {}  ·  inferred_from: {}",
        entry.confidence, entry.inferred_from
    ));
    for (label, words) in entry.hints.iter().filter(|(label, _)| label != CONTENTS) {
        text += &comment(&format!("{label}: {words}"));
    }
    for other in entry.offers(Judgement::Owner).iter().skip(1) {
        text += &comment(&format!("{} has the owner {}", other.origin, other.text));
    }
    text
}

fn comment(words: &str) -> String {
    format!("# {}\n", comment_text(words))
}

fn comment_text(words: &str) -> String {
    printable(words).replace(NOT_IN_YAML, "")
}

/// The whole text of a draft registry.
pub(super) fn render(proposals: &Proposals, additions: &Additions) -> String {
    // A Windows checkout may have built the template in with its own line ends.
    let mut text = TEMPLATE
        .replace("\r\n", "\n")
        .replace("{{coverage}}", &coverage(proposals));
    if !additions.spellings.is_empty() {
        let notices = additions.spellings.iter().map(Spelling::notice);
        text.extend(notices.map(|notice| comment(&notice)));
        text += &(yaml::pair(Setting::Owners.as_str(), &additions.owners().into()) + "\n");
    }
    if let Some(dismissals) = additions.dismissals() {
        text += &(yaml::pair(Setting::Dismissed.as_str(), &dismissals) + "\n");
    }
    text += if additions.entries.is_empty() {
        "entries: []\n"
    } else {
        "entries:\n"
    };
    // The first entry needs no blank line before it.
    for line in blocks(&additions.entries).lines().skip(1) {
        if !line.is_empty() {
            text += "  ";
        }
        text += line;
        text.push('\n');
    }
    text + &left_out(proposals)
}

/// Everything of a catalog's that the draft does not say.
fn left_out(proposals: &Proposals) -> String {
    let mut text = String::new();
    for (reason, alike) in proposals.unmapped_by_reason() {
        text.push('\n');
        text += &comment(&format!("Not imported, since {reason}:"));
        for unmapped in alike {
            let Place { file, line, .. } = &unmapped.place;
            text += &comment(&match &unmapped.what {
                what if what == file => format!("  {file}"),
                what => format!("  {what}  ({file}:{line})"),
            });
        }
    }
    text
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
