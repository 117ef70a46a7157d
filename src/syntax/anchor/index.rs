//! Finds parts by name without reading them all, so that many anchors in one file stay cheap.

use std::cmp::Ordering;
use std::collections::HashMap;
use std::ops::Range;

use super::part::{Part, slug};
use crate::core::wording;

/// No more matches than this are listed for an ambiguous name.
const MAX_MATCHES: usize = 20;
const MAX_SUGGESTIONS: usize = 5;
/// How many names, on each side of where a mistyped one would sort, are compared with it.
const NEIGHBOURS: usize = 64;

/// The parts in file order, and their positions sorted in three ways.
pub(super) struct Index {
    parts: Vec<Part>,
    by_name: Vec<usize>,
    by_variant: Vec<usize>,
    /// By name read backwards, which brings names with the same ending together.
    by_ending: Vec<usize>,
    /// Asked for a name that means no single part here.
    fallback: Option<Box<Index>>,
    /// The spans that make up a part of several definitions, by its whole span.
    pieces: HashMap<Range<usize>, Vec<Range<usize>>>,
    /// Positions in `parts`, by names that count only where no other does. So they cannot change
    /// what a stored anchor means.
    aliases: HashMap<String, Vec<usize>>,
}

impl Index {
    pub fn new(parts: Vec<Part>) -> Self {
        Self {
            by_name: sorted(&parts, |a, b| a.name.cmp(&b.name)),
            by_variant: sorted(&parts, |a, b| a.variant.cmp(&b.variant)),
            by_ending: sorted(&parts, |a, b| compare_backwards(&a.name, &b.name)),
            parts,
            fallback: None,
            pieces: HashMap::new(),
            aliases: HashMap::new(),
        }
    }

    /// Each alias comes with the start of its part.
    pub fn with_aliases(mut self, aliases: Vec<(String, usize)>) -> Self {
        for (alias, start) in aliases {
            if let Ok(position) = self
                .parts
                .binary_search_by_key(&start, |part| part.span.start)
            {
                self.aliases.entry(alias).or_default().push(position);
            }
        }
        self
    }

    /// Adds a fuller view of the file, in which each group of definitions is one part.
    pub fn with_fallback(mut self, groups: Vec<Vec<Part>>) -> Self {
        let mut parts = Vec::new();
        for mut group in groups {
            if let [first, .., last] = group.as_slice() {
                let span = first.span.start..last.span.end;
                let pieces = group.iter().map(|part| part.span.clone());
                self.pieces.insert(span.clone(), pieces.collect());
                parts.push(Part {
                    span,
                    variant: None,
                    ..first.clone()
                });
            } else {
                parts.append(&mut group);
            }
        }
        self.fallback = Some(Box::new(Self::new(parts)));
        self
    }

    /// The definitions that a part consists of, without whatever stands between them.
    pub fn pieces<'i>(&'i self, part: &'i Part) -> &'i [Range<usize>] {
        let joined = self.pieces.get(&part.span);
        joined.map_or(std::slice::from_ref(&part.span), Vec::as_slice)
    }

    /// The parts that `name` can mean.
    pub fn named(&self, name: &str) -> Vec<&Part> {
        let found = self.own_parts_named(name);
        let fallback = self.fallback.as_ref().filter(|_| found.len() != 1);
        let fuller = fallback.map(|index| index.own_parts_named(name));
        fuller.filter(|parts| !parts.is_empty()).unwrap_or(found)
    }

    /// By the first of these that matches any: the full name, a variant, the ending of a symbol's
    /// name, a heading as it is written, or an alias.
    fn own_parts_named(&self, name: &str) -> Vec<&Part> {
        let dotted = name.replace("::", ".");
        let mut found: Vec<&Part> = self.with_name(name).collect();
        if dotted != name {
            found.extend(self.with_name(&dotted));
        }
        if found.is_empty() {
            found.extend(self.with_variant(&dotted));
        }
        if found.is_empty() {
            found.extend(self.with_ending(&format!(".{dotted}")));
        }
        if found.is_empty() {
            found.extend(self.with_name(&slug(name)).filter(|part| is_numbered(part)));
        }
        if let Some(positions) = self.aliases.get(name).filter(|_| found.is_empty()) {
            found.extend(self.at(positions).take(MAX_MATCHES));
        }
        found.sort_by_key(|part| part.span.start);
        found
    }

    /// What a name that matches nothing may be a slip for; failing that, the file's first names.
    ///
    /// One slip leaves the start or the end of a name intact, so the right name sorts close by in
    /// one of the two orders.
    pub fn near(&self, name: &str) -> Vec<String> {
        if let Some(fuller) = &self.fallback {
            return fuller.near(name);
        }
        let forwards = neighbours(&self.by_name, self.name_position(name));
        let backwards = neighbours(&self.by_ending, self.ending_position(name));
        let mut candidates = [forwards, backwards].concat();
        candidates.sort_unstable();
        candidates.dedup();
        let names = self.at(&candidates).map(|part| part.name.as_str());
        let mut near = wording::near(name, names, MAX_SUGGESTIONS);
        if near.is_empty() {
            let first = self.parts.iter().take(MAX_SUGGESTIONS);
            near.extend(first.map(|part| part.name.as_str()));
        }
        near.into_iter().map(str::to_owned).collect()
    }

    fn with_name(&self, name: &str) -> impl Iterator<Item = &Part> {
        self.at(&self.by_name[self.name_position(name)..])
            .take_while(move |part| part.name == name)
            .take(MAX_MATCHES)
    }

    fn with_variant(&self, variant: &str) -> impl Iterator<Item = &Part> {
        let start = self
            .by_variant
            .partition_point(|&index| self.parts[index].variant.as_deref() < Some(variant));
        self.at(&self.by_variant[start..])
            .take_while(move |part| part.variant.as_deref() == Some(variant))
            .take(MAX_MATCHES)
    }

    /// A key is only ever named in full, and a file with keys has no other parts.
    fn with_ending(&self, ending: &str) -> impl Iterator<Item = &Part> {
        self.at(&self.by_ending[self.ending_position(ending)..])
            .take_while(move |part| part.value.is_none() && part.name.ends_with(ending))
            .take(MAX_MATCHES)
    }

    fn name_position(&self, name: &str) -> usize {
        self.by_name
            .partition_point(|&index| self.parts[index].name.as_str() < name)
    }

    fn ending_position(&self, ending: &str) -> usize {
        self.by_ending
            .partition_point(|&index| compare_backwards(&self.parts[index].name, ending).is_lt())
    }

    fn at<'i>(&'i self, positions: &'i [usize]) -> impl Iterator<Item = &'i Part> {
        positions.iter().map(|&index| &self.parts[index])
    }
}

fn sorted(parts: &[Part], compare: impl Fn(&Part, &Part) -> Ordering) -> Vec<usize> {
    let mut positions: Vec<usize> = (0..parts.len()).collect();
    positions.sort_by(|&a, &b| compare(&parts[a], &parts[b]));
    positions
}

fn compare_backwards(a: &str, b: &str) -> Ordering {
    a.bytes().rev().cmp(b.bytes().rev())
}

fn neighbours(positions: &[usize], middle: usize) -> &[usize] {
    &positions[middle.saturating_sub(NEIGHBOURS)..positions.len().min(middle + NEIGHBOURS)]
}

/// Whether its variant is like a section's `name-0`.
fn is_numbered(part: &Part) -> bool {
    part.variant
        .as_ref()
        .is_some_and(|variant| part.value.is_none() && variant.contains('-'))
}
