//! Packages, as their build manifests declare them. Each build system has a method of its own.

use serde_json::Value as Json;

use super::candidate::{Candidate, Role};
use super::formats::{self, Xml};
use super::package::{Ecosystem, MANIFESTS, Package};
use super::walk::Folder;
use super::{about, dependencies};
use crate::core::wording::{is_one_of, name_words};
use crate::repo::snapshot::File;

const NPM_WORKSPACE_FILES: &str = "pnpm-workspace.yaml lerna.json nx.json rush.json";
const DOTNET_TEST_PACKAGES: [&str; 3] = [
    "Microsoft.NET.Test.Sdk",
    "MSTest.Sdk",
    "\"BenchmarkDotNet\"",
];

/// A folder is one package at most: that of its first manifest that builds a product, if any does.
pub(super) fn detect(folder: &Folder<'_>) -> Vec<Candidate> {
    let manifests = manifests_in(folder).into_iter();
    let mut packages: Vec<Candidate> = manifests
        .map(|(file, ecosystem)| read(folder, file, ecosystem))
        .collect();
    packages.sort_by_key(|candidate| !candidate.is_product());
    // A Gemfile leaves it to the gemspec to say what the gem is.
    let description = packages.iter().find_map(|any| any.description.clone());
    let name = packages.iter().find_map(|any| any.name.clone());
    let first = packages.into_iter().next();
    Vec::from_iter(first.map(|first| Candidate {
        description,
        name,
        ..first
    }))
}

pub(super) fn manifests_in<'s>(folder: &Folder<'s>) -> Vec<(&'s File, Ecosystem)> {
    let mut found = Vec::new();
    for (name, ecosystem) in MANIFESTS {
        if let Some(file) = folder.file(name) {
            found.push((file, ecosystem));
        }
    }
    for file in folder.with_extension("csproj fsproj vbproj") {
        found.push((file, Ecosystem::DotNet));
    }
    for file in folder.with_extension("gemspec") {
        found.push((file, Ecosystem::Other));
    }
    // Nearly every folder of a CMake project has this file, so only a shallow `project()` counts.
    if let Some(file) = folder.file("CMakeLists.txt")
        && folder.path.segments().count() < 2
        && folder
            .text(file)
            .to_lowercase()
            .lines()
            .any(|line| line.starts_with("project"))
    {
        found.push((file, Ecosystem::Other));
    }
    found
}

fn read(folder: &Folder<'_>, file: &File, ecosystem: Ecosystem) -> Candidate {
    let name = file.path.name();
    let text = folder.text(file);
    let is_xml = matches!(ecosystem, Ecosystem::Maven | Ecosystem::DotNet);
    let manifest = Manifest {
        folder,
        file_name: name,
        ecosystem,
        text: &text,
        data: formats::data_of(name, &text),
        xml: if is_xml { Xml::parse(&text) } else { None },
    };
    let package = match (ecosystem, name) {
        (Ecosystem::Cargo, _) => manifest.cargo(),
        (Ecosystem::Npm, _) => manifest.npm(),
        (Ecosystem::Python, "pyproject.toml") => manifest.pyproject(),
        (Ecosystem::Python, "setup.cfg") => manifest.setup_cfg(),
        (Ecosystem::Gradle, _) => manifest.gradle(),
        (Ecosystem::Maven, _) => manifest.maven(),
        (Ecosystem::DotNet, _) => manifest.dotnet(),
        (_, "Gemfile") => manifest.gemfile(),
        _ => Package::plain(ecosystem),
    };
    Candidate {
        name: about::name(&manifest),
        description: about::description(&manifest),
        kind: about::kind(&manifest),
        dependencies: dependencies::declared(&manifest),
        package: Some(package),
        ..Candidate::declared(&folder.path, Role::Package, name)
    }
}

pub(super) struct Manifest<'a> {
    pub folder: &'a Folder<'a>,
    pub file_name: &'a str,
    pub ecosystem: Ecosystem,
    pub text: &'a str,
    /// Null unless it is well-formed TOML or JSON.
    pub data: Json,
    pub xml: Option<Xml<'a>>,
}

