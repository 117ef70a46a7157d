//! What coding agents and other programs rely on: hooks, and a command line whose exit
//! status and standard output can be trusted.

mod command_line;
mod follow_ups;
mod settings;

use std::io::{Read, Write};

use serde_json::{Value, json};

use crate::doc_drift::documented;
use crate::support::*;

/// A hook's reply, which is `{}` for silence.
fn hook(repo: &Repo, call: &str, payload: &Value) -> Value {
    let run = repo.fed(&format!("hooks run {call}"), &payload.to_string());
    assert_eq!(run.code, 0, "{run:?}");
    if run.out.is_empty() {
        return json!({});
    }
    serde_json::from_str(&run.out).unwrap()
}

fn start_context(repo: &Repo, host: &str, payload: &Value) -> String {
    let reply = hook(repo, &format!("{host} start"), payload);
    let context = &reply["hookSpecificOutput"]["additionalContext"];
    context.as_str().unwrap().to_owned()
}

#[test]
fn the_first_turns_edits_are_told_once() {
    let repo = documented();
    let payload = json!({ "cwd": repo.root.join("cart") });
    let outside = repo.at("..");
    assert_has(start_context(&outside, "codex", &payload), "[cart]");

    repo.edit("cart/total.py", "add_tax", "gross");
    let follow_up = json!({ "stop_hook_active": true });
    assert_eq!(hook(&repo, "claude stop", &follow_up), json!({}));
    let switched_off = repo.with("SOT_HOOKS", "Off");
    assert_eq!(hook(&switched_off, "claude stop", &payload), json!({}));

    let reply = hook(&outside, "gemini stop", &payload);
    assert_has(&reply, "guide/cart.md:5: `guide/cart.md` names `add_tax`");

    repo.edit("cart/total.py", "1.19", "1.2");
    assert_eq!(hook(&repo, "claude stop", &payload), json!({}));
    assert_has(
        start_context(&repo, "claude", &payload),
        "0 clean, 1 stale, 0 unverified, 1 changed, 1 docs-stale",
    );
}

#[test]
fn drift_after_a_confirmation_is_news() {
    let repo = documented();
    hook(&repo, "claude start", &json!({}));
    for (old, new) in [("50", "60"), ("60", "70")] {
        repo.edit("cart/rules.py", old, new);
        assert_has(hook(&repo, "claude stop", &json!({})), "rules.py");
        repo.ok("confirm --all --note read");
        repo.ok("confirm --doc guide/cart.md --note read");
    }
}

#[test]
fn cursor_follows_up_only_once_and_only_after_a_finished_turn() {
    let repo = documented();
    assert!(hook(&repo, "cursor start", &json!({}))["additional_context"].is_string());
    repo.write("cart/x.py", "");
    for quiet in [
        json!({ "status": "aborted" }),
        json!({ "status": "completed", "loop_count": 1 }),
    ] {
        assert_eq!(hook(&repo, "cursor stop", &quiet), json!({}));
    }
    let finished = json!({ "status": "completed", "loop_count": 0, "cursor_version": "3" });
    assert!(hook(&repo, "claude stop", &finished)["followup_message"].is_string());
    assert_eq!(
        repo.fed("hooks run cursor stop", &finished.to_string()).out,
        "{}\n"
    );
}

#[test]
fn hooks_are_silent_without_a_registry_and_report_a_broken_one() {
    let repo = Repo::new();
    assert_eq!(repo.ok("hooks run claude start"), "");
    assert_eq!(repo.ok("hooks run claude stop"), "");
    repo.write(REGISTRY, "entries: [");
    assert_has(hook(&repo, "claude stop", &json!({})), "not valid YAML");
    assert_has(hook(&repo, "claude start", &json!({})), "not valid YAML");
}

#[test]
fn hooks_keep_within_their_length_and_their_time() {
    let entries: Vec<String> = (0..400)
        .map(|n| {
            entry(
                &format!("e{n}"),
                &format!("https://example.invalid/{n}"),
                "",
            )
        })
        .collect();
    let repo = Repo::new();
    repo.write(REGISTRY, registry("", &entries));
    let context = start_context(&repo, "codex", &json!({}));
    assert!(context.len() <= 6000, "{context}");
    assert!(context.ends_with("more: `sot consult list`"), "{context}");

    let hurried = repo.with("SOT_HOOK_MAX_SECONDS", "0.0001");
    assert_has(
        hook(&hurried, "claude stop", &json!({})),
        "SOT_HOOK_MAX_SECONDS",
    );
}

#[test]
fn a_hook_answers_while_its_input_stays_open() {
    let repo = documented();
    for input in ["\u{feff}\u{feff}{\"source\": \"startup\"}", ""] {
        let mut command = repo.command(SOT);
        command.args(["hooks", "run", "claude", "start"]);
        let mut child = command.spawn().unwrap();
        let mut held_open = child.stdin.take().unwrap();
        held_open.write_all(input.as_bytes()).unwrap();
        let mut output = child.stdout.take().unwrap();
        let mut reply = String::new();
        output.read_to_string(&mut reply).unwrap();
        assert!(child.wait().unwrap().success());
        assert_has(reply, "[cart]");
    }
}
