//! The little that has to be known of the HTML in a page: which tags show nothing, and links.

use super::tags::HtmlTag;
use crate::core::wording::is_one_of;

const MAX_TAG_BYTES: usize = 512;

/// How what a reader does not see as prose starts and ends.
const UNSEEN: [(&str, &str); 5] = [
    ("<!--", "-->"),
    ("<script", "</script>"),
    ("<style", "</style>"),
    ("<pre", "</pre>"),
    ("<", ">"),
];

pub struct FormattingTag {
    pub length: usize,
    /// Whether it parts the words around it.
    pub separates: bool,
}

/// The formatting tag that `text` starts with. Any other, such as the `<T>` of `Vec<T>`, is text.
pub fn formatting_tag(text: &str) -> Option<FormattingTag> {
    let end = text
        .bytes()
        .take(MAX_TAG_BYTES)
        .position(|byte| byte == b'>')?;
    let inner = text[..end].strip_prefix('<')?.trim_start_matches('/');
    let name = inner.split([' ', '/', '\n']).next()?.to_ascii_lowercase();
    // A raised or lowered digit must not join the number before it.
    let separates = is_one_of("br p li td th tr div sup sub", &name);
    let is_known = separates || is_one_of("a b i u em strong code span mark small kbd", &name);
    is_known.then_some(FormattingTag {
        length: end + 1,
        separates,
    })
}

/// The length of the tag, comment or script that `html` starts with.
pub(super) fn unseen_length(html: &str) -> Option<usize> {
    let (_, end) = UNSEEN.iter().find(|(start, _)| html.starts_with(start))?;
    Some(html.find(end).map_or(html.len(), |at| at + end.len()))
}

/// Where an `<a>` tag leads.
pub(super) fn href(tag: &str) -> Option<String> {
    let link = HtmlTag::at(tag, 0).filter(|tag| tag.is("a"))?;
    let target = &tag[link.value("href")?];
    Some(html_escape::decode_html_entities(target).into_owned())
}
