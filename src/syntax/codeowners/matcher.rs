//! Whether a rule's pattern matches a file, as each forge decides it.

use std::sync::OnceLock;

use fancy_regex::Regex;
use globset::{Glob, GlobBuilder, GlobSet};

use super::Forge;
use super::parse::unescaped;
use crate::core::path::RepoPath;

/// As long as a path can be, and far below what the matcher can compile.
const MAX_PATTERN_BYTES: usize = 4096;

pub(super) enum Matcher {
    Glob {
        glob: Glob,
        target: Target,
        /// A set of one, because a set matches plain names and extensions without a regex.
        compiled: OnceLock<GlobSet>,
    },
    Regex {
        expression: String,
        compiled: OnceLock<Option<Regex>>,
        /// Gitea's `!pattern` applies to every file that the pattern does not match.
        is_negated: bool,
        outline: String,
    },
}

/// What a glob must match for its rule to apply to a file.
#[derive(Clone, Copy)]
pub(super) enum Target {
    /// `docs/*` stops short of the folders in `docs`.
    File,
    /// `docs/` says nothing of a file of that name.
    Folder,
    FileOrFolder,
}

impl Matcher {
    pub fn new(pattern: &str, forge: Forge) -> Result<Self, String> {
        if pattern.len() > MAX_PATTERN_BYTES {
            return Err(format!("the pattern is over {MAX_PATTERN_BYTES} bytes"));
        }
        match forge {
            Forge::GitHub | Forge::Bitbucket => Self::like_gitignore(pattern),
            Forge::GitLab => Self::like_fnmatch(pattern.strip_prefix('!').unwrap_or(pattern)),
            Forge::Gitea | Forge::Forgejo => Self::regex(&unescaped(pattern)),
        }
    }

    /// A name matches a folder too, and a slash in the middle ties the pattern to the top.
    fn like_gitignore(pattern: &str) -> Result<Self, String> {
        if pattern.contains("***") {
            return Err("`***` is not a valid pattern".into());
        }
        let body = body_of(pattern);
        let target = match body.rsplit('/').next() {
            Some("**") => Target::File,
            _ if pattern.ends_with('/') => Target::Folder,
            Some("*") => Target::File,
            _ => Target::FileOrFolder,
        };
        let is_anchored = pattern.starts_with('/') || body.contains('/');
        Self::glob(&with_literal("[]{}", body), is_anchored, target)
    }

    /// Only a final slash reaches into a folder, and only a first one ties it to the top.
    fn like_fnmatch(pattern: &str) -> Result<Self, String> {
        let is_anchored = pattern.starts_with('/');
        let mut body = with_literal("{}", body_of(pattern));
        if pattern.ends_with('/') {
            body += "/**";
        } else if body == "**" || body.ends_with("/**") {
            // Two stars cross folders only before a slash. At the end they are one star.
            body.pop();
        }
        Self::glob(&body, is_anchored, Target::File)
    }

    fn glob(body: &str, is_anchored: bool, target: Target) -> Result<Self, String> {
        let start = if is_anchored { "" } else { "**/" };
        let glob = GlobBuilder::new(&format!("{start}{body}"))
            .literal_separator(true)
            .backslash_escape(true)
            .build()
            .map_err(|error| error.kind().to_string())?;
        Ok(Self::Glob {
            glob,
            target,
            compiled: OnceLock::new(),
        })
    }

    fn regex(pattern: &str) -> Result<Self, String> {
        let negated = pattern.strip_prefix('!');
        let body = negated.unwrap_or(pattern);
        let body = body.strip_prefix('/').unwrap_or(body);
        // The forge writes `^` before the pattern. A first `*` repeats that, and so undoes it.
        let start = if body.starts_with('*') { "^." } else { "^" };
        let expression = format!("{start}{body}$");
        // Most rules are sure to compile, and can wait until a path needs them.
        let mut compiled = OnceLock::new();
        if !is_simple(body) {
            let regex = Regex::new(&expression)
                .map_err(|error| format!("the pattern is no regular expression: {error}"))?;
            compiled = OnceLock::from(Some(regex));
        }
        Ok(Self::Regex {
            expression,
            compiled,
            is_negated: negated.is_some(),
            outline: match negated {
                Some(_) => "*".into(),
                None => format!("{}*", plain_start(body)),
            },
        })
    }

    /// A glob that matches at least what this does, for the index of patterns.
    pub fn outline(&self) -> &str {
        match self {
            Self::Glob { glob, .. } => glob.glob(),
            Self::Regex { outline, .. } => outline,
        }
    }

    pub fn matches(&self, file: &RepoPath) -> bool {
        match self {
            Self::Glob {
                glob,
                target,
                compiled,
            } => {
                // Only a pattern of a size that `new` refuses fails to compile.
                let glob = compiled.get_or_init(|| GlobSet::new([glob]).unwrap_or_default());
                let mut steps = file.ancestors().filter(|step| !step.is_empty());
                match target {
                    Target::File => glob.is_match(file.as_str()),
                    Target::Folder => steps.skip(1).any(|folder| glob.is_match(folder)),
                    Target::FileOrFolder => steps.any(|step| glob.is_match(step)),
                }
            }
            Self::Regex {
                expression,
                compiled,
                is_negated,
                ..
            } => {
                let regex = compiled.get_or_init(|| Regex::new(expression).ok());
                // The forge too gives up on a pattern that backtracks for long.
                let answer = regex
                    .as_ref()
                    .and_then(|it| it.is_match(file.as_str()).ok());
                answer.is_some_and(|is_match| is_match != *is_negated)
            }
        }
    }

    #[cfg(test)]
    pub fn is_compiled(&self) -> bool {
        matches!(self, Self::Glob { compiled, .. } if compiled.get().is_some())
    }
}

fn body_of(pattern: &str) -> &str {
    match pattern.trim_matches('/') {
        "" => "**",
        body => body,
    }
}

/// Escapes `letters`, which a glob would take for syntax and the forge does not.
fn with_literal(letters: &str, pattern: &str) -> String {
    let mut glob = String::new();
    let mut escaped = false;
    for character in pattern.chars() {
        if !escaped && letters.contains(character) {
            glob.push('\\');
        }
        escaped = character == '\\' && !escaped;
        glob.push(character);
    }
    glob
}

/// Whether a regular expression has only plain text, `.`, `\.` and `.*`.
fn is_simple(regex: &str) -> bool {
    let rest = regex.replace(".*", "").replace("\\.", "");
    !regex.contains("\\.*") && rest.bytes().all(|byte| byte == b'.' || is_plain(&byte))
}

fn is_plain(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || b"/_-".contains(byte)
}

/// Text that every match of a regular expression starts with.
fn plain_start(regex: &str) -> &str {
    if regex.contains('|') {
        return "";
    }
    let length = regex.bytes().take_while(is_plain).count();
    let last_is_optional = regex[length..].starts_with(['?', '*', '{']);
    &regex[..length.saturating_sub(usize::from(last_is_optional))]
}
