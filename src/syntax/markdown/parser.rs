//! A page as the Markdown parser's events, with its front matter set aside. Every view of a page
//! starts here, so they all agree on the dialect.

use std::ops::Range;

use foldhash::HashMap;
use pulldown_cmark::{Event, Options, Parser, Tag};

use crate::core::text;

/// One of the parser's events, with its position in the whole page.
pub type Spanned<'t> = (Event<'t>, Range<usize>);

/// GitHub's Markdown, with `[[wikilinks]]`. Stored digests of sections depend on it.
const DIALECT: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_TASKLISTS)
    .union(Options::ENABLE_GFM)
    .union(Options::ENABLE_WIKILINKS);

/// Found here rather than by the parser, which also takes `---` fences further down for metadata.
pub(super) struct FrontMatter {
    /// `None` for TOML, which stands between `+++` lines.
    pub yaml: Option<Range<usize>>,
    body_start: usize,
}

impl FrontMatter {
    pub fn of(page: &str) -> Option<Self> {
        let mut lines = text::lines(page).peekable();
        let (_, first) = lines.next()?;
        let opener = first.trim_start_matches('\u{feff}').trim_end();
        let closers: &[&str] = match opener {
            "---" => &["---", "..."],
            "+++" => &["+++"],
            _ => return None,
        };
        let &(start, _) = lines.peek()?;
        let (end, _) = lines.find(|(_, line)| closers.contains(&line.trim_end()))?;
        Some(Self {
            yaml: (opener == "---").then_some(start..end),
            body_start: lines.next().map_or(page.len(), |(start, _)| start),
        })
    }
}

/// Where the page starts, after any front matter.
pub fn body_start(page: &str) -> usize {
    FrontMatter::of(page).map_or(0, |front| front.body_start)
}

/// The parser's events after the front matter.
pub fn events(page: &str) -> impl Iterator<Item = Spanned<'_>> {
    let body = body_start(page);
    Parser::new_ext(&page[body..], DIALECT)
        .into_offset_iter()
        .map(move |(event, span)| (event, body + span.start..body + span.end))
}

/// The spans of a page's `[label]: target` lines, for which the parser has no events.
#[derive(Default)]
pub(super) struct Definitions {
    pub all: Vec<Range<usize>>,
    /// By the start of each link that refers to one.
    pub used_at: HashMap<usize, Range<usize>>,
}

pub(super) fn events_and_definitions(page: &str) -> (Vec<Spanned<'_>>, Definitions) {
    let body = body_start(page);
    let in_page = |span: &Range<usize>| body + span.start..body + span.end;
    let mut parser = Parser::new_ext(&page[body..], DIALECT).into_offset_iter();
    let events = parser.by_ref().map(|(event, span)| (event, in_page(&span)));
    let events: Vec<Spanned<'_>> = events.collect();
    let known = parser.reference_definitions();
    let mut definitions = Definitions::default();
    for (_, definition) in known.iter() {
        definitions.all.push(in_page(&definition.span));
    }
    for (event, span) in &events {
        if let Event::Start(Tag::Link { id, .. } | Tag::Image { id, .. }) = event
            && let Some(definition) = known.get(id)
        {
            let written = in_page(&definition.span);
            definitions.used_at.insert(span.start, written);
        }
    }
    (events, definitions)
}
