//! The interface of a subject: the items that its files offer to others.
//!
//! Finding them takes a parse of every file, so the answer is kept under a hash of all that went
//! into it. A run in which nothing changed reads only the digest, and not even the items.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use serde::{Deserialize, Serialize};

use super::facts::{Consulted, SubjectFiles};
use super::{Digest, DigestError, Marks, Scope, Subject};
use crate::core::hash::Hash;
use crate::core::path::RepoPath;
use crate::repo::process::build_id;
use crate::repo::state::State;
use crate::repo::write::Durability;
use crate::syntax::interface::signature::signature;
use crate::syntax::interface::{self, Flaw, InterfaceKind, Item};

/// A longer shape is stored as its start and a hash.
const MAX_MARK_CHARACTERS: usize = 120;

pub struct Interface {
    summary: Summary,
    /// Which files of the state folder it is kept in.
    slot: String,
    items: OnceLock<Arc<Items>>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Items {
    /// In order of name.
    pub all: Vec<Item>,
    /// For each item that is a file's whole content, why it has to be.
    pub doubts: BTreeMap<String, String>,
}

#[derive(Serialize, Deserialize)]
struct Summary {
    inputs: Hash,
    consulted: Consulted,
    /// `None` if there is no item.
    digest: Option<Digest>,
}

/// The interfaces that a scope has found, by their inputs. It is no `Memo`, since finding one is
/// parallel work.
#[derive(Default)]
pub(super) struct Interfaces(Mutex<foldhash::HashMap<Hash, Arc<Interface>>>);

impl Interfaces {
    fn known(&self) -> std::sync::MutexGuard<'_, foldhash::HashMap<Hash, Arc<Interface>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Marks {
    /// From each item's name and shape.
    pub fn of_items<'a>(items: impl Iterator<Item = (&'a String, &'a String)>) -> Self {
        let marks = items.map(|(name, shape)| (name.clone(), mark_of(shape)));
        Self::of_interface(marks.collect())
    }
}

impl Items {
    pub fn marks(&self) -> Marks {
        Marks::of_items(self.all.iter().map(|item| (&item.name, &item.shape)))
    }

    pub fn find(&self, name: &str) -> Option<&Item> {
        let position = self
            .all
            .binary_search_by(|item| item.name.as_str().cmp(name));
        self.all.get(position.ok()?)
    }
}

/// What a confirmation keeps of a shape: enough to show it, and to tell it from any other.
fn mark_of(shape: &str) -> String {
    if shape.chars().count() <= MAX_MARK_CHARACTERS {
        return shape.to_owned();
    }
    format!("{shape:.80}… #{:.16}", Hash::of(shape))
}

