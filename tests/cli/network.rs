//! Certificates, proxies and the limits of servers.

use std::io::{self, Read, Write};
use std::net::TcpStream;
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use crate::search::project;
use crate::support::server::{self, Request};
use crate::support::*;

const REINDEX: &str = "detect-propose reindex";
const CHECK_URLS: &str = "verify --check-urls";
const DOWNLOAD: &str = "consult search --meaning labels";

type Heard = Arc<Mutex<Vec<String>>>;

/// An answer that does for every request to Qdrant, and for a URL check.
fn fine(request: &Request) -> (u16, String) {
    let params = json!({ "sparse_vectors": { "bm25": {} } });
    let result = json!({ "result": { "config": { "params": params }, "points": [] } });
    match request.method.as_str() {
        "HEAD" => (200, String::new()),
        _ => (200, result.to_string()),
    }
}

/// A project whose docs, Qdrant and hub are all at `url`.
fn pointing_at(url: &str) -> Repo {
    let repo = Repo::confirmed_shop(&format!("docs_url: {url}/doc"));
    repo.write("authority.pem", server::AUTHORITY);
    repo.with("SOT_QDRANT_URL", url)
        .with("HF_ENDPOINT", url)
        .with("XDG_CACHE_HOME", repo.home.to_str().unwrap())
}

#[track_caller]
fn assert_reaches_everything(repo: &Repo) {
    repo.assert_passes("--check-urls");
    repo.ok(REINDEX);
    // The file arrives, and is not the model.
    assert_has(repo.refused(DOWNLOAD), "its SHA-256 is");
}

#[track_caller]
fn assert_all_say(repo: &Repo, words: &[&str]) {
    for command in [CHECK_URLS, REINDEX, DOWNLOAD] {
        let run = repo.sot(&format!("-v {command}"));
        let said = run.out + &run.err;
        words.iter().for_each(|words| assert_has(&said, words));
        assert!(!said.contains("hunter"), "{said}");
    }
}

/// A proxy that tunnels to `tunnel` and nowhere else, and answers plain requests itself. It wants
/// the password `me:hunter@2`. Gives `HOST:PORT`, and the method and target of each request.
fn proxy(tunnel: &str) -> (String, Heard) {
    let tunnel = tunnel.trim_start_matches("https://").to_owned();
    let heard = Heard::default();
    let log = Arc::clone(&heard);
    let address = server::listen(move |mut client| {
        let request = server::read(&mut client)?;
        let line = format!("{} {}", request.method, request.target);
        log.lock().unwrap().push(line);
        let (status, body) = match request.method.as_str() {
            _ if !request.head.contains("Basic bWU6aHVudGVyQDI=") => (407, String::new()),
            "CONNECT" if request.target == tunnel => return relay(client, &tunnel),
            "CONNECT" => (403, String::new()),
            _ => fine(&request),
        };
        server::respond(&mut client, status, "", &body)
    });
    (address, heard)
}

fn relay(mut client: TcpStream, address: &str) -> Option<()> {
    let mut server = TcpStream::connect(address).ok()?;
    client.write_all(b"HTTP/1.1 200 OK\r\n\r\n").ok()?;
    let mut from_client = client.try_clone().ok()?;
    let mut to_server = server.try_clone().ok()?;
    std::thread::spawn(move || io::copy(&mut from_client, &mut to_server));
    io::copy(&mut server, &mut client).ok().map(drop)
}

fn with_password(proxy: &str) -> String {
    format!("http://me:hunter%402@{proxy}")
}

#[test]
fn a_private_authority_is_trusted_once_it_is_named() {
    let repo = pointing_at(&server::serve_tls(fine));
    assert_all_say(&repo, &["an unknown authority", "SSL_CERT_FILE"]);
    assert_reaches_everything(&repo.with("SSL_CERT_FILE", "authority.pem"));
    repo.write("trusted/ours.pem", server::AUTHORITY);
    assert_reaches_everything(&repo.with("SSL_CERT_DIR", "trusted"));
    assert_all_say(
        &repo.with("SSL_CERT_FILE", "missing.pem"),
        &["SSL_CERT_FILE leads to no certificate"],
    );
}

#[test]
fn plain_http_is_forwarded_by_its_own_proxy_only() {
    let url = server::serve(fine);
    let (address, heard) = proxy("");
    let repo = pointing_at(&url);
    assert_reaches_everything(&repo.with("HTTPS_PROXY", &address));
    let repo = repo.with("http_proxy", &with_password(&address));
    assert_reaches_everything(&repo.with("NO_PROXY", "localhost, 127.0.0.0/8"));
    assert_eq!(*heard.lock().unwrap(), [""; 0]);

    assert_reaches_everything(&repo);
    let heard = heard.lock().unwrap();
    assert_eq!(heard[0], format!("HEAD {url}/doc"));
    assert!(heard.contains(&format!("PUT {url}/collections/sot/points?wait=true")));
}

#[test]
fn https_is_tunnelled_even_after_a_redirect_from_http() {
    let secure = server::serve_tls(fine);
    let (address, heard) = proxy(&secure);
    let through_proxy = |url: &str| {
        pointing_at(url)
            .with("SSL_CERT_FILE", "authority.pem")
            .with("https_proxy", &with_password(&address))
    };
    let location = format!("Location: {secure}/doc\r\n");
    let redirecting = server::listen(move |mut stream| {
        server::read(&mut stream)?;
        server::respond(&mut stream, 302, &location, "")
    });
    through_proxy(&format!("http://{redirecting}")).assert_passes("--check-urls");
    let tunnel = secure.replace("https://", "CONNECT ");
    assert_eq!(*heard.lock().unwrap(), [tunnel]);
    assert_reaches_everything(&through_proxy(&secure));
}

