//! API contracts, recognised by what is in them rather than by what they are called.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value as Json;

use super::candidate::{Candidate, Role};
use super::reader::Reader;
use super::walk::Folder;
use crate::core::wording::is_one_of;
use crate::repo::snapshot::File;
use crate::syntax::yaml;

const EXTENSIONS: &str = "yaml yml json proto graphql graphqls gql";
const PROTO_ROOTS: &str = "proto protos protobuf protobufs idl";
/// With more contracts than this side by side, their folder is proposed instead.
const MAX_SINGLE_FILES: usize = 5;
const FIRST_LOOK_BYTES: u64 = 8192;
const SECOND_LOOK_BYTES: u64 = 32 << 20;
const MAX_TOP_LEVEL_KEYS: usize = 64;
/// Generators that sort keys put the version last, and one of these first.
const EARLY_KEYS: [&str; 5] = [
    "\"components\"",
    "\"basePath\"",
    "\"consumes\"",
    "basePath:",
    "\ncomponents:",
];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Format {
    AsyncApi,
    GraphQl,
    JsonSchema,
    OpenApi,
    Protobuf,
}

impl Format {
    pub fn signal(self) -> &'static str {
        match self {
            Self::AsyncApi => "asyncapi",
            Self::GraphQl => "graphql",
            Self::JsonSchema => "json_schema",
            Self::OpenApi => "openapi",
            Self::Protobuf => "protobuf",
        }
    }
}

pub(super) fn detect(folder: &Folder<'_>) -> Vec<Candidate> {
    let mut found = Vec::new();
    if is_proto_root(folder) {
        let signal = Format::Protobuf.signal();
        found.push(Candidate::declared(&folder.path, Role::Contract, signal));
    }
    let mut by_format: BTreeMap<Format, Vec<&File>> = BTreeMap::new();
    for file in folder.with_extension(EXTENSIONS) {
        if let Some(format) = format_of(folder, file) {
            by_format.entry(format).or_default().push(file);
        }
    }
    for (format, files) in by_format {
        let signal = format.signal();
        if are_one_set(folder, format, files.len()) {
            found.push(Candidate::declared(&folder.path, Role::Contract, signal));
            continue;
        }
        for file in files {
            found.push(Candidate::declared_file(&file.path, Role::Contract, signal));
        }
    }
    found
}

/// Gives each contract that is one file the description that it has of itself.
pub(super) fn describe(found: &mut [Candidate], reader: &Reader<'_>) {
    for candidate in found {
        if candidate.role == Role::Contract
            && candidate.hidden.is_none()
            && let Some(file) = reader.scope.snapshot.file(&candidate.path)
        {
            let info = Info::of(file, reader);
            let description = info.summary.or(info.description).or(info.title);
            // The first paragraph says what it is. The rest is a manual.
            let first = description
                .as_deref()
                .and_then(|all| all.trim().split("\n\n").next());
            candidate.description = first.filter(|text| !text.is_empty()).map(str::to_owned);
        }
    }
}

/// What a contract says of itself: under `info`, or at the top of a JSON Schema.
#[derive(Default, Deserialize)]
pub(super) struct Info {
    pub title: Option<String>,
    summary: Option<String>,
    description: Option<String>,
    info: Option<Box<Info>>,
}

impl Info {
    pub fn of(file: &File, reader: &Reader<'_>) -> Self {
        let text = reader.start_of(file, SECOND_LOOK_BYTES);
        let mut top: Self = match file.path.extension() {
            "json" => serde_json::from_str(&text).unwrap_or_default(),
            "yaml" | "yml" => Self::of_yaml(&text).unwrap_or_default(),
            _ => Self::default(),
        };
        top.info.take().map_or(top, |info| *info)
    }

    /// Only these keys are parsed, since the rest of the file may be huge.
    fn of_yaml(text: &str) -> Option<Self> {
        let mut wanted = String::new();
        let mut is_wanted = false;
        for line in text.split_inclusive('\n') {
            if !line.starts_with(char::is_whitespace) {
                let key = line.split(':').next().unwrap_or("");
                is_wanted = is_one_of("info title description", key);
            }
            if is_wanted {
                wanted.push_str(line);
            }
        }
        serde_json::from_value(yaml::parse(&wanted).root?.to_json(&[])).ok()
    }
}

