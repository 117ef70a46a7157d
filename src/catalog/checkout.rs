//! From a checkout to an export. The checkout is only read.
//!
//! Entries are judged as a gate judges them, by their confirmations and never by what this machine
//! has observed, so every machine exports the same states.

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::docs::DocIndex;
use super::entry::Exporter;
use super::export::{self, Export, FORMAT, StaleReference};
use super::forge::{ForgeLinks, web_address};
use super::{coverage, entry};
use crate::core::error::{Error, ErrorCode, Result};
use crate::core::finding::Finding;
use crate::core::path::RepoPath;
use crate::core::verdict::Severity;
use crate::drift::{Assessment, BaselineSources, DriftReport};
use crate::evidence::observations::Observations;
use crate::evidence::{Comparer, Effort};
use crate::registry::workspace::{GateOptions, ProjectState, Workspace};
use crate::registry::{Entry, Registry};
use crate::repo::env;
use crate::repo::history::History;
use crate::repo::progress::Progress;
use crate::repo::project::Project;
use crate::repo::snapshot::View;
use crate::{consult, documents, references};

pub(super) fn export(project: &Project, name: &str) -> Result<Export> {
    let (snapshot, registry) = Workspace::open(project, View::WorkTree)?.require_registry()?;
    if !registry.has_entries_key() {
        let message = format!("the registry of `{name}` has no `entries`");
        let hint = "see what is wrong with `sot verify`";
        return Err(Error::new(ErrorCode::InvalidRegistry, message, hint));
    }
    let now = ProjectState {
        scope: &registry.scope(&snapshot),
        registry: &registry,
    };
    let history = History::before(&snapshot);
    let measured = consult::coverage::measure(project, &registry)?;
    let links = ForgeLinks::of(project, measured.codeowners.as_ref().map(|file| file.forge));

    let comparer = Comparer::new(now.scope, None, &history, Effort::Thorough);
    let sources = BaselineSources {
        merge_base: None,
        observed: &Observations::default(),
        is_gated: &|_| true,
    };
    let report = DriftReport::take(now, sources, &comparer, &env::interactive_budget());
    let docs = DocIndex::of(now);

    let mut warnings = coverage::warnings(&measured);
    warnings.extend(docs.warnings.iter().cloned());
    let exporter = Exporter {
        project: name,
        report: &report,
        links: &links,
        docs: &docs,
    };
    let entries = export_entries(&exporter, &mut warnings);
    let mut stale_references = Vec::new();
    for finding in reference_findings(now, &history) {
        match stale_reference(&finding, &registry, &links) {
            Some(stale) => stale_references.push(stale),
            None => warnings.push(finding.detail),
        }
    }
    stale_references.sort_by(|a, b| (&a.file, a.line).cmp(&(&b.file, b.line)));

    let exported = export::Project {
        name: name.to_owned(),
        folder: project.prefix().as_str().to_owned(),
        checked_on: report.today.to_string(),
        coverage: coverage::numbers(&measured),
        imports: imports(&registry),
        stale_references,
        warnings,
        url: links.repository,
        commit: links.commit,
    };
    Ok(Export {
        format: FORMAT,
        projects: vec![exported],
        entries,
        left_out: Vec::new(),
    })
}

/// An entry that has no id of its own cannot be referred to, and gets a warning instead.
fn export_entries(exporter: &Exporter<'_, '_>, warnings: &mut Vec<String>) -> Vec<export::Entry> {
    let report = exporter.report;
    let registry = report.now.registry;
    let mut ids = HashSet::default();
    let mut named: Vec<&Entry> = Vec::new();
    for entry in &registry.entries {
        match entry.id() {
            Some(id) if ids.insert(id) => named.push(entry),
            Some(id) => warnings.push(format!("a second entry with the id `{id}` is left out")),
            None => warnings.push("an entry with no id is left out".into()),
        }
    }
    // Two entries may have one id, so they are told apart by where they are.
    let assessments: HashMap<usize, &Assessment<'_>> = (report.entries.iter())
        .map(|assessed| (assessed.entry.node.span.start, assessed))
        .collect();
    let _progress = Progress::waiting("exporting entries");
    let exported = named.into_par_iter().map(|entry| {
        let assessed = assessments.get(&entry.node.span.start);
        exporter.export(entry, assessed.copied())
    });
    exported.collect()
}

fn imports(registry: &Registry) -> Vec<export::Import> {
    let imports = registry.settings.imports.iter();
    let exported = imports.map(|import| export::Import {
        name: import.name.clone(),
        url: web_address(&import.url),
        folder: import
            .path
            .as_deref()
            .and_then(RepoPath::parse)
            .unwrap_or_default()
            .as_str()
            .to_owned(),
    });
    exported.collect()
}

/// What `sot verify refs` would report.
fn reference_findings<'s>(now: ProjectState<'s>, history: &'s History<'s>) -> Vec<Finding> {
    let context = documents::Context {
        now,
        merge_base: None,
        history,
        gate: &GateOptions::default(),
        options: &documents::Options::default(),
        is_raised: &|_| false,
    };
    let mut findings = references::check(&context).map_or_else(Vec::new, |found| found.findings);
    findings.retain(|finding| now.registry.severity(finding.check, None) != Severity::Off);
    findings
}

/// `None` for a finding that only says what could not be checked.
fn stale_reference(
    finding: &Finding,
    registry: &Registry,
    links: &ForgeLinks,
) -> Option<StaleReference> {
    let reference = finding.reference.as_ref()?;
    let place = finding.place.as_ref()?;
    Some(StaleReference {
        check: finding.check.code().to_owned(),
        file: place.file.clone(),
        line: place.line,
        url: links.to(&RepoPath::known(&place.file), Some(place.line)),
        reference: reference.spelling.clone(),
        detail: finding.detail.clone(),
        replacement: reference.replacement.clone(),
        owners: entry::single_owners(finding.owner.as_deref(), registry),
    })
}
