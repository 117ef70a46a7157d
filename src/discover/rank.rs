//! Which candidates a cap keeps.
//!
//! Candidates are put in groups of like things, and the largest of a group comes first. Each
//! further one is worth less than the one before. So the first contract outranks the twentieth
//! library, and thirty Terraform roots cannot crowd out a service.

use std::cmp::Reverse;

use foldhash::HashMap;

use super::candidate::{Candidate, Confidence, Role};
use super::contracts::Format;
use super::folders::{is_deployment, is_docs};
use crate::registry::Kind;

/// A package that another builds on counts as this many source files larger.
const FILES_PER_DEPENDENT: usize = 10;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Group {
    Deployed,
    Contracts,
    Libraries,
    Data,
    Infrastructure,
    Documentation,
    Decisions,
    MainParts,
    Programs,
    Folders,
    LesserParts,
    Settings,
    Guesses,
}

impl Group {
    fn of(candidate: &Candidate) -> Self {
        let is_sure = candidate.confidence == Confidence::High;
        let is_run = matches!(candidate.kind, Some(Kind::Service | Kind::Application));
        match candidate.role {
            _ if candidate.confidence == Confidence::Low => Self::Guesses,
            Role::Package | Role::Folder if is_docs(&candidate.path) => Self::Documentation,
            Role::Package if candidate.path.is_within("tools") => Self::Programs,
            Role::Package | Role::Program if is_run || candidate.path.is_root() => Self::Deployed,
            Role::Package => Self::Libraries,
            Role::Program if is_sure => Self::Libraries,
            Role::Program => Self::Programs,
            Role::Contract if candidate.inferred_from == Format::JsonSchema.signal() => {
                Self::Settings
            }
            Role::Contract => Self::Contracts,
            Role::Migrations => Self::Data,
            Role::Infrastructure => Self::Infrastructure,
            Role::Site => Self::Documentation,
            Role::Decisions => Self::Decisions,
            Role::Versions => Self::Settings,
            Role::Part if is_sure => Self::MainParts,
            Role::Part => Self::LesserParts,
            Role::Folder if is_deployment(&candidate.path) => Self::Infrastructure,
            Role::Folder => Self::Folders,
        }
    }

    /// What the member is worth that has `ahead` others of the group before it.
    fn worth(self, ahead: usize) -> usize {
        // What the first is worth, and after how many that has halved.
        let (first, halved_after) = match self {
            Self::Deployed => (1000, 20),
            Self::Contracts => (900, 5),
            Self::Libraries => (800, 12),
            Self::Data => (750, 3),
            Self::Infrastructure => (700, 4),
            Self::Documentation => (700, 2),
            Self::Decisions => (700, 1),
            Self::MainParts => (650, 10),
            Self::Folders => (500, 4),
            Self::Programs => (450, 3),
            Self::Settings => (450, 1),
            Self::LesserParts => (350, 5),
            Self::Guesses => (100, 5),
        };
        first * halved_after / (halved_after + ahead)
    }
}

/// Keeps the `limit` candidates that are worth most, in the order that they had.
pub(super) fn keep_best(candidates: &mut Vec<Candidate>, limit: usize) {
    let weights = weights(candidates);
    let mut order: Vec<usize> = (0..candidates.len()).collect();
    order.sort_by_key(|&at| (Reverse(weights[at]), candidates[at].path.segments().count()));

    let mut seen: HashMap<Group, usize> = HashMap::default();
    let mut worths = vec![0; candidates.len()];
    for &at in &order {
        let group = Group::of(&candidates[at]);
        let ahead = seen.entry(group).or_default();
        worths[at] = group.worth(*ahead);
        *ahead += 1;
    }
    order.sort_by_key(|&at| Reverse(worths[at]));
    order.truncate(limit);
    order.sort_unstable();
    *candidates = order.iter().map(|&at| candidates[at].clone()).collect();
}

fn weights(candidates: &[Candidate]) -> Vec<usize> {
    let mut dependents: HashMap<&str, usize> = HashMap::default();
    for used in candidates.iter().flat_map(|user| &user.depends_on) {
        *dependents.entry(used).or_default() += 1;
    }
    let mut weights = Vec::new();
    for candidate in candidates {
        let users = dependents.get(candidate.path.as_str()).unwrap_or(&0);
        // A router or a settings package is small, but everything goes through it.
        let is_hub = candidate.role == Role::Part
            && (candidate.is_file || candidate.inferred_from.ends_with("_project"));
        let own = candidate.size + users * FILES_PER_DEPENDENT;
        weights.push(if is_hub { usize::MAX } else { own });
    }
    weights
}
