//! Finds a project's descriptors, follows their Locations, and reads every entity.

use std::collections::VecDeque;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use memchr::memmem;
use rayon::prelude::*;

use super::entity::Entity;
use super::reference::EntityRef;
use super::targets::{Target, Targets};
use super::validate;
use crate::core::check::Check;
use crate::core::finding::{Finding, FindingKind};
use crate::core::path::RepoPath;
use crate::core::source::{Place, Source};
use crate::core::wording::is_one_of;
use crate::evidence::location::{Glob, has_wildcard};
use crate::repo::snapshot::{File, Snapshot};
use crate::syntax::yaml::{self, Node, Problem, Value};

/// A descriptor below one of these describes no real part, unless a Location names it.
const MAKE_BELIEVE: &str = "test tests __tests__ testdata fixtures __fixtures__ mocks __mocks__ \
    example examples template templates skeleton node_modules vendor third_party";
/// How much of a file is searched for the sign of a descriptor.
const SNIFFED_BYTES: u64 = 4096;

#[derive(Default)]
pub struct Catalog {
    /// In the order in which they were reached. Locations are not among them.
    pub entities: Vec<Entity>,
    /// Each one's subject is its entity's reference, or else its file.
    pub findings: Vec<Finding>,
    pub unmapped: Vec<Unmapped>,
    positions: HashMap<EntityRef, usize>,
    files: HashSet<RepoPath>,
}

/// Something that the catalog says and no entry does.
#[derive(Clone)]
pub struct Unmapped {
    pub what: String,
    pub place: Place,
    /// Alike ones are told together, so this names nothing.
    pub reason: &'static str,
}

impl Catalog {
    pub fn read(snapshot: &Snapshot<'_>) -> Self {
        let targets = Targets::new(snapshot);
        let mut catalog = Self::default();
        let mut waiting = VecDeque::from(first_files(snapshot));
        while let Some(path) = waiting.pop_front() {
            if !catalog.files.insert(path.clone()) {
                continue;
            }
            for entity in catalog.read_file(snapshot, &path) {
                if entity.kind() == "location" {
                    waiting.extend(catalog.follow(&entity, &targets, snapshot));
                } else {
                    catalog.add(entity);
                }
            }
        }
        catalog
    }

    pub fn find(&self, reference: &EntityRef) -> Option<&Entity> {
        self.entities.get(*self.positions.get(reference)?)
    }

    /// The descriptors that were not read. Looking for them opens every YAML file.
    pub fn unreached(&self, snapshot: &Snapshot<'_>) -> Vec<Unmapped> {
        let mut paths = descriptors_by_content(snapshot);
        paths.retain(|path| !self.files.contains(path));
        let unmapped = paths.into_iter().map(|path| Unmapped {
            what: path.to_string(),
            place: Place::file(path.as_str()),
            reason: "no Location names the file, and it is no `catalog-info` outside tests and \
                     examples",
        });
        unmapped.collect()
    }

    fn read_file(&mut self, snapshot: &Snapshot<'_>, path: &RepoPath) -> Vec<Entity> {
        let source = match snapshot.read_through_links(path) {
            Ok(bytes) => Arc::new(Source::decode(path.as_str(), &bytes)),
            Err(cause) => {
                let detail = format!("the descriptor `{path}` cannot be read: {cause}");
                let finding = Finding::warning(Check::R4, path.as_str(), detail)
                    .kind(FindingKind::BadDescriptor)
                    .at(Place::file(path.as_str()))
                    .help(cause.remedy().unwrap_or("make it a readable file"));
                self.findings.push(finding);
                return Vec::new();
            }
        };
        let (mut documents, problems) =
            yaml::documents(&source.text).unwrap_or_else(|problem| (Vec::new(), vec![problem]));
        self.report(path.as_str(), &source, problems);

        // A file may end with `---`.
        documents.retain(|document| !matches!(document.value, Value::Null));
        let mut entities = Vec::new();
        for document in documents {
            let problems = validate::problems(&document);
            let entity = Entity::new(Arc::clone(&source), document);
            let subject = match &entity {
                Some(entity) => entity.reference.to_string(),
                None => path.to_string(),
            };
            self.report(&subject, &source, problems);
            entities.extend(entity);
        }
        entities
    }

