//! `--from backstage`: an entry for each component, API and resource of the catalog.
//!
//! `places` decides where each one's truth lives, `fields` copies what its descriptor says, and
//! `spellings` matches the catalog's owners with those of CODEOWNERS. What no entry can say is
//! listed as unmapped. An entity that `sot` itself wrote needs none of that, and goes through
//! `exported`.

mod exported;
mod fields;
mod places;
mod spellings;
mod unmapped;

use foldhash::{HashMap, HashSet};

use self::places::Home;
pub use self::spellings::Spelling;
use super::additions::is_format_1_2;
use super::dependencies::one_spelling;
use super::new_entry::{Judgement, NewEntry, Offer};
use super::patch::RegistryPatch;
use crate::backstage::{Catalog, Entity, EntityRef, agreement, annotations, vocabulary};
use crate::core::path::RepoPath;
use crate::discover::{Candidate, Confidence, Role};
use crate::evidence::digest::Strategy;
use crate::registry::workspace::ProjectState;
use crate::registry::{BoundaryType, Entry, Field};

pub const INFERRED_FROM: &str = "backstage";

pub(super) struct Import<'s> {
    now: ProjectState<'s>,
    catalog: &'s Catalog,
    /// The entities that become entries.
    new: Vec<(&'s Entity, Home)>,
    /// The same for those that `sot catalog export` wrote, which say where they are.
    exported: Vec<&'s Entity>,
    of_other_projects: Vec<&'s Entity>,
    /// The entities at whose place an entry already is, without saying that it stands for them.
    matched: Vec<(&'s Entity, &'s Entry)>,
    /// The position in `new` of the entity that has each path.
    by_path: HashMap<RepoPath, usize>,
    /// The location of every entity that has an entry, or will have.
    locations: HashMap<EntityRef, String>,
    /// For each entity, the others that say that it depends on them.
    needs_of: HashMap<EntityRef, Vec<&'s EntityRef>>,
}

impl<'s> Import<'s> {
    pub fn new(now: ProjectState<'s>, catalog: &'s Catalog) -> Self {
        let mut locations = HashMap::default();
        for entry in &now.registry.entries {
            locations.extend(agreement::entity_of(entry).zip(entry.location().map(Into::into)));
        }
        let mut needs_of: HashMap<EntityRef, Vec<&EntityRef>> = HashMap::default();
        for entity in &catalog.entities {
            for dependent in entity.related("dependencyOf", "component") {
                needs_of
                    .entry(dependent.target)
                    .or_default()
                    .push(&entity.reference);
            }
        }
        Self {
            now,
            catalog,
            new: Vec::new(),
            exported: Vec::new(),
            of_other_projects: Vec::new(),
            matched: Vec::new(),
            by_path: HashMap::default(),
            locations,
            needs_of,
        }
    }

    /// Finds each entity's place, and adds a candidate for each place that discovery did not find.
    pub fn place_entities(&mut self, candidates: &mut Vec<Candidate>) {
        let registry = self.now.registry;
        let mut registered = HashMap::default();
        for entry in &registry.entries {
            registered.extend(entry.location().map(|own| (one_spelling(own), entry)));
        }
        let entities = self.catalog.entities.iter();
        let (exported, entities): (Vec<&Entity>, Vec<&Entity>) = entities
            .filter(|own| vocabulary::is_registrable(own))
            .partition(|own| exported::location_of(own).is_some());
        self.place_exported(exported, candidates);
        // People's own entities must not take the place of one that was exported.
        let taken = self.exported_locations();
        let homes = places::of(&entities, self.now.scope, candidates);

        for (entity, mut home) in entities.into_iter().zip(homes) {
            if self.locations.contains_key(&entity.reference) || self.is_dismissed(&home.location())
            {
                continue;
            }
            match registered.get(&one_spelling(&home.location())) {
                Some(&entry) if !self.stands_for_an_entity(entry) => {
                    self.locations
                        .insert(entity.reference.clone(), home.location());
                    self.matched.push((entity, entry));
                    continue;
                }
                // Its place is another entity's entry.
                Some(_) => home = places::in_descriptor(entity, self.now.scope),
                None if taken.contains(&one_spelling(&home.location())) => {
                    home = places::in_descriptor(entity, self.now.scope);
                }
                None => {}
            }
            self.locations
                .insert(entity.reference.clone(), home.location());
            if let Some(path) = home.path() {
                self.by_path.insert(path.clone(), self.new.len());
            }
            self.new.push((entity, home));
        }
        self.add_candidates(candidates);
    }

    /// Each takes the place of whatever discovery found at its location.
    fn place_exported(&mut self, entities: Vec<&'s Entity>, candidates: &mut Vec<Candidate>) {
        let own_project = exported::own_project(self.catalog, self.now.scope.snapshot.project);
        for entity in entities {
            if own_project.is_some() && exported::project_of(entity) != own_project.as_deref() {
                self.of_other_projects.push(entity);
                continue;
            }
            let location = exported::location_of(entity).unwrap_or_default();
            if self.locations.contains_key(&entity.reference) || self.is_dismissed(location) {
                continue;
            }
            self.locations
                .insert(entity.reference.clone(), location.to_owned());
            let id = annotations::text(entity, Field::Id);
            match id.and_then(|id| self.now.registry.find(id)) {
                Some(entry) if self.stands_for_an_entity(entry) => {}
                Some(entry) => self.matched.push((entity, entry)),
                None => self.exported.push(entity),
            }
        }
        let taken = self.exported_locations();
        candidates.retain(|own| !taken.contains(&one_spelling(&own.location())));
    }

