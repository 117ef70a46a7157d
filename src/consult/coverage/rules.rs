//! The CODEOWNERS rules that decide nothing: they match no file, or lose each one that they match.

use serde::Serialize;

use crate::core::path::RepoPath;
use crate::syntax::codeowners::{CodeOwners, Match, Reach, Rule};

#[derive(Serialize)]
pub struct IdleRule {
    /// From the top of the repository.
    pub file: String,
    pub line: usize,
    pub pattern: String,
    pub owners: Vec<String>,
    /// A rule that takes its files. There may be more.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shadowed_by: Option<Winner>,
}

#[derive(Serialize)]
pub struct Winner {
    pub line: usize,
    pub pattern: String,
}

/// The best that a rule did on any file.
#[derive(Clone, Copy, PartialEq)]
enum Outcome {
    NoMatch,
    LostTo(usize),
    Won,
}

pub(super) struct RuleUse<'f> {
    file: &'f CodeOwners,
    /// For each rule.
    outcomes: Vec<Outcome>,
    /// The project's folder, from the top of the repository.
    prefix: RepoPath,
}

impl<'f> RuleUse<'f> {
    pub fn of(file: &'f CodeOwners, matches: &[Vec<Match>], prefix: RepoPath) -> Self {
        let mut outcomes = vec![Outcome::NoMatch; file.rules.len()];
        for found in matches.iter().flatten() {
            match *found {
                Match::Wins(rule) => outcomes[rule] = Outcome::Won,
                Match::Loses { rule, to } if outcomes[rule] == Outcome::NoMatch => {
                    outcomes[rule] = Outcome::LostTo(to);
                }
                Match::Loses { .. } => {}
            }
        }
        for (position, rule) in file.rules.iter().enumerate() {
            if let Some(repeat) = rule.repeated_by
                && outcomes[repeat] != Outcome::NoMatch
            {
                outcomes[position] = Outcome::LostTo(repeat);
            }
        }
        Self {
            file,
            outcomes,
            prefix,
        }
    }

    pub fn unmatched(&self) -> Vec<IdleRule> {
        let mut idle = Vec::new();
        for (rule, outcome) in self.judged() {
            // A rule for a confirmation is written before the file that it names.
            let waits_for_a_record = rule.pattern.contains(".sot/");
            if outcome == Outcome::NoMatch && !waits_for_a_record {
                idle.push(self.describe(rule, None));
            }
        }
        idle
    }

    pub fn shadowed(&self) -> Vec<IdleRule> {
        let mut idle = Vec::new();
        for (rule, outcome) in self.judged() {
            let Outcome::LostTo(winner) = outcome else {
                continue;
            };
            let winner = &self.file.rules[winner];
            // The registry may well repeat what a person wrote, and nothing is lost by that.
            let is_echo = rule.is_generated != winner.is_generated && rule.owners == winner.owners;
            // A rule for everything is there for the files that are yet to come.
            let is_default = self.reach(rule).is_everything() && rule.repeated_by.is_none();
            if !is_echo && (!is_default || self.reach(winner).is_everything()) {
                idle.push(self.describe(rule, Some(winner)));
            }
        }
        idle
    }

    /// A rule that reaches outside the project may have its use there.
    fn judged(&self) -> impl Iterator<Item = (&'f Rule, Outcome)> {
        let rules = self.file.rules.iter().zip(self.outcomes.iter().copied());
        rules.filter(|(rule, _)| self.reach(rule).base.is_within(&self.prefix))
    }

    fn reach(&self, rule: &Rule) -> Reach {
        Reach::of(&rule.pattern, self.file.forge)
    }

    fn describe(&self, rule: &Rule, winner: Option<&Rule>) -> IdleRule {
        IdleRule {
            file: self.file.source.name.clone(),
            line: self.file.line_of(rule),
            pattern: rule.pattern.clone(),
            owners: rule.owners.clone(),
            shadowed_by: winner.map(|winner| Winner {
                line: self.file.line_of(winner),
                pattern: winner.pattern.clone(),
            }),
        }
    }
}
