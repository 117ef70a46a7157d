//! The answers of `consult` as text.
//!
//! An entry's values are shown as they were written, valid or not. All of them come from the
//! repository, and so pass through `printable` on their way to a terminal.

use std::collections::BTreeSet;

use comfy_table::Table;
use serde_json::Value as Json;

use crate::consult::{Fallback, InterfaceListing, Overview, OwnersRule, PathAnswer, Unread};
use crate::core::interface_change::with_shape;
use crate::core::text::{one_line, printable};
use crate::core::wording::count;
use crate::core::wording::some_of;
use crate::drift::summary::EntryHealth;
use crate::output::human;
use crate::output::style::{self, paint};
use crate::registry::{Entry, Field, Relation};

/// Past this, a digest gives counts and a pointer instead of every entry.
pub(super) const MAX_DIGEST_LINES: usize = 200;
/// On a terminal narrower than this, six columns would break every word.
const MIN_TABLE_WIDTH: u16 = 130;
const MAX_LISTED_DESCRIPTION: usize = 120;
const COLUMNS: [Field; 6] = [
    Field::Id,
    Field::Kind,
    Field::Owner,
    Field::Location,
    Field::Status,
    Field::Description,
];

/// In a pipe, one entry to a line, so that `grep` can follow.
pub fn list_text(entries: &[&Entry]) -> String {
    if entries.is_empty() {
        return "(no entries)\n".into();
    }
    let rows = entries.iter().copied();
    let header = ["ID", "KIND", "OWNER", "LOCATION", "STATUS", "DESCRIPTION"];
    match Table::new().width() {
        None => style::table(header, rows.map(wide_row)),
        Some(width) if width >= MIN_TABLE_WIDTH => style::table(header, rows.map(wide_row)),
        Some(_) => rows.map(narrow_lines).collect(),
    }
}

fn wide_row(entry: &Entry) -> [String; 6] {
    COLUMNS.map(|field| match (field, entry.written(field)) {
        (_, None) => "-".to_owned(),
        (Field::Description, Some(words)) => one_line(words, MAX_LISTED_DESCRIPTION),
        (_, Some(value)) => value.to_owned(),
    })
}

fn narrow_lines(entry: &Entry) -> String {
    let description = one_line(entry.description().unwrap_or("-"), MAX_LISTED_DESCRIPTION);
    let description = paint(style::DIM, &description);
    format!("{}\n  {description}\n", summary_line(entry, None))
}

/// Every field of an entry, one to a line.
pub fn entry_text(entry: &Entry) -> String {
    let mut text = String::new();
    if let Json::Object(fields) = entry.to_json() {
        for (key, value) in &fields {
            let key = paint(style::BOLD, key);
            text += &format!("{key}: {}\n", printable(&on_one_line(value)));
        }
    }
    text
}

pub fn interface_text(interface: Option<&InterfaceListing>) -> String {
    let title = paint(style::BOLD, "offers");
    let items = match interface {
        None => return String::new(),
        Some(Err(why)) => return format!("{title}: not known, since {}\n", printable(why)),
        Some(Ok(items)) => &items.all,
    };
    let mut text = format!("{title}: {}\n", count(items.len(), "item"));
    for item in items {
        let declared = one_line(&with_shape(&item.name, &item.shape), 200);
        let place = paint(style::DIM, &format!("{}:{}", item.path, item.line));
        text += &format!("  {}  {place}\n", printable(&declared));
    }
    text
}

fn on_one_line(value: &Json) -> String {
    match value {
        Json::String(text) => text.trim_end().replace('\n', " "),
        Json::Array(items) => {
            let items: Vec<String> = items.iter().map(on_one_line).collect();
            items.join(", ")
        }
        Json::Object(fields) => {
            let pairs: Vec<String> = fields
                .iter()
                .map(|(key, value)| format!("{key}: {}", on_one_line(value)))
                .collect();
            format!("{{{}}}", pairs.join(", "))
        }
        other => other.to_string(),
    }
}

/// The bare value, so that a script can use it.
pub fn field_text(value: &str) -> String {
    let lines = value.lines();
    lines.map(|line| format!("{}\n", printable(line))).collect()
}

/// For standard error, beside an answer about one entry. Empty if the entry is live.
pub fn superseded_note(entry: &Entry) -> String {
    if !entry.is_superseded() {
        return String::new();
    }
    let mut note = format!("`{}` is superseded", entry.name());
    if let Some(successor) = entry.related(Relation::SupersededBy).next() {
        note += &format!(" by `{}`", successor.value);
    }
    human::note(&note)
}

