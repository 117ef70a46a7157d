//! The values of attributes. Only those that a page always sets are known. A build may set others.

use crate::references::pages::Page;
use crate::syntax::markup::Attribute;

/// Attributes may refer to one another in a circle.
const MAX_REPLACEMENTS: usize = 16;

/// The text with each `{name}` replaced. `None` if one is unknown.
pub(super) fn expand(page: &Page, text: &str) -> Option<String> {
    let mut expanded = text.to_owned();
    for _ in 0..MAX_REPLACEMENTS {
        let Some((before, rest)) = expanded.split_once('{') else {
            return Some(expanded);
        };
        let (name, after) = rest.split_once('}')?;
        let Some(Attribute::Is(value)) = page.parts.attributes.get(&name.to_lowercase()) else {
            return None;
        };
        expanded = format!("{before}{value}{after}");
    }
    None
}

/// The folder that an attribute names, which is empty if it is not set. `None` if it is unknown,
/// absolute or a URL.
pub(super) fn folder(page: &Page, name: &str) -> Option<String> {
    match page.parts.attributes.get(name) {
        None => Some(String::new()),
        Some(Attribute::Varies) => None,
        Some(Attribute::Is(value)) => {
            expand(page, value).filter(|folder| !folder.starts_with('/') && !folder.contains(':'))
        }
    }
}
