//! The ids that renderers make from a heading's title.

use unicode_normalization::UnicodeNormalization;

/// GitHub's, which Docusaurus and Hugo copy. Stored anchors depend on it, so it must not change.
pub fn github(title: &str) -> String {
    let mut slug = title.to_lowercase().replace(' ', "-");
    slug.retain(|character| character.is_alphanumeric() || matches!(character, '-' | '_'));
    slug
}

/// Python-Markdown's, which MkDocs uses: ASCII only, and never two hyphens together.
pub fn python_markdown(title: &str) -> String {
    let is_kept = |c: &char| c.is_ascii_alphanumeric() || matches!(c, '-' | '_' | ' ');
    let kept: String = title.nfkd().filter(is_kept).collect();
    let mut slug = String::new();
    for character in kept.trim().chars() {
        if !matches!(character, '-' | ' ') {
            slug.push(character.to_ascii_lowercase());
        } else if !slug.ends_with('-') {
            slug.push('-');
        }
    }
    slug
}

/// What a title has in common with its id under any renderer: its letters and digits.
pub fn letters(title: &str) -> String {
    let unaccented = title.nfkd().filter(|character| character.is_alphanumeric());
    unaccented.flat_map(char::to_lowercase).collect()
}
