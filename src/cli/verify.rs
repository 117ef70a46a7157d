//! `sot verify` and its subcommands: three groups of checks behind one set of gate flags.
//!
//! Only `--strict` and `--fail-on` let a verdict set the exit status, so that a team can read the
//! verdict for a while before it gates on it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use clap::{Args, Subcommand};

use super::global::Global;
use super::others::OtherFlags;
use super::output::{FAILURE, Output};
use super::reports::{ReportRequest, Reports};
use crate::core::check::{Check, Group};
use crate::core::error::{Error, ErrorCode, Result};
use crate::core::source::Source;
use crate::core::verdict::Verdict;
use crate::core::wording::{count, did_you_mean};
use crate::documents::{self, Grounding};
use crate::gate;
use crate::output::{self, Format, human};
use crate::references;
use crate::registry::proposal::Proposal;
use crate::registry::workspace::GateOptions;
use crate::repo::ci::{self, Base};
use crate::repo::disk;
use crate::repo::project::{Project, is_sot_folder};
use crate::repo::snapshot::Snapshot;
use crate::repo::write::DRAFT;

/// Check the registry, or your docs, and give a verdict: PASS, CONDITIONAL or FAIL
#[derive(Args)]
#[command(after_help = "\
Examples:
  sot verify refs                                      Find what the docs name that is gone
  sot verify --strict                                  Exit 1 on FAIL
  sot verify --proposal .sot/registry.proposed.yaml    Check a draft
  sot verify --since origin/main --fail-on K1          \
Fail a pull request for the drift that it brings")]
pub struct Verify {
    #[command(subcommand)]
    action: Option<Action>,
    #[command(flatten)]
    gate: GateFlags,
    #[command(flatten)]
    registry_flags: RegistryFlags,
}

#[derive(Subcommand)]
enum Action {
    /// The same as giving no subcommand
    #[command(after_help = "Example:\n  sot verify run --json")]
    Run(RegistryFlags),
    /// Hold documents to their evidence: covered docs, claims, vault figures and quotations
    #[command(after_help = "\
Examples:
  sot verify docs --strict
  sot verify docs --since origin/main --fail-on doc-drift")]
    Docs(DocumentFlags),
    /// Find the links, paths and names in your docs that no longer exist; needs no set-up
    #[command(after_help = "\
Examples:
  sot verify refs
  sot verify refs --patch | git apply
  sot verify refs --since origin/main --fail-on link-broken,path-gone,name-gone")]
    Refs(ReferenceFlags),
    /// Give one verdict over the registry, documents and references, whichever the project has
    #[command(after_help = "\
Examples:
  sot verify all --since origin/main --strict
  sot verify all --auto-base --strict --format github --output markdown=../summary.md")]
    All(AllFlags),
}

#[derive(Args)]
struct GateFlags {
    /// Exit 1 when the verdict is FAIL
    #[arg(long, global = true)]
    strict: bool,
    /// Read everything from the index, as the next commit would hold it
    #[arg(long, global = true)]
    staged: bool,
    /// Judge only what changed since the merge base with REV
    #[arg(long, global = true, value_name = "REV")]
    since: Option<String>,
    /// In GitHub Actions or GitLab CI, choose --since to suit the job
    #[arg(long, global = true, conflicts_with = "since")]
    auto_base: bool,
    /// Make these checks' warnings fail; implies --strict
    #[arg(long, global = true, value_name = "CHECK,...")]
    #[arg(value_delimiter = ',', value_parser = parse_check)]
    fail_on: Vec<Check>,
    /// How to print the verdict
    #[arg(long, global = true, value_enum, default_value_t)]
    #[arg(conflicts_with = "json")]
    format: Format,
    /// Also write the verdict to a file that is outside the repository or that git ignores
    #[arg(long = "output", global = true, value_name = "FORMAT=FILE")]
    #[arg(value_parser = ReportRequest::parse)]
    reports: Vec<ReportRequest>,
    #[command(flatten)]
    others: OtherFlags,
}

