//! Edits to JSON that people wrote, which keep its comments and layout.
//!
//! jsonc-parser does the editing, and copies the file's indentation and line ends. It also tidies
//! the space just inside the brackets of what it edits. That is put back here, so that adding
//! something and removing it again gives the same bytes.

use std::ops::Range;

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstNode, CstRootNode};
use jsonc_parser::errors::ParseError;
use serde_json::Value as Json;

use crate::core::text;

/// JSON and comments. No agent is known to read the other liberties that the parser can take.
const WITH_COMMENTS: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_loose_object_property_names: false,
    allow_trailing_commas: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

/// The text of a JSON file. A path into it is keys, and the indices of list items, from the top.
pub struct JsonText(pub String);

impl JsonText {
    /// Null if the text has only comments.
    pub fn value(&self) -> Result<Json, ParseError> {
        Ok(self.parse()?.to_serde_value().unwrap_or(Json::Null))
    }

    pub fn has(&self, path: &[&str]) -> bool {
        self.parse().is_ok_and(|root| find(&root, path).is_some())
    }

    /// Whether there is an object or list at `path` with nothing in it, not even a comment.
    pub fn is_blank(&self, path: &[&str]) -> bool {
        let inside = self.span_inside(path).and_then(|span| self.0.get(span));
        inside.is_some_and(|inside| inside.trim().is_empty())
    }

    pub fn has_comments(&self) -> bool {
        let root = self.parse();
        root.is_ok_and(|root| root.children().iter().any(holds_comment))
    }

    /// Adds a last member to the object at `path`, or with no key a last item to the list there.
    /// `None` if there is no such object or list.
    pub fn append(&mut self, path: &[&str], key: Option<&str>, value: &Json) -> Option<()> {
        self.edit(path, |container| {
            match key {
                Some(key) => _ = container.as_object()?.append(key, input_value(value)),
                None => _ = container.as_array()?.append(input_value(value)),
            }
            Some(())
        })
    }

    /// `None` if there is nothing at `path`.
    pub fn remove(&mut self, path: &[&str]) -> Option<()> {
        let (last, parent) = path.split_last()?;
        self.edit(parent, |container| {
            member(container, last)?.remove();
            Some(())
        })
    }

    /// Puts `value`, on one line, in place of what is at `path`. `None` if there is nothing.
    pub fn replace(&mut self, path: &[&str], value: &Json) -> Option<()> {
        let root = self.parse().ok()?;
        let old = find(&root, path)?;
        let start = offset(&old);
        let span = start..start + old.to_string().len();
        self.0.replace_range(span, &value.to_string());
        Some(())
    }

    fn parse(&self) -> Result<CstRootNode, ParseError> {
        CstRootNode::parse(&self.0, &WITH_COMMENTS)
    }

    /// Changes the object or list at `path`, and no text outside it.
    fn edit(&mut self, path: &[&str], change: impl FnOnce(&CstNode) -> Option<()>) -> Option<()> {
        let span = self.span_inside(path)?;
        let old = self.0.get(span.clone())?;
        let ends_its_line = trailing_space(old).contains('\n');

        // The parser would spread members that share one line over many, and hand a last comment
        // to the new member. A line end before the closing bracket prevents both.
        let mut scratch = Self(self.0.clone());
        if !ends_its_line && !old.trim().is_empty() {
            scratch.0.insert_str(span.end, text::line_end(&self.0));
        }
        let root = scratch.parse().ok()?;
        let container = find(&root, path)?;
        change(&container)?;

        let mut new = inside_brackets(&container.to_string())?.to_owned();
        // A line comment needs a line end after it, or it would swallow the bracket.
        if ends_its_line || !ends_with_line_comment(&container) {
            new = padded_like(old, &new);
        }
        self.0.replace_range(span, &new);
        Some(())
    }

    /// The bytes between the brackets of the object or list at `path`.
    fn span_inside(&self, path: &[&str]) -> Option<Range<usize>> {
        let root = self.parse().ok()?;
        let container = find(&root, path)?;
        let start = offset(&container) + 1;
        let length = inside_brackets(&container.to_string())?.len();
        Some(start..start + length)
    }
}

fn find(root: &CstRootNode, path: &[&str]) -> Option<CstNode> {
    let mut node = root.value()?;
    for step in path {
        let member = member(&node, step)?;
        node = match member.as_object_prop() {
            Some(property) => property.value()?,
            None => member,
        };
    }
    Some(node)
}

