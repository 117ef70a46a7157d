//! The parts of a Markdown page, from the one reader of Markdown.

use std::ops::Range;

use super::{Anchor, AnchorKind, Link, LinkKind, Parts, Passage, PassageKind};
use crate::core::source::Source;
use crate::syntax::markdown::{Block, BlockKind, Notation, Scan, Spans};

pub(super) fn parts(source: &Source) -> Parts {
    let is_mdx = source.name.to_ascii_lowercase().ends_with(".mdx");
    let scan = Scan::of(&source.text, is_mdx);
    Parts {
        passages: passages(&scan, &source.text),
        links: links(&scan),
        anchors: anchors(&scan),
        comments: scan.comments.iter().collect(),
        ..Parts::default()
    }
}

fn passages(scan: &Scan, text: &str) -> Vec<Passage> {
    let links = scan.destinations.iter();
    let linked: Spans = links.map(|link| link.whole.clone()).collect();
    let mut passages = Vec::new();
    for (index, block) in scan.blocks.iter().enumerate() {
        let span = own_span(block, scan.blocks.get(index + 1), text);
        if span.is_empty() || scan.comments.covers(&span) {
            continue;
        }
        let mut kind = kind_of(block, &text[span.clone()]);
        if scan.tagged_code.covers(&span) && block.kind != BlockKind::Code {
            kind = PassageKind::Code(String::new());
        }
        let code = block.code.iter().map(|code| block.source_span(code));
        let code = code.filter(|code| text.get(code.clone()).is_some());
        let code = code.filter(|code| !scan.comments.contains(code.start));
        let code: Spans = code.chain(scan.html_code.within(&span)).collect();
        let is_about_the_past = scan.struck.within(&span).next().is_some();
        passages.push(Passage {
            kind,
            code: code.iter().collect(),
            linked: linked.within(&span).collect(),
            is_about_the_past,
            span,
        });
    }
    passages
}

/// A list item's span takes in the blocks that are nested in it, which are passages of their own.
fn own_span(block: &Block, next: Option<&Block>, text: &str) -> Range<usize> {
    let Range { start, end } = block.span;
    let end = next.map_or(end, |next| end.min(next.span.start));
    start..start + text.get(start..end).map_or(0, |own| own.trim_end().len())
}

fn kind_of(block: &Block, written: &str) -> PassageKind {
    match block.kind {
        BlockKind::Paragraph if block.list.is_some() => PassageKind::ListItem,
        BlockKind::Paragraph => PassageKind::Paragraph,
        BlockKind::Heading(level) => PassageKind::Heading(level),
        BlockKind::Row => PassageKind::Row,
        BlockKind::HeaderRow => PassageKind::HeaderRow,
        BlockKind::Code => PassageKind::Code(language_of_fence(written)),
    }
}

fn language_of_fence(block: &str) -> String {
    if !block.starts_with(['`', '~']) {
        return String::new();
    }
    let info = block.trim_start_matches(['`', '~', ' ', '{', '.']);
    let length = info.find(|c: char| !c.is_ascii_alphanumeric());
    info[..length.unwrap_or(info.len())].to_ascii_lowercase()
}

fn links(scan: &Scan) -> Vec<Link> {
    let mut links = Vec::new();
    for written in &scan.destinations {
        let kind = match written.notation {
            Notation::Url => LinkKind::Url,
            Notation::Wiki => LinkKind::Wiki,
            Notation::HugoRef => LinkKind::HugoRef,
        };
        if !written.target.is_empty() {
            links.push(Link {
                kind,
                target: written.target.clone(),
                span: written.span.clone(),
            });
        }
    }
    links.sort_by_key(|link| link.span.start);
    // References that share a definition are one link.
    links.dedup();
    links
}

fn anchors(scan: &Scan) -> Vec<Anchor> {
    let mut anchors = Vec::new();
    for title in &scan.titles {
        anchors.push(anchor(AnchorKind::Heading, &title.text, &title.span));
        for id in &title.ids {
            anchors.push(anchor(AnchorKind::Id, id, &title.span));
        }
    }
    for id in &scan.ids {
        anchors.push(anchor(AnchorKind::Id, &id.name, &id.span));
    }
    anchors.sort_by_key(|anchor| anchor.span.start);
    anchors
}

fn anchor(kind: AnchorKind, text: &str, span: &Range<usize>) -> Anchor {
    Anchor {
        kind,
        text: text.to_owned(),
        span: span.clone(),
    }
}
