//! Something that could become an entry.

use super::dependencies::Dependency;
use super::folders::{is_deployment, is_docs};
use super::package::{Ecosystem, Package};
use crate::core::path::RepoPath;
use crate::registry::{BoundaryType, Kind};
use crate::syntax::interface::InterfaceKind;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Confidence {
    High,
    Medium,
    Low,
}

impl Confidence {
    pub fn name(self) -> &'static str {
        match self {
            Self::High => "high",
            Self::Medium => "medium",
            Self::Low => "low",
        }
    }
}

/// What a candidate is. When two detectors name one place, the earlier role wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Package,
    Site,
    Decisions,
    Migrations,
    Infrastructure,
    Contract,
    Program,
    /// A layer or module inside a package, such as its models.
    Part,
    /// The file that sets the versions of a build's dependencies.
    Versions,
    /// A guess from a folder's place or name.
    Folder,
}

impl Role {
    pub fn boundary_type(self) -> BoundaryType {
        match self {
            Self::Package | Self::Site | Self::Infrastructure | Self::Program => {
                BoundaryType::Component
            }
            Self::Decisions | Self::Migrations | Self::Contract | Self::Part | Self::Versions => {
                BoundaryType::Concern
            }
            Self::Folder => BoundaryType::Path,
        }
    }

    /// Whether each edit matters, rather than only a change of shape.
    pub fn is_exact(self) -> bool {
        matches!(self, Self::Decisions | Self::Migrations | Self::Contract)
    }
}

#[derive(Clone, Debug)]
pub struct Candidate {
    pub id: String,
    /// A glob, if it stands for folders that were folded and have no parent of their own.
    pub path: RepoPath,
    pub is_file: bool,
    pub role: Role,
    pub confidence: Confidence,
    pub inferred_from: String,
    /// What its own manifest says that it is.
    pub description: Option<String>,
    /// Why it is not proposed.
    pub hidden: Option<String>,
    pub digesting: Digesting,
    /// The folders of the project's own packages and modules that it needs in order to run.
    pub depends_on: Vec<RepoPath>,
    /// What it is, where that does not follow from its role. Ask [`Self::likely_kind`].
    pub kind: Option<Kind>,
    pub(super) package: Option<Package>,
    /// What its own manifest calls it. For a part, the name of its package's folder.
    pub(super) name: Option<String>,
    /// `depends_on`, as its manifest spells it.
    pub(super) dependencies: Vec<Dependency>,
    /// The folders that it builds on, which makes them real whatever they are called.
    pub(super) uses: Vec<RepoPath>,
    /// A tool's configuration points to it, which makes it real whatever it is called.
    pub(super) is_vouched_for: bool,
    /// How many source files it holds.
    pub(super) size: usize,
}

/// What a draft in format 1.2 says about drift. Discovery leaves it empty.
#[derive(Clone, Debug, Default)]
pub struct Digesting {
    pub interface: Vec<InterfaceKind>,
    pub ignores_additions: bool,
}

impl Candidate {
    pub fn new(path: RepoPath, role: Role, confidence: Confidence, inferred_from: &str) -> Self {
        Self {
            id: String::new(),
            digesting: Digesting::default(),
            path,
            is_file: false,
            role,
            confidence,
            inferred_from: inferred_from.to_owned(),
            description: None,
            hidden: None,
            depends_on: Vec::new(),
            kind: None,
            package: None,
            name: None,
            dependencies: Vec::new(),
            uses: Vec::new(),
            is_vouched_for: false,
            size: 0,
        }
    }

    /// A folder that says what it is, by a manifest or by its content.
    pub(super) fn declared(path: &RepoPath, role: Role, inferred_from: &str) -> Self {
        Self::new(path.clone(), role, Confidence::High, inferred_from)
    }

    pub(super) fn declared_file(path: &RepoPath, role: Role, inferred_from: &str) -> Self {
        Self {
            is_file: true,
            ..Self::declared(path, role, inferred_from)
        }
    }

    pub(super) fn is_product(&self) -> bool {
        self.package.is_some_and(|package| package.is_product)
    }

    pub(super) fn ecosystem(&self) -> Option<Ecosystem> {
        self.package.map(|package| package.ecosystem)
    }

    /// What the evidence says that it is. It is something to offer a person, never a decision.
    pub fn likely_kind(&self) -> Option<Kind> {
        if self.kind.is_some() {
            return self.kind;
        }
        let offers_symbols = self.digesting.interface.contains(&InterfaceKind::Symbols);
        match self.role {
            Role::Site => Some(Kind::Documentation),
            Role::Decisions => Some(Kind::Decision),
            Role::Migrations => Some(Kind::Data),
            Role::Infrastructure | Role::Versions => Some(Kind::Infrastructure),
            Role::Contract => Some(Kind::Api),
            Role::Program => Some(Kind::Application),
            Role::Package | Role::Folder if is_docs(&self.path) => Some(Kind::Documentation),
            Role::Package if offers_symbols => Some(Kind::Library),
            Role::Package if self.package?.is_published => Some(Kind::Library),
            // It reads flags or variables, and so it is run.
            Role::Package if !self.digesting.interface.is_empty() => Some(Kind::Application),
            Role::Folder if is_deployment(&self.path) => Some(Kind::Infrastructure),
            Role::Package | Role::Part | Role::Folder => None,
        }
    }

    /// Whether its declarations in code are the API, as an operator's types are.
    pub fn is_api_types(&self) -> bool {
        self.inferred_from.ends_with("_api_types")
    }

    pub fn location(&self) -> String {
        if self.is_file {
            self.path.to_string()
        } else {
            self.path.as_folder()
        }
    }
}
