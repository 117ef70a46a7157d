//! `sot catalog`: one catalog of many projects, as data or as a site.

use std::path::{Path, PathBuf};

use clap::{Subcommand, ValueEnum};
use serde::Serialize;

use super::output::FAILURE;
use super::{Global, Output};
use crate::catalog::export::LeftOut;
use crate::catalog::{self, Export, Gathered, Source};
use crate::core::error::Result;
use crate::core::text::printable;
use crate::core::wording::count;
use crate::output::catalog::{backstage, site};
use crate::output::human;
use crate::repo::site::SiteFolder;

const BUILD_EXAMPLES: &str = "Examples:
  sot catalog build --out ../site
  sot catalog build shop=. exports/*.json --out ../site --title Acme";

const EXPORT_EXAMPLES: &str = "Examples:
  sot catalog export > ../payments.json
  sot catalog export --format backstage > catalog-info.yaml";

/// Gather the registries of many repositories into one catalog
#[derive(Subcommand)]
pub enum Catalog {
    /// Write a static site, which opens from disk or from any host
    #[command(after_help = BUILD_EXAMPLES)]
    Build {
        /// [NAME=]PATH, to a checkout or an export; the default is this project
        #[arg(value_name = "SOURCE")]
        sources: Vec<Source>,
        /// A new or empty folder, or one that holds an earlier site
        #[arg(long, value_name = "DIR")]
        out: PathBuf,
        /// The name at the top of every page
        #[arg(long, default_value = "Catalog")]
        title: String,
    },
    /// Print the catalog, for other runs and other programs
    #[command(after_help = EXPORT_EXAMPLES)]
    Export {
        /// [NAME=]PATH, to a checkout or an export; the default is this project
        #[arg(value_name = "SOURCE")]
        sources: Vec<Source>,
        /// What to print
        #[arg(long, value_enum, default_value = "json")]
        format: Format,
    },
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Format {
    /// What `sot catalog` reads as a source; see `sot schema catalog`
    Json,
    /// A Backstage descriptor for each entry
    Backstage,
}

#[derive(Serialize)]
struct BuiltJson<'a> {
    index: String,
    projects: usize,
    entries: usize,
    left_out: &'a [LeftOut],
}

impl Catalog {
    pub(super) fn run(self, global: &Global) -> Result<Output> {
        match self {
            Self::Build {
                sources,
                out,
                title,
            } => {
                // A folder that will be refused is refused before the slow part.
                let folder = SiteFolder::at(&out)?;
                let gathered = gather(&sources, global)?;
                let staged = folder.stage()?;
                site::write(&gathered.catalog, &title, &staged)?;
                staged.put_in_place()?;
                Ok(with_gaps(
                    built(&gathered.catalog, &out, global.json),
                    &gathered,
                ))
            }
            Self::Export { sources, format } => {
                let gathered = gather(&sources, global)?;
                let output = export(&gathered.catalog, format, global.json)?;
                Ok(with_gaps(output, &gathered))
            }
        }
    }
}

fn gather(sources: &[Source], global: &Global) -> Result<Gathered> {
    if sources.is_empty() {
        return Gathered::of_project(&global.project()?);
    }
    catalog::gather(sources)
}

fn export(catalog: &Export, format: Format, as_json: bool) -> Result<Output> {
    Ok(match format {
        Format::Json => Output::json(catalog),
        Format::Backstage if as_json => Output::json(&backstage::descriptors(catalog)),
        Format::Backstage => Output::bytes(backstage::yaml(&backstage::descriptors(catalog))?),
    })
}

fn built(catalog: &Export, out: &Path, as_json: bool) -> Output {
    let built = BuiltJson {
        index: out.join("index.html").display().to_string(),
        projects: catalog.projects.len(),
        entries: catalog.entries.len(),
        left_out: &catalog.left_out,
    };
    let entries = count(built.entries, "entry");
    let projects = count(built.projects, "project");
    let index = printable(&built.index);
    let text = format!("Built a catalog of {entries} in {projects}. Open {index}\n");
    Output::either(as_json, || &built, || text)
}

/// A catalog that lacks a source is still delivered, but the command does not succeed.
fn with_gaps(mut output: Output, gathered: &Gathered) -> Output {
    for project in &gathered.catalog.projects {
        for warning in &project.warnings {
            output = output.warn(human::warning(&format!("{}: {warning}", project.name)));
        }
    }
    for (source, error) in &gathered.failures {
        let mut error = error.clone();
        error.message = format!("`{source}` is left out: {}", error.message);
        output = output.warn(human::error(&error)).exit(FAILURE);
    }
    output
}
