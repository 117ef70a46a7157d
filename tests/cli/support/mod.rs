//! A scratch project with its own home, state and empty environment.

pub mod server;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::{env, fs};

use serde_json::Value;
use tempfile::TempDir;

pub const SOT: &str = env!("CARGO_BIN_EXE_sot");
pub const REGISTRY: &str = ".sot/registry.yaml";
const NEEDED_ON_WINDOWS: [&str; 5] = ["SYSTEMROOT", "COMSPEC", "PATHEXT", "TEMP", "TMP"];

#[derive(Clone)]
pub struct Repo {
    scratch: Arc<TempDir>,
    pub root: PathBuf,
    pub home: PathBuf,
    env: Vec<(String, String)>,
}

#[derive(Debug)]
pub struct Run {
    pub code: i32,
    pub out: String,
    pub err: String,
}

/// A path that `sh`, git and YAML all read alike, on Windows too.
pub fn with_slashes(path: &Path) -> String {
    path.to_str().unwrap().replace('\\', "/")
}

pub fn days_ago(days: i64) -> String {
    (chrono::Utc::now() - chrono::Duration::days(days))
        .date_naive()
        .to_string()
}

/// One entry. `more` is further `key: value` lines, which replace the defaults of the same key.
pub fn entry(id: &str, location: &str, more: &str) -> String {
    let defaults = format!(
        "kind: library\nboundary_type: path\nowner: '@shop/web'\ndescription: Holds the {id} code.\nlast_verified: {}",
        days_ago(3)
    );
    let kept = defaults
        .lines()
        .filter(|line| !more.contains(line.split_inclusive(':').next().unwrap()));
    let fields: String = kept
        .chain(more.lines())
        .map(|line| format!("    {line}\n"))
        .collect();
    format!(
        "  - id: {id}\n    sot_location: {}\n{fields}",
        Value::from(location)
    )
}

pub fn registry(top: &str, entries: &[String]) -> String {
    format!(
        "schema_version: \"1.1\"\n{top}\nentries:\n{}",
        entries.concat()
    )
}

pub fn registry_1_2(entries: &[String]) -> String {
    registry("severity: {C1: off}", entries).replace("\"1.1\"", "\"1.2\"")
}

/// The `field` of each item in a JSON list.
pub fn each<'v>(list: &'v Value, field: &str) -> Vec<&'v str> {
    list.as_array()
        .unwrap_or_else(|| panic!("not a list: {list}"))
        .iter()
        .map(|item| item[field].as_str().unwrap_or(""))
        .collect()
}

#[track_caller]
pub fn assert_has(text: impl ToString, wanted: &str) {
    let text = text.to_string();
    assert!(text.contains(wanted), "`{wanted}` is not in:\n{text}");
}

impl Repo {
    pub fn new() -> Self {
        let scratch = Arc::new(tempfile::tempdir().unwrap());
        let base = dunce::canonicalize(scratch.path()).unwrap();
        let repo = Self {
            root: base.join("work"),
            home: base.join("home"),
            scratch,
            env: Vec::new(),
        };
        fs::create_dir_all(&repo.root).unwrap();
        repo
    }

    /// A committed project with one entry, `cart`, at `cart/`.
    pub fn shop(more: &str) -> Self {
        let repo = Self::new();
        repo.write("cart/total.py", "rate = 19\nfree_from = 50\n")
            .write("cart/tax/eu.py", "vat = True\n")
            .write("NOTES", "notes\n");
        repo.write(REGISTRY, registry("", &[entry("cart", "cart/", more)]))
            .commit();
        repo
    }

    pub fn confirmed_shop(more: &str) -> Self {
        let repo = Self::shop(more);
        repo.ok("confirm --all --note checked");
        repo.commit();
        repo
    }

    /// Like [`Self::confirmed_shop`], in format 1.2.
    pub fn confirmed_shop_1_2(more: &str) -> Self {
        let repo = Self::shop("");
        repo.write(REGISTRY, registry_1_2(&[entry("cart", "cart/", more)]));
        repo.ok("confirm --all --note checked");
        repo.commit();
        repo
    }

    pub fn with(&self, name: &str, value: &str) -> Self {
        let mut other = self.clone();
        other.env.push((name.into(), value.into()));
        other
    }

    pub fn at(&self, folder: &str) -> Self {
        Self {
            root: self.root.join(folder),
            ..self.clone()
        }
    }

    /// The same commit on a machine with no state.
    pub fn cloned(&self, options: &str) -> Self {
        let base = tempfile::tempdir_in(self.scratch.path()).unwrap().keep();
        let other = Self {
            root: base.join("work"),
            home: base.join("home"),
            ..self.clone()
        };
        self.sh(&format!(
            "git clone -q {options} '{}' '{}'",
            self.url(),
            with_slashes(&other.root)
        ));
        other
    }

