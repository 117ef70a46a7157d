//! What a registry says at its top level, besides its entries.

use super::owners::OwnerSpellings;
use super::severity::SeverityTable;
use super::spanned::Spanned;
use super::vocabulary::Setting;
use crate::syntax::yaml::Node;

/// A value of the wrong type counts as not set, and S1 reports it.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// Format 1.2 adds interfaces, and confirmations that are amended rather than rewritten.
    pub is_format_1_2: bool,
    /// Gitignore rules, in their order, for the files that digests and discovery leave out.
    pub exclude: Vec<Spanned<String>>,
    /// The paths and globs that are never to be proposed again.
    pub dismissed: Vec<Spanned<String>>,
    /// Where DOCOWNERS is, if not in its usual place.
    pub docowners: Option<String>,
    /// How many live entries there should be.
    pub expected_count: Option<Spanned<usize>>,
    pub owners: OwnerSpellings,
    pub imports: Vec<Import>,
    pub severity: SeverityTable,
}

/// Another repository, whose entries this one may refer to.
#[derive(Clone, Debug, PartialEq)]
pub struct Import {
    pub name: String,
    /// Empty if it is missing, which S1 reports.
    pub url: String,
    pub git_ref: Option<String>,
    /// Its project's folder, from the top of its repository.
    pub path: Option<String>,
}

impl Import {
    fn read((name, value): &(Node, Node)) -> Option<Self> {
        let text = |key| value.text_of(key).map(|text| text.trim().to_owned());
        Some(Self {
            name: name.text()?.to_owned(),
            url: text("url").unwrap_or_default(),
            git_ref: text("ref"),
            path: text("path"),
        })
    }
}

impl Settings {
    pub(super) fn read(top: &Node) -> Self {
        let mut settings = Self::default();
        for (key, value) in top.pairs() {
            match key.text().and_then(Setting::parse) {
                Some(Setting::Exclude) => {
                    settings.exclude = value.items().iter().filter_map(Spanned::text).collect();
                }
                Some(Setting::Dismissed) => {
                    let paths = value.items().iter().filter_map(|item| item.get("path"));
                    settings.dismissed = paths.filter_map(Spanned::filled).collect();
                }
                Some(Setting::Docowners) => {
                    settings.docowners = Spanned::filled(value).map(|path| path.value);
                }
                Some(Setting::ExpectedCount) => settings.expected_count = whole_number(value),
                Some(Setting::Owners) => settings.owners.add_all(value),
                Some(Setting::Imports) => {
                    settings.imports = value.pairs().iter().filter_map(Import::read).collect();
                }
                Some(Setting::Severity) => settings.severity = SeverityTable::read(value),
                Some(Setting::SchemaVersion) => {
                    settings.is_format_1_2 = value.text() == Some("1.2")
                }
                Some(Setting::Entries) | None => {}
            }
        }
        settings
    }
}

fn whole_number(node: &Node) -> Option<Spanned<usize>> {
    Some(Spanned {
        value: node.text()?.parse().ok()?,
        span: node.span.clone(),
    })
}
