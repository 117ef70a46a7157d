//! Edits to a registry's text that leave its comments and layout alone.
//!
//! Only a person writes the registry, so these only ever become a diff.

use std::ops::Range;

use serde_json::Value as Json;

use super::{Registry, Setting};
use crate::core::edit::Edit;
use crate::core::text::line_end;
use crate::syntax::yaml::{self, Node, Value};

/// Replaces the scalar at `span`, in the style that it was written in.
pub fn replace(text: &str, span: Range<usize>, value: &str) -> Edit {
    // The span of a block scalar takes in the line break after it, which must stay.
    let old = text[span.clone()].trim_end();
    let new = if ends_with_block_header(&text[..span.start]) {
        value.to_owned()
    } else if old.starts_with('"') {
        serde_json::Value::from(value).to_string()
    } else {
        yaml::scalar(value)
    };
    Edit::replace(span.start..span.start + old.len(), new)
}

/// Whether a block scalar starts here, after a header such as `|` or `>-`. It takes no quotes.
fn ends_with_block_header(text: &str) -> bool {
    let header = text.trim_end().trim_end_matches(['-', '+']);
    header.ends_with(['>', '|'])
}

/// Adds entries after the last one, in the style of the list. They are given in both styles:
/// `blocks` is their YAML at no indent, and `flow` is each as one line of JSON.
pub fn append(registry: &Registry, blocks: &str, flow: &[String]) -> Option<Edit> {
    let text = &registry.source.text;
    let (key, list) = registry.top.pair(Setting::Entries.as_str())?;
    let Some(last) = registry.entries.last() else {
        // A key at the very start of its line is in a block mapping, where `[]` can become a block.
        if key.span.start == line_start(text, key.span.start) {
            let entries = indented(blocks, "  ", line_end(text));
            return Some(Edit::replace(
                key.span.end..list.span.end,
                format!(":{entries}"),
            ));
        }
        return Some(Edit::replace(
            list.span.clone(),
            format!("[{}]", flow.join(", ")),
        ));
    };
    Some(after_last_item(text, list, &last.node, blocks, flow))
}

fn after_last_item(text: &str, list: &Node, last: &Node, blocks: &str, flow: &[String]) -> Edit {
    if text[list.span.start..].starts_with('[') {
        return Edit::insert(last.span.end, format!(", {}", flow.join(", ")));
    }
    let indent = indent_of_line(text, list.span.start);
    // The end of the line, so that a comment after the last value stays with it.
    let end = end_of_line(text, text[..list.span.end].trim_end().len());
    Edit::insert(end, indented(blocks, indent, line_end(text)))
}

/// Puts `value` under `key`. Text replaces what is there; a list or a mapping adds to it.
pub fn merge(text: &str, mapping: &Node, key: &str, value: &Json) -> Vec<Edit> {
    let Some((old_key, old)) = mapping.pair(key) else {
        return Vec::from_iter(add_key(text, mapping, key, value));
    };
    match (&old.value, value) {
        (Value::Text(_), Json::String(new)) => vec![replace(text, old.span.clone(), new)],
        (Value::List(items), Json::Array(new)) if let Some(last) = items.last() => {
            let blocks = new.iter().map(|item| format!("- {}\n", yaml::flow(item)));
            let is_quoted = text[last.span.start..].starts_with(['"', '{']);
            let spell = if is_quoted {
                Json::to_string
            } else {
                yaml::flow
            };
            let flow: Vec<String> = new.iter().map(spell).collect();
            vec![after_last_item(
                text,
                old,
                last,
                &blocks.collect::<String>(),
                &flow,
            )]
        }
        (Value::Map(pairs), Json::Object(new)) if !pairs.is_empty() => {
            let edits = new.iter().map(|(key, value)| merge(text, old, key, value));
            edits.flatten().collect()
        }
        _ => vec![replace_whole(text, old_key, old, value)],
    }
}

/// Replaces a value of any shape with one line of JSON, which suits any layout.
pub fn replace_whole(text: &str, key: &Node, old: &Node, value: &Json) -> Edit {
    // A key with no value still has its colon.
    let end = text[..old.span.end].trim_end().len().max(key.span.end + 1);
    Edit::replace(key.span.end..end, format!(": {value}"))
}

/// A new key goes before the last one, whose value may end in any way.
fn add_key(text: &str, mapping: &Node, key: &str, value: &Json) -> Option<Edit> {
    // The keys that `<<` brings in stand elsewhere in the file.
    let starts = mapping.pairs().iter().map(|(key, _)| key.span.start);
    let at = starts.filter(|start| mapping.span.contains(start)).max()?;
    if text[mapping.span.start..].starts_with('{') {
        return Some(Edit::insert(at, format!("{}: {value}, ", Json::from(key))));
    }
    let column = text[line_start(text, at)..at].chars().count();
    let line_break = format!("{}{}", line_end(text), " ".repeat(column));
    let lines = yaml::pair(key, value).replace('\n', &line_break);
    Some(Edit::insert(at, lines + &line_break))
}

/// Each line of `lines`, with a line break and the indent before it.
fn indented(lines: &str, indent: &str, line_break: &str) -> String {
    let mut text = String::new();
    for line in lines.lines() {
        text.push_str(line_break);
        if !line.is_empty() {
            text.push_str(indent);
            text.push_str(line);
        }
    }
    text
}

fn line_start(text: &str, at: usize) -> usize {
    text[..at].rfind('\n').map_or(0, |newline| newline + 1)
}

fn end_of_line(text: &str, at: usize) -> usize {
    let rest = text[at..].find(['\r', '\n']);
    rest.map_or(text.len(), |length| at + length)
}

fn indent_of_line(text: &str, at: usize) -> &str {
    let line = &text[line_start(text, at)..];
    &line[..line.len() - line.trim_start_matches(' ').len()]
}
