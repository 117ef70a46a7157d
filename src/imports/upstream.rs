//! Reads the entries of another repository, from a checkout or from a fetched copy.

use std::collections::BTreeMap;
use std::time::Duration;

use rayon::prelude::*;

use crate::core::path::RepoPath;
use crate::core::wording::{count, did_you_mean};
use crate::evidence::digest::{Digest, DigestError, Marks, Scope, Target};
use crate::registry::workspace::Workspace;
use crate::registry::{Entry, Import, Registry, Relation};
use crate::repo::env;
use crate::repo::fetch::Remote;
use crate::repo::others::OtherRepositories;
use crate::repo::progress::Progress;
use crate::repo::project::{Project, REGISTRY};
use crate::repo::snapshot::View;

const MINUTE: u64 = 60;
const HOUR: u64 = 60 * MINUTE;
const DAY: u64 = 24 * HOUR;

/// Why each import could not be fetched, by its name.
pub type FetchErrors = BTreeMap<String, String>;

pub struct Upstream {
    /// How old it is, if it is a fetched copy.
    pub age: Option<Duration>,
    pub commit: Option<String>,
    /// Only those that were asked for.
    pub entries: BTreeMap<String, Found>,
}

/// Why an import was not read, and what to do.
#[derive(Clone)]
pub struct Unread {
    pub cause: String,
    pub help: String,
}

pub enum Found {
    /// With a suggestion.
    NoSuchId(Option<String>),
    Entry(Box<UpstreamEntry>),
}

pub struct UpstreamEntry {
    pub owner: Option<String>,
    pub location: String,
    pub content: Content,
    /// A superseded entry is still compared, or retiring it would hide whatever else became of it.
    pub is_superseded: bool,
    pub successor: Option<String>,
}

pub enum Content {
    Listed(Version),
    /// Its own repository checks it only by its age, so it has no version.
    Unversioned,
    /// Its location is there, with no item of an interface in it.
    Emptied,
    Gone,
    Unreadable(String),
}

pub struct Version {
    pub strategy: &'static str,
    pub digest: Digest,
    pub marks: Marks,
}

/// Fetches the imports that live entries refer to and that have no checkout, if that is allowed.
pub fn fetch_all(registry: &Registry, others: &OtherRepositories) -> FetchErrors {
    let mut wanted: Vec<&Import> = wanted_ids(registry.live(), registry)
        .into_values()
        .map(|(import, _)| import)
        .collect();
    wanted.retain(|import| others.fetch && others.checkout(&import.name).is_none());
    if wanted.is_empty() {
        return FetchErrors::new();
    }
    let progress = Progress::new("fetching imports", wanted.len());
    let failed = wanted.par_iter().filter_map(|import| {
        // An address that is refused is reported when the import is read.
        let fetched = address_of(import).ok()?.fetch();
        progress.advance(1);
        Some((import.name.clone(), fetched.err()?))
    });
    failed.collect()
}

/// Each import that these entries refer to, by its name, with the ids that they name in it.
pub(super) fn wanted_ids<'r>(
    entries: impl Iterator<Item = &'r Entry>,
    registry: &'r Registry,
) -> BTreeMap<&'r str, (&'r Import, Vec<&'r str>)> {
    let mut wanted = BTreeMap::new();
    for entry in entries.filter(|_| !registry.settings.imports.is_empty()) {
        let needs = entry.needs().into_iter();
        for (import, id) in needs.filter_map(|(_, own)| registry.foreign(&own.value)) {
            let (_, ids) = wanted
                .entry(import.name.as_str())
                .or_insert((import, Vec::new()));
            if !ids.contains(&id) {
                ids.push(id);
            }
        }
    }
    wanted
}

impl Upstream {
    pub(super) fn read(
        import: &Import,
        ids: &[&str],
        others: &OtherRepositories,
    ) -> Result<Self, Unread> {
        let name = &import.name;
        let folder = RepoPath::parse(import.path.as_deref().unwrap_or_default());
        let folder = folder.filter(|path| {
            path.segments()
                .all(|name| !name.eq_ignore_ascii_case(".git"))
        });
        let folder =
            folder.ok_or_else(|| Unread::misdeclared("its `path` leads out of its repository"))?;
        if let Some(checkout) = others.checkout(name) {
            let help = format!("point --repo {name}=PATH at a checkout of it");
            let project = Project::other_at(checkout, &folder).map_err(|error| error.message);
            let read = project.and_then(|project| Self::of(&project, View::WorkTree, ids));
            return read.map_err(|cause| Unread { cause, help });
        }
        let address = address_of(import).map_err(Unread::misdeclared)?;
        let copy = address.copy().ok_or_else(|| Unread {
            cause: "it has not been fetched".into(),
            help: format!("add --fetch, or say where it is checked out with --repo {name}=PATH"),
        })?;
        let view = View::Commit(copy.commit.clone());
        match copy
            .project(&folder)
            .and_then(|project| Self::of(&project, view, ids))
        {
            Ok(upstream) => Ok(Self {
                age: Some(copy.age),
                ..upstream
            }),
            Err(cause) => Err(Unread {
                cause: format!("{cause}, in the copy {}", fetched_when(copy.age)),
                help: "check its `url`, `ref` and `path`, then add --fetch".into(),
            }),
        }
    }

