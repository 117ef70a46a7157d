//! The parts of a Markdown page, from the one reader of Markdown.

use super::{Parts, Passage, PassageKind};
use crate::core::source::Source;
use crate::syntax::markdown::{Block, BlockKind, Page};

pub(super) fn parts(source: &Source) -> Parts {
    let page = Page::parse(Source::new(&source.name, source.text.clone()));
    let passages = page.blocks.iter().map(|block| passage(block, &source.text));
    Parts {
        passages: passages.collect(),
        ..Parts::default()
    }
}

fn passage(block: &Block, text: &str) -> Passage {
    let written = &text[block.span.clone()];
    let kind = match block.kind {
        BlockKind::Paragraph if block.list.is_some() => PassageKind::ListItem,
        BlockKind::Paragraph => PassageKind::Paragraph,
        BlockKind::Heading(level) => PassageKind::Heading(level),
        BlockKind::Row => PassageKind::Row,
        BlockKind::HeaderRow => PassageKind::HeaderRow,
        BlockKind::Code => PassageKind::Code(language_of_fence(written)),
    };
    let code = block.code.iter().map(|code| block.source_span(code));
    Passage {
        kind,
        span: block.span.clone(),
        code: code.collect(),
        linked: block.links.iter().map(|link| link.span.clone()).collect(),
        is_about_the_past: written.contains("~~") && block.kind != BlockKind::Code,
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
