//! An entry that a person has yet to decide on.
//!
//! What discovery can know, such as an id and a location, is filled in. What takes judgement (kind,
//! owner, description) is a list of offers, which is empty unless the person asked for them. With
//! no offer, the field gets a marker that fails the gate.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json};

use crate::backstage::agreement::STILL_LIVE;
use crate::discover::{Candidate, Digesting, Role};
use crate::evidence::digest::Strategy;
use crate::registry::{Field, Status, TODO};

/// Words that somebody already wrote.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Offer {
    pub text: String,
    /// Where, such as `pay/package.json`. Empty for what the person typed.
    pub origin: String,
}

/// The fields that take a person's judgement.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Judgement {
    Kind,
    Owner,
    Description,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct NewEntry {
    pub id: String,
    pub location: String,
    pub boundary_type: String,
    pub confidence: String,
    pub inferred_from: String,
    /// A name for it and the candidates like it, such as "package.json in plugins/".
    pub family: String,
    /// What may help the person, each with a label.
    pub hints: Vec<(String, String)>,
    /// In each of these lists, the first offer is the one that is written.
    pub(super) kinds: Vec<Offer>,
    pub(super) owners: Vec<Offer>,
    pub(super) descriptions: Vec<Offer>,
    pub(super) status: Option<Offer>,
    /// `None` leaves it, and the date of review, for the person to fill in.
    pub(super) provenance: Option<String>,
    pub(super) verified_on: Option<String>,
    /// The locations of what it needs. Those that become entries are put into `depends_on`.
    pub(super) needs: Vec<String>,
    pub(super) depends_on: Vec<String>,
    /// Its strategy, and whatever a catalog says besides.
    pub(super) other_fields: Map<String, Json>,
    /// Its owner in the catalog, whose other spelling comes with it.
    pub(super) catalog_owner: Option<String>,
}

/// One key of an entry, as it is written.
pub(super) struct Line {
    pub key: String,
    pub value: Json,
    pub origin: String,
}

impl Offer {
    pub fn new(text: impl Into<String>, origin: impl Into<String>) -> Self {
        Self {
            text: text.into(),
            origin: origin.into(),
        }
    }
}

impl Judgement {
    pub const ALL: [Self; 3] = [Self::Kind, Self::Owner, Self::Description];

    pub fn field(self) -> Field {
        match self {
            Self::Kind => Field::Kind,
            Self::Owner => Field::Owner,
            Self::Description => Field::Description,
        }
    }

    fn what_to_write(self) -> &'static str {
        match self {
            Self::Kind => {
                "service, library, application, api, data, infrastructure, decision or \
                 documentation"
            }
            Self::Owner => "who answers for it",
            Self::Description => "what it is and does, and why this location is the authority",
        }
    }
}

impl NewEntry {
    pub(super) fn of(candidate: &Candidate) -> Self {
        let inferred_from = &candidate.inferred_from;
        // Packages in different folders, such as `apps/` and `libs/`, are different kinds of thing.
        let family = match candidate.role {
            Role::Package => format!("{inferred_from} in {}", candidate.path.parent().as_folder()),
            _ => inferred_from.clone(),
        };
        Self {
            id: candidate.id.clone(),
            location: candidate.location(),
            boundary_type: candidate.role.boundary_type().to_string(),
            confidence: candidate.confidence.name().to_owned(),
            inferred_from: inferred_from.clone(),
            family,
            needs: candidate
                .depends_on
                .iter()
                .map(ToString::to_string)
                .collect(),
            other_fields: drift_fields(candidate),
            ..Self::default()
        }
    }

    pub fn offers(&self, judgement: Judgement) -> &[Offer] {
        match judgement {
            Judgement::Kind => &self.kinds,
            Judgement::Owner => &self.owners,
            Judgement::Description => &self.descriptions,
        }
    }

    pub(super) fn offers_mut(&mut self, judgement: Judgement) -> &mut Vec<Offer> {
        match judgement {
            Judgement::Kind => &mut self.kinds,
            Judgement::Owner => &mut self.owners,
            Judgement::Description => &mut self.descriptions,
        }
    }

    /// What would be written.
    pub fn answer(&self, judgement: Judgement) -> Option<&str> {
        Some(&self.offers(judgement).first()?.text)
    }

    /// The fields that would get a marker.
    pub fn blanks(&self) -> impl Iterator<Item = Judgement> {
        let all = Judgement::ALL.into_iter();
        all.filter(|&judgement| self.answer(judgement).is_none())
    }

    pub(super) fn offer(&mut self, judgement: Judgement, offer: Offer) {
        let offers = self.offers_mut(judgement);
        if !offer.text.trim().is_empty() && offers.iter().all(|own| own.text != offer.text) {
            offers.push(offer);
        }
    }

