//! `sot consult`: its arguments, and which lookup and which printer each question gets.
//!
//! Scripts use the answers, so standard output holds nothing else. Doubts about an answer go to
//! standard error.

use std::path::PathBuf;

use clap::Subcommand;
use clap::builder::PossibleValuesParser;

use super::output::FAILURE;
use super::search::Search;
use super::{Global, Output};
use crate::consult::{self, Filter, Overview};
use crate::core::error::{Error, ErrorCode, Result};
use crate::drift::summary::Summary;
use crate::output::{consult as print, human};
use crate::registry::{self, Entry, Field, Kind, Registry, Status, workspace};
use crate::repo::project::Project;
use crate::repo::snapshot::View;
use crate::syntax::codeowners::BlockKind;

const EXAMPLES: &str = r#"Examples:
  sot consult list
  cd "$(sot consult where api)"
  sot consult path src/auth.rs
  sot consult coverage"#;

const CODEOWNERS_EXAMPLES: &str = "Examples:
  sot consult codeowners --patch | git apply
  sot consult codeowners --entries --patch | git apply";

/// Look things up in the registry
#[derive(Subcommand)]
#[command(after_help = EXAMPLES)]
pub enum Consult {
    /// List the entries
    #[command(after_help = "Example:\n  sot consult list --owner @acme/payments --kind api")]
    List {
        /// Only entries with this owner
        #[arg(long)]
        owner: Option<String>,
        /// Only entries of this kind
        #[arg(long, value_parser = one_of(Kind::ALL))]
        kind: Option<String>,
        /// Only entries with this status; one with none counts as active
        #[arg(long, value_parser = one_of(Status::ALL))]
        status: Option<String>,
        /// Only entries with this tag; repeat it to ask for several
        #[arg(long = "tag", value_name = "TAG")]
        tags: Vec<String>,
    },
    /// Print a whole entry
    #[command(after_help = "Example:\n  sot consult get api --json")]
    Get { id: String },
    /// Print an entry's location
    #[command(after_help = "Example:\n  cd \"$(sot consult where api)\"")]
    Where { id: String },
    /// Print an entry's owner
    #[command(after_help = "Example:\n  sot consult who api")]
    Who { id: String },
    /// Print an entry's drift_check
    #[command(after_help = "Example:\n  sot consult drift api")]
    Drift { id: String },
    /// Summarise the registry, with drift as the last `detect-propose` saw it
    #[command(after_help = "Example:\n  sot consult digest")]
    Digest,
    /// Say what covers each path, most specific first
    #[command(after_help = "Example:\n  sot consult path $(git diff --name-only)")]
    Path {
        #[arg(required = true, value_name = "PATH")]
        paths: Vec<PathBuf>,
    },
    /// Rank entries by how well they match some words, or their meaning
    Search(Search),
    /// Print the entries and their references as a Mermaid flowchart
    #[command(after_help = "Example:\n  sot consult graph > registry.mmd")]
    Graph,
    /// Say how much is covered and owned, by whom, and which rules decide nothing
    #[command(after_help = "Example:\n  sot consult coverage")]
    Coverage {
        /// Print every row, and not only the first ten of each list
        #[arg(long)]
        all: bool,
    },
    /// Print the CODEOWNERS rules that send each confirmation to its entry's owner
    #[command(after_help = CODEOWNERS_EXAMPLES)]
    Codeowners {
        /// Print the rules that give each entry's location to its owner instead
        #[arg(long)]
        entries: bool,
        /// Print a diff for `git apply`, which puts the rules into the file that the forge reads
        #[arg(long)]
        patch: bool,
    },
}

fn one_of(words: &'static [impl AsRef<str>]) -> PossibleValuesParser {
    PossibleValuesParser::new(words.iter().map(AsRef::as_ref))
}

impl Consult {
    pub(super) fn run(self, global: &Global) -> Result<Output> {
        // This one question needs no project.
        if let Self::Search(search) = &self
            && search.is_across_projects()
        {
            return search.across_projects(global.json);
        }
        let project = global.project()?;
        let registry = match workspace::registry_on_disk(&project)? {
            Some(registry) => registry,
            // CODEOWNERS, DOCOWNERS and history can still say something.
            None if matches!(self, Self::Path { .. } | Self::Coverage { .. }) => Registry::empty(),
            None => return Ok(no_registry(&project, global.json)),
        };
        let answerer = Answerer {
            project: &project,
            registry: &registry,
            as_json: global.json,
        };
        // A doubt may be the very reason why an id was not found, so an error gets it too.
        let answer = answerer.answer(self);
        let output = answer.unwrap_or_else(|error| Output::error(&error, global.json));
        Ok(output.warn(doubts_about(&registry)))
    }
}

/// In JSON a miss is an answer like any other, and exits with 0.
fn no_registry(project: &Project, as_json: bool) -> Output {
    let error = workspace::no_registry(project, &View::WorkTree);
    Output::error(&error, as_json).exit(if as_json { 0 } else { FAILURE })
}

