//! The programs that a shell command would start, found without running it.
//!
//! This reads only enough of the shell's grammar to warn of a missing program. Where it is unsure,
//! it names none, since a false warning would be worse.

use std::path::PathBuf;

use crate::core::wording::is_one_of;

/// Words that the shell handles itself, and after which no program is named.
const BUILT_IN: &str = ". : [ [[ alias break case cd continue done echo esac eval exit export \
    false fi for local popd printf pushd pwd read return set shift source test trap true type \
    ulimit umask unset wait }";
/// Words that stand before a command.
const PREFIXES: &str = "! { if then else elif do while until time exec command";

pub struct Program {
    pub name: String,
    /// Where earlier `cd` commands have led, from the project root.
    pub folder: PathBuf,
}

/// `None` if a quote is left open or the text ends in a backslash.
pub fn programs(script: &str) -> Option<Vec<Program>> {
    let mut found = Vec::new();
    let mut folder = PathBuf::new();
    for command in commands(script)? {
        // Quotes nested in `"$(...)"` are more than shlex reads, so such a command names nothing.
        let Some(words) = shlex::split(command) else {
            continue;
        };
        let mut words = words
            .into_iter()
            .skip_while(|word| is_one_of(PREFIXES, word) || is_assignment(word));
        let Some(name) = words.next() else {
            continue;
        };
        // What follows is patterns, or calls of the script's own functions.
        if name == "case" || name == "function" || script.contains(&format!("{name}()")) {
            break;
        }
        if name == "cd" {
            folder.extend(words.next());
        } else if is_program(&name) {
            found.push(Program {
                name,
                folder: folder.clone(),
            });
        }
    }
    Some(found)
}

pub fn is_assignment(word: &str) -> bool {
    let Some((name, _)) = word.split_once('=') else {
        return false;
    };
    name.bytes()
        .all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

/// Not a flag, a built-in, a redirection, or something that the shell would expand first.
fn is_program(word: &str) -> bool {
    !word.starts_with('-')
        && !is_one_of(BUILT_IN, word)
        && !word.contains(['$', '`', '<', '>', '*'])
}

/// What a character can be inside of.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Inside {
    /// Text that this mark opened and will close.
    Quotes(char),
    /// `$(...)`, `<(...)` or `>(...)`.
    Substitution,
    Comment,
}

/// Splits at `&&`, `||`, `|`, `;`, line ends and the brackets of a subshell, outside quotes,
/// comments and substitutions. Exactly one byte of the script lies between two commands.
pub fn commands(script: &str) -> Option<Vec<&str>> {
    use Inside::{Comment, Quotes, Substitution};

    let mut commands = Vec::new();
    let mut start = 0;
    let mut open = Vec::new();
    let mut previous = ' ';
    let mut characters = script.char_indices();
    while let Some((at, character)) = characters.next() {
        match (character, open.last().copied()) {
            (_, Some(Quotes(mark))) if character == mark => drop(open.pop()),
            (')', Some(Substitution)) => drop(open.pop()),
            ('\\', Some(Quotes('\'') | Comment)) => {}
            ('\\', _) => drop(characters.next()?),
            ('\'' | '"' | '`', None | Some(Substitution)) => open.push(Quotes(character)),
            ('(', None) if "$<>".contains(previous) => open.push(Substitution),
            ('(', Some(Quotes('"'))) if previous == '$' => open.push(Substitution),
            ('(', Some(Substitution)) => open.push(Substitution),
            ('#', None) if previous.is_whitespace() => open.push(Comment),
            // In `2>&1` and `&>file` it redirects.
            ('&', None) if "<>".contains(previous) || script[at..].starts_with("&>") => {}
            ('&' | '|' | ';' | '(' | ')', None) | ('\n', None | Some(Comment)) => {
                open.clear();
                commands.push(&script[start..at]);
                start = at + 1;
            }
            _ => {}
        }
        previous = character;
    }
    commands.push(&script[start..]);
    matches!(open.last(), None | Some(Comment)).then_some(commands)
}

#[cfg(test)]
mod tests {
    fn names(script: &str) -> Option<Vec<String>> {
        let programs = super::programs(script)?;
        let paths = programs.iter().map(|found| found.folder.join(&found.name));
        Some(paths.map(|path| path.display().to_string()).collect())
    }

    #[test]
    fn each_command_gives_its_program() {
        assert_eq!(
            names("cd web&&CI=1 npm test 2>&1|tee 'a;b' # it's fine").unwrap(),
            ["web/npm", "web/tee"]
        );
        assert_eq!(
            names("diff <(sort a) $(b | c) && ! grep -q x").unwrap(),
            ["diff", "grep"]
        );
        assert_eq!(
            names("command -v x && test \"$(echo \"it's\")\" = x; f() { ls; }; f").unwrap(),
            [""; 0]
        );
        assert_eq!(names("echo \"a"), None);
        assert_eq!(names("make \\"), None);
    }
}
