//! The tools. Each gives the JSON that the command of the same purpose prints.
//!
//! To add one, write a struct of its arguments, implement `Call`, and list it in `ALL`. An unknown
//! argument is refused: ignoring a misspelt `since` would answer another question.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value as Json;

use super::tool::{Call, Tool};
use crate::consult::{self, Filter};
use crate::core::check::Group;
use crate::core::error::Result;
use crate::core::source::Source;
use crate::documents::{self, Grounding};
use crate::output::{self, json};
use crate::registry::Registry;
use crate::registry::proposal::Proposal;
use crate::registry::workspace::{self, GateOptions};
use crate::repo::model::{Download, ModelFiles};
use crate::repo::project::Project;
use crate::review::{self, Selection};
use crate::{gate, propose, search};

const DEFAULT_SEARCH_LIMIT: usize = 10;

pub static ALL: [Tool; 10] = [
    Tool::of::<GetEntry>(),
    Tool::of::<ListEntries>(),
    Tool::of::<LookupPath>(),
    Tool::of::<Search>(),
    Tool::of::<Verify>(),
    Tool::of::<VerifyDocs>(),
    Tool::of::<VerifyRefs>(),
    Tool::of::<Review>(),
    Tool::of::<Drift>(),
    Tool::of::<Coverage>(),
];

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct GetEntry {
    /// An entry's id
    id: String,
}

impl Call for GetEntry {
    const NAME: &str = "get_entry";
    const DESCRIPTION: &str = "One registry entry by id: its location, owner and description.";

