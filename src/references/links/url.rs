//! A link's target, taken apart.

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};

use crate::core::wording::is_one_of;

/// What cannot stand in the path of a link, in Markdown or in HTML.
const UNSAFE: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'"')
    .add(b'\'')
    .add(b'#')
    .add(b'%')
    .add(b'(')
    .add(b')')
    .add(b'?');

pub(super) struct Url<'t> {
    /// Decoded. It is empty in a link within the page.
    pub path: String,
    /// Decoded, and without its `#`.
    pub fragment: String,
    /// The query and the fragment, as they are written.
    pub tail: &'t str,
}

impl<'t> Url<'t> {
    pub fn parse(target: &'t str) -> Self {
        let (path, tail) = target.split_at(target.find(['?', '#']).unwrap_or(target.len()));
        let fragment = tail.split_once('#').map_or("", |(_, fragment)| fragment);
        Self {
            path: decode(path).trim().to_owned(),
            fragment: decode(fragment),
            tail,
        }
    }

    pub fn is_external(&self) -> bool {
        let first_step = self.path.split('/').next().unwrap_or_default();
        self.path.starts_with("//") || first_step.contains(':')
    }

    /// Whether a template, a bundler or the reader has yet to fill it in.
    pub fn is_placeholder(&self) -> bool {
        self.path.contains(|c| "{}<>$*%|\"`…\\".contains(c))
            || self.path.starts_with(['@', '~', '^', '[', '!', '+'])
            || self.path.contains("...")
            || self.path.contains("path/to/")
    }

    /// A query may choose another version of the file.
    pub fn names_version(&self) -> bool {
        self.tail.starts_with('?') && (self.tail.contains("ref=") || self.tail.contains("at="))
    }

    /// Whether it names a file as the repository would have it, rather than a folder, or a page as
    /// a site serves it.
    pub fn names_file(&self) -> bool {
        let extension = self.extension();
        extension.starts_with(char::is_alphabetic) && !self.names_built_page()
    }

    pub fn names_built_page(&self) -> bool {
        is_one_of("html htm", self.extension())
    }

    pub fn names_markdown(&self) -> bool {
        is_one_of("md mdx markdown", self.extension())
    }

    /// Like `../issues` or `../blob/main/a.md`, which start from the URL of a pull request.
    pub fn climbs_to_forge_page(&self) -> bool {
        let rest = self.path.trim_start_matches("../");
        let first_step = rest.split('/').next().unwrap_or_default();
        rest != self.path && is_one_of("blob tree issues pull pulls wiki releases", first_step)
    }

    /// Like `LICENSE`, or a placeholder such as `url`.
    pub fn is_one_word(&self) -> bool {
        !self.path.contains(['/', '.'])
    }

    fn extension(&self) -> &str {
        let name = self.path.rsplit('/').next().unwrap_or_default();
        name.rsplit_once('.').map_or("", |(_, extension)| extension)
    }
}

fn decode(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into_owned()
}

pub(super) fn encode(path: &str) -> String {
    utf8_percent_encode(path, UNSAFE).to_string()
}
