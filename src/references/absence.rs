//! Which mentions name nothing that the project has now.
//!
//! This errs towards "it is there". Whatever passes here still needs proof from history.

use std::sync::OnceLock;

use super::mentions::{Kind, Mention, Setting, is_data_file, is_placeholder};
use super::past::Loss;
use super::search::{Endings, Presence, is_example, is_test, is_tooling, other_spellings};
use super::{readings, standing};
use crate::core::memo::Memo;
use crate::core::path::RepoPath;
use crate::core::text;
use crate::core::wording::{is_one_of, name_words};
use crate::repo::snapshot::{Located, Snapshot};
use crate::syntax::declarations::Declared;
use crate::syntax::declarations::tasks::Runner;
use crate::syntax::markup::Markup;

/// Words of which the paths in any project are made, the reader's own among them.
const COMMON_PATH_WORDS: &str = "src lib app apps bin build dist out target pkg cmd test tests docs doc \
    config configs conf configuration settings index main mod init setup utils util types server client \
    public static assets scripts data tmp api core common components pages routes models views \
    docker compose package lock requirements dev prod local env github workflows ci readme values \
    tsconfig eslintrc pre commit babel jest webpack vite license";
/// Programs whose flags are their own, unless this project is that program.
const OTHER_PROGRAMS: &str = "git gh docker podman docker-compose kubectl helm kind minikube npm pnpm yarn \
    node deno bun pip pip3 pipx uv poetry conda pytest tox cargo rustup rustc go mvn gradle gradlew make \
    cmake curl wget apt apt-get dnf yum apk brew gem bundle aws az gcloud terraform systemctl tar grep \
    rsync ssh openssl psql";
/// The first words of variables that other programs read, whether or not this one still does.
const OTHER_VARIABLES: &str = "AWS AZURE GOOGLE GITHUB GH GIT CI XDG HTTP HTTPS NO NODE NPM CARGO RUST \
    RUSTUP PYTHON PIP UV JAVA DOCKER OTEL SSL SSH LD LC";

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
        let mut namesakes = self.endings.with(name);
        let first = namesakes.next().filter(|_| namesakes.next().is_none());
        first.map(RepoPath::known)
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

    fn is_anothers(&self, mention: &Mention) -> bool {
        let owner = match (&mention.program, mention.text.split_once('_')) {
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

/// Whether a loss says anything about this mention.
fn is_meant(page: &RepoPath, mention: &Mention, loss: &Loss) -> bool {
    if !standing::is_for_contributors(page) && is_housekeeping(page, mention, loss) {
        return false;
    }
    if !is_test(&loss.place) && !is_example(&loss.place) {
        return true;
    }
    // What only a test or an example declared, the reader is likely to declare too.
    let is_beside = page.folder() == loss.place.folder() && !page.is_within("docs");
    let name = &mention.text;
    let is_distinct = name.starts_with(char::is_uppercase) || name.starts_with("test");
    match mention.kind {
        Kind::Task(_) => is_beside,
        Kind::Name => {
            is_beside || (mention.setting == Setting::Code && is_distinct && !is_placeholder(name))
        }
        _ => true,
    }
}

/// Whether the repository had it only as any project might, for its own building and releasing.
/// A page for users then means the one in theirs.
fn is_housekeeping(page: &RepoPath, mention: &Mention, loss: &Loss) -> bool {
    let place = &loss.place;
    let is_near = page.segments().next() == place.segments().next();
    match mention.kind {
        Kind::Path => {
            let is_top_file = place.folder().is_empty()
                && !place.extension().is_empty()
                && Markup::of(place).is_none();
            is_common(&mention.text) || is_top_file || (place.is_within(".github") && !is_near)
        }
        Kind::Task(_) => false,
        _ => is_tooling(place) && !is_near,
    }
}

/// A bare name such as `pom.xml`, `.npmrc` or `docker-compose.yml`, which says nothing of whose file it is.
fn is_anyones_file(written: &str) -> bool {
    let name = readings::ending(written).unwrap_or(written);
    let is_one_word = name_words(name).len() <= 2;
    let is_hidden = name.starts_with('.');
    !name.contains('/') && (is_hidden || (is_data_file(name) && (is_one_word || is_common(name))))
}

/// Such as `src/index.ts`, which a page for users mostly means as a path in their own project.
fn is_common(written: &str) -> bool {
    let ending = readings::ending(written).unwrap_or(written);
    let without_extension = ending.rsplit_once('.').map_or(ending, |(stem, _)| stem);
    let mut words = without_extension.split('/').flat_map(name_words);
    words.all(|word| is_one_of(COMMON_PATH_WORDS, &word))
}
