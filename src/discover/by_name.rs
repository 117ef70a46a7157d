//! Whether a candidate's name, or a parent's, sets it aside.
//!
//! A name is only a hint: `test-runner` or `sample-tracking` may be what the project is for. So
//! each kind of name has signs that overrule it.

use super::aside::{self, Aside};
use super::candidate::{Candidate, Role};
use super::infrastructure::{self, ENVIRONMENT_FOLDERS};
use super::{Signals, examples};
use crate::core::wording::{is_one_of, name_words};

/// Where a Go or Rust program is a helper for the build rather than a product.
const HELPER_FOLDERS: &str = "tools tool internal util utils misc contrib docs doc documentation";

/// A candidate, with what the rest of the project says of it.
pub(super) struct Signs<'a> {
    pub candidate: &'a Candidate,
    /// A workspace names it.
    pub is_member: bool,
    pub has_dockerfile: bool,
    /// Every package of the project has a name that would set it aside.
    pub is_all_there_is: bool,
    pub signals: Signals,
}

impl Signs<'_> {
    /// `is_kept_package` says whether a folder above was proposed as a package, despite its name.
    pub fn aside(&self, is_kept_package: impl Fn(&str) -> bool) -> Option<Aside> {
        let candidate = self.candidate;
        for (step, aside) in aside::marked_steps(&candidate.path) {
            let is_overruled = if step == candidate.path.as_str() {
                self.overrule(aside)
            } else {
                // `api/external` holds the API that outsiders use, not one that they wrote.
                is_kept_package(step)
                    || (candidate.role == Role::Contract && step.ends_with("api/external"))
            };
            let is_false_alarm = aside == Aside::Examples
                && self.signals == Signals::All
                && examples::is_false_alarm(candidate, step, self.is_all_there_is);
            if !is_overruled && !is_false_alarm {
                return Some(aside);
            }
        }
        self.is_helper().then_some(Aside::Tooling)
    }

    /// Whether the candidate is real, although its own name says `aside`.
    fn overrule(&self, aside: Aside) -> bool {
        let name = self.candidate.path.name();
        let parent = self.candidate.path.parent();
        // `envs/test` and `envs/demo` are deployed like any other.
        if infrastructure::is_root(self.candidate) {
            return is_one_of(ENVIRONMENT_FOLDERS, parent.name());
        }
        let is_member = self.is_member;
        let is_published = is_member
            && self
                .candidate
                .package
                .is_some_and(|package| package.is_published);
        let is_compound_member = is_member && name_words(name).len() > 1;
        let is_service = is_compound_member && self.has_dockerfile;
        match aside {
            Aside::Tests => {
                (is_published && !name.ends_with("tests") && !name.starts_with("tests"))
                    || (is_service && name.ends_with("testing"))
            }
            Aside::Examples => is_service && !name.contains("example") && !name.contains("demo"),
            Aside::Templates => {
                is_published
                    || (is_compound_member && !parent.is_root() && !name.ends_with("template"))
            }
            Aside::Vendored => is_compound_member,
            Aside::Generated | Aside::Tooling => is_published,
            Aside::Retired => is_member,
            Aside::Fixtures => false,
        }
    }

    fn is_helper(&self) -> bool {
        let path = &self.candidate.path;
        match self.candidate.role {
            Role::Program => {
                path.ancestors().skip(1).any(|step| step.ends_with("test"))
                    || path.segments().any(|name| is_one_of(HELPER_FOLDERS, name))
            }
            // Go pins its build tools in a module of this name, and often lists it as a member.
            Role::Package => {
                is_one_of("tools tool", path.name())
                    && (!self.is_member || self.candidate.inferred_from == "go.mod")
            }
            _ => false,
        }
    }
}
