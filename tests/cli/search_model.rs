//! How the model of `--meaning` is got, and what is said when it cannot be.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::sync::{Arc, Mutex};

use crate::search::{found, project};
use crate::support::*;

const SEARCH: &str = "consult search --meaning labels";

fn with_hub(url: &str) -> Repo {
    project("a", &["Prints labels."]).with("HF_ENDPOINT", url)
}

/// A hub that gives one answer to everything, and the paths that it was asked for.
fn hub(status: u16, body: String) -> (String, Arc<Mutex<Vec<String>>>) {
    let asked = Arc::new(Mutex::new(Vec::new()));
    let log = Arc::clone(&asked);
    let url = server::serve(move |request| {
        log.lock().unwrap().push(request.target.clone());
        (status, body.clone())
    });
    (url, asked)
}

#[track_caller]
fn assert_download_fails(repo: &Repo, cause: &str) {
    let said = repo.refused(SEARCH);
    assert_has(&said, cause);
    assert_has(&said, "SOT_MODEL_DIR");
    assert_eq!(repo.sh(r#"find "$HOME/.cache" -type f"#), "");
}

#[test]
fn a_file_with_another_hash_is_not_kept() {
    let (url, _) = hub(200, "[PAD]\n".into());
    assert_download_fails(&with_hub(&url), "its SHA-256 is");
}

#[test]
fn a_body_that_is_too_long_is_not_kept() {
    let (url, _) = hub(200, "x".repeat(1 << 20));
    assert_download_fails(&with_hub(&url), "larger than");
}

#[test]
fn a_body_that_is_cut_off_is_not_kept() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        let (mut stream, _) = listener.accept().unwrap();
        let mut lines = BufReader::new(&stream).lines().map(Result::unwrap);
        lines.find(String::is_empty);
        write!(
            stream,
            "HTTP/1.1 200 OK\r\nContent-Length: 231508\r\n\r\n[PAD]"
        )
        .unwrap();
    });
    assert_download_fails(&with_hub(&url), "disconnected");
}

#[test]
fn a_mirror_without_the_commit_is_asked_for_the_branch() {
    let (url, asked) = hub(404, String::new());
    let repo = with_hub(&url.replace("//", "//ann:hunter2@"));
    assert_download_fails(&repo, "HTTP 404");
    let asked = asked.lock().unwrap().clone();
    assert_has(
        &asked[0],
        "/sentence-transformers/all-MiniLM-L6-v2/resolve/1110a24",
    );
    assert_has(&asked[1], "/resolve/main/vocab.txt");
    assert!(!repo.refused(SEARCH).contains("hunter2"));
    assert_eq!(repo.json(SEARCH)["error"], "no_model");
}

#[test]
fn nothing_is_downloaded_unless_it_is_asked_for_and_allowed() {
    let (url, asked) = hub(404, String::new());
    let repo = with_hub(&url);
    repo.ok("detect-propose reindex");
    assert_eq!(found(&repo, "labels"), ["a0"]);
    assert_has(
        repo.with("HF_HUB_OFFLINE", "1").refused(SEARCH),
        "unset HF_HUB_OFFLINE",
    );

    let with_folder = repo.with("SOT_MODEL_DIR", "model");
    assert_has(with_folder.refused(SEARCH), "cannot use model/vocab.txt");
    with_folder.write("model/vocab.txt", "[PAD]\n");
    assert_has(with_folder.refused(SEARCH), "its SHA-256 is");

    let arguments = serde_json::json!({ "query": "labels", "meaning": true });
    let mut client = crate::mcp::McpClient::connect(&repo);
    assert_has(client.call("search", arguments), "once in a terminal");
    client.disconnect();
    assert_eq!(*asked.lock().unwrap(), [""; 0]);
}
