//! Killed runs, full disks, damaged state, crowds, odd files and a stranger's repository.

mod caches;
mod copies;
#[cfg(target_os = "linux")]
mod interview;
mod mutated;
mod records;

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::support::*;

const GATES: [&str; 2] = ["verify --fail-on K1", "verify docs --fail-on doc-drift"];
const SHADOW: &str = "detect-propose --shadow";
const DRAFT: &str = "detect-propose --write-proposal --force";
const WRITERS: [&str; 10] = [
    "confirm cart --note again",
    "confirm --doc guide/cart.md --note again",
    "claims add guide/cart.md --statement 'VAT applies.' --evidence repo://cart/tax/eu.py",
    "vault stamp notes/wiki/limits.md",
    "vault archive notes/wiki/limits.md --reason gone",
    "quote add kb/pay.ingest.md --text 'Refunds take days.' --location end",
    "hooks install claude",
    "hooks install pre-commit",
    SHADOW,
    DRAFT,
];

/// One of every stored file, all confirmed and committed.
fn project() -> Repo {
    let repo = Repo::new();
    let snapshot = "kb/.snapshots/pay.md";
    let dismissed = ["guide", "kb", "notes"]
        .map(|name| format!("{{path: {name}/, reason: prose}}"))
        .join(", ");
    let entries = [entry("cart", "cart/", ""), entry("api", "api/", "")];
    repo.write(
        REGISTRY,
        registry(&format!("dismissed: [{dismissed}]"), &entries),
    )
    .write("cart/total.py", "rate = 19\n")
    .write("cart/tax/eu.py", "vat = True\n")
    .write("api/routes.py", "version = 1\n")
    .write(".sot/DOCOWNERS", "guide/cart.md cart/\nguide/api.md api/\n")
    .write("guide/cart.md", "# Cart\n")
    .write("guide/api.md", "# API\n")
    .write("notes/raw/load.md", "It served 4,200 orders.\n")
    .write(
        "notes/wiki/limits.md",
        "# Limits\n\n> Raw: [load](../raw/load.md)\n> Monitored: cart/\n\nIt is fast.\n",
    )
    .write(".claude/settings.json", "{\"model\": \"fast\"}\n")
    .write(snapshot, "We never retry.\n\nRefunds take days.\n");
    let pin = repo.sh(&format!("sha256sum {snapshot}"));
    repo.write(
        "kb/pay.ingest.md",
        format!("---\nsnapshot_sha256: {pin:.64}\n---\n\n# Pay\n\n## Quotes\n"),
    )
    .commit();
    repo.sh("sot confirm --all --note first
        for doc in cart api; do sot confirm --doc guide/$doc.md --note first; done
        sot claims add guide/cart.md --statement 'The rate is 19.' \
            --evidence repo://cart/total.py#L1-L1
        sot vault stamp notes/wiki/limits.md
        sot quote add kb/pay.ingest.md --text 'We never retry.' --location start");
    repo.commit();
    repo
}

/// No writer confirms `api`, so both gates must go on failing.
fn drifted() -> Repo {
    let repo = project();
    repo.edit("cart/total.py", "19", "20")
        .edit("api/routes.py", "1", "2");
    repo
}

#[track_caller]
fn assert_drift_is_seen(repo: &Repo, after: &str) {
    for (gate, subject) in GATES.into_iter().zip(["api", "guide/api.md"]) {
        let verdict = repo.json(gate);
        assert!(
            each(&verdict["failures"], "entry_id").contains(&subject),
            "after {after}: {verdict:#}"
        );
    }
}

type Files = BTreeMap<String, String>;

fn files_below(folder: &Path) -> Vec<String> {
    let mut all = Vec::new();
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            all.extend(files_below(&path));
        } else {
            all.push(with_slashes(&path));
        }
    }
    all.sort();
    all
}

/// What users keep, less what differs between two runs: new claim ids and the day.
fn files(repo: &Repo) -> Files {
    let mut files = Files::new();
    for path in files_below(&repo.root) {
        let belongs_to_git = path.contains("/.git/") && !path.ends_with("/pre-commit");
        if belongs_to_git || path.contains("/.sot-unfinished-") {
            continue;
        }
        let text = fs::read_to_string(&path).unwrap();
        let text = text
            .replace(&days_ago(0), "DAY")
            .replace(&days_ago(1), "DAY");
        let lines = text
            .split_inclusive('\n')
            .filter(|line| !line.contains("\"claim_"));
        files.insert(path, lines.collect());
    }
    files
}

