//! The rows of a table. Cells that stand on neighbouring lines, one to a line, are taken for a row.

use super::Reader;
use super::metadata::Metadata;
use crate::syntax::markup::PassageKind;
use crate::syntax::markup::scanning::Line;

pub(super) fn is_delimiter(line: Line<'_>) -> bool {
    let rest = line.text.strip_prefix(['|', '!', ',', ':']);
    rest.is_some_and(|rest| rest.len() >= 3 && rest.bytes().all(|byte| byte == b'='))
}

impl<'t> Reader<'t> {
    /// Reads a table's delimiter or a row, if `first` starts one. Blocks within a cell are left to
    /// be read like any others.
    pub(super) fn table_line(&mut self, first: Line<'t>, metadata: &Metadata<'t>) -> bool {
        if !is_delimiter(first) {
            let is_row = self.table.is_some() && starts_cell(first);
            if is_row {
                self.row(first, PassageKind::Row);
            }
            return is_row;
        }
        match self.table {
            Some(delimiter) if delimiter == first.text => self.table = None,
            Some(_) => {}
            None => {
                self.table = Some(first.text);
                self.header_row(metadata);
            }
        }
        true
    }

    /// A first line with a blank one below it is a header, even if no option says so.
    fn header_row(&mut self, metadata: &Metadata<'t>) {
        let is_set_off = self.line(1).is_some_and(Line::is_blank);
        if let Some(first) = self.line(0).filter(|line| starts_cell(*line))
            && !is_delimiter(first)
            && (metadata.has_header_row || is_set_off)
        {
            self.next += 1;
            self.row(first, PassageKind::HeaderRow);
        }
    }

    fn row(&mut self, first: Line<'t>, kind: PassageKind) {
        let is_whole_row = first.text.matches('|').count() > 1;
        let span = self.take_prose(first, |line| is_whole_row && starts_cell(line));
        self.push_prose(kind, span);
    }
}

/// A cell starts with `|`, after its span and style if it has them: `2+a|`.
fn starts_cell(line: Line<'_>) -> bool {
    let is_specifier = |c: char| c.is_ascii_digit() || ".+*<^>adehlms".contains(c);
    line.text.trim_start_matches(is_specifier).starts_with('|')
}
