//! The lines of a CODEOWNERS file: rules, GitLab's section headers, and sot's own comments.

use std::collections::HashMap;
use std::ops::Range;

use super::block::{Block, Marker};
use super::matcher::Matcher;
use super::{Forge, Rule};
use crate::core::text;
use crate::syntax::yaml::Problem;

/// GitHub does not load a larger file at all.
const MAX_GITHUB_BYTES: usize = 3 * 1024 * 1024;
/// How Bitbucket picks reviewers from a group, as in `@acme/web:random(2)`.
const SELECTORS: [&str; 3] = [":all", ":random", ":least_busy"];

#[derive(Default)]
pub(super) struct Parsed {
    pub rules: Vec<Rule>,
    pub problems: Vec<Problem>,
    pub blocks: Vec<Block>,
    pub section_starts: Vec<usize>,
}

pub(super) fn parse(text: &str, forge: Forge) -> Parsed {
    let mut parser = Parser {
        forge,
        parsed: Parsed::default(),
        section_numbers: HashMap::new(),
        section: 0,
        default_owners: Vec::new(),
    };
    if forge == Forge::GitHub && text.len() > MAX_GITHUB_BYTES {
        let reason = "GitHub reads no line of a file that is over 3 MB";
        let problem = Problem::new(0..0, reason, "merge rules until it is smaller");
        parser.parsed.problems.push(problem);
        return parser.parsed;
    }
    let mut markers = Vec::new();
    for (offset, line) in text::lines(text) {
        let span = offset..offset + line.len();
        match Marker::parse(line) {
            Some(marker) => markers.push((span, marker)),
            None => parser.read_line(span, line.trim()),
        }
    }
    let mut parsed = parser.parsed;
    parsed.blocks = Block::between(markers, text);
    for rule in &mut parsed.rules {
        rule.is_generated = parsed.blocks.iter().any(|block| block.holds(rule));
    }
    parsed
}

struct Parser {
    forge: Forge,
    parsed: Parsed,
    /// Sections of one name are one section, whatever their case.
    section_numbers: HashMap<String, usize>,
    section: usize,
    /// Who owns what a rule of the current section gives to nobody.
    default_owners: Vec<String>,
}

impl Parser {
    fn read_line(&mut self, span: Range<usize>, line: &str) {
        if let Err(reason) = self.try_line(span.start, line) {
            let hint = "correct the line; until then it is skipped";
            self.parsed.problems.push(Problem::new(span, reason, hint));
        }
    }

    /// The error says why the line is skipped.
    fn try_line(&mut self, offset: usize, line: &str) -> Result<(), String> {
        if let Some(name) = declared_forge(line) {
            return self.check_declared_forge(name);
        }
        if line.is_empty() || line.starts_with('#') {
            return Ok(());
        }
        let (pattern, owners) = match self.forge {
            Forge::GitHub | Forge::Bitbucket => github_rule(line, self.forge)?,
            Forge::GitLab => match section_header(line) {
                Some((name, rest)) => {
                    self.open_section(offset, name, rest);
                    return Ok(());
                }
                None => gitlab_rule(line, &self.default_owners),
            },
            Forge::Gitea | Forge::Forgejo => {
                self.section += 1;
                gitea_rule(line)?
            }
        };
        self.parsed.rules.push(Rule {
            matcher: Matcher::new(pattern, self.forge)?,
            pattern: pattern.to_owned(),
            owners,
            offset,
            is_generated: false,
            excludes: self.forge == Forge::GitLab && pattern.starts_with('!'),
            repeated_by: None,
            section: self.section,
        });
        Ok(())
    }

    fn check_declared_forge(&self, name: &str) -> Result<(), String> {
        match Forge::named(name) {
            Some(forge) if forge == self.forge => Ok(()),
            Some(forge) => Err(format!("{forge} does not read this file")),
            None => Err(format!(
                "`{name}` is not github, gitlab, bitbucket, gitea or forgejo"
            )),
        }
    }

