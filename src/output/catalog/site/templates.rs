//! The files of `templates/catalog/`, and the engine that renders them.
//!
//! Every value is escaped as HTML, and no template marks one as safe.

use minijinja::syntax::SyntaxConfig;
use minijinja::value::Serde;
use minijinja::{Environment, UndefinedBehavior, Value, context};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Serialize;

use crate::core::error::{Error, Result};

/// A file's name, and its content as it was when sot was built.
macro_rules! built_in {
    ($name:literal) => {
        (
            $name,
            include_str!(concat!("../../../../templates/catalog/", $name)),
        )
    };
}

/// These are copied as they are.
pub const ASSETS: [(&str, &str); 4] = [
    built_in!("assets/icon.svg"),
    built_in!("assets/page.js"),
    built_in!("assets/search.js"),
    built_in!("assets/site.css"),
];
/// The engine escapes whatever has a name that ends in `.html`.
const TEMPLATES: [(&str, &str); 13] = [
    built_in!("parts/base.html"),
    built_in!("parts/charts.html"),
    built_in!("parts/graph.html"),
    built_in!("parts/lists.html"),
    built_in!("parts/text.html"),
    built_in!("entries.html"),
    built_in!("entry.html"),
    built_in!("index.html"),
    built_in!("owner.html"),
    built_in!("owners.html"),
    built_in!("repositories.html"),
    built_in!("repository.html"),
    built_in!("stale.html"),
];
const SCHEMES: [&str; 3] = ["https://", "http://", "mailto:"];

pub struct Templates(Environment<'static>);

impl Templates {
    /// `frame` is `site` in every template.
    pub fn new(frame: &impl Serialize) -> Result<Self> {
        let mut engine = Environment::new();
        let mut syntax = SyntaxConfig::builder();
        engine.set_syntax(
            syntax
                .trim_blocks(true)
                .lstrip_blocks(true)
                .build()
                .map_err(failed)?,
        );
        // A misspelt name fails the build, and does not leave a gap in a page.
        engine.set_undefined_behavior(UndefinedBehavior::Strict);
        engine.add_global("site", Value::from(Serde(frame)));
        engine.add_test("link", |url: Value| url.as_str().is_some_and(is_link));
        engine.add_filter("in_query", in_query);
        engine.add_filter("grouped", grouped);
        for (name, source) in TEMPLATES {
            engine.add_template(name, source).map_err(failed)?;
        }
        Ok(Self(engine))
    }

    /// `root` leads from the page to the top of the site.
    pub fn render(&self, name: &str, root: &str, data: impl Serialize) -> Result<String> {
        let template = self.0.get_template(name).map_err(failed)?;
        let page = Value::from(Serde(data));
        template.render(context! { root, page }).map_err(failed)
    }
}

/// Whether a URL from a registry may be linked to. Any other, such as `javascript:`, stays text.
fn is_link(url: &str) -> bool {
    SCHEMES.iter().any(|scheme| {
        let start = url.get(..scheme.len());
        start.is_some_and(|start| start.eq_ignore_ascii_case(scheme))
    })
}

fn in_query(text: &str) -> String {
    utf8_percent_encode(text, NON_ALPHANUMERIC).to_string()
}

/// `20000` as `20,000`.
fn grouped(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

fn failed(cause: minijinja::Error) -> Error {
    Error {
        hint: "this is a fault in sot; please report it".into(),
        ..Error::io("render the site", format_args!("{cause:#}"))
    }
}
