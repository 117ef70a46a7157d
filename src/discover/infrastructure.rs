//! Terraform roots and modules, and Helm charts.

use super::candidate::{Candidate, Role};
use super::dependencies::Dependency;
use super::walk::Folder;
use crate::syntax::yaml;

const TERRAFORM_ROOT: &str = "terraform_root";
const TERRAFORM_MODULE: &str = "terraform_module";
pub(super) const ENVIRONMENT_FOLDERS: &str = "env envs environment environments stacks live";
pub(super) const HELM_CHART: &str = "Chart.yaml";
/// Only a root says where its state lives, or configures a provider.
const ROOT_BLOCKS: [&str; 3] = ["backend \"", "provider \"", "cloud {"];

pub(super) fn detect(folder: &Folder<'_>) -> Vec<Candidate> {
    terraform(folder).into_iter().chain(helm(folder)).collect()
}

pub(super) fn is_root(candidate: &Candidate) -> bool {
    [TERRAFORM_ROOT, "terragrunt.hcl"].contains(&candidate.inferred_from.as_str())
}

pub(super) fn is_module(candidate: &Candidate) -> bool {
    candidate.inferred_from == TERRAFORM_MODULE
}

fn terraform(folder: &Folder<'_>) -> Option<Candidate> {
    folder.with_extension("tf tofu").next()?;
    let mut is_root = folder.with_extension("tfvars").next().is_some();
    let mut uses = Vec::new();
    let mut dependencies = Vec::new();
    for file in folder.with_extension("tf tofu") {
        for line in folder.text(file).lines().map(str::trim) {
            is_root |= ROOT_BLOCKS.iter().any(|block| line.starts_with(block));
            if let Some(module) = local_source(line) {
                uses.extend(folder.path.join(module));
                dependencies.push(Dependency::Path(module.to_owned()));
            }
        }
    }
    let signal = if is_root {
        TERRAFORM_ROOT
    } else {
        TERRAFORM_MODULE
    };
    Some(Candidate {
        uses,
        dependencies,
        ..Candidate::declared(&folder.path, Role::Infrastructure, signal)
    })
}

/// The path in a line such as `source = "../network"`.
fn local_source(line: &str) -> Option<&str> {
    let (_, rest) = line.split_once("source")?;
    let value = rest.trim_start().strip_prefix('=')?;
    value
        .split('"')
        .nth(1)
        .filter(|source| source.starts_with('.'))
}

fn helm(folder: &Folder<'_>) -> Option<Candidate> {
    let chart = yaml::parse(&folder.text(folder.file(HELM_CHART)?)).root;
    let description = chart.and_then(|chart| chart.text_of("description").map(str::to_owned));
    Some(Candidate {
        description,
        ..Candidate::declared(&folder.path, Role::Infrastructure, HELM_CHART)
    })
}
