//! The names that one file declares, as opposed to those that it only uses.
//!
//! `code` reads the languages that have a grammar, `lines` whatever can be told from a single line
//! of any file, and `tasks` the files of make and its kin.

mod code;
mod lines;
pub mod tasks;
#[cfg(test)]
mod tests;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

pub use self::lines::{is_comment, is_variable_name};
use crate::core::path::RepoPath;
use crate::syntax::interface::services;
use crate::syntax::language::Language;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Declared {
    Function,
    /// A type, constant, field or anything else that code defines.
    Definition,
    /// Its name here starts with `--`.
    Flag,
    /// Of the environment.
    Variable,
    /// A key of a configuration or of a message.
    Key,
    /// Its name here is that of [`tasks::Runner::qualified`].
    Task,
}

/// Each name, with what it is and the line of its first declaration.
#[derive(Debug, Default)]
pub struct Declarations(HashMap<String, (Declared, usize)>);

/// Whether [`Declarations::read`] could find anything in a file of this name.
pub fn may_declare(path: &RepoPath) -> bool {
    Language::of(path).is_some() || tasks::Runner::of_file(path).is_some() || lines::reads(path)
}

impl Declarations {
    pub fn read(path: &RepoPath, text: &str) -> Self {
        let mut found = Self::default();
        if let Some(runner) = tasks::Runner::of_file(path) {
            for (name, line) in runner.declared_in(text) {
                found.add(&runner.qualified(&name), Declared::Task, line);
            }
        }
        if let Some(language) = Language::of(path) {
            found.add_settings(path, text);
            code::read(language, text, &mut found);
        }
        lines::read(path, text, &mut found);
        found
    }

    pub fn get(&self, name: &str) -> Option<(Declared, usize)> {
        self.0.get(name).copied()
    }

    fn add(&mut self, name: &str, what: Declared, line: usize) {
        if !self.0.contains_key(name) {
            self.0.insert(name.to_owned(), (what, line));
        }
    }

    /// Items are named `env NAME` and `flag COMMAND --name`.
    fn add_settings(&mut self, path: &RepoPath, text: &str) {
        for item in services::settings(path, text) {
            match item.name.split_once(' ') {
                Some(("env", name)) => self.add(name, Declared::Variable, item.line),
                Some(("flag", rest)) => {
                    let name = rest.rsplit(' ').next().unwrap_or(rest);
                    self.add(name, Declared::Flag, item.line);
                }
                _ => {}
            }
        }
    }
}
