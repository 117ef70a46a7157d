//! From the parser's events to blocks. Nesting is kept only as far as checks need it: each block
//! knows the blockquote, list, table and footnote around it.

use std::ops::Range;

use foldhash::HashMap;
use pulldown_cmark::{Event, LinkType, Tag, TagEnd};

use super::Spanned;
use super::block::{Block, BlockKind, CELL};
use super::comments::Comments;
use super::html;
use super::link::{Link, LinkKind};

/// Each use of a footnote gets a copy of its links, so their number is bounded.
const MAX_FOOTNOTE_LINKS: usize = 16;

struct FootnoteUse {
    block: usize,
    name: String,
    /// Where the mark stood in the block's text.
    at: usize,
    span: Range<usize>,
}

struct Flattener<'t> {
    source: &'t str,
    comments: &'t Comments,
    blocks: Vec<Block>,
    current: Block,
    quotes: Vec<usize>,
    lists: Vec<Range<usize>>,
    table: Option<Range<usize>>,
    footnote: Option<String>,
    footnote_uses: Vec<FootnoteUse>,
    open_links: Vec<Link>,
    /// Which of the block's links is an `<a>` that waits for its end.
    open_anchor: Option<usize>,
}

pub(super) fn blocks(source: &str, events: Vec<Spanned<'_>>, comments: &Comments) -> Vec<Block> {
    let mut flattener = Flattener {
        source,
        comments,
        blocks: Vec::new(),
        current: Block::default(),
        quotes: Vec::new(),
        lists: Vec::new(),
        table: None,
        footnote: None,
        footnote_uses: Vec::new(),
        open_links: Vec::new(),
        open_anchor: None,
    };
    for (event, span) in events {
        flattener.take(event, span);
    }
    flattener.finish_block();
    flattener.with_footnote_links()
}

