//! `sot detect-propose`, and its `reindex`.
//!
//! The flags are global, so that they may stand on either side of aim-sot's `run`.

use clap::{Args, Subcommand};
use serde::Serialize;

use super::global::Global;
use super::interview;
use super::output::Output;
use crate::core::error::Result;
use crate::core::wording::count;
use crate::output::human;
use crate::output::proposals::{self as report, Extras};
use crate::propose::{self, Fix, Options, Origin, Proposals, Search};
use crate::registry::workspace;
use crate::repo::model::{Download, ModelFiles};
use crate::repo::qdrant::Qdrant;
use crate::search::index;

/// Find drift and unregistered components, and propose changes. It never writes the registry
#[derive(Args)]
#[command(after_help = "\
Examples:
  sot detect-propose --interactive          Decide on each candidate, a key at a time
  sot detect-propose --write-proposal --from backstage,codeowners,manifest
                                            Draft a first registry from what is already written
  sot detect-propose                        See what drifted and what is new
  sot detect-propose --patch | git apply    Take up moves and new candidates
  sot detect-propose --patch --fix owners,gone | git apply
                                            Also take up renamed teams and deleted components")]
pub struct DetectPropose {
    #[command(subcommand)]
    action: Option<Action>,
    /// Propose at most this many candidates; 0 is no cap
    #[arg(
        long,
        global = true,
        value_name = "N",
        default_value_t = 20,
        allow_negative_numbers = true
    )]
    limit: i64,
    /// Propose every candidate
    #[arg(long, global = true)]
    all: bool,
    /// Also list what discovery set aside, with the reason
    #[arg(long, global = true)]
    show_hidden: bool,
    /// With no registry yet, write a draft to .sot/registry.proposed.yaml
    #[arg(long, global = true)]
    write_proposal: bool,
    /// Go through the candidates on a terminal, into the draft or, with a registry, a patch
    #[arg(
        long,
        global = true,
        conflicts_with_all = ["write_proposal", "patch", "fix", "drift_only", "shadow"]
    )]
    interactive: bool,
    /// Copy what people already wrote. Where two disagree, the first that is named wins
    #[arg(long, global = true, value_name = "ORIGINS", value_delimiter = ',')]
    from: Vec<Origin>,
    /// Add to the proposal what it would not do unasked
    #[arg(long, global = true, value_name = "FIXES", value_delimiter = ',')]
    fix: Vec<Fix>,
    /// Let --write-proposal or --interactive replace an existing draft
    #[arg(long, global = true)]
    force: bool,
    /// Print the proposal as a diff for `git apply`
    #[arg(long, global = true)]
    patch: bool,
    /// Check the registered entries, and look for no new ones
    #[arg(long, global = true, conflicts_with = "discover")]
    drift_only: bool,
    /// Look for new candidates even if a shadow pass would not yet
    #[arg(long, global = true)]
    discover: bool,
    /// Also check doc drift, and keep a private snapshot of the watched files
    #[arg(long, global = true)]
    shadow: bool,
    /// Leave the search index as it is
    #[arg(long, global = true)]
    no_reindex: bool,
}

#[derive(Subcommand)]
enum Action {
    /// The same as giving no subcommand
    #[command(after_help = "Example:\n  sot detect-propose run --all --json")]
    Run,
    /// Rebuild this project's part of the index behind `consult search --everywhere`
    #[command(after_help = "\
Example:
  SOT_QDRANT_URL=http://localhost:6333 sot detect-propose reindex")]
    Reindex {
        /// Also store each entry's vector, for `consult search --meaning`
        #[arg(long)]
        meaning: bool,
    },
}

impl DetectPropose {
    pub(super) fn run(self, global: &Global) -> Result<Output> {
        match self.action {
            Some(Action::Reindex { .. }) if self.no_reindex => Ok(skip_reindex(global)),
            Some(Action::Reindex { meaning }) => reindex(global, meaning),
            _ if self.interactive => interview::run(global, &self.options()),
            Some(Action::Run) | None => self.propose(global),
        }
    }

    fn propose(&self, global: &Global) -> Result<Output> {
        let proposals = propose::propose(&global.project()?, &self.options())?;
        let extras = Extras {
            hidden: self.show_hidden,
            patch: self.patch,
        };
        let output = if global.json {
            Output::json(&report::to_json(&proposals, extras))
        } else if self.patch {
            patch(&proposals).warn(self.beside_patch(&proposals))
        } else {
            Output::text(report::to_text(&proposals, extras))
        };
        Ok(output.warn(report::warnings(&proposals)))
    }

    /// What a catalog or a fix has to say would otherwise go unseen behind the diff.
    fn beside_patch(&self, proposals: &Proposals) -> String {
        if self.from.is_empty() && self.fix.is_empty() {
            return String::new();
        }
        human::findings(proposals.invalid_descriptors()) + &report::remarks(proposals)
    }

    fn options(&self) -> Options {
        let limit = match usize::try_from(self.limit) {
            Ok(limit) if limit > 0 && !self.all => Some(limit),
            // A negative limit is no cap, as 0 is.
            _ => None,
        };
        let search = if self.drift_only {
            Search::Never
        } else if self.discover {
            Search::Always
        } else {
            Search::WhenDue
        };
        let from = match self.from.as_slice() {
            [] if self.interactive => &Origin::ALL,
            named => named,
        };
        Options {
            from: from.to_vec(),
            fixes: self.fix.clone(),
            interactive: self.interactive,
            limit,
            write_proposal: self.write_proposal,
            force: self.force,
            patch: self.patch,
            search,
            shadow: self.shadow,
            reindex: !self.no_reindex,
            deadline: None,
        }
    }
}

/// The diff alone goes to standard output, so that it can be piped.
fn patch(proposals: &Proposals) -> Output {
    if proposals.patch.is_empty() {
        let note = "nothing has moved and nothing is new, so there is no patch";
        return Output::default().warn(human::note(note));
    }
    let output = Output::bytes(proposals.patch.as_slice());
    let command = &proposals.apply_command;
    if command == "git apply" {
        return output;
    }
    let note = format!("from this folder, apply it with `{command}`");
    output.warn(human::note(&note))
}

#[derive(Serialize)]
struct ReindexJson<'a> {
    /// How many entries were indexed. Null when `--no-reindex` was given.
    indexed: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    project_id: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    store: Option<&'a str>,
}

fn skip_reindex(global: &Global) -> Output {
    let json = ReindexJson {
        indexed: None,
        project_id: None,
        store: None,
    };
    let note = human::note("--no-reindex was given, so nothing was indexed");
    Output::either(global.json, || json, String::new).warn(note)
}

fn reindex(global: &Global, with_meaning: bool) -> Result<Output> {
    let project = global.project()?;
    let registry = workspace::require_registry(&project)?;
    let id = project.id();
    let model = with_meaning.then(|| ModelFiles::load(Download::IfMissing));
    let store = index::reindex(&project, &registry, &id, model.transpose()?.as_ref())?;

    let output = if global.json {
        Output::json(&ReindexJson {
            indexed: Some(registry.entries.len()),
            project_id: Some(&id),
            store: Some(&store),
        })
    } else {
        let entries = count(registry.entries.len(), "entry");
        Output::text(format!(
            "{entries} indexed for project '{id}' in {store}.\n"
        ))
    };
    if Qdrant::configured().is_some() && project.shared_name().is_none() {
        return Ok(output.warn(human::warning(&format!(
            "'{id}' is only this folder's name, and projects with one id replace each other's \
             entries; set SOT_PROJECT_ID"
        ))));
    }
    Ok(output)
}
