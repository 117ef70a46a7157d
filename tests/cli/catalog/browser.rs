//! Runs `tests/browser/site.test.mjs`, which uses a site in Chromium as a reader does.

use super::organisation;

#[test]
#[ignore = "needs Chromium, and `npm ci` in tests/browser/; .ci/run has both"]
fn the_site_works_in_a_browser() {
    let top = organisation();
    top.ok("catalog build shop payments --out site");
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/browser/site.test.mjs");
    let done = std::process::Command::new("node")
        .arg(script)
        .env("SITE", top.root.join("site"))
        .status();
    assert!(done.unwrap().success());
}
