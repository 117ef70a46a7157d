//! The answers of `consult` as JSON. Programs rely on these keys, so one may be added, but none
//! renamed or removed.
//!
//! An entry's values are given as they were written, valid or not: judging them is `verify`'s job.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::Value as Json;

use super::graph::graph;
use super::text::{MAX_DIGEST_LINES, summary_line};
use crate::claims::Citation;
use crate::consult::{
    CoveringEntry, Fallback, InterfaceListing, Listing, Overview, OwnersRule, PathAnswer, Unread,
};
use crate::core::error::Error;
use crate::drift::summary::EntryHealth;
use crate::output::proposals::rollup;
use crate::registry::{Entry, Field, Registry};
use crate::search::{Hit, Results};
use crate::syntax::interface::Item;

/// The fields by which an entry is listed.
#[derive(Serialize)]
struct Brief<T> {
    id: T,
    kind: T,
    owner: T,
    sot_location: T,
    status: T,
}

impl<T> Brief<T> {
    fn new(value_of: impl Fn(Field) -> T) -> Self {
        Self {
            id: value_of(Field::Id),
            kind: value_of(Field::Kind),
            owner: value_of(Field::Owner),
            sot_location: value_of(Field::Location),
            status: value_of(Field::Status),
        }
    }
}

type EntryBrief<'a> = Brief<Option<&'a str>>;

fn brief(entry: &Entry) -> EntryBrief<'_> {
    Brief::new(|field| entry.written(field))
}

#[derive(Serialize)]
struct List<'a> {
    entries: Vec<Listed<'a>>,
    count: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    hint: Option<&'a str>,
}

#[derive(Serialize)]
struct Listed<'a> {
    #[serde(flatten)]
    brief: EntryBrief<'a>,
    description: Option<&'a str>,
    tags: Vec<&'a str>,
}

pub fn list_json(listing: &Listing<'_>) -> impl Serialize {
    List {
        entries: listing.entries.iter().copied().map(listed).collect(),
        count: listing.entries.len(),
        hint: listing.hint.as_deref(),
    }
}

fn listed(entry: &Entry) -> Listed<'_> {
    Listed {
        brief: brief(entry),
        description: entry.description(),
        tags: entry.tags().collect(),
    }
}

#[derive(Serialize)]
struct FoundEntry<'a> {
    found: bool,
    entry: Json,
    #[serde(skip_serializing_if = "Option::is_none")]
    interface: Option<Vec<ItemJson<'a>>>,
    /// Why its interface is not known.
    #[serde(skip_serializing_if = "Option::is_none")]
    interface_unavailable: Option<&'a String>,
}

#[derive(Serialize)]
struct ItemJson<'a> {
    name: &'a str,
    shape: &'a str,
    file: &'a str,
    line: usize,
}

pub fn entry_json<'a>(
    entry: &Entry,
    interface: Option<&'a InterfaceListing>,
) -> impl Serialize + use<'a> {
    let items = interface.and_then(|listing| listing.as_ref().ok());
    FoundEntry {
        found: true,
        entry: entry.to_json(),
        interface: items.map(|items| items.all.iter().map(item_json).collect()),
        interface_unavailable: interface.and_then(|listing| listing.as_ref().err()),
    }
}

fn item_json(item: &Item) -> ItemJson<'_> {
    ItemJson {
        name: &item.name,
        shape: &item.shape,
        file: &item.path,
        line: item.line,
    }
}

#[derive(Serialize)]
struct FoundField<'a> {
    id: &'a str,
    found: bool,
    field: &'static str,
    value: Option<&'a str>,
}

pub fn field_json(entry: &Entry, field: Field) -> impl Serialize {
    FoundField {
        id: entry.name(),
        found: true,
        field: field.as_str(),
        value: entry.written(field),
    }
}

#[derive(Serialize)]
struct NotFound<'a> {
    found: bool,
    id: &'a str,
    hint: &'a str,
}

pub fn miss_json<'a>(id: &'a str, error: &'a Error) -> impl Serialize {
    NotFound {
        found: false,
        id,
        hint: &error.hint,
    }
}

#[derive(Serialize)]
struct SearchResults<'a> {
    results: Vec<SearchResult<'a>>,
    count: usize,
    /// These do not match, and so are no `results`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    nearest: Vec<SearchResult<'a>>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    corrections: &'a BTreeMap<String, String>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    warnings: &'a [String],
}

