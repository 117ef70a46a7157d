//! Usage errors, `--verbose` and `--version`.

use std::process::ExitCode;

use crate::support::*;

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
#[cfg_attr(windows, ignore = "Windows refuses these names")]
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
