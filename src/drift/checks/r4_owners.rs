//! R4: each entry's owner is one that CODEOWNERS gives its location, or, where no rule applies,
//! one that it names. And the rules that were generated from the registry still follow from it.

use std::collections::BTreeSet;

use rayon::prelude::*;

use crate::core::check::Check;
use crate::core::finding::{Finding, FindingKind, WHOLE_REGISTRY};
use crate::core::path::RepoPath;
use crate::core::source::Place;
use crate::core::verdict::CheckResult;
use crate::core::wording::some_of;
use crate::drift::ownership::generated::patch_command;
use crate::drift::ownership::{Assignment, Ownership};
use crate::drift::{Assessment, DriftReport};
use crate::registry::{Entry, Field, Registry};
use crate::repo::project::Project;
use crate::syntax::codeowners::{Block, BlockKind, CodeOwners, NewBlock, Staleness};

/// How many of the rules that differ a finding shows.
const MAX_SHOWN_RULES: usize = 3;

pub fn run(report: &DriftReport<'_>) -> CheckResult {
    let registry = report.now.registry;
    let project = report.now.scope.snapshot.project;
    let ownership = match Ownership::find(report.now.scope) {
        Ok(Some(ownership)) => ownership,
        Ok(None) => return CheckResult::NOT_EXERCISED,
        Err((name, cause)) => {
            let detail = format!("`{name}` cannot be read: {cause}");
            let finding = about_the_file(project, Place::file(name), detail);
            return CheckResult::examined([finding.help("make it a readable file")]);
        }
    };
    let file = &ownership.file;
    let mut findings = skipped_lines(project, file);
    findings.extend(hidden_file(project, file));
    for kind in [BlockKind::Entries, BlockKind::Confirmations] {
        findings.extend(stale_block(project, registry, &ownership, kind));
    }
    if !file.names_anyone() && findings.is_empty() {
        return CheckResult::NOT_EXERCISED;
    }
    let entries = report.entries.par_iter();
    findings.par_extend(
        entries.filter_map(|assessed| mismatch(project, &ownership, registry, assessed)),
    );
    CheckResult::examined(findings)
}

/// CODEOWNERS is named from the top of the repository, and a finding's file from the project.
fn about_the_file(project: &Project, mut place: Place, detail: String) -> Finding {
    let from_top = RepoPath::known(&place.file);
    place.file = from_top.relative_to(&project.prefix()).into_owned();
    Finding::warning(Check::R4, WHOLE_REGISTRY, detail).at(place)
}

fn skipped_lines(project: &Project, file: &CodeOwners) -> Vec<Finding> {
    let mut findings = Vec::new();
    for problem in &file.problems {
        let detail = format!("a CODEOWNERS line is skipped: {}", problem.message);
        let finding = about_the_file(project, file.source.place(problem.span.clone()), detail);
        findings.push(finding.kind(FindingKind::BadRule).help(&problem.help));
    }
    findings
}

/// A file in which no person wrote a rule, and which the forge reads instead of another, is what
/// a redirection to the wrong place leaves.
fn hidden_file(project: &Project, file: &CodeOwners) -> Option<Finding> {
    let hidden = file.hidden_by_mistake()?;
    let name = &file.source.name;
    let detail = format!("{name} has no rules of its own, and hides {hidden}");
    let finding = about_the_file(project, Place::file(name), detail);
    Some(finding.help(format!("delete {name}; {} reads only one file", file.forge)))
}

fn stale_block(
    project: &Project,
    registry: &Registry,
    ownership: &Ownership<'_>,
    kind: BlockKind,
) -> Option<Finding> {
    let file = &ownership.file;
    let generator = ownership.generator(registry);
    let name = generator.name(kind);
    let blocks = || file.blocks_named(&name);
    let block = blocks()
        .find(|block| !block.is_closed)
        .or(blocks().last())?;
    let fresh = generator.block_for(file, kind);

    let mut help = format!(
        "run `{} | {}`",
        patch_command(kind),
        project.apply_command()
    );
    let mut differences = Differences::default();
    let fault = match file.staleness(&fresh)? {
        Staleness::Unclosed => {
            help = "add the line `# sot:end` after the last of them".into();
            "have no end marker".into()
        }
        Staleness::Repeated => "are there more than once".into(),
        Staleness::OtherRules => {
            differences = Differences::between(file, block, &fresh);
            "no longer follow from the registry".into()
        }
        Staleness::Overrides(rule) => format!("can override `{}`, above them", rule.pattern),
        Staleness::OverriddenBy(rule) => format!("are hidden by `{}`, below them", rule.pattern),
    };
    let subject = match kind {
        BlockKind::Entries => "entries",
        BlockKind::Confirmations => "confirmations",
    };
    let detail = format!("the generated rules for {subject} {fault}");
    // So that a change which makes a stale block staler does not inherit the finding.
    let about = [&detail].into_iter().chain(differences.all()).cloned();
    let finding = about_the_file(
        project,
        file.source.place(block.span.clone()),
        detail.clone(),
    );
    let finding = finding.kind(FindingKind::Drift).notes(differences.notes());
    Some(finding.about(about).help(help))
}