/// Warnings that the registry, as it was read, may not be what its author wrote.
fn doubts_about(registry: &Registry) -> String {
    let mut warnings = String::new();
    if registry.exists() && !registry.has_entries_key() {
        warnings += &human::warning("the registry has no `entries`; see `sot verify`");
    }
    for finding in registry.encoding_warnings() {
        warnings += &human::warning(&format!("{}; {}", finding.detail, finding.help));
    }
    warnings
}

/// What every question about one project is answered from.
struct Answerer<'a> {
    project: &'a Project,
    registry: &'a Registry,
    as_json: bool,
}

impl Answerer<'_> {
    fn answer(&self, question: Consult) -> Result<Output> {
        match question {
            Consult::List {
                owner,
                kind,
                status,
                tags,
            } => Ok(self.list(&Filter {
                owner,
                kind,
                status,
                tags,
            })),
            Consult::Get { id } => self.with_entry(&id, |entry| Ok(self.whole(entry))),
            Consult::Where { id } => {
                self.with_entry(&id, |entry| self.field(entry, Field::Location))
            }
            Consult::Who { id } => self.with_entry(&id, |entry| self.field(entry, Field::Owner)),
            Consult::Drift { id } => {
                self.with_entry(&id, |entry| self.field(entry, Field::DriftCheck))
            }
            Consult::Digest => Ok(self.digest()),
            Consult::Path { paths } => self.paths(&paths),
            Consult::Search(search) => search.in_project(self.project, self.registry, self.as_json),
            Consult::Graph => Ok(self.graph()),
            Consult::Coverage { all } => self.coverage(all),
            Consult::Codeowners { entries, patch } => self.codeowners(entries, patch),
        }
    }

    fn list(&self, filter: &Filter) -> Output {
        let listing = consult::list(self.registry, filter);
        if self.as_json {
            return Output::json(&print::list_json(&listing));
        }
        let hint = listing.hint.iter().map(|hint| human::note(hint));
        Output::text(print::list_text(&listing.entries)).warn(hint.collect())
    }

    /// Shows the entry with this id, or says that there is none.
    fn with_entry(&self, id: &str, show: impl FnOnce(&Entry) -> Result<Output>) -> Result<Output> {
        let Some(entry) = self.registry.find(id) else {
            let error = registry::unknown_id(self.project, self.registry, id);
            if self.as_json {
                return Ok(Output::json(&print::miss_json(id, &error)));
            }
            return Err(error);
        };
        let output = show(entry)?;
        if self.as_json {
            return Ok(output);
        }
        Ok(output.warn(print::superseded_note(entry)))
    }

    fn whole(&self, entry: &Entry) -> Output {
        let interface = consult::interface_of(self.project, self.registry, entry);
        Output::either(
            self.as_json,
            || print::entry_json(entry, interface.as_ref()),
            || print::entry_text(entry) + &print::interface_text(interface.as_ref()),
        )
    }

    fn field(&self, entry: &Entry, field: Field) -> Result<Output> {
        if self.as_json {
            return Ok(Output::json(&print::field_json(entry, field)));
        }
        match entry.written(field) {
            Some(value) => Ok(Output::text(print::field_text(value))),
            // This field is optional, so its absence is no error.
            None if field == Field::DriftCheck => {
                Ok(Output::default().warn("(none configured)\n".into()))
            }
            None => Err(Error::new(
                ErrorCode::NotSet,
                format!("`{}` has no `{field}`", entry.name()),
                "add it; `sot verify` shows where",
            )),
        }
    }

    fn digest(&self) -> Output {
        let overview = Overview::new(self.project, self.registry, Summary::load(self.project));
        Output::either(
            self.as_json,
            || print::digest_json(&overview),
            || print::digest_text(&overview),
        )
    }

    fn paths(&self, paths: &[PathBuf]) -> Result<Output> {
        let answers = consult::by_path(self.project, self.registry, paths)?;
        let output = Output::either(
            self.as_json,
            || print::paths_json(&answers),
            || print::paths_text(&answers),
        );
        Ok(output.warn(print::unread_warnings(&answers)))
    }

    fn graph(&self) -> Output {
        Output::either(
            self.as_json,
            || print::graph_json(self.registry),
            || print::graph(self.registry),
        )
    }

    fn coverage(&self, shows_all: bool) -> Result<Output> {
        let coverage = consult::coverage::measure(self.project, self.registry)?;
        let output = Output::either(
            self.as_json,
            || &coverage,
            || print::coverage_text(&coverage, shows_all),
        );
        Ok(output.warn(print::coverage_warnings(&coverage)))
    }

    fn codeowners(&self, for_entries: bool, as_patch: bool) -> Result<Output> {
        let kind = if for_entries {
            BlockKind::Entries
        } else {
            BlockKind::Confirmations
        };
        let answer = consult::generated_owners(self.project, self.registry, kind, as_patch)?;
        if self.as_json {
            return Ok(Output::json(&print::codeowners_json(&answer)));
        }
        let output = match &answer.patch {
            Some(patch) => Output::bytes(patch.as_slice()),
            None => Output::text(print::codeowners_text(&answer)),
        };
        Ok(output.warn(print::codeowners_notes(&answer)))
    }
}
