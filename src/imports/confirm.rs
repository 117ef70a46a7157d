//! Confirming an entry also records what its upstream entries are now.

use super::link::{Link, LinkState, Links};
use super::record::{self, ConfirmedUpstream};
use crate::confirm::flow::{self, Confirmable, Confirmed, Decider, Request, Signature, Write};
use crate::confirm::record::Record;
use crate::confirm::review::Review;
use crate::core::error::Result;
use crate::core::path::RepoPath;
use crate::drift::confirmation::with_items;
use crate::evidence::digest::Digest;
use crate::repo::project::Project;

struct Candidate<'a> {
    link: &'a Link<'a>,
    name: String,
}

/// Adds to `done`, which has the entries themselves. One that was declined is not asked about
/// again, and one whose upstream cannot be recorded gets a warning.
pub fn confirm(
    project: &Project,
    links: &Links<'_>,
    request: &Request,
    decider: &mut dyn Decider,
    done: &mut Vec<Confirmed>,
) -> Result<()> {
    let mut candidates = Vec::new();
    for link in &links.all {
        let Some(own) = done.iter_mut().find(|own| own.id == link.entry.name()) else {
            continue;
        };
        match why_not(project, link, request) {
            _ if own.outcome == flow::Decision::Declined => {}
            Some(why) => own.warnings.push(why),
            None if matches!(link.state, LinkState::Unversioned)
                || !request.expected.is_empty() => {}
            None => candidates.push(Candidate {
                link,
                name: format!("{} against {}", link.entry.name(), link.reference.value),
            }),
        }
    }
    done.extend(flow::confirm(project, &candidates, request, decider)?);
    Ok(())
}

fn why_not(project: &Project, link: &Link<'_>, request: &Request) -> Option<String> {
    let reference = &link.reference.value;
    if let Some(finding) = link.unchecked() {
        return Some(format!("{}; {}", finding.detail, finding.help));
    }
    match link.state {
        LinkState::Dangling(_) | LinkState::Gone => Some(format!(
            "`{reference}` was not recorded; see why with `sot verify`"
        )),
        LinkState::Unchanged {
            has_additions: false,
        }
        | LinkState::Unversioned => None,
        _ if is_copy_older_than_record(project, link) => Some(format!(
            "`{reference}` was not recorded, since its record is newer than the fetched copy; \
             add --fetch"
        )),
        LinkState::Unchanged { .. } => None,
        // `--expect` vouches for the entry's own content, and for nothing upstream.
        _ if !request.expected.is_empty() => Some(format!(
            "`{reference}` was not recorded, since --expect does not cover it"
        )),
        _ => None,
    }
}

/// A teammate may have confirmed a later upstream, which an old copy must not undo.
fn is_copy_older_than_record(project: &Project, link: &Link<'_>) -> bool {
    let record = record::path_for(link.entry.name(), &link.reference.value);
    let ages = link.age().zip(project.age_of(&record));
    ages.is_some_and(|(copy, record)| copy > record)
}

impl Confirmable for Candidate<'_> {
    type Content = ConfirmedUpstream;

    fn name(&self) -> &str {
        &self.name
    }

    fn record_path(&self) -> RepoPath {
        record::path_for(self.link.entry.name(), &self.link.reference.value)
    }

    fn digest(&self) -> Result<Option<Digest>> {
        Ok(self.link.version().map(|version| version.digest))
    }

    /// Additions are recorded too, so that losing one later is noticed.
    fn is_settled_by(&self, _: Option<&Record<ConfirmedUpstream>>) -> bool {
        matches!(
            self.link.state,
            LinkState::Unchanged {
                has_additions: false
            }
        )
    }

    fn review(&self) -> Review {
        self.link.review()
    }

    fn warnings(&self) -> Vec<String> {
        Vec::from_iter(self.link.accepted_changes())
    }

    fn accept(&self, signature: &Signature<'_>) -> Result<Vec<Write>> {
        let link = self.link;
        // An upstream that no longer has a version leaves nothing to hold it to.
        let Some(version) = link.version() else {
            return Ok(vec![Write::removal(self.record_path())]);
        };
        let record = signature.sign(ConfirmedUpstream {
            id: link.entry.name().to_owned(),
            upstream: link.reference.value.clone(),
            source: record::source_of(link.import),
            strategy: version.strategy.to_owned(),
            digest: version.digest,
            commit: link
                .upstream
                .as_ref()
                .ok()
                .and_then(|own| own.commit.clone()),
        })?;
        let text = with_items(record, Some(&version.marks))?;
        Ok(vec![Write::new(self.record_path(), text)])
    }
}