#[derive(Args)]
struct RegistryFlags {
    /// Check the registry as it would be with this file's entries,
    /// or the draft's; - reads standard input
    #[arg(long, value_name = "PATH", num_args = 0..=1, default_missing_value = DRAFT)]
    proposal: Option<PathBuf>,
    /// Ask each URL whether it answers
    #[arg(long)]
    check_urls: bool,
    /// Run each entry's drift_check in a shell at the project root
    #[arg(long)]
    exec_drift_checks: bool,
    /// Accepted for aim-sot's sake; baselines belong to the checkout, so it changes nothing
    #[arg(long, value_name = "ID", hide = true)]
    project_id: Option<String>,
}

#[derive(Args)]
struct DocumentFlags {
    /// Check only the documents at or below these paths
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    vault: VaultFlags,
}

#[derive(Args)]
struct VaultFlags {
    /// What grounds a figure on a vault's page
    #[arg(long, value_enum, default_value_t)]
    sources: Grounding,
}

#[derive(Args)]
struct ReferenceFlags {
    /// Check only the pages at or below these paths
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Print a diff that makes the sure replacements, in place of the verdict
    #[arg(long, conflicts_with_all = ["json", "format", "reports"])]
    patch: bool,
}

#[derive(Args)]
struct AllFlags {
    #[command(flatten)]
    registry: RegistryFlags,
    #[command(flatten)]
    vault: VaultFlags,
}

fn parse_check(typed: &str) -> Result<Check, String> {
    let gated: Vec<Check> = Check::gated().collect();
    if let Some(check) = Check::named(typed.trim())
        && gated.contains(&check)
    {
        return Ok(check);
    }
    let guess = did_you_mean(typed, gated.into_iter().map(Check::code));
    Err(guess.unwrap_or_else(|| "name a check, such as K1 or doc-drift".into()))
}

/// What is being verified, with its own flags.
enum Subject {
    Registry(RegistryFlags),
    Documents(DocumentFlags),
    References(ReferenceFlags),
    All(AllFlags),
}

impl Verify {
    pub(super) fn run(self, global: &Global) -> Result<Output> {
        let mut gate = self.gate;
        let subject = match self.action {
            None => Subject::Registry(self.registry_flags),
            Some(Action::Run(flags)) => Subject::Registry(flags.merge(self.registry_flags)),
            Some(Action::Docs(flags)) => Subject::Documents(flags),
            Some(Action::Refs(flags)) => Subject::References(flags),
            Some(Action::All(flags)) => Subject::All(AllFlags {
                registry: flags.registry.merge(self.registry_flags),
                vault: flags.vault,
            }),
        };
        if global.json {
            gate.format = Format::Json;
        }
        Ok(match subject.run(&mut gate, global) {
            Ok(output) => output,
            Err(error) => gate.error_output(&error),
        })
    }
}

impl Subject {
    fn run(self, gate: &mut GateFlags, global: &Global) -> Result<Output> {
        let project = self.project(global)?;
        let reports = Reports::prepare(&project, &gate.reports, self.proposal())?;
        let mut remarks = gate.choose_base(&project)?;
        remarks += &self.warn_of_idle_checks(&gate.fail_on);
        let verdict = match self {
            Self::Registry(flags) => flags.verify(gate, &project),
            Self::Documents(flags) => flags.verify(gate, &project),
            Self::References(flags) if flags.patch => return flags.patch(gate, &project),
            Self::References(flags) => flags.verify(gate, &project),
            Self::All(flags) => flags.verify(gate, &project),
        }?;
        reports.write(&verdict)?;
        Ok(gate.verdict_output(&verdict)?.warn(remarks))
    }

    fn proposal(&self) -> Option<&Path> {
        match self {
            Self::Registry(flags) => flags.proposal.as_deref(),
            Self::All(flags) => flags.registry.proposal.as_deref(),
            Self::Documents(_) | Self::References(_) => None,
        }
    }

