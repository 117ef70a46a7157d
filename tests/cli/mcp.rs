//! The MCP server, through a client of its own.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout};

use serde_json::{Value, json};

use crate::support::*;

pub struct McpClient {
    server: Child,
    replies: BufReader<ChildStdout>,
    /// What it answers to `roots/list`. With `None` it never does.
    roots: Option<Value>,
}

impl McpClient {
    pub fn connect(repo: &Repo) -> Self {
        Self::start(repo, &[]).greet(json!({}))
    }

    fn with_roots(repo: &Repo, roots: &[&Repo]) -> Self {
        let mut client = Self::start(repo, &[]).greet(offers_roots());
        client.roots = Some(listed(roots));
        client
    }

    fn start(repo: &Repo, flags: &[&str]) -> Self {
        let mut server = repo.command(SOT).arg("mcp").args(flags).spawn().unwrap();
        let replies = BufReader::new(server.stdout.take().unwrap());
        Self {
            server,
            replies,
            roots: None,
        }
    }

    fn greet(mut self, capabilities: Value) -> Self {
        let greeting = json!({
            "protocolVersion": "2025-06-18",
            "capabilities": capabilities,
            "clientInfo": { "name": "t", "version": "1" },
        });
        self.ask("initialize", greeting);
        self.send(json!({ "jsonrpc": "2.0", "method": "notifications/initialized" }));
        self
    }

    fn send(&mut self, message: Value) {
        writeln!(self.server.stdin.as_mut().unwrap(), "{message}").unwrap();
    }

    fn ask(&mut self, method: &str, params: Value) -> Value {
        self.send(json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params }));
        loop {
            let mut line = String::new();
            self.replies.read_line(&mut line).unwrap();
            let mut message: Value = serde_json::from_str(&line).unwrap();
            if message["method"].is_null() {
                return message["result"].take();
            }
            if let Some(roots) = self.roots.clone() {
                assert_eq!(message["method"], "roots/list");
                self.send(json!({ "jsonrpc": "2.0", "id": message["id"], "result": roots }));
            }
        }
    }

    /// Every page of an answer, each checked against the limit.
    fn pages(&mut self, name: &str, mut arguments: Value) -> Vec<Value> {
        let mut pages = Vec::new();
        loop {
            let mut result = self.ask(
                "tools/call",
                json!({ "name": name, "arguments": arguments }),
            );
            let page = result["structuredContent"].take();
            let text = result["content"][0]["text"].as_str().unwrap();
            assert!(text.len() + page.to_string().len() <= 40_000);
            assert_eq!(page["paging"]["page"], pages.len() + 1, "{page}");
            arguments["cursor"] = page["paging"]["next_cursor"].clone();
            pages.push(page);
            if arguments["cursor"].is_null() {
                return pages;
            }
        }
    }

    fn owner_of_cart(&mut self, mut arguments: Value) -> Value {
        arguments["id"] = "cart".into();
        self.call("get_entry", arguments)["entry"]["owner"].take()
    }

    pub fn call(&mut self, name: &str, arguments: Value) -> Value {
        let params = json!({ "name": name, "arguments": arguments });
        self.ask("tools/call", params)["structuredContent"].take()
    }

    /// Waiting closes the server's input first.
    pub fn disconnect(mut self) {
        assert!(self.server.wait().unwrap().success());
    }
}

fn offers_roots() -> Value {
    json!({ "roots": { "listChanged": true } })
}

fn listed(roots: &[&Repo]) -> Value {
    let uris = roots.iter().map(|repo| {
        let path = dunce::simplified(&repo.root).to_str().unwrap();
        let path = path.replace('\\', "/").replace(' ', "%20");
        json!({ "uri": format!("file:///{}", path.trim_start_matches('/')) })
    });
    json!({ "roots": uris.collect::<Vec<_>>() })
}

fn shop_of(owner: &str) -> Repo {
    let repo = Repo::shop("");
    repo.edit(REGISTRY, "@shop/web", owner);
    repo
}

/// A list that was dealt out among the pages.
fn joined(pages: &[Value], key: &str) -> Value {
    let parts = pages.iter().flat_map(|page| page[key].as_array().unwrap());
    parts.cloned().collect()
}

#[test]
fn the_mcp_server_reads_only_and_sees_edits() {
    let repo = Repo::confirmed_shop("");
    let mut client = McpClient::connect(&repo);
    repo.edit("cart/total.py", "19", "20");
    repo.edit(REGISTRY, "@shop/web", "@shop/pay");
    for (name, arguments, words) in [
        ("get_entry", json!({ "id": "cart" }), "@shop/pay"),
        ("list_entries", json!({ "kind": "api" }), "\"count\":0"),
        (
            "coverage",
            json!({ "owner": "shop/pay" }),
            "\"entries\":[\"cart\"]",
        ),
        ("lookup_path", json!({ "paths": ["cart/tax"] }), "Holds"),
        ("search", json!({ "query": "holding carts" }), "\"count\":1"),
        ("verify", json!({ "staged": null }), "CONDITIONAL"),
        ("verify_docs", json!({ "sources": "page" }), "no_documents"),
        ("review", json!({}), "+rate = 20"),
        ("drift", json!({}), "staleness_hash"),
        ("get_entry", json!({}), "needs `id`"),
        ("drift", json!({ "staged": true }), "takes no `staged`"),
        ("verify", json!({ "staged": "yes" }), "expected a boolean"),
    ] {
        assert_has(client.call(name, arguments), words);
    }
    assert_eq!(client.call("verify", json!({})), repo.json("verify"));
    client.disconnect();
    assert_eq!(repo.sh("git status --porcelain").lines().count(), 2);
}

