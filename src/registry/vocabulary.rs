//! The words of the registry format: its keys, and the values that come from a fixed list.
//!
//! The schema defines the format. These enums let the code name its words without a string that
//! could be misspelt, and a test holds the two together.

use std::fmt;

/// Declares an enum whose variants are each spelt as one word in a registry.
macro_rules! words {
    ($(#[$doc:meta])* $name:ident { $($variant:ident = $word:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $name { $($variant,)* }

        #[allow(dead_code, reason = "not every list is both read and walked")]
        impl $name {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            pub fn parse(word: &str) -> Option<Self> {
                match word {
                    $($word => Some(Self::$variant),)*
                    _ => None,
                }
            }

            pub const fn as_str(self) -> &'static str {
                match self { $(Self::$variant => $word,)* }
            }
        }

        impl AsRef<str> for $name {
            fn as_ref(&self) -> &str {
                self.as_str()
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
                out.write_str(self.as_str())
            }
        }
    };
}

words! {
    /// A key of an entry.
    Field {
        Id = "id",
        Kind = "kind",
        BoundaryType = "boundary_type",
        Location = "sot_location",
        Owner = "owner",
        Description = "description",
        Status = "status",
        LastVerified = "last_verified",
        DriftStrategy = "drift_strategy",
        Interface = "interface",
        IgnoreAdditions = "ignore_additions",
        DriftCheck = "drift_check",
        Watch = "watch",
        ReviewDays = "review_days",
        DependsOn = "depends_on",
        DerivedFrom = "derived_from",
        SupersededBy = "superseded_by",
        Tags = "tags",
        Backstage = "backstage",
        Severity = "severity",
        AddedBy = "added_by",
        ProvenanceNote = "provenance_note",
        SourceRepo = "source_repo",
        DocsUrl = "docs_url",
        ApiSpec = "api_spec",
        CiUrl = "ci_url",
        RunbookUrl = "runbook_url",
        DashboardUrl = "dashboard_url",
        AdrDir = "adr_dir",
        Links = "links",
    }
}

words! {
    /// A key at the top level of a registry.
    Setting {
        SchemaVersion = "schema_version",
        Entries = "entries",
        Exclude = "exclude",
        Docowners = "docowners",
        ExpectedCount = "expected_count",
        Dismissed = "dismissed",
        Owners = "owners",
        Imports = "imports",
        Severity = "severity",
    }
}

words! {
    /// What the registered part is.
    Kind {
        Service = "service",
        Library = "library",
        Application = "application",
        Api = "api",
        Data = "data",
        Infrastructure = "infrastructure",
        Decision = "decision",
        Documentation = "documentation",
    }
}

words! {
    /// What marks the part off from the rest of the project.
    BoundaryType {
        Path = "path",
        Component = "component",
        Concern = "concern",
    }
}

words! {
    /// Where an entry is in its life.
    Status {
        Proposed = "proposed",
        Active = "active",
        Superseded = "superseded",
    }
}

words! {
    /// How one entry refers to another. Each is spelt as the key that holds the other's id.
    Relation {
        DependsOn = "depends_on",
        DerivedFrom = "derived_from",
        SupersededBy = "superseded_by",
    }
}

/// The keys whose values are numbers, or true or false. Every other scalar is text, whatever it
/// looks like.
pub(super) const TYPED_KEYS: [&str; 3] = [
    Field::ReviewDays.as_str(),
    Field::IgnoreAdditions.as_str(),
    Setting::ExpectedCount.as_str(),
];

#[cfg(test)]
mod tests {
    use serde_json::Value as Json;

    use super::*;
    use crate::registry::SCHEMA;

    fn spelt<T: AsRef<str>>(words: &[T]) -> Vec<&str> {
        words.iter().map(T::as_ref).collect()
    }

    fn keys(rules: &Json) -> Vec<&str> {
        let properties = rules["properties"].as_object().unwrap();
        properties.keys().map(String::as_str).collect()
    }

    fn choices(rules: &Json) -> Vec<&str> {
        let words = rules["enum"].as_array().unwrap();
        words.iter().filter_map(Json::as_str).collect()
    }

    #[test]
    fn the_enums_spell_what_the_schema_does() {
        let schema: Json = serde_json::from_str(SCHEMA).unwrap();
        let entry = &schema["$defs"]["entry"];
        let fields = &entry["properties"];
        assert_eq!(spelt(Setting::ALL), keys(&schema));
        assert_eq!(spelt(Field::ALL), keys(entry));
        assert_eq!(spelt(Kind::ALL), choices(&fields["kind"]));
        assert_eq!(spelt(BoundaryType::ALL), choices(&fields["boundary_type"]));
        assert_eq!(spelt(Status::ALL), choices(&fields["status"]));
        for relation in spelt(Relation::ALL) {
            assert!(Field::parse(relation).is_some(), "{relation}");
        }
    }
}
