//! Which mentions name nothing that the project has now.
//!
//! This errs towards "it is there". Whatever passes here still needs proof from history.

use std::sync::OnceLock;

use super::lookalikes::{is_anyones_file, is_meant};
use super::mentions::{Kind, Mention, is_data_file};
use super::past::Loss;
use super::readings;
use super::search::{Endings, Presence, other_spellings};
use crate::core::memo::Memo;
use crate::core::only::only;
use crate::core::path::RepoPath;
use crate::core::text;
use crate::core::wording::is_one_of;
use crate::repo::snapshot::{Located, Snapshot};
use crate::syntax::declarations::Declared;
use crate::syntax::declarations::tasks::Runner;

/// Programs whose flags are their own, unless this project is that program.
const OTHER_PROGRAMS: &str = "git gh docker podman docker-compose kubectl helm kind minikube npm \
    pnpm yarn node deno bun pip pip3 pipx uv poetry conda pytest tox cargo rustup rustc go mvn \
    gradle gradlew make cmake curl wget apt apt-get dnf yum apk brew gem bundle aws az gcloud \
    terraform systemctl tar grep rsync ssh openssl psql";
/// The first words of variables that other programs read, whether or not this one still does.
const OTHER_VARIABLES: &str = "AWS AZURE GOOGLE GITHUB GH GIT CI XDG HTTP HTTPS NO NODE NPM \
    CARGO RUST RUSTUP PYTHON PIP UV JAVA DOCKER OTEL SSL SSH LD LC";

/// Libraries and idioms that make the flag `--dry-run` from the name `dry_run` or `dryRun`.
const FLAG_MAKERS: [&str; 22] = [
    "clap",
    "structopt",
    "argh",
    "bpaf",
    "gumdrop",
    "xflags",
    "typer",
    "tyro",
    "cyclopts",
    "fire.Fire",
    "pydantic_settings",
    "alecthomas/kong",
    "go-arg",
    "yargs",
    "meow",
    "oclif",
    "citty",
    "Thor",
    "ParsableCommand",
    "clikt",
    "replace(\"_\", \"-\")",
    "replace('_', '-')",
];

pub struct Absence<'s> {
    snapshot: &'s Snapshot<'s>,
    pub presence: Presence<'s>,
    endings: Endings<'s>,
    /// The text of each runner's files.
    task_files: Memo<Runner, Vec<String>>,
    project_name: OnceLock<String>,
}

impl<'s> Absence<'s> {
    pub fn new(snapshot: &'s Snapshot<'s>) -> Self {
        Self {
            snapshot,
            presence: Presence::of(snapshot),
            endings: Endings::of(snapshot.files().iter().map(|file| &file.path)),
            task_files: Memo::default(),
            project_name: OnceLock::new(),
        }
    }

    /// [`spellings_of`] the mention must have been looked for.
    pub fn is_absent(&self, page: &RepoPath, mention: &Mention) -> bool {
        let Mention { text, kind, .. } = mention;
        match *kind {
            Kind::Path => !self.has_path(page, text) && !is_anyones_file(text),
            Kind::Module => !self.has_module(text),
            Kind::Task(runner) => !self.has_task(runner, text),
            Kind::Name | Kind::Word | Kind::Flag => {
                !self.has_name(text, *kind) && !self.is_anothers(mention)
            }
        }
    }

    /// Whether a loss is the loss of what the mention means. Its [`other_forms`] must have been
    /// looked for.
    pub fn is_lost(&self, page: &RepoPath, mention: &Mention, loss: &Loss) -> bool {
        let forms = other_forms(mention, loss);
        !forms.iter().any(|form| self.presence.has(form)) && is_meant(page, mention, loss)
    }

    /// The one file or folder of this name, if there is just one.
    pub fn only_namesake(&self, name: &str) -> Option<RepoPath> {
        only(self.endings.with(name)).map(RepoPath::known)
    }

    pub fn has_name(&self, name: &str, kind: Kind) -> bool {
        let mut spellings = readings::spellings(name, kind);
        if kind == Kind::Flag && !FLAG_MAKERS.iter().any(|maker| self.presence.has(maker)) {
            // The variable that took its value is then no sign of the flag.
            spellings.retain(|spelling| name.ends_with(spelling.as_str()));
        }
        spellings.iter().any(|spelling| self.presence.has(spelling))
    }