    fn project(&self, global: &Global) -> Result<Project> {
        match self {
            Self::Registry(flags) => flags.project(global),
            Self::All(flags) => flags.registry.project(global),
            Self::Documents(_) | Self::References(_) => global.project(),
        }
    }

    /// `--fail-on` with a check that will not run gates nothing, and must not seem to.
    fn warn_of_idle_checks(&self, fail_on: &[Check]) -> String {
        let mut warnings = String::new();
        for &check in BTreeSet::from_iter(fail_on) {
            if let Some(reason) = self.why_idle(check) {
                let code = check.code();
                warnings += &human::warning(&format!("--fail-on {code} was given, but {reason}"));
            }
        }
        warnings
    }

    fn why_idle(&self, check: Check) -> Option<&'static str> {
        match (self, check.row().group) {
            (
                Self::Registry(flags)
                | Self::All(AllFlags {
                    registry: flags, ..
                }),
                Group::Registry,
            ) => flags.why_idle(check),
            (Self::All(_), _)
            | (Self::Documents(_), Group::Documents)
            | (Self::References(_), Group::References) => None,
            (Self::References(_), _)
                if matches!(check, Check::DocUnreadable | Check::DocWeakened) =>
            {
                None
            }
            (_, Group::Registry) => Some("only `sot verify` runs that check"),
            (_, Group::References) => Some("only `sot verify refs` runs that check"),
            _ => Some("only `sot verify docs` runs that check"),
        }
    }
}

impl GateFlags {
    fn is_strict(&self) -> bool {
        self.strict || !self.fail_on.is_empty()
    }

    /// Turns `--auto-base` into `--since`, and says what was chosen.
    fn choose_base(&mut self, project: &Project) -> Result<String> {
        if !self.auto_base {
            return Ok(String::new());
        }
        let choice = match ci::base(project.require_git("--auto-base")?)? {
            Base::Revision { revision, role } => {
                let choice = format!("comparing with {role}: --since {revision}");
                self.since = Some(revision);
                choice
            }
            Base::None { why } => format!("judging the whole project, since {why}"),
        };
        Ok(human::note(&choice))
    }

    fn options(&self) -> gate::Options {
        let mut formats = self.reports.iter().map(|report| report.format);
        gate::Options {
            gate: GateOptions {
                staged: self.staged,
                since: self.since.clone(),
                fail_on: self.fail_on.clone(),
                others: self.others.repositories(),
            },
            locate_in_diff: self.format.is_shown_in_diff() || formats.any(Format::is_shown_in_diff),
            ..gate::Options::default()
        }
    }

    fn verdict_output(&self, verdict: &Verdict) -> Result<Output> {
        let text = output::verdict(verdict, self.format)?;
        let output = match self.format {
            Format::Human => Output::text(text),
            _ => Output::bytes(text),
        };
        Ok(self.exit_by(verdict, output))
    }

    fn exit_by(&self, verdict: &Verdict, output: Output) -> Output {
        if self.is_strict() && verdict.failed() {
            return output.exit(FAILURE);
        }
        output
    }

    fn error_output(&self, error: &Error) -> Output {
        let output = Output::error(error, self.format == Format::Json);
        // A project that has not adopted `sot` fails only a gate.
        if error.code == ErrorCode::NoRegistry && !self.is_strict() {
            return output.exit(0);
        }
        output
    }
}

impl RegistryFlags {
    /// Flags may stand on either side of `run`.
    fn merge(self, earlier: Self) -> Self {
        Self {
            proposal: self.proposal.or(earlier.proposal),
            check_urls: self.check_urls || earlier.check_urls,
            exec_drift_checks: self.exec_drift_checks || earlier.exec_drift_checks,
            project_id: self.project_id.or(earlier.project_id),
        }
    }

