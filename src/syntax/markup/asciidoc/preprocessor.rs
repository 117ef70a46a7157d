//! What is settled before a page's blocks are read: includes, conditions and attributes.

use super::Reader;
use crate::syntax::markup::scanning::{self, Line};
use crate::syntax::markup::{Attribute, LinkKind};

/// A line of the form `name::target[argument]`.
struct Directive<'t> {
    name: &'t str,
    target: Line<'t>,
    argument: Line<'t>,
}

fn parse(line: Line<'_>) -> Option<Directive<'_>> {
    let (name, _) = line.text.strip_suffix(']')?.split_once("::")?;
    if line.indent > 0 || !["include", "ifdef", "ifndef", "ifeval", "endif"].contains(&name) {
        return None;
    }
    let rest = line.after(name.len() + "::".len());
    let open = rest.text.find('[')?;
    Some(Directive {
        name,
        target: rest.up_to(open),
        argument: rest.up_to(rest.text.len() - 1).after(open + 1),
    })
}

pub(super) fn is_directive(line: Line<'_>) -> bool {
    parse(line).is_some()
}

/// `name` of `:name: value`, and `name!` of `:name!:`.
pub(super) fn attribute_name(line: Line<'_>) -> Option<&str> {
    let (name, value) = line.text.strip_prefix(':')?.split_once(':')?;
    let is_name = name
        .chars()
        .all(|c| c.is_alphanumeric() || "-_!@".contains(c));
    let is_set_off = value.is_empty() || value.starts_with([' ', '\t']);
    (!name.is_empty() && is_name && is_set_off).then_some(name)
}

impl<'t> Reader<'t> {
    /// Reads `line`, if it includes a file or starts or ends a condition.
    pub(super) fn directive(&mut self, line: Line<'t>) -> bool {
        let Some(directive) = parse(line) else {
            return false;
        };
        match directive.name {
            "include" => {
                self.include(&directive);
                if directive.argument.text.contains("optional") {
                    self.mark_optional(line.start, line.end());
                }
            }
            "endif" => {
                if let Some(start) = self.conditions.pop() {
                    self.mark_optional(start, line.end());
                }
            }
            "ifeval" => self.conditions.push(line.start),
            _ if directive.argument.is_blank() => self.conditions.push(line.start),
            _ => {
                // The condition covers only what stands in its brackets.
                let content = Line {
                    indent: 0,
                    ..directive.argument
                };
                if let Some(inner) = parse(content).filter(|inner| inner.name == "include") {
                    self.include(&inner);
                } else if let Some(name) = attribute_name(content) {
                    self.set_attribute(name, None);
                }
                self.mark_optional(line.start, line.end());
            }
        }
        true
    }

    fn include(&mut self, directive: &Directive<'t>) {
        let link = scanning::link(
            LinkKind::AsciiDocInclude,
            self.text,
            directive.target.span(),
        );
        self.parts.links.push(link);
    }

    /// Within a condition there is no need: the whole of it will be marked.
    fn mark_optional(&mut self, start: usize, end: usize) {
        if self.conditions.is_empty() {
            self.parts.optional.push(start..end);
        }
    }

    /// Reads the setting of an attribute, if one starts at `first`.
    pub(super) fn attribute_entry(&mut self, first: Line<'t>) -> bool {
        let Some(name) = attribute_name(first).filter(|_| first.indent == 0) else {
            return false;
        };
        let mut value = first.after(name.len() + "::".len()).text.to_owned();
        while value.ends_with(" \\")
            && let Some(line) = self.line(0)
        {
            self.next += 1;
            value.pop();
            value.push_str(line.text);
        }
        // With `@`, a value is only a default.
        let is_sure = self.conditions.is_empty() && !name.contains(['!', '@']);
        self.set_attribute(name, is_sure.then_some(value));
        true
    }

    fn set_attribute(&mut self, name: &str, value: Option<String>) {
        let name = name.trim_matches(['!', '@']).to_lowercase();
        let attribute = value.map_or(Attribute::Varies, Attribute::Is);
        let entry = self.parts.attributes.entry(name);
        entry
            .and_modify(|earlier| *earlier = Attribute::Varies)
            .or_insert(attribute);
    }
}