fn is_proto_root(folder: &Folder<'_>) -> bool {
    (folder.has_any("buf.yaml") || is_one_of(PROTO_ROOTS, folder.path.name()))
        && !folder.path.is_root()
        && folder.all.iter().any(|file| file.path.ends_with(".proto"))
}

/// Whether `count` contracts of one format are better proposed as their folder.
fn are_one_set(folder: &Folder<'_>, format: Format, count: usize) -> bool {
    // One such file is a whole API. The other formats usually come in sets.
    let stands_alone = matches!(format, Format::OpenApi | Format::AsyncApi);
    let fills_folder = count > 1 && count * 4 >= folder.files.len();
    !folder.path.is_root() && (count > MAX_SINGLE_FILES || (fills_folder && !stands_alone))
}

fn format_of(folder: &Folder<'_>, file: &File) -> Option<Format> {
    let (format, line_starts): (Format, &[&str]) = match file.path.extension() {
        // Messages that only the program itself reads are no contract.
        "proto" if file.path.segments().any(|name| name == "internal") => {
            (Format::Protobuf, &["service "])
        }
        "proto" => (
            Format::Protobuf,
            &["syntax", "edition", "message ", "service ", "enum "],
        ),
        // Files of queries use a schema; only definitions are one.
        "graphql" | "graphqls" | "gql" => (
            Format::GraphQl,
            &["type ", "schema ", "schema{", "extend type "],
        ),
        _ => return format_of_data(folder, file),
    };
    let text = folder.text(file);
    let mut lines = text.lines();
    lines
        .any(|line| line_starts.iter().any(|start| line.starts_with(start)))
        .then_some(format)
}

fn format_of_data(folder: &Folder<'_>, file: &File) -> Option<Format> {
    if !deserves_second_look(file, &folder.start_of(file, FIRST_LOOK_BYTES)) {
        return None;
    }
    let text = folder.start_of(file, SECOND_LOOK_BYTES);
    let marks = if file.path.extension() == "json" {
        // What does not parse is no contract.
        serde_json::from_str(&text).ok()?
    } else {
        Marks::of_yaml(&text)
    };
    marks.format()
}

fn deserves_second_look(file: &File, start: &str) -> bool {
    let path = file.path.to_lowercase();
    let names_a_format = ["openapi", "swagger", "asyncapi"]
        .iter()
        .any(|word| path.contains(word) || start.contains(word));
    names_a_format
        || start.contains("json-schema.org")
        || start.starts_with("components:")
        || EARLY_KEYS.iter().any(|key| start.contains(key))
}

/// The top-level keys that tell a format. The rest of a file, which may be huge, is never built.
#[derive(Default, Deserialize)]
struct Marks {
    openapi: Option<String>,
    /// Often written as a number.
    swagger: Option<Json>,
    asyncapi: Option<String>,
    #[serde(rename = "$schema")]
    schema: Option<String>,
}

impl Marks {
    fn of_yaml(text: &str) -> Self {
        let mut marks = Self::default();
        let top_level = text
            .lines()
            .filter(|line| !line.starts_with([' ', '\t', '#', '-']) && line.contains(": "));
        for line in top_level.take(MAX_TOP_LEVEL_KEYS) {
            let Some(pair) = yaml::parse(line).root else {
                continue;
            };
            marks = Self {
                openapi: marks.openapi.or(pair.text_of("openapi").map(String::from)),
                swagger: marks.swagger.or(pair.text_of("swagger").map(Json::from)),
                asyncapi: marks
                    .asyncapi
                    .or(pair.text_of("asyncapi").map(String::from)),
                schema: marks.schema.or(pair.text_of("$schema").map(String::from)),
            };
        }
        marks
    }

    fn format(self) -> Option<Format> {
        let is_swagger = self
            .swagger
            .is_some_and(|version| version.is_number() || is_version(version.as_str()));
        if is_swagger || is_version(self.openapi.as_deref()) {
            Some(Format::OpenApi)
        } else if is_version(self.asyncapi.as_deref()) {
            Some(Format::AsyncApi)
        } else {
            self.schema?
                .contains("json-schema.org")
                .then_some(Format::JsonSchema)
        }
    }
}

fn is_version(text: Option<&str>) -> bool {
    text.is_some_and(|text| text.starts_with(|first: char| first.is_ascii_digit()))
}
