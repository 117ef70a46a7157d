use super::Fault;
use crate::references::pages::{Page, Pages};
use crate::syntax::markup::Link;

pub(super) struct AsciiDoc<'s> {
    pages: &'s Pages<'s>,
}

impl<'s> AsciiDoc<'s> {
    pub fn new(pages: &'s Pages<'s>) -> Self {
        Self { pages }
    }

    pub fn fault(&self, _page: &Page, _link: &Link) -> Option<Fault> {
        None
    }
}
