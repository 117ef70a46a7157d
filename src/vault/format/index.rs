//! `index.md`: a table in sot's dialect, lists under headings in llm-wiki's. An edit keeps the
//! cells and words that sot knows nothing of.

use std::ops::Range;

use chrono::NaiveDate;
use foldhash::{HashMap, HashSet};
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

use super::status::PageStatus;
use crate::core::edit::{self, Edit};
use crate::core::path::RepoPath;
use crate::core::text::{self, one_line};
use crate::syntax::markdown::{Block, BlockKind, Link, LinkKind, Page, Target};

const NOT_IN_A_LINK: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'(')
    .add(b')')
    .add(b'<')
    .add(b'>')
    .add(b'|')
    .add(b'%')
    .add(b'#')
    .add(b'?');
const UPDATED: &str = "(Updated: ";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Column {
    Page,
    Status,
    Fingerprint,
    Sources,
    Other,
}

fn columns(header: &Block) -> impl Iterator<Item = Column> {
    header
        .cell_texts()
        .map(|title| match title.to_lowercase().as_str() {
            "page" => Column::Page,
            "status" => Column::Status,
            "fingerprint" => Column::Fingerprint,
            "sources" => Column::Sources,
            _ => Column::Other,
        })
}

/// One link of the index.
pub struct Entry<'p> {
    pub target: Target,
    pub link: &'p Link,
    block: &'p Block,
    /// For the first link of a row, whose page the cells describe: the table's header.
    header: Option<&'p Block>,
}

impl<'p> Entry<'p> {
    pub fn cell(&self, column: Column) -> Option<&'p str> {
        let index = columns(self.header?).position(|own| own == column)?;
        self.block.cell_texts().nth(index)
    }

    /// Whether it is what its row or list item is about.
    pub fn heads_its_line(&self) -> bool {
        self.header.is_some() || (self.block.list.is_some() && self.link.label.start == 0)
    }
}

/// What the index is to say about a page.
pub struct Record {
    pub title: String,
    pub old_path: RepoPath,
    pub path: RepoPath,
    pub status: PageStatus,
    pub fingerprint: String,
    pub sources: String,
    pub today: NaiveDate,
}

impl Record {
    fn cell(&self, column: Column) -> Option<String> {
        match column {
            Column::Status => Some(self.status.to_string()),
            Column::Fingerprint => Some(escaped(&self.fingerprint)),
            Column::Sources => Some(escaped(&self.sources)),
            Column::Page | Column::Other => None,
        }
    }
}

/// What one pass over the index made of some records.
pub struct Update<'r> {
    pub text: String,
    /// Those whose line is new or differs.
    pub changed: Vec<&'r Record>,
    /// Those that need the result of this pass: they share a row, or a new heading, with another.
    pub put_off: Vec<&'r Record>,
}

pub struct Index<'p> {
    path: &'p RepoPath,
    page: &'p Page,
    line_end: &'static str,
    pub entries: Vec<Entry<'p>>,
}

impl<'p> Index<'p> {
    pub fn read(path: &'p RepoPath, page: &'p Page, follow: impl Fn(&Link) -> Target) -> Self {
        let mut entries = Vec::new();
        let mut header = None;
        for block in page.prose() {
            if block.kind == BlockKind::HeaderRow {
                header = Some(block);
            }
            for (position, link) in block.links.iter().enumerate() {
                entries.push(Entry {
                    target: follow(link),
                    link,
                    block,
                    header: header.filter(|_| position == 0 && block.kind == BlockKind::Row),
                });
            }
        }
        Self {
            path,
            page,
            line_end: text::line_end(&page.source.text),
            entries,
        }
    }

