//! The registry's `owners`: one team is `@acme/payments` on its forge and `payments-team` in a
//! catalog, and both mean the same people.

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
    pub(super) fn read(mapping: &Node) -> Self {
        let mut spellings = Self::default();
        for (key, others) in mapping.pairs() {
            if let Some(owner) = key.text() {
                spellings.add(owner, others.items().iter().filter_map(Node::text));
            }
        }
        spellings
    }

    pub fn add<'a>(&mut self, owner: &'a str, others: impl IntoIterator<Item = &'a str>) {
        let names: Vec<&str> = [owner].into_iter().chain(others).collect();
        for name in &names {
            let position = self.owners.len();
            self.positions.entry(folded(name)).or_insert(position);
        }
        self.owners
            .push(names.into_iter().map(Into::into).collect());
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
