//! How much code each folder holds, which is the best plain sign of how much it matters.

use foldhash::HashMap;

use super::aside;
use super::walk::{Folder, is_source};
use crate::core::wording::is_one_of;

const TRANSLATIONS: &str = "lang locale locales i18n translations";

/// Source files at any depth, leaving out the folders of tests, examples and the like.
pub(super) struct Sizes<'f>(HashMap<&'f str, usize>);

impl<'f> Sizes<'f> {
    pub fn new(folders: &'f [Folder<'_>]) -> Self {
        let mut sizes = HashMap::default();
        for folder in folders {
            let own = folder.files.iter().filter(|file| is_source(file)).count();
            // Translations are often written as code, one file for each language and screen.
            let is_translation = folder
                .path
                .segments()
                .any(|name| is_one_of(TRANSLATIONS, name));
            if own > 0 && !is_translation && aside::is_unmarked(&folder.path) {
                for step in folder.path.ancestors() {
                    *sizes.entry(step).or_default() += own;
                }
            }
        }
        Self(sizes)
    }

    pub fn of(&self, folder: &str) -> usize {
        self.0.get(folder).copied().unwrap_or(0)
    }

    pub fn of_project(&self) -> usize {
        self.of("")
    }
}
