//! What a `conf.py` lets a build add to the pages in the repository. The file is a program, and is
//! never run: it is only searched for words.

use crate::core::path::RepoPath;
use crate::core::text;
use crate::repo::snapshot::Snapshot;

/// Parts of the names of extensions that write pages or images.
const GENERATORS: &str = "apidoc autoapi autosummary automodapi gallery exhale breathe nbsphinx \
    myst_nb plot_directive subprocess os.system copytree";

/// Extensions that define no labels of their own.
const WITHOUT_LABELS: &str = "sphinx.ext. sphinx_rtd_ sphinx_copybutton sphinx_design sphinx_tabs \
    sphinx_inline_tabs sphinx_issues sphinx_autodoc_typehints sphinxext.opengraph \
    sphinxcontrib.spelling sphinxcontrib.mermaid notfound.extension myst_parser";

/// The setting that lists what intersphinx does not look for in other projects.
const DISABLED_KINDS: &str = "intersphinx_disabled_reftypes";

/// How a configuration takes settings from another file, or resolves references itself.
const SIGNS_OF_UNKNOWN_CODE: [&str; 9] = [
    "import *",
    "exec(",
    "globals()",
    "locals()",
    "extensions.",
    "extensions +=",
    "setup_extension",
    "missing-reference",
    "labels",
];

pub(super) struct Configuration {
    /// The folder that a target starting with `/` is followed from.
    pub sources: RepoPath,
    /// Without its comment lines.
    code: String,
    uses_intersphinx: bool,
    /// Whether it takes settings from elsewhere, or has an extension that could do anything.
    has_unknown_code: bool,
}

impl Configuration {
    pub fn read(snapshot: &Snapshot<'_>, folder: &RepoPath) -> Option<Self> {
        let paths = ["conf.py", "conf.py.in"].map(|name| folder.child(name));
        let path = paths.iter().find(|path| snapshot.file(path).is_some())?;
        let written = text::decode(&snapshot.read_through_links(path).ok()?);
        let lines = written
            .lines()
            .filter(|line| !line.trim_start().starts_with('#'));
        let code = lines.collect::<Vec<_>>().join("\n");
        // Other programs have a `conf.py` too.
        let settings = [
            "extensions",
            "html_theme",
            "master_doc",
            "root_doc",
            "project",
        ];
        if !settings.iter().any(|setting| code.contains(setting)) && !code.contains("import *") {
            return None;
        }
        let has_index = |folder: &RepoPath| snapshot.file(&folder.child("index.rst")).is_some();
        let below = folder.child("source");
        let sources = if has_index(&below) && !has_index(folder) {
            below
        } else {
            folder.clone()
        };
        Some(Self {
            sources,
            uses_intersphinx: code.contains("intersphinx"),
            has_unknown_code: has_unknown_code(&code),
            code,
        })
    }

    /// Whether the build may write this file: the configuration names it or its missing folder, or
    /// runs a generator whose output it could be.
    pub fn may_generate(&self, snapshot: &Snapshot<'_>, path: &RepoPath) -> bool {
        let missing = path
            .ancestors()
            .take_while(|step| snapshot.below(step).is_empty());
        let mut names = missing.filter_map(|step| step.rsplit('/').next());
        if names.any(|name| self.spells(name)) {
            return true;
        }
        // The extension `rst.linker` writes a copy of a file, with this in its name.
        if path.name().contains(" (links)") && self.code.contains("link_files") {
            return true;
        }
        let is_in_new_folder = snapshot.below(path.folder()).is_empty();
        let is_named_for_module =
            path.name().matches('.').count() > 1 || path.name() == "modules.rst";
        (is_in_new_folder || is_named_for_module)
            && GENERATORS
                .split(' ')
                .any(|generator| self.code.contains(generator))
    }

    /// Whether a string in the code is this name, or a path with it.
    fn spells(&self, name: &str) -> bool {
        let edges = ['"', '\'', '/'];
        self.code.match_indices(name).any(|(at, _)| {
            self.code[..at].ends_with(edges) && self.code[at + name.len()..].starts_with(edges)
        })
    }

    /// Whether intersphinx may find a page of this name in another project. Since Sphinx 5 it looks
    /// only if it is told to. It used to look always, so a name in an unknown folder passes too.
    pub fn may_borrow_document(&self, name: &str, is_in_unknown_folder: bool) -> bool {
        let is_told_to = list(&self.code, DISABLED_KINDS).is_some();
        self.borrows("std:doc")
            && !name.starts_with(['.', '/'])
            && (is_told_to || is_in_unknown_folder)
    }

    /// Whether a label that no file defines may come from another project, or from an extension.
    pub fn may_supply_labels(&self) -> bool {
        self.has_unknown_code || self.borrows("std:ref")
    }

    pub fn makes_labels_of_titles(&self) -> bool {
        self.code.contains("autosectionlabel")
    }

    fn borrows(&self, kind: &str) -> bool {
        let disabled = list(&self.code, DISABLED_KINDS).unwrap_or_default();
        (self.uses_intersphinx || self.has_unknown_code)
            && !disabled
                .iter()
                .any(|entry| ["*", "std:*", kind].contains(entry))
    }
}

fn has_unknown_code(code: &str) -> bool {
    let is_plain = |name: &&str| {
        WITHOUT_LABELS
            .split(' ')
            .any(|known| name.starts_with(known))
    };
    let has_unknown_extension = match list(code, "extensions") {
        Some(extensions) => !extensions.iter().all(is_plain),
        None => code.contains("extensions"),
    };
    has_unknown_extension || SIGNS_OF_UNKNOWN_CODE.iter().any(|sign| code.contains(sign))
}

/// The strings in the list that is assigned to a setting. `None` if it is given no plain list.
fn list<'c>(code: &'c str, setting: &str) -> Option<Vec<&'c str>> {
    let mut places = code.match_indices(setting).map(|(at, _)| at);
    let start = places.find(|at| *at == 0 || code[..*at].ends_with('\n'))?;
    let (_, value) = code[start..].split_once('=')?;
    let entries = value
        .trim_start()
        .strip_prefix(['[', '('])?
        .split([']', ')'])
        .next()?;
    Some(entries.split(['"', '\'']).skip(1).step_by(2).collect())
}
