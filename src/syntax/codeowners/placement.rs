//! Where a generated block belongs in a file that people also write in.
//!
//! The last match wins. So a block must come after a rule for everything, or it has no effect. And
//! the rules for entries must come before each written rule that could pick out some of their
//! files, or they would take those files from a team that asked for them.

use std::collections::HashMap;
use std::ops::Range;

use super::block::start_of_next_line;
use super::{Block, BlockKind, BlockName, CodeOwners, NewBlock, Reach, Rule};
use crate::core::edit::{self, Edit};
use crate::core::source::Source;
use crate::core::text;

/// How the rules for confirmations began when they had no markers, and what each of them holds.
const UNMARKED_HEADER: &str = "# Each confirmation goes to its entry's owner. Keep these lines";
const UNMARKED_RULE: &str = ".sot/confirmed/";

/// Why a block has to be written again.
pub enum Staleness<'f> {
    Unclosed,
    Repeated,
    OtherRules,
    /// It stands after this rule, and must not.
    Overrides(&'f Rule),
    /// It stands before this rule for everything.
    OverriddenBy(&'f Rule),
}

impl CodeOwners {
    pub fn blocks_named(&self, name: &BlockName) -> impl Iterator<Item = &Block> {
        self.blocks.iter().filter(move |block| block.name == *name)
    }

    pub fn rules_in(&self, block: &Block) -> impl Iterator<Item = &Rule> {
        self.rules.iter().filter(move |rule| block.holds(rule))
    }

    /// `None` if the file has the block as it should be, or does not have it. Comments and spacing
    /// do not count.
    pub fn staleness(&self, new: &NewBlock) -> Option<Staleness<'_>> {
        let blocks: Vec<&Block> = self.blocks_named(&new.name).collect();
        let block = match blocks[..] {
            [] => return None,
            _ if blocks.iter().any(|block| !block.is_closed) => return Some(Staleness::Unclosed),
            [block] => block,
            _ => return Some(Staleness::Repeated),
        };
        let present = self.rules_in(block);
        let present = present.map(|rule| (rule.pattern.as_str(), rule.owners.as_slice()));
        if !present.eq(new.rules()) {
            return Some(Staleness::OtherRules);
        }
        self.misplacement(block, new)
    }

    /// The text of the file with this block in it, once and in a right place. `None` if a block
    /// of that name is not closed, since nobody can tell then which rules are a person's.
    pub fn with_block(&self, new: &NewBlock) -> Option<String> {
        let text = &self.source.text;
        let line_end = text::line_end(text);
        let lines = new.to_string().replace('\n', line_end);
        let mut edits = Vec::new();
        let mut is_placed = false;
        for block in self.blocks_named(&new.name) {
            if !block.is_closed {
                return None;
            }
            if !is_placed && self.misplacement(block, new).is_none() {
                edits.push(Edit::replace(block.span.clone(), &lines));
                is_placed = true;
            } else {
                edits.push(Edit::replace(with_blank_line(text, &block.span), ""));
            }
        }
        edits.extend(
            self.unmarked_lines(&new.name)
                .map(|span| Edit::replace(span, "")),
        );
        if is_placed {
            return Some(edit::apply(text, edits));
        }
        // With the old lines gone, the place for the new ones cannot lie among them.
        if !edits.is_empty() {
            return self.reread(edit::apply(text, edits)).with_block(new);
        }
        let (before, after) = text.split_at(self.place_for(new));
        Some(between_blank_lines(before, &lines, after, line_end))
    }

    /// This file, as it would be with another text.
    pub fn reread(&self, text: String) -> Self {
        let source = Source::new(&self.source.name, text);
        Self::parse(source, self.forge)
    }

    /// The rules that people wrote where a block of this name is, or would go.
    pub fn written_rules_around(&self, name: &BlockName) -> impl Iterator<Item = &Rule> {
        let start = self.blocks_named(name).next().map(|block| block.span.start);
        let rules = self.rules_beside(name, self.section_at(start));
        rules.into_iter().filter(|rule| !rule.is_generated)
    }

    fn misplacement(&self, block: &Block, new: &NewBlock) -> Option<Staleness<'_>> {
        let bounds = self.bounds(new, self.section_at(Some(block.span.start)));
        if let Some(rule) = bounds.after.filter(|rule| rule.offset > block.span.start) {
            return Some(Staleness::OverriddenBy(rule));
        }
        let overridden = bounds.before.filter(|rule| rule.offset < block.span.start);
        overridden.map(Staleness::Overrides)
    }

    /// As late as it may be, so that it wins over as many broader rules as it can.
    fn place_for(&self, new: &NewBlock) -> usize {
        let section = self.section_at(None);
        let before = self.bounds(new, section.clone()).before;
        let limit = before.map_or(section.end, |rule| rule.offset);
        if limit == self.source.text.len() {
            return limit;
        }
        match self.blocks.iter().find(|block| block.span.contains(&limit)) {
            Some(block) => block.span.start,
            None => self.start_of_comments_above(limit),
        }
    }

    /// GitLab's sections add up, so a block competes only with the rules of its own. A new one
    /// goes before the first header, where no section can make it optional.
    fn section_at(&self, offset: Option<usize>) -> Range<usize> {
        let starts = &self.section_starts;
        let next = offset.map_or(0, |offset| starts.partition_point(|&start| start <= offset));
        let start = starts[..next].last().copied().unwrap_or(0);
        start..starts.get(next).copied().unwrap_or(self.source.text.len())
    }

    /// The rules of a section that a block must be ordered against.
    fn rules_beside(&self, name: &BlockName, section: Range<usize>) -> Vec<&Rule> {
        if self.forge.uses_regexes() {
            return Vec::new();
        }
        // Of two blocks, only one may make way for the other, or neither would come to rest.
        let ignored: Vec<&Block> = (self.blocks.iter())
            .filter(|block| !makes_way_for(name, &block.name))
            .collect();
        let rules = self.rules.iter();
        rules
            .filter(|rule| section.contains(&rule.offset) && !rule.excludes)
            .filter(|rule| !ignored.iter().any(|block| block.holds(rule)))
            .collect()
    }

    fn bounds(&self, new: &NewBlock, section: Range<usize>) -> Bounds<'_> {
        let rules = self.rules_beside(&new.name, section);
        let reach_of = |pattern: &str| Reach::of(pattern, self.forge);
        let everything = (rules.iter()).rposition(|rule| reach_of(&rule.pattern).is_everything());
        let after = everything.map(|position| rules[position]);
        if new.name.kind == BlockKind::Confirmations {
            return Bounds {
                after,
                before: None,
            };
        }
        let reaches: Vec<Reach> = new.rules().map(|(pattern, _)| reach_of(pattern)).collect();
        let written: Vec<Reach> = rules.iter().map(|rule| reach_of(&rule.pattern)).collect();
        let territory = Territory::of(&reaches, &written);
        let mut later = everything.map_or(0, |position| position + 1)..rules.len();
        let before = later.find(|&position| territory.is_narrowed_by(&written[position], position));
        Bounds {
            after,
            before: before.map(|position| rules[position]),
        }
    }

    /// A comment right above a line is about that line, and stays with it.
    fn start_of_comments_above(&self, offset: usize) -> usize {
        let mut start = None;
        for (at, line) in text::lines(&self.source.text[..offset]) {
            let is_in_block = self.blocks.iter().any(|block| block.span.contains(&at));
            if line.trim_start().starts_with('#') && !is_in_block {
                start = start.or(Some(at));
            } else {
                start = None;
            }
        }
        start.unwrap_or(offset)
    }

    /// This project's rules for confirmations, where they were appended without markers.
    fn unmarked_lines(&self, name: &BlockName) -> impl Iterator<Item = Range<usize>> {
        let text = &self.source.text;
        let own = format!("/{}", name.project.child(UNMARKED_RULE));
        let is_own = |line: &str| line.trim_start_matches("# ").starts_with(&own);
        let mut spans = Vec::new();
        let mut lines = text::lines(text).peekable();
        while let Some((start, line)) = lines.next() {
            if name.kind != BlockKind::Confirmations || !line.starts_with(UNMARKED_HEADER) {
                continue;
            }
            let own_lines = std::iter::from_fn(|| lines.next_if(|(_, line)| is_own(line)));
            if let Some((last, _)) = own_lines.last() {
                spans.push(start..start_of_next_line(text, last));
            }
        }
        spans.into_iter()
    }
}