/// One writing command, with the files as they are before it and after an undisturbed run.
struct Trial<'r> {
    repo: &'r Repo,
    command: &'static str,
    before: Files,
    after: Files,
    took: Duration,
}

impl<'r> Trial<'r> {
    fn each(test: impl Fn(&Trial<'_>)) {
        for (repo, commands) in [
            (drifted(), &WRITERS[..]),
            (records::drifted(), &records::WRITERS[..]),
        ] {
            repo.sh("git add -A");
            for &command in commands {
                if command == DRAFT {
                    repo.write(".sot/registry.proposed.yaml", "# mine\n")
                        .sh("git rm -qf .sot/registry.yaml; git add -A");
                }
                let trial = Trial::run(&repo, command);
                trial.reset();
                test(&trial);
                trial.reset();
            }
        }
    }

    /// Runs the command undisturbed. [`Self::reset`] goes back to what is staged.
    fn run(repo: &'r Repo, command: &'static str) -> Self {
        let before = files(repo);
        let start = Instant::now();
        repo.ok(command);
        let took = start.elapsed();
        let after = files(repo);
        let registry = with_slashes(&repo.root.join(REGISTRY));
        assert_eq!(before.get(&registry), after.get(&registry), "{command}");
        assert_eq!(before == after, command == SHADOW, "{command}");
        Self {
            repo,
            command,
            before,
            after,
            took,
        }
    }

    fn reset(&self) {
        self.repo.sh(
            "git checkout -q .; git clean -qfd; rm -rf .git/hooks/pre-commit \"$SOT_STATE_DIR\"",
        );
    }

    /// Each file is wholly old or wholly new.
    fn assert_whole(&self) {
        let now = files(self.repo);
        for path in now.keys().chain(self.before.keys()) {
            let found = now.get(path);
            assert!(
                [self.before.get(path), self.after.get(path)].contains(&found),
                "{}: {path}: {found:?}",
                self.command
            );
        }
    }

    /// Whatever was left behind neither hides drift nor stops the next run.
    fn assert_recovers(&self) {
        if self.command != DRAFT {
            assert_drift_is_seen(self.repo, self.command);
        }
        if files(self.repo) == self.before {
            assert!(
                !self.repo.ok(self.command).contains("[ERROR]"),
                "{}",
                self.command
            );
            assert_eq!(files(self.repo), self.after, "{}", self.command);
        }
    }
}

/// A seeded xorshift generator.
struct Dice(u64);

impl Dice {
    fn below(&mut self, limit: usize) -> usize {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 7;
        self.0 ^= self.0 << 17;
        (self.0 % limit as u64) as usize
    }
}

#[test]
fn a_run_killed_at_any_moment_leaves_each_file_old_or_new() {
    Trial::each(|trial| {
        let mut dice = Dice(0x9e37_79b9_7f4a_7c15 ^ trial.command.len() as u64);
        for _ in 0..5 {
            trial.reset();
            let mut child = trial
                .repo
                .command(SOT)
                .args(shlex::split(trial.command).unwrap())
                .spawn()
                .unwrap();
            // Writing comes late in a run.
            thread::sleep(trial.took * (40 + dice.below(60) as u32) / 100);
            child.kill().unwrap();
            child.wait().unwrap();
            trial.assert_whole();
        }
        trial.assert_recovers();
    });
}

/// The file size limit's signal ends the process exactly inside a write, as a timer seldom does.
#[test]
#[cfg_attr(windows, ignore = "needs `ulimit`")]
fn a_run_killed_inside_a_write_leaves_each_file_old_or_new() {
    Trial::each(|trial| {
        for blocks in [0, 1] {
            trial.repo.try_sh(&format!(
                "ulimit -c 0; ulimit -f {blocks}; exec sot {}",
                trial.command
            ));
            trial.assert_whole();
        }
        trial.assert_recovers();
    });
}

#[test]
#[cfg_attr(windows, ignore = "needs `ulimit`")]
fn a_full_disk_is_reported_and_changes_nothing() {
    Trial::each(|trial| {
        let run = trial.repo.try_sh(&format!(
            "trap '' XFSZ; ulimit -f 0; exec sot {}",
            trial.command
        ));
        assert!(
            run.code == 1 || (run.code == 0 && trial.command == SHADOW),
            "{}: {run:?}",
            trial.command
        );
        assert_has(run.out + &run.err, "File too large");
        assert_eq!(files(trial.repo), trial.before, "{}", trial.command);
        assert_eq!(
            trial.repo.sh("find .. -name '.sot-unfinished-*'"),
            "",
            "{}",
            trial.command
        );
        trial.assert_recovers();
    });
}

/// What to put before a command so that file modes bind it. `None` for a root that cannot give up
/// its exemption.
fn bound_by_modes(repo: &Repo) -> Option<&'static str> {
    repo.sh("touch ../closed; chmod 0 ../closed");
    let is_bound = |prefix: &&str| {
        repo.try_sh(&format!("{prefix} sh -c '! cat ../closed'"))
            .code
            == 0
    };
    [
        "",
        "setpriv --inh-caps=-all --bounding-set=-dac_override,-dac_read_search",
    ]
    .into_iter()
    .find(is_bound)
}

