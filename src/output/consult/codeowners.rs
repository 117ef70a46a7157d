//! What `consult codeowners` prints.

use serde::Serialize;

use crate::consult::GeneratedOwners;
use crate::core::text::printable;
use crate::core::wording::some_of;
use crate::drift::ownership::generated::{GeneratedRule, LeftOut};
use crate::output::human;
use crate::syntax::codeowners::{BlockKind, Forge};

/// How many entries a note names.
const MAX_NAMED: usize = 5;

/// It starts with a line end, so that appending it cannot spoil a last line that has none.
pub fn codeowners_text(answer: &GeneratedOwners) -> String {
    let lines = answer.block.lines();
    let lines: String = lines.map(|line| format!("{}\n", printable(line))).collect();
    format!("\n{lines}")
}

/// For standard error.
pub fn codeowners_notes(answer: &GeneratedOwners) -> String {
    let warnings = answer.warnings.iter();
    let mut text: String = warnings.map(|words| human::warning(words)).collect();

    let mut left_out: Vec<&LeftOut> = answer.generated.left_out.iter().collect();
    left_out.sort_by_key(|entry| &entry.reason);
    for alike in left_out.chunk_by(|a, b| a.reason == b.reason) {
        let ids = some_of(
            alike.iter().map(|entry| format!("`{}`", entry.id)),
            MAX_NAMED,
        );
        text += &human::note(&format!("no rule for {ids}: {}", alike[0].reason));
    }

    let GeneratedOwners {
        file,
        update_command,
        ..
    } = answer;
    let step = match &answer.patch {
        Some(patch) if patch.is_empty() => format!("{file} is up to date, so there is no patch"),
        Some(_) if update_command.ends_with("| git apply") => return text,
        Some(_) => format!("from this folder, apply it with `{update_command}`"),
        None if answer.kind == BlockKind::Confirmations => return text,
        None => format!("their place in {file} matters; put them there with `{update_command}`"),
    };
    text + &human::note(&step)
}

#[derive(Serialize)]
struct Rules<'a> {
    rules: &'a [GeneratedRule],
    left_out: &'a [LeftOut],
    file: &'a str,
    forge: Forge,
    warnings: &'a [String],
    #[serde(skip_serializing_if = "Option::is_none")]
    patch: Option<String>,
}

pub fn codeowners_json(answer: &GeneratedOwners) -> impl Serialize {
    let patch = answer.patch.as_deref();
    Rules {
        rules: &answer.generated.rules,
        left_out: &answer.generated.left_out,
        file: &answer.file,
        forge: answer.forge,
        warnings: &answer.warnings,
        patch: patch.map(|bytes| String::from_utf8_lossy(bytes).into_owned()),
    }
}