/// The rules between which a block may stand.
struct Bounds<'f> {
    after: Option<&'f Rule>,
    before: Option<&'f Rule>,
}

/// Entries make way for confirmations, and for the entries of a project further in.
fn makes_way_for(own: &BlockName, other: &BlockName) -> bool {
    own.kind == BlockKind::Entries
        && own != other
        && (other.kind == BlockKind::Confirmations || other.project.is_within(&own.project))
}

/// The paths that a block's rules apply to. Each has the position of the first written rule that
/// still counts there, since a rule for a whole folder undoes those above it.
struct Territory<'r> {
    bases: HashMap<&'r str, usize>,
    /// The bases, and every folder above them.
    ancestors: HashMap<&'r str, usize>,
}

impl<'r> Territory<'r> {
    fn of(reaches: &'r [Reach], written: &[Reach]) -> Self {
        let whole = written.iter().zip(1..).filter(|(rule, _)| rule.is_whole);
        let after_whole: HashMap<&str, usize> = whole
            .map(|(rule, next)| (rule.base.as_str(), next))
            .collect();
        let mut bases = HashMap::new();
        let mut ancestors = HashMap::new();
        for base in reaches.iter().map(|reach| &reach.base) {
            let undone = base
                .ancestors()
                .filter_map(|folder| after_whole.get(folder));
            let first = undone.max().copied().unwrap_or(0);
            bases.insert(base.as_str(), first);
            for folder in base.ancestors() {
                let earliest = ancestors.entry(folder).or_insert(first);
                *earliest = first.min(*earliest);
            }
        }
        Self { bases, ancestors }
    }

    /// Whether a rule may match some of the files of one of these paths, and not all.
    fn is_narrowed_by(&self, rule: &Reach, position: usize) -> bool {
        let counts = |first: Option<&usize>| first.is_some_and(|&first| first <= position);
        let mut folders_above = rule.base.ancestors().skip(1);
        let lies_inside = folders_above.any(|folder| counts(self.bases.get(folder)));
        lies_inside || (!rule.is_whole && counts(self.ancestors.get(rule.base.as_str())))
    }
}

/// The span, with the blank line that sets it off from what is above.
fn with_blank_line(text: &str, span: &Range<usize>) -> Range<usize> {
    let line_end = text::line_end(text);
    let is_set_off = text[..span.start].ends_with(&line_end.repeat(2));
    span.start - if is_set_off { line_end.len() } else { 0 }..span.end
}

fn between_blank_lines(before: &str, lines: &str, after: &str, line_end: &str) -> String {
    let mut text = before.to_owned();
    while !text.is_empty() && !text.ends_with(&line_end.repeat(2)) {
        text += line_end;
    }
    text += lines;
    if !after.is_empty() {
        text += line_end;
    }
    text + after
}
