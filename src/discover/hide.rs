//! Decides which of the things that were found a maintainer would not register, and says why.
//!
//! The first reason that applies is given: its name, its manifest, a candidate above it, too little
//! in it, being a copy, or what the registry says already.

use foldhash::HashSet;

use super::by_name::Signs;
use super::candidate::{Candidate, Confidence, Role};
use super::folders::is_docs;
use super::kept::Kept;
use super::reader::Reader;
use super::registered::Registered;
use super::workspaces::Workspace;
use super::{Signals, aside, copies, generated};
use crate::core::path::RepoPath;
use crate::repo::snapshot::Snapshot;

/// `found` is in order of path, so each candidate is judged after the folders above it.
pub(super) fn apply(
    found: &mut Vec<Candidate>,
    reader: &Reader<'_>,
    workspaces: &[Workspace],
    registered: &Registered<'_>,
    signals: Signals,
) {
    let judge = Judge::new(found, reader.scope.snapshot, workspaces, signals);
    let mut kept = Kept::new(reader.scope, registered);
    // Guesses come last: they are judged by what is left when everything declared is taken.
    let (guesses, declared): (Vec<_>, Vec<_>) = found
        .iter_mut()
        .partition(|candidate| candidate.role == Role::Folder);
    for candidate in declared.into_iter().chain(guesses) {
        candidate.hidden = judge.reason_to_hide(candidate, &kept);
        kept.remember(candidate);
    }
    if signals == Signals::All {
        generated::give_way(found, reader);
    }
    copies::hide(found, reader);
}

pub(super) fn what_is_registered(found: &mut [Candidate], registered: &Registered<'_>) {
    for candidate in found
        .iter_mut()
        .filter(|candidate| candidate.hidden.is_none())
    {
        candidate.hidden = reason_in_registry(candidate, registered);
    }
}

struct Judge<'a> {
    snapshot: &'a Snapshot<'a>,
    workspaces: &'a [Workspace],
    /// The folders that others build on, which are real whatever they are called.
    used: HashSet<RepoPath>,
    /// How many packages there are outside tests, examples and the like.
    packages: usize,
    has_product: bool,
    signals: Signals,
}

impl<'a> Judge<'a> {
    fn new(
        found: &[Candidate],
        snapshot: &'a Snapshot<'a>,
        workspaces: &'a [Workspace],
        signals: Signals,
    ) -> Self {
        let mut used = HashSet::default();
        let mut packages = 0;
        let mut has_product = false;
        for candidate in found.iter().filter(|found| aside::is_unmarked(&found.path)) {
            used.extend(candidate.uses.iter().cloned());
            packages += usize::from(candidate.role == Role::Package);
            has_product |= candidate.is_product();
        }
        Self {
            snapshot,
            workspaces,
            used,
            packages,
            has_product,
            signals,
        }
    }

    fn reason_to_hide(&self, candidate: &Candidate, kept: &Kept<'_>) -> Option<String> {
        let path = &candidate.path;
        let signs = Signs {
            candidate,
            is_member: self
                .workspaces
                .iter()
                .any(|workspace| workspace.has_member(path)),
            has_dockerfile: self.snapshot.file(&path.child("Dockerfile")).is_some(),
            is_all_there_is: !self.has_product,
            signals: self.signals,
        };
        if !self.used.contains(path)
            && !candidate.is_vouched_for
            && let Some(aside) = signs.aside(|step| kept.has_package(step))
        {
            return Some(aside.reason().into());
        }
        if let Some(package) = candidate.package {
            if package.is_support {
                return Some("its manifest marks it as test or build support".into());
            }
            if !package.is_product && self.packages > 1 {
                return Some("a container or tool configuration, with no code of its own".into());
            }
        }
        if let Some(reason) = kept.why_covered(candidate, signs.is_member) {
            return Some(reason);
        }
        if candidate.role == Role::Folder {
            return kept.why_weak(path, self.packages > 0).map(str::to_owned);
        }
        None
    }
}

fn reason_in_registry(candidate: &Candidate, registered: &Registered<'_>) -> Option<String> {
    let path = &candidate.path;
    if registered.is_dismissed(path) {
        return Some("dismissed in the registry".into());
    }
    // An entry that sees only an outline cannot stand in for a package or a contract.
    let is_plain_folder = candidate.role == Role::Folder || is_docs(path);
    let id = if is_plain_folder && candidate.confidence != Confidence::High {
        registered.covering(path)
    } else {
        registered.covering_content(path)
    };
    id.map(|id| format!("inside the entry `{id}`"))
}
