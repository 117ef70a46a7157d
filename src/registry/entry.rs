//! One entry of a registry or a proposal.
//!
//! Its YAML is read once, into typed fields. A value that is missing, blank, of the wrong type or
//! outside its vocabulary becomes `None`, so that the rest of the entry can still be checked, and
//! `Registry::violations` reports it with its place. The YAML is kept as well: findings point into
//! it, and `consult get` prints an entry as it was written.

use std::sync::Arc;

use chrono::NaiveDate;

use super::owners::OwnerSpellings;
use super::review_period::ReviewPeriod;
use super::severity::SeverityTable;
use super::spanned::Spanned;
use super::vocabulary::{Field, Kind, Relation, Status, TYPED_KEYS};
use crate::core::check::Check;
use crate::core::date;
use crate::core::finding::{Finding, Level};
use crate::core::source::{Place, Source};
use crate::core::verdict::Severity;
use crate::evidence::digest::Strategy;
use crate::syntax::interface::InterfaceKind;
use crate::syntax::yaml::{Node, Value};

/// Marks a field that a person has yet to write.
pub const TODO: &str = "TODO(human)";

#[derive(Clone)]
pub struct Entry {
    /// The file that it stands in: the registry, or a proposal.
    pub source: Arc<Source>,
    pub node: Node,
    fields: Fields,
}

#[derive(Clone, Default)]
struct Fields {
    id: Option<TextIndex>,
    kind: Option<Kind>,
    location: Option<TextIndex>,
    owner: Option<TextIndex>,
    description: Option<TextIndex>,
    status: Option<Status>,
    last_verified: Option<TextIndex>,
    strategy: Option<Strategy>,
    interface: Box<[InterfaceKind]>,
    ignores_additions: bool,
    drift_command: Option<TextIndex>,
    review_period: ReviewPeriod,
    api_spec: Option<TextIndex>,
    adr_dir: Option<TextIndex>,
    watch: Box<[Spanned<String>]>,
    references: Box<[Reference]>,
    severity: SeverityTable,
}

/// Which pair of the entry's mapping holds a text. A copy would hold most of a large registry
/// twice. The parser's limit on the size of an entry keeps the index in range.
#[derive(Clone, Copy)]
struct TextIndex(u16);

#[derive(Clone)]
struct Reference {
    relation: Relation,
    id: Spanned<String>,
}

impl Fields {
    fn read(mapping: &Node) -> Self {
        let mut fields = Self {
            status: Some(Status::Active),
            ..Self::default()
        };
        let mut references = Vec::new();
        for (index, (key, value)) in (0..=u16::MAX).zip(mapping.pairs()) {
            let Some(key) = key.text() else { continue };
            if let Some(relation) = Relation::parse(key) {
                // One id may stand alone, or several in a list.
                let ids = value
                    .items()
                    .iter()
                    .chain([value])
                    .filter_map(Spanned::text);
                references.extend(ids.map(|id| Reference { relation, id }));
            } else if let Some(field) = Field::parse(key) {
                fields.set(field, value, TextIndex(index));
            }
        }
        fields.references = references.into();
        fields
    }

    fn set(&mut self, field: Field, value: &Node, index: TextIndex) {
        match (field, value.text()) {
            (Field::Watch, _) => {
                self.watch = value.items().iter().filter_map(Spanned::text).collect();
            }
            (Field::Interface, _) => {
                let names = value.items().iter().filter_map(Node::text);
                self.interface = names.filter_map(InterfaceKind::parse).collect();
            }
            (Field::Severity, _) => self.severity = SeverityTable::read(value),
            (_, Some(text)) if !text.trim().is_empty() => self.set_text(field, text, index),
            _ => {}
        }
    }

    fn set_text(&mut self, field: Field, text: &str, index: TextIndex) {
        match field {
            Field::Id => self.id = Some(index),
            Field::Kind => self.kind = Kind::parse(text),
            Field::Location => self.location = Some(index),
            Field::Owner if !text.contains(TODO) => self.owner = Some(index),
            Field::Description => self.description = Some(index),
            Field::Status => self.status = Status::parse(text),
            Field::LastVerified => self.last_verified = Some(index),
            Field::DriftStrategy => self.strategy = Strategy::parse(text),
            Field::IgnoreAdditions => self.ignores_additions = text == "true",
            Field::DriftCheck => match ReviewPeriod::from_drift_check(text) {
                None => self.drift_command = Some(index),
                // `review_days` wins, whichever of the two comes first.
                Some(_) if matches!(self.review_period, ReviewPeriod::Days(_)) => {}
                Some(tier) => self.review_period = tier,
            },
            Field::ReviewDays => {
                if let Some(period) = ReviewPeriod::from_review_days(text) {
                    self.review_period = period;
                }
            }
            Field::ApiSpec => self.api_spec = Some(index),
            Field::AdrDir => self.adr_dir = Some(index),
            _ => {}
        }
    }
}

