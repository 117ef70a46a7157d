//! lefthook, which runs the commands, scripts and jobs of `lefthook.yml`.
//!
//! The files that it `extends`, and then a person's `lefthook-local.yml`, are laid over that one.
//! Patterns in `extends`, and `remotes`, are not followed.

use std::path::{Path, PathBuf};

use serde_json::Value as Json;

use super::config::{self, is_true, items, texts};
use super::script::Command;
use super::trace::{self, Runs, Trace};
use super::{NAME, own};
use crate::core::error::Result;
use crate::repo::env;
use crate::repo::project::Project;

const STEMS: [&str; 3] = ["lefthook", ".lefthook", ".config/lefthook"];
const EXTENSIONS: [&str; 5] = ["yml", "yaml", "json", "jsonc", "toml"];
/// Keys that make a hook or a job depend on the commit.
const FILTERS: [&str; 5] = ["only", "glob", "files", "file_types", "exclude"];

/// Its settings, if the repository has them, and the command that makes git call it.
pub fn configured(project: &Project) -> Option<(PathBuf, &'static str)> {
    let file = find(project.repository_root(), "")?;
    Some((file, "lefthook install"))
}

fn find(top: &Path, suffix: &str) -> Option<PathBuf> {
    let mut names = Vec::new();
    for extension in EXTENSIONS {
        names.extend(STEMS.map(|stem| format!("{stem}{suffix}.{extension}")));
    }
    config::first_of(top, &names)
}

pub fn follow(project: &Project, commands: &[Command]) -> Result<Option<Trace>> {
    if !commands.iter().any(starts_lefthook) {
        return Ok(None);
    }
    let top = project.repository_root();
    let local = find(top, "-local");
    let chosen = env::variable("LEFTHOOK_CONFIG").map(|name| top.join(name));
    let main = chosen.or_else(|| find(top, "")).or_else(|| local.clone());
    let main = main.unwrap_or_else(|| top.join("lefthook.yml"));

    let mut settings = Json::Null;
    for file in [&main].into_iter().chain(&local) {
        let layer = config::read(file)?;
        lay_over(&mut settings, &layer);
        for name in texts(&layer["extends"]) {
            lay_over(&mut settings, &config::read(&top.join(name))?);
        }
    }
    let runs = Hook {
        project,
        settings: &settings,
    }
    .runs();
    let path = [NAME, "commands", "sot", "run"];
    let addition = config::addition(&main, &config::read(&main)?, &path, &own::command(project));
    Ok(Some(Trace::of_settings(&main, runs, addition)))
}

/// The generated hook finds the program in a function, `call_lefthook`.
fn starts_lefthook(command: &Command) -> bool {
    let of_function = command.arguments_of("call_lefthook");
    let arguments = of_function.or_else(|| command.arguments_of("lefthook"));
    matches!(arguments, Some([run, hook, ..]) if run == "run" && hook == NAME)
}

fn lay_over(base: &mut Json, layer: &Json) {
    match (base, layer) {
        (_, Json::Null) => {}
        (Json::Object(base), Json::Object(layer)) => {
            for (key, value) in layer {
                match base.entry(key).or_insert(Json::Null) {
                    Json::Array(jobs) if key == "jobs" => lay_jobs_over(jobs, value),
                    old => lay_over(old, value),
                }
            }
        }
        (base, _) => *base = layer.clone(),
    }
}

/// A job changes the one of the same name, or is added.
fn lay_jobs_over(jobs: &mut Vec<Json>, layer: &Json) {
    for job in items(layer) {
        let name = &job["name"];
        match jobs
            .iter_mut()
            .find(|old| !name.is_null() && old["name"] == *name)
        {
            Some(old) => lay_over(old, job),
            None => jobs.push(job.clone()),
        }
    }
}

struct Hook<'a> {
    project: &'a Project,
    settings: &'a Json,
}

impl Hook<'_> {
    fn runs(&self) -> Runs {
        let hook = &self.settings[NAME];
        let top = self.project.repository_root();
        let mut most = self.jobs(&hook["jobs"], top);
        for (name, command) in hook["commands"].as_object().into_iter().flatten() {
            most = most.max(self.job(name, command, None, top));
        }
        for (name, script) in hook["scripts"].as_object().into_iter().flatten() {
            most = most.max(self.job(name, script, Some(name), top));
        }
        most.min(allowed_by(hook))
    }

    fn jobs(&self, jobs: &Json, folder: &Path) -> Runs {
        let each = items(jobs).map(|job| {
            let name = job["name"].as_str().unwrap_or_default();
            self.job(name, job, job["script"].as_str(), folder)
        });
        each.max().unwrap_or(Runs::Never)
    }

    fn job(&self, name: &str, job: &Json, script: Option<&str>, folder: &Path) -> Runs {
        let mut excluded = texts(&self.settings[NAME]["exclude_tags"]);
        if excluded.any(|tag| tag == name || texts(&job["tags"]).any(|own| own == tag)) {
            return Runs::Never;
        }
        let folder = match job["root"].as_str() {
            Some(root) => self.project.repository_root().join(root),
            None => folder.to_owned(),
        };
        let text = match script {
            Some(script) => self.script(script),
            None => job["run"].as_str().unwrap_or_default().to_owned(),
        };
        if own::is_run_by(self.project, &text, &folder) {
            return allowed_by(job);
        }
        self.jobs(&job["group"]["jobs"], &folder)
            .min(allowed_by(job))
    }

    /// Empty if it cannot be read, and then it runs nothing.
    fn script(&self, name: &str) -> String {
        let folder = self.settings["source_dir"].as_str().unwrap_or(".lefthook");
        let file = self
            .project
            .repository_root()
            .join(folder)
            .join(NAME)
            .join(name);
        trace::read(&file).unwrap_or_default()
    }
}

/// As often as the `skip` and the filters of a hook or a job let it run.
fn allowed_by(part: &Json) -> Runs {
    let skip = &part["skip"];
    if is_true(skip) {
        return Runs::Never;
    }
    let may_skip = skip.is_array() || matches!(skip.as_str(), Some("merge" | "rebase"));
    if may_skip || FILTERS.iter().any(|key| !part[key].is_null()) {
        return Runs::Sometimes;
    }
    Runs::Always
}
