//! What people already wrote about a candidate, outside any catalog: CODEOWNERS, its manifest and
//! its README. It becomes an offer if `--from` names it, and is otherwise only a hint.

use serde_json::Value as Json;

use super::new_entry::{Judgement, NewEntry, Offer};
use crate::core::path::RepoPath;
use crate::core::source::Source;
use crate::core::text::{self, one_line};
use crate::core::wording::{count, some_of};
use crate::discover::Candidate;
use crate::drift::ownership::Ownership;
use crate::evidence::digest::{Scope, Target};
use crate::repo::disk::ReadError;
use crate::syntax::{readme, yaml};

const MAX_DESCRIPTION: usize = 240;
/// Each manifest, with the ways to whoever looks after its package. Maintainers come first, since
/// an author may be long gone.
const MAINTAINERS: [(&str, &[&str]); 5] = [
    ("package.json", &["/maintainers/0", "/author"]),
    ("composer.json", &["/authors/0"]),
    ("Cargo.toml", &["/package/authors/0"]),
    (
        "pyproject.toml",
        &[
            "/project/maintainers/0",
            "/project/authors/0",
            "/tool/poetry/maintainers/0",
            "/tool/poetry/authors/0",
        ],
    ),
    ("Chart.yaml", &["/maintainers/0"]),
];

/// Where `--from` may copy from.
#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Origin {
    /// Every entity of the Backstage descriptors in this project
    Backstage,
    /// Owners
    Codeowners,
    /// Kinds, descriptions and maintainers, from manifests and READMEs
    Manifest,
}

impl Origin {
    pub const ALL: [Self; 3] = [Self::Backstage, Self::Codeowners, Self::Manifest];
}

pub(super) struct Writings<'s> {
    scope: &'s Scope<'s>,
    code_owners: Result<Option<Ownership<'s>>, (&'static str, ReadError)>,
}

impl<'s> Writings<'s> {
    pub fn of(scope: &'s Scope<'s>) -> Self {
        Self {
            scope,
            code_owners: Ownership::find(scope),
        }
    }

    pub fn ownership(&self) -> Option<&Ownership<'s>> {
        self.code_owners.as_ref().ok()?.as_ref()
    }

    pub fn offer_code_owners(&self, entry: &mut NewEntry, candidate: &Candidate) {
        if let Some(ownership) = self.ownership() {
            let owners = ownership.owners_of(&self.target_of(candidate));
            let offer = Offer::new(owners.join(" "), &ownership.file.source.name);
            entry.offer(Judgement::Owner, offer);
        }
    }

    pub fn offer_manifest(&self, entry: &mut NewEntry, candidate: &Candidate) {
        let manifest = self.manifest_of(candidate);
        if let Some(kind) = candidate.likely_kind() {
            entry.offer(Judgement::Kind, Offer::new(kind.as_str(), &manifest));
        }
        if let Some(description) = &candidate.description {
            entry.offer(
                Judgement::Description,
                Offer::new(shortened(description), &manifest),
            );
        }
        if let Some(offer) = self.opening_of_readme(&candidate.path) {
            entry.offer(Judgement::Description, offer);
        }
        if let Some(offer) = self.maintainer(&candidate.path) {
            entry.offer(Judgement::Owner, offer);
        }
    }

    /// What was not asked for is still shown, where nobody can mistake it for a decision.
    pub fn hint(&self, entry: &mut NewEntry, candidate: &Candidate, asked: &[Origin]) {
        if let Some(description) = &candidate.description
            && !asked.contains(&Origin::Manifest)
        {
            entry.hint("its manifest says", one_line(description, 200));
        }
        match &self.code_owners {
            Ok(Some(ownership)) if !asked.contains(&Origin::Codeowners) => {
                let owners = ownership.owners_of(&self.target_of(candidate));
                entry.hint("CODEOWNERS", owners.join(" "));
            }
            Ok(_) => {}
            Err((name, cause)) => {
                entry.hint(
                    "CODEOWNERS",
                    format!("unknown; `{name}` cannot be read: {cause}"),
                );
            }
        }
    }

    /// Such as "31 files: Dockerfile, src/ and 2 more".
    pub fn contents(&self, candidate: &Candidate) -> String {
        let target = self.target_of(candidate);
        let (Target::Folder(base) | Target::Matches(base, _)) = &target else {
            return String::new();
        };
        let files = self.scope.files_in(&target);
        let below = files.iter().filter_map(|file| file.path.below(base));
        let mut names: Vec<&str> = below
            .filter_map(|path| path.split_inclusive('/').next())
            .collect();
        names.dedup();
        names.sort_by_key(|name| (name.starts_with('.'), !name.ends_with('/')));
        format!("{}: {}", count(files.len(), "file"), some_of(names, 5))
    }

    /// The file that declares it, or else the sign by which it was found.
    pub fn manifest_of(&self, candidate: &Candidate) -> String {
        let manifest = candidate.path.child(&candidate.inferred_from);
        if self.scope.snapshot.file(&manifest).is_some() {
            return manifest.to_string();
        }
        format!("its content ({})", candidate.inferred_from)
    }

    fn target_of(&self, candidate: &Candidate) -> Target<'s> {
        self.scope.resolve(&self.scope.parse(&candidate.location()))
    }

    fn opening_of_readme(&self, folder: &RepoPath) -> Option<Offer> {
        let (path, text) = readme::NAMES
            .iter()
            .find_map(|name| self.read(folder, name))?;
        let (opening, line) = readme::opening(Source::new("", text))?;
        Some(Offer::new(shortened(&opening), format!("{path}:{line}")))
    }

    fn maintainer(&self, folder: &RepoPath) -> Option<Offer> {
        MAINTAINERS.iter().find_map(|(name, pointers)| {
            let (path, text) = self.read(folder, name)?;
            let manifest: Json = match path.extension() {
                "toml" => toml::from_str(&text).ok()?,
                "json" => serde_json::from_str(&text).ok()?,
                _ => yaml::parse(&text).root?.to_json(&[]),
            };
            let mut people = pointers.iter().filter_map(|own| manifest.pointer(own));
            Some(Offer::new(people.find_map(address_or_name)?, path.as_str()))
        })
    }

    fn read(&self, folder: &RepoPath, name: &str) -> Option<(RepoPath, String)> {
        let snapshot = self.scope.snapshot;
        let file = snapshot.file(&folder.child(name))?;
        let bytes = snapshot.read_through_links(&file.path).ok()?;
        Some((file.path.clone(), text::decode(&bytes)))
    }
}

/// A person is `{name, email}` or `Name <email> (url)`. A forge knows an address, and not a name.
fn address_or_name(person: &Json) -> Option<&str> {
    let Some(text) = person.as_str() else {
        return person["email"].as_str().or(person["name"].as_str());
    };
    let address = text.split(['<', '>']).nth(1);
    address.or(text.split('(').next()).map(str::trim)
}

/// On one line, and cut after a whole sentence if it is long.
fn shortened(description: &str) -> String {
    // A contract's description is often a page of Markdown, or of HTML.
    let has_markup = description.contains("</") || description.contains("](");
    let opening = has_markup.then(|| readme::opening(Source::new("", description.into())));
    let plain = opening.flatten().map(|(text, _)| text);
    let line = one_line(plain.as_deref().unwrap_or(description), MAX_DESCRIPTION);
    match line.rfind(". ").filter(|_| line.ends_with('…')) {
        Some(end) => line[..=end].to_owned(),
        None => line,
    }
}
