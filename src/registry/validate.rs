//! Holds a registry to its schema, and says each breach in words that its author can act on.
//!
//! The validator speaks of JSON pointers and schema keywords. This turns each of its errors into a
//! finding at a place in the YAML: S4 for a word outside its vocabulary, S1 for everything else.

use jsonschema::ValidationError;
use jsonschema::error::ValidationErrorKind;
use rayon::prelude::*;
use serde_json::{Map, Value as Json};

use super::schema::{Rules, VALIDATOR};
use super::vocabulary::TYPED_KEYS;
use super::{Entry, Field, Registry, Setting, TODO};
use crate::core::check::Check;
use crate::core::finding::{Finding, FindingKind, WHOLE_REGISTRY};
use crate::core::source::Source;
use crate::core::wording::did_you_mean;
use crate::syntax::yaml::{Node, Value};

const MAX_VIOLATIONS: usize = 10_000;

impl Registry {
    /// Every breach of the schema: those of the settings, then those of each entry.
    pub fn violations(&self) -> Vec<Finding> {
        let mut findings = Vec::new();
        if self.exists() {
            findings = Part::Settings(self).violations();
        }
        // One entry at a time, so that a huge registry is never held as JSON as well.
        let invalid: Vec<&Entry> = self
            .entries
            .par_iter()
            .chain(&self.strays)
            .filter(|entry| !VALIDATOR.is_valid(&Part::Entry(entry).document()))
            .collect();
        for entry in invalid {
            if findings.len() >= MAX_VIOLATIONS {
                break;
            }
            findings.extend(Part::Entry(entry).violations());
        }
        if findings.len() >= MAX_VIOLATIONS {
            let detail = "only the first 10,000 breaches of the format are listed";
            let finding = Finding::failure(Check::S1, WHOLE_REGISTRY, detail)
                .at(self.key_place(Setting::Entries))
                .help("correct those, and run again");
            findings.push(finding);
        }
        findings
    }
}

/// What is validated in one go.
#[derive(Clone, Copy)]
enum Part<'a> {
    Settings(&'a Registry),
    Entry(&'a Entry),
}

impl<'a> Part<'a> {
    /// The part as a whole registry, which is what the schema describes.
    fn document(self) -> Json {
        match self {
            Self::Settings(registry) => registry.top.to_json(&TYPED_KEYS),
            Self::Entry(entry) => {
                let mut document = Map::new();
                let entries = Json::Array(vec![entry.to_json()]);
                document.insert(Setting::SchemaVersion.as_str().into(), "1.1".into());
                document.insert(Setting::Entries.as_str().into(), entries);
                Json::Object(document)
            }
        }
    }

    fn violations(self) -> Vec<Finding> {
        let document = self.document();
        let mut findings: Vec<Finding> = VALIDATOR
            .iter_errors(&document)
            .flat_map(|error| self.locate(&error).explain(&error))
            .take(MAX_VIOLATIONS)
            .collect();
        findings.sort_by_key(|finding| {
            let place = finding.place.as_ref()?;
            Some((place.line, place.column))
        });
        findings
    }

    /// Follows the error's JSON pointer through the YAML and the schema side by side.
    fn locate(self, error: &ValidationError<'_>) -> Breach<'a> {
        let pointer = error.instance_path().to_string();
        let (mut breach, pointer) = match self {
            Self::Settings(registry) => (
                Breach::at_root(self, &registry.top, Rules::of_registry()),
                pointer.as_str(),
            ),
            Self::Entry(entry) => (
                Breach::at_root(self, &entry.node, Rules::of_entry()),
                pointer.strip_prefix("/entries/0").unwrap_or(""),
            ),
        };
        for step in pointer.split('/').skip(1) {
            // RFC 6901 escapes `/` and `~` in a key.
            breach.descend(&step.replace("~1", "/").replace("~0", "~"));
        }
        breach
    }

    fn source(self) -> &'a Source {
        match self {
            Self::Settings(registry) => &registry.source,
            Self::Entry(entry) => &entry.source,
        }
    }
}

/// The value that one error of the validator is about.
struct Breach<'a> {
    part: Part<'a>,
    /// The nearest key above the value. `None` if the value is the part itself.
    key: Option<&'a Node>,
    value: &'a Node,
    is_list_item: bool,
    rules: Rules,
}

impl<'a> Breach<'a> {
    fn at_root(part: Part<'a>, value: &'a Node, rules: Rules) -> Self {
        Self {
            part,
            key: None,
            value,
            is_list_item: matches!(part, Part::Entry(_)),
            rules,
        }
    }

    fn descend(&mut self, step: &str) {
        self.rules = self.rules.below(step);
        if let Some((key, value)) = self.value.pair(step) {
            self.key = Some(key);
            self.value = value;
            self.is_list_item = false;
        } else if let Ok(index) = step.parse::<usize>()
            && let Some(item) = self.value.items().get(index)
        {
            self.value = item;
            self.is_list_item = true;
        }
    }

