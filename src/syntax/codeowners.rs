//! CODEOWNERS, which GitHub and GitLab each read in their own way.
//!
//! A large repository has thousands of rules. So a lookup asks a [`PatternIndex`] which of them
//! could apply, and a rule's pattern is compiled only when it first comes up.

use std::collections::{HashMap, HashSet};
use std::sync::OnceLock;

use globset::{Glob, GlobBuilder, GlobSet};

use super::yaml::Problem;
use crate::core::path::RepoPath;
use crate::core::pattern_index::PatternIndex;
use crate::core::source::Source;
use crate::core::text;
use crate::repo::disk::ReadError;

const GITHUB_ONLY: &str = ".github/CODEOWNERS";
const GITLAB_ONLY: &str = ".gitlab/CODEOWNERS";
/// In the order in which they are looked for.
const PLACES: [&str; 4] = [GITHUB_ONLY, "CODEOWNERS", "docs/CODEOWNERS", GITLAB_ONLY];
/// Stands for "a file directly in this folder" when the owner of a folder is asked for.
const ANY_FILE: &str = "\u{1}";
/// As long as a path can be, and far below what the matcher can compile.
const MAX_PATTERN_BYTES: usize = 4096;

pub struct CodeOwners {
    pub source: Source,
    /// The lines that were skipped.
    pub problems: Vec<Problem>,
    rules: Vec<Rule>,
    index: PatternIndex,
    /// Every owner that a rule names, folded.
    roster: HashSet<String>,
}

pub struct Rule {
    pub pattern: String,
    pub owners: Vec<String>,
    pub offset: usize,
    /// Which GitLab section it is in. Rules before the first header, and all of GitHub's, are in 0.
    section: usize,
    /// GitLab's `!pattern`: no rule of the section applies to what it matches.
    excludes: bool,
    matcher: Matcher,
}

impl CodeOwners {
    /// `read` takes a path from the top of the repository. The error is a file that exists but
    /// cannot be read.
    pub fn find(
        read: impl Fn(&RepoPath) -> Result<Vec<u8>, ReadError>,
    ) -> Result<Option<Self>, (&'static str, ReadError)> {
        for place in PLACES {
            let source = match read(&RepoPath::known(place)) {
                Ok(bytes) => Source::decode(place, &bytes),
                Err(cause) if is_no_file(&cause) => continue,
                Err(cause) => return Err((place, cause)),
            };
            let gitlab = match place {
                GITHUB_ONLY => false,
                GITLAB_ONLY => true,
                _ if has_sections(&source.text) => true,
                // That the file is there is enough, even if it cannot be read.
                _ => !read(&RepoPath::known(".gitlab-ci.yml")).is_err_and(|why| is_no_file(&why)),
            };
            return Ok(Some(Self::parse(source, gitlab)));
        }
        Ok(None)
    }

    pub fn parse(source: Source, gitlab: bool) -> Self {
        let mut parser = Parser {
            gitlab,
            ..Parser::default()
        };
        let mut problems = Vec::new();
        for (offset, line) in text::lines(&source.text) {
            if let Err(reason) = parser.read_line(offset, line.trim()) {
                let hint = "correct the line; until then it is skipped";
                problems.push(Problem::new(offset..offset + line.len(), reason, hint));
            }
        }
        let owners = parser.rules.iter().flat_map(|rule| &rule.owners);
        let roster = owners.map(|owner| folded(owner)).collect();
        let rules = without_overridden(parser.rules);
        let index = PatternIndex::new(rules.iter().map(|rule| rule.matcher.glob.glob()));
        Self {
            source,
            problems,
            rules,
            index,
            roster,
        }
    }

    /// The last matching rule of each section, last first, for a path from the top of the
    /// repository.
    pub fn rules_for(&self, path: &RepoPath, is_folder: bool) -> Vec<&Rule> {
        let file = if is_folder {
            path.child(ANY_FILE)
        } else {
            path.clone()
        };
        let candidates = self.index.candidates(&file);
        let candidates = candidates.iter().map(|&position| &self.rules[position]);

        let mut decided_sections = HashSet::new();
        for rule in candidates.clone() {
            if rule.excludes && rule.matcher.matches(&file) {
                decided_sections.insert(rule.section);
            }
        }
        let mut winners = Vec::new();
        for rule in candidates.rev() {
            if !decided_sections.contains(&rule.section) && rule.matcher.matches(&file) {
                decided_sections.insert(rule.section);
                winners.push(rule);
            }
        }
        winners
    }

