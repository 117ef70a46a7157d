//! What a turn broke reaches the model once, and no hook keeps an agent going for ever.

use serde_json::{Value, json};

use super::hook;
use crate::doc_drift::documented;
use crate::support::*;

const HOSTS: [&str; 4] = ["claude", "codex", "cursor", "gemini"];

fn started(repo: Repo) -> Repo {
    hook(repo.commit(), "claude start", &json!({}));
    repo
}

/// What the host would send to the model after this stop, by the keys that it reads.
fn told(repo: &Repo, host: &str, payload: &Value) -> Option<String> {
    let reply = hook(repo, &format!("{host} stop"), payload);
    let text = match (host, reply["decision"].as_str()) {
        ("cursor", _) => &reply["followup_message"],
        ("claude" | "codex", Some("block")) | ("gemini", Some("deny")) => &reply["reason"],
        _ => return None,
    };
    text.as_str().map(str::to_owned)
}

fn after_turn(repo: &Repo, host: &str) -> Option<String> {
    told(repo, host, &json!({}))
}

fn after_follow_up(repo: &Repo, host: &str) -> Option<String> {
    let payload = match host {
        "cursor" => json!({ "status": "completed", "loop_count": 1 }),
        _ => json!({ "stop_hook_active": true }),
    };
    told(repo, host, &payload)
}

/// A page that names each of six functions, and no registry.
fn six_names() -> Repo {
    let repo = Repo::new();
    let code: String = (0..6)
        .map(|n| format!("def fire_kiln_{n}(): pass\n"))
        .collect();
    let page: String = (0..6)
        .map(|n| format!("Call `fire_kiln_{n}()`.\n\n"))
        .collect();
    repo.write("kiln.py", code).write("GUIDE.md", page);
    started(repo)
}

fn remove_name(repo: &Repo, number: usize) -> &Repo {
    repo.edit("kiln.py", &format!("def fire_kiln_{number}(): pass\n"), "")
}

#[test]
fn each_host_is_told_once_through_its_own_channel() {
    for host in HOSTS {
        let repo = started(documented());
        assert_eq!(after_turn(&repo, host), None);
        repo.edit("cart/total.py", "add_tax", "gross");
        let text = after_turn(&repo, host).unwrap();
        assert_eq!(text.matches("cart.md:5").count(), 1, "{text}");
        assert_has(&text, "Confirming is for a person");
        assert_eq!(after_follow_up(&repo, host), None);
        assert_eq!(after_turn(&repo, host), None);
        repo.edit("cart/total.py", "1.19", "1.2");
        assert_eq!(after_turn(&repo, host), None);
    }
}

#[test]
fn the_user_is_shown_it_too_and_no_key_is_sent_that_codex_would_refuse() {
    let repo = six_names();
    let reply = hook(remove_name(&repo, 0), "codex stop", &json!({}));
    let mut keys: Vec<_> = reply.as_object().unwrap().keys().collect();
    keys.sort();
    assert_eq!(keys, ["decision", "reason", "systemMessage"]);
    assert_has(&reply["systemMessage"], "sot: 1 new finding");
}

#[test]
fn what_was_stale_before_the_session_is_only_shown_to_the_user() {
    let repo = started(documented());
    repo.edit("cart/rules.py", "50", "60");
    assert_has(hook(&repo, "claude start", &json!({})), "rules.py");
    let reply = hook(&repo, "claude stop", &json!({}));
    assert_has(&reply["systemMessage"], "rules.py");
    assert_eq!(reply["decision"], Value::Null);

    repo.edit("cart/total.py", "add_tax", "gross");
    let text = after_turn(&repo, "claude").unwrap();
    assert!(
        text.contains("add_tax") && !text.contains("rules.py"),
        "{text}"
    );
}

#[test]
fn a_review_that_falls_due_starts_no_turn_and_goes_with_the_next_follow_up() {
    let repo = started(documented()).with("SOT_NOW", "2099-01-01T00:00:00Z");
    let reply = hook(&repo, "claude stop", &json!({}));
    assert_has(&reply["systemMessage"], "overdue for review");
    assert_eq!(reply["decision"], Value::Null);
    assert_eq!(hook(&repo, "claude stop", &json!({})), json!({}));

    repo.edit("cart/rules.py", "50", "60");
    let text = after_turn(&repo, "claude").unwrap();
    assert_has(text, "Only to pass on to the user:\n- `cart` is");
}

#[test]
fn a_registry_that_the_turn_broke_is_told() {
    let repo = started(documented());
    repo.write(REGISTRY, "entries: [");
    assert_has(after_turn(&repo, "codex").unwrap(), "not valid YAML");
    assert_eq!(after_turn(&repo, "codex"), None);
}

