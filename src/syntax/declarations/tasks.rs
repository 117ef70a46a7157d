//! The targets of make, just and Gradle, and the scripts of a package.

use serde::{Deserialize, Serialize};

use crate::core::path::RepoPath;
use crate::core::wording::is_one_of;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Runner {
    Make,
    Just,
    Npm,
    Gradle,
}

impl Runner {
    pub fn of_file(path: &RepoPath) -> Option<Self> {
        let name = path.name().to_ascii_lowercase();
        let extension = path.extension();
        if name.starts_with("makefile") || name == "gnumakefile" || is_one_of("mk make", extension)
        {
            Some(Self::Make)
        } else if name.ends_with("justfile") || extension == "just" {
            Some(Self::Just)
        } else if name == "package.json" {
            Some(Self::Npm)
        } else if extension == "gradle" || name.ends_with(".gradle.kts") {
            Some(Self::Gradle)
        } else {
            None
        }
    }

    /// The runner that a program is, such as `pnpm` or `./gradlew`.
    pub fn of_program(program: &str) -> Option<Self> {
        match program.rsplit('/').next()? {
            "make" | "gmake" => Some(Self::Make),
            "just" => Some(Self::Just),
            "npm" | "pnpm" | "yarn" | "bun" => Some(Self::Npm),
            "gradle" | "gradlew" => Some(Self::Gradle),
            _ => None,
        }
    }

    pub fn noun(self) -> &'static str {
        match self {
            Self::Make => "make target",
            Self::Just => "just recipe",
            Self::Npm => "package script",
            Self::Gradle => "Gradle task",
        }
    }

    /// A name for the task that nothing else has.
    pub fn qualified(self, task: &str) -> String {
        format!("{} {task}", self.noun())
    }

    /// Each task with its line. A make target may be a pattern, such as `test-%`.
    pub fn declared_in(self, text: &str) -> Vec<(String, usize)> {
        if self == Self::Npm {
            return package_scripts(text);
        }
        let mut tasks = Vec::new();
        for (index, line) in text.lines().enumerate() {
            let names = match self {
                Self::Make => make_targets(line),
                Self::Just => Vec::from_iter(just_recipe(line)),
                _ => Vec::from_iter(gradle_task(line)),
            };
            tasks.extend(names.into_iter().map(|name| (name.to_owned(), index + 1)));
        }
        tasks
    }

    /// Whether a file of this runner may give it such a task, by declaring it or in any other way.
    pub fn may_offer(self, text: &str, task: &str) -> bool {
        match self {
            // `yarn jest` runs a dependency's program where there is no such script.
            Self::Npm => text.contains(&format!("\"{task}\"")),
            Self::Gradle => text.contains(task),
            Self::Just => text.lines().any(|line| just_recipe(line) == Some(task)),
            Self::Make => {
                let offers =
                    |target: &str| text.lines().any(|line| make_line_may_offer(line, target));
                // The rule `%: common-%` makes `lint` of `common-lint`.
                let forwarded = text.lines().filter_map(|line| line.strip_prefix("%:"));
                let mut patterns = forwarded
                    .flat_map(str::split_whitespace)
                    .filter(|word| word.contains('%'));
                offers(task) || patterns.any(|pattern| offers(&pattern.replace('%', task)))
            }
        }
    }
}

/// What stands before the colon of a rule.
fn rule_head(line: &str) -> Option<&str> {
    let (head, rest) = line.split_once(':')?;
    let is_assignment = rest.trim_start_matches(':').starts_with('=');
    (!line.starts_with([' ', '\t', '#']) && !is_assignment).then_some(head)
}

fn make_targets(line: &str) -> Vec<&str> {
    let head = rule_head(line).filter(|head| !head.contains('='));
    head.unwrap_or_default().split_whitespace().collect()
}

/// Targets are often made from a pattern, or from a list in a variable.
fn make_line_may_offer(line: &str, task: &str) -> bool {
    let fits = |target: &str| match target.find(['%', '$']) {
        Some(first) => {
            let last = target.rfind(['%', ')', '}']).unwrap_or(first).max(first);
            let (start, end) = (&target[..first], &target[last + 1..]);
            // A bare `%` or `$(NAME)` would excuse everything.
            start.len() + end.len() > 0 && task.starts_with(start) && task.ends_with(end)
        }
        None => target == task,
    };
    let listed = line
        .split_once('=')
        .filter(|_| !line.starts_with(['\t', '#']));
    make_targets(line).into_iter().any(fits)
        || listed.is_some_and(|(_, list)| is_one_of(list, task))
}

fn just_recipe(line: &str) -> Option<&str> {
    if let Some(alias) = line.strip_prefix("alias ").or(line.strip_prefix("mod ")) {
        return alias.split_whitespace().next();
    }
    let name = rule_head(line).filter(|_| !line.starts_with('['))?;
    name.trim_start_matches('@').split_whitespace().next()
}

fn gradle_task(line: &str) -> Option<&str> {
    let line = line.trim_start();
    let is_name = |character: char| character.is_ascii_alphanumeric() || "_-".contains(character);
    let from_name = if let Some(rest) = line.strip_prefix("task ") {
        rest
    } else if line.contains("by tasks.regist") || line.contains("by tasks.creat") {
        line.strip_prefix("val ")?
    } else if line.contains("tasks.register") || line.contains("tasks.create") {
        line.split_once(['"', '\''])?.1
    } else {
        return None;
    };
    from_name.split(|character| !is_name(character)).next()
}

fn package_scripts(text: &str) -> Vec<(String, usize)> {
    let package: serde_json::Value = serde_json::from_str(text).unwrap_or_default();
    let Some(scripts) = package["scripts"].as_object() else {
        return Vec::new();
    };
    let start = text.find("\"scripts\"").unwrap_or_default();
    let with_line = |name: &String| {
        let offset = text[start..]
            .find(&format!("\"{name}\""))
            .unwrap_or_default();
        (
            name.clone(),
            text[..start + offset].matches('\n').count() + 1,
        )
    };
    scripts.keys().map(with_line).collect()
}
