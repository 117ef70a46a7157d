//! The entries that fit a query best, in order.

use std::collections::{BTreeMap, HashSet};

use rayon::prelude::*;
use serde_json::Value as Json;

use super::bm25::{self, Document};
use super::context::Context;
use super::terms::{stem, words};
use super::vocabulary::Vocabulary;

/// What was replaced is still worth finding, but after what replaced it.
const SUPERSEDED_WEIGHT: f64 = 0.5;
const MAX_NEAREST: usize = 3;

pub struct Query {
    pub text: String,
    pub limit: usize,
}

#[derive(Default)]
pub struct Results {
    pub hits: Vec<Hit>,
    /// Only if there are no hits: the entries that come closest.
    pub nearest: Vec<Hit>,
    /// The typed words that were taken for slips, each with the word that was searched for.
    pub corrections: BTreeMap<String, String>,
    /// Why the answer may be incomplete.
    pub warnings: Vec<String>,
}

pub struct Hit {
    pub score: f64,
    pub entry: Json,
    pub context: Context,
    /// The project's id and, if it is on this machine, its folder.
    pub project: Option<(String, Option<String>)>,
}

impl Hit {
    pub(super) fn unscored(entry: Json) -> Self {
        Self {
            score: 0.0,
            entry,
            context: Context::default(),
            project: None,
        }
    }
}

pub(super) fn best(entries: Vec<Hit>, query: &Query) -> Results {
    let documents: Vec<Document> = entries.par_iter().map(Document::of).collect();
    let vocabulary = Vocabulary::new(documents.iter().flat_map(Document::words));
    let typed = distinct_words(&query.text);

    let mut results = Results::default();
    let mut readings = Vec::new();
    for word in &typed {
        for reading in vocabulary.read(word) {
            if let Some(correction) = reading.correction {
                results.corrections.insert(word.clone(), correction.into());
            }
            readings.push(reading);
        }
    }
    let scores = bm25::scores(&documents, &readings);
    if scores.iter().any(|score| *score > 0.0) {
        results.hits = top(entries, &scores, query.limit);
    } else {
        let lookalikes = typed.iter().map(|word| vocabulary.lookalikes(word));
        let scores = bm25::scores(&documents, &Vec::from_iter(lookalikes));
        results.nearest = top(entries, &scores, query.limit.min(MAX_NEAREST));
    }
    results
}

/// One form of each word, so that saying it twice does not double its say.
fn distinct_words(text: &str) -> Vec<String> {
    let mut stems = HashSet::new();
    let mut typed = words(text);
    typed.retain(|word| stems.insert(stem(word)));
    typed
}

/// Gives each entry its score, and keeps the best `limit` of those that score at all.
fn top(mut entries: Vec<Hit>, scores: &[f64], limit: usize) -> Vec<Hit> {
    for (hit, score) in entries.iter_mut().zip(scores) {
        hit.score = *score;
        if hit.entry["status"] == "superseded" {
            hit.score *= SUPERSEDED_WEIGHT;
        }
    }
    entries.retain(|hit| hit.score > 0.0);
    entries.sort_by(|a, b| b.score.total_cmp(&a.score));
    entries.truncate(limit);
    entries
}
