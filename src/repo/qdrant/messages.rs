//! The JSON that goes to and from Qdrant. The names are those of its OpenAPI description.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

// The name of the one vector of a point, in each kind of collection.
const SPARSE: &str = "bm25";
const DENSE: &str = "meaning";
/// Tells entries from whatever else shares the collection.
pub const ENTRY_TYPE: &str = "sot_entry";

#[derive(Serialize)]
pub struct Point {
    pub id: String,
    pub vector: BTreeMap<&'static str, VectorData>,
    pub payload: Payload,
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum VectorData {
    Sparse(SparseVector),
    Dense(Vec<f32>),
}

impl VectorData {
    pub fn named(self) -> BTreeMap<&'static str, Self> {
        BTreeMap::from([(self.name(), self)])
    }

    pub(super) fn name(&self) -> &'static str {
        match self {
            Self::Sparse(_) => SPARSE,
            Self::Dense(_) => DENSE,
        }
    }
}

#[derive(Serialize)]
pub struct SparseVector {
    indices: Vec<u32>,
    values: Vec<f64>,
}

impl SparseVector {
    pub fn new(by_dimension: BTreeMap<u32, f64>) -> Self {
        let (indices, values) = by_dimension.into_iter().unzip();
        Self { indices, values }
    }
}

/// The keys are aim-sot's, so that its readers find these points too.
#[derive(Serialize)]
pub struct Payload {
    #[serde(rename = "type")]
    pub kind: &'static str,
    /// The project's id.
    pub group_id: String,
    pub registry_sha: String,
    pub source_hook: &'static str,
    pub session_id: String,
    /// The entry, as JSON text.
    pub content: String,
}

/// Which vector the points of a collection have.
#[derive(Clone, Copy)]
pub(super) enum Layout {
    Sparse,
    Dense { size: usize },
}

impl Layout {
    /// The request that creates such a collection.
    pub fn creation(self) -> Json {
        match self {
            // With `idf`, the server multiplies in how rare each term is.
            Self::Sparse => {
                json!({ "vectors": {}, "sparse_vectors": { SPARSE: { "modifier": "idf" } } })
            }
            Self::Dense { size } => {
                json!({ "vectors": { DENSE: { "size": size, "distance": "Cosine" } } })
            }
        }
    }

    /// What a collection with these parameters lacks, if anything.
    pub fn lack_in(self, params: &Json) -> Option<String> {
        match self {
            Self::Sparse if params["sparse_vectors"].get(SPARSE).is_none() => {
                Some(format!("sparse vector named `{SPARSE}`"))
            }
            Self::Dense { size } if params["vectors"][DENSE]["size"] != size => {
                Some(format!("vector of size {size} named `{DENSE}`"))
            }
            _ => None,
        }
    }
}

#[derive(Serialize)]
pub(super) struct CreateFieldIndex<'a> {
    pub field_name: &'a str,
    pub field_schema: &'static str,
}

/// Points to store, or the ids of points to delete.
#[derive(Serialize)]
pub(super) struct PointsList<'a, T> {
    pub points: &'a [T],
}

#[derive(Serialize)]
pub(super) struct Filter<'a> {
    must: Vec<FieldCondition<'a>>,
}

#[derive(Serialize)]
struct FieldCondition<'a> {
    key: &'static str,
    #[serde(rename = "match")]
    wanted: MatchValue<'a>,
}

#[derive(Serialize)]
struct MatchValue<'a> {
    value: &'a str,
}

impl<'a> Filter<'a> {
    pub fn entries() -> Self {
        Self { must: Vec::new() }.and("type", ENTRY_TYPE)
    }

    pub fn and(mut self, key: &'static str, value: &'a str) -> Self {
        let wanted = MatchValue { value };
        self.must.push(FieldCondition { key, wanted });
        self
    }
}

#[derive(Serialize)]
pub(super) struct ScrollRequest<'a> {
    pub filter: Filter<'a>,
    pub limit: usize,
    pub with_payload: bool,
    pub with_vector: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub offset: Option<PointId>,
}

impl<'a> ScrollRequest<'a> {
    /// For the first page of ids.
    pub fn new(filter: Filter<'a>) -> Self {
        Self {
            filter,
            limit: super::IDS_IN_A_REQUEST,
            with_payload: false,
            with_vector: false,
            offset: None,
        }
    }
}

#[derive(Deserialize)]
pub(super) struct ScrollResult {
    pub points: Vec<Record>,
    pub next_page_offset: Option<PointId>,
}

#[derive(Deserialize)]
pub struct Record {
    pub id: PointId,
    /// Only in the answer to a query.
    #[serde(default)]
    pub score: f64,
    /// Left untyped, since another tool may have written it.
    #[serde(default)]
    pub payload: Json,
}

#[derive(Serialize)]
pub(super) struct RetrieveRequest<'a> {
    pub ids: &'a [&'a PointId],
    pub with_payload: bool,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(untagged)]
pub enum PointId {
    Uuid(String),
    /// `sot` writes none of these, but another tool may have.
    Number(u64),
}

#[derive(Serialize)]
pub(super) struct QueryRequest<'a> {
    pub query: &'a VectorData,
    pub using: &'static str,
    pub filter: Filter<'a>,
    pub limit: usize,
    pub offset: usize,
    pub with_payload: bool,
}

#[derive(Deserialize)]
pub(super) struct QueryResponse {
    pub points: Vec<Record>,
}
