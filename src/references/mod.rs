//! Stale references: the links, paths and names on a page that the repository no longer has.
//!
//! A run has four steps. `mentions` and `links` read each page; `absence` keeps what is not there
//! now; `past` looks for proof that it once was; and `report` words the findings.

mod absence;
pub mod change;
mod corrections;
mod links;
mod lookalikes;
mod mentions;
pub mod named;
mod owners;
mod pages;
mod past;
pub mod patch;
mod readings;
mod report;
mod search;
mod silence;
mod standing;
pub mod turn;
pub mod weakening;

use std::collections::BTreeSet;
use std::sync::Arc;

use rayon::prelude::*;

use self::absence::Absence;
use self::links::{BrokenLink, Fault, Links};
use self::mentions::Mention;
use self::pages::{Page, Pages};
use self::past::{Answers, Loss, Past, Question};
use self::report::Report;
use self::silence::Silence;
use crate::core::check::{Check, Group};
use crate::core::finding::Finding;
use crate::core::path::RepoPath;
use crate::core::wording::count;
use crate::documents::{self, Context, DocumentResult};
use crate::evidence::digest::Scope;
use crate::repo::progress::Progress;
use crate::repo::snapshot::Kind;
use crate::syntax::markup::Markup;

/// A page, with what may be wrong on it.
struct Suspect {
    page: Arc<Page>,
    is_record: bool,
    links: Vec<BrokenLink>,
    mentions: Vec<Mention>,
}

/// `None` if the project has no page.
pub fn check(context: &Context<'_>) -> Option<DocumentResult> {
    let snapshot = context.now.scope.snapshot;
    let paths = pages_in(context.now.scope, context);
    if paths.is_empty() {
        return None;
    }
    let pages = Pages::new(snapshot);
    let links = Links::new(&pages);
    let (mut suspects, mut findings) = read_all(context, &paths, &pages, &links);

    let mut absence = Absence::new(snapshot);
    let mentions = suspects.iter().flat_map(|suspect| &suspect.mentions);
    absence
        .presence
        .look_for(mentions.flat_map(absence::spellings_of));
    suspects
        .par_iter_mut()
        .for_each(|Suspect { page, mentions, .. }| {
            mentions.retain(|mention| absence.is_absent(&page.path, mention));
        });

    let questions: BTreeSet<Question> = suspects.iter().flat_map(Suspect::questions).collect();
    let past = Past {
        context,
        pages: &pages,
        links: &links,
    };
    let answers = past.answer(&questions);
    let lost = suspects.iter().flat_map(|suspect| suspect.losses(&answers));
    absence
        .presence
        .look_for(lost.flat_map(|(mention, loss)| report::spellings_to_check(mention, loss)));

    let report = Report {
        pages: &pages,
        links: &links,
        absence: &absence,
        answers: &answers,
        is_pull_request: context.merge_base.is_some(),
    };
    findings.extend(suspects.iter().flat_map(|suspect| report.on_page(suspect)));
    owners::assign(context.now, &mut findings);
    findings.extend(report.gaps(&suspects));
    absence.presence.save();

    let checks: Vec<Check> = Check::of(Group::References).collect();
    let examined = match suspects.iter().filter(|suspect| suspect.is_record).count() {
        0 => count(paths.len(), "page"),
        records => format!("{} ({records} for links only)", count(paths.len(), "page")),
    };
    Some(DocumentResult::new(&checks, findings, examined))
}

/// The pages that are checked. One that is only a link to another is checked there.
fn pages_in<'s>(scope: &Scope<'s>, context: &Context<'_>) -> Vec<&'s RepoPath> {
    let is_asked_for = |path: &RepoPath| {
        let mut asked = context.options.paths.iter();
        asked.any(|asked| path.is_within(asked) && standing::is_passed_over(&asked.child("page")))
    };
    let files = scope.below("").iter();
    files
        .filter(|file| matches!(file.kind, Kind::Regular | Kind::Unreadable))
        .map(|file| &file.path)
        .filter(|path| Markup::of(path).is_some() && context.wants(path))
        .filter(|path| !standing::is_passed_over(path) || is_asked_for(path))
        .collect()
}

/// The pages that can be read, and a finding for each of the others.
fn read_all(
    context: &Context<'_>,
    paths: &[&RepoPath],
    pages: &Pages<'_>,
    links: &Links<'_>,
) -> (Vec<Suspect>, Vec<Finding>) {
    let read = |page| {
        let mut suspect = Suspect::named_on(page);
        // A record is of its time, and the merge base has lost nothing since itself.
        if suspect.is_record || context.is_over_merge_base() {
            log::debug!("{}: only its links are checked", suspect.page.path);
            suspect.mentions.clear();
        }
        suspect.with_links(links)
    };
    let progress = Progress::new("reading pages", paths.len());
    paths.par_iter().partition_map(|path| {
        progress.advance(1);
        match pages.get(path) {
            Ok(page) => rayon::iter::Either::Left(read(page)),
            Err(cause) => rayon::iter::Either::Right(documents::unreadable(path, &cause)),
        }
    })
}

impl Suspect {
    fn named_on(page: Arc<Page>) -> Self {
        let silence = Silence::of(&page);
        let mut mentions = mentions::in_page(&page);
        mentions.retain(|mention| !silence.covers(&mention.text));
        Self {
            is_record: standing::is_record(&page),
            links: Vec::new(),
            mentions,
            page,
        }
    }

    fn with_links(mut self, links: &Links<'_>) -> Self {
        let silence = Silence::of(&self.page);
        self.links = links.broken(&self.page);
        self.links
            .retain(|broken| !silence.covers(&broken.link.target));
        self
    }

    fn questions(&self) -> impl Iterator<Item = Question> {
        let of_links = self.links.iter().filter_map(Self::question_of_link);
        of_links.chain(
            self.mentions
                .iter()
                .map(|mention| self.question_of(mention)),
        )
    }

    fn question_of_link(broken: &BrokenLink) -> Option<Question> {
        match broken.fault.clone() {
            Fault::NoFile(targets) => Some(Question::Target(targets)),
            Fault::NoAnchor { page, anchor } => Some(Question::Anchor { page, anchor }),
            Fault::UnknownName(_) => None,
        }
    }

    fn question_of(&self, mention: &Mention) -> Question {
        Question::Mention {
            page: self.page.path.clone(),
            text: mention.text.clone(),
            kind: mention.kind,
        }
    }

    fn losses<'a>(&'a self, answers: &'a Answers) -> impl Iterator<Item = (&'a Mention, &'a Loss)> {
        let mentions = self.mentions.iter();
        mentions.filter_map(|mention| Some((mention, answers.loss(&self.question_of(mention))?)))
    }
}