    pub fn owners_of(&self, path: &RepoPath, is_folder: bool) -> Vec<&str> {
        let rules = self.rules_for(path, is_folder);
        let owners = rules.into_iter().rev().flat_map(|rule| &rule.owners);
        owners.map(String::as_str).collect()
    }

    pub fn names_anyone(&self) -> bool {
        !self.roster.is_empty()
    }

    pub fn names(&self, owner: &str) -> bool {
        self.roster.contains(&folded(owner))
    }
}

pub fn same_owner(a: &str, b: &str) -> bool {
    folded(a) == folded(b)
}

/// Neither case nor the `@` tells two owners apart.
pub fn folded(owner: &str) -> String {
    owner.trim().trim_start_matches('@').to_lowercase()
}

/// A path as a pattern that matches only itself.
pub fn literal_pattern(path: &str) -> String {
    let mut pattern = String::from("/");
    for character in path.chars() {
        if " \\*?[]#".contains(character) {
            pattern.push('\\');
        }
        pattern.push(character);
    }
    pattern
}

fn is_no_file(cause: &ReadError) -> bool {
    cause.is_absent() || *cause == ReadError::NotAFile
}

fn has_sections(text: &str) -> bool {
    text::lines(text).any(|(_, line)| section_header(line.trim()).is_some())
}

/// Drops each rule whose pattern comes again later in its section, since it can never win.
fn without_overridden(mut rules: Vec<Rule>) -> Vec<Rule> {
    let mut seen = HashSet::new();
    rules.reverse();
    rules.retain(|rule| seen.insert((rule.section, rule.pattern.clone())));
    rules.reverse();
    rules
}

#[derive(Default)]
struct Parser {
    gitlab: bool,
    rules: Vec<Rule>,
    /// Sections of one name are one section, whatever their case.
    section_numbers: HashMap<String, usize>,
    section: usize,
    /// Who owns what a rule of the current section gives to nobody.
    default_owners: Vec<String>,
}

impl Parser {
    /// The error says why the line is skipped.
    fn read_line(&mut self, offset: usize, line: &str) -> Result<(), String> {
        if line.is_empty() || line.starts_with('#') {
            return Ok(());
        }
        if self.gitlab
            && let Some((name, rest)) = section_header(line)
        {
            let unused = self.section_numbers.len() + 1;
            let number = self.section_numbers.entry(name.to_lowercase());
            self.section = *number.or_insert(unused);
            self.default_owners = self.owners_in(rest)?;
            return Ok(());
        }

        let (pattern, rest) = split_pattern(line);
        let mut owners = self.owners_in(rest)?;
        if owners.is_empty() {
            owners.clone_from(&self.default_owners);
        }
        let excluded = pattern.strip_prefix('!');
        if excluded.is_some() && !self.gitlab {
            return Err("GitHub does not support `!` in CODEOWNERS".into());
        }
        self.rules.push(Rule {
            pattern: pattern.to_owned(),
            owners,
            offset,
            section: self.section,
            excludes: excluded.is_some(),
            matcher: Matcher::new(excluded.unwrap_or(pattern), self.gitlab)?,
        });
        Ok(())
    }

    /// GitHub ends the list at `#` and refuses other words. GitLab takes every owner on the line
    /// and passes over the rest.
    fn owners_in(&self, words: &str) -> Result<Vec<String>, String> {
        let mut owners = Vec::new();
        for word in words.split_whitespace() {
            if !self.gitlab && word.starts_with('#') {
                break;
            }
            if word
                .split_once('@')
                .is_some_and(|(_, name)| !name.is_empty())
            {
                owners.push(word.trim_end_matches(',').to_owned());
            } else if !self.gitlab {
                return Err(format!("`{word}` is neither a handle nor an email address"));
            }
        }
        Ok(owners)
    }
}

