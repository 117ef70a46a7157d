//! Adds, upgrades and removes `sot`'s two hooks in an agent's settings.
//!
//! People write these files by hand, so an edit keeps their comments, layout, line ends and
//! encoding. Settings that are not in the expected shape are left alone, with an error.
//!
//! Every host keeps a list under `hooks.EVENT`. Cursor's items are hooks, and the other hosts' are
//! groups, each with its own list of `hooks`.

use std::fmt::Display;

use serde::Deserialize;
use serde_json::{Map, Value as Json};

use super::command;
use super::host::Host;
use super::installation::{HookStatus, Installation};
use crate::core::error::{Error, ErrorCode, Result};
use crate::core::path::RepoPath;
use crate::core::text::{self, Encoding};
use crate::repo::disk::{self, ReadError};
use crate::repo::project::Project;
use crate::repo::write::{Destination, Writer};
use crate::syntax::json_edit::JsonText;

const HOOKS: &str = "hooks";
const COMMAND: &str = "command";

const HAS_COMMENTS: &str =
    "this agent may ignore a file that has comments; check that it lists the hooks";
const NEEDS_TRUST: &str = "Codex runs a new or changed hook only after you trust it in /hooks";
const IS_FIRST_FORM: &str = "these hooks have an old form, which fails for a teammate who has no \
    sot; run `sot hooks install` for this agent to upgrade them";
const MAY_FAIL: &str =
    "an edited hook may fail for a teammate who has no sot; end its command with `; exit 0`";

pub fn status(project: &Project, host: Host) -> Result<Installation> {
    Settings::read(project, host)?.installation(project)
}

pub fn install(project: &Project, host: Host) -> Result<Installation> {
    let mut hook = edit(project, host, Settings::add_hooks)?;
    if host == Host::Codex && hook.changed {
        hook.advice.get_or_insert_with(|| NEEDS_TRUST.to_owned());
    }
    Ok(hook)
}

pub fn uninstall(project: &Project, host: Host) -> Result<Installation> {
    edit(project, host, Settings::remove_hooks)
}

fn edit(
    project: &Project,
    host: Host,
    change: fn(&mut Settings) -> Result<()>,
) -> Result<Installation> {
    let writer = Writer::lock(project)?;
    let mut settings = Settings::read(project, host)?;
    let before = settings.text.0.clone();
    change(&mut settings)?;
    // This parses the new text, so nothing broken is ever written.
    let mut hook = settings.installation(project)?;
    hook.changed = settings.text.0 != before;
    if hook.changed {
        let destination = Destination::AgentSettings(&settings.path);
        writer.write(destination, &settings.encode()?)?;
    }
    Ok(hook)
}

fn left_alone(host: Host, reason: impl Display) -> Error {
    Error::new(
        ErrorCode::InvalidSettings,
        format!("{} was left alone: {reason}", host.settings_file()),
        "correct it, then run this again",
    )
}

/// What `sot` adds, as it stands in the project's `hooks/` folder.
#[derive(Deserialize)]
struct Template {
    /// The version of the file's format, for a host that wants one.
    version: Option<Json>,
    /// For each event, a list of one item.
    hooks: Map<String, Json>,
}

impl Template {
    fn of(host: Host) -> Result<Self> {
        serde_json::from_str(host.template())
            .map_err(|cause| Error::io("read the built-in hooks", cause))
    }
}

/// A hook in the settings that runs `sot`.
struct OwnHook {
    /// What to remove with it: the hook, or its whole group if it is alone in one.
    path: Vec<String>,
    command: String,
    command_path: Vec<String>,
}

struct Settings {
    host: Host,
    path: RepoPath,
    text: JsonText,
    encoding: Encoding,
    events: Vec<String>,
}

impl Settings {
    fn read(project: &Project, host: Host) -> Result<Self> {
        let path = RepoPath::known(host.settings_file());
        let (mut content, encoding) = match project.read(&path) {
            Ok(bytes) => text::decode_exactly(&bytes)
                .ok_or_else(|| left_alone(host, "its encoding is mixed or damaged"))?,
            Err(ReadError::Missing) => (String::new(), Encoding::UTF8),
            Err(cause) => return Err(left_alone(host, cause)),
        };
        if content.trim().is_empty() {
            content = "{}\n".to_owned();
        }
        let settings = Self {
            host,
            path,
            text: JsonText(content),
            encoding,
            events: Template::of(host)?.hooks.keys().cloned().collect(),
        };
        settings.check_shape()?;
        Ok(settings)
    }

    fn value(&self) -> Result<Json> {
        let value = self.text.value();
        value.map_err(|cause| left_alone(self.host, format!("it is not valid JSON: {cause}")))
    }

    fn check_shape(&self) -> Result<()> {
        let value = self.value()?;
        if !value.is_object() {
            return Err(left_alone(self.host, "its top level is not an object"));
        }
        let Some(hooks) = value.get(HOOKS) else {
            return Ok(());
        };
        if !hooks.is_object() {
            return Err(left_alone(self.host, "its `hooks` is not an object"));
        }
        for event in &self.events {
            if hooks.get(event).is_some_and(|list| !list.is_array()) {
                let reason = format!("its `hooks.{event}` is not a list");
                return Err(left_alone(self.host, reason));
            }
        }
        Ok(())
    }

    fn encode(&self) -> Result<Vec<u8>> {
        let bytes = self.encoding.encode(&self.text.0);
        bytes.ok_or_else(|| self.cannot_edit("save it as UTF-8"))
    }

