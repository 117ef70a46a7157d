//! `sot confirm`.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use clap::{ArgGroup, Args};

use super::others::OtherFlags;
use super::{Global, Output};
use crate::confirm::flow::{Confirmed, Decider, Request};
use crate::confirm::review::Review;
use crate::core::error::{Error, ErrorCode, Result};
use crate::core::text::printable;
use crate::evidence::Effort;
use crate::output::{human, review as report};
use crate::registry::workspace::GateOptions;
use crate::repo::project::Project;
use crate::{doc_drift, propose, review};

/// Record, in .sot/confirmed/, that you checked an entry against what is there now
#[derive(Args)]
#[command(group = ArgGroup::new("what").required(true))]
#[command(after_help = "\
Examples:
  sot confirm api                                    Read the diff, then answer
  sot confirm api --note \"new route, same contract\"  Record it without being asked
  sot confirm --prune                                Remove the records of deleted entries")]
pub struct Confirm {
    /// The entries to confirm
    #[arg(value_name = "ID", group = "what")]
    ids: Vec<String>,
    /// Confirm every entry that is not superseded
    #[arg(long, group = "what")]
    all: bool,
    /// Confirm that a doc still holds for the files that DOCOWNERS says it covers
    #[arg(long, group = "what", value_name = "PATH")]
    doc: Vec<PathBuf>,
    /// Remove the records whose entry or doc is gone, and fold amendments into their records
    #[arg(long, group = "what", conflicts_with_all = ["staged", "expect", "renew"])]
    prune: bool,
    /// What you checked. Required where there is no terminal to ask on
    #[arg(long, value_name = "TEXT")]
    note: Option<String>,
    /// Confirm the content of the index instead of the work tree
    #[arg(long)]
    staged: bool,
    /// Refuse unless the digest is the one that `sot review` printed; repeat it for several entries
    #[arg(long, value_name = "DIGEST")]
    expect: Vec<String>,
    /// Write a new record even if nothing changed
    #[arg(long)]
    renew: bool,
    #[command(flatten)]
    others: OtherFlags,
}

enum Answerer {
    /// A person, who is shown each change. They are asked for a note unless one was given.
    Terminal {
        note: Option<String>,
        /// The warnings that they have seen, each before its question.
        shown: Vec<String>,
    },
    /// Nobody is there to ask, so this note goes with everything.
    Note(String),
}

impl Confirm {
    pub(super) fn run(self, global: &Global) -> Result<Output> {
        let project = global.project()?;
        if self.prune {
            let removed = review::prune(&project)?;
            return Ok(Output::either(
                global.json,
                || report::pruned_json(&removed),
                || report::pruned_text(&removed),
            ));
        }
        let mut answerer = Answerer::new(self.note.clone(), global)?;
        let done = self.confirm(&project, &mut answerer)?;
        propose::refresh_shadow(&project);

        let warnings = done.iter().flat_map(|item| &item.warnings);
        let unseen: Vec<String> = warnings
            .filter(|own| !answerer.has_shown(own))
            .cloned()
            .collect();
        let output = Output::either(
            global.json,
            || report::confirmed_json(&done),
            || report::confirmed_text(&done),
        );
        Ok(output.warn(as_warnings(&unseen)))
    }

    fn confirm(self, project: &Project, answerer: &mut Answerer) -> Result<Vec<Confirmed>> {
        let gate = GateOptions {
            staged: self.staged,
            others: self.others.repositories(),
            ..GateOptions::default()
        };
        let request = Request {
            expected: self.expect,
            renew: self.renew,
        };
        if !self.doc.is_empty() {
            let docs: Vec<_> = self
                .doc
                .iter()
                .map(|path| project.resolve(path))
                .collect::<Result<_>>()?;
            return doc_drift::confirm::confirm(project, gate.view(), &docs, &request, answerer);
        }
        // Old content is needed only for a person to read.
        let effort = match answerer {
            Answerer::Terminal { .. } => Effort::Thorough,
            Answerer::Note(_) => Effort::Quick,
        };
        review::confirm_entries(project, &gate, &self.ids, effort, &request, answerer)
    }
}

impl Answerer {
    fn has_shown(&self, warning: &String) -> bool {
        matches!(self, Self::Terminal { shown, .. } if shown.contains(warning))
    }

    fn new(note: Option<String>, global: &Global) -> Result<Self> {
        let note = note.filter(|note| !note.trim().is_empty());
        if !global.json && io::stdin().is_terminal() && io::stderr().is_terminal() {
            return Ok(Self::Terminal {
                note,
                shown: Vec::new(),
            });
        }
        note.map(Self::Note).ok_or_else(|| {
            Error::new(
                ErrorCode::NoteRequired,
                "there is no terminal to ask on",
                "say what you checked with --note TEXT",
            )
        })
    }
}

impl Decider for Answerer {
    fn decide(
        &mut self,
        review: &dyn Fn() -> Review,
        warnings: &[String],
    ) -> Result<Option<String>> {
        let note = match self {
            Self::Note(note) => return Ok(Some(note.clone())),
            Self::Terminal { note, shown } => {
                shown.extend_from_slice(warnings);
                note.clone()
            }
        };
        let review = review();
        let answer = ask(&format!(
            "\n{}\n{}Does `{}` still hold? [y/N] ",
            report::entry(&review),
            as_warnings(warnings),
            printable(&review.id)
        ))?;
        if !matches!(answer.to_lowercase().as_str(), "y" | "yes") {
            return Ok(None);
        }
        note.map_or_else(|| ask("Note (optional): "), Ok).map(Some)
    }
}

fn as_warnings(warnings: &[String]) -> String {
    warnings
        .iter()
        .map(|warning| human::warning(warning))
        .collect()
}

fn ask(question: &str) -> Result<String> {
    let mut answer = String::new();
    anstream::stderr()
        .write_all(question.as_bytes())
        .and_then(|()| io::stdin().read_line(&mut answer))
        .map_err(|cause| Error::io("ask on the terminal", cause))?;
    Ok(answer.trim().to_owned())
}
