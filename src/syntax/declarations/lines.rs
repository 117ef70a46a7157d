//! Declarations that one line shows: in languages that have no grammar here, in scripts and
//! settings files, and in the strings of any code.

use super::{Declarations, Declared};
use crate::core::path::RepoPath;
use crate::core::wording::is_one_of;
use crate::syntax::language::Language;

const OTHER_LANGUAGES: &str = "kt kts scala groovy gradle swift cs fs rb php ex exs dart lua zig \
    cpp cc cxx hpp hh m mm vue svelte jl r pl pm ml hs clj erl nim proto graphql thrift sol";
const SCRIPTS: &str = "sh bash zsh fish ps1 mk";
const SETTINGS: &str = "toml ini cfg conf properties";
const FUNCTION_WORDS: &str = "def defp defmacro fun func function fn sub rpc";
const DEFINITION_WORDS: &str = "class interface struct enum trait protocol object module \
    defmodule record typealias message service const";
/// Words in a line which show that its string is the name of a flag.
const FLAG_CLUES: [&str; 4] = ["flag", "option", "argument", "long"];
/// The same for a variable, or a setting that is named like one.
const VARIABLE_CLUES: [&str; 5] = ["env", "setting", "conf", "get", "const "];
/// Words in a line which show that its string is the name of a key.
const KEY_CLUES: [&str; 8] = [
    "json:\"",
    "yaml:\"",
    "toml:\"",
    "mapstructure:\"",
    "rename",
    "const ",
    "final ",
    "SetDefault(",
];

/// Whether a line holds only a comment, in most languages. `#include` and `#[derive]` are code.
pub fn is_comment(line: &[u8]) -> bool {
    const OPENINGS: [&str; 9] = ["//", "/*", "* ", "*\t", "# ", "#\t", "##", "-- ", "<!--"];
    let line = line.trim_ascii_start();
    OPENINGS
        .iter()
        .any(|opening| line.starts_with(opening.as_bytes()))
}

/// Such as `SHOP_PORT`.
pub fn is_variable_name(name: &str) -> bool {
    let is_allowed = |byte: u8| byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b'_';
    name.starts_with(|first: char| first.is_ascii_uppercase())
        && name.trim_end_matches('_').contains('_')
        && name.bytes().all(is_allowed)
}

/// A file with no extension may be a script.
pub(super) fn reads(path: &RepoPath) -> bool {
    let known = [OTHER_LANGUAGES, SCRIPTS, SETTINGS, "yaml yml"];
    known.iter().any(|list| is_one_of(list, path.extension()))
        || !path.name().contains('.')
        || path.name().contains("Dockerfile")
}

pub(super) fn read(path: &RepoPath, text: &str, found: &mut Declarations) {
    let extension = path.extension();
    let is_other_language = is_one_of(OTHER_LANGUAGES, extension);
    let is_code = is_other_language || Language::of(path).is_some();
    let is_script = is_one_of(SCRIPTS, extension)
        || (text.starts_with("#!") && !is_code)
        || path.name().contains("Dockerfile")
        || path.name() == "Makefile";
    let is_yaml = is_one_of("yaml yml", extension);
    // A manifest's keys are other projects' names.
    let is_settings = is_one_of(SETTINGS, extension)
        && !is_one_of("Cargo.toml pyproject.toml setup.cfg tox.ini", path.name())
        && !path.name().ends_with("versions.toml");

    for (index, line) in text.lines().enumerate() {
        if is_comment(line.as_bytes()) {
            continue;
        }
        let mut add = |name: &str, what| found.add(name, what, index + 1);
        if is_other_language || is_script {
            by_keyword(line, &mut add);
        }
        if is_script {
            in_script(line, &mut add);
        }
        if is_script || is_yaml {
            expanded_variables(line, &mut add);
        }
        if is_code {
            in_strings(line, &mut add);
        }
        if is_settings && let Some((key, _)) = line.split_once('=') {
            add_key(key.trim(), &mut add);
        }
    }
}

