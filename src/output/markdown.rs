//! A verdict as a summary for a pull request, grouped by who has to act.
//!
//! It is posted under a bot's name, so text from the repository must not be able to link, mention
//! anybody or change the formatting.

use std::collections::BTreeMap;

use super::forge::position;
use super::tally;
use crate::core::finding::{Finding, Level};
use crate::core::text::printable;
use crate::core::verdict::Verdict;
use crate::core::wording::count;

// These keep a summary within what a comment can hold.
const MAX_LISTED: usize = 150;
const MAX_LISTED_INHERITED: usize = 50;

/// An invisible character. Forges find mentions, references and bare links after unescaping, so a
/// backslash does not stop them, but this does.
const WORD_JOINER: &str = "&#8288;";

/// The heading that a finding is listed under, in the order of the headings.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Section<'a> {
    Owner(&'a str),
    NoOwner,
}

pub fn summary(verdict: &Verdict) -> String {
    let mut text = format!("## sot: {}\n\n{}\n", verdict.grade(), tally::line(verdict));

    // The gravest come first, so that they are the last to be cut.
    let mut findings: Vec<&Finding> = verdict.at_level(Level::Failure).collect();
    findings.extend(verdict.at_level(Level::Warning));
    findings.extend(&verdict.advice);

    let mut sections: BTreeMap<Section<'_>, String> = BTreeMap::new();
    for finding in findings.iter().take(MAX_LISTED) {
        let section = match &finding.owner {
            Some(owner) => Section::Owner(owner),
            None => Section::NoOwner,
        };
        *sections.entry(section).or_default() += &list_item(verdict, finding);
    }
    for (section, items) in sections {
        let heading = match section {
            Section::Owner(owner) => code_span(owner),
            Section::NoOwner => "No owner".to_owned(),
        };
        text += &format!("\n### {heading}\n\n{items}");
    }
    if findings.len() > MAX_LISTED {
        let rest = count(findings.len() - MAX_LISTED, "more finding");
        text += &format!("\nNot listed: {rest}.\n");
    }
    text + &inherited(verdict)
}

fn inherited(verdict: &Verdict) -> String {
    if verdict.inherited.is_empty() {
        return String::new();
    }
    let total = count(verdict.inherited.len(), "inherited finding");
    let mut text = format!("\n<details><summary>{total}, outside the verdict</summary>\n\n");
    for finding in verdict.inherited.iter().take(MAX_LISTED_INHERITED) {
        text += &list_item(verdict, finding);
    }
    text + "\n</details>\n"
}

fn list_item(verdict: &Verdict, finding: &Finding) -> String {
    let level = match finding.level {
        Level::Failure => "Failure",
        Level::Warning => "Warning",
        Level::Note => "Advice",
    };
    let subject = code_span(&finding.subject);
    let mut text = format!("- **{level} {}** {subject}", finding.check.code());
    if let Some(place) = &finding.place {
        text += &format!(" at {}", code_span(&position(verdict, place)));
    }
    text += &format!(": {}\n", message(&finding.detail));
    for note in &finding.notes {
        text += &format!("  - Note: {}\n", message(note));
    }
    text + &format!("  - To clear it: {}\n", message(&finding.help))
}

/// Keeps a message's code spans, and escapes everything else.
fn message(text: &str) -> String {
    let backticks_pair_up = text.matches('`').count().is_multiple_of(2) && !text.contains("``");
    if !backticks_pair_up {
        return escape(text);
    }
    let mut markdown = String::new();
    let mut is_code = false;
    for part in text.split('`') {
        markdown += &if is_code {
            code_span(part)
        } else {
            escape(part)
        };
        is_code = !is_code;
    }
    markdown
}

/// A code span that nothing inside it can end.
fn code_span(text: &str) -> String {
    let text = printable(text);
    let backtick_runs = text.split(|character| character != '`');
    let longest_run = backtick_runs.map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run + 1);
    if longest_run > 0 || text.is_empty() {
        return format!("{fence} {text} {fence}");
    }
    format!("{fence}{text}{fence}")
}

fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for character in printable(text).chars() {
        if "\\`*_{}[]<>|~!&$@#".contains(character) {
            escaped.push('\\');
        }
        escaped.push(character);
        if matches!(character, '@' | '#') {
            escaped += WORD_JOINER;
        }
    }
    escaped
        .replace("://", &format!(":{WORD_JOINER}//"))
        .replace("www.", &format!("www{WORD_JOINER}."))
}
