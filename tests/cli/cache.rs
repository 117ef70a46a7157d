//! What a snapshot sees: with and without its caches, and beside files that git ignores.

use std::time::Duration;

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use crate::support::*;

const PARTS: usize = 16;
/// Each keeps as much as it can of what a cache might trust: size, modification time, name, inode
/// or the index.
const EDITS: [&str; 14] = [
    "touch -r $A /$T; echo $N >$A; touch -r /$T $A",
    "echo $N >new; touch -r $A new; mv new $A",
    "mv $A swap; mv $B $A; mv swap $B",
    "rm -f $A",
    "rm -rf $A; echo $N >$A",
    "rm -rf $A; ln -s $B $A",
    "rm -rf $A; mkdir $A; echo $N >$A/inner",
    "touch -r deep /$T; echo $N >deep/$A; touch -r /$T deep",
    "mv deep deep$N; mkdir deep",
    "echo $A >.gitignore",
    "echo $B >.gitignore",
    "git add -f $A",
    "git rm -qrf --cached $A",
    "ln -f $A $B",
];

fn digests(repo: &Repo, ids: &[String]) -> String {
    let reviews = repo.json(&format!("review {}", ids.join(" ")));
    each(&reviews["entries"], "digest").join(" ")
}

#[test]
fn verbose_names_each_git_call_and_sums_up_each_cache() {
    let repo = Repo::confirmed_shop("");
    let cold = repo.sot("-v verify --staged").err;
    assert_has(&cold, "git ls-files -z --stage -t --: exit ");
    assert_has(&cold, ": blob of 25 bytes");
    assert_has(&cold, "object-hashes: absent");
    assert_has(&cold, "object-hashes: 0 hits, 2 misses");
    assert_has(&cold, "object-hashes: written");
    assert_has(
        repo.sot("-v verify --staged").err,
        "object-hashes: 2 hits, 0 misses",
    );
    repo.sh("echo junk >> $SOT_STATE_DIR/checkouts/$(ls $SOT_STATE_DIR/checkouts)/object-hashes");
    assert_has(repo.sot("-v verify --staged").err, "object-hashes: damaged");
    assert_eq!(repo.sot("verify --staged").err, "");
}

#[test]
#[cfg_attr(windows, ignore = "needs the time of change")]
fn cached_digests_equal_fresh_ones_after_any_edits() {
    let repo = Repo::new();
    let parts: Vec<String> = (0..PARTS).map(|part| format!("part{part}")).collect();
    for (part, name) in parts
        .iter()
        .flat_map(|part| ["keep", "a", "b", "c", "deep/a"].map(|name| (part, name)))
    {
        repo.write(&format!("{part}/{name}"), format!("{name:.1}\n"));
    }
    let entries: Vec<String> = parts
        .iter()
        .map(|part| entry(part, &format!("{part}/"), ""))
        .collect();
    repo.write(REGISTRY, registry("", &entries)).commit();
    let edit = (0..EDITS.len(), "[abc]", "[abc]", 0..10);
    let mut runner = TestRunner::deterministic();
    let mut seen = std::collections::HashSet::new();
    for round in 0..16 {
        // Only what has been left alone for two seconds is cached.
        if round % 4 == 0 {
            std::thread::sleep(Duration::from_millis(2100));
            digests(&repo, &parts);
        }
        for part in parts.iter().filter(|_| round % 4 != 3) {
            let (edit, a, b, number) = edit.new_tree(&mut runner).unwrap().current();
            let times = repo.home.with_file_name("times");
            repo.try_sh(&format!(
                "cd {part}; A={a} B={b} N={number} T={}; {}",
                times.display(),
                EDITS[edit]
            ));
        }
        let no_state = format!("{}/fresh{round}", repo.home.display());
        let fresh = digests(&repo.with("SOT_STATE_DIR", &no_state), &parts);
        assert_eq!(digests(&repo, &parts), fresh, "round {round}");
        seen.insert(fresh);
    }
    assert!(seen.len() >= 12, "the edits changed too little");
}