impl Flattener<'_> {
    fn take(&mut self, event: Event<'_>, span: Range<usize>) {
        match event {
            Event::Start(tag) => self.start(tag, span),
            Event::End(tag) => self.end(tag, span),
            Event::Text(words) => self.text(&words, span),
            _ if self.comments.hides(span.start) => {}
            Event::Code(code) => self.code(&code, span),
            Event::SoftBreak | Event::HardBreak => self.current.push("\n", span),
            Event::InlineHtml(tag) => self.inline_html(&tag, span),
            Event::FootnoteReference(name) => self.footnote_uses.push(FootnoteUse {
                block: self.blocks.len(),
                name: name.to_lowercase(),
                at: self.current.text.len(),
                span,
            }),
            _ => {}
        }
    }

    fn start(&mut self, tag: Tag<'_>, span: Range<usize>) {
        match tag {
            Tag::Emphasis | Tag::Strong | Tag::Strikethrough => {}
            Tag::TableCell => self.current.cells.push(span),
            Tag::Link {
                link_type,
                dest_url,
                ..
            } => {
                let kind = match link_type {
                    LinkType::WikiLink { has_pothole: true } => LinkKind::LabelledWiki,
                    LinkType::WikiLink { .. } => LinkKind::Wiki,
                    _ => LinkKind::Plain,
                };
                self.open_link(kind, &dest_url, span);
            }
            Tag::Image {
                link_type,
                dest_url,
                ..
            } => {
                let kind = match link_type {
                    LinkType::WikiLink { .. } => LinkKind::Wiki,
                    _ => LinkKind::Plain,
                };
                self.open_link(kind, &dest_url, span);
            }
            tag => self.start_block(tag, span),
        }
    }

    fn start_block(&mut self, tag: Tag<'_>, span: Range<usize>) {
        self.finish_block();
        self.current.span = span.clone();
        match tag {
            Tag::BlockQuote(_) => self.quotes.push(span.start),
            Tag::List(_) => self.lists.push(span),
            Tag::Table(_) => self.table = Some(span),
            Tag::FootnoteDefinition(name) => self.footnote = Some(name.to_lowercase()),
            Tag::Heading { level, .. } => self.current.kind = BlockKind::Heading(level as usize),
            Tag::TableHead => self.current.kind = BlockKind::HeaderRow,
            Tag::TableRow => self.current.kind = BlockKind::Row,
            Tag::CodeBlock(_) => self.current.kind = BlockKind::Code,
            Tag::HtmlBlock => self.html_block(span),
            _ => {}
        }
    }

    fn end(&mut self, tag: TagEnd, span: Range<usize>) {
        match tag {
            TagEnd::Emphasis | TagEnd::Strong | TagEnd::Strikethrough => {}
            TagEnd::Link | TagEnd::Image => self.close_link(),
            TagEnd::TableCell => self.current.push(&CELL.to_string(), span.end..span.end),
            tag => self.end_block(tag),
        }
    }

    fn end_block(&mut self, tag: TagEnd) {
        self.finish_block();
        match tag {
            TagEnd::BlockQuote(_) => {
                self.quotes.pop();
            }
            TagEnd::List(_) => {
                self.lists.pop();
            }
            TagEnd::Table => self.table = None,
            TagEnd::FootnoteDefinition => self.footnote = None,
            _ => {}
        }
    }

    fn text(&mut self, words: &str, span: Range<usize>) {
        if self.comments.overlapping(&span).next().is_none() {
            self.current.push(words, span);
            return;
        }
        for part in self.comments.visible_parts(&span) {
            self.current.push(&self.source[part.clone()], part);
        }
    }

    fn code(&mut self, code: &str, span: Range<usize>) {
        let text_start = self.current.text.len();
        match self.source[span.clone()].find(code) {
            Some(backticks) => self.current.push(code, span.start + backticks..span.end),
            None => self.respelled_code(code, span),
        }
        self.current.code.push(text_start..self.current.text.len());
    }

    /// Code that is wrapped, or has a table's `\|`, has more characters in the source. So each of
    /// its own is found there by itself.
    fn respelled_code(&mut self, code: &str, span: Range<usize>) {
        let mut rest = self.source[span.clone()].trim_start_matches('`');
        for character in code.split_inclusive(|_: char| true) {
            // A space may stand for a line end.
            let found = rest.find(character).filter(|_| character != " ");
            let start = span.end - rest.len() + found.unwrap_or(0);
            self.current.push(character, start..span.end);
            if let Some(skipped) = found {
                rest = &rest[skipped + character.len()..];
            }
        }
    }

    fn link_here(&self, kind: LinkKind, target: String, span: Range<usize>) -> Link {
        let here = self.current.text.len();
        Link {
            kind,
            label: here..here,
            target,
            span,
        }
    }

    fn open_link(&mut self, kind: LinkKind, target: &str, span: Range<usize>) {
        let target = match kind {
            LinkKind::Plain => target,
            // In a table, the bar before the label is written `\|`.
            LinkKind::Wiki | LinkKind::LabelledWiki => target.trim_end_matches('\\'),
        };
        let link = self.link_here(kind, target.to_owned(), span);
        self.open_links.push(link);
    }

    fn close_link(&mut self) {
        let Some(mut link) = self.open_links.pop() else {
            return;
        };
        let here = self.current.text.len();
        link.label = link.label.start.min(here)..here;
        if !self.comments.hides(link.span.start) {
            self.current.links.push(link);
        }
    }

    fn inline_html(&mut self, tag: &str, span: Range<usize>) {
        if tag.starts_with("<img") || self.html_link(tag, span.clone()) {
            return;
        }
        match html::formatting_tag(tag) {
            Some(tag) if tag.separates => self.current.push(self.separator(), span),
            Some(_) => {}
            None => self.current.push(tag, span),
        }
    }

    /// What stands for a tag that parts words. A space could join `5` and `100` into `5 100`.
    fn separator(&self) -> &'static str {
        if self.current.text.ends_with(char::is_numeric) {
            "\t"
        } else {
            " "
        }
    }

    /// Whether `tag` opened or closed a link. One that is never closed has no label, so that it
    /// hides no words.
    fn html_link(&mut self, tag: &str, span: Range<usize>) -> bool {
        if let Some(target) = html::href(tag) {
            let closes_itself = tag.ends_with("\"/>") || tag.ends_with(" />");
            self.open_anchor = (!closes_itself).then_some(self.current.links.len());
            let link = self.link_here(LinkKind::Plain, target, span);
            self.current.links.push(link);
            return true;
        }
        if tag.eq_ignore_ascii_case("</a>")
            && let Some(index) = self.open_anchor.take()
        {
            self.current.links[index].label.end = self.current.text.len();
            return true;
        }
        false
    }

    /// What a reader would see of raw HTML: its text, without tags and comments.
    fn html_block(&mut self, span: Range<usize>) {
        for part in self.comments.visible_parts(&span) {
            let mut at = part.start;
            while at < part.end {
                let rest = &self.source[at..part.end];
                if let Some(length) = html::unseen_length(rest) {
                    self.html_link(&rest[..length], at..at + length);
                    at += length;
                    continue;
                }
                let length = rest.find('<').unwrap_or(rest.len());
                let words = html_escape::decode_html_entities(&rest[..length]);
                self.current.push(&words, at..at + length);
                at += length;
                self.current.push(self.separator(), at..at);
            }
        }
    }

    fn finish_block(&mut self) {
        self.open_anchor = None;
        let mut block = std::mem::take(&mut self.current);
        block.drop_block_id();
        let last_use = self.footnote_uses.last();
        let uses_footnote = last_use.is_some_and(|used| used.block == self.blocks.len());
        let is_hidden_row = block.is_row()
            && self.comments.hides(block.span.start)
            && block.cell_texts().all(str::is_empty);
        let is_blank = block.text.trim().is_empty() || is_hidden_row;
        if is_blank && block.links.is_empty() && !uses_footnote {
            return;
        }
        block.quote = self.quotes.first().copied();
        block.list = self.lists.last().cloned();
        block.table = self.table.clone();
        block.footnote = self.footnote.clone();
        self.blocks.push(block);
    }

    /// A footnote's links count where the footnote is used.
    fn with_footnote_links(mut self) -> Vec<Block> {
        let mut by_footnote: HashMap<String, Vec<Link>> = HashMap::default();
        for block in &self.blocks {
            if let Some(name) = &block.footnote {
                let links = by_footnote.entry(name.clone()).or_default();
                links.extend(block.links.iter().cloned());
            }
        }
        for used in self.footnote_uses {
            let Some(links) = by_footnote.get(&used.name) else {
                continue;
            };
            for link in links.iter().take(MAX_FOOTNOTE_LINKS) {
                self.blocks[used.block].links.push(Link {
                    label: used.at..used.at,
                    span: used.span.clone(),
                    ..link.clone()
                });
            }
        }
        for block in &mut self.blocks {
            block.links.sort_by_key(|link| link.label.start);
        }
        self.blocks
    }
}
