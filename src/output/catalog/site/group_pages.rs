//! What the pages about many entries show: the overview, owners, repositories and stale references.

use std::cmp::Reverse;

use serde::Serialize;

use super::Bounded;
use super::index::{Group, Index, Row, Stale};
use super::tally::Tally;
use crate::catalog::export::{LeftOut, Project};

const MAX_IN_OVERVIEW: usize = 8;
const MAX_ROWS: usize = 300;
const MAX_GROUPS: usize = 2000;
const MAX_STALE: usize = 2000;
/// The page of stale references shares [`MAX_STALE`] among the repositories, but gives each this.
const MIN_STALE_EACH: usize = 5;

/// What every page shows.
#[derive(Serialize)]
pub struct Frame<'i> {
    title: &'i str,
    stale: usize,
    /// The days on which the first and the last of the projects were checked.
    oldest: Option<&'i str>,
    newest: Option<&'i str>,
}

#[derive(Serialize)]
pub struct Overview<'i> {
    tally: &'i Tally,
    owners: Bounded<&'i Group<'i>>,
    repositories: Bounded<&'i Group<'i>>,
    awaiting: Bounded<&'i Row<'i>>,
    most_consumed: Vec<&'i Row<'i>>,
    left_out: &'i [LeftOut],
    /// The repositories of which something could not be checked.
    doubtful: Bounded<&'i Group<'i>>,
}

#[derive(Serialize)]
pub struct GroupList<'i> {
    groups: Bounded<&'i Group<'i>>,
}

#[derive(Serialize)]
pub struct GroupPage<'i> {
    group: &'i Group<'i>,
    about: Option<About<'i>>,
    awaiting: Bounded<&'i Row<'i>>,
    entries: Bounded<&'i Row<'i>>,
    stale: Bounded<&'i Stale<'i>>,
}

/// What a repository has and an owner has not.
#[derive(Serialize)]
struct About<'i> {
    url: Option<&'i str>,
    commit: Option<&'i str>,
    checked_on: &'i str,
    warnings: Bounded<&'i String>,
}

#[derive(Serialize)]
pub struct StalePage<'i> {
    sections: Vec<StaleSection<'i>>,
    doubtful: Bounded<&'i Group<'i>>,
}

#[derive(Serialize)]
struct StaleSection<'i> {
    group: &'i Group<'i>,
    stale: Bounded<&'i Stale<'i>>,
}

pub fn frame<'i>(index: &Index<'i>, title: &'i str) -> Frame<'i> {
    let days = index.catalog.projects.iter().map(|own| &*own.checked_on);
    Frame {
        title,
        stale: index.repositories.iter().map(|own| own.stale.len()).sum(),
        oldest: days.clone().min(),
        newest: days.max(),
    }
}

pub fn overview<'i>(index: &'i Index<'i>) -> Overview<'i> {
    let mut consumed: Vec<&Row<'_>> = index.rows.iter().collect();
    consumed.retain(|row| !row.entry.consumers.is_empty());
    consumed.sort_by_key(|row| Reverse(row.entry.consumers.len()));
    consumed.truncate(MAX_IN_OVERVIEW);
    Overview {
        tally: &index.tally,
        owners: Bounded::of(index.owners.iter(), MAX_IN_OVERVIEW),
        repositories: Bounded::of(index.repositories.iter(), MAX_IN_OVERVIEW),
        awaiting: awaiting(index.rows.iter(), MAX_IN_OVERVIEW),
        most_consumed: consumed,
        left_out: &index.catalog.left_out,
        doubtful: doubtful(index),
    }
}

pub fn list<'i>(groups: &'i [Group<'i>]) -> GroupList<'i> {
    GroupList {
        groups: Bounded::of(groups.iter(), MAX_GROUPS),
    }
}

pub fn page<'i>(index: &'i Index<'i>, group: &'i Group<'i>) -> GroupPage<'i> {
    let rows = group.rows.iter().map(|&position| &index.rows[position]);
    GroupPage {
        group,
        about: group.project.map(about),
        awaiting: awaiting(rows.clone(), MAX_ROWS),
        entries: Bounded::of(rows, MAX_ROWS),
        stale: Bounded::of(group.stale.iter(), MAX_STALE),
    }
}

pub fn stale<'i>(index: &'i Index<'i>) -> StalePage<'i> {
    let mut groups: Vec<&Group<'_>> = index.repositories.iter().collect();
    groups.retain(|group| !group.stale.is_empty());
    groups.sort_by_key(|group| (Reverse(group.stale.len()), group.name));
    let most_each = (MAX_STALE / groups.len().max(1)).max(MIN_STALE_EACH);
    let sections = groups.into_iter().map(|group| StaleSection {
        group,
        stale: Bounded::of(group.stale.iter(), most_each),
    });
    StalePage {
        sections: sections.collect(),
        doubtful: doubtful(index),
    }
}

fn about(project: &Project) -> About<'_> {
    About {
        url: project.url.as_deref(),
        commit: project.commit.as_deref(),
        checked_on: &project.checked_on,
        warnings: Bounded::of(project.warnings.iter(), MAX_ROWS),
    }
}

/// The most pressing first, and among equals the one that most others rely on.
fn awaiting<'i>(rows: impl Iterator<Item = &'i Row<'i>>, most: usize) -> Bounded<&'i Row<'i>> {
    let mut rows: Vec<&Row<'_>> = rows.filter(|row| row.health.awaits_owner()).collect();
    rows.sort_by_key(|row| (row.health, Reverse(row.entry.consumers.len())));
    Bounded::of(rows.into_iter(), most)
}

fn doubtful<'i>(index: &'i Index<'i>) -> Bounded<&'i Group<'i>> {
    let mut groups: Vec<&Group<'_>> = index.repositories.iter().collect();
    groups.retain(|group| group.project.is_some_and(|own| !own.warnings.is_empty()));
    Bounded::of(groups.into_iter(), MAX_IN_OVERVIEW)
}
