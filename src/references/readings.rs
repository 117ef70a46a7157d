//! What a mention may stand for: the paths that it could mean, and the ways that code could spell
//! it.

use memchr::memmem;

use super::mentions::Kind;
use super::search::{Spellings, is_example, is_test, is_tooling, other_spellings};
use crate::core::path::RepoPath;
use crate::core::text;
use crate::syntax::declarations::{Declarations, Declared};

/// The path as read from the page's folder and from each folder above it, the nearest first.
pub fn from_page(page: &RepoPath, written: &str) -> Vec<RepoPath> {
    if let Some(from_root) = written.strip_prefix('/') {
        return Vec::from_iter(RepoPath::parse(from_root));
    }
    let folder = page.parent();
    let folders = folder
        .ancestors()
        .map(RepoPath::known)
        .chain([RepoPath::root()]);
    let mut paths: Vec<RepoPath> = folders.filter_map(|from| from.join(written)).collect();
    paths.dedup();
    paths.retain(|path| !path.is_root());
    paths
}

/// What the path ends with, wherever it is read from.
pub fn ending(written: &str) -> Option<&str> {
    let mut rest = written.trim_matches('/');
    while let Some(shorter) = rest.strip_prefix("./").or(rest.strip_prefix("../")) {
        rest = shorter;
    }
    Some(rest).filter(|rest| !rest.is_empty())
}

/// The endings of the files that a dotted name may be, in Python and Java.
pub fn module_files(dotted: &str) -> Vec<String> {
    let path = dotted.replace('.', "/");
    Vec::from([".py", "/__init__.py", ".java", ".kt"].map(|end| format!("{path}{end}")))
}

/// The spellings of which any shows that code has the name.
pub fn spellings(name: &str, kind: Kind) -> Vec<String> {
    if kind != Kind::Flag {
        return vec![name.to_owned()];
    }
    let bare = name.trim_start_matches('-');
    let mut forms = other_spellings(bare);
    forms.push(bare.to_owned());
    // Libraries make `--no-cache` from `cache`.
    if let Some(positive) = bare.strip_prefix("no-") {
        forms.extend(other_spellings(positive));
    }
    forms.sort();
    forms.dedup();
    forms
}

/// The name under which [`Declarations`] has it.
pub fn declared_name(name: &str, kind: Kind) -> String {
    match kind {
        Kind::Task(runner) => runner.qualified(name),
        _ => name.to_owned(),
    }
}

/// `new`, written the way that the page wrote `old`.
pub fn respelled(written: &str, old: &RepoPath, new: &RepoPath, page: &RepoPath) -> String {
    let ending = ending(written).unwrap_or(written);
    let left_out = old.strip_suffix(ending).unwrap_or_default();
    let opening = &written[..written.find(ending).unwrap_or_default()];
    let slash = if written.ends_with('/') { "/" } else { "" };
    if opening.contains("..") {
        return format!("{}{slash}", new.relative_to(&page.parent()));
    }
    match new.strip_prefix(left_out) {
        _ if !ending.contains('/') && !left_out.is_empty() => {
            format!("{opening}{}{slash}", new.name())
        }
        Some(rest) => format!("{opening}{rest}{slash}"),
        None => format!("{new}{slash}"),
    }
}

/// The dotted name of the module that was at `old` and is at `new`.
pub fn respelled_module(dotted: &str, old: &RepoPath, new: &RepoPath) -> Option<String> {
    let mut files = module_files(dotted).into_iter();
    let root = files.find_map(|ending| old.strip_suffix(ending.as_str()))?;
    let (module, _) = new.strip_prefix(root)?.rsplit_once('.')?;
    Some(module.trim_end_matches("/__init__").replace('/', "."))
}

/// Whether `path` is `ending`, or has it after a slash.
pub fn ends_with(path: &str, ending: &str) -> bool {
    let start = path.strip_suffix(ending);
    start.is_some_and(|start| start.is_empty() || start.ends_with('/'))
}

/// Whether a file's content has the name.
pub fn is_in(name: &str, kind: Kind, bytes: &[u8]) -> bool {
    if let Kind::Task(runner) = kind {
        return runner.may_offer(&text::decode(bytes), name);
    }
    let mut spelled = spellings(name, kind);
    spelled.retain(|spelling| memmem::find(bytes, spelling.as_bytes()).is_some());
    !spelled.is_empty() && Spellings::new(spelled.iter().map(String::as_str)).is_any_in(bytes)
}

/// What a file declares the name to be, if a page that spells it so can mean that.
pub fn declared(name: &str, kind: Kind, file: &RepoPath, all: &Declarations) -> Option<Declared> {
    let (declared, _) = all.get(&declared_name(name, kind))?;
    let is_definition = matches!(declared, Declared::Function | Declared::Definition);
    // Tests and examples are full of common words, and of other programs' settings.
    let is_product = !is_test(file) && !is_example(file);
    let fits = match kind {
        Kind::Task(_) => true,
        Kind::Word => is_definition && is_product && !is_tooling(file),
        _ => is_definition || is_product,
    };
    fits.then_some(declared)
}
