//! The MCP server, through a client of its own.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout};

use serde_json::{Value, json};

use crate::support::*;

pub struct McpClient {
    server: Child,
    replies: BufReader<ChildStdout>,
}

impl McpClient {
    pub fn connect(repo: &Repo) -> Self {
        let mut server = repo.command(SOT).arg("mcp").spawn().unwrap();
        let replies = BufReader::new(server.stdout.take().unwrap());
        let mut client = Self { server, replies };
        let greeting = json!({
            "protocolVersion": "2025-06-18",
            "capabilities": {},
            "clientInfo": { "name": "t", "version": "1" },
        });
        client.ask("initialize", greeting);
        client.send(json!({ "jsonrpc": "2.0", "method": "notifications/initialized" }));
        client
    }

    fn send(&mut self, message: Value) {
        writeln!(self.server.stdin.as_mut().unwrap(), "{message}").unwrap();
    }

    fn ask(&mut self, method: &str, params: Value) -> Value {
        self.send(json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params }));
        let mut line = String::new();
        self.replies.read_line(&mut line).unwrap();
        serde_json::from_str::<Value>(&line).unwrap()["result"].take()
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
        signatures.push(signature);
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
