use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use crate::support::*;

pub fn project(name: &str, descriptions: &[&str]) -> Repo {
    let entries = descriptions.iter().enumerate().map(|(n, text)| {
        entry(
            &format!("{name}{n}"),
            &format!("https://example.invalid/{n}"),
            &format!("description: {text}"),
        )
    });
    let repo = Repo::new().with("SOT_PROJECT_ID", name);
    repo.write(REGISTRY, registry("", &entries.collect::<Vec<_>>()));
    repo
}

pub fn found(repo: &Repo, words: &str) -> Vec<String> {
    each(
        &repo.json(&format!("consult search {words}"))["results"],
        "id",
    )
    .into_iter()
    .map(String::from)
    .collect()
}

#[test]
fn rare_words_stems_and_unspaced_scripts_rank() {
    let repo = project(
        "e",
        &[
            "Stores orders.",
            "Stores refunded orders.",
            "Stores UserSessions.",
            "請求書を発行する",
        ],
    );
    assert_eq!(found(&repo, "order refunds"), ["e1", "e0"]);
    assert_eq!(found(&repo, "session"), ["e2"]);
    assert_eq!(found(&repo, "請求"), ["e3"]);
}

#[test]
fn the_local_index_covers_every_project_and_follows_edits() {
    let first = project("a", &["Prints labels."]);
    let second = project("b", &["Scans labels."])
        .with("SOT_STATE_DIR", first.home.join("state").to_str().unwrap());
    first.ok("detect-propose reindex");
    second.ok("detect-propose --no-reindex");
    assert_eq!(found(&second, "label --everywhere"), ["a0"]);
    second.ok("detect-propose");
    first
        .edit(REGISTRY, "labels", "tickets")
        .ok("detect-propose");
    assert_eq!(found(&first, "label --everywhere"), ["b0"]);
}

/// A stand-in for the few Qdrant calls that sot makes.
#[derive(Default)]
pub struct StandIn {
    collections: BTreeMap<String, Collection>,
    calls: Vec<String>,
    pub last_dense_query: Vec<f64>,
    /// Strict mode's `max_query_limit` and `upsert_max_batchsize`.
    strict_limit: Option<usize>,
}

#[derive(Default)]
struct Collection {
    /// The request that created it.
    params: Value,
    /// By id.
    points: BTreeMap<String, Value>,
}

impl StandIn {
    /// Gives its URL, and itself for a look at the calls.
    pub fn serve() -> (String, Arc<Mutex<Self>>) {
        let store = Arc::new(Mutex::new(Self::default()));
        let served = Arc::clone(&store);
        let url = server::serve(move |request| {
            if !request.head.contains("api-key: open") {
                return (403, json!({ "status": { "error": "bad key" } }).to_string());
            }
            let target = request.target.trim_start_matches("/collections/");
            let (name, path) = target.split_at(target.find('/').unwrap_or(target.len()));
            let call = format!("{} {}", request.method, path.trim_end_matches("?wait=true"));
            let body = serde_json::from_slice(&request.body).unwrap_or_default();
            let mut store = served.lock().unwrap();
            if let Some(error) = store.strict_refusal(&call, &body) {
                return (400, json!({ "status": { "error": error } }).to_string());
            }
            match store.answer(name, &call, &body) {
                Some(result) => (200, json!({ "result": result }).to_string()),
                None => (404, String::new()),
            }
        });
        (url, store)
    }

    fn strict_refusal(&self, call: &str, body: &Value) -> Option<String> {
        let most = self.strict_limit?;
        let asked = match call {
            "PUT /points" => body["points"].as_array()?.len(),
            _ => body["limit"].as_u64()? as usize,
        };
        (asked > most)
            .then(|| format!("Bad request: Limit exceeded {asked} > {most} for \"limit\"."))
    }

    fn answer(&mut self, name: &str, call: &str, body: &Value) -> Option<Value> {
        self.calls.push(call.to_owned());
        if call == "PUT " {
            self.collections.entry(name.into()).or_default().params = body.clone();
        }
        let Collection { params, points } = self.collections.get_mut(name)?;
        match call {
            "GET " => return Some(json!({ "config": { "params": params } })),
            "POST /points" => {
                let ids = body["ids"].as_array().unwrap().iter();
                return Some(
                    ids.filter_map(|id| points.get(id.as_str()?).cloned())
                        .collect(),
                );
            }
            "POST /points/query" if body["using"] == "meaning" => {
                self.last_dense_query = numbers(&body["query"]);
                return Some(dense_query(points, &self.last_dense_query));
            }
            "POST /points/scroll" => return Some(scroll(points, body)),
            "POST /points/query" => return Some(query(points, body)),
            "PUT /points" => {
                for point in body["points"].as_array().unwrap() {
                    for vector in point["vector"].as_object().unwrap().keys() {
                        let kinds = [&params["vectors"], &params["sparse_vectors"]];
                        assert!(kinds.iter().any(|kind| kind.get(vector).is_some()));
                    }
                    points.insert(point["id"].as_str().unwrap().into(), point.clone());
                }
            }
            "POST /points/delete" => {
                for id in body["points"].as_array().unwrap() {
                    points.remove(id.as_str().unwrap());
                }
            }
            _ => {}
        }
        Some(json!({}))
    }
}

