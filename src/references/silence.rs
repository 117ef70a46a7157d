//! `sot:ignore` in a comment, which silences some references of a page or all of it.

use super::pages::Page;
use crate::syntax::markup::Markup;

const MARK: &str = "sot:ignore";

#[derive(Default)]
pub struct Silence<'p> {
    pub is_whole_page: bool,
    words: Vec<&'p str>,
}

impl<'p> Silence<'p> {
    pub fn of(page: &'p Page) -> Self {
        let mut silence = Self::default();
        for comment in &page.parts.comments {
            let written = page.source.text.get(comment.clone()).unwrap_or_default();
            let inside = written.trim_start_matches(|mark: char| !mark.is_alphanumeric());
            let Some(rest) = inside.strip_prefix(MARK) else {
                continue;
            };
            let rest = rest
                .trim_end()
                .trim_end_matches("-->")
                .trim_end_matches("*/}");
            if rest.trim().is_empty() {
                silence.is_whole_page = true;
            } else if rest.starts_with(char::is_whitespace) {
                let words = rest.split_whitespace();
                silence
                    .words
                    .extend(words.map(|word| word.trim_matches(['`', ','])));
            }
        }
        silence
    }

    pub fn covers(&self, reference: &str) -> bool {
        self.is_whole_page || self.words.contains(&reference)
    }

    /// The comment that would silence a reference on this page.
    pub fn comment_for(page: &Page, reference: &str) -> String {
        match page.markup {
            Markup::Markdown if page.path.extension() == "mdx" => {
                format!("{{/* {MARK} {reference} */}}")
            }
            Markup::Markdown => format!("<!-- {MARK} {reference} -->"),
            Markup::Rst => format!(".. {MARK} {reference}"),
            Markup::AsciiDoc => format!("// {MARK} {reference}"),
        }
    }
}
