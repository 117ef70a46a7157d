//! The formats that manifests are written in.
//!
//! Real repositories hold malformed manifests, in templates and fixtures above all. Such a file
//! still marks a package, but says nothing more of it.

use roxmltree::{Document, Node, ParsingOptions};
use serde_json::Value as Json;

use crate::syntax::json_edit::JsonText;

/// The data of a TOML or JSON file. Null for any other, and for one that does not parse.
pub(super) fn data_of(name: &str, text: &str) -> Json {
    if name.ends_with(".toml") {
        toml::from_str(text).unwrap_or_default()
    } else if name.ends_with(".json") {
        serde_json::from_str(text).unwrap_or_default()
    } else if name.ends_with(".jsonc") {
        JsonText(text.to_owned()).value().unwrap_or_default()
    } else {
        Json::Null
    }
}

/// Each piece of a line or file that stands between quotes.
pub(super) fn quoted(text: &str) -> impl Iterator<Item = &str> {
    text.split(['"', '\'']).skip(1).step_by(2)
}

/// The string that `code` starts with, which may hold the other kind of quote.
pub(super) fn leading_string(code: &str) -> Option<&str> {
    let quote = code.chars().next().filter(|first| "\"'".contains(*first))?;
    Some(code[1..].split_once(quote)?.0)
}

pub(super) fn strings(list: &Json) -> impl Iterator<Item = String> {
    let items = list.as_array().into_iter().flatten();
    items.filter_map(Json::as_str).map(str::to_owned)
}

#[derive(Clone, Copy)]
pub(super) struct Element<'a, 't>(Node<'a, 't>);

impl<'a> Element<'a, '_> {
    /// The text of an element directly inside this one.
    pub fn setting(self, name: &str) -> Option<&'a str> {
        self.child(name)?.0.text().map(str::trim)
    }

    fn child(self, name: &str) -> Option<Self> {
        let mut children = self.0.children();
        children
            .find(|node| node.tag_name().name() == name)
            .map(Self)
    }
}

/// An XML file whose elements are found by name, in whatever namespace.
pub(super) struct Xml<'t>(Document<'t>);

impl<'t> Xml<'t> {
    pub fn parse(text: &'t str) -> Option<Self> {
        // Nothing outside the file is loaded, and the parser bounds how far entities expand.
        let options = ParsingOptions {
            allow_dtd: true,
            ..ParsingOptions::default()
        };
        Document::parse_with_options(text.trim_start(), options)
            .ok()
            .map(Self)
    }

    pub fn root(&self) -> Element<'_, 't> {
        Element(self.0.root_element())
    }

    /// The items of a list that is directly inside the root.
    pub fn list(&self, name: &str) -> impl Iterator<Item = Element<'_, 't>> {
        let list = self.root().child(name).into_iter();
        list.flat_map(|list| list.0.children()).map(Element)
    }

    /// The text of each element of this name, at any depth.
    pub fn texts(&self, name: &str) -> impl Iterator<Item = &str> {
        self.elements(name)
            .filter_map(|node| node.text().map(str::trim))
    }

    pub fn attributes(&self, element: &str, attribute: &str) -> impl Iterator<Item = &str> {
        self.elements(element)
            .filter_map(move |node| node.attribute(attribute))
    }

    fn elements(&self, name: &str) -> impl Iterator<Item = Node<'_, 't>> {
        self.0
            .descendants()
            .filter(move |node| node.tag_name().name() == name)
    }
}
