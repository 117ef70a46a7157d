//! BM25 over an entry's fields: a word counts for more the rarer it is and the shorter the entry.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use serde_json::Value as Json;

use super::rank::Hit;
use super::terms::{stem, words};
use super::vocabulary::Reading;
use crate::core::hash::Hash;
use crate::repo::qdrant::SparseVector;

/// BM25's `k1`: how soon repeating a word stops helping.
const SATURATION: f64 = 1.2;
/// BM25's `b`: how much a long entry is marked down.
const LENGTH_EFFECT: f64 = 0.75;
/// A store that holds many projects cannot be told their average length, so vectors assume this.
const TYPICAL_LENGTH: f64 = 30.0;
/// Each field, and how many times a word in it counts.
const FIELDS: [(&str, f64); 7] = [
    ("id", 3.0),
    ("tags", 2.0),
    ("description", 1.0),
    ("sot_location", 1.0),
    ("owner", 1.0),
    ("kind", 1.0),
    ("provenance_note", 0.5),
];
/// The fields that hold names and not prose.
const NAME_FIELDS: [&str; 3] = ["id", "tags", "sot_location"];
// Nobody wrote these about the entry, so each counts less than its description.
const INTERFACE_WEIGHT: f64 = 0.5;
const README_WEIGHT: f64 = 0.4;
const FILE_NAME_WEIGHT: f64 = 0.25;

/// An entry, as how often it has each word.
#[derive(Default)]
pub(super) struct Document {
    /// The words of its fields.
    own: HashMap<String, f64>,
    length: f64,
    names: HashSet<String>,
    /// The words of its context. Each counts once, and adds nothing to the length, so that an entry
    /// with many files is neither favoured for repeating a word nor marked down for its size.
    nearby: HashMap<String, f64>,
}

impl Document {
    pub fn of(hit: &Hit) -> Self {
        let mut document = Self::default();
        for (field, weight) in FIELDS {
            for word in texts(&hit.entry[field]).flat_map(words) {
                if NAME_FIELDS.contains(&field) {
                    document.names.insert(word.clone());
                }
                *document.own.entry(word).or_default() += weight;
                document.length += weight;
            }
        }
        document.add_nearby(&hit.context.interface.join(" "), INTERFACE_WEIGHT);
        document.add_nearby(&hit.context.readme, README_WEIGHT);
        document.add_nearby(&hit.context.files.join(" "), FILE_NAME_WEIGHT);
        document
    }

    fn add_nearby(&mut self, text: &str, weight: f64) {
        for word in words(text) {
            let count = self.nearby.entry(word).or_default();
            *count = count.max(weight);
        }
    }

    /// Each word, and whether it stands in a name.
    pub fn words(&self) -> impl Iterator<Item = (&str, bool)> {
        let words = self.own.keys().chain(self.nearby.keys());
        words.map(|word| (word.as_str(), self.names.contains(word)))
    }

    /// How much it has of these words together, from 0 to `SATURATION + 1`.
    fn weight(&self, words: &[&str], average_length: f64) -> f64 {
        let own: f64 = words.iter().filter_map(|word| self.own.get(*word)).sum();
        let nearby = words.iter().filter_map(|word| self.nearby.get(*word));
        let length_factor = 1.0 - LENGTH_EFFECT + LENGTH_EFFECT * self.length / average_length;
        let count = own / length_factor + nearby.copied().fold(0.0, f64::max);
        count * (SATURATION + 1.0) / (count + SATURATION)
    }

    /// Without the rarity of each word, which the store multiplies in.
    pub fn sparse_vector(&self) -> SparseVector {
        let mut forms_by_dimension: BTreeMap<u32, Vec<&str>> = BTreeMap::new();
        for (word, _) in self.words() {
            let forms = forms_by_dimension.entry(dimension_of(word)).or_default();
            if !forms.contains(&word) {
                forms.push(word);
            }
        }
        let mut weights = BTreeMap::new();
        for (dimension, forms) in forms_by_dimension {
            weights.insert(dimension, self.weight(&forms, TYPICAL_LENGTH));
        }
        SparseVector::new(weights)
    }
}

/// A field's text, or each text of a list.
pub(super) fn texts(field: &Json) -> impl Iterator<Item = &str> {
    let list = field.as_array().into_iter().flatten();
    list.chain([field]).filter_map(Json::as_str)
}

pub(super) fn query_vector(query: &str) -> SparseVector {
    let dimensions = words(query).into_iter().map(|word| dimension_of(&word));
    SparseVector::new(dimensions.map(|dimension| (dimension, 1.0)).collect())
}

fn dimension_of(word: &str) -> u32 {
    let [a, b, c, d, ..] = Hash::of(stem(word)).0;
    u32::from_be_bytes([a, b, c, d])
}

/// The score of each document, in order. For each typed word, only its best match counts.
pub(super) fn scores(documents: &[Document], readings: &[Reading<'_>]) -> Vec<f64> {
    let total_length: f64 = documents.iter().map(|document| document.length).sum();
    let average_length = (total_length / documents.len() as f64).max(1.0);
    let mut scores = vec![0.0; documents.len()];
    for reading in readings {
        let mut exact = Vec::new();
        let mut best = Vec::new();
        for document in documents {
            let weight = document.weight(&reading.forms, average_length);
            let variants = reading.variants.iter();
            let weights =
                variants.map(|(word, share)| share * document.weight(&[word], average_length));
            exact.push(weight);
            best.push(weights.fold(weight, f64::max));
        }
        // Variants share one rarity, or a rare one would outrank the very word that was typed.
        let exact_rarity = rarity(&exact);
        let shared_rarity = rarity(&best);
        for (at, score) in scores.iter_mut().enumerate() {
            *score += f64::max(exact_rarity * exact[at], shared_rarity * best[at]);
        }
    }
    scores
}

/// BM25's inverse document frequency, from a word's weight in each document.
fn rarity(weights: &[f64]) -> f64 {
    let holding = weights.iter().filter(|weight| **weight > 0.0).count() as f64;
    ((weights.len() as f64 - holding + 0.5) / (holding + 0.5)).ln_1p()
}
