//! The CI recipes, run on clones that are shaped as each service makes them.
//!
//! The steps are read from `action.yml` and from the GitLab template themselves. The release is a
//! folder on this disk, and its `sot` hands over to the one that was just built.
#![cfg(unix)]

use std::collections::BTreeMap;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::support::*;

const VERSION: &str = "1.2.3";
const NO_COMMIT: &str = "0000000000000000000000000000000000000000";
const SYSTEMS: [(&str, &str, &str); 3] = [
    ("Linux", "unknown-linux-gnu", "tar.gz"),
    ("macOS", "apple-darwin", "tar.gz"),
    ("Windows", "pc-windows-msvc", "zip"),
];
const PROCESSORS: [(&str, &str); 2] = [("X64", "x86_64"), ("ARM64", "aarch64")];

/// A repository on a service, with a release of sot to install.
struct Forge {
    origin: Repo,
    release: Repo,
    /// Where `topic` left `main`.
    fork_point: String,
}

fn sha256(repo: &Repo, name: &str) -> String {
    const_hex::encode(Sha256::digest(std::fs::read(repo.root.join(name)).unwrap()))
}

fn mock_release() -> Repo {
    let release = Repo::new();
    release.write(
        "sot",
        format!("#!/bin/sh\necho \"ran $0\" >&2\nexec '{SOT}' \"$@\"\n"),
    );
    release.sh("chmod +x sot");
    release.commit().sh(&format!("mkdir v{VERSION}"));
    let mut sums = String::new();
    for (_, system, extension) in SYSTEMS {
        for (_, processor) in PROCESSORS {
            let name = format!("sot-{VERSION}-{processor}-{system}");
            let path = format!("v{VERSION}/{name}.{extension}");
            release.sh(&format!("git archive --prefix={name}/ -o {path} HEAD"));
            sums += &format!("{}  {name}.{extension}\n", sha256(&release, &path));
        }
    }
    release.write(&format!("v{VERSION}/SHA256SUMS"), sums);
    release
}

impl Forge {
    /// `topic` brings drift to `cart`, and then a harmless commit. `harmless` brings none. Since
    /// both began, `main` has brought drift to `mail`, for which neither is to blame.
    fn new() -> Self {
        let origin = Repo::new();
        let entries = [entry("cart", "cart/", ""), entry("mail", "mail/", "")];
        origin
            .write("cart/total.py", "free_from = 50\nrate = 19\n")
            .write("mail/send.py", "retries = 1\n")
            .write(REGISTRY, registry_1_2(&entries))
            .ok("confirm --all --note checked");
        let fork_point = origin.commit().sh("git rev-parse HEAD").trim().to_owned();
        origin.sh("git switch -qc topic");
        origin.edit("cart/total.py", "19", "21").commit();
        origin.write("NOTES", "later").commit();
        origin.sh("git switch -qc harmless main");
        origin.write("NOTES", "harmless").commit();
        origin.sh("git switch -q main");
        origin.edit("mail/send.py", "1", "2").commit();
        Self {
            origin,
            release: mock_release(),
            fork_point,
        }
    }

    fn id(&self, revision: &str) -> String {
        let id = self.origin.sh(&format!("git rev-parse {revision}"));
        id.trim().to_owned()
    }

    /// Merges a branch into `main` under a reference that is no branch, as both services do.
    fn trial_merge(&self, branch: &str, reference: &str) {
        self.origin.sh(&format!(
            "git switch -q --detach main; git merge -q --no-ff -m merge {branch}
             git update-ref {reference} HEAD; git switch -q main"
        ));
    }

    /// Fetches one reference into an empty repository, as a runner does.
    fn checkout(&self, options: &str, reference: &str) -> Repo {
        let clone = Repo::new();
        clone.sh(&format!(
            "git init -q; git remote add origin 'file://{}'
             git fetch -q --no-tags {options} origin +{reference}:refs/job
             git checkout -q --detach refs/job",
            self.origin.root.display()
        ));
        clone
    }

    fn releases_url(&self) -> String {
        format!("file://{}", self.release.root.display())
    }

    fn checksum(&self) -> String {
        sha256(&self.release, &format!("v{VERSION}/SHA256SUMS"))
    }

