//! The rules of `.openwikiignore`, which look like git's and are not.
//!
//! A line is trimmed at both ends, a backslash is a slash and escapes nothing, `./` at the start
//! is dropped, `**` crosses folders wherever it stands, brackets are plain text, and case does not
//! count. The last rule that matches a file or a folder above it decides, so `!` can bring back a
//! file from an ignored folder.

pub(super) struct IgnoreRules(Vec<Rule>);

struct Rule {
    line: usize,
    is_exception: bool,
    ends_with_slash: bool,
    pieces: Vec<Piece>,
}

#[derive(Clone, Copy)]
enum Piece {
    Literal(char),
    /// `?`
    OneCharacter,
    /// `*`
    WithinName,
    /// `**`
    Anything,
    /// `**/`
    AnyFolders,
}

const WILDCARDS: [(&str, Piece); 4] = [
    ("**/", Piece::AnyFolders),
    ("**", Piece::Anything),
    ("*", Piece::WithinName),
    ("?", Piece::OneCharacter),
];

impl IgnoreRules {
    pub fn parse(text: &str) -> Self {
        let lines = text.lines().zip(1..);
        let rules = lines.filter_map(|(text, line)| Rule::parse(text, line));
        Self(rules.collect())
    }

    /// The line of the rule by which a file is ignored, if it is.
    pub fn line_that_ignores(&self, path: &str) -> Option<usize> {
        let path: Vec<char> = comparable(path).chars().collect();
        let deciding = self.0.iter().rfind(|rule| rule.matches(&path))?;
        (!deciding.is_exception).then_some(deciding.line)
    }
}

fn comparable(text: &str) -> String {
    text.to_lowercase().replace('\\', "/")
}

impl Rule {
    fn parse(text: &str, line: usize) -> Option<Self> {
        let text = comparable(text.trim());
        let pattern = text.strip_prefix('!').unwrap_or(&text);
        let pattern = match pattern.strip_prefix("./") {
            Some(rest) => rest.trim_start_matches('/'),
            None => pattern,
        };
        let names: Vec<&str> = pattern.split('/').filter(|name| !name.is_empty()).collect();
        if names.is_empty() || text.starts_with('#') {
            return None;
        }
        let mut pieces = pieces_of(&names.join("/"));
        if names.len() == 1 && !pattern.starts_with('/') {
            pieces.insert(0, Piece::AnyFolders);
        }
        Some(Self {
            line,
            is_exception: text.starts_with('!'),
            ends_with_slash: pattern.ends_with('/'),
            pieces,
        })
    }

    fn matches(&self, path: &[char]) -> bool {
        // OpenWiki holds `build/` against a file named `build` too, unless that is at the top.
        if self.ends_with_slash && !path.contains(&'/') {
            return false;
        }
        // Keeping every place where the pieces so far can end needs no backtracking.
        let mut ends = vec![0];
        for piece in &self.pieces {
            if ends.is_empty() {
                return false;
            }
            ends = piece.ends_after(&ends, path);
        }
        (ends.iter()).any(|&end| end == path.len() || path[end] == '/')
    }
}

fn pieces_of(mut pattern: &str) -> Vec<Piece> {
    let mut pieces = Vec::new();
    while let Some(first) = pattern.chars().next() {
        let wildcard = WILDCARDS.iter().find(|(sign, _)| pattern.starts_with(sign));
        let (length, piece) = match wildcard {
            Some((sign, piece)) => (sign.len(), *piece),
            None => (first.len_utf8(), Piece::Literal(first)),
        };
        pieces.push(piece);
        pattern = &pattern[length..];
    }
    pieces
}

impl Piece {
    /// Where in `path` this can end, if it starts at one of `starts`. Both lists are in order.
    fn ends_after(self, starts: &[usize], path: &[char]) -> Vec<usize> {
        let mut ends = Vec::new();
        for end in starts.first().copied().unwrap_or(0)..=path.len() {
            let may_be_empty = starts.binary_search(&end).is_ok();
            let last = end.checked_sub(1).map(|at| (at, path[at]));
            let is_end = match (self, last) {
                (Self::Literal(_) | Self::OneCharacter, None) => false,
                (Self::Literal(own), Some((at, found))) => found == own && starts.contains(&at),
                (Self::OneCharacter, Some((at, found))) => found != '/' && starts.contains(&at),
                (Self::WithinName, Some((at, found))) => {
                    may_be_empty || (found != '/' && ends.last() == Some(&at))
                }
                (Self::AnyFolders, Some((_, found))) => may_be_empty || found == '/',
                (Self::Anything, _) | (Self::WithinName | Self::AnyFolders, None) => true,
            };
            if is_end {
                ends.push(end);
            }
        }
        ends
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_grammar_is_openwikis() {
        for (rules, ignored, kept) in [
            ("./x/", "a/x/f", "ax/f"),
            ("  *.LOG \r\n# b.txt", "a/b.log", "# b.txt"),
            ("a\\b", "a/b/c", "x/a/b"),
            ("/etc/**.conf", "etc/a/b.conf", "x/etc/b.conf"),
            ("a//*.rs", "a/b.rs", "a/b/c.rs"),
            ("a/**/z", "a/z", "a/bz"),
            ("[ab]?{c}", "[ab]é{c}", "axc"),
            ("/top", "top/f", "a/top"),
            ("build/", "src/build", "build"),
            ("keys/\n!keys/public", "keys/secret", "keys/public"),
            ("!a/f\na/\n/\n!", "a/f", "b/f"),
            ("*.rs\n!src", "lib/a.rs", "src/a.rs"),
        ] {
            let parsed = IgnoreRules::parse(rules);
            assert!(parsed.line_that_ignores(ignored).is_some(), "{rules}");
            assert_eq!(parsed.line_that_ignores(kept), None, "{rules}");
        }
    }

    proptest::proptest! {
        #[test]
        fn an_exception_undoes_its_rule(rule in "[a*?/.İ]{0,12}", path in "[a/.İ]{0,12}") {
            let rules = IgnoreRules::parse(&format!("{rule}\n!{rule}"));
            assert_eq!(rules.line_that_ignores(&path), None);
        }
    }
}
