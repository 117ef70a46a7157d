//! Paths inside a project: relative, `/`-separated and normalised.
//!
//! Names are held as text. A byte that is not UTF-8 becomes a character at the top of the last
//! private-use plane, so such a name still reaches the disk, git and the digest exactly as it was.

use std::borrow::{Borrow, Cow};
use std::fmt;
use std::ops::Deref;

use serde::{Deserialize, Serialize};

const ESCAPE_BASE: u32 = 0x10_FF00;
/// In UTF-8, every escape starts with this byte, which makes the common case one quick search.
const ESCAPE_LEAD: u8 = 0xF4;

/// A path from the project root. The root itself is the empty path.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct RepoPath(Box<str>);

impl RepoPath {
    pub fn root() -> Self {
        Self::default()
    }

    /// For text that is already normal: a constant, or part of another path.
    pub fn known(text: &str) -> Self {
        Self(text.into())
    }

    /// Resolves `.`, `..` and doubled slashes. `None` if the path is absolute or leaves the root.
    pub fn parse(text: &str) -> Option<Self> {
        Self::root().join(text)
    }

    pub fn from_bytes(bytes: &[u8]) -> Self {
        Self(name_from_bytes(bytes).into())
    }

    pub fn join(&self, relative: &str) -> Option<Self> {
        let has_drive =
            matches!(relative.as_bytes(), [letter, b':', b'/', ..] if letter.is_ascii_alphabetic());
        // Windows would follow `..\name` and `C:name` out of the project.
        let is_foreign =
            cfg!(windows) && (relative.contains('\\') || relative.get(1..2) == Some(":"));
        if relative.starts_with('/') || has_drive || is_foreign || relative.contains('\0') {
            return None;
        }
        let mut parts: Vec<&str> = self.segments().collect();
        for part in relative.split('/') {
            match part {
                "" | "." => {}
                ".." => {
                    parts.pop()?;
                }
                name => parts.push(name),
            }
        }
        Some(Self(parts.join("/").into()))
    }

    pub fn child(&self, name: &str) -> Self {
        if self.is_root() {
            Self::known(name)
        } else {
            Self([&self.0, "/", name].concat().into())
        }
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn is_root(&self) -> bool {
        self.0.is_empty()
    }

    pub fn parent(&self) -> Self {
        Self::known(self.folder())
    }

    /// This runs several times for each file, and on short names a plain loop beats `rfind`.
    fn last_slash(&self) -> Option<usize> {
        self.0.bytes().rposition(|byte| byte == b'/')
    }

    pub fn folder(&self) -> &str {
        &self.0[..self.last_slash().unwrap_or(0)]
    }

    pub fn name(&self) -> &str {
        &self.0[self.last_slash().map_or(0, |slash| slash + 1)..]
    }

    pub fn extension(&self) -> &str {
        // It is asked of every file, and a byte at a time is quickest over so few.
        match self
            .0
            .bytes()
            .rposition(|byte| byte == b'.' || byte == b'/')
        {
            Some(at) if self.0.as_bytes()[at] == b'.' => &self.0[at + 1..],
            _ => "",
        }
    }

    pub fn segments(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.0.split('/').filter(|part| !part.is_empty())
    }

    /// This path, then each folder above it, ending with the root.
    pub fn ancestors(&self) -> impl Iterator<Item = &str> {
        std::iter::successors(Some(self.as_str()), |path| {
            (!path.is_empty()).then(|| path.rsplit_once('/').map_or("", |(folder, _)| folder))
        })
    }

    /// The rest of this path below `base`; empty if they are equal.
    pub fn below(&self, base: &str) -> Option<&str> {
        // Comparing with an empty string is slow enough to show when the root is an entry.
        if base.is_empty() {
            return Some(&self.0);
        }
        let rest = self.0.strip_prefix(base)?;
        if rest.is_empty() {
            Some(rest)
        } else {
            rest.strip_prefix('/')
        }
    }

    pub fn is_within(&self, base: &str) -> bool {
        self.below(base).is_some()
    }

    /// The way to this path from the folder `base`, with `..` where needed.
    pub fn relative_to(&self, base: &RepoPath) -> Cow<'_, str> {
        if let Some(rest) = self.below(base) {
            return Cow::Borrowed(rest);
        }
        let shared = self
            .segments()
            .zip(base.segments())
            .take_while(|(a, b)| a == b)
            .count();
        let up = base.segments().skip(shared).map(|_| "..");
        let steps: Vec<&str> = up.chain(self.segments().skip(shared)).collect();
        Cow::Owned(steps.join("/"))
    }