    /// Changes every archive, and leaves SHA256SUMS.
    fn damage_archives(&self) {
        let script = format!("for file in v{VERSION}/sot-*; do echo >> $file; done");
        self.release.sh(&script);
    }
}

/// One job of GitHub Actions that uses the action.
struct Job {
    clone: Repo,
    /// The values of the expressions that `action.yml` may use.
    context: BTreeMap<String, String>,
}

fn action() -> Value {
    serde_yaml::from_str(include_str!("../../action.yml")).unwrap()
}

impl Job {
    /// After a checkout of depth 1, which is the default.
    fn new(forge: &Forge, reference: &str, mut event: Value) -> Self {
        event["repository"] = json!({"default_branch": "main"});
        let mut clone = forge.checkout("--depth 1", reference);
        clone.write("../runner/event", event.to_string());
        let runner = clone.root.with_file_name("runner");
        for (name, file) in [
            ("RUNNER_TEMP", "."),
            ("GITHUB_EVENT_PATH", "event"),
            ("GITHUB_PATH", "path"),
            ("GITHUB_OUTPUT", "output"),
            ("GITHUB_STEP_SUMMARY", "summary"),
        ] {
            clone = clone.with(name, runner.join(file).to_str().unwrap());
        }
        let target = event["pull_request"]["base"]["ref"].as_str();
        let clone = clone
            .with("GITHUB_ACTIONS", "true")
            .with("GITHUB_ACTION_PATH", env!("CARGO_MANIFEST_DIR"))
            .with("GITHUB_SERVER_URL", "https://forge.invalid")
            .with("GITHUB_REF", reference)
            .with("GITHUB_BASE_REF", target.unwrap_or(""))
            .with("RUNNER_OS", "Linux")
            .with("RUNNER_ARCH", "X64");

        let mut context = BTreeMap::new();
        for (name, input) in action()["inputs"].as_object().unwrap() {
            let default = input["default"].as_str().unwrap_or("");
            context.insert(format!("inputs.{name}"), default.to_owned());
        }
        context.insert("github.action_repository".into(), String::new());
        context.insert(
            "github.event.repository.default_branch".into(),
            "main".into(),
        );
        Self { clone, context }
            .input("version", VERSION)
            .input("checksum", &forge.checksum())
            .input("releases-url", &forge.releases_url())
            .input("token", "mock-token")
            .input("fail-on", "K1, C2\nR1\n")
    }

    fn input(mut self, name: &str, value: &str) -> Self {
        self.context.insert(format!("inputs.{name}"), value.into());
        self
    }

    /// Runs the steps until one fails. Both streams of all of them are in `out`.
    fn run(&self) -> Run {
        let mut whole = Run {
            code: 0,
            out: String::new(),
            err: String::new(),
        };
        for step in action()["runs"]["steps"].as_array().unwrap() {
            if let Some(condition) = step["if"].as_str() {
                let (name, value) = condition.split_once(" != ").unwrap();
                if self.context[name] == value.trim_matches('\'') {
                    continue;
                }
            }
            let run = self.run_step(step);
            whole.out += &(run.out + &run.err);
            whole.code = run.code;
            if run.code != 0 {
                break;
            }
        }
        whole
    }

    fn run_step(&self, step: &Value) -> Run {
        let mut shell = self.clone.clone();
        for (name, expression) in step["env"].as_object().unwrap() {
            shell = shell.with(name, self.evaluate(expression));
        }
        if let Some(folder) = step.get("working-directory") {
            shell = shell.at(self.evaluate(folder));
        }
        let extend_path = r#"[ ! -f "$GITHUB_PATH" ] || PATH=$(tail -n 1 "$GITHUB_PATH"):$PATH"#;
        shell.try_sh(&format!("{extend_path}\n{}", step["run"].as_str().unwrap()))
    }

    fn evaluate(&self, expression: &Value) -> &str {
        &self.context[expression
            .as_str()
            .unwrap()
            .trim_matches(['$', '{', '}', ' '])]
    }

    /// The entries that the job fails.
    #[track_caller]
    fn blamed(&self) -> Vec<String> {
        let run = self.run();
        let runs = run.out.lines().filter(|line| line.starts_with("ran "));
        assert_eq!(runs.count(), 1, "{run:?}");
        let errors = run.out.lines().filter(|line| line.starts_with("::error"));
        let titles = errors.map(|line| line.split("title=").nth(1).unwrap().split("::").next());
        let blamed: Vec<String> = titles
            .flatten()
            .map(|it| it.replace("sot K1 ", ""))
            .collect();
        assert_eq!(run.code, i32::from(!blamed.is_empty()), "{run:?}");
        blamed
    }

