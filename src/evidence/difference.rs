//! How evidence differs from its version, file by file or item by item.

use std::collections::BTreeMap;

use super::amendments::Transition;
use super::digest::{DigestError, Items, Listing, Scope, Subject, mark_of};
use super::past::{OldListing, TextSource};
use crate::core::hash::Hash;
use crate::core::interface_change::{ChangeKind, InterfaceChange, ItemChange};
use crate::core::lead::Lead;
use crate::core::path::RepoPath;

const MAX_NOTED_ITEMS: usize = 8;

#[derive(Clone, Debug)]
pub struct FileChange {
    pub kind: ChangeKind,
    pub path: RepoPath,
    /// Where it was, which is elsewhere if the evidence has moved as a whole.
    pub old_path: RepoPath,
    /// It is a folder's name in an outline.
    pub is_folder: bool,
    /// Only a part of it counts.
    pub is_part: bool,
    /// Its hashes. Both are `None` where only its name counts.
    pub before: Option<Hash>,
    pub after: Option<Hash>,
}

#[derive(Clone, Default)]
pub struct Difference {
    /// In order of name. An interface has none.
    pub files: Vec<FileChange>,
    pub interface: Option<InterfaceChange>,
    /// The same changes, as an amendment would accept them. `None` if none could.
    pub transitions: Option<BTreeMap<String, Transition>>,
    pub(super) source: TextSource,
}

impl FileChange {
    /// Its path as people read it.
    pub fn name(&self) -> String {
        if self.is_folder {
            self.path.as_folder()
        } else {
            self.path.to_string()
        }
    }
}

impl Difference {
    pub(super) fn between(
        old: OldListing,
        scope: &Scope<'_>,
        subject: &Subject<'_>,
    ) -> Result<Self, DigestError> {
        let now = scope.listing(subject)?;
        let items = subject
            .is_interface()
            .then(|| scope.items(subject))
            .transpose()?;
        let shapes = items.as_deref().map(Items::marks);
        let mut names: Vec<&String> = old.listing.0.keys().chain(now.0.keys()).collect();
        names.sort();
        names.dedup();

        let mut files = Vec::new();
        let mut changed_items = Vec::new();
        let mut transitions = BTreeMap::new();
        for name in names {
            let before = old.listing.0.get(name);
            let after = now.0.get(name);
            let kind = match (before, after) {
                _ if before == after => continue,
                (None, _) => ChangeKind::Added,
                (_, None) => ChangeKind::Removed,
                _ => ChangeKind::Changed,
            };
            if let (Some(items), Some(shapes)) = (&items, &shapes) {
                let item = item_change(name, kind, &old, items, shapes.by_name.get(name));
                transitions.insert(
                    name.clone(),
                    Transition {
                        from: item.before.clone(),
                        to: item.after.clone(),
                    },
                );
                changed_items.push(item);
                continue;
            }
            transitions.insert(
                name.clone(),
                Transition {
                    from: before.copied().map(mark_of),
                    to: after.copied().map(mark_of),
                },
            );
            files.push(FileChange {
                kind,
                path: subject.path_of(name),
                old_path: old.origin.path_of(name),
                is_folder: name.ends_with('/'),
                is_part: subject.part().is_some() && name == Listing::LONE,
                before: before.copied().flatten(),
                after: after.copied().flatten(),
            });
        }
        // An item's hash alone does not say what an amendment would have to restore.
        let is_amendable = items.is_none() || old.shapes.is_some();
        Ok(Self {
            files,
            interface: items.map(|_| InterfaceChange::new(changed_items)),
            transitions: is_amendable.then_some(transitions),
            source: old.source,
        })
    }

    fn kinds(&self) -> impl Iterator<Item = ChangeKind> {
        let items = self.interface.iter().flat_map(InterfaceChange::items);
        items
            .map(|item| item.kind)
            .chain(self.files.iter().map(|file| file.kind))
    }

    pub fn is_empty(&self) -> bool {
        self.kinds().next().is_none()
    }

    pub fn only_adds(&self) -> bool {
        !self.is_empty() && self.kinds().all(|kind| kind == ChangeKind::Added)
    }

    /// The commit that is known to hold the old content.
    pub fn commit(&self) -> Option<&str> {
        self.source.commit.as_deref()
    }

    /// For files that are known to have changed, but not from what.
    pub(super) fn of_changed(paths: Vec<&RepoPath>) -> Self {
        let files = paths.into_iter().map(|path| FileChange {
            kind: ChangeKind::Changed,
            path: path.clone(),
            old_path: path.clone(),
            is_folder: false,
            is_part: false,
            before: None,
            after: None,
        });
        Self {
            files: files.collect(),
            ..Self::default()
        }
    }

    pub fn names(&self, kind: ChangeKind) -> Vec<String> {
        let of_kind = self.files.iter().filter(|file| file.kind == kind);
        of_kind.map(FileChange::name).collect()
    }

    /// Where each change is. Additions come last, since an entry may ignore them.
    pub fn leads(&self) -> Vec<Lead> {
        let mut leads = Vec::new();
        for item in self.interface.iter().flat_map(InterfaceChange::items) {
            leads.extend(item.place.as_ref().map(|(path, line)| match item.kind {
                ChangeKind::Removed => Lead::lost_name(path, &item.name),
                ChangeKind::Added | ChangeKind::Changed => Lead::line(path, *line),
            }));
        }
        for kind in [ChangeKind::Changed, ChangeKind::Removed, ChangeKind::Added] {
            let of_kind = self.files.iter().filter(|file| file.kind == kind);
            leads.extend(of_kind.map(|file| Lead::file(&file.path)));
        }
        leads
    }

    /// A line for each kind of change, such as "added: a.py, b.py".
    pub fn notes(&self) -> Vec<String> {
        if let Some(interface) = &self.interface {
            return interface.lines(MAX_NOTED_ITEMS);
        }
        let mut notes = Vec::new();
        for kind in ChangeKind::ALL {
            let names = self.names(kind);
            if !names.is_empty() {
                notes.push(format!(
                    "{kind}: {}",
                    crate::core::wording::some_of(names, 5)
                ));
            }
        }
        notes
    }
}

fn item_change(
    name: &str,
    kind: ChangeKind,
    old: &OldListing,
    now: &Items,
    shape: Option<&String>,
) -> ItemChange {
    let item = now.find(name).or_else(|| old.items.as_ref()?.find(name));
    let doubt = now.doubts.get(name).cloned();
    ItemChange {
        name: name.to_owned(),
        // A file that came to count by its content is no addition: it may hide anything.
        kind: if doubt.is_some() {
            ChangeKind::Changed
        } else {
            kind
        },
        before: old
            .shapes
            .as_ref()
            .and_then(|old| old.by_name.get(name).cloned()),
        after: shape.cloned(),
        place: item.map(|item| (item.path.clone(), item.line)),
        doubt,
    }
}