    pub(super) fn hint(&mut self, label: &str, words: impl Into<String>) {
        let words = words.into();
        if !words.is_empty() {
            self.hints.push((label.to_owned(), words));
        }
    }

    pub(super) fn set(&mut self, field: Field, value: impl Into<Json>) {
        self.other_fields.insert(field.to_string(), value.into());
    }

    /// As it is written once a person has accepted it.
    pub(super) fn accepted(&self) -> Self {
        let mut entry = self.clone();
        let earlier = entry
            .status
            .replace(Offer::new(Status::Active.as_str(), ""));
        let is_deprecated = earlier.is_some_and(|own| own.text == Status::Superseded.as_str());
        if is_deprecated && entry.other_fields.contains_key(Field::Backstage.as_str()) {
            let tags = entry.other_fields.entry(Field::Tags.as_str());
            if let Json::Array(tags) = tags.or_insert(Json::Array(Vec::new())) {
                tags.push(STILL_LIVE.into());
            }
        }
        entry
    }

    /// In the order in which they are written.
    pub(super) fn lines(&self) -> Vec<Line> {
        let mut lines = vec![
            Line::new(Field::Id, self.id.as_str()),
            self.judged(Judgement::Kind),
            Line::new(Field::BoundaryType, self.boundary_type.as_str()),
            Line::new(Field::Location, self.location.as_str()),
            self.judged(Judgement::Owner),
            self.judged(Judgement::Description),
        ];
        lines.extend(self.record_of_review());
        lines.push(match &self.status {
            Some(offer) => Line::offered(Field::Status, offer),
            None => Line::new(Field::Status, Status::Proposed.as_str()),
        });
        if !self.depends_on.is_empty() {
            lines.push(Line::new(Field::DependsOn, self.depends_on.clone()));
        }
        let others = self.other_fields.iter();
        lines.extend(others.map(|(key, value)| Line::new(key, value.clone())));
        lines
    }

    pub(super) fn to_json(&self) -> Json {
        let lines = self.lines().into_iter();
        lines.map(|line| (line.key, line.value)).collect()
    }

    fn judged(&self, judgement: Judgement) -> Line {
        match self.offers(judgement).first() {
            Some(offer) => Line::offered(judgement.field(), offer),
            None => Line::marker(judgement.field(), judgement.what_to_write()),
        }
    }

    fn record_of_review(&self) -> Vec<Line> {
        const DATE: &str = "the day you checked it, as YYYY-MM-DD (or delete this line)";
        let Some(provenance) = &self.provenance else {
            return vec![
                Line::marker(Field::LastVerified, DATE),
                Line::new(Field::AddedBy, "sot bootstrap"),
                Line::marker(Field::ProvenanceNote, "how you know (or delete this line)"),
            ];
        };
        let date = self.verified_on.as_deref();
        let mut lines = Vec::from_iter(date.map(|date| Line::new(Field::LastVerified, date)));
        lines.push(Line::new(Field::ProvenanceNote, provenance.as_str()));
        lines
    }
}

impl Line {
    fn new(key: impl AsRef<str>, value: impl Into<Json>) -> Self {
        Self {
            key: key.as_ref().to_owned(),
            value: value.into(),
            origin: String::new(),
        }
    }

    fn offered(field: Field, offer: &Offer) -> Self {
        Self {
            origin: offer.origin.clone(),
            ..Self::new(field, offer.text.as_str())
        }
    }

    fn marker(field: Field, what_to_write: &str) -> Self {
        Self::new(field, format!("{TODO}: {what_to_write}"))
    }
}

fn drift_fields(candidate: &Candidate) -> Map<String, Json> {
    let Digesting {
        interface,
        ignores_additions,
    } = &candidate.digesting;
    let mut fields = Map::new();
    let strategy = Field::DriftStrategy.to_string();
    if !interface.is_empty() {
        fields.insert(strategy, Strategy::Interface.name().into());
        // It is spelt out, since the default depends on a kind that a person has yet to choose.
        let kinds = interface.iter().map(|kind| kind.name());
        fields.insert(Field::Interface.to_string(), kinds.collect());
    } else if candidate.role == Role::Versions {
        // Bots raise versions every day, and nobody would confirm each one.
        fields.insert(strategy, Strategy::Temporal.name().into());
    } else if !candidate.is_file && !candidate.role.is_exact() {
        // Under the default strategy, a folder of code would drift with every commit.
        fields.insert(strategy, Strategy::Outline.name().into());
    }
    if *ignores_additions {
        fields.insert(Field::IgnoreAdditions.to_string(), true.into());
    }
    fields
}