    #[track_caller]
    fn assert_refused(&self, words: &str) {
        let run = self.run();
        assert_eq!(run.code, 1, "{run:?}");
        assert_has(run.out, words);
    }
}

/// The event names the target as it was when the request was opened, as GitHub's may.
fn pull_request(forge: &Forge, branch: &str) -> Value {
    json!({"pull_request": {
        "head": {"sha": forge.id(branch)},
        "base": {"sha": forge.fork_point, "ref": "main"},
    }})
}

fn push(forge: &Forge, branch: &str, before: &str) -> Job {
    Job::new(
        forge,
        &format!("refs/heads/{branch}"),
        json!({"before": before}),
    )
}

#[test]
fn a_pull_request_from_a_fork_answers_for_its_own_drift() {
    let forge = Forge::new();
    let event = pull_request(&forge, "topic");
    forge.trial_merge("topic", "refs/pull/1/merge");
    // The base repository has a fork's commits under no branch.
    forge
        .origin
        .sh("git update-ref refs/pull/1/head topic; git branch -qD topic");

    let job = Job::new(&forge, "refs/pull/1/merge", event.clone());
    assert_eq!(job.blamed(), ["cart"]);
    assert_has(job.clone.read("../runner/summary"), "**Failure K1** `cart`");
    let output = job.clone.read("../runner/output");
    let sarif = job
        .clone
        .read(output.trim().strip_prefix("sarif-file=").unwrap());
    assert_has(sarif, "\"uri\": \"cart/total.py\"");
    assert_eq!(job.clone.sh("git status --porcelain"), "");
    assert!(!job.clone.read(".git/config").contains("extraheader"));
    // The clone is whole by now, as after `fetch-depth: 0`.
    let again = job.input("fail-on", "").input("arguments", "--fail-on K1");
    assert_has(again.run().out, "::error file=cart/total.py,line=2,");

    assert_eq!(
        Job::new(&forge, "refs/pull/1/head", event).blamed(),
        ["cart"]
    );
}

#[test]
fn a_harmless_pull_request_passes_whatever_its_target_has_merged() {
    let forge = Forge::new();
    forge.trial_merge("harmless", "refs/pull/2/merge");
    let job = Job::new(
        &forge,
        "refs/pull/2/merge",
        pull_request(&forge, "harmless"),
    );
    assert_eq!(job.blamed(), [""; 0]);
    assert_has(job.clone.read("../runner/summary"), "## sot: PASS");
}

#[test]
fn a_checkout_without_the_pull_request_is_no_pass() {
    let forge = Forge::new();
    let job = Job::new(&forge, "refs/heads/main", pull_request(&forge, "topic"));
    job.assert_refused("does not hold the pull request");
}

#[test]
fn a_merge_queue_is_compared_with_the_commit_before_it() {
    let forge = Forge::new();
    let queue = "refs/heads/gh-readonly-queue/main/pr-1";
    forge.trial_merge("topic", queue);
    let event = json!({"merge_group": {"base_sha": forge.id("main")}});
    assert_eq!(Job::new(&forge, queue, event).blamed(), ["cart"]);
}

#[test]
fn a_push_cannot_clear_its_branch_by_following_another() {
    let forge = Forge::new();
    assert_eq!(
        push(&forge, "topic", &forge.id("topic^")).blamed(),
        ["cart"]
    );
    assert_eq!(push(&forge, "harmless", NO_COMMIT).blamed(), [""; 0]);
}

#[test]
fn the_default_branch_is_compared_with_its_last_push_or_judged_whole() {
    let forge = Forge::new();
    let before = forge.id("main");
    forge.origin.write("NOTES", "more").commit();
    assert_eq!(push(&forge, "main", &before).blamed(), [""; 0]);
    let rewritten = "1".repeat(40);
    for before in [forge.fork_point.as_str(), NO_COMMIT, &rewritten] {
        assert_eq!(push(&forge, "main", before).blamed(), ["mail"]);
    }
    forge.origin.sh("git tag v1");
    assert_eq!(
        Job::new(&forge, "refs/tags/v1", json!({})).blamed(),
        ["mail"]
    );
}

