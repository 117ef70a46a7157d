//! URLs that lead back into this repository, on GitHub, GitLab, Gitea or Bitbucket.

use crate::core::path::RepoPath;
use crate::core::text;
use crate::repo::git::Git;
use crate::repo::project::Project;
use crate::repo::project::remote::remote_address;
use crate::repo::snapshot::Snapshot;

/// What stands between a repository and a branch in the URL of a file. Longer ones come first.
const VIEWS: [&str; 11] = [
    "/-/blob/",
    "/-/tree/",
    "/-/raw/",
    "/src/branch/",
    "/raw/branch/",
    "/blob/",
    "/tree/",
    "/raw/",
    "/edit/",
    "/blame/",
    "/src/",
];
const RAW_GITHUB: &str = "raw.githubusercontent.com/";
const USUAL_BRANCHES: [&str; 2] = ["main", "master"];

/// Each manifest, with the ways to the repository's URL in it.
const MANIFESTS: [(&str, &[&str]); 3] = [
    (
        "Cargo.toml",
        &["/package/repository", "/workspace/package/repository"],
    ),
    ("package.json", &["/repository", "/repository/url"]),
    (
        "pyproject.toml",
        &[
            "/project/urls/Repository",
            "/project/urls/repository",
            "/project/urls/Source",
            "/project/urls/source",
            "/tool/poetry/repository",
        ],
    ),
];

pub struct OwnUrls {
    /// Each as `host/owner/name`, in lower case.
    addresses: Vec<String>,
    /// The names by which a URL can ask for the default branch.
    branches: Vec<String>,
}

impl OwnUrls {
    pub fn of(snapshot: &Snapshot<'_>) -> Self {
        let git = snapshot.project.git.as_ref();
        let mut addresses = git.map(of_remotes).unwrap_or_default();
        let mut declared = of_manifests(snapshot);
        // A manifest knows the name of a fork's source, or the one before a transfer. But one that
        // was copied from a template names another project.
        if !addresses.is_empty() {
            declared.retain(|own| addresses.iter().any(|known| name(known) == name(own)));
        }
        addresses.extend(declared);
        Self {
            addresses,
            branches: default_branches(snapshot.project),
        }
    }

    /// The end of `url` that is a path from the top of the repository, with any fragment. `None`
    /// for another repository, branch, tag or commit.
    pub fn path_in<'u>(&self, url: &'u str) -> Option<&'u str> {
        let (_, address) = url.split_once("://")?;
        if let Some(raw) = address.strip_prefix(RAW_GITHUB) {
            let known = self.addresses.iter();
            let mut on_github = known.filter_map(|own| own.strip_prefix("github.com/"));
            let rest = on_github.find_map(|own| after(own, raw))?;
            return self.after_branch(rest.strip_prefix('/')?);
        }
        let address = address.trim_start_matches("www.");
        let rest = self.addresses.iter().find_map(|own| after(own, address))?;
        // The front page shows the README.
        let front_page = rest.trim_start_matches('/');
        if front_page.starts_with('#') || front_page.starts_with("?tab=readme") {
            return Some(front_page);
        }
        self.after_branch(VIEWS.iter().find_map(|view| rest.strip_prefix(view))?)
    }

    /// Whether neither a remote nor a manifest says where the repository is hosted.
    pub fn is_unknown(&self) -> bool {
        self.addresses.is_empty()
    }

    fn after_branch<'u>(&self, text: &'u str) -> Option<&'u str> {
        let text = text.trim_start_matches("refs/heads/");
        let mut branches = self.branches.iter();
        branches.find_map(|branch| text.strip_prefix(branch.as_str())?.strip_prefix('/'))
    }
}

/// The path in a URL of any repository's file or folder, taking its branch to be one word.
pub fn path_in_any(url: &str) -> Option<&str> {
    let (_, branch_and_path) = VIEWS.iter().find_map(|view| url.split_once(view))?;
    Some(branch_and_path.split_once('/')?.1)
}

/// What follows a repository's address, which forges take in any letter case.
fn after<'u>(address: &str, text: &'u str) -> Option<&'u str> {
    let (start, rest) = text.split_at_checked(address.len())?;
    (start.eq_ignore_ascii_case(address) && rest.starts_with(['/', '#', '?'])).then_some(rest)
}

fn name(address: &str) -> &str {
    address.rsplit('/').next().unwrap_or(address)
}

fn address_of(url: &str) -> Option<String> {
    let (host, path) = remote_address(url)?;
    Some(format!("{}/{path}", host.trim_start_matches("www.")).to_lowercase())
}

/// Any other remote may be a different project, such as the source of a subtree.
fn of_remotes(git: &Git) -> Vec<String> {
    let urls = ["remote.origin.url", "remote.upstream.url"].map(|key| git.config(key));
    let urls = urls.iter().flatten();
    urls.filter_map(|url| address_of(url)).collect()
}

fn of_manifests(snapshot: &Snapshot<'_>) -> Vec<String> {
    let mut addresses = Vec::new();
    for (file, pointers) in MANIFESTS {
        let Some(manifest) = read_manifest(snapshot, file) else {
            continue;
        };
        for pointer in pointers {
            let url = manifest.pointer(pointer).and_then(|url| url.as_str());
            addresses.extend(url.and_then(address_of));
        }
    }
    addresses.extend(of_go_module(snapshot));
    addresses
}

fn read_manifest(snapshot: &Snapshot<'_>, file: &str) -> Option<serde_json::Value> {
    let text = text::decode(&snapshot.read(&RepoPath::known(file)).ok()?);
    if file.ends_with(".json") {
        return serde_json::from_str(&text).ok();
    }
    toml::from_str(&text).ok()
}

/// A module's path may go on with a version or a folder.
fn of_go_module(snapshot: &Snapshot<'_>) -> Option<String> {
    let text = text::decode(&snapshot.read(&RepoPath::known("go.mod")).ok()?);
    let module = text.lines().find_map(|line| line.strip_prefix("module "))?;
    let steps: Vec<&str> = module.trim().split('/').collect();
    Some(steps.get(..3)?.join("/").to_lowercase())
}

fn default_branches(project: &Project) -> Vec<String> {
    let mut branches = vec!["HEAD".to_owned()];
    let (Some(git), Some(default)) = (&project.git, project.default_branch()) else {
        branches.extend(USUAL_BRANCHES.map(str::to_owned));
        return branches;
    };
    // A forge redirects from the name that a branch had before.
    if default == "main" && git.commit("refs/remotes/origin/master").is_none() {
        branches.push("master".to_owned());
    }
    branches.push(default);
    branches
}
