//! The part of `consult coverage` that an export keeps.
//!
//! Its lists of drifted entries are left behind, since they may rest on a local baseline.

use super::export::{Coverage, OwnerFiles};
use crate::consult::coverage::Coverage as Measured;

pub(super) fn numbers(measured: &Measured) -> Coverage {
    let owners = measured.owners.iter().map(|share| OwnerFiles {
        owner: share.owner.clone(),
        files: capped(share.files),
        covered: capped(share.covered),
    });
    Coverage {
        files: capped(measured.files),
        covered: capped(measured.covered),
        owned: capped(measured.owned),
        owners: owners.collect(),
    }
}

pub(super) fn warnings(measured: &Measured) -> Vec<String> {
    let unread = measured.unread.iter();
    let warnings = unread.map(|own| format!("`{}` was not read in full: {}", own.file, own.reason));
    warnings.collect()
}

/// An export's numbers are small enough that any number of them can be added up.
fn capped(files: usize) -> u32 {
    u32::try_from(files).unwrap_or(u32::MAX)
}
