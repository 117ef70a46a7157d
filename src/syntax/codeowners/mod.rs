//! CODEOWNERS, which each forge looks for and reads in its own way.
//!
//! `find` picks the file and its forge, `parse` reads its lines, and `matcher` their patterns.
//! `spelling` writes patterns, and `block` and `placement` keep generated rules in a file.
//!
//! A large repository has thousands of rules. So a lookup asks a [`PatternIndex`] which of them
//! could apply, and a pattern is compiled only when it first comes up.

mod block;
mod find;
mod forge;
mod matcher;
mod parse;
mod placement;
mod reach;
pub mod spelling;

use std::collections::{HashMap, HashSet};

pub use block::{Block, BlockKind, BlockName, NewBlock, NewLine};
pub use forge::Forge;
use matcher::Matcher;
pub use placement::Staleness;
pub use reach::Reach;

use super::yaml::Problem;
use crate::core::path::RepoPath;
use crate::core::pattern_index::PatternIndex;
use crate::core::source::Source;

/// Stands for "a file directly in this folder" when the owner of a folder is asked for.
const ANY_FILE: &str = "\u{1}";

pub struct CodeOwners {
    pub source: Source,
    pub forge: Forge,
    /// The other CODEOWNERS files of the repository, which the forge does not read.
    pub passed_over: Vec<&'static str>,
    /// The lines that were skipped.
    pub problems: Vec<Problem>,
    /// In the order of the file.
    pub rules: Vec<Rule>,
    blocks: Vec<Block>,
    /// Where each GitLab section header is.
    section_starts: Vec<usize>,
    /// The positions in `rules` of those that `index` holds.
    indexed: Vec<usize>,
    index: PatternIndex,
    /// Every owner that a rule names, folded.
    roster: HashSet<String>,
}

pub struct Rule {
    pub pattern: String,
    pub owners: Vec<String>,
    /// Where its line starts.
    pub offset: usize,
    /// Whether it stands between the markers of a generated block.
    pub is_generated: bool,
    /// GitLab's `!pattern`: no rule of the section applies to what it matches.
    pub excludes: bool,
    /// The position of a later rule with the same pattern, which always wins over this one.
    pub repeated_by: Option<usize>,
    /// Of the rules in one section, the last that matches wins. GitHub and Bitbucket have one
    /// section. On Gitea all rules add up, so each is a section of its own.
    section: usize,
    matcher: Matcher,
}

/// What becomes of a rule that matches a file. Each holds a position in `CodeOwners::rules`.
#[derive(Clone, Copy)]
pub enum Match {
    Wins(usize),
    Loses { rule: usize, to: usize },
}

impl Rule {
    /// `path` is from the top of the repository.
    pub fn matches(&self, path: &RepoPath, is_folder: bool) -> bool {
        self.matcher.matches(&file_at(path, is_folder))
    }
}

impl CodeOwners {
    pub fn parse(source: Source, forge: Forge) -> Self {
        let mut parsed = parse::parse(&source.text, forge);
        mark_repeats(&mut parsed.rules);
        let rules = parsed.rules;
        let indexed: Vec<usize> = (0..rules.len())
            .filter(|&position| rules[position].repeated_by.is_none())
            .collect();
        let index = PatternIndex::new(indexed.iter().map(|&at| rules[at].matcher.outline()));
        let owners = rules.iter().flat_map(|rule| &rule.owners);
        Self {
            roster: owners.map(|owner| folded(owner)).collect(),
            source,
            forge,
            passed_over: Vec::new(),
            problems: parsed.problems,
            rules,
            blocks: parsed.blocks,
            section_starts: parsed.section_starts,
            indexed,
            index,
        }
    }

    /// The last matching rule of each section, last first, for a path from the top of the
    /// repository.
    pub fn rules_for(&self, path: &RepoPath, is_folder: bool) -> Vec<&Rule> {
        let file = file_at(path, is_folder);
        let mut decided_sections = HashSet::new();
        let mut winners = Vec::new();
        for position in self.candidates_by_precedence(&file) {
            let rule = &self.rules[position];
            if !decided_sections.contains(&rule.section) && rule.matcher.matches(&file) {
                decided_sections.insert(rule.section);
                winners.push(rule);
            }
        }
        winners.retain(|rule| !rule.excludes);
        winners
    }