    /// Adds each page's line, or brings it up to date. No two records may be about one page.
    pub fn with_records<'r>(&self, records: &[&'r Record]) -> Update<'r> {
        let first_of_page: HashMap<&RepoPath, &Entry<'_>> = self.listed().rev().collect();
        let last_of_folder: HashMap<RepoPath, &Entry<'_>> = self
            .listed()
            .map(|(page, entry)| (page.parent(), entry))
            .collect();
        let table = self.table_of_pages();
        let mut edited_rows = HashSet::default();
        let mut new_folders = HashSet::default();
        let mut edits = Vec::new();
        let mut new_sections = String::new();
        let mut changed = Vec::new();
        let mut put_off = Vec::new();
        for &record in records {
            // After a run that was interrupted, the page is already listed where it is going.
            let own = first_of_page.get(&record.old_path);
            let folder = record.path.parent();
            let own_edits = if let Some(entry) = own.or(first_of_page.get(&record.path)) {
                let is_row = entry.block.kind == BlockKind::Row;
                if is_row && !edited_rows.insert(entry.block.span.start) {
                    put_off.push(record);
                    continue;
                }
                self.updated(entry, record)
            } else if let Some(header) = table {
                vec![self.new_row(header, record)]
            } else if let Some(sibling) = last_of_folder.get(&folder) {
                let end = self.end_of(sibling.block);
                vec![Edit::insert(end, self.new_item(record))]
            } else if new_folders.insert(folder) {
                new_sections += &self.new_section(record);
                changed.push(record);
                continue;
            } else {
                put_off.push(record);
                continue;
            };
            if own_edits.iter().any(|edit| self.is_changed_by(edit)) {
                changed.push(record);
                edits.extend(own_edits);
            }
        }
        edits.push(Edit::insert(self.source().trim_end().len(), new_sections));
        Update {
            text: edit::apply(self.source(), edits),
            changed,
            put_off,
        }
    }

    fn source(&self) -> &str {
        &self.page.source.text
    }

    fn is_changed_by(&self, edit: &Edit) -> bool {
        self.source().get(edit.span.clone()) != Some(edit.replacement.as_str())
    }

    /// The entries that lead to a path, in order.
    fn listed(&self) -> impl DoubleEndedIterator<Item = (&RepoPath, &Entry<'p>)> {
        self.entries.iter().filter_map(|entry| match &entry.target {
            Target::Path(page) => Some((page, entry)),
            _ => None,
        })
    }

    fn table_of_pages(&self) -> Option<&Block> {
        self.page.blocks.iter().find(|block| {
            block.kind == BlockKind::HeaderRow && columns(block).any(|own| own == Column::Page)
        })
    }

    /// Where the last line of a block, or of its whole table, ends.
    fn end_of(&self, block: &Block) -> usize {
        let span = block.table.as_ref().unwrap_or(&block.span);
        self.source()[..span.end].trim_end().len()
    }

    fn link_to(&self, path: &RepoPath, label: &str) -> String {
        let relative = path.relative_to(&self.path.parent());
        let target = utf8_percent_encode(&relative, NOT_IN_A_LINK);
        format!("[{}]({target})", escaped(label))
    }

    /// An entry's link, made to lead to `path`.
    fn relinked(&self, entry: &Entry<'_>, path: &RepoPath) -> String {
        if entry.link.kind != LinkKind::Plain && entry.target == Target::Path(path.clone()) {
            return self.source()[entry.link.span.clone()].to_owned();
        }
        self.link_to(path, &entry.block.text[entry.link.label.clone()])
    }

    fn updated(&self, entry: &Entry<'_>, record: &Record) -> Vec<Edit> {
        match entry.header {
            Some(header) => vec![self.updated_row(entry, header, record)],
            None => self.updated_item(entry, record),
        }
    }

    fn updated_row(&self, entry: &Entry<'_>, header: &Block, record: &Record) -> Edit {
        let source = self.source();
        let old_link = &source[entry.link.span.clone()];
        let new_link = self.relinked(entry, &record.path);
        let mut cells = Vec::new();
        for (column, span) in columns(header).zip(&entry.block.cells) {
            let kept = source[span.clone()].trim().replace(old_link, &new_link);
            cells.push(record.cell(column).unwrap_or(kept));
        }
        let Range { start, end } = entry.block.span;
        Edit::replace(start..source[..end].trim_end().len(), row(&cells))
    }

    fn updated_item(&self, entry: &Entry<'_>, record: &Record) -> Vec<Edit> {
        let mut link = self.relinked(entry, &record.path);
        if entry.target != Target::Path(record.path.clone()) {
            link += &format!(" ({})", record.status);
        }
        let mut edits = vec![Edit::replace(entry.link.span.clone(), link)];
        if let Some(date) = self.date_in(entry.block) {
            edits.push(Edit::replace(date, record.today.to_string()));
        }
        edits
    }

    fn date_in(&self, item: &Block) -> Option<Range<usize>> {
        let source = self.source();
        let start = item.span.start + source[item.span.clone()].find(UPDATED)? + UPDATED.len();
        let end = start + "2000-01-01".len();
        source.get(end..)?.starts_with(')').then_some(start..end)
    }

    fn new_row(&self, header: &Block, record: &Record) -> Edit {
        let cells: Vec<String> = columns(header)
            .map(|column| match column {
                Column::Page => self.link_to(&record.path, &record.title),
                _ => record.cell(column).unwrap_or_default(),
            })
            .collect();
        let newline = self.line_end;
        Edit::insert(self.end_of(header), format!("{newline}{}", row(&cells)))
    }

    fn new_item(&self, record: &Record) -> String {
        let link = self.link_to(&record.path, &record.title);
        format!("{}- {link} {UPDATED}{})", self.line_end, record.today)
    }

    /// For the first page of a folder.
    fn new_section(&self, record: &Record) -> String {
        let newline = self.line_end;
        let heading = escaped(record.path.parent().name());
        format!("{newline}{newline}## {heading}{}", self.new_item(record))
    }
}

fn row(cells: &[String]) -> String {
    format!("| {} |", cells.join(" | "))
}

/// One line that Markdown shows as it is.
fn escaped(text: &str) -> String {
    let mut escaped = String::new();
    for character in one_line(text, 300).chars() {
        if "\\[]|<*`".contains(character) {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}