/// The single owners in the text of an owner field.
pub fn split_owners(owner: &str) -> Vec<&str> {
    let words: Vec<&str> = owner
        .split([',', ' ', ';'])
        .filter(|word| !word.is_empty())
        .collect();
    if words.iter().all(|word| word.contains('@')) {
        words
    } else {
        vec![owner.trim()]
    }
}

/// What it says.
impl Entry {
    pub(super) fn new(source: Arc<Source>, node: Node) -> Self {
        Self {
            fields: Fields::read(&node),
            source,
            node,
        }
    }

    fn text_at(&self, index: Option<TextIndex>) -> Option<&str> {
        let (_, value) = self.node.pairs().get(usize::from(index?.0))?;
        value.text()
    }

    pub fn id(&self) -> Option<&str> {
        self.text_at(self.fields.id)
    }

    /// What findings call it.
    pub fn name(&self) -> &str {
        self.id().unwrap_or("<missing>")
    }

    pub fn kind(&self) -> Option<Kind> {
        self.fields.kind
    }

    /// The text of `sot_location`. What it names depends on which files exist; see `Location`.
    pub fn location(&self) -> Option<&str> {
        self.text_at(self.fields.location)
    }

    /// `None` while it is still a draft's marker.
    pub fn owner(&self) -> Option<&str> {
        self.text_at(self.fields.owner)
    }

    /// The owner field as single owners: `@a, @b` is two, and `Platform Team` is one.
    pub fn owners(&self) -> Vec<&str> {
        self.owner().map_or_else(Vec::new, split_owners)
    }

    pub fn is_owned_by(&self, wanted: &str, spellings: &OwnerSpellings) -> bool {
        let mut names = self.owners().into_iter().chain(self.owner());
        names.any(|owner| spellings.same(owner, wanted))
    }

    pub fn tags(&self) -> impl Iterator<Item = &str> {
        self.node.texts_of(Field::Tags.as_str())
    }

    pub fn description(&self) -> Option<&str> {
        self.text_at(self.fields.description)
    }

    /// An entry that does not say is active. `None` is a word outside the vocabulary.
    pub fn status(&self) -> Option<Status> {
        self.fields.status
    }

    pub fn is_superseded(&self) -> bool {
        self.status() == Some(Status::Superseded)
    }

    pub fn strategy(&self) -> Option<Strategy> {
        self.fields.strategy
    }

    /// What counts of its interface, in order: what it names, or else what its kind implies.
    pub fn interface(&self) -> Vec<InterfaceKind> {
        let mut kinds = match (&*self.fields.interface, self.kind()) {
            ([], Some(Kind::Library)) => vec![InterfaceKind::Symbols],
            ([], Some(Kind::Service | Kind::Application)) => InterfaceKind::OF_SERVICE.into(),
            ([], _) => vec![InterfaceKind::Contracts],
            (named, _) => named.into(),
        };
        kinds.sort();
        kinds.dedup();
        kinds
    }

    pub fn ignores_additions(&self) -> bool {
        self.fields.ignores_additions
    }

    /// Whether it asks for `git-ahead-behind`, which format 1.0 reserves and is read as `temporal`.
    pub fn has_reserved_strategy(&self) -> bool {
        self.written(Field::DriftStrategy) == Some("git-ahead-behind")
    }

    /// The globs under `watch`, sorted, so that reordering them changes no recipe.
    pub fn watch(&self) -> Vec<String> {
        let written = self.watch_as_written().iter();
        let mut globs: Vec<String> = written.map(|glob| glob.value.clone()).collect();
        globs.sort();
        globs.dedup();
        globs
    }

    pub fn watch_as_written(&self) -> &[Spanned<String>] {
        &self.fields.watch
    }

