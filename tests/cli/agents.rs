//! What coding agents and other programs rely on: hooks, and a command line whose exit
//! status and standard output can be trusted.

use std::io::{Read, Write};
use std::process::ExitCode;

use serde_json::{Value, json};

use crate::doc_drift::documented;
use crate::support::*;

const CLAUDE_SETTINGS: &str = ".claude/settings.json";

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
fn installing_and_removing_changes_no_other_byte() {
    let theirs = "{\r\n\t\"big\": 1e3,\r\n\t\"hooks\": {\r\n\
        \t\t\"Stop\": [ {\"hooks\": [{\"command\": \"lint\"}]} ]\r\n\t}\r\n}";
    for (host, file, timeout) in [
        ("claude", CLAUDE_SETTINGS, "10\r"),
        ("codex", ".codex/hooks.json", "10\r"),
        ("gemini", ".gemini/settings.json", "10000\r"),
    ] {
        let repo = Repo::new();
        let install = format!("hooks install {host}");
        repo.write(file, theirs).ok(&install);
        assert_has(repo.read(file), &format!("\t\"timeout\": {timeout}"));
        assert_eq!(repo.json(&install)["hooks"][0]["changed"], false);
        assert_eq!(repo.read(file).matches("sot hooks run").count(), 2);
        repo.ok(&format!("hooks uninstall {host}"));
        assert_eq!(repo.read(file), theirs);
    }
}

#[test]
fn comments_are_kept_and_pointed_out_where_the_host_may_refuse_them() {
    let theirs = "// Ask before editing.\n{\n\n    \"model\": \"small\", // cheaper\n    \
        \"hooks\": {\n        /* none yet */\n    }\n\n}\n";
    for (host, file, is_warned) in [
        ("gemini", ".gemini/settings.json", false),
        ("claude", CLAUDE_SETTINGS, true),
    ] {
        let repo = Repo::new();
        repo.write(file, theirs);
        let report = repo.json(&format!("hooks install {host}"));
        assert_eq!(report["hooks"][0]["status"], "installed");
        assert_eq!(report["hooks"][0]["advice"].is_string(), is_warned);
        assert_has(repo.read(file), "/* none yet */");
        repo.ok(&format!("hooks uninstall {host}"));
        assert_eq!(repo.read(file), theirs);
    }
}

#[test]
fn settings_keep_their_encoding() {
    let units = "\u{feff}{\r\n  \"name\": \"Zoë\"\r\n}\r\n".encode_utf16();
    let theirs: Vec<u8> = units.flat_map(u16::to_le_bytes).collect();
    let repo = Repo::new();
    let file = repo.root.join(CLAUDE_SETTINGS);
    repo.write(CLAUDE_SETTINGS, &theirs);
    assert_has(repo.ok("hooks install claude"), "claude: installed");
    assert!(std::fs::read(&file).unwrap().starts_with(&theirs[..20]));
    repo.ok("hooks uninstall claude");
    assert_eq!(std::fs::read(&file).unwrap(), theirs);
}

#[test]
fn a_new_file_is_the_template_and_a_broken_one_is_left_alone() {
    let repo = Repo::new();
    let file = ".cursor/hooks.json";
    repo.ok("hooks install cursor");
    repo.ok("hooks install claude");
    assert_eq!(repo.read(file), include_str!("../../hooks/cursor.json"));
    assert_eq!(
        repo.read(CLAUDE_SETTINGS),
        include_str!("../../hooks/claude.json")
    );
    for broken in [
        "{,}",
        "[]",
        "// only a comment",
        r#"{"a": 1,}"#,
        r#"{"a": 1 "b": 2}"#,
        r#"{"hooks": {"stop": {}}}"#,
    ] {
        repo.write(file, broken);
        assert_has(repo.refused("hooks install cursor"), "left alone");
        assert_eq!(repo.read(file), broken);
    }
}

#[test]
fn a_command_that_also_runs_something_else_is_not_removed() {
    let command = "npm run lint && sot hooks run claude stop";
    let theirs = json!({ "hooks": { "Stop": [{ "hooks": [{ "command": command }] }] } });
    let repo = Repo::new();
    repo.write(CLAUDE_SETTINGS, theirs.to_string());
    repo.ok("hooks uninstall claude");
    assert_eq!(repo.read(CLAUDE_SETTINGS), theirs.to_string());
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
    let keys: Vec<_> = reply.as_object().unwrap().keys().collect();
    assert_eq!(keys, ["systemMessage"]);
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

#[test]
fn only_a_hook_turns_a_usage_error_into_success() {
    let repo = Repo::new();
    for hook in [
        "hooks run",
        "hooks run what --ever",
        "-v --json hooks run claude",
        "--reg verify hooks --registry=x run claude halt",
    ] {
        assert_eq!(repo.ok(hook), "", "{hook}");
    }
    for other in [
        "verify docs hooks run --stirct",
        "consult search hooks run --limit 0",
        "--registry hooks run",
        "hooks --registry run",
        "hooks install run",
        "hooks status --registry run --all",
    ] {
        assert_eq!(repo.sot(other).code, 2, "{other}");
    }
}

#[test]
fn a_usage_error_is_json_only_when_the_flag_was_given() {
    let repo = Repo::new();
    for (arguments, is_json) in [
        ("verify --stirct --json", true),
        ("verify --js --stirct", true),
        // `--since` takes no value that looks like a flag, so its value is what is missing.
        ("verify --since --json", true),
        ("quote add a.ingest.md --text words --json", true),
        ("quote add a.ingest.md --text --json", false),
        ("quote add a.ingest.md --te --json", false),
        ("verify --since=--json --stirct", false),
        ("verify docs --stirct -- --json", false),
    ] {
        let run = repo.sot(arguments);
        assert_eq!(run.code, 2, "{arguments}");
        assert_eq!(run.out.contains("\"usage\""), is_json, "{arguments}");
        assert_eq!(run.err.is_empty(), is_json, "{arguments}");
    }
}

#[test]
fn verbose_logs_printable_lines_to_standard_error_alone() {
    let repo = Repo::new().at("clear\x1b[2J\nscreen");
    repo.write("cart/total.py", "rate = 19\n");
    repo.write(REGISTRY, registry("", &[entry("cart", "cart/", "")]));
    let quiet = repo.with("RUST_LOG", "debug").sot("verify --json");
    assert_eq!(quiet.err, "");
    for arguments in ["-v verify --json", "verify --json --verbose"] {
        let run = repo.sot(arguments);
        assert_eq!(run.out, quiet.out);
        assert_has(&run.err, "clear\\u{1b}[2J\\nscreen");
        assert!(
            run.err.lines().all(|line| line.starts_with("debug: ")),
            "{run:?}"
        );
    }
}

#[test]
fn every_prefix_of_version_still_means_it() {
    let repo = Repo::new();
    let version = format!("sot {}\n", env!("CARGO_PKG_VERSION"));
    for flag in ["-V", "--v", "--ve", "--ver", "--vers", "--version"] {
        assert_eq!(repo.ok(flag), version);
    }
}

#[test]
fn the_library_runs_verbosely_more_than_once() {
    for _ in 0..2 {
        let status = sot::run(["sot", "-v", "detect-propose", "reindex", "--no-reindex"]);
        assert_eq!(status, ExitCode::SUCCESS);
    }
}

#[test]
fn only_the_hook_command_itself_swallows_a_usage_error() {
    let repo = Repo::shop("");
    assert_eq!(repo.sot("hooks run claude stop --no-such-flag").code, 0);
    assert_eq!(repo.sot("consult path hooks run --no-such-flag").code, 2);
}
