//! `--meaning` with the real model. The first run downloads it into `target/tmp`, unless
//! `SOT_MODEL_DIR` has it.

use std::sync::Once;

use serde_json::json;

use crate::mcp::McpClient;
use crate::search::{StandIn, found, project};
use crate::support::*;

const PARTS: [&str; 3] = [
    "User authentication.",
    "Charges credit cards.",
    "Resizes uploaded photos.",
];

/// Tests run in an empty environment, but a download needs the settings of this machine.
fn with_model(mut repo: Repo) -> Repo {
    static DOWNLOAD: Once = Once::new();
    for (name, value) in std::env::vars() {
        let starts = ["HF_", "SSL_CERT_", "SOT_MODEL_DIR"];
        let is_for_the_download = starts.iter().any(|start| name.starts_with(start))
            || ["HTTPS_PROXY", "ALL_PROXY"].contains(&name.to_uppercase().as_str());
        if is_for_the_download {
            repo = repo.with(&name, &value);
        }
    }
    let repo = repo
        .with("NO_PROXY", "127.0.0.1")
        .with("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR"));
    // Without an index this fails, but only once it has the model.
    DOWNLOAD.call_once(|| _ = repo.sot("consult search --meaning --everywhere x"));
    repo
}

fn with_qdrant(repo: Repo, url: &str) -> Repo {
    with_model(repo)
        .with("SOT_QDRANT_URL", url)
        .with("SOT_QDRANT_API_KEY", "open")
}

#[test]
#[cfg_attr(windows, ignore = "needs `ulimit`")]
fn other_words_find_an_entry_and_only_new_text_is_embedded() {
    let repo = with_model(project("e", &PARTS));
    let log = || repo.sot("-v consult search --meaning thumbnails").err;
    assert_eq!(found(&repo, "who handles login"), [""; 0]);
    assert_has(log(), "embedding 3 of 3");
    assert_eq!(found(&repo, "--meaning who handles login")[0], "e0");
    repo.edit(REGISTRY, "Charges", "Bills");
    assert_has(log(), "embedding 1 of 3");
    repo.sh(r#"echo damage >> "$SOT_STATE_DIR/embeddings""#);
    assert_has(log(), "embedding 3 of 3");
    if cfg!(unix) {
        // A run that is killed while it saves leaves the earlier vectors.
        repo.edit(REGISTRY, "Bills", "Debits")
            .try_sh("ulimit -c 0; ulimit -f 1; exec sot consult search --meaning thumbnails");
        assert_has(log(), "embedding 1 of 3");
    }

    repo.ok("detect-propose reindex");
    assert_eq!(found(&repo, "--meaning --everywhere payment")[0], "e1");
    let mut client = McpClient::connect(&repo);
    let answer = client.call("search", json!({ "query": "thumbnails", "meaning": true }));
    assert_eq!(answer["results"][0]["id"], "e2");
    client.disconnect();
}

#[test]
fn qdrant_holds_the_vectors_beside_an_index_that_had_none() {
    let (url, _store) = StandIn::serve();
    let repo = with_qdrant(project("e", &PARTS), &url);
    let search = "consult search --meaning --everywhere who handles login";
    repo.ok("detect-propose reindex");
    assert_has(repo.refused(search), "reindex --meaning");

    repo.ok("detect-propose reindex --meaning");
    let remote = repo.json(search);
    let local = repo.json("consult search --meaning who handles login");
    assert_eq!(remote["results"][0]["id"], "e0");
    assert_eq!(remote["results"][0]["score"], local["results"][0]["score"]);
    assert!(remote["warnings"].is_null());

    // A plain reindex needs no model, and so leaves the vectors as they were.
    repo.edit(REGISTRY, "id: e0", "id: renamed");
    repo.ok("detect-propose reindex");
    let outdated = repo.json(&format!("{search} cards"));
    assert!(!each(&outdated["results"], "id").contains(&"e0"));
    assert_has(
        &outdated["warnings"],
        "the vectors of e are missing or out of date",
    );
}

/// The numbers are the first four that ONNX Runtime gives with Xenova/all-MiniLM-L6-v2.
#[test]
fn vectors_agree_with_another_implementation() {
    let (url, store) = StandIn::serve();
    let repo = with_qdrant(project("e", &PARTS[..1]), &url);
    repo.ok("detect-propose reindex --meaning");
    let too_long = "refund ".repeat(300);
    for (text, expected) in [
        (
            "Crème brûlée, 請求書 & $5!",
            [-0.04307, 0.00464, 0.05568, 0.0196],
        ),
        (too_long.as_str(), [-0.00722, -0.06998, -0.00217, 0.00382]),
        ("", [-0.11884, 0.0483, -0.00255, -0.01101]),
    ] {
        repo.ok(&format!("consult search --meaning --everywhere '{text}'"));
        let vector = store.lock().unwrap().last_dense_query.clone();
        assert_eq!(vector.len(), 384);
        for (ours, theirs) in vector.iter().zip(expected) {
            assert!((ours - theirs).abs() < 1e-4, "{text}: {:?}", &vector[..4]);
        }
    }
}
