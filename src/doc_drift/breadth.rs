//! Rules that alarm so often that nobody would read them.

use foldhash::{HashMap, HashSet};

use super::covered::Doc;
use crate::core::check::Check;
use crate::core::finding::{Finding, FindingKind, Level};
use crate::core::path::RepoPath;
use crate::references::named::files_named;
use crate::repo::snapshot::{File, Snapshot};
use crate::syntax::codeowners::spelling::literal_pattern;

const RECENT_COMMITS: usize = 100;
/// Fewer say nothing about a rule.
const MIN_COMMITS: usize = 10;
/// How many docs are advised on in one run, since each proposal reads what its doc covers.
const MAX_ADVISED: usize = 10;

/// For each path, the positions of the recent commits that changed it.
struct Commits {
    total: usize,
    by_path: HashMap<RepoPath, Vec<usize>>,
}

/// Advice for each doc whose rules would have alarmed on most of the recent commits.
pub(super) fn advise(snapshot: &Snapshot<'_>, docs: &[Doc<'_>]) -> Vec<Finding> {
    // One file cannot be narrowed.
    let mut wide = docs
        .iter()
        .filter(|doc| doc.evidence.files().nth(1).is_some())
        .peekable();
    let Some(git) = snapshot
        .project
        .git
        .as_ref()
        .filter(|_| wide.peek().is_some())
    else {
        return Vec::new();
    };
    let changes = git.recent_changes(&RepoPath::root(), RECENT_COMMITS);
    let mut commits = Commits {
        total: changes.len(),
        by_path: HashMap::default(),
    };
    for (position, change) in changes.into_iter().enumerate() {
        for path in change.paths {
            commits.by_path.entry(path).or_default().push(position);
        }
    }
    if commits.total < MIN_COMMITS {
        return Vec::new();
    }
    let advice = wide.filter_map(|doc| {
        let alarms = commits.alarms(doc, doc.evidence.files().map(|file| &file.path));
        (2 * alarms > commits.total).then(|| too_broad(snapshot, doc, &commits, alarms))
    });
    advice.take(MAX_ADVISED).collect()
}

impl Commits {
    /// How many changed one of these files and not the doc.
    fn alarms<'p>(&self, doc: &Doc<'_>, files: impl Iterator<Item = &'p RepoPath>) -> usize {
        let changing = files.filter_map(|path| self.by_path.get(path)).flatten();
        let mut alarms: HashSet<&usize> = changing.collect();
        for update in self.by_path.get(&doc.path).into_iter().flatten() {
            alarms.remove(update);
        }
        alarms.len()
    }
}

fn too_broad(snapshot: &Snapshot<'_>, doc: &Doc<'_>, commits: &Commits, alarms: usize) -> Finding {
    let total = commits.total;
    let detail = format!(
        "the rule for `{}` is too broad: {alarms} of the last {total} commits changed what it \
         covers and not the doc",
        doc.path
    );
    let covered: Vec<&File> = doc.evidence.files().collect();
    let named = files_named(snapshot, &doc.path, &covered);
    let fewer = commits.alarms(doc, named.iter().copied());
    let help = if named.is_empty() || fewer == alarms {
        "cover only the files that the doc describes; `sot verify refs` checks what it names \
         without any rule"
            .to_owned()
    } else {
        let patterns = named.iter().map(|path| quoted(&literal_pattern(path)));
        let line = Vec::from_iter([quoted(&doc.path)].into_iter().chain(patterns)).join(" ");
        format!("cover only what the doc names, which {fewer} of them changed: `{line}`")
    };
    Finding::new(Check::DocRule, Level::Note, doc.path.as_str(), detail)
        .kind(FindingKind::TooBroad)
        .at(doc.place.clone())
        .help(help)
}

fn quoted(word: &str) -> String {
    match word.contains(' ') {
        true => format!("\"{}\"", word.replace("\\ ", " ")),
        false => word.to_owned(),
    }
}