/// A GitLab section header such as `^[Docs][2] @writers`: its name, and what follows it.
fn section_header(line: &str) -> Option<(&str, &str)> {
    let line = line.strip_prefix('^').unwrap_or(line);
    let (name, mut rest) = bracketed(line)?;
    if let Some((_approvals, after)) = bracketed(rest) {
        rest = after;
    }
    (rest.is_empty() || rest.starts_with(char::is_whitespace)).then_some((name, rest))
}

fn bracketed(text: &str) -> Option<(&str, &str)> {
    text.strip_prefix('[')?.split_once(']')
}

/// Splits a line at the first white space that is not escaped.
fn split_pattern(line: &str) -> (&str, &str) {
    let mut escaped = false;
    for (at, character) in line.char_indices() {
        if character.is_whitespace() && !escaped {
            return line.split_at(at);
        }
        escaped = character == '\\' && !escaped;
    }
    (line, "")
}

struct Matcher {
    glob: Glob,
    target: Target,
    /// A set of one, because a set matches plain names and extensions without a regex.
    compiled: OnceLock<GlobSet>,
}

/// What a glob must match for its rule to apply to a file.
#[derive(Clone, Copy)]
enum Target {
    /// `docs/*` stops short of the folders in `docs`.
    File,
    /// `docs/` says nothing of a file of that name.
    Folder,
    FileOrFolder,
}

impl Matcher {
    fn new(pattern: &str, gitlab: bool) -> Result<Self, String> {
        if pattern.contains("***") {
            return Err("`***` is not a valid pattern".into());
        }
        if pattern.len() > MAX_PATTERN_BYTES {
            return Err(format!("the pattern is over {MAX_PATTERN_BYTES} bytes"));
        }
        let body = match pattern.trim_matches('/') {
            "" => "**",
            body => body,
        };
        let target = match body.rsplit('/').next() {
            Some("**") => Target::File,
            _ if pattern.ends_with('/') => Target::Folder,
            Some("*") => Target::File,
            _ => Target::FileOrFolder,
        };
        let is_anchored =
            pattern.starts_with('/') || body.starts_with("**") || (!gitlab && body.contains('/'));
        let start = if is_anchored { "" } else { "**/" };
        let glob = GlobBuilder::new(&format!("{start}{}", with_literal_brackets(body)))
            .literal_separator(true)
            .backslash_escape(true)
            .build()
            .map_err(|error| error.kind().to_string())?;
        Ok(Self {
            glob,
            target,
            compiled: OnceLock::new(),
        })
    }

    fn matches(&self, file: &RepoPath) -> bool {
        // Only a pattern of a size that `new` refuses fails to compile.
        let glob = self
            .compiled
            .get_or_init(|| GlobSet::new([&self.glob]).unwrap_or_default());
        let mut steps = file.ancestors().filter(|step| !step.is_empty());
        match self.target {
            Target::File => glob.is_match(file.as_str()),
            Target::Folder => steps.skip(1).any(|folder| glob.is_match(folder)),
            Target::FileOrFolder => steps.any(|step| glob.is_match(step)),
        }
    }
}

/// Brackets and braces are letters in CODEOWNERS, and sets in a glob.
fn with_literal_brackets(pattern: &str) -> String {
    let mut glob = String::new();
    let mut escaped = false;
    for character in pattern.chars() {
        if !escaped && "[]{}".contains(character) {
            glob.push('\\');
        }
        escaped = character == '\\' && !escaped;
        glob.push(character);
    }
    glob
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
        let file = CodeOwners::parse(Source::new("CODEOWNERS", text), false);
        let path = RepoPath::known("lib/team7/m41_test.go");
        assert_eq!(file.owners_of(&path, false), ["@file41"]);
        let compiled = file
            .rules
            .iter()
            .filter_map(|rule| rule.matcher.compiled.get());
        assert_eq!(compiled.count(), 1);
        assert_eq!(file.owners_of(&path.parent(), true), ["@folder7"]);
        assert_eq!(
            file.owners_of(&RepoPath::known("team7"), false),
            ["@everyone"]
        );
    }
}
