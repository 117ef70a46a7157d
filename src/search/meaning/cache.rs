//! The vectors of texts that were embedded before, in one state file that all projects share.
//!
//! A record is a hash of the model and the text, and then the vector. So an entry that is edited
//! is embedded again, and one that turns up in another checkout or in a catalog is not.

use foldhash::{HashMap, HashSet};

use super::{Vector, WIDTH, numbers};
use crate::core::hash::Hash;
use crate::repo::model;
use crate::repo::state::State;

const FILE: &str = "embeddings";
const KEY_BYTES: usize = size_of::<Key>();
const RECORD_BYTES: usize = KEY_BYTES + WIDTH * size_of::<f32>();
/// How many records are kept besides those of the present search: about 30 MB.
const MAX_OTHER_RECORDS: usize = 20_000;

type Key = [u8; 32];

pub(super) struct Cache {
    /// The oldest first.
    records: Vec<u8>,
    /// Where each vector starts in `records`.
    starts: HashMap<Key, usize>,
}

impl Cache {
    /// A file that is absent or damaged is an empty cache.
    pub fn load() -> Self {
        let stored = State::shared().read(FILE).intact().unwrap_or_default();
        let mut cache = Self {
            records: Vec::with_capacity(stored.len()),
            starts: HashMap::default(),
        };
        for (key, vector) in records_in(&stored) {
            cache.push(*key, vector);
        }
        cache
    }

    /// Those of the texts that have no vector yet, once each.
    pub fn missing<'t>(&self, texts: &'t [String]) -> Vec<&'t str> {
        let mut seen = HashSet::default();
        let mut missing: Vec<&str> = texts.iter().map(String::as_str).collect();
        missing.retain(|text| !self.starts.contains_key(&key_of(text)) && seen.insert(*text));
        missing
    }

    /// Empty for a text that is missing.
    pub fn get(&self, text: &str) -> Vector {
        match self.starts.get(&key_of(text)) {
            Some(start) => numbers(&self.records[*start..][..RECORD_BYTES - KEY_BYTES]),
            None => Vector::new(),
        }
    }

    pub fn add(&mut self, text: &str, vector: &[f32]) {
        let bytes: Vec<u8> = vector.iter().flat_map(|own| own.to_le_bytes()).collect();
        self.push(key_of(text), &bytes);
    }

    /// Writes the records of the texts in use last, since the oldest are the first to be dropped.
    pub fn save(&self, in_use: &[String]) {
        let in_use: HashSet<Key> = in_use.iter().map(|text| key_of(text)).collect();
        let (used, others): (Vec<_>, Vec<_>) =
            records_in(&self.records).partition(|(key, _)| in_use.contains(*key));
        let dropped = others.len().saturating_sub(MAX_OTHER_RECORDS);
        let mut bytes = Vec::with_capacity(self.records.len());
        for (key, vector) in others.into_iter().skip(dropped).chain(used) {
            bytes.extend(key);
            bytes.extend(vector);
        }
        // Without it, the next search is only slower.
        let _ = State::shared().write_cache(FILE, &bytes);
    }

    fn push(&mut self, key: Key, vector: &[u8]) {
        self.records.extend(key);
        self.starts.insert(key, self.records.len());
        self.records.extend(vector);
    }
}

fn records_in(bytes: &[u8]) -> impl Iterator<Item = (&Key, &[u8])> {
    let (records, _) = bytes.as_chunks::<RECORD_BYTES>();
    records.iter().filter_map(|own| own.split_first_chunk())
}

fn key_of(text: &str) -> Key {
    Hash::of(format!("{}\n{text}", model::ID)).0
}
