//! A cache that is damaged, or was never finished, gives the same answer as none.

use std::fs;
use std::time::Duration;

use super::files_below;
use crate::support::*;

const CACHES: [&str; 6] = [
    "file-hashes",
    "plain-folders",
    "index-listing",
    "interfaces",
    "spellings",
    "lost-references",
];

/// An interface has lost a function, which a doc still names.
fn broken() -> Repo {
    let repo = Repo::new();
    let cart = entry("cart", "cart/", "drift_strategy: interface-digest");
    let kept = "def add_to_total(price): pass\n";
    repo.write(REGISTRY, registry_1_2(&[cart]))
        .write("README.md", "Call `add_to_total()` or `apply_coupon()`.\n")
        .write("cart/total.py", format!("{kept}def apply_coupon(): pass\n"))
        .commit()
        .ok("confirm cart --note first");
    repo.commit().write("cart/total.py", kept).commit();
    // Only what has been left alone for two seconds is cached.
    std::thread::sleep(Duration::from_millis(2100));
    repo
}

fn answers(repo: &Repo) -> [String; 2] {
    ["verify", "verify refs"].map(|command| repo.ok(command))
}

#[test]
#[cfg_attr(windows, ignore = "needs `ulimit`")]
fn no_damaged_or_unfinished_cache_changes_an_answer() {
    let repo = broken();
    repo.sh(r#"rm -r "$SOT_STATE_DIR""#);
    let fresh = answers(&repo);
    for answer in &fresh {
        assert_has(answer, "apply_coupon");
    }
    let paths = files_below(&repo.home);
    for cache in CACHES {
        assert_has(paths.join("\n"), cache);
    }
    for path in &paths {
        // The last byte is cut off, and then one near the end is changed.
        let whole = fs::read(path).unwrap();
        let mut changed = whole.clone();
        if let Some(byte) = changed.get_mut(whole.len() * 9 / 10) {
            *byte ^= 1;
        }
        for damaged in [&whole[..whole.len().saturating_sub(1)], &changed] {
            fs::write(path, damaged).unwrap();
            assert_eq!(answers(&repo), fresh, "{path}");
        }
    }
    if cfg!(unix) {
        for command in ["verify", "verify refs"] {
            repo.sh(r#"rm -r "$SOT_STATE_DIR""#);
            let killed = repo.try_sh(&format!("ulimit -c 0; ulimit -f 0; exec sot {command}"));
            assert_ne!(killed.code, 0);
            assert_eq!(answers(&repo), fresh, "{command}");
        }
    }

    // Some caches are read only after a change.
    for path in &paths {
        fs::write(path, "sot-state 1\n").unwrap();
    }
    repo.write("cart/more.py", "def apply_coupon(): pass\n");
    let no_state = repo.home.join("other").display().to_string();
    let changed = answers(&repo.with("SOT_STATE_DIR", &no_state));
    assert_ne!(changed, fresh);
    assert_eq!(answers(&repo), changed);
}
