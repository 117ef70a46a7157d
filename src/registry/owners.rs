//! The registry's `owners`: one team is `@acme/payments` on its forge and `payments-team` in a
//! catalog, and both mean the same people.

use std::collections::hash_map::Entry as Slot;

use foldhash::HashMap;

use crate::syntax::codeowners::folded;
use crate::syntax::yaml::Node;

#[derive(Clone, Debug, Default)]
pub struct OwnerSpellings {
    /// Each owner's names, with the one that the registry uses first.
    owners: Vec<Vec<String>>,
    /// Each name, folded, and its position in `owners`. The first owner to claim a name has it.
    positions: HashMap<String, usize>,
}

impl OwnerSpellings {
    /// Adds what a mapping such as the registry's `owners` says.
    pub(super) fn add_all(&mut self, mapping: &Node) {
        for (key, others) in mapping.pairs() {
            if let Some(owner) = key.text() {
                self.add(owner, others.items().iter().filter_map(Node::text));
            }
        }
    }

    fn add<'a>(&mut self, owner: &'a str, others: impl Iterator<Item = &'a str>) {
        let position = *self
            .positions
            .entry(folded(owner))
            .or_insert(self.owners.len());
        if position == self.owners.len() {
            self.owners.push(vec![owner.to_owned()]);
        }
        for name in others {
            if let Slot::Vacant(slot) = self.positions.entry(folded(name)) {
                slot.insert(position);
                self.owners[position].push(name.to_owned());
            }
        }
    }

    pub fn same(&self, a: &str, b: &str) -> bool {
        folded(self.canonical(a)) == folded(self.canonical(b))
    }

    /// The name under which `owners` lists this one, or else itself.
    pub fn canonical<'a>(&'a self, name: &'a str) -> &'a str {
        let first = self.names_of(name).and_then(<[String]>::first);
        first.map_or(name, String::as_str)
    }

    /// Every name of this owner, the canonical one first.
    pub fn spellings<'a>(&'a self, name: &'a str) -> Vec<&'a str> {
        match self.names_of(name) {
            Some(names) => names.iter().map(String::as_str).collect(),
            None => vec![name],
        }
    }

    fn names_of(&self, name: &str) -> Option<&[String]> {
        let position = self.positions.get(&folded(name))?;
        Some(&self.owners[*position])
    }
}
