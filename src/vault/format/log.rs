//! `log.md`, which only grows: by a line in sot's dialect, by a heading and an item in llm-wiki's.

use chrono::NaiveDate;

use crate::core::text::{self, one_line};
use crate::syntax::markdown::{BlockKind, Page};

#[derive(Clone, Copy)]
pub enum Action {
    Stamp,
    Archive,
}

pub struct LogEntry {
    pub action: Action,
    pub today: NaiveDate,
    pub title: String,
    /// The page's path, and what happened to it.
    pub words: String,
}

pub struct Log {
    pub text: String,
    line_end: &'static str,
    has_headings: bool,
}

impl Log {
    pub fn read(page: &Page) -> Self {
        let mut blocks = page.blocks.iter();
        Self {
            text: page.source.text.clone(),
            line_end: text::line_end(&page.source.text),
            has_headings: blocks
                .any(|block| block.kind == BlockKind::Heading(2) && block.text.starts_with('[')),
        }
    }

    pub fn has(&self, entry: &LogEntry) -> bool {
        self.text.contains(&self.written(entry))
    }

    pub fn append(&mut self, entry: &LogEntry) {
        if !self.text.is_empty() && !self.text.ends_with('\n') {
            self.text += self.line_end;
        }
        let written = self.written(entry);
        self.text += &written;
    }

    /// The entry in this log's dialect, with its line end.
    fn written(&self, entry: &LogEntry) -> String {
        let newline = self.line_end;
        let today = entry.today;
        let words = text::printable(&entry.words);
        let verb = match entry.action {
            Action::Archive => "archive",
            Action::Stamp if self.has_headings => "update",
            Action::Stamp => "compile",
        };
        if !self.has_headings {
            return format!("{today} {verb} {words}{newline}");
        }
        let title = one_line(&entry.title, 300);
        format!("## [{today}] {verb} | {title}{newline}- {words}{newline}")
    }
}
