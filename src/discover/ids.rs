//! Short ids: a candidate's own name, with as many parent names as make it clear and unique.

use foldhash::{HashMap, HashSet};

use super::candidate::{Candidate, Role};
use super::infrastructure;
use super::package::Ecosystem;
use crate::core::wording::{is_one_of, name_words};
use crate::registry::{Entry, Kind, Registry};

/// Names that say little without their parent's.
const VAGUE: &str = "src lib app apps pkg cmd internal modules services components migrations \
    migration proto protos schema schemas openapi swagger asyncapi chart helm terraform \
    template dev prod prd stg staging test production main docs index spec bases";
/// Parents that add nothing to a name.
const SILENT: &str = "src main common-main resources java kotlin packages crates data db \
    database infrastructure proto protos services apps libs lib pkg internal config priv repo \
    environments envs deployments";
/// Where a contract is kept says nothing of what it is for.
const SILENT_ABOVE_CONTRACTS: &str = "schema schemas docs doc spec specs openapi swagger \
    openapi-spec";
const MAX_PARENTS: usize = 4;

pub(super) fn assign(candidates: &mut [Candidate], registry: &Registry) {
    let registered = registry.entries.iter().filter_map(Entry::id);
    let mut taken: HashSet<String> = registered.map(str::to_owned).collect();
    for candidate in candidates.iter_mut() {
        candidate.id = spelled(candidate, 0);
    }

    // All that share an id get one more parent, so that none is favoured.
    let mut parent_counts = vec![0; candidates.len()];
    for _ in 0..MAX_PARENTS {
        let mut uses: HashMap<String, usize> = HashMap::default();
        for candidate in candidates.iter() {
            *uses.entry(candidate.id.clone()).or_default() += 1;
        }
        for (candidate, parents) in candidates.iter_mut().zip(&mut parent_counts) {
            let is_shared = uses[&candidate.id] > 1 && !candidate.path.is_root();
            if is_shared || taken.contains(&candidate.id) {
                *parents += 1;
                candidate.id = spelled(candidate, *parents);
            }
        }
    }

    // What still clashes is numbered.
    for candidate in candidates {
        let stem = candidate.id.clone();
        let mut number = 1;
        while !taken.insert(candidate.id.clone()) {
            number += 1;
            candidate.id = format!("{stem}-{number}");
        }
    }
}

fn spelled(candidate: &Candidate, extra_parents: usize) -> String {
    let Some(own) = own_name(candidate) else {
        let name = project_name(candidate).filter(|_| extra_parents == 0);
        return name.unwrap_or_else(|| "root".into());
    };
    // A framework names its layers, so only the package tells whose they are.
    if candidate.role == Role::Part && extra_parents == 0 && !is_version(&own) {
        let package = candidate.name.as_deref().map(tidy).unwrap_or_default();
        return without_repeats(&format!("{package}-{own}"));
    }
    let mut wanted = extra_parents + usize::from(needs_parent(candidate, &own));
    let mut names = vec![own];
    for parent in candidate.path.segments().rev().skip(1).map(tidy) {
        if wanted == 0 {
            break;
        }
        // After two parents have failed to tell it apart, even a silent one may.
        if extra_parents < 3 && is_silent(candidate, &parent) {
            continue;
        }
        wanted -= usize::from(!is_version(&parent));
        names.push(parent);
    }
    // `api/api` must differ from `api` by more than a number.
    let says_nothing_more = names[1..].contains(&names[0]);
    let is_bare_part = candidate.role == Role::Part && names.len() == 1;
    if extra_parents > 0 && (says_nothing_more || is_bare_part) {
        names.insert(0, what_it_is(candidate));
    } else if names.iter().all(|name| is_version(name)) {
        names.push(what_it_is(candidate));
    }
    names.reverse();
    without_repeats(&names.join("-"))
}

/// `None` for the root.
fn own_name(candidate: &Candidate) -> Option<String> {
    let mut name = candidate.path.segments().next_back()?;
    if candidate.is_file {
        name = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    }
    let name = match (candidate.role, name) {
        (Role::Versions, _) => "versions",
        (Role::Migrations, "migrate" | "alembic") => "migrations",
        (Role::Migrations, "structure") => "schema",
        (Role::Contract, _) if name.starts_with("openapi3") => "openapi",
        (Role::Part, "js" | "javascript") => "frontend",
        (Role::Part, "router") => "routes",
        (Role::Part, "app") if candidate.inferred_from.ends_with("routes") => "pages",
        _ => name,
    };
    Some(tidy(name))
}

/// The last step of a name such as `@acme/shop` or `example.com/acme/shop/v2`.
fn project_name(root: &Candidate) -> Option<String> {
    let Some(name) = &root.name else {
        return (root.kind == Some(Kind::Service)).then(|| "app".into());
    };
    let mut steps = name.rsplit('/').map(tidy);
    steps.find(|step| !step.is_empty() && !is_version(step))
}

fn needs_parent(candidate: &Candidate, own: &str) -> bool {
    let is_environment = infrastructure::is_root(candidate) && !own.contains('-');
    // People say a Gradle project's whole path, as in `:feature:search`.
    let is_gradle = candidate.ecosystem() == Some(Ecosystem::Gradle);
    let is_nested = is_gradle
        && candidate
            .name
            .as_ref()
            .is_some_and(|name| name.contains('/'));
    is_one_of(VAGUE, own) || is_version(own) || is_environment || is_nested
}

fn is_silent(candidate: &Candidate, parent: &str) -> bool {
    parent.is_empty()
        || is_one_of(SILENT, parent)
        || (candidate.role == Role::Contract && is_one_of(SILENT_ABOVE_CONTRACTS, parent))
}

/// Such as `v1beta1`, `2024-10` or `3-1`.
fn is_version(name: &str) -> bool {
    let number = name.strip_prefix('v').unwrap_or(name);
    let rest = number.replace("alpha", "").replace("beta", "");
    number.starts_with(|first: char| first.is_ascii_digit()) && !rest.contains(char::is_alphabetic)
}

fn what_it_is(candidate: &Candidate) -> String {
    let kind = candidate.likely_kind();
    kind.map_or("version", Kind::as_str).to_owned()
}

/// In lower case, with hyphens between its words.
fn tidy(name: &str) -> String {
    // Splitting at each capital would make `open-id` of a name that is one word to its authors.
    let is_camel_case = name.starts_with(char::is_lowercase);
    let name = if is_camel_case {
        name.to_owned()
    } else {
        name.to_lowercase()
    };
    let spaced = name.replace(|any: char| !any.is_alphanumeric(), " ");
    name_words(&spaced).join("-")
}

/// `openapi/openapi.yaml` is `openapi`, and `shop/shop-api` is `shop-api`.
fn without_repeats(id: &str) -> String {
    let mut words: Vec<&str> = Vec::new();
    for word in id.split('-').filter(|word| !word.is_empty()) {
        if !words.contains(&word) || is_version(word) {
            words.push(word);
        }
    }
    if words.is_empty() {
        "unnamed".into()
    } else {
        words.join("-")
    }
}