impl Scope<'_> {
    pub(super) fn digest_of_interface(&self, subject: &Subject<'_>) -> Result<Digest, DigestError> {
        self.interface(subject)?
            .summary
            .digest
            .ok_or(DigestError::NoItems)
    }

    /// The items of a subject that is digested by its interface.
    pub fn items(&self, subject: &Subject<'_>) -> Result<Arc<Items>, DigestError> {
        let interface = self.interface(subject)?;
        if let Some(items) = interface.items.get() {
            return Ok(Arc::clone(items));
        }
        let stored: Option<Items> = self.cache().load(&items_file(&interface.slot)).intact();
        // Another run may have replaced them since the digest was read.
        let is_current = |items: &Items| Some(items.marks().digest()) == interface.summary.digest;
        let items = match stored.filter(is_current) {
            Some(items) => items,
            None => self.read_items(subject, &interface.slot)?.0,
        };
        Ok(Arc::clone(interface.items.get_or_init(|| Arc::new(items))))
    }

    fn interface(&self, subject: &Subject<'_>) -> Result<Arc<Interface>, DigestError> {
        let what = what_is_asked(subject);
        let files = self.hash_of_lines(subject)?;
        let inputs = Hash::of(format!("{what}\n{files}\n{}", build_id()));
        if let Some(known) = self.interfaces.known().get(&inputs) {
            return Ok(Arc::clone(known));
        }

        // An earlier commit must not push out what the next run will want.
        let moment = if self.snapshot.commit().is_some() {
            "then"
        } else {
            "now"
        };
        let slot = format!("{:.24}-{moment}", Hash::of(&what));
        let stored: Option<Summary> = self.cache().load(&slot).intact();
        let interface = match stored.filter(|summary| self.still_holds(summary, inputs)) {
            Some(summary) => {
                log::debug!("cache interfaces: hit for `{}`", subject.origin().path());
                Interface {
                    summary,
                    slot,
                    items: OnceLock::new(),
                }
            }
            None => self.find_and_keep(subject, inputs, slot)?,
        };
        let interface = Arc::new(interface);
        self.interfaces
            .known()
            .insert(inputs, Arc::clone(&interface));
        Ok(interface)
    }

    fn still_holds(&self, summary: &Summary, inputs: Hash) -> bool {
        summary.inputs == inputs
            && summary
                .consulted
                .iter()
                .all(|(path, then)| match self.snapshot.file(path) {
                    Some(file) => self.hash(file).is_ok_and(|now| Some(now) == *then),
                    None => then.is_none(),
                })
    }

    fn find_and_keep(
        &self,
        subject: &Subject<'_>,
        inputs: Hash,
        slot: String,
    ) -> Result<Interface, DigestError> {
        let (items, consulted) = self.read_items(subject, &slot)?;
        let digest = (!items.all.is_empty()).then(|| items.marks().digest());
        let summary = Summary {
            inputs,
            consulted,
            digest,
        };
        // A cache that cannot be saved costs only time.
        let _ = self
            .cache()
            .store(&items_file(&slot), &items, Durability::Cache);
        let _ = self.cache().store(&slot, &summary, Durability::Cache);
        Ok(Interface {
            summary,
            slot,
            items: Arc::new(items).into(),
        })
    }

    /// Also says which other files of the project the items depend on.
    fn read_items(
        &self,
        subject: &Subject<'_>,
        slot: &str,
    ) -> Result<(Items, Consulted), DigestError> {
        let facts_file = slot.replace("-then", "-now") + "-facts";
        let files = SubjectFiles::open(self, subject, self.cache(), facts_file);
        let mut items = Items::default();
        match (subject.lone, subject.part()) {
            (Some(lone), Some(part)) => {
                let document = self.document(lone.file);
                let document = document.as_ref().as_ref().map_err(|cause| {
                    DigestError::Unreadable(lone.file.path.clone(), cause.clone())
                })?;
                items.all.extend(signature(document, part.selection.lines));
            }
            _ => items.all = interface::items(&files, &subject.interface),
        }
        let outcome = files.close()?;

        let mut whole_files = outcome.doubts;
        if !items.all.is_empty() || !whole_files.is_empty() {
            for path in &subject.watched {
                whole_files.entry(path.clone()).or_insert_with(|| Flaw {
                    line: 1,
                    reason: "it is watched".into(),
                });
            }
        }
        for (path, Flaw { line, reason }) in whole_files {
            let Some(file) = self.snapshot.file(&path) else {
                continue;
            };
            let name = format!("file {}", subject.name_of(file));
            items.doubts.insert(name.clone(), reason);
            let shape = format!("#{:.16}", self.hash(file)?);
            items.all.push(Item {
                name,
                shape,
                path,
                line,
            });
        }
        items.all.sort();
        Ok((items, outcome.consulted))
    }

    fn cache(&self) -> State {
        self.snapshot.project.state.part("interfaces")
    }
}

/// Tells this subject from others with the same files.
fn what_is_asked(subject: &Subject<'_>) -> String {
    let kinds: Vec<&str> = subject
        .interface
        .iter()
        .copied()
        .map(InterfaceKind::name)
        .collect();
    let lines = subject.part().map(|part| part.selection.lines.to_string());
    let watched: Vec<&str> = subject.watched.iter().map(RepoPath::as_str).collect();
    let place = subject.origin().path();
    [
        place.to_string(),
        lines.unwrap_or_default(),
        kinds.join(","),
        watched.join(","),
    ]
    .join("\n")
}

fn items_file(slot: &str) -> String {
    format!("{slot}-items")
}
