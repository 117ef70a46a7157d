//! The index as a Qdrant server holds it: a point for each entry.
//!
//! One collection has the entries' words. Their vectors of meaning go in a second, under the same
//! ids, since a collection that exists cannot be given another kind of vector.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value as Json;

use super::bm25::{self, Document};
use super::meaning::{Embedder, Vector, WIDTH};
use super::rank::{self, Hit, Query, Results};
use crate::core::error::Result;
use crate::core::hash::Hash;
use crate::core::wording::some_of;
use crate::repo::model::ModelFiles;
use crate::repo::qdrant::{ENTRY_TYPE, Payload, Point, PointId, Qdrant, Record, VectorData};

/// How many entries each collection is asked for beyond the limit, before the two are fused.
const SPARE_CANDIDATES: usize = 100;
/// The most entries that are fetched to look for prefixes and slips among.
const MAX_FETCHED: usize = 20_000;

/// One project's entries, as they go to the server.
pub(super) struct Upload<'a> {
    pub project: &'a str,
    pub registry_sha: String,
    pub entries: &'a [Hit],
}

impl Upload<'_> {
    pub fn store_words(&self, qdrant: &Qdrant) -> Result<()> {
        let documents = self.entries.iter().map(Document::of);
        let vectors = documents.map(|document| VectorData::Sparse(document.sparse_vector()));
        qdrant.replace(self.project, &self.points(vectors))
    }

    pub fn store_meaning(&self, qdrant: &Qdrant, vectors: Vec<Vector>) -> Result<()> {
        let points = self.points(vectors.into_iter().map(VectorData::Dense));
        qdrant.for_meaning(WIDTH).replace(self.project, &points)
    }

    fn points(&self, vectors: impl Iterator<Item = VectorData>) -> Vec<Point> {
        let pairs = self.entries.iter().zip(vectors);
        pairs.map(|(hit, vector)| self.point(hit, vector)).collect()
    }

    fn point(&self, hit: &Hit, vector: VectorData) -> Point {
        let project = self.project;
        // An entry always gets the same id, so storing it again replaces it.
        let hash = Hash::of(format!("{project}\0{}", hit.entry["id"]));
        let id = uuid::Builder::from_custom_bytes(std::array::from_fn(|at| hash.0[at]));
        Point {
            id: id.into_uuid().to_string(),
            vector: vector.named(),
            payload: Payload {
                kind: ENTRY_TYPE,
                group_id: project.to_owned(),
                registry_sha: self.registry_sha.clone(),
                source_hook: "aim_sot_detect_propose",
                session_id: format!("aim_sot_reindex_{project}"),
                content: hit.entry.to_string(),
            },
        }
    }
}

pub(super) fn search_words(qdrant: &Qdrant, query: &Query) -> Result<Results> {
    let hits: Vec<Hit> = by_words(qdrant, &query.text, query.limit)?
        .iter()
        .filter_map(hit_of)
        .collect();
    if !hits.is_empty() {
        return Ok(Results {
            hits,
            ..Results::default()
        });
    }
    // The server has only hashes of whole words, so it cannot see a prefix or a slip.
    let records = qdrant.entries(MAX_FETCHED)?;
    let mut results = rank::best(records.iter().filter_map(hit_of).collect(), query)?;
    if records.len() >= MAX_FETCHED {
        let warning = format!("only {MAX_FETCHED} entries were searched for prefixes and slips");
        results.warnings.push(warning);
    }
    Ok(results)
}

pub(super) fn search_meaning(
    qdrant: &Qdrant,
    query: &Query,
    model: &ModelFiles,
) -> Result<Results> {
    let wanted = VectorData::Dense(Embedder::new(model)?.of_query(&query.text));
    let most = query.limit.saturating_add(SPARE_CANDIDATES);
    let close = by_id(qdrant.for_meaning(WIDTH).query(&wanted, most)?);
    let matching = by_id(by_words(qdrant, &query.text, most)?);

    // A plain reindex leaves the vectors as they were, so the entries come from the collection of
    // words. One that has been removed is no longer there.
    let ids: BTreeSet<&PointId> = close.keys().chain(matching.keys()).collect();
    let current = qdrant.retrieve(&Vec::from_iter(ids))?;

    // An entry that the server did not list is no closer than the last one that it did.
    let lowest_cosine = close.values().map(|record| record.score).reduce(f64::min);
    let mut outdated = BTreeSet::new();
    let mut hits = Vec::new();
    for record in &current {
        let Some(mut hit) = hit_of(record) else {
            continue;
        };
        let embedded = close.get(&record.id);
        let is_outdated = match embedded {
            Some(embedded) => embedded.payload["registry_sha"] != record.payload["registry_sha"],
            // The server listed every vector that it has.
            None => close.len() < most,
        };
        if is_outdated {
            outdated.extend(record.payload["group_id"].as_str());
        }
        let cosine = embedded.map(|own| own.score).or(lowest_cosine);
        let words = matching.get(&record.id).map_or(0.0, |own| own.score);
        hit.score = rank::fused(cosine.unwrap_or_default(), words);
        hits.push(hit);
    }
    let mut results = rank::by_fused_score(hits, query.limit);
    if !outdated.is_empty() {
        results.warnings.push(format!(
            "the vectors of {} are missing or out of date; run `sot detect-propose reindex \
             --meaning` there",
            some_of(outdated, 5)
        ));
    }
    Ok(results)
}

fn by_words(qdrant: &Qdrant, text: &str, limit: usize) -> Result<Vec<Record>> {
    qdrant.query(&VectorData::Sparse(bm25::query_vector(text)), limit)
}

fn by_id(records: Vec<Record>) -> BTreeMap<PointId, Record> {
    let records = records.into_iter();
    records.map(|record| (record.id.clone(), record)).collect()
}

/// `None` for a point that holds no entry, which another tool may have put in the collection.
fn hit_of(record: &Record) -> Option<Hit> {
    let content = record.payload["content"].as_str()?;
    let project = record.payload["group_id"].as_str()?;
    let entry = serde_json::from_str(content).ok().filter(Json::is_object)?;
    Some(Hit {
        score: record.score,
        project: Some((project.to_owned(), None)),
        ..Hit::unscored(entry)
    })
}
