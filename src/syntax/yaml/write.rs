//! Values as one line of YAML, for patches and drafts that keep the text around them.

use serde_json::Value as Json;

use crate::core::text::is_unprintable;

/// What YAML 1.1 reads as true or false, and the serialiser leaves unquoted.
const OLD_FLAGS: [&str; 6] = ["y", "n", "yes", "no", "on", "off"];

/// Text as a one-line scalar that every YAML reader, old or new, reads back as the same string.
pub fn scalar(text: &str) -> String {
    if needs_no_quotes(text) {
        return text.to_owned();
    }
    let mut quoted = String::from('"');
    for character in text.chars() {
        if matches!(character, '"' | '\\') {
            quoted.extend(['\\', character]);
        } else if is_unprintable(character) || "\u{feff}\u{fffe}\u{ffff}".contains(character) {
            quoted.push_str(&format!("\\u{:04x}", u32::from(character)));
        } else {
            quoted.push(character);
        }
    }
    quoted.push('"');
    quoted
}

/// Any value on one line.
pub fn flow(value: &Json) -> String {
    match value {
        Json::String(text) => scalar(text),
        Json::Array(items) => {
            let items: Vec<String> = items.iter().map(flow).collect();
            format!("[{}]", items.join(", "))
        }
        Json::Object(pairs) => {
            let pairs = pairs.iter().map(|(key, value)| one_line_pair(key, value));
            format!("{{{}}}", pairs.collect::<Vec<_>>().join(", "))
        }
        other => other.to_string(),
    }
}

/// A key and its value at no indent. A mapping, or a list of them, gets a line for each member.
pub fn pair(key: &str, value: &Json) -> String {
    let members: Vec<String> = match value {
        Json::Object(pairs) => pairs
            .iter()
            .map(|(key, value)| one_line_pair(key, value))
            .collect(),
        Json::Array(items) if items.iter().any(Json::is_object) => items
            .iter()
            .map(|item| format!("- {}", flow(item)))
            .collect(),
        _ => Vec::new(),
    };
    if members.is_empty() {
        return one_line_pair(key, value);
    }
    format!("{}:\n  {}", scalar(key), members.join("\n  "))
}

fn one_line_pair(key: &str, value: &Json) -> String {
    format!("{}: {}", scalar(key), flow(value))
}

fn needs_no_quotes(text: &str) -> bool {
    let looks_typed = OLD_FLAGS.contains(&text.to_lowercase().as_str())
        || text.starts_with(|first: char| first.is_ascii_digit());
    let is_tame = text
        .chars()
        .all(|character| character.is_alphanumeric() || " ./_-#".contains(character));
    is_tame
        && !looks_typed
        && serde_yaml::to_string(text).is_ok_and(|written| written.trim_end() == text)
}
