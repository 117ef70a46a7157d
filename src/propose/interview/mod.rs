//! `--interactive`: a person decides on each candidate, and every decision is saved at once.
//!
//! This is the part that knows nothing of a terminal. What is accepted goes into the draft or, if
//! there is a registry, into a patch.

mod saved;
mod suggestions;

use foldhash::{HashMap, HashSet};
use serde::{Deserialize, Serialize};

use self::saved::Saved;
use super::additions::{Additions, take_id};
use super::dependencies::{self, one_spelling};
use super::new_entry::{Judgement, NewEntry, Offer};
use super::patch::RegistryPatch;
use super::{Options, Proposals, draft};
use crate::core::error::Result;
use crate::core::path::RepoPath;
use crate::core::source::Source;
use crate::core::wording::shell_word;
use crate::registry::proposal::Proposal;
use crate::registry::{Entry, Registry, workspace};
use crate::repo::clock;
use crate::repo::project::Project;
use crate::repo::write::DRAFT;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub enum Decision {
    Accepted,
    /// It is asked about again in the next run.
    Skipped,
    /// With the reason.
    Dismissed(String),
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Item {
    pub entry: NewEntry,
    pub decision: Option<Decision>,
    /// A person has changed one of its answers.
    is_edited: bool,
}

pub struct Interview<'p> {
    project: &'p Project,
    registry: Registry,
    pub proposals: Proposals,
    pub items: Vec<Item>,
    saved: Saved<'p>,
    /// The items that each decision of this run was about, for going back.
    history: Vec<Vec<usize>>,
}

impl<'p> Interview<'p> {
    /// Takes up an earlier run, if its file is as that run left it.
    pub fn open(project: &'p Project, options: &Options) -> Result<Self> {
        let registry = workspace::registry_on_disk(project)?.unwrap_or_else(Registry::empty);
        let (saved, mut earlier) = Saved::open(project, registry.exists(), options.force)?;
        let mut proposals = super::propose(project, options)?;

        let mut fresh = std::mem::take(&mut proposals.additions.entries);
        suggestions::describe(&mut fresh, &proposals.project_id);
        let mut items = resumed(earlier.items, fresh, &registry);
        let mut taken = registry
            .entries
            .iter()
            .map(|own| own.name().to_owned())
            .collect();
        for item in &mut items {
            take_id(&mut item.entry, &mut taken);
        }
        let spellings = &mut proposals.additions.spellings;
        earlier.spellings.retain(|old| {
            let is_known = registry.settings.owners.spellings(&old.name).len() > 1;
            !is_known && spellings.iter().all(|new| new.name != old.name)
        });
        spellings.extend(earlier.spellings);
        Ok(Self {
            project,
            registry,
            proposals,
            items,
            saved,
            history: Vec::new(),
        })
    }

    /// The first item that awaits a decision.
    pub fn next(&self) -> Option<usize> {
        self.items.iter().position(|item| item.decision.is_none())
    }

    pub fn count(&self, counts: impl Fn(&Decision) -> bool) -> usize {
        let decisions = self.items.iter().filter_map(|item| item.decision.as_ref());
        decisions.filter(|decision| counts(decision)).count()
    }

    /// The other undecided items of its family.
    pub fn like(&self, position: usize) -> Vec<usize> {
        let family = &self.items[position].entry.family;
        self.others(position, |entry| entry.family == *family)
    }

    /// The undecided items to which a new answer for this one would apply as well: those like it
    /// that have its present answer. One team often owns whatever nobody is said to own.
    pub fn sharing(&self, position: usize, judgement: Judgement) -> Vec<usize> {
        let own = &self.items[position].entry;
        let answer = own.answer(judgement);
        let spans_families = judgement == Judgement::Owner && answer.is_none();
        self.others(position, |entry| {
            judgement != Judgement::Description
                && entry.answer(judgement) == answer
                && (spans_families || entry.family == own.family)
        })
    }

    fn others(&self, position: usize, fits: impl Fn(&NewEntry) -> bool) -> Vec<usize> {
        let mut others = Vec::new();
        for (other, item) in self.items.iter().enumerate() {
            if other != position && item.decision.is_none() && fits(&item.entry) {
                others.push(other);
            }
        }
        others
    }

    /// Every owner that is in use or on offer, for completing a name.
    pub fn known_owners(&self) -> Vec<String> {
        let offers = self
            .items
            .iter()
            .flat_map(|item| item.entry.offers(Judgement::Owner));
        let offered = offers.map(|offer| offer.text.as_str());
        let registered = self.registry.entries.iter().filter_map(Entry::owner);
        let mut seen = HashSet::default();
        offered
            .chain(registered)
            .filter(|own| seen.insert(*own))
            .map(Into::into)
            .collect()
    }

    pub fn answer(&mut self, positions: &[usize], judgement: Judgement, text: &str) -> Result<()> {
        for &position in positions {
            self.items[position].is_edited = true;
            let offers = self.items[position].entry.offers_mut(judgement);
            let known = offers.iter().position(|offer| offer.text == text);
            let chosen = known.map_or_else(|| Offer::new(text, ""), |at| offers.remove(at));
            offers.insert(0, chosen);
        }
        self.save()
    }