    fn exported_locations(&self) -> HashSet<String> {
        let locations = self
            .exported
            .iter()
            .filter_map(|own| exported::location_of(own));
        locations.map(one_spelling).collect()
    }

    /// One whose entity was renamed no longer does.
    fn stands_for_an_entity(&self, entry: &Entry) -> bool {
        agreement::entity_of(entry).is_some_and(|own| self.catalog.find(&own).is_some())
    }

    /// What the catalog does not list belongs to the nearest thing around it that it does.
    pub fn offer_enclosing_owner(&self, entry: &mut NewEntry, candidate: &Candidate) {
        let mut around = candidate.path.ancestors();
        let position = around.find_map(|folder| self.by_path.get(folder));
        if let Some((entity, _)) = position.map(|&position| &self.new[position])
            && let Some((owner, node)) = entity.owner().zip(entity.spec("owner"))
        {
            entry.offer(Judgement::Owner, Offer::new(owner, entity.cite(node)));
        }
    }

    fn is_dismissed(&self, location: &str) -> bool {
        let place = self.now.scope.parse(location);
        let path = place.path().filter(|_| place.anchor().is_none());
        let location = one_spelling(location);
        self.now.registry.dismissed().any(|typed| {
            let dismissed = self.now.scope.parse(typed);
            // As in discovery, dismissing the root does not dismiss what is below it.
            let is_folder = dismissed.path().is_some_and(|path| !path.is_root());
            let is_below = is_folder && path.is_some_and(|path| dismissed.covers(path));
            is_below || one_spelling(typed) == location
        })
    }

    fn add_candidates(&self, candidates: &mut Vec<Candidate>) {
        let mut undiscovered = self.by_path.clone();
        for candidate in candidates.iter() {
            undiscovered.remove(&candidate.path);
        }
        for (entity, home) in &self.new {
            let Some(path) = home.path().filter(|own| undiscovered.contains_key(*own)) else {
                continue;
            };
            let holds_others = self
                .by_path
                .keys()
                .any(|own| own != path && own.is_within(path));
            let role = match home {
                _ if entity.kind() == "api" => Role::Contract,
                // Like a deployment, a folder of components is watched only by its outline.
                _ if entity.kind() == "resource" || holds_others => Role::Infrastructure,
                _ => Role::Package,
            };
            let mut candidate = Candidate::new(path.clone(), role, Confidence::High, INFERRED_FROM);
            candidate.is_file = matches!(home, Home::File(_));
            candidates.push(candidate);
        }
    }

    pub fn declares(&self, candidate: &Candidate) -> bool {
        self.by_path.contains_key(&candidate.path)
    }

    pub fn fill_in(&self, entry: &mut NewEntry, candidate: &Candidate) {
        if let Some(&position) = self.by_path.get(&candidate.path) {
            let is_discovered = candidate.inferred_from != INFERRED_FROM;
            let likely_kind = candidate.likely_kind().filter(|_| is_discovered);
            self.copy_fields(entry, self.new[position].0, likely_kind);
        }
    }

    /// The entities that were exported, and those whose truth is at a URL or in their descriptor.
    pub fn entries_without_a_candidate(&self) -> Vec<NewEntry> {
        let mut entries = Vec::new();
        for entity in &self.exported {
            entries.push(exported::restore(entity, is_format_1_2(self.now)));
        }
        for (entity, home) in self.new.iter().filter(|(_, home)| home.path().is_none()) {
            let mut entry = NewEntry {
                location: home.location(),
                boundary_type: BoundaryType::Concern.to_string(),
                confidence: Confidence::High.name().to_owned(),
                inferred_from: INFERRED_FROM.to_owned(),
                ..NewEntry::default()
            };
            // R4 watches a descriptor already, all but the contract that it may hold.
            let strategy = match home {
                Home::Definition(_) => Strategy::Content,
                _ => Strategy::Temporal,
            };
            entry.set(Field::DriftStrategy, strategy.name());
            self.copy_fields(&mut entry, entity, None);
            entries.push(entry);
        }
        entries
    }

    /// Makes registered entries say which entity they stand for, and follow its descriptor.
    pub fn update(&self, patch: &mut RegistryPatch<'s>) {
        let registry = self.now.registry;
        if registry.settings.is_format_1_2 {
            for (entity, entry) in &self.matched {
                patch.set(entry, Field::Backstage, entity.reference.to_string().into());
            }
        }
        for lag in agreement::disagreements(self.now, self.catalog) {
            if let (Field::Owner, Some(name)) = (lag.field, lag.value.as_str())
                && let Some(handle) = self.handle_for(name, lag.entry)
            {
                patch.owners.spell(&handle, name);
            }
            patch.set(lag.entry, lag.field, lag.value);
        }
    }
}
