//! Generated rules, which stand between two marker comments so that they can be found again.

use std::fmt;
use std::ops::Range;

use super::Rule;
use crate::core::path::RepoPath;
use crate::core::text::printable;

const END: &str = "sot:end";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum BlockKind {
    /// Gives each entry's location to its owner.
    Entries,
    /// Sends each entry's confirmation to its owner.
    Confirmations,
}

/// Several projects may share one CODEOWNERS, and each has its own blocks.
#[derive(Clone, PartialEq, Eq)]
pub struct BlockName {
    pub kind: BlockKind,
    /// The project's folder, from the top of the repository.
    pub project: RepoPath,
}

/// A block that a file has.
pub struct Block {
    pub name: BlockName,
    /// Its lines, markers and the last line end included. Only the first, if it is not closed.
    pub span: Range<usize>,
    pub is_closed: bool,
}

/// A block as it should be.
pub struct NewBlock {
    pub name: BlockName,
    pub lines: Vec<NewLine>,
}

pub enum NewLine {
    Comment(String),
    Rule {
        pattern: String,
        owners: Vec<String>,
    },
}

pub(super) enum Marker {
    Begin(BlockName),
    End,
}

impl BlockKind {
    fn begin(self) -> &'static str {
        match self {
            Self::Entries => "sot:begin entries",
            Self::Confirmations => "sot:begin confirmations",
        }
    }
}

impl Marker {
    pub fn parse(line: &str) -> Option<Self> {
        let comment = line.trim().strip_prefix('#')?.trim_start();
        if comment == END {
            return Some(Self::End);
        }
        let mut kinds = [BlockKind::Entries, BlockKind::Confirmations].into_iter();
        kinds.find_map(|kind| {
            let project = RepoPath::parse(comment.strip_prefix(kind.begin())?.trim())?;
            Some(Self::Begin(BlockName { kind, project }))
        })
    }
}

impl Block {
    /// Pairs the markers of `text`, each of which comes with the span of its line.
    pub(super) fn between(markers: Vec<(Range<usize>, Marker)>, text: &str) -> Vec<Self> {
        let mut blocks: Vec<Self> = Vec::new();
        for (span, marker) in markers {
            match (marker, blocks.last_mut()) {
                (Marker::Begin(name), _) => blocks.push(Self {
                    name,
                    span,
                    is_closed: false,
                }),
                (Marker::End, Some(open)) if !open.is_closed => {
                    open.span.end = start_of_next_line(text, span.end);
                    open.is_closed = true;
                }
                (Marker::End, _) => {}
            }
        }
        blocks
    }

    pub(super) fn holds(&self, rule: &Rule) -> bool {
        self.span.contains(&rule.offset)
    }
}

pub(super) fn start_of_next_line(text: &str, offset: usize) -> usize {
    let rest = &text[offset..];
    match rest.find(['\r', '\n']) {
        Some(end) if rest[end..].starts_with("\r\n") => offset + end + 2,
        Some(end) => offset + end + 1,
        None => text.len(),
    }
}

impl NewBlock {
    /// The pattern and the owners of each rule.
    pub fn rules(&self) -> impl Iterator<Item = (&str, &[String])> {
        self.lines.iter().filter_map(|line| match line {
            NewLine::Rule { pattern, owners } => Some((pattern.as_str(), owners.as_slice())),
            NewLine::Comment(_) => None,
        })
    }
}

impl fmt::Display for NewBlock {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "# {}", self.name.kind.begin())?;
        if !self.name.project.is_root() {
            write!(out, " {}", self.name.project.as_folder())?;
        }
        writeln!(out)?;
        for line in &self.lines {
            match line {
                // A line break in a comment would start a rule.
                NewLine::Comment(words) => writeln!(out, "# {}", printable(words))?,
                NewLine::Rule { pattern, owners } => {
                    writeln!(out, "{pattern} {}", owners.join(" "))?;
                }
            }
        }
        writeln!(out, "# {END}")
    }
}
