//! The hooks in an agent's settings: installing them, and running them as a host does.

use std::path::Path;

use serde_json::{Value, json};

use crate::doc_drift::documented;
use crate::support::*;

const CLAUDE_SETTINGS: &str = ".claude/settings.json";
const HOSTS: [(&str, &str); 4] = [
    ("claude", CLAUDE_SETTINGS),
    ("codex", ".codex/hooks.json"),
    ("cursor", ".cursor/hooks.json"),
    ("gemini", ".gemini/settings.json"),
];

/// Settings as an earlier `sot` wrote them, from a folder of `tests/frozen/`.
fn frozen(folder: &str, file: &str) -> String {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/frozen");
    let name = format!("{}.frozen", file.replacen('.', "dot-", 1));
    std::fs::read_to_string(root.join(folder).join(name)).unwrap()
}

/// The start command, then the stop command.
fn commands(settings: &str) -> Vec<String> {
    let settings: Value = serde_json::from_str(settings).unwrap();
    let mut commands = Vec::new();
    for items in settings["hooks"].as_object().unwrap().values() {
        let hook = items[0].get("hooks").map_or(&items[0], |group| &group[0]);
        commands.push(hook["command"].as_str().unwrap().to_owned());
    }
    commands.sort();
    assert_eq!(commands.len(), 2);
    commands
}

/// What a command, which has to succeed, prints to standard output and to standard error. The
/// shell runs `setup` first.
fn run_in_shell(repo: &Repo, setup: &str, command: &str) -> (String, String) {
    // Hosts do not ask the shell to stop at the first failure.
    let run = repo.try_sh(&format!("set +e; {setup}\n{command}"));
    assert_eq!(run.code, 0, "{command}: {run:?}");
    (run.out, run.err)
}

#[test]
fn a_teammate_with_no_sot_or_another_one_is_not_disturbed() {
    let repo = documented();
    let another = "sot() { echo 'usage: sot FILE' >&2; return 2; }";
    for (host, file) in HOSTS {
        repo.ok(&format!("hooks install {host}"));
        for command in commands(&repo.read(file)) {
            for setup in ["PATH=/nowhere", another] {
                let (out, err) = run_in_shell(&repo, setup, &command);
                assert_eq!(out, "");
                assert!(err.is_empty() || host == "cursor", "{command}: {err}");
            }
            // Windows PowerShell 5.1 parses neither.
            assert!(!command.contains("||") && !command.contains("&&"));
        }
    }
}

#[test]
fn frozen_settings_of_the_second_form_are_recognised_and_still_run() {
    for (host, file) in HOSTS {
        let repo = documented();
        repo.write(file, frozen("hooks-v2", file));
        let status = &repo.json(&format!("hooks status {host}"))["hooks"][0];
        assert_eq!(status["status"], "installed");
        assert_eq!(status["advice"], Value::Null);

        let commands = commands(&repo.read(file));
        assert_has(run_in_shell(&repo, "", &commands[0]).0, "[cart]");
        repo.edit("cart/total.py", "add_tax", "gross");
        assert_has(run_in_shell(&repo, "", &commands[1]).0, "names `add_tax`");

        assert_has(repo.ok(&format!("hooks uninstall {host}")), "removed");
        assert!(!repo.read(file).contains("sot"));
    }
}

#[test]
fn the_first_form_is_pointed_out_and_upgraded_in_place() {
    let personalised = |settings: &str| {
        let settings = settings.replace("\"timeout\": 10", "/* café */ \"timeout\": 20");
        format!("// ours\n{settings}").replace('\n', "\r\n")
    };
    for (host, file) in HOSTS {
        let repo = Repo::new();
        let install = format!("hooks install {host}");
        repo.ok(&install);
        let wanted = personalised(&repo.read(file));

        repo.write(file, personalised(&frozen("", file)));
        let status = &repo.json(&format!("hooks status {host}"))["hooks"][0];
        assert_eq!(status["status"], "installed");
        assert_has(&status["advice"], "old form");
        assert_eq!(repo.json(&install)["hooks"][0]["changed"], true);
        assert_eq!(repo.read(file), wanted);
        assert!(!repo.ok("hooks status").contains("old form"));
    }
}

#[test]
fn a_command_that_a_person_edited_is_kept_and_pointed_out_if_it_may_fail() {
    let repo = Repo::new();
    for (ending, is_warned) in [("", true), (" || true", false), ("; exit 0", false)] {
        let theirs = frozen("", CLAUDE_SETTINGS)
            .replace("\"sot ", "\"bin/sot ")
            .replace("claude start", &format!("claude start{ending}"))
            .replace("claude stop", &format!("claude stop{ending}"));
        repo.write(CLAUDE_SETTINGS, &theirs);
        let said = repo.ok("hooks install claude");
        assert_eq!(said.contains("; exit 0"), is_warned, "{said}");
        assert_eq!(repo.read(CLAUDE_SETTINGS), theirs);
    }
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
    assert_eq!(repo.read(file), include_str!("../../../hooks/cursor.json"));
    assert_eq!(
        repo.read(CLAUDE_SETTINGS),
        include_str!("../../../hooks/claude.json")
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
