//! What a README says that its folder is.

use super::markdown::{Block, BlockKind, Page};
use crate::core::source::Source;
use crate::core::text::is_unspaced;
use crate::core::wording::is_one_of;

/// The opening of a plain or reStructuredText file reads well enough as Markdown.
pub const NAMES: [&str; 6] = [
    "README.md",
    "readme.md",
    "Readme.md",
    "README.rst",
    "README.txt",
    "README",
];
const MIN_WORDS: usize = 3;

const OPENING_HEADINGS: &str = "about overview introduction description summary purpose what";

/// The first paragraph of prose, on one line, with its line's number. One under a second heading
/// is about something narrower, such as installing, unless that heading says otherwise.
pub fn opening(source: Source) -> Option<(String, usize)> {
    let page = Page::parse(source);
    let mut has_title = false;
    for block in &page.blocks {
        match block.kind {
            BlockKind::Heading(_) if has_title && !is_introduction(block) => break,
            BlockKind::Heading(_) => has_title = true,
            BlockKind::Paragraph if is_prose(&page, block) => {
                let words: Vec<&str> = block.text.split_whitespace().collect();
                return Some((words.join(" "), page.source.line_of(block.span.start)));
            }
            _ => {}
        }
    }
    None
}

fn is_introduction(heading: &Block) -> bool {
    let first = heading.text.split_whitespace().next().unwrap_or_default();
    is_one_of(OPENING_HEADINGS, &first.to_lowercase())
}

/// Not badges, a list, a warning, a directive or the lead-in to a command.
fn is_prose(page: &Page, block: &Block) -> bool {
    let written = page.source.text.get(block.span.clone()).unwrap_or_default();
    let text = block.text.trim();
    let is_decoration = ["![", "<img", "[!"]
        .iter()
        .any(|sign| written.contains(sign));
    let is_long_enough = text.split_whitespace().count() >= MIN_WORDS || text.contains(is_unspaced);
    is_long_enough
        && !is_decoration
        && block.list.is_none()
        && !text.starts_with(['.', '|', ':'])
        && !text.ends_with(':')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn badges_and_instructions_do_not_say_what_a_folder_is() {
        let read = |text: &str| opening(Source::new("README.md", text.into()));
        let page = "# Till\n\n[![a b c](x.svg)](y)\n\nRings up\n*every* sale.\n";
        assert_eq!(read(page), Some(("Rings up every sale.".into(), 5)));
        assert_eq!(
            read("# Till\n\n## Use\n\nRun it like so:\n\n## Licence\n\nIt is all yours.\n"),
            None
        );
    }
}
