//! The commands that a shell script can reach, found without running it.
//!
//! Left out are comments, here-documents, functions that nothing calls, and whatever follows an
//! `exit` or `exec` that always happens. Conditions are not worked out: any branch may be taken.

use std::collections::HashMap;
use std::path::PathBuf;

use crate::core::wording::is_one_of;
use crate::syntax::shell;

const OPENS_BLOCK: &str = "if case for while until {";
const CLOSES_BLOCK: &str = "fi esac done }";
const OTHER_KEYWORDS: &str = "! then else elif do time";
/// Programs that start the one named among their arguments.
const LAUNCHERS: &str = "exec command env nice timeout uv uvx pipx poetry pdm pixi mise nix \
    devbox direnv npx npm pnpm yarn bunx bundle python python3";

#[derive(Clone)]
pub struct Command {
    /// The program, then its arguments.
    pub words: Vec<String>,
    /// Where earlier `cd` commands have led, from where the script started.
    pub folder: PathBuf,
}

impl Command {
    /// `None` unless this starts `program`, by itself or through a launcher.
    pub fn arguments_of(&self, program: &str) -> Option<&[String]> {
        let at = self
            .words
            .iter()
            .position(|word| name_of(word) == program)?;
        let is_started = at == 0 || is_one_of(LAUNCHERS, name_of(&self.words[0]));
        is_started.then(|| &self.words[at + 1..])
    }
}

fn name_of(program: &str) -> &str {
    let name = program.rsplit(['/', '\\']).next().unwrap_or(program);
    name.strip_suffix(".exe").unwrap_or(name)
}

/// The value of `--name=VALUE` or `--name VALUE`.
pub fn option<'w>(words: &'w [String], name: &str) -> Option<&'w str> {
    words
        .iter()
        .enumerate()
        .find_map(|(at, word)| match word.strip_prefix(name)? {
            "" => words.get(at + 1).map(String::as_str),
            rest => rest.strip_prefix('='),
        })
}

pub fn commands(script: &str) -> Vec<Command> {
    let script = without_here_documents(script);
    let mut reader = Reader::default();
    let mut start = 0;
    // A script with a quote left open has no commands that can be relied on.
    for text in shell::commands(&script).unwrap_or_default() {
        let end = start + text.len();
        reader.read(text, &script[..start], &script[end..]);
        if reader.has_ended {
            break;
        }
        start = end + 1;
    }
    reader.reached
}

#[derive(Default)]
struct Reader {
    reached: Vec<Command>,
    functions: HashMap<String, Vec<Command>>,
    /// The open blocks. The body of a function has its name.
    blocks: Vec<Option<String>>,
    /// A function whose body has yet to open.
    declared: Option<String>,
    folder: PathBuf,
    /// For each open subshell, the folder to go back to.
    subshells: Vec<PathBuf>,
    /// The last command ended in `&&`, `||` or `|`, so the next may not happen.
    is_chained: bool,
    has_ended: bool,
}

impl Reader {
    /// One command, with the script before and after it.
    fn read(&mut self, text: &str, before: &str, after: &str) {
        if before.ends_with('(') {
            self.subshells.push(self.folder.clone());
        } else if before.ends_with(')')
            && let Some(folder) = self.subshells.pop()
        {
            self.folder = folder;
        }
        self.is_chained |= before.ends_with(['&', '|']);
        // shlex takes a continued line between two spaces for an empty word.
        let words = shlex::split(&text.replace("\\\n", "")).unwrap_or_default();
        if words.is_empty() {
            return;
        }
        // `NAME=()` is an empty array.
        if after.starts_with("()") && !text.ends_with('=') {
            self.declared = words.last().cloned();
        } else {
            let words = self.after_keywords(&words);
            self.run(words);
        }
        self.is_chained = false;
    }

