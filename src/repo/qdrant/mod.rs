//! Qdrant's REST interface, as far as the derived index needs it.

mod limits;
mod messages;

use std::collections::{BTreeSet, HashSet};
use std::fmt::Display;
use std::time::{Duration, Instant};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value as Json;
use ureq::http::Method;

use self::limits::{Refusal, in_batches, shrinking};
use self::messages::{
    CreateFieldIndex, Filter, Layout, PointsList, QueryRequest, QueryResponse, RetrieveRequest,
    ScrollRequest, ScrollResult,
};
pub use self::messages::{ENTRY_TYPE, Payload, Point, PointId, Record, SparseVector, VectorData};
use super::progress::Progress;
use super::{clock, env, http};
use crate::core::error::{Error, ErrorCode, Result};
use crate::core::text::one_line;

const POINTS_IN_A_REQUEST: usize = 128;
const IDS_IN_A_REQUEST: usize = 1000;
/// The least pause after a 429. It doubles each time that the same request is turned away.
const FIRST_PAUSE: Duration = Duration::from_millis(250);
const FILTERED_FIELDS: [&str; 2] = ["type", "group_id"];
const ESCAPED_IN_A_URL: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_');
const NOT_QDRANT: &str = "check that SOT_QDRANT_URL is Qdrant's REST port, and read its log";

/// Added to the name of the collection of words, it names that of the dense vectors.
const MEANING_SUFFIX: &str = "-meaning";

/// One collection on a server.
#[derive(Clone)]
pub struct Qdrant {
    url: String,
    collection: String,
    layout: Layout,
    api_key: Option<String>,
    client: http::Client,
    deadline: Instant,
}

impl Qdrant {
    /// The collection of words. `None` unless the environment names a server. All its requests
    /// share one time limit, which starts now.
    pub fn configured() -> Option<Self> {
        let url = env::setting("QDRANT_URL")?;
        let limit = clock::seconds(env::limit("REINDEX_MAX_SECONDS", 30.0).value);
        Some(Self {
            url: url.trim().trim_end_matches('/').to_owned(),
            collection: env::setting("QDRANT_COLLECTION").unwrap_or_else(|| "sot".into()),
            layout: Layout::Sparse,
            api_key: env::setting("QDRANT_API_KEY").map(|key| key.trim().to_owned()),
            client: http::Client::new(limit),
            deadline: clock::instant() + limit,
        })
    }

    /// The collection beside this one, for dense vectors of `size` numbers.
    pub fn for_meaning(&self, size: usize) -> Self {
        Self {
            collection: format!("{}{MEANING_SUFFIX}", self.collection),
            layout: Layout::Dense { size },
            ..self.clone()
        }
    }

    /// The server and collection, without any credentials.
    pub fn name(&self) -> String {
        let server = http::without_credentials(&self.url);
        format!("the collection `{}` at {server}", self.collection)
    }

    /// Stores the new points before it deletes the stale ones, so that a failure never leaves a
    /// project unindexed.
    pub fn replace(&self, project: &str, points: &[Point]) -> Result<()> {
        let progress = Progress::new("indexing entries", points.len());
        self.prepare()?;
        in_batches(points, POINTS_IN_A_REQUEST, |batch| {
            self.put("/points?wait=true", &PointsList { points: batch })?;
            progress.advance(batch.len());
            Ok(())
        })?;
        let current: HashSet<&String> = points.iter().map(|point| &point.id).collect();
        let mut stale = self.ids_of(project)?;
        stale.retain(|id| !matches!(id, PointId::Uuid(id) if current.contains(id)));
        in_batches(&stale, IDS_IN_A_REQUEST, |ids| {
            self.post::<Json>("/points/delete?wait=true", &PointsList { points: ids })?;
            Ok(())
        })
    }

