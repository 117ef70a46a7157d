//! What an interview shows: a card for each candidate, and how it ended.

use crate::core::text::printable;
use crate::core::wording::{count, shell_word};
use crate::output::style::{self, paint};
use crate::propose::interview::{Decision, Interview};
use crate::propose::{Judgement, NewEntry};
use crate::repo::project::REGISTRY;
use crate::repo::write::{DRAFT, PATCH};

pub fn introduction(interview: &Interview<'_>) -> String {
    let decided = interview.count(|_| true);
    let left = count(interview.items.len() - decided, "candidate");
    let file = file_of(interview);
    let start = match decided {
        0 => format!("{left} to decide on."),
        _ => format!("Going on where you stopped: {decided} decided, {left} left."),
    };
    format!(
        "{} Each answer is saved to {file}.\n",
        paint(style::BOLD, &start)
    )
}

pub fn card(interview: &Interview<'_>, position: usize) -> String {
    let entry = &interview.items[position].entry;
    let progress = format!(
        "{} of {}",
        interview.count(|_| true) + 1,
        interview.items.len()
    );
    let mut text = format!(
        "\n{}  {}  {}\n",
        paint(style::DIM, &progress),
        paint(style::BOLD, &entry.id),
        paint(style::CYAN, &entry.location)
    );
    let found = format!(
        "found by {}, with {} confidence",
        entry.inferred_from, entry.confidence
    );
    text += &format!("  {}\n", paint(style::DIM, &found));
    for (label, words) in &entry.hints {
        // A draft keeps the spec's label, which is no phrase for a screen.
        let label = label.replace("owner_candidates (recent commits)", "recent commits by");
        text += &format!("  {}\n", paint(style::DIM, &format!("{label} {words}")));
    }
    for judgement in Judgement::ALL {
        text += &offers(entry, judgement);
    }
    text + &keys(interview, position)
}

/// The answer that Enter would take, then the other offers.
fn offers(entry: &NewEntry, judgement: Judgement) -> String {
    let label = format!("{:13}", judgement.field().as_str());
    let Some((chosen, others)) = entry.offers(judgement).split_first() else {
        return format!("  {label}{}\n", paint(style::DOUBTFUL, "yours to give"));
    };
    let origin = paint(style::DIM, &chosen.origin);
    let mut text = format!("  {label}{}  {origin}\n", paint(style::GREEN, &chosen.text));
    for other in others {
        let line = format!("{:13}or: {}  {}", "", other.text, other.origin);
        text += &format!("  {}\n", paint(style::DIM, &line));
    }
    text
}

fn keys(interview: &Interview<'_>, position: usize) -> String {
    let key =
        |key: &str, meaning: &str| format!("{} {}", paint(style::BOLD, key), printable(meaning));
    let for_one = [
        key("Enter", "accept"),
        key("k o d i", "edit kind, owner, description, id"),
        key("s", "skip"),
        key("x", "dismiss"),
    ];
    let mut others = vec![key("b", "back"), key("q", "quit")];
    let like = interview.like(position).len();
    if like > 0 {
        let family = &interview.items[position].entry.family;
        let meaning = format!("accept, skip or dismiss it and {like} more from {family}");
        others.insert(0, key("A S X", &meaning));
    }
    format!("  {}\n  {}\n", for_one.join(" · "), others.join(" · "))
}

/// Several candidates at a glance, before one answer settles them all.
pub fn overview(interview: &Interview<'_>, positions: &[usize]) -> String {
    let rows = positions.iter().map(|&position| {
        let entry = &interview.items[position].entry;
        let [kind, owner, description] =
            Judgement::ALL.map(|own| entry.answer(own).unwrap_or("?").to_owned());
        [entry.id.clone(), kind, owner, description]
    });
    format!(
        "\n{}",
        style::table(["ID", "KIND", "OWNER", "DESCRIPTION"], rows)
    )
}

pub fn decided(interview: &Interview<'_>, positions: &[usize], decision: &Decision) -> String {
    let what = match positions {
        [only] => interview.items[*only].entry.id.clone(),
        _ => count(positions.len(), "candidate"),
    };
    let (colour, verb) = match decision {
        Decision::Accepted => (style::PASSED, "accepted"),
        Decision::Skipped => (style::DIM, "skipped"),
        Decision::Dismissed(_) => (style::DOUBTFUL, "dismissed"),
    };
    format!("  {} {}\n", paint(colour, verb), printable(&what))
}

/// The tally, and the commands that adopt the result.
pub fn conclusion(interview: &Interview<'_>, has_failed: bool) -> String {
    let accepted = interview.count(|decision| *decision == Decision::Accepted);
    let dismissed = interview.count(|decision| matches!(decision, Decision::Dismissed(_)));
    let open = interview.items.len() - accepted - dismissed;
    let tally = format!("{accepted} accepted, {dismissed} dismissed, {open} left open.");
    let mut text = paint(style::BOLD, &tally);
    if open > 0 {
        text += " The same command goes on from here.";
    }
    if interview.proposals.deferred > 0 {
        text += &format!(
            " The cap left out {} more (--all).",
            interview.proposals.deferred
        );
    }
    text.push('\n');
    if interview.has_result() {
        if has_failed {
            text += "The gate will fail until the errors above are corrected. ";
        }
        text += "To adopt it:\n\n";
        text.extend(
            adoption(interview)
                .iter()
                .map(|command| format!("  {command}\n")),
        );
    }
    text
}

fn adoption(interview: &Interview<'_>) -> Vec<String> {
    let file = interview.path_to_type(file_of(interview));
    let mut commands = vec![if interview.has_registry() {
        format!(
            "{} < {file} && rm {file}",
            interview.proposals.apply_command
        )
    } else {
        format!("mv {file} {}", interview.path_to_type(REGISTRY))
    }];
    let ids = interview.accepted_ids();
    let ids: Vec<String> = ids.iter().map(|id| shell_word(id)).collect();
    // The older entries may have drifted, and nobody has looked at those.
    match (interview.has_registry(), ids.is_empty()) {
        (_, true) => {}
        (true, _) => commands.push(format!(
            "sot confirm --note \"first review\" {}",
            ids.join(" ")
        )),
        (false, _) => commands.push("sot confirm --all --note \"first review\"".to_owned()),
    }
    commands.push(format!("git add {}", interview.path_to_type(".sot")));
    commands
}

fn file_of(interview: &Interview<'_>) -> &'static str {
    if interview.has_registry() {
        PATCH
    } else {
        DRAFT
    }
}
