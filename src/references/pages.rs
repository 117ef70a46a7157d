//! The pages of a project, each read at most once.

use std::sync::Arc;

use crate::core::memo::Memo;
use crate::core::path::RepoPath;
use crate::core::source::Source;
use crate::core::text;
use crate::repo::disk::ReadError;
use crate::repo::snapshot::{Snapshot, without_pointer};
use crate::syntax::markup::{Markup, Parts};

pub struct Page {
    pub path: RepoPath,
    pub markup: Markup,
    pub source: Source,
    pub parts: Parts,
}

pub struct Pages<'s> {
    pub snapshot: &'s Snapshot<'s>,
    read: Memo<RepoPath, Result<Arc<Page>, ReadError>>,
}

impl Page {
    /// It fails for a file that is in no known markup, or is not text.
    pub fn parse(path: &RepoPath, bytes: &[u8]) -> Result<Self, ReadError> {
        let mut source = Source::decode(path.as_str(), bytes);
        // The Markdown parser does not end a fence's line at a lone CR. No offset changes.
        if !source.text.contains('\n') {
            source.text = source.text.replace('\r', "\n");
        }
        let Some(markup) = Markup::of(path).filter(|_| !text::is_binary(source.text.as_bytes()))
        else {
            return Err(ReadError::Failed("it is not a page of text".into()));
        };
        Ok(Self {
            path: path.clone(),
            markup,
            parts: markup.parts(&source),
            source,
        })
    }
}

impl<'s> Pages<'s> {
    pub fn new(snapshot: &'s Snapshot<'s>) -> Self {
        Self {
            snapshot,
            read: Memo::default(),
        }
    }

    pub fn get(&self, path: &RepoPath) -> Result<Arc<Page>, ReadError> {
        let read = self.read.get(path.clone(), || {
            let bytes = without_pointer(self.snapshot.read_through_links(path)?)?;
            Page::parse(path, &bytes).map(Arc::new)
        });
        Result::clone(&read)
    }
}