    /// The best points for a vector, with their scores and payloads.
    pub fn query(&self, vector: &VectorData, limit: usize) -> Result<Vec<Record>> {
        let _progress = Progress::waiting("asking Qdrant");
        let mut records = Vec::new();
        let mut page_size = limit;
        while records.len() < limit {
            page_size = page_size.min(limit - records.len());
            let page: QueryResponse = shrinking(&mut page_size, |size| {
                let request = QueryRequest {
                    query: vector,
                    using: vector.name(),
                    filter: Filter::entries(),
                    limit: size,
                    offset: records.len(),
                    with_payload: true,
                };
                self.post("/points/query", &request)
            })?;
            let is_last = page.points.len() < page_size;
            records.extend(page.points);
            if is_last {
                break;
            }
        }
        // Points with the same score may change places between two pages.
        let mut seen = BTreeSet::new();
        records.retain(|record| seen.insert(record.id.clone()));
        Ok(records)
    }

    /// Those of these points that exist, with their payloads.
    pub fn retrieve(&self, ids: &[&PointId]) -> Result<Vec<Record>> {
        let _progress = Progress::waiting("asking Qdrant");
        let mut records = Vec::new();
        in_batches(ids, IDS_IN_A_REQUEST, |ids| {
            let request = RetrieveRequest {
                ids,
                with_payload: true,
            };
            records.extend(self.post::<Vec<Record>>("/points", &request)?);
            Ok(())
        })?;
        Ok(records)
    }

    /// The entries of every project, or about `enough` of them.
    pub fn entries(&self, enough: usize) -> Result<Vec<Record>> {
        let _progress = Progress::waiting("asking Qdrant");
        let request = ScrollRequest {
            with_payload: true,
            ..ScrollRequest::new(Filter::entries())
        };
        self.scroll(request, enough)
    }

    /// Creates the collection and its indexes, where they are missing.
    fn prepare(&self) -> Result<()> {
        let info = self.request(Method::GET, "", "")?;
        match &info {
            None => self.put("", &self.layout.creation())?,
            Some(info) => {
                if let Some(lack) = self.layout.lack_in(&info["config"]["params"]) {
                    return Err(Error::new(
                        ErrorCode::StoreFailed,
                        format!("{} has no {lack}", self.name()),
                        "name another with SOT_QDRANT_COLLECTION; sot will create it",
                    ));
                }
            }
        }
        for field_name in FILTERED_FIELDS {
            let known = info
                .as_ref()
                .and_then(|info| info["payload_schema"].get(field_name));
            if known.is_none() {
                let index = CreateFieldIndex {
                    field_name,
                    field_schema: "keyword",
                };
                self.put("/index?wait=true", &index)?;
            }
        }
        Ok(())
    }

    fn ids_of(&self, project: &str) -> Result<Vec<PointId>> {
        let request = ScrollRequest::new(Filter::entries().and("group_id", project));
        let records = self.scroll(request, usize::MAX)?;
        Ok(records.into_iter().map(|record| record.id).collect())
    }

    /// Reads page after page, until there is no other or it has `enough` points.
    fn scroll(&self, mut request: ScrollRequest<'_>, enough: usize) -> Result<Vec<Record>> {
        let mut records = Vec::new();
        let mut page_size = request.limit;
        loop {
            let page: ScrollResult = shrinking(&mut page_size, |size| {
                request.limit = size;
                self.post("/points/scroll", &request)
            })?;
            records.extend(page.points);
            if page.next_page_offset.is_none() || records.len() >= enough {
                return Ok(records);
            }
            request.offset = page.next_page_offset;
        }
    }

    fn put(&self, path: &str, body: &impl Serialize) -> Result<(), Refusal> {
        if self.request(Method::PUT, path, &encode(body)?)?.is_none() {
            let hint = "check that SOT_QDRANT_URL is Qdrant's REST address";
            return Err(self.failure("HTTP 404", hint).into());
        }
        Ok(())
    }

    fn post<T: DeserializeOwned>(&self, path: &str, body: &impl Serialize) -> Result<T, Refusal> {
        let Some(result) = self.request(Method::POST, path, &encode(body)?)? else {
            let command = self.reindex_command();
            let hint = format!("check SOT_QDRANT_URL; `{command}` creates the collection");
            return Err(self.failure("HTTP 404", &hint).into());
        };
        serde_json::from_value(result).map_err(|cause| {
            let cause = format!("its answer is not understood ({cause})");
            self.failure(cause, NOT_QDRANT).into()
        })
    }

