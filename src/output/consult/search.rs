//! The answer of `consult search` as text.

use crate::core::text::{one_line, printable};
use crate::output::human;
use crate::output::style::{self, paint};
use crate::registry::{self, Field};
use crate::search::{Hit, Results};

pub fn hits_text(results: &Results) -> String {
    let heading = match (results.hits.as_slice(), results.nearest.as_slice()) {
        ([], []) => "(no matches)\n",
        ([], _) => "(no matches)\nThe nearest:\n",
        _ => "",
    };
    let hits = results.hits.iter().chain(&results.nearest);
    heading.to_owned() + &hits.map(hit_text).collect::<String>()
}

/// For standard error: how the words were read, and what could not be searched.
pub fn search_notes(results: &Results) -> String {
    let mut notes = String::new();
    for (typed, correction) in &results.corrections {
        notes += &human::note(&format!(
            "no entry has `{typed}`; searched for `{correction}`"
        ));
    }
    for warning in &results.warnings {
        notes += &human::warning(warning);
    }
    notes
}

fn hit_text(hit: &Hit) -> String {
    let id = hit_field(hit, Field::Id);
    let title = match &hit.project {
        Some((project, _)) => format!("{project}: {id}"),
        None => id.to_owned(),
    };
    let location = hit_field(hit, Field::Location);
    let mut facts = format!("{location}  {}", hit_field(hit, Field::Owner));
    if hit_field(hit, Field::Status) == registry::Status::Superseded.as_str() {
        facts += "  (superseded)";
    }
    format!(
        "{}  {}\n  {}\n",
        paint(style::BOLD, &title),
        printable(&facts),
        printable(&one_line(hit_field(hit, Field::Description), 200))
    )
}

/// A hit may come from the index of another project, and so holds JSON and no [`Entry`].
fn hit_field(hit: &Hit, field: Field) -> &str {
    hit.entry[field.as_str()].as_str().unwrap_or("?")
}
