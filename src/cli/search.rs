//! `sot consult search`: its arguments, and where it looks.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::Args;

use super::Output;
use crate::core::error::Result;
use crate::output::{consult as print, human};
use crate::registry::Registry;
use crate::repo::model::{Download, ModelFiles};
use crate::repo::project::Project;
use crate::search::{self, Query, Results, index};

const EXAMPLES: &str = "Examples:
  sot consult search invoice totals
  sot consult search --meaning who handles login
  sot consult search invoice totals --everywhere
  sot consult search invoice totals --everywhere=catalog.json";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Search {
    #[arg(required = true)]
    words: Vec<String>,
    /// Also match by meaning; the first use downloads a model of 91 MB
    #[arg(long)]
    meaning: bool,
    /// Search every project that has been indexed, or a FILE from `sot catalog export`
    // Only after `=`, since a word may follow the bare flag.
    #[arg(long, value_name = "FILE", require_equals = true)]
    everywhere: Option<Option<PathBuf>>,
    /// The most results to print
    #[arg(long, value_name = "N", default_value = "10")]
    limit: NonZeroUsize,
}

impl Search {
    pub(super) fn is_across_projects(&self) -> bool {
        self.everywhere.is_some()
    }

    pub(super) fn across_projects(&self, as_json: bool) -> Result<Output> {
        let query = self.query()?;
        if let Some(Some(file)) = &self.everywhere {
            return Ok(show(&search::search_export(file, &query)?, as_json));
        }
        let output = match index::search_everywhere(&query) {
            Ok(results) => show(&results, as_json),
            Err(error) => Output::error(&error, as_json),
        };
        Ok(output.warn(self.note_on_missing_equals()))
    }

    /// In `--everywhere all.json`, the file is only a word to search for.
    fn note_on_missing_equals(&self) -> String {
        match self.words.iter().find(|word| word.ends_with(".json")) {
            Some(file) => human::note(&format!("to search a catalog, write `--everywhere={file}`")),
            None => String::new(),
        }
    }

    pub(super) fn in_project(
        &self,
        project: &Project,
        registry: &Registry,
        as_json: bool,
    ) -> Result<Output> {
        let results = search::search(project, registry, &self.query()?)?;
        Ok(show(&results, as_json))
    }

    fn query(&self) -> Result<Query> {
        let model = self.meaning.then(|| ModelFiles::load(Download::IfMissing));
        Ok(Query {
            text: self.words.join(" "),
            limit: self.limit.get(),
            model: model.transpose()?,
        })
    }
}

fn show(results: &Results, as_json: bool) -> Output {
    let output = Output::either(
        as_json,
        || print::hits_json(results),
        || print::hits_text(results),
    );
    output.warn(print::search_notes(results))
}
