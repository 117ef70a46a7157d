//! Turns what new entries need into `depends_on`, such that R3 passes: every id is known, and
//! there is no cycle.

use foldhash::HashMap;

use super::new_entry::NewEntry;
use crate::core::path::RepoPath;
use crate::registry::Registry;

#[derive(Clone, Copy, PartialEq)]
enum Visit {
    NotYet,
    OnPath,
    Finished,
}

/// Returns a notice for each dependency that was left out since it would close a cycle.
pub(super) fn link(entries: &mut [NewEntry], registry: &Registry) -> Vec<String> {
    let mut registered = HashMap::default();
    for entry in registry.live() {
        registered.extend(entry.location().map(one_spelling).zip(entry.id()));
    }
    let locations = entries.iter().map(|entry| one_spelling(&entry.location));
    let positions: HashMap<String, usize> = locations.zip(0..).collect();

    let mut edges: Vec<Vec<usize>> = Vec::new();
    for (own, entry) in entries.iter_mut().enumerate() {
        let needs: Vec<String> = entry.needs.iter().map(|own| one_spelling(own)).collect();
        // No registered entry needs a new one, so these close no cycle.
        let ids = needs.iter().filter_map(|location| registered.get(location));
        entry.depends_on = ids.map(|&id| id.to_owned()).collect();
        let needed = needs.iter().filter_map(|location| positions.get(location));
        edges.push(needed.copied().filter(|&other| other != own).collect());
    }

    let closing = closing_edges(&edges);
    let mut notices = Vec::new();
    for (from, needed) in edges.into_iter().enumerate() {
        for to in needed {
            let id = entries[to].id.clone();
            if closing[from].contains(&to) {
                let own = &entries[from].id;
                notices.push(format!(
                    "`{own}` also needs `{id}`, which is left out since it would close a cycle"
                ));
            } else {
                entries[from].depends_on.push(id);
            }
        }
        entries[from].depends_on.sort();
        entries[from].depends_on.dedup();
    }
    notices.dedup();
    notices
}

/// `src`, `./src` and `src/` are one place.
pub(super) fn one_spelling(location: &str) -> String {
    match RepoPath::parse(location) {
        Some(path) => path.to_string(),
        None => location.to_owned(),
    }
}

/// For each node, the edges without which there is no cycle. It searches depth first, with a stack
/// of its own since a chain may be long.
fn closing_edges(edges: &[Vec<usize>]) -> Vec<Vec<usize>> {
    let mut closing = vec![Vec::new(); edges.len()];
    let mut visits = vec![Visit::NotYet; edges.len()];
    for start in 0..edges.len() {
        if visits[start] != Visit::NotYet {
            continue;
        }
        visits[start] = Visit::OnPath;
        let mut path = vec![(start, edges[start].iter())];
        while let Some((from, remaining)) = path.last_mut() {
            let from = *from;
            let Some(&to) = remaining.next() else {
                visits[from] = Visit::Finished;
                path.pop();
                continue;
            };
            match visits[to] {
                Visit::NotYet => {
                    visits[to] = Visit::OnPath;
                    path.push((to, edges[to].iter()));
                }
                Visit::OnPath => closing[from].push(to),
                Visit::Finished => {}
            }
        }
    }
    closing
}