    /// Every rule that matches a file, and not only the winners. Repeated rules are left out.
    pub fn all_matches(&self, file: &RepoPath) -> Vec<Match> {
        let mut winner_of_section = HashMap::new();
        let mut matches = Vec::new();
        for position in self.candidates_by_precedence(file) {
            let rule = &self.rules[position];
            if rule.matcher.matches(file) {
                let winner = *winner_of_section.entry(rule.section).or_insert(position);
                matches.push(if winner == position {
                    Match::Wins(position)
                } else {
                    Match::Loses {
                        rule: position,
                        to: winner,
                    }
                });
            }
        }
        matches
    }

    /// Exclusions, wherever they stand, and then the other rules from the last to the first.
    fn candidates_by_precedence(&self, file: &RepoPath) -> Vec<usize> {
        let candidates = self.index.candidates(file).into_iter().rev();
        let mut positions: Vec<usize> = candidates.map(|at| self.indexed[at]).collect();
        positions.sort_by_key(|&position| !self.rules[position].excludes);
        positions
    }

    pub fn owners_of(&self, path: &RepoPath, is_folder: bool) -> Vec<&str> {
        owners_in(&self.rules_for(path, is_folder))
    }

    pub fn line_of(&self, rule: &Rule) -> usize {
        self.source.line_of(rule.offset)
    }

    pub fn names_anyone(&self) -> bool {
        !self.roster.is_empty()
    }

    /// Whether a person, and not only the registry, has named an owner in it.
    pub fn has_written_owners(&self) -> bool {
        let mut rules = self.rules.iter();
        rules.any(|rule| !rule.is_generated && !rule.owners.is_empty())
    }

    pub fn names(&self, owner: &str) -> bool {
        self.roster.contains(&folded(owner))
    }
}

/// The owners of what [`CodeOwners::rules_for`] gave, each once, in the order of the file.
pub fn owners_in<'f>(winners: &[&'f Rule]) -> Vec<&'f str> {
    let mut owners: Vec<&str> = Vec::new();
    for owner in winners.iter().rev().flat_map(|rule| &rule.owners) {
        if !owners.contains(&owner.as_str()) {
            owners.push(owner);
        }
    }
    owners
}

pub fn same_owner(a: &str, b: &str) -> bool {
    folded(a) == folded(b)
}

/// Neither case nor the `@` tells two owners apart.
pub fn folded(owner: &str) -> String {
    owner.trim().trim_start_matches('@').to_lowercase()
}

fn file_at(path: &RepoPath, is_folder: bool) -> RepoPath {
    if is_folder {
        path.child(ANY_FILE)
    } else {
        path.clone()
    }
}

fn mark_repeats(rules: &mut [Rule]) {
    let mut last_use = HashMap::new();
    for (position, rule) in rules.iter_mut().enumerate().rev() {
        let key = (rule.section, rule.pattern.clone());
        let last = *last_use.entry(key).or_insert(position);
        rule.repeated_by = (last != position).then_some(last);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lookup_among_thousands_of_rules_compiles_only_the_one_that_wins() {
        let mut text = String::from("* @everyone\n");
        for number in 0..3000 {
            text += &format!("team{number}/ @folder{number}\n");
            text += &format!("/lib/**/m{number}_*.go @file{number}\n");
        }
        let file = CodeOwners::parse(Source::new("CODEOWNERS", text), Forge::GitHub);
        let path = RepoPath::known("lib/team7/m41_test.go");
        assert_eq!(file.owners_of(&path, false), ["@file41"]);
        let compiled = file.rules.iter().filter(|rule| rule.matcher.is_compiled());
        assert_eq!(compiled.count(), 1);
        assert_eq!(file.owners_of(&path.parent(), true), ["@folder7"]);
        assert_eq!(
            file.owners_of(&RepoPath::known("team7"), false),
            ["@everyone"]
        );
    }
}