    pub fn url(&self) -> String {
        let path = with_slashes(&self.root);
        format!("file:///{}", path.trim_start_matches('/'))
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        let path = self.root.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.root.join(name)).unwrap()
    }

    #[track_caller]
    pub fn edit(&self, name: &str, old: &str, new: &str) -> &Self {
        assert_has(self.read(name), old);
        self.write(name, self.read(name).replace(old, new))
    }

    pub fn commit(&self) -> &Self {
        self.sh(
            "test -e .git || git init -qb main; git add -A; git commit -q --allow-empty -m step",
        );
        self
    }

    pub fn command(&self, program: &str) -> Command {
        let binaries = PathBuf::from(SOT).with_file_name("");
        let inherited = env::var_os("PATH").unwrap();
        let path = env::join_paths([binaries].into_iter().chain(env::split_paths(&inherited)));
        let mut command = Command::new(program);
        command.current_dir(&self.root).env_clear();
        command.env("PATH", path.unwrap());
        for name in NEEDED_ON_WINDOWS {
            command.envs(env::var_os(name).map(|value| (name, value)));
        }
        command
            .env("HOME", &self.home)
            .env("USERPROFILE", &self.home)
            .env("SOT_STATE_DIR", self.home.join("state"))
            .env("GIT_CONFIG_NOSYSTEM", "1");
        for role in ["AUTHOR", "COMMITTER"] {
            command
                .env(format!("GIT_{role}_NAME"), "test")
                .env(format!("GIT_{role}_EMAIL"), "test@example.invalid");
        }
        command
            .envs(self.env.iter().cloned())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    fn finish(command: &mut Command, input: &str) -> Run {
        let mut child = command.spawn().unwrap();
        let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
        let done = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        Run {
            code: done.status.code().unwrap_or(-1),
            out: text(&done.stdout),
            err: text(&done.stderr),
        }
    }

    pub fn try_sh(&self, script: &str) -> Run {
        Self::finish(self.command("sh").args(["-ec", script]), "")
    }

    #[track_caller]
    pub fn sh(&self, script: &str) -> String {
        let run = self.try_sh(script);
        assert_eq!(run.code, 0, "{script}: {run:?}");
        run.out
    }

    #[track_caller]
    pub fn fed(&self, arguments: &str, input: &str) -> Run {
        let run = Self::finish(
            self.command(SOT).args(shlex::split(arguments).unwrap()),
            input,
        );
        assert!(
            (0..=2).contains(&run.code),
            "sot {arguments} crashed: {run:?}"
        );
        run
    }

    #[track_caller]
    pub fn sot(&self, arguments: &str) -> Run {
        self.fed(arguments, "")
    }

    #[track_caller]
    pub fn ok(&self, arguments: &str) -> String {
        let run = self.sot(arguments);
        assert_eq!(run.code, 0, "sot {arguments}: {run:?}");
        run.out
    }

    /// What a command that must exit 1 says.
    #[track_caller]
    pub fn refused(&self, arguments: &str) -> String {
        let run = self.sot(arguments);
        assert_eq!(run.code, 1, "sot {arguments}: {run:?}");
        run.out + &run.err
    }

    #[track_caller]
    pub fn json(&self, arguments: &str) -> Value {
        let run = self.sot(&format!("{arguments} --json"));
        serde_json::from_str(&run.out).unwrap_or_else(|_| panic!("sot {arguments}: {run:?}"))
    }

    /// Each finding of `sot verify` as `CHECK` or `CHECK:kind`, failures first and marked with `!`.
    #[track_caller]
    pub fn findings(&self, arguments: &str) -> Vec<String> {
        let verdict = self.json(&format!("verify {arguments}"));
        let named = |list: &Value, mark: &str| -> Vec<String> {
            let rows = each(list, "check").into_iter().zip(each(list, "kind"));
            rows.map(|(check, kind)| {
                format!("{mark}{check}:{kind}")
                    .trim_end_matches(':')
                    .to_owned()
            })
            .collect()
        };
        assert!(verdict["error"].is_null(), "{verdict}");
        [
            named(&verdict["failures"], "!"),
            named(&verdict["warnings"], ""),
        ]
        .concat()
    }

    #[track_caller]
    pub fn assert_passes(&self, arguments: &str) {
        let verdict = self.json(&format!("verify {arguments}"));
        assert_eq!(verdict["verdict"], "PASS", "{verdict:#}");
    }
}