#[test]
#[cfg_attr(windows, ignore = "needs the modes of Unix")]
fn gates_and_confirm_need_no_state_folder() {
    let repo = drifted();
    let blocked = repo.with(
        "SOT_STATE_DIR",
        &repo.root.join("cart/total.py/state").display().to_string(),
    );
    assert_drift_is_seen(&blocked, "a file in the state folder's place");
    let run = blocked.sot(SHADOW);
    assert_has(run.out + &run.err, "SOT_STATE_DIR");
    blocked.ok("confirm cart --note again");
    assert_eq!(each(&repo.json(GATES[0])["failures"], "entry_id"), ["api"]);

    let Some(bound) = bound_by_modes(&repo) else {
        return;
    };
    repo.ok(SHADOW);
    repo.edit("cart/total.py", "20", "21")
        .sh("chmod -R a-w \"$SOT_STATE_DIR\"");
    let runs = [GATES[0], SHADOW, "confirm cart --note again"]
        .map(|command| repo.try_sh(&format!("{bound} sot {command}")));
    repo.sh("chmod -R u+w \"$SOT_STATE_DIR\"");
    assert_eq!([runs[0].code, runs[2].code], [1, 0], "{runs:?}");
    assert_has(format!("{:?}", runs[1]), "Permission denied");
    assert_eq!(each(&repo.json(GATES[0])["failures"], "entry_id"), ["api"]);
}