    /// The text of `last_verified`. Any edit to it counts as a review, so it is compared as text.
    pub fn last_verified(&self) -> Option<&str> {
        self.text_at(self.fields.last_verified)
    }

    /// `last_verified`, if it is a date on which somebody could have looked. K2 fails any other.
    pub fn verified_on(&self, today: NaiveDate) -> Option<NaiveDate> {
        date::plausible(self.last_verified()?, today).ok()
    }

    pub fn review_period(&self) -> ReviewPeriod {
        self.fields.review_period
    }

    pub fn sets_review_days(&self) -> bool {
        matches!(self.review_period(), ReviewPeriod::Days(_))
    }

    /// `drift_check`, unless it is one of the words that set a review period.
    pub fn drift_command(&self) -> Option<&str> {
        self.text_at(self.fields.drift_command)
    }

    pub fn api_spec(&self) -> Option<&str> {
        self.text_at(self.fields.api_spec)
    }

    pub fn adr_dir(&self) -> Option<&str> {
        self.text_at(self.fields.adr_dir)
    }

    /// The ids that it names under one relation.
    pub fn related(&self, relation: Relation) -> impl Iterator<Item = &Spanned<String>> {
        let references = self.fields.references.iter();
        references
            .filter(move |reference| reference.relation == relation)
            .map(|reference| &reference.id)
    }

    /// What it is derived from or depends on, each once. One that stands under both keys counts as
    /// derived from, which is the stricter.
    pub fn needs(&self) -> Vec<(Relation, &Spanned<String>)> {
        let mut needs: Vec<(Relation, &Spanned<String>)> = Vec::new();
        for relation in [Relation::DerivedFrom, Relation::DependsOn] {
            for id in self.related(relation) {
                if needs.iter().all(|(_, known)| known.value != id.value) {
                    needs.push((relation, id));
                }
            }
        }
        needs
    }

    /// Its own policy for a check. `Registry::severity` falls back on the registry's.
    pub(super) fn severity(&self, check: Check) -> Option<Severity> {
        self.fields.severity.get(check)
    }
}

/// How it was written, for showing it, pointing at it and patching it.
impl Entry {
    /// A field's text, valid or not, unless it is blank.
    pub fn written(&self, field: Field) -> Option<&str> {
        self.node.text_of(field.as_str())
    }

    /// As [`Self::written`], with the span that a patch would replace.
    pub fn spanned(&self, field: Field) -> Option<Spanned<&str>> {
        Spanned::filled(self.node.get(field.as_str())?)
    }

    /// Each key that holds text, with that text, whether or not the format knows the key.
    pub(super) fn texts(&self) -> impl Iterator<Item = (&str, &str)> {
        let pairs = self.node.pairs().iter();
        pairs.filter_map(|(key, value)| Some((key.text()?, value.text()?)))
    }

    /// The `url` of each item under `links`.
    pub(super) fn link_urls(&self) -> impl Iterator<Item = Spanned<&str>> {
        let links = self.node.get(Field::Links.as_str());
        let links = links.map_or(&[][..], Node::items).iter();
        links.filter_map(|link| Spanned::text(link.get("url")?))
    }

    pub fn to_json(&self) -> serde_json::Value {
        self.node.to_json(&TYPED_KEYS)
    }

    /// A field's value; its key if it has no value; the entry's first line if it has no such key.
    pub fn place(&self, field: impl AsRef<str>) -> Place {
        let span = match self.node.pair(field.as_ref()) {
            Some((key, value)) if matches!(value.value, Value::Null) => &key.span,
            Some((_, value)) => &value.span,
            None => &self.node.span,
        };
        self.source.place(span.clone())
    }

    pub fn finding(
        &self,
        check: Check,
        level: Level,
        field: impl AsRef<str>,
        detail: impl Into<String>,
    ) -> Finding {
        let mut finding = Finding::new(check, level, self.name(), detail).at(self.place(field));
        finding.owner = self.owner().map(str::to_owned);
        finding
    }

    pub fn failure(
        &self,
        check: Check,
        field: impl AsRef<str>,
        detail: impl Into<String>,
    ) -> Finding {
        self.finding(check, Level::Failure, field, detail)
    }

    pub fn warning(
        &self,
        check: Check,
        field: impl AsRef<str>,
        detail: impl Into<String>,
    ) -> Finding {
        self.finding(check, Level::Warning, field, detail)
    }
}