    fn add(&mut self, entity: Entity) {
        if let Some(first) = self.find(&entity.reference) {
            let subject = entity.reference.to_string();
            let message = format!("`{subject}` is also declared in {}", first.source.name);
            let name = entity.metadata("name").unwrap_or(&entity.node);
            let problem = Problem::new(name.span.clone(), message, "rename one of the two");
            self.report(&subject, &entity.source, [problem]);
            self.unmapped.push(Unmapped {
                what: subject,
                place: entity.place(),
                reason: "an earlier entity has its name",
            });
            return;
        }
        let position = self.entities.len();
        self.positions.insert(entity.reference.clone(), position);
        self.entities.push(entity);
    }

    /// The files that a Location names.
    fn follow(
        &mut self,
        location: &Entity,
        targets: &Targets<'_>,
        snapshot: &Snapshot<'_>,
    ) -> Vec<RepoPath> {
        let listed = location.spec("targets").map_or(&[][..], Node::items);
        let is_optional = location.spec_text("presence") == Some("optional");
        let mut files = Vec::new();
        for node in location.spec("target").into_iter().chain(listed) {
            let typed = node.text().unwrap_or_default();
            let Target::Path(path) = targets.resolve(&location.file(), typed) else {
                self.unmapped.push(Unmapped {
                    what: typed.to_owned(),
                    place: location.place_of(node),
                    reason: "a Location leads out of this project",
                });
                continue;
            };
            let found = files_named(snapshot, path);
            if found.is_empty() && !is_optional {
                let message = format!("the Location names `{typed}`, which is no file");
                let help = "correct the target, or remove it";
                let problem = Problem::new(node.span.clone(), message, help);
                self.report(&location.source.name, &location.source, [problem]);
            }
            files.extend(found);
        }
        files
    }

    fn report(
        &mut self,
        subject: &str,
        source: &Source,
        problems: impl IntoIterator<Item = Problem>,
    ) {
        for problem in problems {
            let detail = format!("the descriptor is invalid: {}", problem.message);
            let finding = Finding::warning(Check::R4, subject, detail)
                .kind(FindingKind::BadDescriptor)
                .at(source.place(problem.span))
                .cause(problem.message)
                .help(problem.help);
            self.findings.push(finding);
        }
    }
}

/// Backstage is told of its first files outside the repository, so they are known by their usual
/// names. A project that has none of those may have used any.
fn first_files(snapshot: &Snapshot<'_>) -> Vec<RepoPath> {
    let paths = snapshot.files().iter().map(|file| &file.path);
    let mut first: Vec<RepoPath> = paths.filter(|path| has_usual_name(path)).cloned().collect();
    first.retain(is_real);
    if first.is_empty() {
        first = descriptors_by_content(snapshot);
        first.retain(is_real);
    }
    first.sort_by_key(|path| path.segments().count());
    first
}

fn has_usual_name(path: &RepoPath) -> bool {
    is_yaml(path) && (path.name().contains("catalog-info") || path.contains(".backstage/"))
}

fn is_yaml(path: &RepoPath) -> bool {
    path.ends_with(".yaml") || path.ends_with(".yml")
}

fn is_real(path: &RepoPath) -> bool {
    !path.segments().any(|name| is_one_of(MAKE_BELIEVE, name))
}

fn descriptors_by_content(snapshot: &Snapshot<'_>) -> Vec<RepoPath> {
    let files = snapshot.files().par_iter();
    files
        .filter(|file| is_yaml(&file.path) && looks_like_descriptor(snapshot, file))
        .map(|file| file.path.clone())
        .collect()
}

/// A contract may show an entity as an example, but not at the start of a line.
fn looks_like_descriptor(snapshot: &Snapshot<'_>, file: &File) -> bool {
    let start = snapshot.start_of(file, SNIFFED_BYTES).unwrap_or_default();
    let start = start.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&start);
    let mut lines = start.split(|&byte| byte == b'\n');
    lines.any(|line| {
        line.starts_with(b"apiVersion") && memmem::find(line, b"backstage.io/").is_some()
    })
}

fn files_named(snapshot: &Snapshot<'_>, path: RepoPath) -> Vec<RepoPath> {
    if snapshot.file(&path).is_some() {
        return vec![path];
    }
    let Some(glob) = has_wildcard(&path).then(|| Glob::new(path)).flatten() else {
        return Vec::new();
    };
    let paths = snapshot.below(&glob.base).iter().map(|file| &file.path);
    paths
        .filter(|path| is_yaml(path) && glob.covers(path))
        .cloned()
        .collect()
}
