//! Cuts an answer that a host would refuse into pages.
//!
//! It works on the JSON alone, so every tool is bounded without knowing it. Each page has the shape
//! of the whole answer. Small members, such as counts and verdicts, stand on every page, and long
//! lists and texts are dealt out among the pages, which say what part of each they hold.
//!
//! The server keeps nothing between calls: it works the answer out again, and picks the page.

use serde::Serialize;
use serde_json::{Map, Value as Json};

use crate::core::error::{Error, ErrorCode, Result};
use crate::core::hash::Hash;
use crate::output::json;
use crate::repo::env;

/// An answer is sent twice, as text and as structured content. Even at two bytes to a token, both
/// together stay below the 25,000 tokens at which hosts refuse it.
const DEFAULT_MAX_BYTES: usize = 20_000;
const LOWEST_MAX_BYTES: usize = 8_000;
/// For `Paging`, less its cuts.
const PAGING_BYTES: usize = 600;
/// For one `Cut`, less its pointer.
const CUT_BYTES: usize = 100;
/// A list or object that is left less room than this, or has a longer key or pointer than
/// `MAX_NAME_BYTES`, is dealt out as JSON text. So there is always room to make progress.
const MIN_ROOM: usize = 3_000;
const MAX_NAME_BYTES: usize = 200;
/// An object with more members is a table, such as one keyed by id, rather than a record.
const MAX_FIELDS: usize = 40;
/// Any number fits in this, so none is ever left off a page.
const ALWAYS_REPEATED_BYTES: usize = 32;
const FINGERPRINT_LENGTH: usize = 12;

const NOTE: &str = "This answer was too long, and was cut into pages. Each list or text named in \
    `cut` is here only in part, even if it looks empty. Counts and verdicts are of the whole.";
const NEXT_STEP: &str = "For the next page, repeat the call with `cursor` set to `next_cursor`. \
    Or ask a narrower question.";

#[derive(Serialize)]
struct Paging {
    page: usize,
    pages: usize,
    next_cursor: Option<String>,
    note: String,
    cut: Vec<Cut>,
}

