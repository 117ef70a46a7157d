//! The build systems that discovery knows, and what a manifest can say of its package.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Ecosystem {
    Cargo,
    Npm,
    Python,
    Go,
    Gradle,
    Maven,
    DotNet,
    Other,
}

impl Ecosystem {
    /// The source files that its manifests build; empty if that is not known.
    pub fn extensions(self) -> &'static str {
        match self {
            Self::Cargo => "rs",
            Self::Npm => "js jsx mjs cjs ts tsx vue svelte",
            Self::Python => "py ipynb",
            Self::Go => "go",
            Self::Gradle | Self::Maven => "java kt scala groovy",
            Self::DotNet => "cs fs vb",
            Self::Other => "",
        }
    }
}

/// The manifests that have a fixed name, in the order that breaks a tie.
pub(super) const MANIFESTS: [(&str, Ecosystem); 18] = [
    ("Cargo.toml", Ecosystem::Cargo),
    ("Gemfile", Ecosystem::Other),
    ("build.gradle", Ecosystem::Gradle),
    ("build.gradle.kts", Ecosystem::Gradle),
    ("composer.json", Ecosystem::Other),
    ("go.mod", Ecosystem::Go),
    ("package.json", Ecosystem::Npm),
    ("pom.xml", Ecosystem::Maven),
    ("pyproject.toml", Ecosystem::Python),
    ("setup.cfg", Ecosystem::Python),
    ("setup.py", Ecosystem::Python),
    ("Package.swift", Ecosystem::Other),
    ("build.sbt", Ecosystem::Other),
    ("build.zig", Ecosystem::Other),
    ("deno.json", Ecosystem::Npm),
    ("deno.jsonc", Ecosystem::Npm),
    ("mix.exs", Ecosystem::Other),
    ("pubspec.yaml", Ecosystem::Other),
];

#[derive(Clone, Copy, Debug)]
pub(super) struct Package {
    pub ecosystem: Ecosystem,
    /// It builds something of its own, rather than only gathering members or configuring tools.
    pub is_product: bool,
    /// It is meant for a package registry.
    pub is_published: bool,
    /// The manifest itself says that it exists to test or build other code.
    pub is_support: bool,
    /// The manifest does not parse, so the packages inside this one may be its members.
    pub has_unknown_members: bool,
}

impl Package {
    /// What is assumed until a manifest says more.
    pub fn plain(ecosystem: Ecosystem) -> Self {
        Self {
            ecosystem,
            is_product: true,
            is_published: false,
            is_support: false,
            has_unknown_members: false,
        }
    }
}
