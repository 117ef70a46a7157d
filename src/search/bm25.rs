//! BM25 over an entry's fields: a term counts for more the rarer it is and the shorter the entry.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value as Json;

use super::terms::terms;
use crate::core::hash::Hash;
use crate::repo::qdrant::SparseVector;

/// BM25's `k1`: how soon repeating a term stops helping.
const SATURATION: f64 = 1.2;
/// BM25's `b`: how much a long entry is marked down.
const LENGTH_EFFECT: f64 = 0.75;
/// A store that holds many projects cannot be told their average length, so vectors assume this.
const TYPICAL_LENGTH: f64 = 30.0;
/// Each field, and how many times a term in it counts.
const FIELDS: [(&str, f64); 7] = [
    ("id", 3.0),
    ("tags", 2.0),
    ("description", 1.0),
    ("sot_location", 1.0),
    ("owner", 1.0),
    ("kind", 1.0),
    ("provenance_note", 0.5),
];

/// An entry, as how often it has each term.
pub(super) struct Document {
    counts: BTreeMap<String, f64>,
    length: f64,
}

impl Document {
    pub fn of(entry: &Json) -> Self {
        let mut counts = BTreeMap::new();
        for (field, weight) in FIELDS {
            let list = entry[field].as_array().into_iter().flatten();
            let texts = list.chain([&entry[field]]).filter_map(Json::as_str);
            for term in texts.flat_map(terms) {
                *counts.entry(term).or_default() += weight;
            }
        }
        Self {
            length: counts.values().sum(),
            counts,
        }
    }

    fn weight(&self, count: f64, average_length: f64) -> f64 {
        let length_factor = 1.0 - LENGTH_EFFECT + LENGTH_EFFECT * self.length / average_length;
        count * (SATURATION + 1.0) / (count + SATURATION * length_factor)
    }

    /// Without the rarity of each term, which the store multiplies in.
    pub fn sparse_vector(&self) -> SparseVector {
        let mut weights = BTreeMap::new();
        for (term, count) in &self.counts {
            weights.insert(dimension_of(term), self.weight(*count, TYPICAL_LENGTH));
        }
        SparseVector::new(weights)
    }
}

pub(super) fn query_vector(query: &str) -> SparseVector {
    SparseVector::new(
        terms(query)
            .iter()
            .map(|term| (dimension_of(term), 1.0))
            .collect(),
    )
}

fn dimension_of(term: &str) -> u32 {
    let [a, b, c, d, ..] = Hash::of(term).0;
    u32::from_be_bytes([a, b, c, d])
}

/// The score of each document, in order.
pub(super) fn scores(documents: &[Document], query: &str) -> Vec<f64> {
    let total = documents.len() as f64;
    let total_length: f64 = documents.iter().map(|document| document.length).sum();
    let average_length = (total_length / total).max(1.0);
    let mut scores = vec![0.0; documents.len()];
    for term in BTreeSet::from_iter(terms(query)) {
        let holding = documents
            .iter()
            .filter(|document| document.counts.contains_key(&term));
        let holding = holding.count() as f64;
        let rarity = ((total - holding + 0.5) / (holding + 0.5)).ln_1p();
        for (score, document) in scores.iter_mut().zip(documents) {
            if let Some(count) = document.counts.get(&term) {
                *score += rarity * document.weight(*count, average_length);
            }
        }
    }
    scores
}
