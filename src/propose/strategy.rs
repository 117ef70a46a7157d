//! Which strategy a draft suggests for each candidate.
//!
//! The default for a folder would drift with every commit. So it gets its interface where it has
//! one, and its outline where it does not.

use serde_json::Value as Json;

use crate::core::budget::Budget;
use crate::core::text;
use crate::discover::{Candidate, Digesting, Role};
use crate::evidence::digest::{Recipe, Scope, Strategy};
use crate::registry::Kind;
use crate::repo::clock;
use crate::syntax::interface::{InterfaceKind, Item};

/// Reading more than this for one candidate would make a first draft slow.
const MAX_FILES: usize = 10_000;
/// A service's code could be imported too, and a web framework has a route or two. With more
/// symbols than this for each route, it is taken for a library.
const SYMBOLS_PER_ROUTE: usize = 100;
const LIBRARY_KEYS: [&str; 5] = ["exports", "module", "types", "typings", "files"];
const CONTRACTS: &[InterfaceKind] = &[InterfaceKind::Contracts];
const SYMBOLS: &[InterfaceKind] = &[InterfaceKind::Symbols];
const SERVICE: &[InterfaceKind] = &InterfaceKind::OF_SERVICE;
const ROUTES: &[InterfaceKind] = &[InterfaceKind::Routes];

/// For a registry in format 1.2.
pub(super) fn choose(candidates: &mut [Candidate], scope: &Scope<'_>, budget: &Budget) {
    for candidate in candidates {
        if budget.check_time(clock::instant).is_err() {
            return;
        }
        let interface = interface_of(candidate, scope, budget);
        let is_routed = interface == SERVICE && count_items(candidate, ROUTES, scope, budget) > 0;
        if is_routed && candidate.kind.is_none() {
            candidate.kind = Some(Kind::Service);
        }
        candidate.digesting = Digesting {
            interface: interface.to_vec(),
            ignores_additions: ignores_additions(candidate, interface),
        };
    }
}

/// A new migration, model or job is everyday work. A new route is something to look at.
fn ignores_additions(candidate: &Candidate, interface: &[InterfaceKind]) -> bool {
    match candidate.role {
        Role::Migrations => true,
        Role::Part => !candidate.is_file && interface != ROUTES,
        _ => interface == SYMBOLS,
    }
}

fn interface_of(
    candidate: &Candidate,
    scope: &Scope<'_>,
    budget: &Budget,
) -> &'static [InterfaceKind] {
    let count = |kinds| count_items(candidate, kinds, scope, budget);
    let kinds = match candidate.role {
        Role::Contract => CONTRACTS,
        // Nobody imports what is deployed, however much of it is public.
        Role::Package if candidate.likely_kind() == Some(Kind::Service) => SERVICE,
        Role::Package
            if !is_npm_app(candidate, scope)
                && count(SYMBOLS) > count(ROUTES) * SYMBOLS_PER_ROUTE =>
        {
            SYMBOLS
        }
        Role::Package | Role::Program | Role::Folder => SERVICE,
        Role::Part if candidate.is_api_types() => SYMBOLS,
        Role::Part if candidate.likely_kind() == Some(Kind::Api) => ROUTES,
        _ => return &[],
    };
    if count(kinds) > 0 { kinds } else { &[] }
}

/// Such as a web site: it is started or kept private, and says nothing of what others may import.
/// `main` alone says little, since `npm init` writes it.
fn is_npm_app(candidate: &Candidate, scope: &Scope<'_>) -> bool {
    let Ok(bytes) = scope.snapshot.read(&candidate.path.child("package.json")) else {
        return false;
    };
    let manifest: Json = serde_json::from_str(&text::decode(&bytes)).unwrap_or_default();
    let is_started = !manifest["scripts"]["start"].is_null();
    let is_kept_private = manifest["private"] == true && manifest["main"].is_null();
    (is_started || is_kept_private) && LIBRARY_KEYS.iter().all(|key| manifest[key].is_null())
}

/// A file that only counts by its content is no sign of an interface.
fn count_items(
    candidate: &Candidate,
    kinds: &[InterfaceKind],
    scope: &Scope<'_>,
    budget: &Budget,
) -> usize {
    let mut recipe = Recipe::new(Strategy::Interface, Vec::new());
    recipe.interface = kinds.to_vec();
    let target = scope.resolve(&scope.parse(&candidate.location()));
    let Some(subject) = scope
        .subject(&target, &recipe)
        .filter(|own| own.files.len() <= MAX_FILES)
    else {
        return 0;
    };
    scope.prepare([&subject].into_iter(), budget);
    let Ok(items) = scope.items(&subject) else {
        return 0;
    };
    // A path that is only a variable is how a framework passes on its users' routes.
    let is_own = |item: &&Item| !items.doubts.contains_key(&item.name) && !item.name.contains("${");
    items.all.iter().filter(is_own).count()
}