    /// Keeps track of blocks, and gives the words from the program on.
    fn after_keywords<'w>(&mut self, mut words: &'w [String]) -> &'w [String] {
        while let [word, rest @ ..] = words {
            words = match word.as_str() {
                "function" => {
                    self.declared = rest.first().cloned();
                    rest.get(1..).unwrap_or_default()
                }
                word if is_one_of(OPENS_BLOCK, word) => {
                    self.blocks.push(self.declared.take());
                    rest
                }
                word if is_one_of(CLOSES_BLOCK, word) => {
                    self.blocks.pop();
                    rest
                }
                word if is_one_of(OTHER_KEYWORDS, word) || shell::is_assignment(word) => rest,
                _ => break,
            };
        }
        words
    }

    fn run(&mut self, words: &[String]) {
        let [program, arguments @ ..] = words else {
            return;
        };
        let is_certain = self.blocks.is_empty() && self.subshells.is_empty() && !self.is_chained;
        self.has_ended = is_certain && ends_script(program, arguments);
        let mut started = vec![Command {
            words: words.to_vec(),
            folder: self.folder.clone(),
        }];
        match (name_of(program), arguments) {
            // A folder that the shell works out is nearly always the top of the repository.
            ("cd", [folder, ..]) if folder.contains(['$', '`']) => self.folder.clear(),
            ("cd", [folder, ..]) => self.folder.push(folder),
            ("sh" | "bash", [flag, script, ..]) if flag == "-c" => {
                started.extend(commands(script).into_iter().map(|inner| Command {
                    folder: self.folder.join(&inner.folder),
                    ..inner
                }));
            }
            // Taking the body, not copying it, keeps nested calls from multiplying.
            _ => started.extend(self.functions.remove(program).unwrap_or_default()),
        }
        match self.blocks.iter().flatten().next_back() {
            Some(function) => {
                let body = self.functions.entry(function.clone()).or_default();
                body.extend(started);
            }
            None => self.reached.extend(started),
        }
    }
}

fn ends_script(program: &str, arguments: &[String]) -> bool {
    match program {
        "exit" => true,
        // `exec 1>&2` only redirects.
        "exec" => arguments
            .first()
            .is_some_and(|word| !word.contains(['<', '>'])),
        _ => false,
    }
}

fn without_here_documents(script: &str) -> String {
    let mut kept = String::new();
    let mut lines = script.lines();
    while let Some(line) = lines.next() {
        kept += line;
        kept.push('\n');
        // With no such line further on, `<<` was something else, such as a shift.
        if let Some(end) = here_document_end(line)
            && let Some(length) = lines.clone().position(|line| line.trim() == end)
        {
            lines.nth(length);
        }
    }
    kept
}

fn here_document_end(line: &str) -> Option<&str> {
    let (_, after) = line.split_once("<<")?;
    let word = after.trim_start_matches('-').split_whitespace().next()?;
    Some(word.trim_matches(['\'', '"', '\\']))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::commands;

    fn reaches_sot(script: &str) -> bool {
        let found = commands(script);
        let mut calls = found.iter().filter_map(|found| found.arguments_of("sot"));
        calls.any(|arguments| arguments == ["verify"])
    }

    #[test]
    fn a_call_that_can_happen_is_found() {
        for script in [
            "lint || exit 1\nsot verify",
            "lint ||\n  exit 1\nsot verify",
            "lint || { echo no; exit 1; }\nsot verify",
            "if bad; then\n  exit 1\nfi\nA=1 /opt/bin/sot verify # why",
            "case $1 in\n a) exit 0 ;;\nesac\nexec sot verify",
            "exec 1>&2\n(exit 0)\nuvx --from ./x.whl sot \\\n verify",
            "check() {\n  sot verify\n}\ncheck",
            "die() { exit 1; }\nsh -c 'sot verify'",
            "cat <<EOF\nit's over\nexit\nEOF\nsot verify",
        ] {
            assert!(reaches_sot(script), "{script}");
        }
    }

    #[test]
    fn a_call_that_cannot_happen_is_not() {
        for script in [
            "# sot verify",
            "lint # && sot verify",
            "echo sot verify",
            "echo 'run\nsot verify\n'",
            "exit 0\nsot verify",
            "if a; then b; fi\nexec lint \"$@\"\nsot verify",
            "a && b\nexit\nsot verify",
            "check() {\n  sot verify\n}",
            "function check {\n  sot verify\n}",
            "cat <<-'EOF'\nsot verify\n\tEOF",
        ] {
            assert!(!reaches_sot(script), "{script}");
        }
    }

    proptest! {
        #[test]
        fn any_text_gives_commands_with_a_program(script in "[a-cé(){}&|;<#'\"$\\\\ \n]{0,40}") {
            prop_assert!(commands(&script).iter().all(|found| !found.words.is_empty()));
        }
    }
}