#[test]
fn a_proxy_that_refuses_is_named_without_its_password() {
    let (address, _) = proxy("");
    let secure = pointing_at(&server::serve_tls(fine));
    assert_all_say(
        &secure.with("ALL_PROXY", &with_password(&address)),
        &[
            &format!("the proxy {address} in ALL_PROXY refused the connection (HTTP 403)"),
            "no_proxy",
        ],
    );
    for repo in [secure, pointing_at(&server::serve(fine))] {
        let wrong = repo.with("all_proxy", &format!("me:hunter3@{address}"));
        assert_all_say(&wrong, &["wants a valid name and password"]);
        let socks = repo.with("all_proxy", &format!("socks5://me:hunter3@{address}"));
        assert_all_say(&socks, &["all_proxy names a SOCKS proxy"]);
    }
}

#[test]
fn a_download_that_stalls_halfway_is_given_up() {
    let address = server::listen(|mut stream| {
        server::read(&mut stream)?;
        let start = b"HTTP/1.1 200 OK\r\nContent-Length: 1000\r\n\r\n[PAD]";
        stream.write_all(start).ok()?;
        // This ends when sot hangs up.
        stream.read_exact(&mut [0]).ok()
    });
    let repo = pointing_at(&format!("http://{address}")).with("HF_HUB_DOWNLOAD_TIMEOUT", "1");
    assert_has(repo.refused(DOWNLOAD), "it timed out");
}

/// A Qdrant that passes the size of each batch of points to `refusal`, which may answer with the
/// headers and the message of a 429.
fn rate_limited(
    refusal: impl Fn(usize) -> Option<(&'static str, &'static str)> + Send + Sync + 'static,
) -> Repo {
    let address = server::listen(move |mut stream| {
        let request = server::read(&mut stream)?;
        let body: Value = serde_json::from_slice(&request.body).unwrap_or_default();
        let batch = body["points"].as_array();
        match batch.and_then(|points| refusal(points.len())) {
            Some((headers, error)) => {
                let body = json!({ "status": { "error": error } }).to_string();
                server::respond(&mut stream, 429, headers, &body)
            }
            None => server::respond(&mut stream, 200, "", &fine(&request).1),
        }
    });
    project("a", &["Prints labels."; 8]).with("SOT_QDRANT_URL", &format!("http://{address}"))
}

#[test]
fn a_rate_limit_is_waited_out_and_a_batch_that_could_never_pass_is_split() {
    let sizes = Arc::new(Mutex::new(Vec::new()));
    let seen = Arc::clone(&sizes);
    let repo = rate_limited(move |size| {
        let mut seen = seen.lock().unwrap();
        seen.push(size);
        match seen.len() {
            1 => Some(("", "request larger than rate limiter capacity")),
            3 => Some(("Retry-After: 1\r\n", "Write rate limit exceeded")),
            _ => None,
        }
    });
    assert_has(repo.sot(&format!("-v {REINDEX}")).err, "again in 1s");
    assert_eq!(*sizes.lock().unwrap(), [8, 4, 4, 4]);
}

#[test]
fn a_rate_limit_that_outlasts_the_time_limit_is_an_error() {
    for headers in [
        "Retry-After: 86400\r\n",
        "Retry-After: Fri, 01 Jan 2100 00:00:00 GMT\r\n",
        "",
    ] {
        let repo = rate_limited(move |_| Some((headers, "Write rate limit exceeded")));
        let limit = if headers.is_empty() { "3" } else { "3600" };
        assert_has(
            repo.with("SOT_REINDEX_MAX_SECONDS", limit).refused(REINDEX),
            "SOT_REINDEX_MAX_SECONDS",
        );
    }
}

#[test]
fn a_filter_with_no_index_names_the_command_that_creates_it() {
    let error = "Bad request: Index required but not found for \"type\"";
    let url = server::serve(move |_| (400, json!({ "status": { "error": error } }).to_string()));
    assert_has(
        pointing_at(&url).refused("consult search labels --everywhere"),
        "`sot detect-propose reindex` creates the index",
    );
}

/// The server does not answer until the bar has been seen. `script` has other options elsewhere.
#[cfg(target_os = "linux")]
#[test]
fn a_terminal_shows_progress_while_one_slow_step_is_waited_for() {
    let gate = Arc::new(Mutex::new(()));
    let closed = gate.lock().unwrap();
    let passage = Arc::clone(&gate);
    let repo = pointing_at(&server::serve(move |request| {
        drop(passage.lock());
        fine(request)
    }));
    let mut script = repo.command("script");
    script.args(["-qec", "stty cols 80; sot verify --check-urls", "/dev/null"]);
    let mut child = script.env("TERM", "xterm").spawn().unwrap();
    let mut output = child.stdout.take().unwrap();
    let mut screen = Vec::new();
    while !String::from_utf8_lossy(&screen).contains("checking URLs") {
        let mut byte = [0];
        output.read_exact(&mut byte).expect("no bar was drawn");
        screen.extend(byte);
    }
    drop(closed);
    output.read_to_end(&mut screen).unwrap();
    assert!(child.wait().unwrap().success());
    assert_eq!(repo.sot(CHECK_URLS).err, "");
}
