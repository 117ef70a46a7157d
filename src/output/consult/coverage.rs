//! `consult coverage` as text: the totals first, and then only the lists that have something.

use crate::consult::coverage::{Coverage, IdleRule, OwnerShare, UnownedFolder};
use crate::core::wording::{count, some_of};
use crate::output::human;
use crate::output::style::{self, paint};

/// How many rows of each list are shown unless all are asked for.
const MAX_ROWS: usize = 10;
const BAR_WIDTH: usize = 24;

pub fn coverage_text(coverage: &Coverage, shows_all: bool) -> String {
    let page = Page {
        coverage,
        most_rows: if shows_all { usize::MAX } else { MAX_ROWS },
    };
    let mut parts = vec![
        page.totals(),
        page.owners(),
        page.entries_to_review(),
        page.unowned(),
        page.unmatched_rules(),
        page.shadowed_rules(),
        page.next_step(),
    ];
    parts.retain(|part| !part.is_empty());
    parts.join("\n")
}

/// For standard error.
pub fn coverage_warnings(coverage: &Coverage) -> String {
    let unread = coverage.unread.iter().map(super::text::unread_warning);
    let others = coverage.warnings.iter().map(|words| human::warning(words));
    unread.chain(others).collect()
}

struct Page<'c> {
    coverage: &'c Coverage,
    most_rows: usize,
}

impl Page<'_> {
    fn totals(&self) -> String {
        let coverage = self.coverage;
        let mut sources = vec![match coverage.entries {
            Some(entries) => count(entries, "entry"),
            None => "no registry".to_owned(),
        }];
        sources.push(match &coverage.codeowners {
            Some(rules) => {
                let number = count(rules.rules, "rule");
                format!("{number} in {} ({})", rules.file, rules.forge)
            }
            None if coverage.unread.is_empty() => "no CODEOWNERS".to_owned(),
            None => "CODEOWNERS unread".to_owned(),
        });
        let files = paint(style::BOLD, &count(coverage.files, "file"));
        let mut text = format!("{files}, {}\n", sources.join(", "));
        text += &self.bar("owned", coverage.owned);
        if coverage.entries.is_some() {
            text += &self.bar("covered", coverage.covered);
        }
        if let Some(rules) = &coverage.codeowners {
            for other in &rules.passed_over {
                text += &format!("{} does not read {other}\n", rules.forge);
            }
        }
        text
    }

    fn bar(&self, label: &str, part: usize) -> String {
        let filled = part * BAR_WIDTH / self.coverage.files.max(1);
        format!(
            "  {label:<8} {}{} {:>4}  {}\n",
            paint(style::GREEN, &"█".repeat(filled)),
            paint(style::DIM, &"░".repeat(BAR_WIDTH - filled)),
            self.percent(part),
            count(part, "file")
        )
    }

    /// Rounded down, so that 100% means all. And 0% means none.
    fn percent(&self, part: usize) -> String {
        match part * 100 / self.coverage.files.max(1) {
            0 if part > 0 => "<1%".to_owned(),
            percent => format!("{percent}%"),
        }
    }

    fn owners(&self) -> String {
        let owners = &self.coverage.owners;
        if self.coverage.entries.is_none() {
            return self.table(["OWNER", "FILES", "SHARE"], owners, |share| {
                let files = share.files;
                [share.owner.clone(), files.to_string(), self.percent(files)]
            });
        }
        let header = ["OWNER", "FILES", "SHARE", "COVERED", "ENTRIES"];
        self.table(header, owners, |share| {
            [
                share.owner.clone(),
                share.files.to_string(),
                self.percent(share.files),
                share.covered.to_string(),
                entry_count(share),
            ]
        })
    }

    fn entries_to_review(&self) -> String {
        let mut owners: Vec<&OwnerShare> = self.coverage.owners.iter().collect();
        owners.retain(|share| !share.drifted.is_empty() || !share.overdue.is_empty());
        let ids = |ids: &[String]| match ids {
            [] => "-".to_owned(),
            _ => some_of(ids, self.most_rows / 2),
        };
        self.table(
            ["TO BE REVIEWED BY", "DRIFTED", "OVERDUE"],
            &owners,
            |share| {
                [
                    share.owner.clone(),
                    ids(&share.drifted),
                    ids(&share.overdue),
                ]
            },
        )
    }

    fn unowned(&self) -> String {
        let folders = &self.coverage.unowned_folders;
        self.table(["UNOWNED", "FILES", "SHARE"], folders, |folder| {
            let files = folder.files;
            [self.name_of(folder), files.to_string(), self.percent(files)]
        })
    }

    fn name_of(&self, folder: &UnownedFolder) -> String {
        if folder.whole {
            return folder.path.clone();
        }
        let inside = folder.path.trim_start_matches("./");
        if folder.files == 1 {
            let unowned = self.coverage.unowned.iter();
            let mut names = unowned.filter_map(|path| path.strip_prefix(inside));
            if let Some(name) = names.find(|name| !name.contains('/')) {
                return format!("{inside}{name}");
            }
        }
        match inside {
            "" => "files at the top".to_owned(),
            _ => format!("files directly in {inside}"),
        }
    }

    fn unmatched_rules(&self) -> String {
        let rules = &self.coverage.unmatched_rules;
        self.table(["MATCHES NO FILE", "AT"], rules, |rule| {
            [rule.pattern.clone(), place_of(rule)]
        })
    }

    fn shadowed_rules(&self) -> String {
        let rules = &self.coverage.shadowed_rules;
        self.table(["NEVER WINS", "AT", "LOSES TO"], rules, |rule| {
            let winner = rule.shadowed_by.as_ref();
            let winner = winner.map(|by| format!("{} (line {})", by.pattern, by.line));
            [
                rule.pattern.clone(),
                place_of(rule),
                winner.unwrap_or_default(),
            ]
        })
    }

    fn next_step(&self) -> String {
        let owners = &self.coverage.owners;
        let step = if self.coverage.entries.is_none() {
            "Draft a registry with `sot detect-propose --write-proposal`."
        } else if owners.iter().any(|share| !share.drifted.is_empty()) {
            "See what changed with `sot review --owner OWNER`."
        } else {
            return String::new();
        };
        format!("{step}\n")
    }

    /// Nothing, if there are no items.
    fn table<T, const N: usize>(
        &self,
        header: [&str; N],
        items: &[T],
        row: impl Fn(&T) -> [String; N],
    ) -> String {
        if items.is_empty() {
            return String::new();
        }
        let mut text = style::table(header, items.iter().take(self.most_rows).map(row));
        if items.len() > self.most_rows {
            let rest = format!("and {} more, with --all", items.len() - self.most_rows);
            text += &(paint(style::DIM, &rest) + "\n");
        }
        text
    }
}

fn entry_count(share: &OwnerShare) -> String {
    match share.unverified.len() {
        0 => share.entries.len().to_string(),
        unverified => format!("{} ({unverified} unverified)", share.entries.len()),
    }
}

fn place_of(rule: &IdleRule) -> String {
    format!("{}:{}", rule.file, rule.line)
}
