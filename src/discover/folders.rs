//! Folders that nothing declares, but whose place or name suggests a boundary.

use super::candidate::{Candidate, Confidence, Role};
use super::walk::{Folder, is_source};
use crate::core::path::RepoPath;
use crate::core::wording::is_one_of;

const SOURCE_FOLDERS: &str =
    "src lib libs app apps pkg packages cmd internal modules services components";
const DOC_FOLDERS: &str = "docs doc documentation site website";
const DEPLOY_WORDS: &str =
    "manifests deploy deployment deployments k8s kubernetes kustomize infra infrastructure ansible";

pub(super) fn detect(folder: &Folder<'_>) -> Vec<Candidate> {
    let path = &folder.path;
    let depth = path.segments().count();
    if depth == 1 && !path.starts_with('.') {
        return vec![guess(path, Confidence::Medium, "top_level_directory")];
    }
    if depth > 1
        && is_one_of(SOURCE_FOLDERS, path.name())
        && folder.all.iter().any(|file| is_source(file))
    {
        return vec![guess(path, Confidence::Low, "nested_source_directory")];
    }
    Vec::new()
}

/// What is proposed when nothing else is found.
pub(super) fn whole_tree() -> Candidate {
    guess(&RepoPath::root(), Confidence::Low, "whole_tree_fallback")
}

fn guess(path: &RepoPath, confidence: Confidence, signal: &str) -> Candidate {
    Candidate::new(path.clone(), Role::Folder, confidence, signal)
}

/// Whether it is a top-level folder that is named for documentation.
pub(super) fn is_docs(path: &RepoPath) -> bool {
    is_one_of(DOC_FOLDERS, &path.to_lowercase())
}

/// Whether it is a top-level folder that is named for deployment.
pub(super) fn is_deployment(path: &RepoPath) -> bool {
    !path.contains('/')
        && path
            .split(['-', '_'])
            .any(|word| is_one_of(DEPLOY_WORDS, word))
}