    fn open_section(&mut self, offset: usize, name: &str, owners: &str) {
        let unused = self.section_numbers.len() + 1;
        let number = self.section_numbers.entry(name.to_lowercase());
        self.section = *number.or_insert(unused);
        self.default_owners = gitlab_owners(owners);
        self.parsed.section_starts.push(offset);
    }
}

/// The name in a `# sot:forge NAME` line.
pub(super) fn declared_forge(line: &str) -> Option<&str> {
    let comment = line.trim().strip_prefix('#')?.trim_start();
    Some(comment.strip_prefix("sot:forge ")?.trim())
}

/// The owners end at `#`, and any other word spoils the line. Bitbucket's syntax is the same.
fn github_rule(line: &str, forge: Forge) -> Result<(&str, Vec<String>), String> {
    let (pattern, rest) = first_word(line);
    if pattern.starts_with('!') {
        return Err(format!("{forge} does not support `!` in CODEOWNERS"));
    }
    // Bitbucket keeps a space in the name of a group after two backslashes.
    let rest = rest.replace("\\\\ ", "\\ ");
    let mut owners = Vec::new();
    for word in words(&rest).take_while(|word| !word.starts_with('#')) {
        if !is_owner(word) {
            return Err(format!("`{word}` is neither a handle nor an email address"));
        }
        let owner = word.trim_end_matches(',');
        owners.push(match forge {
            Forge::Bitbucket => unescaped(without_selector(owner)),
            _ => owner.to_owned(),
        });
    }
    Ok((pattern, owners))
}

fn without_selector(owner: &str) -> &str {
    let start = SELECTORS.iter().find_map(|selector| owner.rfind(selector));
    &owner[..start.unwrap_or(owner.len())]
}

fn gitlab_rule<'l>(line: &'l str, default_owners: &[String]) -> (&'l str, Vec<String>) {
    let (pattern, rest) = first_word(line);
    let owners = gitlab_owners(rest);
    if owners.is_empty() {
        return (pattern, default_owners.to_vec());
    }
    (pattern, owners)
}

/// Every owner on the line counts, even after a `#`. Other words are passed over.
fn gitlab_owners(rest: &str) -> Vec<String> {
    let owners = rest.split_whitespace().filter(|word| is_owner(word));
    owners
        .map(|owner| owner.trim_end_matches(',').to_owned())
        .collect()
}

/// A `#` starts a comment even inside a word, and the `@` of an owner is optional.
fn gitea_rule(line: &str) -> Result<(&str, Vec<String>), String> {
    let (line, _comment) = split_unescaped(line, |character| character == '#');
    let (pattern, rest) = first_word(line);
    let owners: Vec<String> = words(rest)
        .map(|owner| format!("@{}", owner.trim_start_matches('@')))
        .collect();
    if owners.is_empty() {
        return Err("the rule has no owner".into());
    }
    Ok((pattern, owners))
}

fn is_owner(word: &str) -> bool {
    word.split_once('@')
        .is_some_and(|(_, name)| !name.is_empty())
}

/// A GitLab section header such as `^[Docs][2] @writers`: its name, and what follows it.
pub(super) fn section_header(line: &str) -> Option<(&str, &str)> {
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

fn words(mut rest: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let (word, after) = first_word(rest.trim_start());
        rest = after;
        (!word.is_empty()).then_some(word)
    })
}

fn first_word(line: &str) -> (&str, &str) {
    split_unescaped(line, char::is_whitespace)
}

/// Splits before the first such character that has no backslash before it.
fn split_unescaped(line: &str, ends: impl Fn(char) -> bool) -> (&str, &str) {
    let mut escaped = false;
    for (at, character) in line.char_indices() {
        if ends(character) && !escaped {
            return line.split_at(at);
        }
        escaped = character == '\\' && !escaped;
    }
    (line, "")
}

/// Takes away one level of backslashes.
pub(super) fn unescaped(word: &str) -> String {
    let mut plain = String::new();
    let mut characters = word.chars();
    while let Some(character) = characters.next() {
        match character {
            '\\' => plain.extend(characters.next()),
            _ => plain.push(character),
        }
    }
    plain
}