    /// How a folder is written in a registry: `src/`, or `./` for the root.
    pub fn as_folder(&self) -> String {
        if self.is_root() {
            "./".into()
        } else {
            format!("{}/", self.0)
        }
    }
}

/// The part of a list sorted by path that lies below `folder`.
pub fn slice_below<'a, T>(sorted: &'a [T], folder: &str, path: impl Fn(&T) -> &str) -> &'a [T] {
    if folder.is_empty() {
        return sorted;
    }
    let prefix = format!("{folder}/");
    let rest = &sorted[sorted.partition_point(|item| path(item) < prefix.as_str())..];
    &rest[..rest.partition_point(|item| path(item).starts_with(&prefix))]
}

/// The byte that a character stands for, if it is an escape.
fn escaped_byte(character: char) -> Option<u8> {
    let byte = u8::try_from(u32::from(character).checked_sub(ESCAPE_BASE)?).ok()?;
    (!byte.is_ascii()).then_some(byte)
}

fn push_escaped(name: &mut String, bytes: &[u8]) {
    for &byte in bytes {
        name.extend(char::from_u32(ESCAPE_BASE + u32::from(byte)));
    }
}

/// A name from the disk or from git, as text that [`name_to_bytes`] turns back exactly.
pub fn name_from_bytes(bytes: &[u8]) -> Cow<'_, str> {
    if let Ok(name) = str::from_utf8(bytes)
        && !bytes.contains(&ESCAPE_LEAD)
    {
        return Cow::Borrowed(name);
    }
    let mut name = String::new();
    for chunk in bytes.utf8_chunks() {
        for character in chunk.valid().chars() {
            // A real character that looks like an escape is itself escaped, byte by byte.
            if escaped_byte(character).is_some() {
                push_escaped(&mut name, character.encode_utf8(&mut [0; 4]).as_bytes());
            } else {
                name.push(character);
            }
        }
        push_escaped(&mut name, chunk.invalid());
    }
    Cow::Owned(name)
}

pub fn name_to_bytes(name: &str) -> Cow<'_, [u8]> {
    if name.is_ascii() || !name.as_bytes().contains(&ESCAPE_LEAD) {
        return Cow::Borrowed(name.as_bytes());
    }
    let mut bytes = Vec::new();
    for character in name.chars() {
        match escaped_byte(character) {
            Some(byte) => bytes.push(byte),
            None => bytes.extend(character.encode_utf8(&mut [0; 4]).bytes()),
        }
    }
    Cow::Owned(bytes)
}

impl Deref for RepoPath {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl Borrow<str> for RepoPath {
    fn borrow(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for RepoPath {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(if self.is_root() { "." } else { &self.0 })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_place_are_equal_and_escapes_are_refused() {
        for text in ["src", "./src/", "a/../src", "src//."] {
            assert_eq!(RepoPath::parse(text), Some(RepoPath::known("src")));
        }
        for text in ["..", "a/../../b", "/etc", "C:/x"] {
            assert_eq!(RepoPath::parse(text), None);
        }
    }

    #[test]
    fn a_sibling_with_a_shared_prefix_is_not_below() {
        let paths = ["a.b", "a/x", "a/y", "ab/z"];
        assert_eq!(slice_below(&paths, "a", |path| path), ["a/x", "a/y"]);
        assert_eq!(
            RepoPath::known("ab/z").relative_to(&RepoPath::known("a")),
            "../ab/z"
        );
    }
}
