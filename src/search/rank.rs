//! The entries that fit a query best, in order.

use std::collections::{BTreeMap, HashSet};

use rayon::prelude::*;
use serde_json::Value as Json;

use super::bm25::{self, Document};
use super::context::Context;
use super::meaning::Embedder;
use super::terms::{stem, words};
use super::vocabulary::Vocabulary;
use crate::core::error::Result;
use crate::repo::model::ModelFiles;

/// What was replaced is still worth finding, but after what replaced it.
const SUPERSEDED_WEIGHT: f64 = 0.5;
const MAX_NEAREST: usize = 3;
/// What a point of BM25 adds to a cosine: enough to settle close calls, and to lift a rare name
/// that means nothing to the model.
const WORDS_BESIDE_MEANING: f64 = 0.02;
/// Every entry has some cosine with any query. Below this, it is no match.
const MIN_FUSED_SCORE: f64 = 0.1;

pub struct Query {
    pub text: String,
    pub limit: usize,
    /// With a model, meaning counts as well as words.
    pub model: Option<ModelFiles>,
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

pub(super) fn best(entries: Vec<Hit>, query: &Query) -> Result<Results> {
    let documents: Vec<Document> = entries.par_iter().map(Document::of).collect();
    let vocabulary = Vocabulary::new(documents.iter().flat_map(Document::words));
    let typed = distinct_words(&query.text);

    let mut corrections = BTreeMap::new();
    let mut readings = Vec::new();
    for word in &typed {
        for reading in vocabulary.read(word) {
            if let Some(correction) = reading.correction {
                corrections.insert(word.clone(), correction.into());
            }
            readings.push(reading);
        }
    }
    let scores = bm25::scores(&documents, &readings);

    if let Some(model) = &query.model {
        let cosines = Embedder::new(model)?.similarities(&entries, &query.text);
        let pairs = cosines.into_iter().zip(scores);
        let scores = pairs.map(|(cosine, words)| fused(cosine, words));
        return Ok(by_fused_score(scored(entries, scores), query.limit));
    }
    if scores.iter().any(|score| *score > 0.0) {
        return Ok(Results {
            hits: top(scored(entries, scores), query.limit),
            corrections,
            ..Results::default()
        });
    }
    let lookalikes = typed.iter().map(|word| vocabulary.lookalikes(word));
    let scores = bm25::scores(&documents, &Vec::from_iter(lookalikes));
    Ok(only_nearest(scored(entries, scores), query.limit))
}

pub(super) fn fused(cosine: f64, bm25: f64) -> f64 {
    cosine + WORDS_BESIDE_MEANING * bm25
}

pub(super) fn by_fused_score(entries: Vec<Hit>, limit: usize) -> Results {
    let (close, far): (Vec<Hit>, Vec<Hit>) = entries
        .into_iter()
        .partition(|hit| hit.score >= MIN_FUSED_SCORE);
    if close.is_empty() {
        return only_nearest(far, limit);
    }
    Results {
        hits: top(close, limit),
        ..Results::default()
    }
}

fn only_nearest(entries: Vec<Hit>, limit: usize) -> Results {
    Results {
        nearest: top(entries, limit.min(MAX_NEAREST)),
        ..Results::default()
    }
}

/// One form of each word, so that saying it twice does not double its say.
fn distinct_words(text: &str) -> Vec<String> {
    let mut stems = HashSet::new();
    let mut typed = words(text);
    typed.retain(|word| stems.insert(stem(word)));
    typed
}

fn scored(mut entries: Vec<Hit>, scores: impl IntoIterator<Item = f64>) -> Vec<Hit> {
    for (hit, score) in entries.iter_mut().zip(scores) {
        hit.score = score;
    }
    entries
}

/// The best `limit` of those that score at all.
fn top(mut entries: Vec<Hit>, limit: usize) -> Vec<Hit> {
    for hit in &mut entries {
        if hit.entry["status"] == "superseded" {
            hit.score *= SUPERSEDED_WEIGHT;
        }
    }
    entries.retain(|hit| hit.score > 0.0);
    entries.sort_by(|a, b| b.score.total_cmp(&a.score));
    entries.truncate(limit);
    entries
}