impl Manifest<'_> {
    pub fn has(&self, pointer: &str) -> bool {
        self.data.pointer(pointer).is_some()
    }

    fn mentions(&self, words: &[&str]) -> bool {
        words.iter().any(|word| self.text.contains(word))
    }

    fn sources(&self) -> &[&File] {
        self.folder.files_below(&self.folder.path.child("src"))
    }

    fn cargo(&self) -> Package {
        Package {
            is_product: self.has("/package") || !self.has("/workspace"),
            // crates.io refuses a crate with no description.
            is_published: about::description(self).is_some()
                && self.data["package"]["publish"] != false,
            is_support: self.has("/package/metadata/cargo-fuzz")
                || self.mentions(&["BEGIN HAKARI SECTION"]),
            ..Package::plain(Ecosystem::Cargo)
        }
    }

    fn npm(&self) -> Package {
        let folder = self.folder;
        let is_private = self.data["private"] == true;
        let has_entry_points = self.has("/exports") || self.has("/bin");
        // `npm init` writes this `main` whether or not there is such a file.
        let has_main =
            self.has("/main") && (self.data["main"] != "index.js" || folder.has_any("index.js"));
        let ships_code = has_main || has_entry_points || self.has("/files");
        let has_scripts = self.has_scripts_in_src();

        let is_workspace = self.has("/workspaces")
            || self.has("/workspace")
            || folder.has_any(NPM_WORKSPACE_FILES);
        let dependencies = self.data["dependencies"].as_object();
        let only_installs_tools = folder.path.is_root()
            && self.has("/devDependencies")
            && dependencies.is_none_or(|dependencies| dependencies.is_empty())
            && !ships_code
            && !has_scripts;
        let is_named_for_settings = name_words(folder.path.name())
            .iter()
            .any(|word| is_one_of("config configs tsconfig", word));
        Package {
            is_product: if is_workspace {
                has_scripts || has_entry_points
            } else {
                !only_installs_tools
            },
            is_published: ships_code && !is_private,
            is_support: is_private && is_named_for_settings && !has_scripts,
            ..Package::plain(Ecosystem::Npm)
        }
    }

    /// Whether over a quarter of `src/` is JavaScript or the like.
    fn has_scripts_in_src(&self) -> bool {
        let sources = self.sources();
        let extensions = Ecosystem::Npm.extensions();
        let scripts = sources
            .iter()
            .filter(|file| is_one_of(extensions, file.path.extension()));
        scripts.count() * 4 > sources.len()
    }

    fn pyproject(&self) -> Package {
        let builds = self.has("/build-system");
        let declares_package = builds || self.has("/project") || self.has("/tool/poetry");
        let only_gathers = self.has("/tool/uv/workspace")
            && (!builds || self.data["tool"]["uv"]["package"] == false)
            && self.sources().is_empty();
        let configures_tools = self.has("/tool");
        Package {
            is_product: (declares_package && !only_gathers) || !configures_tools,
            is_published: about::description(self).is_some(),
            ..Package::plain(Ecosystem::Python)
        }
    }

    /// A mobile app has one only to install its release tools.
    fn gemfile(&self) -> Package {
        Package {
            is_product: !self.mentions(&["fastlane", "cocoapods"]) || self.folder.has_below("lib"),
            ..Package::plain(Ecosystem::Other)
        }
    }

    fn setup_cfg(&self) -> Package {
        Package {
            is_product: self.mentions(&["[metadata]"]),
            ..Package::plain(Ecosystem::Python)
        }
    }

    fn gradle(&self) -> Package {
        let settings = self.folder.first_of("settings.gradle settings.gradle.kts");
        let gathers = settings.is_some_and(|file| self.folder.text(file).contains("include"));
        Package {
            is_product: !self.sources().is_empty() || !gathers,
            is_published: self.mentions(&["publish"]),
            is_support: self.mentions(&["`kotlin-dsl`", "me.champeau.jmh"]),
            ..Package::plain(Ecosystem::Gradle)
        }
    }

    fn maven(&self) -> Package {
        let Some(xml) = &self.xml else {
            return Package {
                has_unknown_members: true,
                ..Package::plain(Ecosystem::Maven)
            };
        };
        let uses_benchmarks = xml
            .texts("artifactId")
            .any(|id| id.starts_with("jmh-core") || id.starts_with("caliper"));
        // A module that has tests of its own is more than a benchmark.
        let has_tests = xml.texts("scope").any(|scope| scope == "test");
        Package {
            is_product: xml.root().setting("packaging") != Some("pom"),
            is_support: uses_benchmarks && !has_tests && !self.folder.path.is_root(),
            ..Package::plain(Ecosystem::Maven)
        }
    }

    fn dotnet(&self) -> Package {
        let mut package = Package {
            is_support: self.mentions(&DOTNET_TEST_PACKAGES),
            ..Package::plain(Ecosystem::DotNet)
        };
        if let Some(xml) = &self.xml {
            package.is_published = xml.texts("PackageId").next().is_some();
            package.is_support |= xml.texts("IsTestProject").any(|value| value == "true");
        }
        package
    }
}
