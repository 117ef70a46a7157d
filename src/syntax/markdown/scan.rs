//! A page as a site would show it, with its links and the places that links can lead to.

use std::ops::Range;

use pulldown_cmark::{Event, Tag};

use super::block::Block;
use super::comments::Comments;
use super::destinations::{self, Destination};
use super::dialects::as_commonmark;
use super::flatten;
use super::ids::{self, Id};
use super::parser::{Spanned, body_start, events_and_definitions};
use super::regions::{Content, regions_among};
use super::spans::Spans;
use super::tags::HtmlTag;
use super::titles::{Title, titles};

pub struct Scan {
    pub blocks: Vec<Block>,
    /// A target that several references share is here once for each.
    pub destinations: Vec<Destination>,
    pub titles: Vec<Title>,
    pub ids: Vec<Id>,
    pub comments: Spans,
    /// Between tags such as `<pre>` and `{{< highlight >}}`.
    pub tagged_code: Spans,
    /// What `<code>` holds.
    pub html_code: Spans,
    pub struck: Spans,
}

impl Scan {
    pub fn of(page: &str, is_mdx: bool) -> Self {
        let plain = as_commonmark(page, is_mdx);
        let (events, definitions) = events_and_definitions(&plain);
        let known_comments = Comments::find(&plain, &events);
        let (tagged_comments, tagged_code) = comments_and_code(&plain, &events);
        let comments = known_comments
            .overlapping(&(0..page.len()))
            .collect::<Vec<_>>();
        let comments: Spans = comments.into_iter().chain(tagged_comments).collect();

        let unread = code_spans(&events).chain(comments.iter());
        let unread: Spans = unread.chain(std::iter::once(0..body_start(page))).collect();
        let tags = tags_outside(page, &unread);
        let literal: Spans = unread.iter().chain(tagged_code.iter()).collect();

        let mut found = destinations::in_markdown(&plain, &events, &definitions);
        found.extend(destinations::in_shortcodes(page));
        found.retain(|link| !literal.contains(link.span.start));
        // A tag within `<code>` or `<pre>` is still a tag.
        found.extend(destinations::in_html(page, &tags));
        let taken = found.iter().map(|link| link.whole.clone());
        let taken = taken.chain(tags.iter().map(|tag| tag.span.clone()));
        // A URL in code is there to be fetched, so only a hidden one is left out.
        let taken = taken.chain(comments.iter()).chain(definitions.all);
        let taken: Spans = taken.chain(std::iter::once(0..body_start(page))).collect();
        found.extend(destinations::bare_urls(&plain, &taken));

        let mut titles = titles(&plain, &events);
        titles.extend(ids::html_titles(page, &tags));
        titles.retain(|title| !literal.contains(title.span.start));
        let mut ids = ids::in_text(page);
        ids.retain(|id| !unread.contains(id.span.start));
        ids.extend(ids::in_tags(page, &tags));
        ids.extend(ids::of_footnotes(&events));

        Self {
            destinations: found,
            titles,
            ids,
            comments,
            tagged_code,
            html_code: between(&tags, &["code", "tt"]).collect(),
            struck: struck(page, &events, &tags),
            blocks: flatten::blocks(&plain, events, &known_comments),
        }
    }
}

fn comments_and_code(page: &str, events: &[Spanned<'_>]) -> (Vec<Range<usize>>, Spans) {
    let mut comments = Vec::new();
    let mut code = Vec::new();
    for region in regions_among(page, events) {
        let written = &page[region.span.clone()];
        if written.starts_with("<!--") || written.starts_with("{/*") {
            comments.push(region.span);
        } else if region.content == Content::Code {
            code.push(region.span);
        }
    }
    (comments, code.into_iter().collect())
}

fn code_spans(events: &[Spanned<'_>]) -> impl Iterator<Item = Range<usize>> {
    let code = events
        .iter()
        .filter(|(event, _)| matches!(event, Event::Code(_) | Event::Start(Tag::CodeBlock(_))));
    code.map(|(_, span)| span.clone())
}

fn tags_outside<'t>(page: &'t str, unread: &Spans) -> Vec<HtmlTag<'t>> {
    let mut tags: Vec<HtmlTag<'t>> = Vec::new();
    for (start, _) in page.match_indices('<') {
        let is_in_tag = tags.last().is_some_and(|tag| start < tag.span.end);
        if !is_in_tag && !unread.contains(start) && !page[..start].ends_with('\\') {
            tags.extend(HtmlTag::at(page, start));
        }
    }
    tags
}

/// What stands between an opening and a closing tag with one of these names.
fn between(tags: &[HtmlTag<'_>], names: &[&str]) -> impl Iterator<Item = Range<usize>> {
    let mut opened = None;
    let named = tags.iter().filter(|tag| names.contains(&tag.name));
    named.filter_map(move |tag| {
        if tag.closes {
            return Some(opened.take()?..tag.span.start);
        }
        opened = Some(tag.span.end);
        None
    })
}

fn struck(page: &str, events: &[Spanned<'_>], tags: &[HtmlTag<'_>]) -> Spans {
    let mut spans: Vec<Range<usize>> = between(tags, &["del", "s", "strike"]).collect();
    for (event, span) in events {
        // Single tildes are more often two approximate figures.
        if *event == Event::Start(Tag::Strikethrough) && page[span.start..].starts_with("~~") {
            spans.push(span.clone());
        }
    }
    spans.into_iter().collect()
}
