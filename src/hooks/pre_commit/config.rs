//! A manager's settings, which may be YAML, JSON or TOML, and the lines to add to them.

use std::path::{Path, PathBuf};

use serde_json::Value as Json;

use super::trace::{self, shown};
use crate::core::error::{Error, ErrorCode, Result};
use crate::repo::disk::ReadError;
use crate::syntax::json_edit::JsonText;
use crate::syntax::yaml;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Yaml,
    Json,
    Toml,
}

impl Format {
    pub fn of(file: &Path) -> Self {
        match file.extension().and_then(|extension| extension.to_str()) {
            Some("toml") => Self::Toml,
            Some("json" | "jsonc") => Self::Json,
            _ => Self::Yaml,
        }
    }
}

pub fn first_of(folder: &Path, names: &[impl AsRef<Path>]) -> Option<PathBuf> {
    let mut files = names.iter().map(|name| folder.join(name));
    files.find(|file| trace::exists(file))
}

/// Null if there is no such file.
pub fn read(file: &Path) -> Result<Json> {
    let parsed = match trace::read(file) {
        Ok(text) => parse(text, Format::of(file)),
        Err(ReadError::Missing) => Ok(Json::Null),
        Err(cause) => Err(cause.to_string()),
    };
    parsed.map_err(|cause| {
        let message = format!("{} cannot be read: {cause}", shown(file));
        Error::new(
            ErrorCode::InvalidSettings,
            message,
            "mend it, and ask again",
        )
    })
}

fn parse(text: String, format: Format) -> Result<Json, String> {
    match format {
        Format::Json => JsonText(text).value().map_err(|cause| cause.to_string()),
        Format::Toml => toml::from_str(&text).map_err(|cause| cause.message().to_owned()),
        Format::Yaml => {
            let (documents, _) = yaml::documents(&text).map_err(|problem| problem.message)?;
            Ok(documents.first().map_or(Json::Null, |top| top.to_json(&[])))
        }
    }
}

/// Our YAML reader gives every scalar as text.
pub fn is_true(value: &Json) -> bool {
    *value == true || matches!(value.as_str(), Some("true" | "True" | "TRUE" | "yes"))
}

pub fn items(list: &Json) -> impl Iterator<Item = &Json> {
    list.as_array().into_iter().flatten()
}

/// The texts in a list, or the one that stands for a list.
pub fn texts(value: &Json) -> impl Iterator<Item = &str> {
    items(value).chain([value]).filter_map(Json::as_str)
}

/// How to put `command` under the keys of `path`. A key must not be written twice, so the lines
/// start below those that the file has.
pub fn addition(file: &Path, settings: &Json, path: &[&str], command: &str) -> String {
    let name = shown(file);
    let format = Format::of(file);
    let Some((last, parents)) = path.split_last() else {
        return String::new();
    };
    let mut parent = settings;
    let mut depth = 0;
    while let Some(inner) = parents.get(depth).and_then(|key| parent.get(key)) {
        parent = inner;
        depth += 1;
    }
    if depth == parents.len() && parent.is_object() && parent.get(last).is_some() {
        let key = path.join(".");
        return format!(
            "in {name}, have `{key}` run this, and see that nothing skips it:\n{command}"
        );
    }
    let place = match depth {
        _ if format == Format::Toml => "at the end".to_owned(),
        0 => "at the top level".to_owned(),
        _ => format!("under `{}`", parents[..depth].join(".")),
    };
    let lines = match format {
        Format::Toml => format!("[{}]\n{last} = {}", parents.join("."), Json::from(command)),
        Format::Json => json_member(&path[depth..], command),
        Format::Yaml => yaml_lines(path, depth, command),
    };
    format!("add this to {name}, {place}:\n{lines}")
}

fn json_member(keys: &[&str], command: &str) -> String {
    match keys {
        [] => String::new(),
        [key] => format!("\"{key}\": {}", Json::from(command)),
        [key, inner @ ..] => format!("\"{key}\": {{ {} }}", json_member(inner, command)),
    }
}

fn yaml_lines(path: &[&str], first: usize, command: &str) -> String {
    let keys = path.iter().enumerate().skip(first);
    let lines = keys.map(|(depth, key)| format!("{}{key}:", "  ".repeat(depth)));
    let lines: Vec<String> = lines.collect();
    format!("{} {}", lines.join("\n"), yaml::scalar(command))
}
