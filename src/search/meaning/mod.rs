//! How close a query is to each entry in meaning, by the model all-MiniLM-L6-v2.
//!
//! `wordpiece` turns text into tokens, and `bert` turns those into a vector. `cache` keeps the
//! entries' vectors, so that a search usually runs the model on the query alone.

mod bert;
mod cache;
mod wordpiece;

use rayon::prelude::*;

use self::bert::Bert;
pub(super) use self::bert::WIDTH;
use self::cache::Cache;
use self::wordpiece::Tokenizer;
use super::bm25::texts;
use super::rank::Hit;
use crate::core::error::Result;
use crate::core::wording::name_words;
use crate::repo::model::ModelFiles;
use crate::repo::progress::Progress;

/// Of length 1, so that the product of two is their cosine.
pub(super) type Vector = Vec<f32>;

/// Several short texts go through the model about twice as fast together as one by one.
const TEXTS_IN_A_BATCH: usize = 16;
/// A first run over a large catalog that is interrupted keeps most of its work.
const TEXTS_BETWEEN_SAVES: usize = 1024;

pub(super) struct Embedder<'f> {
    tokenizer: Tokenizer<'f>,
    bert: Bert<'f>,
}

impl<'f> Embedder<'f> {
    pub fn new(files: &'f ModelFiles) -> Result<Self> {
        Ok(Self {
            tokenizer: Tokenizer::new(&files.vocabulary),
            bert: Bert::load(&files.weights)?,
        })
    }

    pub fn of_query(&self, query: &str) -> Vector {
        self.embed(&[query]).concat()
    }

    /// The vector of each entry, in order.
    pub fn of_entries(&self, entries: &[Hit]) -> Vec<Vector> {
        let texts: Vec<String> = entries.iter().map(text_of).collect();
        let mut cache = Cache::load();
        let missing = cache.missing(&texts);
        log::debug!("embedding {} of {} entries", missing.len(), texts.len());

        let progress = Progress::new("reading entries for their meaning", missing.len());
        for part in missing.chunks(TEXTS_BETWEEN_SAVES) {
            let vectors: Vec<Vector> = part
                .par_chunks(TEXTS_IN_A_BATCH)
                .map(|batch| self.embed(batch))
                .inspect(|vectors| progress.advance(vectors.len()))
                .flatten()
                .collect();
            for (text, vector) in part.iter().zip(vectors) {
                cache.add(text, &vector);
            }
            cache.save(&texts);
        }
        texts.iter().map(|text| cache.get(text)).collect()
    }

    /// The cosine between the query and each entry, in order.
    pub fn similarities(&self, entries: &[Hit], query: &str) -> Vec<f64> {
        let wanted = self.of_query(query);
        let vectors = self.of_entries(entries);
        vectors.iter().map(|own| cosine(own, &wanted)).collect()
    }

    fn embed(&self, texts: &[&str]) -> Vec<Vector> {
        let tokens = texts.iter().map(|text| self.tokenizer.tokens(text));
        self.bert.embed(&Vec::from_iter(tokens))
    }
}

/// What people wrote about an entry. Lists of files and items would drown that, and change often.
fn text_of(hit: &Hit) -> String {
    let id = hit.entry["id"].as_str().unwrap_or_default();
    let mut parts = vec![name_words(id).join(" ") + ":"];
    parts.extend(texts(&hit.entry["description"]).map(String::from));
    parts.extend(texts(&hit.entry["tags"]).map(String::from));
    parts.push(hit.context.readme.clone());
    parts.join(" ")
}

fn cosine(a: &[f32], b: &[f32]) -> f64 {
    a.iter().zip(b).map(|(a, b)| f64::from(a * b)).sum()
}

/// Both the model's file and the cache hold numbers as four bytes, the lowest first.
fn numbers(bytes: &[u8]) -> Vec<f32> {
    let (numbers, _) = bytes.as_chunks();
    numbers.iter().map(|own| f32::from_le_bytes(*own)).collect()
}
