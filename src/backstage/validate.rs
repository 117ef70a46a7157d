//! Why Backstage would refuse an entity, by the default rules of `@backstage/catalog-model`.

use super::reference::EntityRef;
use crate::core::wording::is_one_of;
use crate::syntax::yaml::{Node, Problem, Value};

const MAX_NAME_BYTES: usize = 63;
const VERSIONS: &str = "backstage.io/v1alpha1 backstage.io/v1beta1";
/// The built-in kinds, with the keys that each needs in `spec`.
const REQUIRED: [(&str, &str); 8] = [
    ("Component", "type lifecycle owner"),
    ("API", "type lifecycle owner definition"),
    ("Resource", "type owner"),
    ("System", "owner"),
    ("Domain", "owner"),
    ("Group", "type children"),
    ("User", ""),
    ("Location", ""),
];
const TEXTS: &str = "type lifecycle owner system subcomponentOf target";
const LISTS: &str = "dependsOn dependencyOf providesApis consumesApis targets";

pub(super) fn problems(document: &Node) -> Vec<Problem> {
    let mut problems = missing(document, "apiVersion kind metadata", "the entity");
    if let Some((key, metadata)) = document.pair("metadata") {
        problems.extend(at_key(key, missing(metadata, "name", "`metadata`")));
        problems.extend(of_metadata(metadata));
    }
    problems.extend(of_kind(document));
    problems
}

/// An organisation may add kinds of its own, of which nothing is known here.
fn of_kind(document: &Node) -> Vec<Problem> {
    let Some((kind_node, typed)) = text_under(document, "kind") else {
        return Vec::new();
    };
    let mut known = REQUIRED.iter();
    let Some(&(kind, required)) = known.find(|(kind, _)| kind.eq_ignore_ascii_case(typed)) else {
        return Vec::new();
    };
    let mut problems = Vec::new();
    if kind != typed {
        let message = format!("`{typed}` is not a kind");
        problems.push(problem(kind_node, message, format!("write `{kind}`")));
    }
    if let Some((node, version)) = text_under(document, "apiVersion")
        && !is_one_of(VERSIONS, version)
    {
        let message = format!("`{version}` is not a version of {kind}");
        problems.push(problem(node, message, "write `backstage.io/v1alpha1`"));
    }
    let Some((key, spec)) = document.pair("spec") else {
        problems.extend(at_key(kind_node, missing(document, "spec", "the entity")));
        return problems;
    };
    // An MCP server is an API that has addresses in place of a definition.
    let required = match spec.text_of("type") {
        Some("mcp-server") if kind == "API" => "type lifecycle owner remotes",
        _ => required,
    };
    problems.extend(at_key(key, missing(spec, required, "`spec`")));
    problems.extend(spec.pairs().iter().flat_map(of_spec_value));
    problems
}

fn of_metadata(metadata: &Node) -> Vec<Problem> {
    let mut problems = Vec::new();
    if let Some((node, name)) = text_under(metadata, "name")
        && !is_name(name)
    {
        let help = "use up to 63 letters, digits, `-`, `_` and `.`, with a letter or digit at each \
                    end";
        problems.push(problem(node, format!("`{name}` is not a name"), help));
    }
    if let Some((node, namespace)) = text_under(metadata, "namespace")
        && !is_hyphenated(namespace, "")
    {
        let help = "use lower-case letters and digits, joined by `-`";
        let message = format!("`{namespace}` is not a namespace");
        problems.push(problem(node, message, help));
    }
    for key in ["tags", "links"] {
        problems.extend(metadata.get(key).and_then(|value| unless_list(key, value)));
    }
    for tag in metadata.get("tags").map_or(&[][..], Node::items) {
        if !tag.text().is_some_and(is_tag) {
            let help = "use lower-case letters, digits, `:`, `+` and `#`, joined by `-`";
            problems.push(problem(tag, "this is not a tag", help));
        }
    }
    for link in metadata.get("links").map_or(&[][..], Node::items) {
        problems.extend(missing(link, "url", "the link"));
    }
    problems
}

fn of_spec_value((key, value): &(Node, Node)) -> Vec<Problem> {
    let name = key.text().unwrap_or_default();
    if is_one_of(TEXTS, name) && matches!(value.value, Value::List(_)) {
        let message = format!("`{name}` is a list");
        return vec![problem(value, message, "write one value")];
    }
    if !is_one_of(LISTS, name) {
        return Vec::new();
    }
    let mut problems = Vec::from_iter(unless_list(name, value));
    // These two may name a component or a resource, and so must say which.
    let default_kind = match name {
        "targets" => return problems,
        "dependsOn" | "dependencyOf" => "",
        _ => "api",
    };
    for item in value.items() {
        let text = item.text().unwrap_or_default();
        if EntityRef::parse(text, default_kind, "default").is_none() {
            let message = format!("`{text}` does not name an entity with its kind");
            let help = "write it as `component:NAME`, `resource:NAME` or `api:NAME`";
            problems.push(problem(item, message, help));
        }
    }
    problems
}

pub fn is_name(name: &str) -> bool {
    let is_plain = |character: char| character.is_ascii_alphanumeric();
    name.len() <= MAX_NAME_BYTES
        && name.starts_with(is_plain)
        && name.ends_with(is_plain)
        && name.chars().all(|c| is_plain(c) || "-_.".contains(c))
}

pub fn is_tag(tag: &str) -> bool {
    is_hyphenated(tag, ":+#")
}

/// Words of lower-case letters, digits and `also`, joined by single hyphens.
fn is_hyphenated(text: &str, also: &str) -> bool {
    let is_allowed = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || also.contains(c);
    let is_word = |word: &str| !word.is_empty() && word.chars().all(is_allowed);
    text.len() <= MAX_NAME_BYTES && text.split('-').all(is_word)
}

fn missing(mapping: &Node, keys: &str, owner: &str) -> Vec<Problem> {
    let mut problems = Vec::new();
    for key in keys.split_whitespace() {
        let is_blank = match mapping.get(key).map(|node| &node.value) {
            None | Some(Value::Null) => true,
            Some(Value::Text(text)) => text.is_empty(),
            Some(Value::List(_) | Value::Map(_)) => false,
        };
        if is_blank {
            let message = format!("{owner} has no `{key}`");
            problems.push(problem(mapping, message, format!("add `{key}:`")));
        }
    }
    problems
}

/// A mapping spans many lines, so what it lacks is shown at its key.
fn at_key(key: &Node, problems: Vec<Problem>) -> impl Iterator<Item = Problem> {
    problems.into_iter().map(|problem| Problem {
        span: key.span.clone(),
        ..problem
    })
}

/// A mapping may be a placeholder such as `$yaml`, which stands for a list.
fn unless_list(key: &str, value: &Node) -> Option<Problem> {
    let help = "write it in brackets, or delete the line";
    let is_list = value.is_list() || value.is_map();
    (!is_list).then(|| problem(value, format!("`{key}` is not a list"), help))
}

fn text_under<'n>(mapping: &'n Node, key: &str) -> Option<(&'n Node, &'n str)> {
    Some((mapping.get(key)?, mapping.text_of(key)?))
}

fn problem(node: &Node, message: impl Into<String>, help: impl Into<String>) -> Problem {
    Problem::new(node.span.clone(), message, help)
}