fn is_name_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

fn leading_name(text: &str) -> &str {
    text.split(|character| !is_name_character(character))
        .next()
        .unwrap_or_default()
}

fn by_keyword(line: &str, add: &mut impl FnMut(&str, Declared)) {
    // What follows a quote or a bracket is no longer the head of a declaration.
    let head = line
        .split(['"', '\'', '(', '=', '<'])
        .next()
        .unwrap_or(line);
    let words: Vec<&str> = head.split_whitespace().collect();
    for pair in words.windows(2) {
        let name = leading_name(pair[1].trim_start_matches("self."));
        if is_one_of(FUNCTION_WORDS, pair[0]) {
            add(name, Declared::Function);
        } else if is_one_of(DEFINITION_WORDS, pair[0]) {
            add(name, Declared::Definition);
        }
    }
}

fn in_script(line: &str, add: &mut impl FnMut(&str, Declared)) {
    let line = line.trim();
    let name = leading_name(line);
    let rest = &line[name.len()..];
    if rest.starts_with("()") {
        add(name, Declared::Function);
    }
    // Make's variable that the caller may set.
    if rest.trim_start().starts_with("?=") {
        add(name, Declared::Variable);
    }
    if let Some(variable) = line.strip_prefix("ARG ") {
        add(leading_name(variable), Declared::Variable);
    }
    // An arm of a `case`, such as `-v|--verbose)`.
    if let Some((arm, _)) = line
        .split_once(')')
        .filter(|_| line.starts_with(['-', '"']))
    {
        let options = arm
            .split('|')
            .map(|option| option.trim_matches([' ', '"', '*', '=']));
        for option in options.filter(|option| option.starts_with("--") && !option.contains(' ')) {
            add(option, Declared::Flag);
        }
    }
}

/// `$NAME`, `${NAME}` and a workflow's `secrets.NAME`.
fn expanded_variables(line: &str, add: &mut impl FnMut(&str, Declared)) {
    for opening in ["$", "${", "secrets.", "vars."] {
        for (start, _) in line.match_indices(opening) {
            let name = leading_name(&line[start + opening.len()..]);
            if is_variable_name(name) {
                add(name, Declared::Variable);
            }
        }
    }
}

/// A string that is nothing but a name, where the line shows what it names.
fn in_strings(line: &str, add: &mut impl FnMut(&str, Declared)) {
    let lowered = line.to_ascii_lowercase();
    for quote in ['"', '\''] {
        let pieces: Vec<&str> = line.split(quote).collect();
        for around in pieces.windows(3).step_by(2) {
            // A struct's tag may go on after the name, as in `json:"name,omitempty"`.
            let string = around[1].split(',').next().unwrap_or_default();
            let is_name = |character| is_name_character(character) || "-.".contains(character);
            if string.len() < 3 || !string.chars().all(is_name) {
                continue;
            }
            let before = around[0].to_ascii_lowercase();
            let is_whole_value = before.trim_end().ends_with('=') && around[2].trim().len() <= 1;
            if is_variable_name(string) {
                if is_whole_value || VARIABLE_CLUES.iter().any(|clue| lowered.contains(clue)) {
                    add(string, Declared::Variable);
                }
            } else if FLAG_CLUES.iter().any(|clue| before.contains(clue)) && !is_whole_value {
                let flag = format!("--{}", string.trim_start_matches('-'));
                add(&flag, Declared::Flag);
            } else if KEY_CLUES.iter().any(|clue| line.contains(clue))
                || (is_whole_value && string.contains(['.', '-', '_']))
            {
                add_key(string, add);
            }
        }
    }
}

/// Each part of `section.key` is a key too.
fn add_key(key: &str, add: &mut impl FnMut(&str, Declared)) {
    for part in key.split('.').filter(|part| !part.starts_with('-')) {
        add(part, Declared::Key);
    }
}