/// A list's item, or an object's key together with its value.
fn member(container: &CstNode, step: &str) -> Option<CstNode> {
    if let Some(list) = container.as_array() {
        let index: usize = step.parse().ok()?;
        return list.elements().into_iter().nth(index);
    }
    // Where a key is repeated, readers of JSON take the last.
    let mut properties = container.as_object()?.properties().into_iter();
    let property = properties.rfind(|own| own.decoded_name().as_deref() == Some(step))?;
    Some(property.into())
}

/// How many bytes of the text come before `node`.
fn offset(node: &CstNode) -> usize {
    let earlier = node.previous_siblings();
    let within_parent: usize = earlier.map(|sibling| sibling.to_string().len()).sum();
    match node.parent() {
        Some(parent) => offset(&parent.into()) + within_parent,
        None => within_parent,
    }
}

fn inside_brackets(text: &str) -> Option<&str> {
    text.strip_prefix(['{', '['])?.strip_suffix(['}', ']'])
}

/// `new`, with the white space that `old` has at its start and end.
fn padded_like(old: &str, new: &str) -> String {
    if old.trim().is_empty() || new.trim().is_empty() {
        return new.to_owned();
    }
    let leading = &old[..old.len() - old.trim_start().len()];
    format!("{leading}{}{}", new.trim(), trailing_space(old))
}

fn trailing_space(text: &str) -> &str {
    &text[text.trim_end().len()..]
}

fn ends_with_line_comment(container: &CstNode) -> bool {
    let mut children = container.children();
    // The closing bracket.
    children.pop();
    children.retain(|child| !child.is_whitespace() && !child.is_newline());
    let comment = children.last().and_then(CstNode::as_comment);
    comment.is_some_and(|comment| comment.is_line_comment())
}

fn holds_comment(node: &CstNode) -> bool {
    node.is_comment() || node.children().iter().any(holds_comment)
}

fn input_value(value: &Json) -> CstInputValue {
    match value {
        Json::Null => CstInputValue::Null,
        Json::Bool(value) => CstInputValue::Bool(*value),
        Json::Number(number) => CstInputValue::Number(number.to_string()),
        Json::String(text) => CstInputValue::String(text.clone()),
        Json::Array(items) => CstInputValue::Array(items.iter().map(input_value).collect()),
        Json::Object(members) => {
            let mut properties = Vec::new();
            for (key, value) in members {
                properties.push((key.clone(), input_value(value)));
            }
            CstInputValue::Object(properties)
        }
    }
}

/// A complaint about strict JSON, with the habit that it most likely comes from.
pub fn explain(text: &str, cause: &serde_json::Error) -> String {
    let number = cause.line();
    let line = text.lines().nth(number.saturating_sub(1));
    match line.and_then(|line| line.get(cause.column().saturating_sub(1)..)) {
        Some(rest) if rest.starts_with("```") => format!("line {number} is a Markdown fence"),
        Some(rest) if rest.starts_with("//") || rest.starts_with("/*") => {
            format!("line {number} has a comment, which JSON does not allow")
        }
        _ => cause.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn adding_an_item_and_removing_it_keeps_every_layout() {
        for original in [
            r#"{"list":[1]}"#,
            r#"{ "list": [ 1 ] }"#,
            "{\n\n  \"list\": [\n\n    1\n\n  ]\n\n}\n",
            "// top\r\n{\r\n\t\"list\": [\r\n\t\t1 // one\r\n\t]\r\n}",
            "{\n  \"list\": [\n    1\n    // 2\n  ] /* é */\n}",
            "{\n  \"list\": [\n    1\n    // 2\n\n  ]\n}",
            "{\"list\": [1 /* one */]}",
            "{\"list\": [1 // one\n]}",
            r#"{"list": "shadowed", "list": [1]}"#,
        ] {
            let mut text = JsonText(original.to_owned());
            text.append(&["list"], None, &json!({ "a": 2 })).unwrap();
            assert_eq!(text.value().unwrap()["list"], json!([1, { "a": 2 }]));
            text.remove(&["list", "1"]).unwrap();
            assert_eq!(text.0, original);
        }
    }

    #[test]
    fn an_object_on_one_line_is_not_spread_out() {
        let original = "{ \"a\": 1,  \"b\": 2 /* two */ }";
        let mut text = JsonText(original.to_owned());
        text.append(&[], Some("c"), &json!(3)).unwrap();
        assert_eq!(text.0, "{ \"a\": 1,  \"b\": 2, /* two */\n  \"c\": 3 }");
        text.remove(&["c"]).unwrap();
        assert_eq!(text.0, original);
    }

    #[test]
    fn a_line_comment_never_swallows_a_bracket() {
        let mut text = JsonText("[1, // one\n 2]".to_owned());
        text.remove(&["1"]).unwrap();
        assert_eq!(text.0, "[1 // one\n]");
    }
}