#[derive(Serialize)]
struct SearchResult<'a> {
    #[serde(flatten)]
    brief: Brief<&'a Json>,
    description: &'a Json,
    score: f64,
    /// Only in a search of every project.
    #[serde(flatten)]
    project: Option<HitProject<'a>>,
}

#[derive(Serialize)]
struct HitProject<'a> {
    project_id: &'a str,
    /// Its folder, if it is on this machine.
    root: Option<&'a str>,
}

pub fn hits_json(results: &Results) -> impl Serialize {
    SearchResults {
        results: results.hits.iter().map(search_result).collect(),
        count: results.hits.len(),
        nearest: results.nearest.iter().map(search_result).collect(),
        corrections: &results.corrections,
        warnings: &results.warnings,
    }
}

fn search_result(hit: &Hit) -> SearchResult<'_> {
    SearchResult {
        brief: Brief::new(|field| &hit.entry[field.as_str()]),
        description: &hit.entry[Field::Description.as_str()],
        score: (hit.score * 1000.0).round() / 1000.0,
        project: hit.project.as_ref().map(|(id, root)| HitProject {
            project_id: id,
            root: root.as_deref(),
        }),
    }
}

#[derive(Serialize)]
struct Digest<'a, Rollup> {
    digest: Vec<String>,
    count: usize,
    drift: DriftCounts,
    truncated: bool,
    drift_rollup: Option<Rollup>,
    stale_ids: Vec<&'a str>,
}

#[derive(Serialize)]
struct DriftCounts {
    clean: usize,
    stale: usize,
    unverified: usize,
    /// Those that no scan on this machine has seen, but that have a confirmation.
    confirmed: usize,
}

pub fn digest_json(overview: &Overview<'_>) -> impl Serialize {
    let shown = overview.entries.iter().take(MAX_DIGEST_LINES);
    let lines = shown.map(|(entry, status)| summary_line(entry, *status));
    let stale = overview.with_status(EntryHealth::Stale);
    Digest {
        digest: lines.collect(),
        count: overview.entries.len(),
        drift: DriftCounts {
            clean: overview.count(EntryHealth::Clean),
            stale: overview.count(EntryHealth::Stale),
            unverified: overview.count(EntryHealth::Unverified),
            confirmed: overview.count(EntryHealth::Confirmed),
        },
        truncated: overview.entries.len() > MAX_DIGEST_LINES,
        drift_rollup: overview.summary.as_ref().map(rollup),
        stale_ids: stale.map(Entry::name).collect(),
    }
}

#[derive(Serialize)]
struct Paths<'a> {
    paths: Vec<OnePath<'a>>,
}

#[derive(Serialize)]
struct OnePath<'a> {
    path: String,
    exists: bool,
    entries: Vec<PathEntry<'a>>,
    fallback: Option<&'a Fallback>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    narrower_rules: &'a [OwnersRule],
    docs: &'a [String],
    claims: &'a [Citation],
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    unread: &'a [Unread],
}

#[derive(Serialize)]
struct PathEntry<'a> {
    #[serde(flatten)]
    brief: EntryBrief<'a>,
    description: Option<&'a str>,
    derived_from: Vec<EntryBrief<'a>>,
}

pub fn paths_json(answers: &[PathAnswer<'_>]) -> impl Serialize {
    Paths {
        paths: answers.iter().map(one_path).collect(),
    }
}

fn one_path<'a>(answer: &'a PathAnswer<'_>) -> OnePath<'a> {
    OnePath {
        path: answer.path.to_string(),
        exists: answer.exists,
        entries: answer.entries.iter().map(path_entry).collect(),
        fallback: answer.fallback.as_ref(),
        narrower_rules: &answer.narrower_rules,
        docs: &answer.docs,
        claims: &answer.claims,
        unread: &answer.unread,
    }
}

fn path_entry<'a>(covering: &CoveringEntry<'a>) -> PathEntry<'a> {
    PathEntry {
        brief: brief(covering.entry),
        description: covering.entry.description(),
        derived_from: covering.derived_from.iter().copied().map(brief).collect(),
    }
}

#[derive(Serialize)]
struct Graph {
    mermaid: String,
}

pub fn graph_json(registry: &Registry) -> impl Serialize {
    Graph {
        mermaid: graph(registry),
    }
}