#[test]
fn what_a_follow_up_broke_waits_for_the_next_turn() {
    for host in HOSTS {
        let repo = six_names();
        assert!(after_turn(remove_name(&repo, 0), host).is_some());
        assert_eq!(after_follow_up(remove_name(&repo, 1), host), None);
        let text = after_turn(&repo, host).unwrap();
        assert!(
            text.contains("fire_kiln_1") && !text.contains("fire_kiln_0"),
            "{text}"
        );
    }
}

#[test]
fn a_broken_reference_is_told_again_only_if_it_was_mended_in_between() {
    let repo = six_names();
    let turn = |script: &str| {
        repo.sh(script);
        // A file that was written just before one hook also counts as touched for the next.
        std::thread::sleep(std::time::Duration::from_millis(100));
        after_turn(&repo, "claude")
    };
    assert_has(turn("echo > kiln.py").unwrap(), "fire_kiln_0");
    assert_eq!(turn("echo 'Wear gloves.' >> GUIDE.md"), None);
    assert_eq!(turn("echo '# hot' >> kiln.py"), None);
    assert_eq!(turn("git checkout -q kiln.py"), None);
    assert_has(turn("echo > kiln.py").unwrap(), "fire_kiln_0");
}

#[test]
fn a_doc_that_a_follow_up_repaired_can_go_stale_again() {
    let repo = started(documented());
    for (old, new) in [("50", "60"), ("60", "70"), ("70", "80"), ("80", "90")] {
        repo.edit("cart/rules.py", old, new);
        assert_has(after_turn(&repo, "claude").unwrap(), "guide/cart.md");
        repo.sh(&format!("echo 'Free from {new}.' >> guide/cart.md"));
        assert_eq!(after_follow_up(&repo, "claude"), None);
    }
}

/// Gemini CLI sends `stop_hook_active: false` after a follow-up that called a tool.
#[test]
fn follow_ups_end_even_if_the_host_does_not_mark_them() {
    let repo = six_names();
    for number in 0..3 {
        assert!(after_turn(remove_name(&repo, number), "gemini").is_some());
    }
    assert_eq!(after_turn(remove_name(&repo, 3), "gemini"), None);
    assert_has(after_turn(&repo, "gemini").unwrap(), "fire_kiln_3");
}

#[test]
fn no_turn_is_started_that_could_not_be_remembered() {
    let repo = six_names();
    let below_a_file = repo.root.join("kiln.py/state");
    let forgetful = repo.with("SOT_STATE_DIR", below_a_file.to_str().unwrap());
    remove_name(&repo, 0);
    for host in HOSTS {
        assert_eq!(after_turn(&forgetful, host), None);
    }
    let shown = &hook(&forgetful, "claude stop", &json!({}))["systemMessage"];
    assert_has(shown, "fire_kiln_0");
    assert_has(shown, "the agent was not told: cannot write state");
}

#[test]
fn a_compaction_in_the_middle_of_a_turn_hides_nothing() {
    let compaction = json!({ "source": "compact" });
    let repo = started(documented());
    repo.edit("cart/rules.py", "50", "60");
    assert_has(hook(&repo, "claude start", &compaction), "[cart]");
    assert_has(after_turn(&repo, "claude").unwrap(), "rules.py");

    let repo = six_names();
    hook(remove_name(&repo, 0), "claude start", &compaction);
    assert_has(after_turn(&repo, "claude").unwrap(), "fire_kiln_0");
}

#[test]
fn drift_from_a_switch_to_another_branch_starts_no_turn() {
    let repo = documented();
    repo.commit().sh("git switch -qc other");
    repo.edit("cart/rules.py", "50", "60").commit();
    repo.sh("git switch -q main");
    let repo = started(repo);
    repo.sh("git switch -q other");
    let reply = hook(&repo, "claude stop", &json!({}));
    assert_has(&reply["systemMessage"], "rules.py");
    assert_eq!(reply["decision"], Value::Null);
}

#[test]
fn in_cursor_the_hook_from_claudes_settings_leaves_the_telling_to_cursors_own() {
    let repo = six_names();
    repo.ok("hooks install cursor");
    remove_name(&repo, 0);
    let payload = json!({ "status": "completed", "loop_count": 0, "cursor_version": "3" });
    assert_eq!(hook(&repo, "claude stop", &payload), json!({}));
    assert_has(told(&repo, "cursor", &payload).unwrap(), "fire_kiln_0");
}

#[test]
fn a_long_follow_up_keeps_its_instructions_within_the_hosts_limit() {
    let repo = Repo::new();
    let long_name = "é".repeat(40);
    repo.write("kiln.py", "def fire_kiln(): pass\n");
    for number in 0..30 {
        let page = format!("{long_name}/{long_name}/{long_name}{number}.md");
        repo.write(&page, "Call `fire_kiln()`.\n");
    }
    let repo = started(repo);
    let text = after_turn(repo.write("kiln.py", ""), "codex").unwrap();
    assert!(text.len() <= 6000, "{text}");
    assert_has(&text, "left 30 findings");
    assert_has(&text, "more: `sot verify refs`\nCorrect the docs");
}
