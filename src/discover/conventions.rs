//! Single sources of truth that a tool's configuration or a strong convention points to.

use super::aside;
use super::candidate::{Candidate, Confidence, Role};
use super::formats;
use super::records::{DECISIONS, is_page};
use super::walk::Folder;
use crate::core::wording::is_one_of;
use crate::syntax::yaml;

pub(super) const CRD: &str = "kubernetes_crd";
const DECISION_TOOLS: &str = ".adr-dir .log4brains.yml .adr.json adrs.toml";
const MIN_DECISIONS: usize = 3;
const CRD_HEADER_BYTES: u64 = 4096;
const MAX_CRD_FILES_READ: usize = 3;

pub(super) fn detect(folder: &Folder<'_>) -> Vec<Candidate> {
    let rules = [
        configured_decisions,
        numbered_decisions,
        version_catalog,
        custom_resources,
        contract_sources,
        runbooks,
    ];
    rules.iter().filter_map(|rule| rule(folder)).collect()
}

/// The folder that an ADR tool's configuration names, whatever it is called.
fn configured_decisions(folder: &Folder<'_>) -> Option<Candidate> {
    let file = folder.first_of(DECISION_TOOLS)?;
    let text = folder.text(file);
    let named = match file.path.name() {
        ".adr-dir" => text.lines().next()?.trim().to_owned(),
        ".log4brains.yml" => {
            let root = yaml::parse(&text).root?;
            root.get("project")?.text_of("adrFolder")?.to_owned()
        }
        name => {
            let data = formats::data_of(name, &text);
            let path = data["path"].as_str().or(data["adr_dir"].as_str());
            path?.to_owned()
        }
    };
    let home = folder.path.join(&named)?;
    let has_pages = folder.files_below(&home).iter().any(|file| is_page(file));
    (has_pages && !named.is_empty()).then(|| Candidate {
        is_vouched_for: aside::is_unmarked(&folder.path),
        ..Candidate::declared(&home, Role::Decisions, DECISIONS)
    })
}

/// A folder that is mostly pages such as `adr-012-queues.md`.
fn numbered_decisions(folder: &Folder<'_>) -> Option<Candidate> {
    let records = folder.files.iter().filter(|file| {
        let name = file.path.name();
        let number = name.strip_prefix("adr").or(name.strip_prefix("ADR"));
        let number = number.unwrap_or("").trim_start_matches(['-', '_']);
        number.starts_with(|first: char| first.is_ascii_digit()) && is_page(file)
    });
    let count = records.count();
    (count >= MIN_DECISIONS && count * 2 > folder.files.len())
        .then(|| Candidate::declared(&folder.path, Role::Decisions, DECISIONS))
}

/// The one file that sets the versions of dependencies for a whole build.
fn version_catalog(folder: &Folder<'_>) -> Option<Candidate> {
    let (file, build) = if folder.path.name() == "gradle" {
        (folder.file("libs.versions.toml")?, folder.path.parent())
    } else {
        let catalogs = [
            ("Directory.Packages.props", "<PackageVersion"),
            ("pnpm-workspace.yaml", "\ncatalog"),
        ];
        (folder.first_holding(&catalogs)?, folder.path.clone())
    };
    Some(Candidate {
        is_vouched_for: aside::is_unmarked(&build),
        ..Candidate::declared_file(&file.path, Role::Versions, "version_catalog")
    })
}

fn custom_resources(folder: &Folder<'_>) -> Option<Candidate> {
    let name = folder.path.name();
    if !name.ends_with("crd") && !name.ends_with("crds") {
        return None;
    }
    let definitions = folder.all.iter().filter(|file| {
        is_one_of("yaml yml", file.path.extension()) && !file.path.contains("kustomiz")
    });
    let mut headers = definitions
        .take(MAX_CRD_FILES_READ)
        .map(|file| folder.start_of(file, CRD_HEADER_BYTES));
    headers
        .any(|header| header.contains("\nkind: CustomResourceDefinition"))
        .then(|| Candidate::declared(&folder.path, Role::Contract, CRD))
}

/// Contracts in languages that are compiled to OpenAPI or to code.
fn contract_sources(folder: &Folder<'_>) -> Option<Candidate> {
    let file = folder.with_extension("tsp smithy thrift avsc").next()?;
    let extension = file.path.extension();
    let signal = match extension {
        "tsp" => "typespec",
        "avsc" => "avro",
        other => other,
    };
    let alike = folder.with_extension(extension).count();
    if alike == 1 {
        return Some(Candidate::declared_file(&file.path, Role::Contract, signal));
    }
    (alike * 4 >= folder.files.len() && !folder.path.is_root())
        .then(|| Candidate::declared(&folder.path, Role::Contract, signal))
}

fn runbooks(folder: &Folder<'_>) -> Option<Candidate> {
    let is_named = is_one_of("runbooks runbook handbook", folder.path.name());
    (is_named && folder.all.iter().any(|file| is_page(file))).then(|| {
        let path = folder.path.clone();
        Candidate::new(path, Role::Site, Confidence::Medium, "runbooks")
    })
}
