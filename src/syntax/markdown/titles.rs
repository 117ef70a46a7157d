//! Headings as a reader sees them, with the ids that their authors gave them.

use std::ops::Range;

use pulldown_cmark::{Event, Tag, TagEnd};

use super::Spanned;
use super::tags::HtmlTag;

/// What stands around an id at the end of a heading: in most dialects, in MDX, in Nextra, and
/// where only a comment will do.
const ID_MARKS: [(&str, &str); 3] = [("{", "}"), ("[#", "]"), ("<!--", "-->")];

pub struct Title {
    /// Without tags and images. The spaces beside those stay, since GitHub keeps them in its ids.
    pub text: String,
    pub ids: Vec<String>,
    /// The whole heading.
    pub span: Range<usize>,
}

pub(super) fn titles(page: &str, events: &[Spanned<'_>]) -> Vec<Title> {
    let mut titles = Vec::new();
    let mut current: Option<Title> = None;
    let mut open_images = 0;
    for (event, span) in events {
        match (event, &mut current) {
            (Event::Start(Tag::Heading { .. }), _) => {
                current = Some(Title {
                    text: String::new(),
                    ids: Vec::new(),
                    span: span.clone(),
                });
            }
            (Event::Start(Tag::Image { .. }), _) => open_images += 1,
            (Event::End(TagEnd::Image), _) => open_images -= 1,
            (Event::Text(words) | Event::Code(words), Some(title)) if open_images == 0 => {
                title.text.push_str(words);
            }
            (Event::InlineHtml(_), Some(title)) => title.take_tag(page, span.start),
            (Event::End(TagEnd::Heading(_)), Some(title)) => {
                title.take_trailing_id(page);
                titles.extend(current.take());
            }
            _ => {}
        }
    }
    titles
}

impl Title {
    fn take_tag(&mut self, page: &str, start: usize) {
        let Some(tag) = HtmlTag::at(page, start) else {
            return;
        };
        let values = [tag.value("id"), tag.value("name")].into_iter().flatten();
        self.ids.extend(values.map(|id| page[id].to_owned()));
    }

    fn take_trailing_id(&mut self, page: &str) {
        let line = page[self.span.clone()].lines().next().unwrap_or_default();
        let line = line.trim_end_matches([' ', '\t', '#']);
        for (opener, closer) in ID_MARKS {
            let Some((_, inside)) = line
                .strip_suffix(closer)
                .and_then(|l| l.rsplit_once(opener))
            else {
                continue;
            };
            let id = match opener {
                "[#" => Some(inside),
                _ => id_in_attributes(inside.trim_end_matches('\\')),
            };
            // Braces with no id may be part of the title, as in `GET /users/{id}`.
            let is_markup = id.is_some() || inside.trim_start().starts_with([':', '.']);
            if is_markup && let Some(at) = self.text.rfind(opener) {
                self.text.truncate(self.text[..at].trim_end().len());
            }
            self.ids.extend(id.map(str::to_owned));
        }
    }
}

/// The id in what stands between braces: `#id .class`, `: id="id"` or `/*id*/`.
pub(super) fn id_in_attributes(attributes: &str) -> Option<&str> {
    if let Some(comment) = attributes.strip_prefix("/*") {
        let id = comment.strip_suffix("*/")?.trim().trim_start_matches('#');
        return (!id.contains(' ')).then_some(id);
    }
    let mut words = attributes.trim_start_matches(':').split_whitespace();
    let id = words.find_map(|word| word.strip_prefix('#').or(word.strip_prefix("id=")))?;
    Some(id.trim_matches(['"', '\''])).filter(|id| !id.is_empty())
}
