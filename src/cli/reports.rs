//! `--output FORMAT=FILE`: further forms of one verdict, each in a file.

use std::path::{Path, PathBuf};

use clap::ValueEnum;

use crate::core::error::{Error, ErrorCode, Result};
use crate::core::verdict::Verdict;
use crate::output::{self, Format};
use crate::repo::project::Project;
use crate::repo::report_file::ReportFile;

#[derive(Clone)]
pub(super) struct ReportRequest {
    pub format: Format,
    path: PathBuf,
}

pub(super) struct Reports(Vec<(Format, ReportFile)>);

impl ReportRequest {
    pub fn parse(typed: &str) -> Result<Self, String> {
        let Some((name, path)) = typed.split_once('=').filter(|(_, path)| !path.is_empty()) else {
            return Err("write it as FORMAT=FILE, such as sarif=../sot.sarif".into());
        };
        if path == "-" {
            return Err("--format chooses what goes to standard output".into());
        }
        Ok(Self {
            format: Format::from_str(name, false).map_err(|_| known_formats())?,
            path: path.into(),
        })
    }
}

fn known_formats() -> String {
    let values = Format::value_variants().iter();
    let names: Vec<String> = values
        .filter_map(|format| Some(format.to_possible_value()?.get_name().to_owned()))
        .collect();
    format!("the formats are {}", names.join(", "))
}

impl Reports {
    /// Call it before the checks, so that a wrong path costs no run.
    pub fn prepare(
        project: &Project,
        requests: &[ReportRequest],
        proposal: Option<&Path>,
    ) -> Result<Self> {
        let mut files: Vec<(Format, ReportFile)> = Vec::new();
        for request in requests {
            let file = ReportFile::at(project, &request.path, proposal)?;
            if files.iter().any(|(_, other)| *other == file) {
                let message = format!("--output names {} twice", request.path.display());
                let hint = "give each format a file of its own";
                return Err(Error::new(ErrorCode::Refused, message, hint));
            }
            files.push((request.format, file));
        }
        for (_, file) in &files {
            file.clear()?;
        }
        Ok(Self(files))
    }

    pub fn write(&self, verdict: &Verdict) -> Result<()> {
        for (format, file) in &self.0 {
            let mut text = output::verdict(verdict, *format)?;
            if *format == Format::Human {
                text = anstream::adapter::strip_str(&text).to_string();
            }
            file.write(&text)?;
        }
        Ok(())
    }
}