#[test]
fn what_takes_a_submodules_place_is_seen() {
    let repo = Repo::shop("");
    repo.sh("git init -q cart/lib; git -C cart/lib commit -q --allow-empty -m first; git add -A");
    repo.ok("confirm --all --note read");
    repo.commit().assert_passes("--fail-on K1");
    repo.write("cart/copy/.git", "gitdir: ../gone\n")
        .write("cart/copy/code.py", "x = 1\n");
    assert_has(repo.refused("verify --fail-on K1"), "code.py");
    repo.sh("rm -rf cart/copy cart/lib; echo text >cart/lib");
    assert_has(repo.refused("verify --fail-on K1"), "cart/lib");
}

#[test]
fn a_confirmation_that_git_ignores_counts_as_little_as_in_a_clone() {
    for rule in [".sot/confirmed/", ".sot/", "*.yaml"] {
        let repo = Repo::shop("");
        repo.write(".gitignore", rule).commit();
        repo.ok("confirm cart --note read");
        repo.refused("verify --fail-on K1");
        repo.sh("git add --force .sot");
        repo.assert_passes("--fail-on K1");
    }
}

#[test]
fn only_git_hides_records_and_never_the_registry() {
    let repo = Repo::shop("");
    repo.edit(REGISTRY, "entries:", "exclude: ['*.yaml']\nentries:")
        .write(".gitignore", "registry.yaml")
        .sh("git rm -qf --cached .sot/registry.yaml");
    repo.ok("confirm cart --note read");
    repo.assert_passes("--fail-on K1");
    repo.write(".gitignore", ".sot/").sh("rm -rf .git");
    repo.assert_passes("--fail-on K1");
}

#[test]
#[cfg_attr(windows, ignore = "makes symbolic links")]
fn what_git_ignores_is_no_evidence_even_through_a_link() {
    let repo = Repo::shop("");
    repo.write("guide.md", "# Guide\n")
        .write("local/limits.py", "most = 3\n")
        .write("run.log", "started\n")
        .write(".gitignore", "/local/\n/shortcut\n")
        .sh("ln -s cart shortcut");
    let cite = "claims add guide.md --statement Holds. --evidence repo:/";
    for path in ["local/limits.py", "shortcut/total.py"] {
        assert_has(repo.refused(&format!("{cite}/{path}")), "git ignores it");
    }
    // Litter is left out of digests, but `git add -A` would commit it.
    repo.ok(&format!("{cite}/run.log"));
}

/// A project in `shop/`, whose owner the CODEOWNERS file above it disputes.
fn subproject() -> Repo {
    let repo = Repo::new();
    let entries = [entry("cart", "cart/", "")];
    repo.write("shop/.sot/registry.yaml", registry("", &entries))
        .write("shop/cart/total.py", "rate = 19\n")
        .write(".github/CODEOWNERS", "* @shop/stock\n")
        .commit();
    repo
}

fn owner_findings(repo: &Repo, flags: &str) -> String {
    let verdict = repo.at("shop").json(&format!("verify {flags}"));
    let lists = [&verdict["failures"], &verdict["warnings"]];
    let findings = lists.into_iter().flat_map(|list| list.as_array().unwrap());
    let about_owners = findings.filter(|finding| finding["check"] == "R4");
    about_owners.map(ToString::to_string).collect()
}

#[test]
fn a_file_above_the_project_is_present_absent_or_unavailable() {
    let repo = subproject();
    repo.sh("git config uploadpack.allowFilter true");
    let sparse = repo.cloned("--sparse");
    let unfetched = repo.cloned("--sparse --filter=blob:none");
    sparse.sh("git sparse-checkout add shop");
    unfetched.sh("git sparse-checkout add shop");
    for flags in ["", "--staged"] {
        assert_has(owner_findings(&repo, flags), "@shop/stock");
        assert_has(owner_findings(&sparse, flags), "@shop/stock");
        assert_has(owner_findings(&unfetched, flags), "fetched");
    }
    repo.write(".gitignore", "CODEOWNERS")
        .sh("git rm -q --cached .github/CODEOWNERS");
    for flags in ["", "--staged"] {
        assert_eq!(owner_findings(&repo, flags), "");
    }
}

#[test]
#[cfg_attr(windows, ignore = "makes symbolic links")]
fn a_link_above_the_project_is_followed_in_the_index_too() {
    let repo = subproject();
    repo.sh("git mv .github/CODEOWNERS OWNERS; ln -s ../OWNERS .github/CODEOWNERS; git add -A");
    assert_has(owner_findings(&repo, "--staged"), "@shop/stock");
}
