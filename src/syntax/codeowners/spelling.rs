//! Paths, globs and owners, written so that a forge reads them as they are meant.

use super::Forge;
use crate::core::path::RepoPath;

/// Nested choices multiply, and each result is a line.
const MAX_CHOICES: usize = 64;

/// A pattern that matches this file and no other.
pub fn file_pattern(path: &RepoPath, forge: Forge) -> String {
    if forge.uses_regexes() {
        return as_gitea_word(&fancy_regex::escape(path));
    }
    literal_pattern(path)
}

/// A path as a pattern in gitignore syntax that matches only itself.
pub fn literal_pattern(path: &str) -> String {
    format!("/{}", escaped(" \\*?[]#", path))
}

/// A pattern that matches all that is in this folder.
pub fn folder_pattern(path: &RepoPath, forge: Forge) -> String {
    match (path.is_root(), forge.uses_regexes()) {
        (true, true) => ".*".into(),
        // On Bitbucket Data Center, one star may stop at the top folder.
        (true, false) if forge == Forge::Bitbucket => "**".into(),
        (true, false) => "*".into(),
        (false, true) => file_pattern(path, forge) + "/.*",
        (false, false) => file_pattern(path, forge) + "/",
    }
}

/// The patterns for a registry's glob, which covers the files that it matches and all that is in
/// the folders that it matches. `glob` is from the folder `prefix`. The error says why there are
/// none.
pub fn glob_patterns(prefix: &RepoPath, glob: &str, forge: Forge) -> Result<Vec<String>, String> {
    if glob.contains('[') && matches!(forge, Forge::GitHub | Forge::Bitbucket) {
        return Err(format!("{forge} has no `[...]` in its patterns"));
    }
    let start = match (prefix.is_root(), forge.uses_regexes()) {
        (true, true) => String::new(),
        (true, false) => "/".into(),
        (false, _) => file_pattern(prefix, forge) + "/",
    };
    let mut patterns = Vec::new();
    for choice in choices(glob)? {
        if forge.uses_regexes() {
            patterns.push(format!("{start}{}", as_gitea_word(&as_regex(&choice))));
        } else {
            patterns.extend(as_globs(
                &format!("{start}{}", escaped(" #", &choice)),
                forge,
            ));
        }
    }
    Ok(patterns)
}

/// Whether the forge would take this for an owner.
pub fn is_handle(owner: &str, forge: Forge) -> bool {
    let ends_a_word = |letter: char| letter.is_whitespace() || letter.is_control() || letter == '#';
    match owner.split_once('@') {
        _ if owner.contains(ends_a_word) => false,
        None | Some((_, "")) => false,
        // Gitea knows users and teams, and no email addresses.
        Some((mailbox, _)) => mailbox.is_empty() || !forge.uses_regexes(),
    }
}

/// No forge has `{a,b}`, so each choice becomes a glob of its own.
fn choices(glob: &str) -> Result<Vec<String>, String> {
    let mut done = Vec::new();
    let mut pending = vec![glob.to_owned()];
    while let Some(glob) = pending.pop() {
        match innermost_braces(&glob) {
            Some((before, inside, after)) => {
                let each = inside.rsplit(',');
                pending.extend(each.map(|choice| format!("{before}{choice}{after}")));
            }
            None => done.push(glob),
        }
        if done.len() > MAX_CHOICES {
            return Err(format!("its glob has over {MAX_CHOICES} choices"));
        }
    }
    done.sort();
    done.dedup();
    Ok(done)
}

fn innermost_braces(glob: &str) -> Option<(&str, &str, &str)> {
    let (opened, after) = glob.split_once('}')?;
    let (before, inside) = opened.rsplit_once('{')?;
    Some((before, inside, after))
}

fn as_globs(glob: &str, forge: Forge) -> Vec<String> {
    let (folder, name) = glob.rsplit_once('/').unwrap_or(("", glob));
    // A forge stops `docs/*` at the folders in `docs`, and the registry does not.
    if name == "*" || name == "**" {
        return vec![match folder.trim_end_matches("/**") {
            "" => folder_pattern(&RepoPath::root(), forge),
            folder => format!("{folder}/"),
        }];
    }
    // GitLab needs a rule for files and one for folders. A name with an extension is a file's.
    if forge == Forge::GitLab && !name.trim_start_matches('.').contains('.') {
        return vec![glob.to_owned(), format!("{glob}/")];
    }
    vec![glob.to_owned()]
}

fn as_regex(glob: &str) -> String {
    let mut regex = String::new();
    let mut rest = glob;
    while let Some(first) = rest.chars().next() {
        let (length, piece) = match first {
            '*' if rest.starts_with("**/") => (3, "(.+/)?".to_owned()),
            '*' if rest == "**" => return regex + ".*",
            '*' => (1, "[^/]*".to_owned()),
            '?' => (1, "[^/]".to_owned()),
            '[' => {
                let length = rest.find(']').map_or(rest.len(), |end| end + 1);
                (length, rest[..length].replacen("[!", "[^", 1))
            }
            _ => {
                let length = first.len_utf8();
                (length, fancy_regex::escape(&rest[..length]).into_owned())
            }
        };
        regex += &piece;
        rest = &rest[length..];
    }
    regex + "(/.*)?"
}

/// Gitea takes away one level of backslashes before it compiles a pattern.
fn as_gitea_word(regex: &str) -> String {
    let word = escaped(" \\#", regex);
    match word.strip_prefix('!') {
        Some(rest) => format!("[!]{rest}"),
        None => word,
    }
}

fn escaped(special: &str, text: &str) -> String {
    let mut escaped = String::new();
    for character in text.chars() {
        if special.contains(character) {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}
