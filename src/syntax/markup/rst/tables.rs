//! The rows of grid tables, simple tables and `list-table`.

use std::ops::Range;

use super::{Reader, span_of};
use crate::syntax::markup::PassageKind;
use crate::syntax::markup::scanning::Line;

/// A `list-table` that is being read. Each item of its outer list is a row.
pub(super) struct ListTable {
    pub indent: usize,
    header_rows: usize,
    row_indent: Option<usize>,
    rows: usize,
    is_at_new_row: bool,
}

impl ListTable {
    pub fn new(indent: usize, header_rows: usize) -> Self {
        Self {
            indent,
            header_rows,
            row_indent: None,
            rows: 0,
            is_at_new_row: false,
        }
    }

    pub fn note_item(&mut self, indent: usize) {
        if *self.row_indent.get_or_insert(indent) == indent {
            self.rows += 1;
            self.is_at_new_row = true;
        }
    }
}

impl<'t> Reader<'t> {
    /// Reads a table, if one starts here.
    pub(super) fn table(&mut self, first: Line<'t>) -> bool {
        if first.text.starts_with("+-") && is_grid_border(first.text) {
            self.grid_table();
        } else if first.text.contains(' ') && is_made_of(first.text, "= ") {
            self.simple_table(first.indent);
        } else {
            return false;
        }
        true
    }

    fn grid_table(&mut self) {
        let mut row = Vec::new();
        while let Some(line) = self.line(0)
            && line.text.starts_with(['+', '|'])
        {
            self.next += 1;
            if !is_grid_border(line.text) {
                row.push(line);
                continue;
            }
            self.row(&row, " |", line.text.contains('='));
            row.clear();
        }
        self.row(&row, " |", false);
    }

    fn simple_table(&mut self, indent: usize) {
        self.next += 1;
        let mut row = Vec::new();
        while let Some(line) = self.line(0)
            && (line.is_blank() || line.indent >= indent)
        {
            self.next += 1;
            if is_made_of(line.text, "- ") {
                continue;
            }
            if is_made_of(line.text, "= ") {
                let is_last = self.line(0).is_none_or(Line::is_blank);
                self.row(&row, "  ", !is_last);
                row.clear();
                if is_last {
                    return;
                }
                continue;
            }
            // A line whose first column is empty continues the row above.
            if line.indent == indent {
                self.row(&row, "  ", false);
                row.clear();
            }
            row.push(line);
        }
        self.row(&row, "  ", false);
    }

    /// The lines of neighbouring cells alternate, so each piece of a cell is read alone.
    fn row(&mut self, lines: &[Line<'t>], separator: &str, is_header: bool) {
        let Some(span) = span_of(lines) else {
            return;
        };
        let mut pieces: Vec<Range<usize>> = Vec::new();
        for line in lines {
            let mut start = line.start;
            for piece in line.text.split(separator) {
                pieces.push(start..start + piece.len());
                start += piece.len() + separator.len();
            }
        }
        self.push(row_kind(is_header), span, &pieces);
    }

    /// Within a `list-table`, makes the last passage a row, or a part of the row before it.
    pub(super) fn join_list_table_row(&mut self) {
        let Some(table) = &mut self.list_table else {
            return;
        };
        let Some(mut cell) = self.parts.passages.pop() else {
            return;
        };
        cell.kind = row_kind(table.rows <= table.header_rows);
        let is_new_row = std::mem::take(&mut table.is_at_new_row);
        match self.parts.passages.last_mut() {
            Some(row) if !is_new_row && row.kind == cell.kind => {
                row.span.end = cell.span.end;
                row.code.append(&mut cell.code);
                row.linked.append(&mut cell.linked);
                row.is_about_the_past |= cell.is_about_the_past;
            }
            _ => self.parts.passages.push(cell),
        }
    }
}

fn row_kind(is_header: bool) -> PassageKind {
    if is_header {
        PassageKind::HeaderRow
    } else {
        PassageKind::Row
    }
}

fn is_grid_border(line: &str) -> bool {
    is_made_of(line, "+-=")
}

fn is_made_of(line: &str, characters: &str) -> bool {
    line.chars().all(|character| characters.contains(character))
}
