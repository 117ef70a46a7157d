//! Tags of HTML and JSX, with the positions of their attributes.

use std::ops::Range;

/// Bounds the search for the end of a tag that is never closed.
const MAX_TAG_BYTES: usize = 4096;

pub(super) struct HtmlTag<'t> {
    pub name: &'t str,
    pub span: Range<usize>,
    pub closes: bool,
    pub closes_itself: bool,
    /// Each name with the span of its value. Values that JSX computes are left out.
    attributes: Vec<(&'t str, Range<usize>)>,
}

impl<'t> HtmlTag<'t> {
    /// The tag that starts at `start`, if one does.
    pub fn at(page: &'t str, start: usize) -> Option<Self> {
        let text = &page[..page.floor_char_boundary(start + MAX_TAG_BYTES)];
        let opened = text.get(start..)?.strip_prefix('<')?;
        let named = opened.strip_prefix('/').unwrap_or(opened);
        let mut rest = named.trim_start_matches(|c: char| c.is_alphanumeric() || "-.".contains(c));
        let name = &named[..named.len() - rest.len()];
        let is_name = name.starts_with(|c: char| c.is_ascii_alphabetic());
        if !is_name || !rest.starts_with(|c: char| c.is_whitespace() || "/>".contains(c)) {
            return None;
        }
        let mut attributes = Vec::new();
        loop {
            rest = rest.trim_start();
            if let Some(after) = rest.strip_prefix("/>").or(rest.strip_prefix('>')) {
                return Some(Self {
                    name,
                    span: start..text.len() - after.len(),
                    closes: opened.starts_with('/'),
                    closes_itself: rest.starts_with('/'),
                    attributes,
                });
            }
            rest = read_attribute(text, rest, &mut attributes)?;
        }
    }

    pub fn is(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }

    /// JSX tells components from HTML by a capital. All capitals are old HTML, or a placeholder.
    pub fn is_component(&self) -> bool {
        self.name.starts_with(char::is_uppercase) && self.name.contains(char::is_lowercase)
    }

    pub fn value(&self, name: &str) -> Option<Range<usize>> {
        let mut attributes = self.attributes.iter();
        let (_, value) = attributes.find(|(own, _)| own.eq_ignore_ascii_case(name))?;
        Some(value.clone())
    }
}

/// Reads the attribute at the start of `rest`, which is the end of `text`. Gives what follows it.
fn read_attribute<'t>(
    text: &'t str,
    rest: &'t str,
    attributes: &mut Vec<(&'t str, Range<usize>)>,
) -> Option<&'t str> {
    if rest.starts_with('{') {
        return after_braces(rest);
    }
    let length = rest.find(|c: char| !c.is_alphanumeric() && !"-_:.@".contains(c))?;
    let (name, after_name) = rest.split_at(length);
    if name.is_empty() {
        return None;
    }
    let Some(value) = after_name.trim_start().strip_prefix('=') else {
        attributes.push((name, 0..0));
        return Some(after_name);
    };
    let value = value.trim_start();
    let start = text.len() - value.len();
    match value.chars().next()? {
        '{' => after_braces(value),
        mark @ ('"' | '\'') => {
            let (inside, after) = value[1..].split_once(mark)?;
            attributes.push((name, start + 1..start + 1 + inside.len()));
            Some(after)
        }
        _ => {
            let length = value.find(|c: char| c.is_whitespace() || c == '>')?;
            attributes.push((name, start..start + length));
            Some(&value[length..])
        }
    }
}

/// `text` starts with a brace.
fn after_braces(text: &str) -> Option<&str> {
    let mut depth = 0;
    for (at, byte) in text.bytes().enumerate() {
        match byte {
            b'{' => depth += 1,
            b'}' => depth -= 1,
            _ => {}
        }
        if depth == 0 {
            return Some(&text[at + 1..]);
        }
    }
    None
}
