mod links;
mod pages;

use crate::core::check::{Check, Group};
use crate::core::finding::Finding;
use crate::documents::{Context, DocumentResult};
use crate::syntax::markup::Markup;
use rayon::prelude::*;

pub fn check(context: &Context<'_>) -> Option<DocumentResult> {
    let pages = pages::Pages::new(context.now.scope.snapshot);
    let links = links::Links::new(&pages);
    let files = context.now.scope.below("");
    let findings = files
        .par_iter()
        .filter(|file| {
            Markup::of(&file.path).is_some()
                && context.wants(&file.path)
                && file.kind == crate::repo::snapshot::Kind::Regular
        })
        .flat_map_iter(|file| {
            let mut found = Vec::new();
            if let Ok(page) = pages.get(&file.path) {
                for broken in links.broken(&page) {
                    found.push(
                        Finding::warning(
                            Check::LinkBroken,
                            file.path.as_str(),
                            format!("`{}`: {:?}", broken.link.target, broken.fault),
                        )
                        .at(page.source.place(broken.link.span)),
                    );
                }
            }
            found
        });
    let checks: Vec<Check> = Check::of(Group::References).collect();
    Some(DocumentResult::new(
        &checks,
        findings.collect(),
        String::new(),
    ))
}