    fn reindex_command(&self) -> &'static str {
        match self.layout {
            Layout::Sparse => "sot detect-propose reindex",
            Layout::Dense { .. } => "sot detect-propose reindex --meaning",
        }
    }

    /// The `result` of a request. `None` if there is no such collection.
    fn request(&self, method: Method, path: &str, body: &str) -> Result<Option<Json>, Refusal> {
        let answer = self.send_patiently(&method, path, body)?;
        // An answer that is not JSON has no `result`, and is quoted in the error.
        let mut reply: Json = serde_json::from_str(&answer.body).unwrap_or_default();
        match answer.status {
            404 => Ok(None),
            // Another machine created the collection first.
            409 if path.is_empty() => Ok(Some(Json::Null)),
            _ if reply["result"]["status"] == "wait_timeout" => {
                let cause = "it did not finish storing in time";
                Err(self.failure(cause, "try again").into())
            }
            200..300 if reply.get("result").is_some() => Ok(Some(reply["result"].take())),
            _ => Err(self.refusal(&answer, reply["status"]["error"].as_str())),
        }
    }

    /// `own_words` are those of an error in Qdrant's form.
    fn refusal(&self, answer: &http::Answer, own_words: Option<&str>) -> Refusal {
        let complaint = own_words.unwrap_or(&answer.body);
        let hint = match answer.status {
            401 | 403 => "check SOT_QDRANT_API_KEY".into(),
            status if limits::is_too_large(status, complaint) => {
                "raise that limit on the server".into()
            }
            429 => "try again later, or allow a longer wait with SOT_REINDEX_MAX_SECONDS".into(),
            _ if complaint.contains("Index required") => {
                format!("`{}` creates the index", self.reindex_command())
            }
            400 if own_words.is_some() => "check the collection's `strict_mode_config`".into(),
            _ => NOT_QDRANT.to_owned(),
        };
        let cause = format!("HTTP {}: {}", answer.status, one_line(complaint, 300));
        let error = match (own_words, self.client.how_to_bypass_proxy(&self.url)) {
            (None, Some(step)) => self.failure(cause, &hint).or(&step),
            _ => self.failure(cause, &hint),
        };
        Refusal::of(answer.status, complaint, error)
    }

    /// Waits out a rate limit, unless that would take longer than the time that is left.
    fn send_patiently(&self, method: &Method, path: &str, body: &str) -> Result<http::Answer> {
        let mut least_pause = FIRST_PAUSE;
        loop {
            let answer = self.send(method, path, body)?;
            let pause = answer.retry_after.unwrap_or_default().max(least_pause);
            let can_waiting_help = answer.status == 429 && !limits::is_too_large(429, &answer.body);
            if !can_waiting_help || pause >= self.time_left() {
                return Ok(answer);
            }
            log::debug!("qdrant: HTTP 429, so the request is made again in {pause:?}");
            std::thread::sleep(pause);
            least_pause *= 2;
        }
    }

    fn send(&self, method: &Method, path: &str, body: &str) -> Result<http::Answer> {
        let collection = utf8_percent_encode(&self.collection, ESCAPED_IN_A_URL);
        let mut request = ureq::http::Request::builder()
            .method(method)
            .uri(format!("{}/collections/{collection}{path}", self.url))
            .header("content-type", "application/json");
        if let Some(key) = &self.api_key {
            request = request.header("api-key", key);
        }
        match self.client.send(request, body, self.time_left()) {
            Ok(answer) => Ok(answer),
            Err(failure) if failure.timed_out => Err(self.failure(
                &failure,
                failure.step_or("check the server, or raise SOT_REINDEX_MAX_SECONDS"),
            )),
            Err(failure) => Err(self.failure(
                format_args!("it is unreachable ({failure})"),
                failure.step_or("check SOT_QDRANT_URL, and that the server is up"),
            )),
        }
    }

    fn time_left(&self) -> Duration {
        self.deadline.saturating_duration_since(clock::instant())
    }

    fn failure(&self, cause: impl Display, hint: &str) -> Error {
        let message = format!("cannot use {}: {cause}", self.name());
        Error::new(ErrorCode::StoreFailed, message, hint)
    }
}

fn encode(body: &impl Serialize) -> Result<String> {
    serde_json::to_string(body).map_err(|cause| Error::io("encode a request", cause))
}