    fn why_idle(&self, check: Check) -> Option<&'static str> {
        match check {
            Check::R2 if !self.check_urls => Some("no URL is asked without --check-urls"),
            Check::K3 if !self.exec_drift_checks => {
                Some("no drift_check is run without --exec-drift-checks")
            }
            _ => None,
        }
    }

    fn options(&self, project: &Project) -> Result<gate::RegistryOptions> {
        let proposal = match &self.proposal {
            Some(path) => Some(read_proposal(project, path)?),
            None => None,
        };
        Ok(gate::RegistryOptions {
            proposal,
            check_urls: self.check_urls,
            exec_drift_checks: self.exec_drift_checks,
        })
    }

    fn verify(self, flags: &GateFlags, project: &Project) -> Result<Verdict> {
        let options = gate::Options {
            registry: self.options(project)?,
            ..flags.options()
        };
        gate::verify(project, Group::Registry, &options)
    }

    /// A draft belongs to the project whose `.sot/` it lies in, wherever the command is run.
    fn project(&self, global: &Global) -> Result<Project> {
        if global.registry.is_none()
            && let Some(folder) = self.proposal.as_deref().and_then(Path::parent)
            && is_sot_folder(folder)
            && folder.is_dir()
        {
            return Project::find(Some(folder));
        }
        global.project()
    }
}

impl VaultFlags {
    fn options(self, flags: &GateFlags) -> documents::Options {
        documents::Options {
            paths: Vec::new(),
            changed: None,
            strict: flags.is_strict(),
            sources: self.sources,
        }
    }
}

impl DocumentFlags {
    fn verify(self, flags: &GateFlags, project: &Project) -> Result<Verdict> {
        let options = gate::Options {
            documents: documents::Options {
                paths: project.resolve_all(&self.paths)?,
                ..self.vault.options(flags)
            },
            ..flags.options()
        };
        gate::verify(project, Group::Documents, &options)
    }
}

impl ReferenceFlags {
    fn verify(&self, flags: &GateFlags, project: &Project) -> Result<Verdict> {
        let options = gate::Options {
            documents: documents::Options {
                paths: project.resolve_all(&self.paths)?,
                ..documents::Options::default()
            },
            ..flags.options()
        };
        gate::verify(project, Group::References, &options)
    }

    fn patch(&self, flags: &GateFlags, project: &Project) -> Result<Output> {
        let verdict = self.verify(flags, project)?;
        let snapshot = Snapshot::open(project, flags.options().gate.view())?;
        let patch = references::patch::of(&snapshot, &verdict.findings);
        // What could not be checked must not go unsaid for want of a verdict.
        let others = verdict
            .findings
            .iter()
            .filter(|own| own.reference.is_none());
        let summary = format!(
            "the patch corrects {}, and leaves {} to you",
            count(patch.corrected, "reference"),
            patch.left
        );
        let output =
            Output::bytes(patch.diff).warn(human::findings(others) + &human::note(&summary));
        Ok(flags.exit_by(&verdict, output))
    }
}

impl AllFlags {
    fn verify(self, flags: &GateFlags, project: &Project) -> Result<Verdict> {
        let options = gate::Options {
            registry: self.registry.options(project)?,
            documents: self.vault.options(flags),
            ..flags.options()
        };
        gate::verify_all(project, &options)
    }
}

fn read_proposal(project: &Project, path: &Path) -> Result<Proposal> {
    let bytes = disk::read_named(path, disk::MAX_REGISTRY_BYTES).map_err(|cause| {
        Error::new(
            ErrorCode::InvalidProposal,
            format!("cannot read the proposal {}: {cause}", path.display()),
            "check the path",
        )
    })?;
    // Findings name a file of the project from its root, and any other as it was typed.
    let name = match project.resolve(path) {
        Ok(inside) if project.has(&inside) => inside.to_string(),
        _ => path.display().to_string(),
    };
    Proposal::parse(Source::decode(name, &bytes))
}