/// Rules, each as its line.
#[derive(Default)]
struct Differences {
    missing: Vec<String>,
    outdated: Vec<String>,
}

impl Differences {
    fn between(file: &CodeOwners, block: &Block, fresh: &NewBlock) -> Self {
        let line = |(pattern, owners): (&str, &[String])| format!("{pattern} {}", owners.join(" "));
        let wanted: BTreeSet<String> = fresh.rules().map(line).collect();
        let present: BTreeSet<String> = file
            .rules_in(block)
            .map(|rule| line((&rule.pattern, &rule.owners)))
            .collect();
        Self {
            missing: wanted.difference(&present).cloned().collect(),
            outdated: present.difference(&wanted).cloned().collect(),
        }
    }

    fn all(&self) -> impl Iterator<Item = &String> {
        self.missing.iter().chain(&self.outdated)
    }

    fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        for (label, lines) in [("missing", &self.missing), ("out of date", &self.outdated)] {
            if !lines.is_empty() {
                let quoted = lines.iter().map(|line| format!("`{line}`"));
                notes.push(format!("{label}: {}", some_of(quoted, MAX_SHOWN_RULES)));
            }
        }
        notes
    }
}

fn mismatch(
    project: &Project,
    ownership: &Ownership<'_>,
    registry: &Registry,
    assessed: &Assessment<'_>,
) -> Option<Finding> {
    let entry = assessed.entry;
    let owner = entry.owner()?;
    let declared = entry.owners();
    let file = &ownership.file;
    let file_name = &file.source.name;
    let stranger = declared
        .iter()
        .find(|name| !ownership.names(registry, name));

    // One right owner among several must not hide a misspelt one.
    if declared.len() > 1
        && let Some(stranger) = stranger
    {
        let detail = format!("`{stranger}` is not named in {file_name}");
        return Some(
            warning(entry, detail)
                .cause(*stranger)
                .help("correct the owner"),
        );
    }
    match ownership.assignment(registry, assessed) {
        Assignment::Others(others) => {
            let detail = format!(
                "the owner is `{owner}`, but {file_name} gives `{}` to {}",
                entry.location()?,
                others.join(" ")
            );
            let help = how_to_agree(project, entry);
            let cause = format!("{owner} {}", others.join(" "));
            Some(warning(entry, detail).cause(cause).help(help))
        }
        // Its descriptor vouches for the name.
        Assignment::Nobody if entry.written(Field::Backstage).is_some() => None,
        Assignment::Nobody if stranger.is_some() && file.has_written_owners() => {
            let detail = format!("the owner `{owner}` is not named in {file_name}");
            let help = "correct the owner, or add a rule for this location";
            Some(warning(entry, detail).cause(owner).help(help))
        }
        Assignment::Nobody | Assignment::DeclaredOwner => None,
    }
}

fn how_to_agree(project: &Project, entry: &Entry) -> String {
    if entry.written(Field::Backstage).is_some() {
        return "correct CODEOWNERS or the descriptor; if both name one team, say so under \
                `owners`"
            .into();
    }
    // A patch is for a registry, and not for a draft.
    if entry.source.name != project.registry_path().as_str() {
        return "correct CODEOWNERS, or else this line".into();
    }
    let apply = project.apply_command();
    format!(
        "correct CODEOWNERS, or else the entry: `sot detect-propose --drift-only --fix owners \
         --patch | {apply}`"
    )
}

fn warning(entry: &Entry, detail: String) -> Finding {
    entry.warning(Check::R4, Field::Owner, detail)
}
