//! The export: everything that a catalog knows, as plain data.
//!
//! Other runs and other programs read it, so within one format a key is never removed and never
//! changes its meaning. The doc comments here are the descriptions in its JSON Schema. Dates are
//! `YYYY-MM-DD`, which sorts as text.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::path::Path;

use foldhash::HashSet;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::core::date;
use crate::core::error::{Error, ErrorCode, Result};
use crate::core::interface_change::ItemChange;
use crate::repo::disk;

pub const FORMAT: u64 = 1;

/// What `sot catalog export` writes, and what `sot catalog` reads as a source.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[schemars(title = "sot catalog export")]
pub struct Export {
    /// The version of this format. A reader ignores the keys that it does not know.
    #[schemars(extend("const" = FORMAT))]
    pub format: u64,
    /// In order of name.
    pub projects: Vec<Project>,
    /// In order of project and id.
    pub entries: Vec<Entry>,
    /// The sources that could not be read.
    #[serde(default)]
    pub left_out: Vec<LeftOut>,
}

/// One registry, with the repository that it is in.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Project {
    /// Unique in the export. It has no colon.
    pub name: String,
    /// The repository's page on its forge.
    pub url: Option<String>,
    /// The project's folder in the repository. It is empty at the top.
    #[serde(default)]
    pub folder: String,
    /// The commit that was checked out.
    pub commit: Option<String>,
    /// The day on which its entries were compared with their confirmations.
    pub checked_on: String,
    pub coverage: Coverage,
    /// The other repositories that its registry names.
    #[serde(default)]
    pub imports: Vec<Import>,
    #[serde(default)]
    pub stale_references: Vec<StaleReference>,
    /// What could not be read or checked.
    #[serde(default)]
    pub warnings: Vec<String>,
}

/// Numbers of files.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Coverage {
    pub files: u32,
    /// By an entry.
    pub covered: u32,
    /// By an entry or a CODEOWNERS rule.
    pub owned: u32,
    #[serde(default)]
    pub owners: Vec<OwnerFiles>,
}

/// What one owner has of a project.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct OwnerFiles {
    pub owner: String,
    pub files: u32,
    /// How many of those files it has by an entry of its own.
    pub covered: u32,
}

/// One key of a registry's `imports`.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Import {
    pub name: String,
    /// The repository's page on its forge. One on a local disk has none.
    pub url: Option<String>,
    /// The project's folder in that repository. It is empty at the top.
    #[serde(default)]
    pub folder: String,
}

/// A link, path or name on a page, which the repository no longer has.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct StaleReference {
    /// `link-broken`, `path-gone` or `name-gone`.
    pub check: String,
    pub file: String,
    pub line: usize,
    /// That line on the forge.
    pub url: Option<String>,
    /// As the page spells it.
    pub reference: String,
    pub detail: String,
    pub replacement: Option<String>,
    #[serde(default)]
    pub owners: Vec<String>,
}

/// One entry of a registry, and how it stands.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Entry {
    /// The `name` of one of `projects`.
    pub project: String,
    pub id: String,
    pub kind: Option<String>,
    /// Its `sot_location`.
    pub location: Option<String>,
    /// The location on the forge.
    pub source_url: Option<String>,
    /// As the registry spells it.
    pub owner: Option<String>,
    /// Each single owner, by the name that the registry's `owners` gives it.
    #[serde(default)]
    pub owners: Vec<String>,
    pub description: Option<String>,
    /// `proposed`, `active` or `superseded`.
    pub status: Option<String>,
    #[serde(default)]
    pub tags: Vec<String>,
    pub state: State,
    /// Why it is in that state, unless it is current or retired.
    pub reason: Option<String>,
    /// The last day on which its review is in time.
    pub review_due: Option<String>,
    /// Whether that day had passed when this export was written.
    #[serde(default)]
    pub overdue: bool,
    pub confirmation: Option<Confirmation>,
    /// The files or interface items that differ from what was confirmed.
    #[serde(default)]
    pub changes: Vec<Change>,
    /// Set if an entry of another project has changed since this one was confirmed against it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub behind: Option<Behind>,
    /// The digest of what it holds now.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub digest: Option<String>,
    /// What it offers to others, if it is digested by its interface.
    #[serde(default)]
    pub interface: Vec<Item>,
    /// The pages that DOCOWNERS or a claim ties to its files.
    #[serde(default)]
    pub docs: Vec<Link>,
    /// Its `links`, and its keys that hold a URL.
    #[serde(default)]
    pub links: Vec<Link>,
    /// The entries that it names.
    #[serde(default)]
    pub relations: Vec<Relation>,
    /// The live entries that depend on it or are derived from it, each as `PROJECT:ID`.
    #[serde(default)]
    pub consumers: Vec<String>,
    /// Its other keys, as the registry has them.
    #[serde(default)]
    pub fields: BTreeMap<String, serde_json::Value>,
}

/// How an entry stands against its confirmation. No baseline of one machine counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum State {
    /// It is as it was confirmed, or is checked by its age alone.
    Current,
    /// It has changed since it was confirmed.
    Drifted,
    /// Its location is gone.
    Missing,
    /// Nobody has confirmed it, or it could not be compared.
    #[default]
    Unverified,
    /// It is superseded, and so is not checked.
    Retired,
}

/// Who last vouched for an entry, and why.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Confirmation {
    pub by: String,
    pub date: String,
    pub note: String,
}