/// One entry on one line.
pub fn summary_line(entry: &Entry, status: Option<EntryHealth>) -> String {
    let id = entry.id().unwrap_or("(no id)");
    let kind = entry.written(Field::Kind).unwrap_or("?");
    let owner = entry.written(Field::Owner).unwrap_or("?");
    let location = entry.location().unwrap_or("?");
    let mut line = format!("[{id}]  {kind} · {owner}  →  {location}");
    if entry.is_superseded() {
        line += "  (superseded)";
    } else if status == Some(EntryHealth::Stale) {
        line += "  (stale)";
    }
    printable(&line).into_owned()
}

pub fn drift_line(overview: &Overview<'_>) -> String {
    let mut line = format!(
        "drift: {} clean, {} stale, {} unverified",
        overview.count(EntryHealth::Clean),
        overview.count(EntryHealth::Stale),
        overview.count(EntryHealth::Unverified)
    );
    let confirmed = overview.count(EntryHealth::Confirmed);
    if confirmed > 0 {
        line += &format!(", {confirmed} confirmed and not scanned here");
    }
    if let Some(last_scan) = &overview.summary {
        // Sixteen characters of the timestamp reach to the minute.
        line += &format!(
            ", {} changed, {} docs-stale (as of {:.16} UTC)",
            last_scan.count(EntryHealth::Stale),
            last_scan.docs_stale,
            last_scan.generated_at.replace('T', " ")
        );
    }
    line
}

pub fn digest_text(overview: &Overview<'_>) -> String {
    let count = overview.entries.len();
    if count == 0 {
        return String::new();
    }
    let drift = drift_line(overview);
    if count > MAX_DIGEST_LINES {
        return format!(
            "SOT registry: {count} components\n{drift}\nSee them all with `sot consult list`.\n"
        );
    }
    let mut text = String::new();
    for (entry, status) in &overview.entries {
        text += &summary_line(entry, *status);
        text.push('\n');
    }
    format!("{text}{drift}\n")
}

pub fn paths_text(answers: &[PathAnswer<'_>]) -> String {
    let mut text = String::new();
    for answer in answers {
        text += &paint(style::BOLD, &answer.path.to_string());
        if !answer.exists {
            text += " (not on disk)";
        }
        text.push('\n');
        for line in path_lines(answer) {
            text += &format!("  {}\n", printable(&line));
        }
    }
    text
}

fn path_lines(answer: &PathAnswer<'_>) -> Vec<String> {
    let mut lines = Vec::new();
    for covering in &answer.entries {
        lines.push(summary_line(covering.entry, None));
        if let Some(description) = covering.entry.description() {
            lines.push(format!("  {}", one_line(description, 300)));
        }
        for source in &covering.derived_from {
            lines.push(format!("  derived from {}", summary_line(source, None)));
        }
    }
    if answer.entries.is_empty() {
        lines.push("no entry covers it".to_owned());
    }
    if let Some(fallback) = &answer.fallback {
        lines.push(fallback_line(fallback));
    }
    for rule in &answer.narrower_rules {
        lines.push(format!("but {}", rule_line(rule)));
    }
    if !answer.docs.is_empty() {
        lines.push(format!("documented in {}", answer.docs.join(", ")));
    }
    for claim in &answer.claims {
        lines.push(format!(
            "{} on {} cites {}: {}",
            claim.id,
            claim.page,
            claim.resource,
            one_line(&claim.statement, 160)
        ));
    }
    lines
}

fn fallback_line(fallback: &Fallback) -> String {
    match fallback {
        Fallback::CodeOwners(rule) => rule_line(rule),
        Fallback::Committers { committers } => {
            let people = some_of(committers, 3);
            format!("top committers, who may not be its owners: {people}")
        }
    }
}

fn rule_line(rule: &OwnersRule) -> String {
    let owners = rule.owners.join(" ");
    format!(
        "CODEOWNERS gives it to {} (`{}` at {}:{})",
        if owners.is_empty() { "nobody" } else { &owners },
        rule.pattern,
        rule.file,
        rule.line
    )
}

/// For standard error: each file that an answer could not use, once.
pub fn unread_warnings(answers: &[PathAnswer<'_>]) -> String {
    let files: BTreeSet<&Unread> = answers.iter().flat_map(|answer| &answer.unread).collect();
    files.into_iter().map(unread_warning).collect()
}

pub(super) fn unread_warning(Unread { file, reason }: &Unread) -> String {
    human::warning(&format!(
        "the answer may be incomplete until `{file}` can be read: {reason}"
    ))
}