#[test]
fn each_runner_installs_its_own_archive() {
    let forge = Forge::new();
    let mut job = push(&forge, "main", NO_COMMIT).input("install-only", "true");
    for (os, system, _) in SYSTEMS {
        for (arch, processor) in PROCESSORS {
            job.clone = job.clone.with("RUNNER_OS", os).with("RUNNER_ARCH", arch);
            assert_eq!(job.run().code, 0);
            let said = job
                .clone
                .sh(r#""$(tail -n 1 "$GITHUB_PATH")/sot" --version 2>&1"#);
            assert_has(said, &format!("sot-{VERSION}-{processor}-{system}/sot"));
        }
    }
    job.clone = job.clone.with("RUNNER_ARCH", "X86");
    job.assert_refused("there is no release for X86");
}

#[test]
fn the_action_installs_nothing_that_it_cannot_check() {
    let forge = Forge::new();
    for (input, value, words) in [
        ("checksum", "0".repeat(64).as_str(), "not the pinned one"),
        ("version", "latest", "must name a release"),
        ("version", "9.9.9", "cannot download SHA256SUMS"),
        ("releases-url", "", "set the input releases-url"),
    ] {
        let job = push(&forge, "main", NO_COMMIT).input(input, value);
        job.assert_refused(words);
        assert!(!job.clone.root.join("../runner/path").exists());
    }
    forge.damage_archives();
    let unpinned = push(&forge, "main", NO_COMMIT).input("checksum", "");
    unpinned.assert_refused("does not match its checksum");
    forge.release.write(&format!("v{VERSION}/SHA256SUMS"), "");
    unpinned.assert_refused("does not list");
}

#[test]
fn a_base_that_cannot_be_chosen_is_an_error() {
    let repo = Repo::shop("");
    assert_has(repo.refused("verify --auto-base"), "--since REV");
    assert_eq!(repo.sot("verify --auto-base --since main").code, 2);

    let gitlab = repo
        .with("GITLAB_CI", "true")
        .with("CI_MERGE_REQUEST_IID", "1");
    assert_has(gitlab.refused("verify --auto-base"), "GitLab names none");

    let github = repo
        .with("GITHUB_ACTIONS", "true")
        .with("GITHUB_EVENT_PATH", "../event");
    assert_has(github.refused("verify --auto-base"), "cannot be read");
    for (event, words) in [("{", "is not JSON"), (r#"{"merge_group": {}}"#, "base_sha")] {
        assert_has(
            github
                .write("../event", event)
                .refused("verify --auto-base"),
            words,
        );
    }
}

#[test]
fn the_workflows_give_the_action_only_inputs_that_it_has() {
    for name in ["github", "pages"] {
        let text = Repo::new().ok(&format!("template {name}"));
        assert!(!text.contains("vars.") && !text.contains("cargo install"));
        let workflow: Value = serde_yaml::from_str(&text).unwrap();
        let job = workflow["jobs"]
            .as_object()
            .unwrap()
            .values()
            .next()
            .unwrap();
        let mut steps = job["steps"].as_array().unwrap().iter();
        let ours = steps.find(|step| step["uses"].to_string().contains("OWNER/REPO@"));
        for input in ours.unwrap()["with"].as_object().unwrap().keys() {
            assert!(action()["inputs"].get(input).is_some(), "{name}: {input}");
        }
    }
}

/// Its job runs in a Linux image.
#[cfg(target_os = "linux")]
mod gitlab {
    use super::*;

    fn recipe() -> Value {
        serde_yaml::from_str(&Repo::new().ok("template gitlab")).unwrap()
    }

    /// Runs the job in a whole clone. `variables` are GitLab's, and beat the job's own.
    fn run_job(forge: &Forge, reference: &str, variables: &[(&str, &str)]) -> (Run, Repo) {
        let job = &recipe()["sot"];
        assert_eq!(job["variables"]["GIT_DEPTH"], "0");
        let mut clone = forge.checkout("", reference);
        clone.sh("git fetch -q origin");
        for (name, value) in job["variables"].as_object().unwrap() {
            clone = clone.with(name, value.as_str().unwrap());
        }
        clone = clone
            .with("GITLAB_CI", "true")
            .with("CI_DEFAULT_BRANCH", "main")
            .with("CI_PROJECT_DIR", clone.root.to_str().unwrap())
            .with("TMPDIR", clone.root.parent().unwrap().to_str().unwrap())
            .with("SOT_RELEASES", &forge.releases_url())
            .with("SOT_VERSION", VERSION)
            .with("SOT_CHECKSUM", &forge.checksum());
        for (name, value) in variables {
            clone = clone.with(name, value);
        }
        let sections = ["before_script", "script"].map(|key| job[key].as_array().unwrap());
        let lines = sections.into_iter().flatten();
        let script: Vec<&str> = lines.map(|line| line.as_str().unwrap()).collect();
        (clone.try_sh(&script.join("\n")), clone)
    }

    /// The files at which the job's report has a failure.
    #[track_caller]
    fn blamed(forge: &Forge, reference: &str, variables: &[(&str, &str)]) -> Vec<String> {
        let (run, clone) = run_job(forge, reference, variables);
        assert_has(&run.err, "ran ");
        let artifact = &recipe()["sot"]["artifacts"]["reports"]["codequality"];
        let issues: Vec<Value> =
            serde_json::from_str(&clone.read(artifact.as_str().unwrap())).unwrap();
        let failures = issues.iter().filter(|issue| issue["severity"] == "major");
        let files: Vec<String> = failures
            .map(|issue| issue["location"]["path"].as_str().unwrap().to_owned())
            .collect();
        assert_eq!(run.code, i32::from(!files.is_empty()), "{run:?}");
        assert_eq!(clone.sh("git status --porcelain"), "");
        files
    }

    #[test]
    fn a_fork_is_not_compared_with_its_own_main() {
        let forge = Forge::new();
        // The pipeline runs in the fork, whose author worked on its `main`.
        forge.origin.sh("git reset -q --hard topic");
        let variables = [
            ("CI_MERGE_REQUEST_IID", "1"),
            ("CI_MERGE_REQUEST_TARGET_BRANCH_SHA", ""),
            ("CI_MERGE_REQUEST_DIFF_BASE_SHA", forge.fork_point.as_str()),
        ];
        assert_eq!(
            blamed(&forge, "refs/heads/main", &variables),
            ["cart/total.py"]
        );
    }

    #[test]
    fn merged_results_answer_only_for_the_request() {
        let forge = Forge::new();
        let target = forge.id("main");
        let variables = [
            ("CI_MERGE_REQUEST_IID", "1"),
            ("CI_MERGE_REQUEST_TARGET_BRANCH_SHA", target.as_str()),
            ("CI_MERGE_REQUEST_DIFF_BASE_SHA", forge.fork_point.as_str()),
        ];
        let merge = "refs/merge-requests/1/merge";
        forge.trial_merge("topic", merge);
        assert_eq!(blamed(&forge, merge, &variables), ["cart/total.py"]);
        forge.trial_merge("harmless", merge);
        assert_eq!(blamed(&forge, merge, &variables), [""; 0]);
    }

    #[test]
    fn the_job_joins_every_pipeline_and_starts_none_of_its_own() {
        let recipe = recipe();
        assert!(recipe["sot"]["rules"].is_null() && recipe["sot"]["only"].is_null());
        assert_has(&recipe["workflow"]["rules"][0], "merge_request_event");

        let forge = Forge::new();
        for (branch, file) in [("topic", "cart/total.py"), ("main", "mail/send.py")] {
            let before = forge.id(&format!("{branch}^"));
            let variables = [
                ("CI_COMMIT_BRANCH", branch),
                ("CI_COMMIT_BEFORE_SHA", before.as_str()),
            ];
            assert_eq!(
                blamed(&forge, &format!("refs/heads/{branch}"), &variables),
                [file]
            );
        }
    }

    #[test]
    fn a_wrong_checksum_stops_the_job_before_sot_runs() {
        let forge = Forge::new();
        let (wrong_pin, _) = run_job(&forge, "main", &[("SOT_CHECKSUM", &"0".repeat(64))]);
        forge.damage_archives();
        let (wrong_archive, _) = run_job(&forge, "main", &[]);
        for run in [wrong_pin, wrong_archive] {
            assert_has(&run.out, "FAILED");
            assert!(run.code != 0 && !run.err.contains("ran "), "{run:?}");
        }
    }
}