    fn answer(self, project: &Project) -> Result<Json> {
        let registry = workspace::require_registry(project)?;
        if let Some(entry) = registry.find(&self.id) {
            let interface = consult::interface_of(project, &registry, entry);
            return json::value(&output::consult::entry_json(entry, interface.as_ref()));
        }
        let error = consult::unknown_id(project, &registry, &self.id);
        json::value(&output::consult::miss_json(&self.id, &error))
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct ListEntries {
    /// Only entries with this owner
    owner: Option<String>,
    /// Only entries of this kind
    kind: Option<String>,
    /// Only entries with this tag
    tag: Option<String>,
}

impl Call for ListEntries {
    const NAME: &str = "list_entries";
    const DESCRIPTION: &str = "The registry's entries in brief.";

    fn answer(self, project: &Project) -> Result<Json> {
        let registry = workspace::require_registry(project)?;
        let filter = Filter {
            owner: self.owner,
            kind: self.kind,
            status: None,
            tags: Vec::from_iter(self.tag),
        };
        let listing = consult::list(&registry, &filter);
        json::value(&output::consult::list_json(&listing))
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct LookupPath {
    /// Paths, absolute or from the folder that you work in
    paths: Vec<PathBuf>,
}

impl Call for LookupPath {
    const NAME: &str = "lookup_path";
    const DESCRIPTION: &str =
        "The entries, owners, docs and claims that cover each path. Call it before editing a file.";

    fn answer(self, project: &Project) -> Result<Json> {
        // With no registry, CODEOWNERS and the history can still answer.
        let registry = workspace::registry_on_disk(project)?.unwrap_or_else(Registry::empty);
        let answers = consult::by_path(project, &registry, &self.paths)?;
        json::value(&output::consult::paths_json(&answers))
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Search {
    /// Words to look for
    query: String,
    /// The most results; 10 by default
    limit: Option<usize>,
    /// Also match by meaning. It fails unless a person has downloaded the model
    #[serde(default)]
    meaning: bool,
}

impl Call for Search {
    const NAME: &str = "search";
    const DESCRIPTION: &str = "Registry entries ranked by how well they match some words.";

    fn answer(self, project: &Project) -> Result<Json> {
        let registry = workspace::require_registry(project)?;
        // No tool uses the network.
        let model = self.meaning.then(|| ModelFiles::load(Download::Never));
        let query = search::Query {
            text: self.query,
            limit: self.limit.unwrap_or(DEFAULT_SEARCH_LIMIT),
            model: model.transpose()?,
        };
        let results = search::search(project, &registry, &query)?;
        json::value(&output::consult::hits_json(&results))
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Verify {
    /// Judge only what changed since the merge base with this git revision
    since: Option<String>,
    /// Read the index instead of the work tree
    #[serde(default)]
    staged: bool,
    /// YAML or JSON text with `entries` (and `replaces`) to check as if it were applied
    proposal: Option<String>,
}

impl Call for Verify {
    const NAME: &str = "verify";
    const DESCRIPTION: &str =
        "The verdict of the 16 registry checks. It runs no commands and uses no network.";

    fn answer(self, project: &Project) -> Result<Json> {
        let proposal = match self.proposal {
            Some(text) => Some(Proposal::parse(Source::new("proposal", text))?),
            None => None,
        };
        let options = gate::Options {
            gate: gate_options(self.since, self.staged),
            registry: gate::RegistryOptions {
                proposal,
                ..gate::RegistryOptions::default()
            },
            ..gate::Options::default()
        };
        let verdict = gate::verify(project, Group::Registry, &options)?;
        json::value(&json::verdict(&verdict))
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct VerifyDocs {
    /// Paths, absolute or from the folder that you work in
    #[serde(default)]
    paths: Vec<PathBuf>,
    /// Judge only what changed since the merge base with this git revision
    since: Option<String>,
    /// Read the index instead of the work tree
    #[serde(default)]
    staged: bool,
    /// Fail figures and quotations that could not be checked, as a gate would
    #[serde(default)]
    strict: bool,
    /// What grounds a vault's figures: `sentence` (the default) or `page`
    #[serde(default)]
    #[schemars(with = "String")]
    sources: Grounding,
}

impl Call for VerifyDocs {
    const NAME: &str = "verify_docs";
    const DESCRIPTION: &str =
        "The verdict on documents: doc drift, claims, figures and quotations.";

    fn answer(self, project: &Project) -> Result<Json> {
        let options = gate::Options {
            gate: gate_options(self.since, self.staged),
            documents: documents::Options {
                paths: project.resolve_all(&self.paths)?,
                strict: self.strict,
                sources: self.sources,
                ..documents::Options::default()
            },
            ..gate::Options::default()
        };
        let verdict = gate::verify(project, Group::Documents, &options)?;
        json::value(&json::verdict(&verdict))
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct VerifyRefs {
    /// Pages or folders, absolute or from the folder that you work in
    #[serde(default)]
    paths: Vec<PathBuf>,
    /// Judge only what changed since the merge base with this git revision
    since: Option<String>,
    /// Read the index instead of the work tree
    #[serde(default)]
    staged: bool,
}

impl Call for VerifyRefs {
    const NAME: &str = "verify_refs";
    const DESCRIPTION: &str = "The links, paths and names in docs that no longer exist, with their \
        new names. With `since: HEAD`, only those that your uncommitted edits broke.";

    fn answer(self, project: &Project) -> Result<Json> {
        let options = gate::Options {
            gate: gate_options(self.since, self.staged),
            documents: documents::Options {
                paths: project.resolve_all(&self.paths)?,
                ..documents::Options::default()
            },
            ..gate::Options::default()
        };
        let verdict = gate::verify(project, Group::References, &options)?;
        json::value(&json::verdict(&verdict))
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Review {
    /// Entry ids; by default, those that drifted
    #[serde(default)]
    ids: Vec<String>,
    /// Only entries with this owner
    owner: Option<String>,
    /// Judge only what changed since the merge base with this git revision
    since: Option<String>,
}

impl Call for Review {
    const NAME: &str = "review";
    const DESCRIPTION: &str =
        "Each drifted entry's description and owner, beside the diff since its baseline.";

    fn answer(self, project: &Project) -> Result<Json> {
        let selection = Selection {
            ids: self.ids,
            owner: self.owner,
            due: None,
        };
        let reviews = review::review(project, &since(self.since), &selection)?;
        json::value(&output::review::to_json(&reviews))
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Drift {
    /// Judge only what changed since the merge base with this git revision
    since: Option<String>,
}

impl Call for Drift {
    const NAME: &str = "drift";
    const DESCRIPTION: &str = "Which entries have drifted, moved or fallen due, and which files \
        changed. It records no baseline.";

    fn answer(self, project: &Project) -> Result<Json> {
        let found = propose::drift_only(project, &since(self.since))?;
        json::value(&output::proposals::drift_only(&found))
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Coverage {
    /// Of the owners, list only this one
    owner: Option<String>,
}

impl Call for Coverage {
    const NAME: &str = "coverage";
    const DESCRIPTION: &str = "How many files each owner has, what nobody owns, and the CODEOWNERS \
        rules that decide nothing. It needs no registry.";

    fn answer(self, project: &Project) -> Result<Json> {
        let registry = workspace::registry_on_disk(project)?.unwrap_or_else(Registry::empty);
        let mut coverage = consult::coverage::measure(project, &registry)?;
        if let Some(wanted) = &self.owner {
            let spellings = &registry.settings.owners;
            coverage
                .owners
                .retain(|share| spellings.same(&share.owner, wanted));
        }
        json::value(&coverage)
    }
}

fn since(revision: Option<String>) -> GateOptions {
    GateOptions {
        since: revision,
        ..GateOptions::default()
    }
}

fn gate_options(revision: Option<String>, staged: bool) -> GateOptions {
    GateOptions {
        staged,
        ..since(revision)
    }
}