#[test]
fn each_mcp_tool_describes_its_arguments() {
    let repo = Repo::new();
    let mut client = McpClient::connect(&repo);
    let mut signatures = Vec::new();
    for tool in client.ask("tools/list", json!({}))["tools"]
        .as_array()
        .unwrap()
    {
        assert_eq!(tool["annotations"]["readOnlyHint"], true);
        let schema = &tool["inputSchema"];
        assert_eq!(schema["additionalProperties"], false);
        let required = schema["required"].as_array().cloned().unwrap_or_default();
        let mut signature = tool["name"].as_str().unwrap().to_owned();
        for (name, property) in schema["properties"].as_object().unwrap() {
            assert!(property["description"].is_string(), "{tool}");
            let mark = if required.contains(&json!(name)) {
                ""
            } else {
                "?"
            };
            signature += &format!(" {name}{mark}");
        }
        let own = signature.strip_suffix(" project? cursor?").unwrap();
        signatures.push(own.to_owned());
    }
    client.disconnect();
    let expected = [
        "get_entry id",
        "list_entries owner? kind? tag?",
        "lookup_path paths",
        "search query limit? meaning?",
        "verify since? staged? proposal?",
        "verify_docs paths? since? staged? strict? sources?",
        "verify_refs paths? since? staged?",
        "review ids? owner? since?",
        "drift since?",
        "coverage owner?",
    ];
    assert_eq!(signatures, expected);
}

#[test]
fn long_lists_come_in_pages_with_the_counts_and_verdict_of_the_whole() {
    let repo = Repo::shop("");
    let entries = (0..300).map(|n| entry(&format!("part-{n}"), &format!("gone/{n}/"), ""));
    repo.write(REGISTRY, registry("", &entries.collect::<Vec<_>>()));
    let mut client = McpClient::connect(&repo);

    let pages = client.pages("list_entries", json!({}));
    assert!(pages.len() > 1 && pages.iter().all(|page| page["count"] == 300));
    assert_eq!(
        joined(&pages, "entries"),
        repo.json("consult list")["entries"]
    );
    assert_has(&pages[0]["paging"]["note"], "`cursor`");

    let whole = repo.json("verify");
    let pages = client.pages("verify", json!({}));
    for page in &pages {
        assert_eq!(page["verdict"], "FAIL");
        assert_eq!(page["fail_count"], whole["fail_count"]);
    }
    assert_eq!(joined(&pages, "failures"), whole["failures"]);

    let cursor = &pages[0]["paging"]["next_cursor"];
    repo.edit(REGISTRY, "gone/7/", "lost/7/");
    for cursor in [cursor, &json!("0-"), &json!("two")] {
        let refusal = client.call("verify", json!({ "cursor": cursor }));
        assert_has(&refusal["message"], "call again without `cursor`");
    }
    client.disconnect();
}

#[test]
fn one_enormous_description_or_diff_is_paged_too() {
    let description = "Größe und 語. ".repeat(4000);
    let repo = Repo::confirmed_shop(&format!("description: {}", description.trim()));
    let lines: String = (0..2000)
        .map(|n| format!("rate_{n} = \"{n:030}\"\n"))
        .collect();
    repo.write("cart/total.py", lines);
    let mut client = McpClient::connect(&repo);
    let text_at = |pages: &[Value], pointer: &str| -> String {
        let parts = pages
            .iter()
            .filter_map(|page| page.pointer(pointer)?.as_str());
        parts.collect()
    };
    let pages = client.pages("get_entry", json!({ "id": "cart" }));
    assert_eq!(text_at(&pages, "/entry/description"), description.trim());

    let diff = "/entries/0/files/0/diff";
    let pages = client.pages("review", json!({}));
    assert!(pages.iter().all(|page| page["entries"][0]["id"] == "cart"));
    assert_eq!(text_at(&pages, diff), text_at(&[repo.json("review")], diff));
    client.disconnect();

    let mut client = McpClient::connect(&repo.with("SOT_MCP_MAX_BYTES", "9000000"));
    assert_eq!(client.call("review", json!({})), repo.json("review"));
    client.disconnect();
}

#[test]
fn a_long_error_is_bounded() {
    let repo = Repo::shop("");
    let mut client = McpClient::connect(&repo);
    let pages = client.pages("verify", json!({ "since": "x".repeat(25_000) }));
    assert!(pages.iter().all(|page| page["error"].is_string()));
    client.disconnect();
}

