//! What a page names that went with the change of one file, for a caller who knows the change and
//! so needs no history.

use std::sync::{Arc, OnceLock};

use super::absence::{self, Absence};
use super::links::{BrokenLink, Fault, Links};
use super::mentions::{Kind, Mention};
use super::pages::{Page, Pages};
use super::past::Loss;
use super::{Suspect, readings};
use crate::core::hash::Hash;
use crate::core::memo::Memo;
use crate::core::path::RepoPath;
use crate::core::source::Place;
use crate::core::text;
use crate::repo::snapshot::Snapshot;
use crate::syntax::declarations::Declarations;

pub struct Losses<'s> {
    pages: Pages<'s>,
    suspects: Memo<RepoPath, Option<Suspect>>,
    links: Memo<RepoPath, OnceLock<Arc<Vec<BrokenLink>>>>,
    /// For a file and its old hash.
    edits: Memo<(RepoPath, Option<Hash>), Option<Edited>>,
}

/// The two versions of a file.
struct Edited {
    old: String,
    new: String,
    declared: OnceLock<Declarations>,
}

/// Something that a page names, and that one file has lost.
pub struct Suspicion {
    pub place: Place,
    page: RepoPath,
    loss: Loss,
    /// `None` for a link, which needs no further proof.
    mention: Option<Mention>,
}

impl Suspicion {
    fn is_gone(&self, absence: &Absence<'_>) -> bool {
        self.mention.as_ref().is_none_or(|mention| {
            absence.is_absent(&self.page, mention)
                && absence.is_lost(&self.page, mention, &self.loss)
        })
    }

    pub fn name(&self) -> &str {
        match &self.mention {
            Some(mention) if self.loss.declared.is_some() => &mention.text,
            _ => &self.loss.place,
        }
    }
}

impl<'s> Losses<'s> {
    pub fn new(snapshot: &'s Snapshot<'s>) -> Self {
        Self {
            pages: Pages::new(snapshot),
            suspects: Memo::default(),
            links: Memo::default(),
            edits: Memo::default(),
        }
    }

    /// In order of line. `version` tells one old text of the file from another.
    pub fn suspect(
        &self,
        page: &RepoPath,
        file: &RepoPath,
        version: Option<Hash>,
        old_text: impl FnOnce() -> Option<Vec<u8>>,
    ) -> Vec<Suspicion> {
        let snapshot = self.pages.snapshot;
        let suspect = self.suspects.get(page.clone(), || {
            let page = self.pages.get(page).ok()?;
            Some(Suspect::named_on(page))
        });
        let Some(Suspect { page, mentions, .. }) = &*suspect else {
            return Vec::new();
        };
        let is_gone = snapshot.file(file).is_none();
        let edited = self.edits.get((file.clone(), version), || {
            Some(Edited {
                old: text::decode(&old_text().filter(|old| !text::is_binary(old))?),
                new: text::decode(&snapshot.read(file).unwrap_or_default()),
                declared: OnceLock::new(),
            })
        });

        let mut found = Vec::new();
        for mention in mentions {
            let loss = match mention.kind {
                Kind::Path | Kind::Module if is_gone => named_part(&page.path, mention, file),
                Kind::Path | Kind::Module => None,
                _ => Option::as_ref(&edited).and_then(|edited| edited.loss_of(file, mention)),
            };
            found.extend(loss.map(|loss| Suspicion {
                place: page.source.place(mention.span.clone()),
                page: page.path.clone(),
                mention: Some(mention.clone()),
                loss,
            }));
        }
        if is_gone {
            found.extend(self.links_to(page, file));
        }
        found.sort_by_key(|suspicion| suspicion.place.line);
        found
    }

    fn links_to(&self, page: &Page, file: &RepoPath) -> Vec<Suspicion> {
        let mut found = Vec::new();
        for BrokenLink { link, fault } in self.broken_links(page).iter() {
            if let Fault::NoFile(targets) = fault
                && let Some(target) = targets.iter().find(|target| file.is_within(target))
            {
                found.push(Suspicion {
                    place: page.source.place(link.span.clone()),
                    page: page.path.clone(),
                    loss: Loss::of(target.clone(), None),
                    mention: None,
                });
            }
        }
        found
    }

    /// Following links may be parallel work, and so is not done within the memo.
    fn broken_links(&self, page: &Page) -> Arc<Vec<BrokenLink>> {
        let slot = self.links.get(page.path.clone(), OnceLock::new);
        if let Some(known) = slot.get() {
            return Arc::clone(known);
        }
        let broken = Arc::new(Links::new(&self.pages).broken(page));
        Arc::clone(slot.get_or_init(|| broken))
    }

    /// Drops the suspicions of what the project still has elsewhere. It is parallel work.
    pub fn keep_gone(&self, lists: Vec<&mut Vec<Suspicion>>) {
        let all = lists.iter().flat_map(|list| list.iter());
        let mentioned: Vec<(&Mention, &Loss)> = all
            .filter_map(|own| Some((own.mention.as_ref()?, &own.loss)))
            .collect();
        if mentioned.is_empty() {
            return;
        }
        let mut absence = Absence::new(self.pages.snapshot);
        let spellings = mentioned.iter().flat_map(|(mention, loss)| {
            [
                absence::spellings_of(mention),
                absence::other_forms(mention, loss),
            ]
            .concat()
        });
        absence.presence.look_for(spellings);
        for list in lists {
            list.retain(|suspicion| suspicion.is_gone(&absence));
        }
        absence.presence.save();
    }
}

impl Edited {
    fn loss_of(&self, file: &RepoPath, mention: &Mention) -> Option<Loss> {
        let Mention { text, kind, .. } = mention;
        if !readings::is_in(text, *kind, self.old.as_bytes())
            || readings::is_in(text, *kind, self.new.as_bytes())
        {
            return None;
        }
        let declared = self
            .declared
            .get_or_init(|| Declarations::read(file, &self.old));
        let declared = readings::declared(text, *kind, file, declared)?;
        Some(Loss::of(file.clone(), Some(declared)))
    }
}

/// The file, or the folder above it, that a path or a module's name means.
fn named_part(page: &RepoPath, mention: &Mention, file: &RepoPath) -> Option<Loss> {
    let last_word = mention.text.rsplit(['/', '.']).find(|word| word.len() > 3);
    if last_word.is_some_and(|word| !file.contains(word)) {
        return None;
    }
    let endings = match mention.kind {
        Kind::Module => readings::module_files(&mention.text),
        _ => vec![readings::ending(&mention.text)?.to_owned()],
    };
    let from_page = readings::from_page(page, &mention.text);
    let part = file.ancestors().find(|part| {
        from_page.iter().any(|path| path.as_str() == *part)
            || endings
                .iter()
                .any(|ending| readings::ends_with(part, ending))
    })?;
    Some(Loss::of(RepoPath::known(part), None))
}