    /// Whether an entry other than this item has the id.
    pub fn is_taken(&self, position: usize, id: &str) -> bool {
        let holder = self.items.iter().position(|item| item.entry.id == id);
        holder.is_some_and(|holder| holder != position) || self.registry.find(id).is_some()
    }

    pub fn rename(&mut self, position: usize, id: String) -> Result<()> {
        self.items[position].entry.id = id;
        self.items[position].is_edited = true;
        self.save()
    }

    pub fn decide(&mut self, positions: &[usize], decision: &Decision) -> Result<()> {
        for &position in positions {
            let item = &mut self.items[position];
            item.decision = Some(decision.clone());
            item.entry.verified_on = Some(clock::today().to_string());
        }
        self.history.push(positions.to_vec());
        self.save()
    }

    /// Undoes the last decision, of this run or else of an earlier one.
    pub fn go_back(&mut self) -> Result<()> {
        let earlier = self.items.iter().rposition(|item| item.decision.is_some());
        for position in self.history.pop().unwrap_or(Vec::from_iter(earlier)) {
            self.items[position].decision = None;
        }
        self.save()
    }

    pub fn has_registry(&self) -> bool {
        self.registry.exists()
    }

    pub fn accepted_ids(&self) -> Vec<String> {
        let accepted = self
            .items
            .iter()
            .filter(|item| item.decision == Some(Decision::Accepted));
        accepted.map(|item| item.entry.id.clone()).collect()
    }

    /// A path of the project, as a word of a command that is run in the working folder.
    pub fn path_to_type(&self, path: &str) -> String {
        let here = self.project.resolve(".".as_ref());
        shell_word(&match here {
            Ok(here) => RepoPath::known(path).relative_to(&here).into_owned(),
            Err(_) => self.project.root.join(path).display().to_string(),
        })
    }

    /// Whether anything was accepted or dismissed.
    pub fn has_result(&self) -> bool {
        self.count(|decision| *decision != Decision::Skipped) > 0
    }

    /// The registry as it would be.
    pub fn proposal(&self) -> Result<Proposal> {
        let additions = self.additions();
        if !self.registry.exists() {
            return Proposal::parse(Source::new(
                DRAFT,
                draft::render(&self.proposals, &additions),
            ));
        }
        let text = self.patch(&additions).text()?;
        Proposal::whole(Source::new(&self.registry.source.name, text))
    }

    pub fn save(&mut self) -> Result<()> {
        let additions = self.additions();
        let content = if self.registry.exists() {
            self.patch(&additions).diff(self.project)?
        } else {
            draft::render(&self.proposals, &additions).into_bytes()
        };
        self.saved
            .write(&content, &self.items, &self.proposals.additions.spellings)
    }

    fn patch(&self, additions: &Additions) -> RegistryPatch<'_> {
        let mut patch = RegistryPatch::new(&self.registry);
        patch.add(additions);
        patch
    }

    fn additions(&self) -> Additions {
        let mut additions = Additions::default();
        for Item {
            entry, decision, ..
        } in &self.items
        {
            match decision {
                Some(Decision::Accepted) => additions.entries.push(entry.accepted()),
                Some(Decision::Dismissed(reason)) => {
                    additions
                        .dismissed
                        .push((entry.location.clone(), reason.clone()));
                }
                Some(Decision::Skipped) | None => {}
            }
        }
        dependencies::link(&mut additions.entries, &self.registry);
        let mut spellings = self.proposals.additions.spellings.clone();
        spellings.retain(|spelling| {
            let mut entries = additions.entries.iter();
            entries.any(|entry| entry.catalog_owner.as_ref() == Some(&spelling.name))
        });
        Additions {
            spellings,
            ..additions
        }
    }
}

/// What was decided stands. The rest is asked as the project has it now, unless a person had begun
/// to edit it, and what was skipped comes last so that a run goes on where the last one stopped.
fn resumed(earlier: Vec<Item>, fresh: Vec<NewEntry>, registry: &Registry) -> Vec<Item> {
    let registered = registry.entries.iter().filter_map(Entry::location);
    let mut settled: HashSet<String> = registered
        .chain(registry.dismissed())
        .map(one_spelling)
        .collect();
    let mut items = Vec::new();
    let mut open = HashMap::default();
    for item in earlier {
        let place = one_spelling(&item.entry.location);
        match item.decision {
            None | Some(Decision::Skipped) => drop(open.insert(place, item)),
            Some(_) if settled.insert(place) => items.push(item),
            Some(_) => {}
        }
    }
    let mut skipped = Vec::new();
    for entry in fresh {
        let place = one_spelling(&entry.location);
        if settled.contains(&place) {
            continue;
        }
        let old = open.remove(&place);
        let list = if old.as_ref().is_some_and(|old| old.decision.is_some()) {
            &mut skipped
        } else {
            &mut items
        };
        let edited = old.filter(|old| old.is_edited);
        list.push(Item {
            is_edited: edited.is_some(),
            entry: edited.map_or(entry, |old| old.entry),
            decision: None,
        });
    }
    items.extend(skipped);
    items
}