#[test]
fn outside_a_project_every_call_is_an_error() {
    let nowhere = Repo::new();
    nowhere.write("README.md", "[gone](gone.md)\n");
    let mut client = McpClient::with_roots(&nowhere, &[&nowhere]);
    for (name, arguments) in [
        ("lookup_path", json!({ "paths": ["README.md"] })),
        ("coverage", json!({})),
        ("verify_refs", json!({})),
    ] {
        let result = client.ask(
            "tools/call",
            json!({ "name": name, "arguments": arguments }),
        );
        assert_eq!(result["isError"], true);
        assert_has(&result, "outside any project");
        assert_has(&result, "--registry");
    }
    // A repository is a project, even with no registry.
    nowhere.commit();
    assert_has(client.call("verify_refs", json!({})), "gone.md");
    client.disconnect();
}

#[test]
fn the_clients_roots_name_the_project_and_may_change() {
    let outer = Repo::new();
    let spaced = outer.at("my shop");
    spaced.write(REGISTRY, shop_of("@first").read(REGISTRY));
    let second = shop_of("@second");
    let started_in = shop_of("@started-in");
    let nowhere = Repo::new();
    let mut client = McpClient::with_roots(&started_in, &[&nowhere, &spaced]);
    assert_eq!(client.owner_of_cart(json!({})), "@first");

    client.roots = Some(listed(&[&second.at("cart/total.py")]));
    client.send(json!({ "jsonrpc": "2.0", "method": "notifications/roots/list_changed" }));
    assert_eq!(client.owner_of_cart(json!({})), "@second");

    client.roots = Some(listed(&[]));
    assert_eq!(client.owner_of_cart(json!({})), "@started-in");

    // A root may be a folder of projects.
    client.roots = Some(listed(&[&outer]));
    assert_eq!(
        client.owner_of_cart(json!({ "project": spaced.root })),
        "@first"
    );
    let paths = json!({ "paths": [spaced.root.join("cart").join("new.py")] });
    assert_has(client.call("lookup_path", paths), "@first");
    client.disconnect();
}

#[test]
fn among_several_roots_a_call_must_say_which() {
    let first = shop_of("@first");
    let second = shop_of("@second");
    let nowhere = Repo::new();
    let mut client = McpClient::with_roots(&nowhere, &[&first, &second]);
    assert_has(
        client.call("verify", json!({})),
        "pass one of them as `project`",
    );
    assert_eq!(
        client.owner_of_cart(json!({ "project": second.root })),
        "@second"
    );
    let paths = json!({ "paths": [second.root.join("cart")] });
    assert_has(client.call("lookup_path", paths), "@second");
    let unopened = shop_of("@third");
    let refusal = client.call("verify", json!({ "project": unopened.root }));
    assert_eq!(refusal["error"], "outside_project");
    client.disconnect();

    let mut client = McpClient::with_roots(&second.at("cart"), &[&first, &second]);
    assert_has(
        client.call("lookup_path", json!({ "paths": ["tax"] })),
        "@second",
    );
    client.disconnect();
}

#[test]
fn a_named_registry_wins_over_roots() {
    let named = shop_of("@named");
    let open = shop_of("@open");
    let registry = named.root.join(REGISTRY);
    let flags = ["--registry", registry.to_str().unwrap()];
    let mut client = McpClient::start(&open, &flags).greet(offers_roots());
    client.roots = Some(listed(&[&open]));
    assert_eq!(client.owner_of_cart(json!({})), "@named");
    assert_has(
        client.call("verify", json!({ "project": open.root })),
        "serves only",
    );
    client.disconnect();
}

#[test]
fn a_client_that_never_lists_its_roots_is_still_answered() {
    let repo = shop_of("@here");
    let mut client = McpClient::start(&repo, &[]).greet(offers_roots());
    assert_eq!(client.owner_of_cart(json!({})), "@here");
    assert_eq!(client.owner_of_cart(json!({})), "@here");
    client.disconnect();
}

#[test]
fn a_client_without_a_handshake_sends_its_roots_with_the_call() {
    let nowhere = Repo::new();
    let repo = shop_of("@open");
    let mut client = McpClient::start(&nowhere, &[]);
    let mut call = json!({
        "name": "list_entries",
        "_meta": {
            "io.modelcontextprotocol/protocolVersion": "2026-07-28",
            "io.modelcontextprotocol/clientInfo": { "name": "t", "version": "1" },
            "io.modelcontextprotocol/clientCapabilities": { "roots": {} },
        },
    });
    let question = client.ask("tools/call", call.clone());
    assert_eq!(question["inputRequests"]["roots"]["method"], "roots/list");
    call["requestState"] = question["requestState"].clone();
    assert_has(
        client.ask("tools/call", call.clone()),
        "outside any project",
    );
    call["inputResponses"] = json!({ "roots": listed(&[&repo]) });
    assert_has(client.ask("tools/call", call), "@open");
    client.disconnect();
}
