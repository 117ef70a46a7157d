//! Which CODEOWNERS file counts, and for which forge it is written.
//!
//! Only the repository's files decide. Its remote differs from clone to clone, and a verdict must
//! not.

use super::{CodeOwners, Forge, parse};
use crate::core::path::RepoPath;
use crate::core::source::Source;
use crate::core::text;
use crate::repo::disk::ReadError;

/// The places that several forges read.
const SHARED_PLACES: [&str; 2] = ["CODEOWNERS", "docs/CODEOWNERS"];

struct Found {
    place: &'static str,
    /// A file that cannot be read matters only if it is the one that counts.
    source: Result<Source, ReadError>,
}

impl CodeOwners {
    /// `read` takes a path from the top of the repository. The error is a file that exists but
    /// cannot be read.
    pub fn find(
        read: impl Fn(&RepoPath) -> Result<Vec<u8>, ReadError>,
    ) -> Result<Option<Self>, (&'static str, ReadError)> {
        let mut found = every_file(&read);
        if found.is_empty() {
            return Ok(None);
        }
        let forge = declared_forge(&found)
            .or_else(|| forge_by_place(&found))
            .unwrap_or_else(|| forge_of_shared_file(&found[0], &read));
        let mut places = forge.places().iter();
        let position = places.find_map(|place| found.iter().position(|file| file.place == *place));
        let Found { place, source } = found.remove(position.unwrap_or(0));
        let mut file = Self::parse(source.map_err(|cause| (place, cause))?, forge);
        file.passed_over = found.iter().map(|other| other.place).collect();
        Ok(Some(file))
    }

    /// Whether a `# sot:forge NAME` line settles how it is read.
    pub fn declares_forge(&self) -> bool {
        forge_named_in(&self.source) == Some(self.forge)
    }

    /// The file that the forge would read but for this one, if no person wrote a rule in this one.
    pub fn hidden_by_mistake(&self) -> Option<&'static str> {
        if self.rules.iter().any(|rule| !rule.is_generated) {
            return None;
        }
        // A new file in another forge's place also changes which forge is assumed.
        self.passed_over.first().copied()
    }
}

impl Forge {
    /// The forges that the repository's files point to, GitHub first.
    pub fn with_signs(read: impl Fn(&RepoPath) -> Result<Vec<u8>, ReadError>) -> Vec<Self> {
        // That a sign is there is enough, even if it is a folder or cannot be read.
        let exists = |sign: &&str| !read(&RepoPath::known(sign)).is_err_and(|why| why.is_absent());
        let forges = Self::ALL.into_iter();
        forges
            .filter(|forge| forge.signs().iter().any(exists))
            .collect()
    }
}

fn every_file(read: impl Fn(&RepoPath) -> Result<Vec<u8>, ReadError>) -> Vec<Found> {
    let mut found = Vec::new();
    for place in SHARED_PLACES
        .into_iter()
        .chain(Forge::ALL.map(Forge::own_place))
    {
        let source = match read(&RepoPath::known(place)) {
            Ok(bytes) => Ok(Source::decode(place, &bytes)),
            Err(cause) if cause.is_absent() || cause == ReadError::NotAFile => continue,
            Err(cause) => Err(cause),
        };
        found.push(Found { place, source });
    }
    found
}

/// The forge that a `# sot:forge NAME` line names, in a file where that forge would look.
fn declared_forge(found: &[Found]) -> Option<Forge> {
    found.iter().find_map(|file| {
        let forge = forge_named_in(file.source.as_ref().ok()?)?;
        forge.places().contains(&file.place).then_some(forge)
    })
}

fn forge_named_in(source: &Source) -> Option<Forge> {
    let mut lines = text::lines(&source.text);
    lines.find_map(|(_, line)| Forge::named(parse::declared_forge(line)?))
}

fn forge_by_place(found: &[Found]) -> Option<Forge> {
    let mut forges = Forge::ALL.into_iter();
    forges.find(|forge| found.iter().any(|file| file.place == forge.own_place()))
}

fn forge_of_shared_file(
    file: &Found,
    read: impl Fn(&RepoPath) -> Result<Vec<u8>, ReadError>,
) -> Forge {
    let text = file.source.as_ref().map_or("", |source| &source.text);
    if text::lines(text).any(|(_, line)| parse::section_header(line.trim()).is_some()) {
        return Forge::GitLab;
    }
    let mut likely = Forge::with_signs(read);
    likely.retain(|forge| forge.places().contains(&file.place));
    // Gitea runs `.github/workflows` too, so between the two the patterns decide.
    let by_regex = likely.iter().find(|forge| forge.uses_regexes());
    let chosen = by_regex.filter(|_| has_a_regex(text)).or(likely.first());
    chosen.copied().unwrap_or(Forge::GitHub)
}

fn has_a_regex(text: &str) -> bool {
    let mut patterns = text::lines(text).filter_map(|(_, line)| line.split_whitespace().next());
    patterns.any(|pattern| !pattern.starts_with('#') && pattern.contains(".*"))
}