    fn has_path(&self, page: &RepoPath, written: &str) -> bool {
        let has_ending = |ending| self.endings.with(ending).next().is_some();
        // What git ignores is made by running something, and only some disks have it.
        let is_there = |path: &RepoPath| {
            matches!(
                self.snapshot.locate(path),
                Located::File(_) | Located::Folder(_) | Located::Outside
            ) || self.snapshot.has_rule_to_ignore(path)
        };
        readings::ending(written).is_none_or(has_ending)
            || readings::from_page(page, written).iter().any(is_there)
    }

    fn has_module(&self, dotted: &str) -> bool {
        let mut endings = readings::module_files(dotted);
        endings.push(dotted.replace('.', "/"));
        endings
            .iter()
            .any(|ending| self.endings.with(ending).next().is_some())
    }

    fn has_task(&self, runner: Runner, task: &str) -> bool {
        let texts = self.task_files.get(runner, || {
            let files = self.snapshot.files().iter();
            let files = files.filter(|file| Runner::of_file(&file.path) == Some(runner));
            let contents = files.filter_map(|file| self.snapshot.content(file).ok());
            contents.map(|bytes| text::decode(&bytes)).collect()
        });
        texts.iter().any(|text| runner.may_offer(text, task))
    }

    /// A short word at the start of a dotted name may as well be a variable.
    fn is_another_package(&self, first: &str) -> bool {
        let mut own = [
            first.to_owned(),
            format!("{first}.py"),
            first.replace('_', "-"),
        ]
        .into_iter();
        first.len() > 6
            && !first.contains(char::is_uppercase)
            && !own.any(|name| self.endings.with(&name).next().is_some())
    }

    fn is_anothers(&self, mention: &Mention) -> bool {
        if let Some(package) = mention
            .belongs_to
            .as_ref()
            .filter(|_| mention.kind != Kind::Flag)
        {
            return self.is_another_package(package);
        }
        let owner = match (&mention.belongs_to, mention.text.split_once('_')) {
            (Some(program), _) => {
                let program = program.rsplit('/').next();
                program.filter(|program| is_one_of(OTHER_PROGRAMS, program))
            }
            (None, Some((first, _))) => {
                Some(first).filter(|first| is_one_of(OTHER_VARIABLES, first))
            }
            (None, None) => None,
        };
        owner.is_some_and(|owner| {
            let id = self.project_name.get_or_init(|| self.snapshot.project.id());
            !id.split('/').any(|name| name.eq_ignore_ascii_case(owner))
        })
    }
}

/// What to look for in the code.
pub fn spellings_of(mention: &Mention) -> Vec<String> {
    match mention.kind {
        Kind::Name | Kind::Word => readings::spellings(&mention.text, mention.kind),
        Kind::Flag => {
            let makers = FLAG_MAKERS.map(str::to_owned).into();
            [readings::spellings(&mention.text, mention.kind), makers].concat()
        }
        Kind::Path | Kind::Module | Kind::Task(_) => Vec::new(),
    }
}

/// The spellings of which any shows that what history lost lives on in another form.
pub fn other_forms(mention: &Mention, loss: &Loss) -> Vec<String> {
    let text = &mention.text;
    match (mention.kind, loss.declared) {
        // A program that still spells a path makes it, or looks for it among the reader's files.
        (Kind::Path, _) => {
            let ending = readings::ending(text).unwrap_or(text);
            let name = loss.place.name();
            if is_data_file(name) || name.starts_with('.') || !ending.contains('/') {
                vec![name.to_owned()]
            } else {
                // A script that spells the path of lost code is only as stale as the page.
                Vec::from_iter(ending.starts_with('.').then(|| ending.to_owned()))
            }
        }
        (Kind::Module, _) => vec![text.clone()],
        (_, Some(Declared::Key)) => {
            // A key may be made from the name of a field.
            let mut forms = other_spellings(text);
            forms.retain(|form| !form.contains(['-', '.']));
            forms
        }
        (_, Some(Declared::Variable)) => {
            // Libraries put the program's name before the name of a setting.
            let setting = text.split_once('_').map(|(_, rest)| rest);
            let setting = setting.filter(|rest| rest.contains('_'));
            [Some(text.as_str()), setting]
                .into_iter()
                .flatten()
                .flat_map(other_spellings)
                .collect()
        }
        _ => Vec::new(),
    }
}
