//! The definitions that a language's query finds, less those that are local to a function.

use tree_sitter::Node;

use super::{Declarations, Declared};
use crate::syntax::language::Language;
use crate::syntax::languages::{Element, elements};

/// Roles that name something which is defined elsewhere.
const USES: [&str; 5] = ["import", "call", "impl", "crate", "package"];

pub(super) fn read(language: Language, text: &str, found: &mut Declarations) {
    let Some(syntax) = language.parse(text.as_bytes()) else {
        return;
    };
    let all = elements(&syntax, text);
    for element in &all {
        let is_local = element
            .parent
            .is_some_and(|parent| is_local(element, &all[parent]));
        let name = match element.name {
            Some(name) if !is_local && !USES.contains(&element.role) => Some(name),
            _ => attribute_of_self(element, text),
        };
        let Some(name) = name else { continue };
        let what = if is_function(element) {
            Declared::Function
        } else {
            Declared::Definition
        };
        let line = name.start_position().row + 1;
        found.add(text.get(name.byte_range()).unwrap_or_default(), what, line);
    }
}

/// A variable within another's value is in a closure, and a variant's field is as good as a
/// parameter.
fn is_local(element: &Element<'_>, parent: &Element<'_>) -> bool {
    let role = parent.role.trim_end_matches(".extra");
    let holds_locals = matches!(role, "var" | "variable" | "const" | "variant");
    is_function(parent) || (holds_locals && !is_function(element))
}

fn is_function(element: &Element<'_>) -> bool {
    let role = element.role.trim_end_matches(".extra");
    matches!(role, "function" | "method" | "constructor")
}

/// Python declares a field by assigning to `self.name`.
fn attribute_of_self<'t>(element: &Element<'t>, text: &str) -> Option<Node<'t>> {
    let target = element.node.child_by_field_name("left")?;
    let object = target.child_by_field_name("object")?;
    let attribute = target.child_by_field_name("attribute")?;
    (text.get(object.byte_range()) == Some("self")).then_some(attribute)
}
