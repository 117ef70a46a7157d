//! What `sot` can say about itself: the schema, starter files, completions and the manual page.
//!
//! Completions and the manual are made from the parser's own table, so they cannot fall behind it.

use std::borrow::Cow;
use std::io::{self, Write};

use clap::{Command, Subcommand, ValueEnum};
use serde::Serialize;

use super::global::Global;
use super::output::Output;
use crate::catalog::Export;
use crate::core::error::{Error, Result};
use crate::registry::SCHEMA;

#[derive(Subcommand)]
pub enum Manual {
    /// Print a JSON Schema, for editors and validators
    #[command(after_help = "Example:\n  sot schema > .sot/registry.schema.json")]
    Schema {
        #[arg(value_enum, default_value = "registry")]
        of: Schema,
    },
    /// Print a starter file
    #[command(after_help = "Example:\n  sot template docowners > .sot/DOCOWNERS")]
    Template { name: Template },
    /// Print a completion script
    #[command(after_help = "\
Example:
  sot completions bash > ~/.local/share/bash-completion/completions/sot")]
    Completions { shell: clap_complete::Shell },
    /// Print the manual page
    #[command(after_help = "Example:\n  sot man | man -l -")]
    Man,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Schema {
    /// .sot/registry.yaml
    Registry,
    /// What `sot catalog export` writes
    Catalog,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Template {
    Registry,
    Docowners,
    /// A skill that tells a coding agent how to use sot
    Skill,
    /// A GitHub workflow that publishes the catalog to GitHub Pages
    Pages,
    /// A GitHub workflow that gates pull requests
    Github,
    /// A GitLab job that gates merge requests
    Gitlab,
}

#[derive(Serialize)]
struct TextJson<'a> {
    text: Cow<'a, str>,
}

impl Manual {
    /// `root` describes the whole command line.
    pub(super) fn run(self, global: &Global, mut root: Command) -> Result<Output> {
        let mut bytes = Vec::new();
        match self {
            // It is JSON already, so `--json` does not wrap it.
            Self::Schema { of } => return Ok(of.print()),
            Self::Template { name } => bytes.extend(name.content()),
            Self::Completions { shell } => {
                clap_complete::generate(shell, &mut root, "sot", &mut bytes);
            }
            Self::Man => write_manual(root, &mut bytes)
                .map_err(|cause| Error::io("write the manual", cause))?,
        }
        if global.json {
            let text = String::from_utf8_lossy(&bytes);
            return Ok(Output::json(&TextJson { text }));
        }
        Ok(Output::bytes(bytes))
    }
}

impl Schema {
    fn print(self) -> Output {
        match self {
            Self::Registry => Output::bytes(SCHEMA),
            Self::Catalog => Output::json(&Export::schema()),
        }
    }
}

impl Template {
    fn content(self) -> &'static [u8] {
        match self {
            Self::Registry => include_bytes!("../../templates/registry.yaml"),
            Self::Docowners => include_bytes!("../../templates/DOCOWNERS"),
            Self::Skill => include_bytes!("../../templates/SKILL.md"),
            Self::Pages => include_bytes!("../../templates/catalog/github-pages.yml"),
            Self::Github => include_bytes!("../../templates/ci/github.yml"),
            Self::Gitlab => include_bytes!("../../templates/ci/gitlab.yml"),
        }
    }
}

/// One page that holds every command, rather than a page for each.
fn write_manual(root: Command, page: &mut Vec<u8>) -> io::Result<()> {
    let mut root = root.disable_help_subcommand(true);
    root.build();
    let manual = clap_mangen::Man::new(root.clone());
    manual.render_title(page)?;
    manual.render_name_section(page)?;
    manual.render_synopsis_section(page)?;
    writeln!(page, ".SH COMMANDS")?;
    write_subsections(&mut root, page)
}

/// The help of a command, then of each command below it, in roff's "no fill" mode.
fn write_subsections(command: &mut Command, page: &mut Vec<u8>) -> io::Result<()> {
    let help = command.render_help().to_string();
    writeln!(page, ".SS \"{}\"", command.get_bin_name().unwrap_or("sot"))?;
    writeln!(page, ".nf")?;
    for line in help.lines() {
        let escaped = line.replace('\\', "\\e").replace('-', "\\-");
        // `\&` keeps a leading dot or quote from being read as a request.
        writeln!(page, "\\&{escaped}")?;
    }
    writeln!(page, ".fi")?;
    for subcommand in command.get_subcommands_mut() {
        write_subsections(subcommand, page)?;
    }
    Ok(())
}