    fn explain(&self, error: &ValidationError<'_>) -> Vec<Finding> {
        use ValidationErrorKind::{AdditionalProperties, Enum, PropertyNames, Required, Type};

        if let (Some(key), Value::Null) = (self.key, &self.value.value) {
            return vec![self.no_value(key)];
        }
        let finding = match (error.kind(), self.value.text()) {
            (AdditionalProperties { unexpected }, _) => {
                let names = unexpected.iter().take(MAX_VIOLATIONS);
                return names.map(|name| self.unknown_key(name)).collect();
            }
            (Required { property }, _) => self.missing_key(property.as_str().unwrap_or("")),
            // Only `severity` limits its keys in this way.
            (PropertyNames { error }, _) => {
                self.unknown_check(error.instance().as_str().unwrap_or(""))
            }
            (Enum { .. }, Some(word)) => self.outside_vocabulary(word),
            (Enum { .. } | Type { .. }, _) => self.wrong_type(),
            _ => self.out_of_range(error),
        };
        vec![finding]
    }

    fn no_value(&self, key: &Node) -> Finding {
        let detail = format!("Field '{}' has no value", self.field());
        let help = format!("fill it in. {}", self.rules.description());
        self.failure(Check::S1, key, detail).help(help)
    }

    fn missing_key(&self, name: &str) -> Finding {
        let detail = format!("Field '{name}' is required, but missing");
        let help = format!("add `{name}:`. {}", self.rules.below(name).description());
        self.failure(Check::S1, self.value, detail).help(help)
    }

    fn unknown_key(&self, name: &str) -> Finding {
        let detail = format!("Field '{name}' is unknown");
        let help = did_you_mean(name, self.rules.keys())
            .unwrap_or_else(|| "remove it; `sot schema` lists every key".into());
        self.failure(Check::S1, self.key_named(name), detail)
            .help(help)
    }

    fn unknown_check(&self, name: &str) -> Finding {
        let detail = format!("`{name}` is not a check");
        let help = did_you_mean(name, self.rules.keys())
            .unwrap_or_else(|| "use a check's name, such as `K1` or `doc-drift`".into());
        self.failure(Check::S4, self.key_named(name), detail)
            .help(help)
    }

    fn outside_vocabulary(&self, word: &str) -> Finding {
        const CHOOSE: &str = "choose one of those";
        let field = self.field();
        let vocabulary = self.rules.vocabulary();
        let allowed = vocabulary.join(", ");
        if word.contains(TODO) {
            let detail = format!("Field '{field}' is not filled in; it must be one of: {allowed}");
            let finding = self.failure(Check::S4, self.value, detail);
            return finding.kind(FindingKind::Todo).help(CHOOSE);
        }
        let detail = format!("Field '{field}' is `{word}`, which is not one of: {allowed}");
        let completed = vocabulary.iter().find(|known| known.starts_with(word));
        let help = did_you_mean(completed.unwrap_or(&word), vocabulary.iter().copied());
        let help = help.unwrap_or_else(|| CHOOSE.into());
        self.failure(Check::S4, self.value, detail).help(help)
    }

    fn wrong_type(&self) -> Finding {
        let (wanted, help) = match self.rules.json_type() {
            Some("array") => ("a list", "write it in brackets, as `[\"a\", \"b\"]`"),
            Some("object") => ("a mapping", "write it as `key: value` lines"),
            Some("boolean") => ("true or false", "write `true` or `false`"),
            Some("integer") => ("a whole number", "write digits alone"),
            _ => (
                "text",
                "write one value, in quotes if it starts with `[` or `{` or holds `: `",
            ),
        };
        let what = if self.is_list_item {
            "An item of"
        } else {
            "Field"
        };
        let detail = format!("{what} '{}' must be {wanted}", self.field());
        self.failure(Check::S1, self.value, detail).help(help)
    }

    fn out_of_range(&self, error: &ValidationError<'_>) -> Finding {
        let detail = format!("Field '{}' is out of range: {error}", self.field());
        self.failure(Check::S1, self.value, detail)
            .help(self.rules.description())
    }

    /// The name of the key that the value stands under. An entry stands under `entries`.
    fn field(&self) -> &str {
        let name = self.key.and_then(Node::text);
        name.unwrap_or(Setting::Entries.as_str())
    }

    /// A key of the value, which is a mapping. For a key that is no text, the mapping itself.
    fn key_named(&self, name: &str) -> &Node {
        self.value.pair(name).map_or(self.value, |(key, _)| key)
    }

    fn failure(&self, check: Check, at: &Node, detail: String) -> Finding {
        let finding = match self.part {
            Part::Settings(_) => Finding::failure(check, WHOLE_REGISTRY, detail),
            Part::Entry(entry) => entry.failure(check, Field::Id, detail),
        };
        finding.at(self.part.source().place(at.span.clone()))
    }
}