/// The part of one list, table or text that a page holds.
#[derive(Clone, Serialize)]
struct Cut {
    /// A JSON pointer into the whole answer.
    at: String,
    unit: Unit,
    from: usize,
    shown: usize,
    total: usize,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
enum Unit {
    Items,
    Keys,
    Characters,
    CharactersOfJson,
}

/// What one page holds of a value.
struct Piece {
    value: Json,
    cuts: Vec<Cut>,
}

pub fn max_bytes() -> usize {
    let chosen = env::number("MCP_MAX_BYTES").map(|bytes| bytes as usize);
    chosen.unwrap_or(DEFAULT_MAX_BYTES).max(LOWEST_MAX_BYTES)
}

/// The page that `cursor` names, or the first. An answer that fits is returned as it is.
pub fn page(answer: Json, cursor: Option<&str>, max_bytes: usize) -> Result<Json> {
    if size(&answer) <= max_bytes {
        return match cursor {
            None => Ok(answer),
            Some(_) => Err(stale_cursor()),
        };
    }
    let pieces = split(&answer, "", max_bytes - PAGING_BYTES);
    let pages = pieces.len();
    let fingerprint = fingerprint(&answer, &pieces);
    let cursor_of = |number: usize| format!("{number}-{fingerprint}");
    let number = match cursor {
        None => 1,
        Some(cursor) => (1..=pages)
            .find(|number| cursor_of(*number) == cursor)
            .ok_or_else(stale_cursor)?,
    };
    let Piece { value, cuts } = pieces
        .into_iter()
        .nth(number - 1)
        .ok_or_else(stale_cursor)?;
    let next_cursor = (number < pages).then(|| cursor_of(number + 1));
    let note = match next_cursor {
        Some(_) => format!("{NOTE} {NEXT_STEP}"),
        None => format!("{NOTE} This page is the last."),
    };
    let paging = Paging {
        page: number,
        pages,
        next_cursor,
        note,
        cut: cuts,
    };
    // It comes first, so that it is read before what it qualifies.
    let mut page = Map::from_iter([("paging".to_owned(), json::value(&paging)?)]);
    if let Json::Object(members) = value {
        page.extend(members);
    }
    Ok(page.into())
}

fn stale_cursor() -> Error {
    Error::new(
        ErrorCode::Usage,
        "the cursor is not of this answer: the project or the arguments have changed since",
        "call again without `cursor`",
    )
}

/// Covers only what is dealt out. What every page repeats may change, as a timestamp does.
fn fingerprint(answer: &Json, pieces: &[Piece]) -> String {
    let mut dealt_out = pieces.len().to_string();
    for cut in pieces.iter().take(1).flat_map(|first| &first.cuts) {
        dealt_out.extend(answer.pointer(&cut.at).map(Json::to_string));
    }
    format!("{:.FINGERPRINT_LENGTH$}", Hash::of(dealt_out))
}

fn size(value: &Json) -> usize {
    value.to_string().len()
}

fn text_size(text: &str) -> usize {
    size(&text.into())
}

fn cut_size(at: &str) -> usize {
    CUT_BYTES + text_size(at)
}

fn pointer(parent: &str, key: &str) -> String {
    format!("{parent}/{}", key.replace('~', "~0").replace('/', "~1"))
}

/// Pieces that each fit in `room` bytes, together with their cuts. `at` is where `value` is.
fn split(value: &Json, at: &str, room: usize) -> Vec<Piece> {
    match value {
        Json::String(text) => split_text(text, Unit::Characters, at, room),
        Json::Array(items) if has_room(at, room) => {
            let members = items.iter().map(|item| (None, item));
            split_collection(&members.collect::<Vec<_>>(), Unit::Items, at, room)
        }
        Json::Object(object) if has_room(at, room) && has_short_keys(object) => {
            split_record(object, at, room).unwrap_or_else(|| {
                let members = object.iter().map(|(key, value)| (Some(key), value));
                split_collection(&members.collect::<Vec<_>>(), Unit::Keys, at, room)
            })
        }
        _ => split_text(&value.to_string(), Unit::CharactersOfJson, at, room),
    }
}

fn has_room(at: &str, room: usize) -> bool {
    room >= MIN_ROOM && text_size(at) <= MAX_NAME_BYTES
}

fn has_short_keys(object: &Map<String, Json>) -> bool {
    object.keys().all(|key| text_size(key) <= MAX_NAME_BYTES)
}

fn split_text(text: &str, unit: Unit, at: &str, room: usize) -> Vec<Piece> {
    let total = text.chars().count();
    let mut pieces = Vec::new();
    let mut from = 0;
    let mut rest = text;
    while !rest.is_empty() {
        let start = start_that_fits(rest, room.saturating_sub(cut_size(at)));
        let shown = start.chars().count();
        pieces.push(Piece {
            value: start.into(),
            cuts: vec![Cut::new(at, unit, from, shown, total)],
        });
        from += shown;
        rest = &rest[start.len()..];
    }
    pieces
}

/// At least one character. It ends with a whole line, unless that wastes half of the room.
fn start_that_fits(text: &str, room: usize) -> &str {
    let mut used = "\"\"".len();
    for (end, character) in text.char_indices() {
        used += match character {
            '"' | '\\' | '\n' | '\r' | '\t' => 2,
            '\0'..' ' => r"\u0000".len(),
            _ => character.len_utf8(),
        };
        if used > room && end > 0 {
            return match text[..end].rfind('\n') {
                Some(line_end) if line_end > end / 2 => &text[..=line_end],
                _ => &text[..end],
            };
        }
    }
    text
}

/// An item of a list, or a member of a table with its key.
type Member<'a> = (Option<&'a String>, &'a Json);

/// As many whole members to a piece as fit. One that is too large alone is split in its turn.
fn split_collection(members: &[Member<'_>], unit: Unit, at: &str, room: usize) -> Vec<Piece> {
    let room = room - cut_size(at) - "[]".len();
    let mut pieces = Vec::new();
    let mut from = 0;
    while let Some(&(key, value)) = members.get(from) {
        let shown = count_that_fit(&members[from..], room);
        if shown > 0 {
            pieces.push(Piece {
                value: collect(&members[from..from + shown], unit),
                cuts: vec![Cut::new(at, unit, from, shown, members.len())],
            });
            from += shown;
            continue;
        }
        let name = key.cloned().unwrap_or_else(|| from.to_string());
        for mut piece in split(value, &pointer(at, &name), room - key_size(key)) {
            piece.value = collect(&[(key, &piece.value)], unit);
            let cut = Cut::new(at, unit, from, 1, members.len());
            piece.cuts.insert(0, cut);
            pieces.push(piece);
        }
        from += 1;
    }
    pieces
}

fn count_that_fit(members: &[Member<'_>], room: usize) -> usize {
    let mut used = 0;
    let fitting = members.iter().take_while(|(key, value)| {
        used += key_size(*key) + size(value);
        used <= room
    });
    fitting.count()
}

/// With the colon and the comma.
fn key_size(key: Option<&String>) -> usize {
    key.map_or(0, |key| text_size(key)) + ":,".len()
}

fn collect(members: &[Member<'_>], unit: Unit) -> Json {
    let values = members.iter().map(|(_, value)| (*value).clone());
    match unit {
        Unit::Keys => {
            let keys = members.iter().filter_map(|(key, _)| key.cloned());
            Json::Object(keys.zip(values).collect())
        }
        _ => values.collect(),
    }
}

/// Every piece has every field. The large ones take turns, and are empty in the other pieces.
/// `None` if what would be repeated leaves them too little room.
fn split_record(fields: &Map<String, Json>, at: &str, room: usize) -> Option<Vec<Piece>> {
    if fields.len() > MAX_FIELDS {
        return None;
    }
    let large = large_fields(fields, room / 4);
    let mut repeated = Map::new();
    let mut left_out = Vec::new();
    for (key, value) in fields {
        if large.contains(&key) {
            let (empty, cut) = none_of(value, &pointer(at, key));
            repeated.insert(key.clone(), empty);
            left_out.push((key, cut));
        } else {
            repeated.insert(key.clone(), value.clone());
        }
    }
    let repeated = Json::Object(repeated);
    let cut_bytes: usize = left_out.iter().map(|(_, cut)| cut_size(&cut.at)).sum();
    let used = size(&repeated) + cut_bytes;
    if large.is_empty() || used > room / 2 {
        return None;
    }
    let mut pieces = Vec::new();
    for (key, cut) in &left_out {
        for Piece { value, mut cuts } in split(&fields[*key], &cut.at, room - used) {
            let others = left_out.iter().filter(|(other, _)| other != key);
            cuts.extend(others.map(|(_, cut)| cut.clone()));
            let mut record = repeated.clone();
            record[*key] = value;
            pieces.push(Piece {
                value: record,
                cuts,
            });
        }
    }
    Some(pieces)
}

/// Those that are left when the smallest have filled `room`.
fn large_fields(fields: &Map<String, Json>, room: usize) -> Vec<&String> {
    let sizes = fields.iter().map(|(key, value)| (size(value), key));
    let mut sizes: Vec<_> = sizes.collect();
    sizes.sort_unstable();
    let mut used = 0;
    let large = sizes.into_iter().skip_while(|(bytes, _)| {
        used += bytes;
        used <= room || *bytes <= ALWAYS_REPEATED_BYTES
    });
    large.map(|(_, key)| key).collect()
}

/// What stands for a value on a page that holds nothing of it.
fn none_of(value: &Json, at: &str) -> (Json, Cut) {
    let (empty, unit, total) = match value {
        Json::Array(items) => (Json::Array(Vec::new()), Unit::Items, items.len()),
        Json::Object(members) => (Json::Object(Map::new()), Unit::Keys, members.len()),
        _ => {
            let text = value.as_str().unwrap_or_default();
            ("".into(), Unit::Characters, text.chars().count())
        }
    };
    (empty, Cut::new(at, unit, 0, 0, total))
}

impl Cut {
    fn new(at: &str, unit: Unit, from: usize, shown: usize, total: usize) -> Self {
        Self {
            at: at.to_owned(),
            unit,
            from,
            shown,
            total,
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;

    fn all_pages(answer: &Json) -> Vec<Json> {
        let mut pages = Vec::new();
        let mut cursor = None;
        loop {
            let next = page(answer.clone(), cursor.as_deref(), LOWEST_MAX_BYTES).unwrap();
            cursor = next["paging"]["next_cursor"].as_str().map(str::to_owned);
            pages.push(next);
            if cursor.is_none() {
                return pages;
            }
        }
    }

    /// `#` stands only in texts, and never in a key.
    fn marks(value: &Json) -> usize {
        value.to_string().matches('#').count()
    }

    fn any_json() -> impl Strategy<Value = Json> {
        let text = ("[#a\"\\\\\n\u{1}é語]{0,6}", 0..700_usize);
        let leaf = prop_oneof![
            any::<i64>().prop_map(Json::from),
            text.prop_map(|(text, times)| text.repeat(times).into()),
        ];
        leaf.prop_recursive(6, 40, 5, |inner| {
            let key = prop_oneof![9 => "[a-z/~]{1,8}", 1 => "[k/]{150,300}"];
            prop_oneof![
                prop::collection::vec(inner.clone(), 0..6).prop_map(Json::from),
                prop::collection::vec((key, inner), 0..6).prop_map(Json::from_iter),
            ]
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(64))]
        #[test]
        fn any_answer_fits_and_loses_nothing(body in any_json()) {
            let answer = json!({ "count": 7, "body": body });
            let pages = all_pages(&answer);
            for page in &pages {
                prop_assert!(size(page) <= LOWEST_MAX_BYTES);
                prop_assert_eq!(&page["count"], 7);
            }
            prop_assert!(pages.iter().map(marks).sum::<usize>() >= marks(&answer));
        }
    }

    #[test]
    fn a_table_is_dealt_out_by_its_keys() {
        let table: Map<_, _> = (0..3000).map(|n| (format!("id-{n}"), n.into())).collect();
        let mut joined = Map::new();
        for page in all_pages(&json!({ "baselines": table })) {
            assert!(size(&page) <= LOWEST_MAX_BYTES);
            assert_eq!(page["paging"]["cut"][0]["from"], joined.len());
            joined.extend(page["baselines"].as_object().unwrap().clone());
        }
        assert_eq!(joined, table);
    }

    #[test]
    fn a_key_longer_than_a_page_is_sent_as_json_text() {
        let entry = json!({ "k".repeat(30_000): 1 });
        let pages = all_pages(&json!({ "entry": entry }));
        assert!(pages.iter().all(|page| size(page) <= LOWEST_MAX_BYTES));
        let parts = pages.iter().map(|page| page["entry"].as_str().unwrap());
        assert_eq!(parts.collect::<String>(), entry.to_string());
    }

    #[test]
    fn a_cursor_outlives_a_new_timestamp() {
        let list = vec!["item"; 5000];
        let first = page(json!({ "list": list, "at": 1 }), None, 8000).unwrap();
        let cursor = first["paging"]["next_cursor"].as_str();
        let second = page(json!({ "list": list, "at": 2 }), cursor, 8000).unwrap();
        assert_eq!(second["paging"]["page"], 2);
    }
}