    fn of(project: &Project, view: View, ids: &[&str]) -> Result<Self, String> {
        let Workspace { snapshot, registry } =
            Workspace::open(project, view).map_err(|error| error.message)?;
        let registry = match registry {
            Ok(Some(registry)) if registry.has_entries_key() => registry,
            Ok(None) => return Err(format!("it has no {REGISTRY}")),
            Ok(Some(_)) => return Err("its registry has no `entries`".into()),
            Err(invalid) => {
                let first = invalid.0.first().map_or("", |finding| &finding.detail);
                return Err(format!("its registry cannot be read: {first}"));
            }
        };
        let scope = registry.scope(&snapshot);
        let commit = snapshot.commit().map(str::to_owned);
        Ok(Self {
            age: None,
            commit,
            entries: ids
                .iter()
                .map(|&id| (id.to_owned(), find(&registry, &scope, id)))
                .collect(),
        })
    }
}

impl Unread {
    fn misdeclared(cause: impl Into<String>) -> Self {
        Self {
            cause: cause.into(),
            help: "correct it under `imports`".into(),
        }
    }
}

fn address_of(import: &Import) -> Result<Remote<'_>, String> {
    Remote::new(&import.url, import.git_ref.as_deref())
}

fn find(registry: &Registry, scope: &Scope<'_>, id: &str) -> Found {
    let Some(entry) = registry.find(id) else {
        return Found::NoSuchId(did_you_mean(id, registry.live().filter_map(Entry::id)));
    };
    let successor = entry.related(Relation::SupersededBy).next();
    Found::Entry(Box::new(UpstreamEntry {
        is_superseded: entry.is_superseded(),
        successor: successor.map(|id| id.value.clone()),
        owner: entry.owner().map(str::to_owned),
        location: entry.location().unwrap_or_default().to_owned(),
        content: content_of(registry, scope, entry),
    }))
}

/// What counts of an entry is what its own registry says, whether or not it is confirmed there.
fn content_of(registry: &Registry, scope: &Scope<'_>, entry: &Entry) -> Content {
    let Some(location) = entry.location() else {
        return Content::Unreadable("it has no location".into());
    };
    let target = scope.resolve(&scope.parse(location));
    let recipe = registry.recipe(entry, &target);
    match &target {
        Target::Missing => return Content::Gone,
        Target::NoSuchPart(miss) if miss.unparsed => return Content::Unreadable(miss.to_string()),
        Target::NoSuchPart(_) => return Content::Gone,
        Target::Opaque(error) => return Content::Unreadable(error.to_string()),
        _ if !recipe.has_digest() => return Content::Unversioned,
        _ => {}
    }
    let Some(subject) = scope.subject(&target, &recipe) else {
        return Content::Unreadable("its location leads outside its project".into());
    };
    scope.prepare([&subject].into_iter(), &env::interactive_budget());
    match scope
        .digest(&subject)
        .and_then(|digest| Ok((digest, scope.marks(&subject)?)))
    {
        Ok((digest, marks)) => Content::Listed(Version {
            strategy: recipe.strategy.name(),
            digest,
            marks,
        }),
        Err(DigestError::NoItems) => Content::Emptied,
        Err(error) => Content::Unreadable(error.to_string()),
    }
}

/// A slip in `--repo NAME=PATH` must not let an old copy answer in the checkout's place. Any other
/// unknown name may be one of a vault's.
pub(super) fn misspelt(
    import: &Import,
    registry: &Registry,
    others: &OtherRepositories,
) -> Option<Unread> {
    let name = import.name.as_str();
    if others.checkout(name).is_some() {
        return None;
    }
    let imports = &registry.settings.imports;
    let typed = others.checkouts.iter().map(|(typed, _)| typed);
    let mut unknown = typed.filter(|typed| imports.iter().all(|own| own.name != **typed));
    unknown.find_map(|typed| {
        Some(Unread {
            cause: format!("--repo names `{typed}`, which is no import"),
            help: did_you_mean(typed, [name])?,
        })
    })
}

/// Such as "fetched 3 days ago".
pub(super) fn fetched_when(age: Duration) -> String {
    let units = [(DAY, "day"), (HOUR, "hour"), (MINUTE, "minute")];
    match units
        .into_iter()
        .find(|(length, _)| age.as_secs() >= *length)
    {
        Some((length, unit)) => format!(
            "fetched {} ago",
            count((age.as_secs() / length) as usize, unit)
        ),
        None => "fetched just now".into(),
    }
}
