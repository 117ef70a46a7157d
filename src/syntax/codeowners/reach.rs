//! Where a pattern can apply, told from its text alone. That holds for files yet to be added too.

use super::Forge;
use super::parse::unescaped;
use crate::core::path::RepoPath;

#[derive(PartialEq, Eq, Hash)]
pub struct Reach {
    /// All that the pattern matches is this path, or lies below it.
    pub base: RepoPath,
    /// Whether it matches all of `base`, as `/docs/` does and `/docs/*.md` does not.
    pub is_whole: bool,
}

impl Reach {
    pub fn of(pattern: &str, forge: Forge) -> Self {
        if forge.uses_regexes() {
            return Self::anywhere(false);
        }
        let body = pattern.trim_matches('/');
        if ["*", "**", "**/*"].contains(&pattern) {
            return Self::anywhere(true);
        }
        let is_gitlab = forge == Forge::GitLab;
        if !pattern.starts_with('/') && (is_gitlab || !body.contains('/')) {
            return Self::anywhere(false);
        }
        let segments: Vec<&str> = body.split('/').collect();
        let plain = segments.iter().take_while(|name| is_plain(name, forge));
        let (base, rest) = segments.split_at(plain.count());
        Self {
            base: RepoPath::known(&unescaped(&base.join("/"))),
            is_whole: match rest {
                [] | ["**", "*"] => true,
                ["**"] => !is_gitlab,
                _ => false,
            },
        }
    }

    fn anywhere(is_whole: bool) -> Self {
        Self {
            base: RepoPath::root(),
            is_whole,
        }
    }

    pub fn is_everything(&self) -> bool {
        self.is_whole && self.base.is_root()
    }
}

fn is_plain(name: &str, forge: Forge) -> bool {
    let has_class = forge == Forge::GitLab && name.replace("\\[", "").contains('[');
    !has_class && !name.contains(['*', '?'])
}