/// Gives two points at a time, so that paging is exercised.
fn scroll(points: &BTreeMap<String, Value>, request: &Value) -> Value {
    let first = request["offset"].as_str().unwrap_or("").to_owned();
    let project = &request["filter"]["must"][1]["match"]["value"];
    let rest = points.range(first..).map(|(_, point)| point);
    let mut own =
        rest.filter(|point| project.is_null() || point["payload"]["group_id"] == *project);
    let page: Vec<&Value> = own.by_ref().take(2).collect();
    json!({ "points": page, "next_page_offset": own.next().map(|point| &point["id"]) })
}

fn query(points: &BTreeMap<String, Value>, request: &Value) -> Value {
    let mut hits = Vec::new();
    for point in points.values() {
        let terms = point["vector"]["bm25"]["indices"].as_array().unwrap();
        if terms.contains(&request["query"]["indices"][0]) {
            hits.push(json!({ "id": point["id"], "score": 1.0, "payload": point["payload"] }));
        }
    }
    let [offset, limit] = ["offset", "limit"].map(|key| request[key].as_u64().unwrap() as usize);
    json!({ "points": Vec::from_iter(hits.iter().skip(offset).take(limit)) })
}

fn dense_query(points: &BTreeMap<String, Value>, wanted: &[f64]) -> Value {
    let mut hits = Vec::new();
    for (id, point) in points {
        let own = numbers(&point["vector"]["meaning"]);
        let score: f64 = own.iter().zip(wanted).map(|(a, b)| a * b).sum();
        hits.push(json!({ "id": id, "score": score, "payload": point["payload"] }));
    }
    json!({ "points": hits })
}

fn numbers(list: &Value) -> Vec<f64> {
    serde_json::from_value(list.clone()).unwrap()
}

fn exercise(store: impl Fn(Repo) -> Repo) {
    let first = store(project("a", &["Prints labels."; 130]));
    let second = store(project("b", &["Scans labels."]));
    first.ok("detect-propose reindex");
    second.ok("detect-propose");
    assert_eq!(found(&second, "labels --everywhere --limit 200").len(), 131);
    first
        .write(REGISTRY, "schema_version: '1.0'\nentries: []\n")
        .ok("detect-propose reindex");
    assert_eq!(found(&first, "labels --everywhere"), ["b0"]);
    assert_eq!(found(&first, "lables --everywhere"), ["b0"]);
}

#[test]
fn qdrant_gets_batches_and_loses_only_stale_points() {
    let (url, store) = StandIn::serve();
    exercise(|repo| {
        repo.with("SOT_QDRANT_URL", &url)
            .with("SOT_QDRANT_API_KEY", "open")
    });
    assert_eq!(
        store.lock().unwrap().calls[..7],
        [
            "GET ",
            "PUT ",
            "PUT /index",
            "PUT /index",
            "PUT /points",
            "PUT /points",
            "POST /points/scroll"
        ]
    );
    let locked_out = project("c", &["x"]).with("SOT_QDRANT_URL", &url);
    assert_has(
        locked_out.refused("detect-propose reindex"),
        "HTTP 403: bad key",
    );
    assert_has(
        &locked_out.json("detect-propose")["findings"],
        "the search index was not refreshed",
    );
    locked_out.assert_passes("");
}

#[test]
fn strict_mode_gets_smaller_batches_and_pages_and_the_same_answers() {
    let (url, store) = StandIn::serve();
    store.lock().unwrap().strict_limit = Some(50);
    exercise(|repo| {
        repo.with("SOT_QDRANT_URL", &url)
            .with("SOT_QDRANT_API_KEY", "open")
    });
    let calls = &store.lock().unwrap().calls;
    assert_eq!(calls[4..7], ["PUT /points"; 3]);
    assert_eq!(calls[7], "POST /points/scroll");
}

#[test]
fn an_answer_of_the_wrong_shape_is_not_taken_for_no_hits() {
    let url = server::serve(|_| (200, json!({ "result": "fine" }).to_string()));
    let repo = project("a", &["Prints labels."]).with("SOT_QDRANT_URL", &url);
    assert_has(
        repo.refused("consult search labels --everywhere"),
        "not understood",
    );
}

/// It leaves a collection called `sot-test-<process id>`.
#[test]
#[ignore = "needs a Qdrant server, named in SOT_TEST_QDRANT_URL"]
fn a_real_qdrant_server() {
    let url = std::env::var("SOT_TEST_QDRANT_URL").unwrap();
    let key = std::env::var("SOT_TEST_QDRANT_API_KEY").unwrap_or_default();
    let collection = format!("sot-test-{}", std::process::id());
    exercise(|repo| {
        repo.with("SOT_QDRANT_URL", &url)
            .with("SOT_QDRANT_API_KEY", &key)
            .with("SOT_QDRANT_COLLECTION", &collection)
    });
}