/// Nothing is confirmed here, so the state alone remembers the drift.
#[test]
fn no_damaged_state_file_turns_drift_into_a_pass() {
    let repo = Repo::shop("");
    repo.write(".sot/DOCOWNERS", "NOTES cart/\n")
        .commit()
        .ok(SHADOW);
    repo.edit("cart/total.py", "19", "20").ok(SHADOW);
    let state = files_below(&repo.home);
    let before = files(&repo);
    let mut dice = Dice(0x2545_f491_4f6c_dd1d);
    repo.sh("cp -R \"$HOME\" ../saved");
    // Git's own files are damaged all at once.
    let (git, own): (Vec<_>, Vec<_>) = state.into_iter().partition(|path| path.contains(".git/"));
    for paths in own.chunks(1).chain([&git[..], &own[..]]) {
        for is_cut in [true, false] {
            for path in paths {
                let mut bytes = fs::read(path).unwrap();
                let at = dice.below(bytes.len().max(1));
                if is_cut {
                    bytes.truncate(at);
                } else {
                    bytes
                        .iter_mut()
                        .skip(at)
                        .step_by(7)
                        .for_each(|byte| *byte ^= 1 + dice.below(255) as u8);
                }
                fs::remove_file(path)
                    .and_then(|()| fs::write(path, bytes))
                    .unwrap();
            }
            // The pass goes first: it is what could take the damage for a fresh start.
            repo.ok(SHADOW);
            assert_has(format!("{paths:?} {:?}", repo.findings("")), "\"K1");
            assert_has(format!("{paths:?} {:?}", repo.findings("docs")), "\"doc-");
            repo.sh("sot review; sot consult search cart --everywhere");
            repo.sh(r#"rm -rf "$HOME"; cp -R ../saved "$HOME""#);
        }
    }
    assert_eq!(files(&repo), before);
}

#[test]
fn a_cut_confirmation_or_sidecar_never_passes() {
    let repo = project();
    for (pattern, gate) in [
        (".sot/confirmed/cart.yaml", GATES[0]),
        (".sot/confirmed/docs/guide-cart*", GATES[1]),
        (".sot/claims/guide/cart.json", GATES[1]),
    ] {
        let path = repo.sh(&format!("ls {pattern}")).trim().to_owned();
        let whole = repo.read(&path);
        let needed = whole.find("confirmed_on").unwrap_or(whole.len()) - 2;
        for end in (0..=8).map(|eighth| needed * eighth / 8) {
            repo.write(&path, &whole[..end]).refused(gate);
        }
        repo.write(&path, whole).ok(gate);
    }
}

#[test]
fn a_dozen_commands_at_once_lose_no_update() {
    let repo = &drifted();
    let registry = repo.read(REGISTRY);
    let claims = (0..4).map(|n| {
        format!("claims add guide/cart.md --statement S{n} --evidence repo://cart/tax/eu.py")
    });
    let others = [0, 1, 3, 5, 5, 6, 6, 8, 8].map(|index| WRITERS[index].to_owned());
    thread::scope(|scope| {
        for command in claims.chain(others) {
            scope.spawn(move || assert!(!repo.ok(&command).contains("[ERROR]"), "{command}"));
        }
        assert_drift_is_seen(repo, "a crowd");
    });
    assert_eq!(repo.read(REGISTRY), registry);
    assert_eq!(each(&repo.json("claims list")["claims"], "id").len(), 5);
    assert_eq!(repo.read("kb/pay.ingest.md").matches("Refunds").count(), 1);
    assert_eq!(
        repo.read(".claude/settings.json")
            .matches("claude stop")
            .count(),
        1
    );
    assert_eq!(each(&repo.json(GATES[0])["failures"], "entry_id"), ["api"]);
    assert_eq!(
        each(&repo.json(GATES[1])["failures"], "check"),
        ["doc-drift", "claim-stale"]
    );
}

/// Runs the reading commands, none of which may hang or crash, and gives all that they said.
fn read_everything(repo: &Repo, prefix: &str) -> String {
    let said = |command: &str| {
        let run = repo.try_sh(&format!("{prefix} timeout 60 sot {command}"));
        assert!((0..=1).contains(&run.code), "{command}: {run:?}");
        run.out + &run.err
    };
    [GATES[0], GATES[1], SHADOW, "review", "hooks status"]
        .map(said)
        .concat()
}

const EVIDENCE: &str = "cart/total.py guide/api.md notes/raw/load.md kb/.snapshots/pay.md";
const SETTINGS: &str = ".sot/confirmed/cart.yaml .sot/claims/guide/cart.json .sot/DOCOWNERS \
    notes/index.md notes/wiki/limits.md kb/pay.ingest.md .claude/settings.json CODEOWNERS \
    cart/package.json .ai-memory-project";

#[test]
#[cfg_attr(windows, ignore = "makes symbolic links")]
fn a_fifo_a_link_loop_or_a_link_out_in_any_files_place_is_not_read() {
    let repo = project();
    repo.write("../outside", "rate = 19 # PRIVATE\n");
    for make in [
        "mkfifo $f",
        "ln -s ${f##*/} $f",
        "ln -s \"$PWD/../outside\" $f",
    ] {
        for paths in [EVIDENCE, SETTINGS, REGISTRY] {
            repo.sh(&format!("for f in {paths}; do rm -f $f; {make}; done"));
            let said = read_everything(&repo, "");
            assert!(
                !said.contains("PASS") && !said.contains("PRIVATE"),
                "{make} for {paths}: {said}"
            );
            repo.sh(&format!("rm -f {paths}; git checkout -q ."));
        }
    }
}

#[test]
#[cfg_attr(windows, ignore = "makes symbolic links")]
fn a_folder_that_links_out_is_neither_read_nor_written() {
    let repo = drifted();
    let folders = "cart kb notes/wiki .claude .sot/confirmed .sot/claims";
    repo.sh(&format!(
        "mkdir ../out
        for f in {folders}; do mv $f ../out; ln -s \"$PWD/../out/${{f##*/}}\" $f; done"
    ));
    let outside = repo.at("../out");
    let before = files(outside.write("cart/total.py", "PRIVATE = 1\n"));
    assert!(!read_everything(&repo, "").contains("PRIVATE"));
    for command in &WRITERS[..7] {
        repo.refused(command);
    }
    assert_eq!(files(&outside), before);
}

#[test]
#[cfg(target_os = "linux")]
fn names_that_are_not_utf8_are_told_apart() {
    let repo = project();
    repo.sh("echo 1 > \"$(printf 'cart/\\377')\"; sot confirm cart --note odd");
    repo.commit().assert_passes("--staged --fail-on K1");
    repo.sh("mv \"$(printf 'cart/\\377')\" \"$(printf 'cart/\\376')\"");
    assert_eq!(each(&repo.json(GATES[0])["failures"], "entry_id"), ["cart"]);
    read_everything(&repo, "");
}

#[test]
#[cfg_attr(windows, ignore = "needs the modes of Unix")]
fn what_cannot_be_read_is_named_and_never_confirmed() {
    let repo = project();
    let Some(bound) = bound_by_modes(&repo) else {
        return;
    };
    for path in ["cart/total.py", "cart/tax"] {
        repo.sh(&format!("chmod 0 {path}"));
        let runs = [GATES[0], GATES[1], WRITERS[0], WRITERS[1], WRITERS[3]]
            .map(|command| repo.try_sh(&format!("{bound} sot {command}")));
        repo.sh(&format!("chmod u+rwX {path}"));
        for run in runs {
            assert_eq!(run.code, 1, "{path}: {run:?}");
            assert_has(run.out + &run.err, path);
        }
    }
}

/// Runs a command while `path` is closed to it. `None` where file modes cannot be made to bind.
fn run_without(repo: &Repo, path: &str, command: &str) -> Option<Run> {
    let bound = bound_by_modes(repo)?;
    repo.sh(&format!("chmod 0 {path}"));
    let run = repo.try_sh(&format!("{bound} sot {command}"));
    repo.sh(&format!("chmod u+rwX {path}"));
    Some(run)
}

#[test]
#[cfg_attr(windows, ignore = "needs the modes of Unix")]
fn ignore_rules_that_cannot_be_read_hide_no_new_file() {
    let repo = Repo::shop("");
    repo.write("cart/.gitignore", "*.csv\n")
        .write(".gitignore", "cart/*.tmp\n")
        .write(".git/info/exclude", "*.bak\n")
        .commit()
        .ok("confirm cart --note first");
    repo.commit().write("cart/new.bak", "");
    repo.assert_passes("--fail-on K1");
    for rules in [".gitignore", ".git/info/exclude"] {
        let Some(run) = run_without(&repo, rules, GATES[0]) else {
            return;
        };
        assert_eq!(run.code, 1, "{run:?}");
        assert_has(run.out, &format!("{rules} cannot be read"));
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs the modes of Unix")]
fn attributes_that_cannot_be_read_hide_no_change_of_line_ends() {
    let repo = Repo::shop("");
    repo.write(".gitattributes", "*.csv filter=lfs\n")
        .write("cart/rates.csv", "a\nb\n")
        .commit()
        .ok("confirm cart --note first");
    repo.commit()
        .write("cart/rates.csv", "a\r\nb\r\n")
        .refused(GATES[0]);
    if let Some(run) = run_without(&repo, ".gitattributes", GATES[0]) {
        assert_eq!(run.code, 1, "{run:?}");
        assert_has(run.out, "`.gitattributes` cannot be read");
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs the modes of Unix")]
fn discovery_names_what_it_could_not_read() {
    let repo = Repo::shop("");
    repo.write("wire/pay.yaml", "openapi: 3.1.0\n").commit();
    for path in ["wire/pay.yaml", "wire"] {
        for command in ["detect-propose", "verify"] {
            let Some(run) = run_without(&repo, path, command) else {
                return;
            };
            assert_has(run.out + &run.err, &format!("could not read `{path}`"));
        }
    }
}

#[test]
fn a_file_that_changes_while_it_is_read_leaves_no_wrong_memory() {
    let repo = Repo::shop("");
    let size = 1 << 20;
    repo.write("cart/data", vec![0; size])
        .commit()
        .ok("confirm cart --note first");
    let is_done = AtomicBool::new(false);
    let runs = thread::scope(|scope| {
        repo.write("cart/data", vec![1; size]);
        scope.spawn(|| {
            for byte in (1..=255)
                .cycle()
                .take_while(|_| !is_done.load(Ordering::Relaxed))
            {
                repo.write("cart/data", vec![byte; size]);
                thread::sleep(Duration::from_millis(1));
            }
        });
        let runs = [(); 5].map(|()| repo.try_sh(&format!("timeout 60 sot {}", GATES[0])));
        is_done.store(true, Ordering::Relaxed);
        runs
    });
    assert!(runs.iter().all(|run| run.code == 1), "{runs:?}");
    repo.write("cart/data", vec![0; size])
        .assert_passes("--fail-on K1");
}

#[test]
fn nothing_that_a_repository_configures_is_run() {
    let repo = drifted();
    repo.write(".gitattributes", "* filter=own diff=own\n")
        .edit(REGISTRY, "kind:", "drift_check: ../trap\n    kind:");
    repo.sh("git mv cart/tax/eu.py cart/eu.py");
    repo.commit()
        .edit("cart/total.py", "20", "21")
        .write("../trap", "#!/bin/sh\ntouch \"$0.sprung\"\nexit 1\n");
    repo.sh("chmod +x ../trap; trap=$PWD/../trap; mkdir -p .git/hooks
        for key in core.fsmonitor core.pager core.editor diff.external diff.own.textconv \
            diff.own.command filter.own.clean filter.own.smudge filter.own.process
        do git config $key \"$trap\"; done
        for hook in post-index-change reference-transaction
        do printf '#!/bin/sh\\n%s\\n' \"$trap\" > .git/hooks/$hook; done
        chmod +x .git/hooks/*");
    read_everything(&repo, "");
    for command in [
        "verify --staged",
        "verify --since HEAD~",
        "verify docs --staged",
        "verify docs --since HEAD~",
        "consult path kb/pay.ingest.md",
        "detect-propose --patch",
        "vault stamp --git notes/wiki/limits.md",
        "confirm cart --note again",
    ] {
        repo.sot(command);
    }
    let sprung = repo.root.join("../trap.sprung");
    assert!(!sprung.exists());
    repo.try_sh("git status");
    assert!(sprung.exists(), "git itself should have run it");
}

/// `formats` does this for the registry's text.
#[test]
#[cfg_attr(windows, ignore = "Windows refuses these names")]
fn file_names_diffs_and_documents_stay_text() {
    let repo = project();
    let nasty = "\x1b[2J\u{9b}2J\u{202e}\n::error::<img src=x>@all";
    let statement = shlex::try_quote(nasty).unwrap();
    repo.ok(&format!(
        "claims add guide/api.md --statement {statement} --evidence repo://api/routes.py"
    ));
    repo.write(&format!("cart/{nasty}"), nasty)
        .write("api/routes.py", nasty)
        .write(
            &format!("notes/wiki/{nasty}.md"),
            format!("# A\n\n> Monitored: {nasty}\n"),
        )
        .write(
            &format!("{nasty}/package.json"),
            serde_json::json!({"name": nasty, "description": nasty}).to_string(),
        );
    let shown = |command: &str| {
        let run = repo.with("CLICOLOR_FORCE", "1").sot(command);
        let said = run.out + &run.err;
        assert!(
            !said.contains("\x1b[2J") && !said.contains(['\u{9b}', '\u{202e}']),
            "{command}: {said:?}"
        );
        said
    };
    for command in ["review", "claims list", SHADOW] {
        shown(command);
    }
    for gate in GATES {
        shown(gate);
        assert!(!shown(&format!("{gate} --format github")).contains("\n::error::"));
        let markdown = shown(&format!("{gate} --format markdown"));
        let outside_code: String = markdown.replace("\\<", "").split('`').step_by(2).collect();
        assert!(
            !outside_code.contains("<img") && !outside_code.contains("@all"),
            "{markdown}"
        );
        serde_json::from_str::<Value>(&repo.sot(&format!("{gate} --format sarif")).out).unwrap();
    }
    repo.sh("rm .sot/registry.yaml");
    shown(DRAFT);
    let draft = repo.findings("--proposal .sot/registry.proposed.yaml");
    assert!(!draft.contains(&"!S3".to_owned()), "{draft:?}");
}
