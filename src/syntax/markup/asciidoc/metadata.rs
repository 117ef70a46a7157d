//! The lines above a block: its attributes, its id and its title.

use super::{Reader, id_at, inline};
use crate::syntax::markup::PassageKind;
use crate::syntax::markup::scanning::Line;

#[derive(Default)]
pub(super) struct Metadata<'t> {
    /// `source` of `[source,ruby]`.
    pub style: &'t str,
    /// `ruby` of `[source,ruby]`.
    second: &'t str,
    pub has_header_row: bool,
}

impl<'t> Metadata<'t> {
    pub fn is_verbatim(&self) -> bool {
        ["source", "listing", "literal", "pass"].contains(&self.style)
    }

    /// Any other style of a listing, such as `plantuml`, names its language itself.
    pub fn language(&self) -> &'t str {
        match self.style {
            "source" | "" => self.second,
            "listing" | "literal" => "",
            other => other,
        }
    }
}

impl<'t> Reader<'t> {
    /// Reads `line`, if it says something about the block below it.
    pub(super) fn block_metadata(&mut self, line: Line<'t>) -> bool {
        if is_block_title(line) {
            let title = line.after(1);
            // A cross reference can name a block by its title.
            self.parts.anchors.push(id_at(self.text, title.span()));
            self.push_prose(PassageKind::Paragraph, title.span());
            return true;
        }
        if !is_attribute_list(line) {
            return false;
        }
        let inner = line.start + 1..line.end() - 1;
        if line.text.starts_with("[[") {
            inline::anchor(self.text, inner.start + 1..inner.end - 1, &mut self.parts);
            return true;
        }
        inline::ids_in_attributes(self.text, inner.clone(), &mut self.parts);
        let list = &self.text[inner];
        let mut positional = list.split(',').take_while(|entry| !entry.contains('='));
        let first = positional.next().unwrap_or("");
        let style = first.split(['#', '.', '%']).next().unwrap_or("").trim();
        if !style.is_empty() {
            self.metadata.style = style;
        }
        if let Some(second) = positional.next() {
            self.metadata.second = second.trim();
        }
        self.metadata.has_header_row |= list.contains("header") && !list.contains("noheader");
        true
    }
}

/// `[source,ruby]` or `[[id]]`, and not text that happens to start and end with brackets.
pub(super) fn is_attribute_list(line: Line<'_>) -> bool {
    let Some(inner) = line
        .text
        .strip_prefix('[')
        .and_then(|rest| rest.strip_suffix(']'))
    else {
        return false;
    };
    let inner = match inner.strip_prefix('[') {
        Some(anchor) => anchor.strip_suffix(']'),
        None => Some(inner),
    };
    line.indent == 0 && inner.is_some_and(|inner| !inner.contains(']') || inner.contains("=\""))
}

fn is_block_title(line: Line<'_>) -> bool {
    let title = line.text.strip_prefix('.').filter(|_| line.indent == 0);
    title.is_some_and(|title| !title.is_empty() && !title.starts_with(['.', ' ', '\t']))
}