    fn cannot_edit(&self, hint: &str) -> Error {
        let message = format!("{} cannot be edited safely", self.path);
        Error::new(ErrorCode::InvalidSettings, message, hint)
    }

    fn installation(&self, project: &Project) -> Result<Installation> {
        let mut hooked_events = 0;
        let mut hooks = Vec::new();
        for event in &self.events {
            let of_event = self.own_hooks(event)?;
            if !of_event.is_empty() {
                hooked_events += 1;
            }
            hooks.extend(of_event);
        }
        let status = match hooked_events {
            0 => HookStatus::Absent,
            number if number < self.events.len() => HookStatus::Partial,
            _ => HookStatus::Installed,
        };
        Ok(Installation {
            name: self.host.name(),
            file: disk::join(&project.root, &self.path),
            status,
            changed: false,
            advice: self.advice(&hooks).map(str::to_owned),
        })
    }

    /// The most pressing thing to say about these hooks.
    fn advice(&self, hooks: &[OwnHook]) -> Option<&'static str> {
        let commands = || hooks.iter().map(|hook| hook.command.as_str());
        if commands().any(|line| command::is_first_form(line, self.host)) {
            return Some(IS_FIRST_FORM);
        }
        if !hooks.is_empty() && !self.host.allows_comments() && self.text.has_comments() {
            return Some(HAS_COMMENTS);
        }
        commands().any(command::may_fail).then_some(MAY_FAIL)
    }

    fn own_hooks(&self, event: &str) -> Result<Vec<OwnHook>> {
        let value = self.value()?;
        let Some(items) = value[HOOKS][event].as_array() else {
            return Ok(Vec::new());
        };
        let mut found = Vec::new();
        for (item_index, item) in items.iter().enumerate() {
            let group = match item[HOOKS].as_array() {
                Some(group) => group.as_slice(),
                None => std::slice::from_ref(item),
            };
            for (hook_index, hook) in group.iter().enumerate() {
                let line = hook[COMMAND].as_str();
                let Some(line) = line.filter(|line| command::runs_sot(line, self.host)) else {
                    continue;
                };
                let item_path = vec![HOOKS.to_owned(), event.to_owned(), item_index.to_string()];
                let mut hook_path = item_path.clone();
                if item[HOOKS].is_array() {
                    hook_path.extend([HOOKS.to_owned(), hook_index.to_string()]);
                }
                let mut command_path = hook_path.clone();
                command_path.push(COMMAND.to_owned());
                found.push(OwnHook {
                    path: if group.len() > 1 {
                        hook_path
                    } else {
                        item_path
                    },
                    command: line.to_owned(),
                    command_path,
                });
            }
        }
        Ok(found)
    }

    fn add_hooks(&mut self) -> Result<()> {
        let template = Template::of(self.host)?;
        if let Some(version) = &template.version {
            self.add_if_missing(&[], "version", version)?;
        }
        for (event, items) in &template.hooks {
            let present = self.own_hooks(event)?;
            if !present.is_empty() {
                self.upgrade(&present, &items[0])?;
                continue;
            }
            self.add_if_missing(&[], HOOKS, &Json::Object(Map::new()))?;
            self.add_if_missing(&[HOOKS], event, &Json::Array(Vec::new()))?;
            for item in items.as_array().into_iter().flatten() {
                self.append(&[HOOKS, event], None, item)?;
            }
        }
        Ok(())
    }

    /// Gives hooks of the first form the command of the template's item. One that a person has
    /// edited is theirs.
    fn upgrade(&mut self, hooks: &[OwnHook], item: &Json) -> Result<()> {
        let wanted = item.get(COMMAND).unwrap_or(&item[HOOKS][0][COMMAND]);
        for hook in hooks {
            if command::is_first_form(&hook.command, self.host) {
                let path: Vec<&str> = hook.command_path.iter().map(String::as_str).collect();
                let done = self.text.replace(&path, wanted);
                done.ok_or_else(|| self.cannot_edit("uninstall the hooks, then install them"))?;
            }
        }
        Ok(())
    }

    fn remove_hooks(&mut self) -> Result<()> {
        for event in self.events.clone() {
            // A removal shifts the hooks after it, so they are looked up afresh each time.
            while let Some(hook) = self.removable_hook(&event)? {
                let path: Vec<&str> = hook.path.iter().map(String::as_str).collect();
                self.remove(&path)?;
                if self.text.is_blank(&[HOOKS, &event]) {
                    self.remove(&[HOOKS, &event])?;
                }
                // Cursor refuses a file with no `hooks`.
                if self.host != Host::Cursor && self.text.is_blank(&[HOOKS]) {
                    self.remove(&[HOOKS])?;
                }
            }
        }
        Ok(())
    }

    /// Removing a command that also runs something else would take that away.
    fn removable_hook(&self, event: &str) -> Result<Option<OwnHook>> {
        let hooks = self.own_hooks(event)?;
        Ok(hooks
            .into_iter()
            .find(|hook| !command::runs_something_else(&hook.command)))
    }

    fn add_if_missing(&mut self, parent: &[&str], key: &str, value: &Json) -> Result<()> {
        if self.text.has(&[parent, &[key]].concat()) {
            return Ok(());
        }
        self.append(parent, Some(key), value)
    }

    fn append(&mut self, parent: &[&str], key: Option<&str>, value: &Json) -> Result<()> {
        let done = self.text.append(parent, key, value);
        done.ok_or_else(|| self.cannot_edit("add the hooks by hand"))
    }

    fn remove(&mut self, path: &[&str]) -> Result<()> {
        let done = self.text.remove(path);
        done.ok_or_else(|| self.cannot_edit("remove the hooks by hand"))
    }
}