/// One file or interface item that differs.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Change {
    /// `added`, `changed` or `removed`.
    pub change: String,
    pub name: String,
    /// An item's shape when it was confirmed.
    pub before: Option<String>,
    /// An item's shape now.
    pub after: Option<String>,
}

/// One item of an interface.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Item {
    /// Such as `POST /refunds` or `fn cart::pay`.
    pub name: String,
    /// Such as `(u8) -> u8`. It may be empty.
    #[serde(default)]
    pub shape: String,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Link {
    pub name: String,
    /// It may be any text that a registry holds. Check its scheme before you link to it.
    pub url: Option<String>,
}

/// One id under `depends_on`, `derived_from` or `superseded_by`.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Relation {
    /// Which of those keys it is under.
    pub relation: String,
    /// The `name` of one of the project's `imports`, if the entry is in another repository.
    pub import: Option<String>,
    pub id: String,
    /// The entry as `PROJECT:ID`, if the export has it.
    pub target: Option<String>,
    /// What an entry of another repository was when a person last confirmed this one against it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub confirmed: Option<ConfirmedTarget>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct ConfirmedTarget {
    pub date: String,
    pub digest: String,
    /// Whether it was a folder or a glob that is compared by its files, and so could merely grow.
    pub lists_files: bool,
    /// Its interface, if it was digested by that: each item's name, with a mark of its shape.
    pub items: Option<BTreeMap<String, String>>,
}

/// How the entries that one needs in other projects differ from what it was confirmed against.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Behind {
    pub reason: String,
    pub changes: Vec<Change>,
}

impl From<&ItemChange> for Change {
    fn from(item: &ItemChange) -> Self {
        Self {
            change: item.kind.to_string(),
            name: item.name.clone(),
            before: item.before.clone(),
            after: item.after.clone(),
        }
    }
}

/// A source that is not in the catalog.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct LeftOut {
    /// The name that it was given, or else the last part of its path.
    pub source: String,
    pub reason: String,
}

/// The one key that every format will have.
#[derive(Deserialize)]
struct Header {
    format: u64,
}

impl Export {
    /// Reads a file that `sot catalog export` wrote.
    pub fn read(path: &Path) -> Result<Self> {
        let name = path.display();
        let bytes = disk::read_named(path, disk::MAX_BYTES).map_err(|cause| {
            let hint = "name a checkout, or a file of `sot catalog export`";
            Error::new(ErrorCode::Io, format!("cannot read {name}: {cause}"), hint)
        })?;
        // A shell on Windows may have written it as UTF-16.
        let text = crate::core::text::decode(&bytes);
        let header: Header = serde_json::from_str(&text).map_err(|cause| damaged(path, cause))?;
        if header.format > FORMAT {
            let format = header.format;
            let message = format!("{name} is in format {format}, and this sot reads {FORMAT}");
            return Err(Error::new(ErrorCode::NewerFormat, message, "upgrade sot"));
        }
        let export: Self = serde_json::from_str(&text).map_err(|cause| damaged(path, cause))?;
        match export.flaw() {
            Some(flaw) => Err(damaged(path, flaw)),
            None => Ok(export),
        }
    }

    /// What is wrong with it that its types cannot rule out.
    fn flaw(&self) -> Option<String> {
        if self.format != FORMAT {
            return Some(format!("there is no format {}", self.format));
        }
        let mut names = HashSet::default();
        for Project { name, .. } in &self.projects {
            if !is_project_name(name) {
                return Some(format!("`{name}` cannot be the name of a project"));
            }
            names.insert(name);
        }
        let mut seen = HashSet::default();
        for entry in &self.entries {
            if !names.contains(&entry.project) {
                return Some(format!("it does not list the project of `{}`", entry.key()));
            }
            if !seen.insert((&entry.project, &entry.id)) {
                return Some(format!("it has `{}` twice", entry.key()));
            }
            // Such an entry would never be overdue.
            if let Some(due) = &entry.review_due
                && date::parse(due).is_none()
            {
                return Some(format!("`{due}` is not a date such as 2026-01-31"));
            }
        }
        None
    }

    pub fn schema() -> schemars::Schema {
        schemars::schema_for!(Self)
    }
}

impl Entry {
    /// Why it awaits its owner, with what changed. Its own drift comes before another's.
    pub fn cause(&self) -> (Option<&str>, &[Change]) {
        match &self.behind {
            Some(behind) if !matches!(self.state, State::Drifted | State::Missing) => {
                (Some(&behind.reason), &behind.changes)
            }
            _ => (self.reason.as_deref(), &self.changes),
        }
    }

    /// `PROJECT:ID`, by which the whole catalog knows it.
    pub fn key(&self) -> String {
        format!("{}:{}", self.project, self.id)
    }
}

impl Relation {
    /// As the registry spells it.
    pub fn written(&self) -> String {
        match &self.import {
            Some(import) => format!("{import}:{}", self.id),
            None => self.id.clone(),
        }
    }

    /// Whether it makes its entry a consumer of the other.
    pub fn consumes(&self) -> bool {
        self.relation != crate::registry::Relation::SupersededBy.as_str()
    }
}

/// An id may have a colon, so `PROJECT:ID` can be read only if the project's name has none.
pub(super) fn is_project_name(name: &str) -> bool {
    !name.trim().is_empty() && !name.contains(':')
}

fn damaged(path: &Path, cause: impl Display) -> Error {
    Error::new(
        ErrorCode::InvalidExport,
        format!("{} is not a catalog export: {cause}", path.display()),
        "write it again with `sot catalog export --format json`",
    )
}
