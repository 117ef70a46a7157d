//! Where each entity's truth lives. No two entries may share a place, though entities often do.

use foldhash::HashMap;

use crate::backstage::annotations::SOURCE_LOCATION;
use crate::backstage::{Entity, Target, Targets};
use crate::core::only::only;
use crate::core::path::RepoPath;
use crate::core::wording::is_one_of;
use crate::discover::{Candidate, Role};
use crate::evidence::digest::{self, Scope};
use crate::syntax::yaml::Node;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Home {
    Folder(RepoPath),
    File(RepoPath),
    Url(String),
    /// The anchor of an API's definition, which its descriptor spells out.
    Definition(String),
    /// The anchor of the entity itself, which has no code of its own.
    Descriptor(String),
}

impl Home {
    pub fn location(&self) -> String {
        match self {
            Self::Folder(path) => path.as_folder(),
            Self::File(path) => path.to_string(),
            Self::Url(text) | Self::Definition(text) | Self::Descriptor(text) => text.clone(),
        }
    }

    pub fn path(&self) -> Option<&RepoPath> {
        match self {
            Self::Folder(path) | Self::File(path) => Some(path),
            _ => None,
        }
    }
}

/// A different home for each entity, in their order.
pub(super) fn of(entities: &[&Entity], scope: &Scope<'_>, candidates: &[Candidate]) -> Vec<Home> {
    let targets = Targets::new(scope.snapshot);
    let mut by_name: HashMap<String, Vec<&RepoPath>> = HashMap::default();
    for candidate in candidates.iter().filter(|own| !own.is_file) {
        let name = candidate.path.name().to_lowercase();
        by_name.entry(name).or_default().push(&candidate.path);
    }
    let mut per_folder: HashMap<RepoPath, usize> = HashMap::default();
    for entity in entities.iter().filter(|own| own.kind() != "api") {
        *per_folder.entry(folder_of(entity)).or_default() += 1;
    }

    let mut wishes = Vec::new();
    for entity in entities {
        let folder = folder_of(entity);
        let namesakes = by_name.get(&entity.reference.name).map(Vec::as_slice);
        let wish = match (stated(entity, scope, &targets), namesakes) {
            (Some(home), _) => home,
            // One folder may hold the descriptors of components that are elsewhere.
            (None, Some([path]))
                if per_folder.get(&folder) > Some(&1) || is_catalog(&folder, candidates) =>
            {
                Home::Folder((*path).clone())
            }
            (None, _) if is_catalog(&folder, candidates) => in_descriptor(entity, scope),
            (None, _) => Home::Folder(folder),
        };
        wishes.push(wish);
    }

    let mut rivals: HashMap<&Home, Vec<&Entity>> = HashMap::default();
    for (entity, wish) in entities.iter().zip(&wishes) {
        rivals.entry(wish).or_default().push(entity);
    }
    let winners: HashMap<&Home, &Entity> = rivals
        .iter()
        .filter_map(|(&home, rivals)| Some((home, winner(home, rivals)?)))
        .collect();
    let homes = entities
        .iter()
        .zip(&wishes)
        .map(|(entity, wish)| match winners.get(wish) {
            Some(winner) if winner.reference == entity.reference => wish.clone(),
            _ => in_descriptor(entity, scope),
        });
    homes.collect()
}

/// The place that the entity names itself.
fn stated(entity: &Entity, scope: &Scope<'_>, targets: &Targets<'_>) -> Option<Home> {
    let is_api = entity.kind() == "api";
    let Some(pointer) = pointer_of(entity) else {
        return is_api.then(|| in_descriptor(entity, scope));
    };
    Some(match targets.resolve(&entity.file(), pointer.text()?) {
        Target::Url(url) => Home::Url(url),
        Target::Path(path) if scope.snapshot.file(&path).is_some() => Home::File(path),
        Target::Path(path) if targets.exists(&path) => Home::Folder(path),
        Target::Path(_) | Target::Outside if is_api => in_descriptor(entity, scope),
        Target::Path(_) | Target::Outside => return None,
    })
}

/// An API's `definition: {$text: PATH}`, or any other entity's source location.
pub(super) fn pointer_of(entity: &Entity) -> Option<&Node> {
    if entity.kind() != "api" {
        return entity.annotation(SOURCE_LOCATION);
    }
    let (placeholder, value) = entity.spec("definition")?.pairs().first()?;
    placeholder.text()?.starts_with('$').then_some(value)
}

/// A descriptor describes the folder that it is in, or that its `.backstage` folder is in.
fn folder_of(entity: &Entity) -> RepoPath {
    let folder = entity.file().parent();
    if folder.name() == ".backstage" {
        folder.parent()
    } else {
        folder
    }
}

/// A folder that is named for its descriptors is no sign of where their code is, unless it is a
/// package: Backstage itself is often in `backstage/`.
fn is_catalog(folder: &RepoPath, candidates: &[Candidate]) -> bool {
    let is_package = |own: &Candidate| own.role == Role::Package && own.path == *folder;
    is_one_of("backstage catalog entities catalog-info", folder)
        && !candidates.iter().any(is_package)
}

/// Which of the entities that wish for one place has it. Among equals, none does.
fn winner<'e>(home: &Home, rivals: &[&'e Entity]) -> Option<&'e Entity> {
    if let [only] = rivals {
        return Some(only);
    }
    let mut components = rivals.to_vec();
    components.retain(|own| own.kind() == "component");
    let is_part_of = |part: &Entity, whole: &Entity| {
        let wholes = part.related("subcomponentOf", "component");
        wholes.iter().any(|own| own.target == whole.reference)
    };
    let innermost = sole(&components, |own| {
        !components.iter().any(|other| is_part_of(other, own))
    });
    let outermost = || {
        sole(&components, |own| {
            !components.iter().any(|other| is_part_of(own, other))
        })
    };
    let folder_name = home.path().map(|path| path.name().to_lowercase());
    let namesake = || {
        sole(&components, |own| {
            Some(&own.reference.name) == folder_name.as_ref()
        })
    };
    innermost.or_else(outermost).or_else(namesake)
}

fn sole<'e>(entities: &[&'e Entity], fits: impl Fn(&Entity) -> bool) -> Option<&'e Entity> {
    only(entities.iter().copied().filter(|own| fits(own)))
}

/// The entity's own part of its descriptor.
pub(super) fn in_descriptor(entity: &Entity, scope: &Scope<'_>) -> Home {
    let has_definition = entity.spec_text("definition").is_some();
    let key = if has_definition {
        "spec.definition"
    } else {
        "metadata"
    };
    let file = entity.file();
    let kind = entity.node.text_of("kind").unwrap_or_default();
    let name = entity.name();
    let namespace = entity.metadata("namespace").and_then(Node::text);
    let usual = format!("{file}#{kind}/{name}:{key}");
    // A name that two namespaces of one file share needs its namespace.
    let qualified = namespace.map(|namespace| format!("{file}#{kind}/{namespace}/{name}:{key}"));
    let resolves = |anchor: &String| {
        matches!(
            scope.resolve(&scope.parse(anchor)),
            digest::Target::Part(..)
        )
    };
    let anchor = qualified.filter(resolves).unwrap_or(usual);
    if has_definition {
        Home::Definition(anchor)
    } else {
        Home::Descriptor(anchor)
    }
}
