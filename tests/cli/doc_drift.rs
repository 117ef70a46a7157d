use crate::support::*;

const DOC: &str = "guide/cart.md";

pub fn documented() -> Repo {
    let repo = Repo::new();
    repo.write(
        "cart/total.py",
        "def add_tax(price):\n    return price * 1.19\n",
    )
    .write("cart/rules.py", "free_from = 50\n");
    repo.write(
        DOC,
        "# Cart\n\nSee [the rules](../cart/rules.py).\n\nCall `add_tax()` last.\n",
    );
    repo.write(".sot/DOCOWNERS", "guide/cart.md cart/ !cart/gen/\n")
        .write(
            REGISTRY,
            registry("severity: {C1: off}", &[entry("cart", "cart", "")]),
        );
    repo
}

/// Each DOC_DRIFT finding of a shadow pass.
fn pass(repo: &Repo) -> Vec<String> {
    let findings = repo.json("detect-propose --shadow")["findings"].clone();
    let drifts = findings
        .as_array()
        .unwrap()
        .iter()
        .filter(|finding| finding["finding_type"] != "FRICTION");
    drifts
        .map(|finding| {
            format!(
                "{} {} {}",
                finding["severity"], finding["trigger_path"], finding["line"]
            )
            .replace('"', "")
        })
        .collect()
}

#[test]
fn a_finding_stays_until_the_doc_changes_or_is_confirmed() {
    let repo = documented();
    assert!(pass(&repo).is_empty());
    repo.edit("cart/total.py", "1.19", "1.07");
    for _ in 0..2 {
        assert_eq!(pass(&repo), ["MEDIUM cart/total.py (Modified) 1"]);
    }
    assert!(pass(repo.edit(DOC, "last", "first")).is_empty());
    assert_eq!(
        pass(repo.write("cart/new.py", "x")),
        ["MEDIUM cart/new.py (Added) 1"]
    );
    repo.ok("confirm --doc guide/cart.md --note holds");
    assert_eq!(
        pass(repo.write("cart/new.py", "y")),
        ["MEDIUM cart/new.py (Modified) 1"]
    );
}

#[test]
fn tests_formatting_and_new_rules_raise_nothing() {
    let repo = documented();
    repo.write("lib/a.py", "1");
    pass(&repo);
    repo.write("cart/test/a.py", "")
        .write("cart/a.test.tsx", "")
        .write("cart/README.md", "")
        .write("cart/gen/a.py", "");
    assert!(
        pass(
            repo.edit("cart/total.py", "price * 1.19", "price*1.19")
                .edit(".sot/DOCOWNERS", "gen/", "gen/ lib")
        )
        .is_empty()
    );
    assert_eq!(pass(repo.write("cart/internal/a.go", "")).len(), 1);
}

#[test]
fn a_removed_name_points_at_the_line_that_uses_it() {
    let repo = documented();
    pass(&repo);
    assert_eq!(
        pass(repo.edit("cart/total.py", "add_tax", "gross")),
        ["HIGH cart/total.py (Modified) 5"]
    );
    repo.write("cart/tax.py", "add_tax = 1\n")
        .sh("mv cart/rules.py cart/limits.py");
    assert_eq!(
        pass(&repo),
        [
            "HIGH cart/limits.py (Renamed) 3",
            "MEDIUM cart/tax.py (Added) 1",
            "MEDIUM cart/total.py (Modified) 1"
        ]
    );
}

#[test]
fn a_pull_request_gets_the_same_answer_from_git_alone() {
    let repo = documented();
    repo.commit().sh("git switch -qc topic");
    let ci = || repo.commit().cloned("");
    assert_eq!(
        ci().findings("docs --fail-on doc-drift"),
        ["!doc-unchecked:skipped_no_baseline"]
    );
    repo.edit("cart/total.py", "add_tax", "gross")
        .sh("git add -A");
    assert_eq!(repo.findings("docs --staged"), ["doc-drift:removed"]);
    assert_has(
        ci().refused("verify docs --since origin/main --fail-on doc-drift"),
        "guide/cart.md:5:7",
    );
    repo.ok("confirm --doc guide/cart.md --note holds");
    ci().assert_passes("docs --since origin/main");
    repo.write("cart/rules.py", "").sh("rm .sot/DOCOWNERS");
    assert_has(ci().ok("verify docs --since origin/main"), "cart/rules.py");
}

#[test]
fn rules_that_do_nothing_are_reported() {
    let repo = documented();
    repo.write("my docs/a b.md", "").write(
        ".sot/DOCOWNERS",
        "'my docs/*.md' cart/**/*.py nowhere/ # why\nlost.md /cart\nalone\n",
    );
    let warnings = repo.json("verify docs")["warnings"].to_string();
    for words in [
        "`nowhere/` matches no file",
        "`lost.md` matches no doc",
        "covers no code",
    ] {
        assert_has(&warnings, words);
    }
    assert_has(
        repo.ok("consult path cart/total.py"),
        "documented in lost.md, my docs/*.md",
    );
    assert_eq!(Repo::shop("").json("verify docs")["error"], "no_documents");
}

#[test]
fn a_finding_comes_back_with_its_doc_or_its_rule() {
    let repo = documented();
    pass(&repo);
    let open = pass(repo.edit("cart/total.py", "add_tax", "with_tax"));
    assert_has(&open[0], "HIGH");
    for (name, meanwhile) in [
        (DOC, "# Another version\n"),
        (".sot/DOCOWNERS", "guide/cart.md \"cart/\n"),
    ] {
        let original = repo.read(name);
        pass(repo.write(name, meanwhile));
        assert_eq!(pass(repo.write(name, original)), open);
    }
}

#[test]
fn a_confirmation_outlasts_formatting_without_git() {
    let repo = documented();
    pass(&repo);
    repo.ok("confirm --doc guide/cart.md --note read");
    repo.edit("cart/total.py", "price * 1.19", "price*1.19");
    assert!(pass(&repo).is_empty() && pass(&repo).is_empty());
    assert_has(
        &pass(repo.edit("cart/total.py", "add_tax", "with_tax"))[0],
        "HIGH",
    );
}

#[test]
fn moving_a_doc_is_no_update_and_a_specification_is_no_test() {
    let repo = documented();
    repo.write("cart/api_spec.yaml", "version: 1\n")
        .commit()
        .write("cart/api_spec.yaml", "version: 2\n");
    repo.edit(".sot/DOCOWNERS", "cart.md", "basket.md")
        .sh("git mv guide/cart.md guide/basket.md");
    assert_has(
        repo.refused("verify docs --since main --fail-on doc-drift"),
        "api_spec.yaml",
    );
}

fn messages(repo: &Repo, flags: &str) -> Vec<String> {
    let verdict = repo.json(&format!("verify docs {flags}"));
    let messages = each(&verdict["warnings"], "message");
    messages.into_iter().map(str::to_owned).collect()
}

#[test]
fn editing_the_doc_does_not_excuse_naming_what_is_gone() {
    let repo = documented();
    assert!(pass(repo.commit()).is_empty());
    repo.edit("cart/total.py", "add_tax", "with_tax")
        .edit("cart/rules.py", "50", "60");
    repo.edit(DOC, "# Cart", "# The cart");
    let gone = "`guide/cart.md` names `add_tax`, which is gone: `cart/total.py` changed";
    assert_eq!(messages(&repo, "--since HEAD"), [gone]);
    assert_eq!(pass(&repo).len(), 1);
    assert_eq!(pass(&repo).len(), 1);
    repo.edit(DOC, "add_tax", "with_tax");
    assert!(messages(&repo, "--since HEAD").is_empty());
    assert!(pass(&repo).is_empty());
}

#[test]
fn an_edited_rename_is_a_rename() {
    let repo = documented();
    repo.write("cart/fees.py", "a = 1\nb = 2\nc = 3\nd = 4\n")
        .commit();
    repo.sh("mv cart/fees.py cart/costs.py; echo 'e = 5' >> cart/costs.py");
    let renamed =
        "`guide/cart.md` may be out of date: `cart/fees.py` was renamed to `cart/costs.py`";
    assert_eq!(messages(&repo, "--since HEAD"), [renamed]);
}

#[test]
fn a_name_is_gone_only_if_it_was_declared_and_is_nowhere() {
    let repo = documented();
    repo.write(DOC, "Call `add_tax()` with an `HttpClient`.\n");
    repo.write("cart/rules.py", "from web import HttpClient\n")
        .commit();
    repo.write("lib/tax.py", "def add_tax(price):\n    return price\n");
    repo.write("cart/total.py", "x = 1\n")
        .write("cart/rules.py", "y = 1\n");
    let found = messages(&repo, "--since HEAD");
    assert!(
        found.len() == 2 && !found.concat().contains("gone"),
        "{found:?}"
    );
}

#[test]
fn a_folder_of_docs_covers_its_pages() {
    let repo = documented();
    repo.write(".sot/DOCOWNERS", "README.md docs/ cart/\n")
        .write("README.md", "# Shop\n");
    repo.write("docs/use.md", "One.\n")
        .write("cart/README.md", "One.\n")
        .commit();
    repo.write("docs/use.md", "Two.\n")
        .write("cart/README.md", "Two.\n");
    assert_eq!(
        messages(&repo, "--since HEAD"),
        ["`README.md` may be out of date: `docs/use.md` changed"]
    );
}

#[test]
fn a_confirmation_that_did_not_count_those_pages_still_holds() {
    let repo = documented();
    repo.write(".sot/DOCOWNERS", "README.md docs/\n")
        .write("README.md", "# Shop\n");
    repo.write("docs/conf.py", "a = 1\n")
        .commit()
        .ok("confirm --doc README.md --note read");
    let record = repo.sh("ls .sot/confirmed/docs/*");
    let confirmed = repo.read(record.trim());
    repo.write("docs/use.md", "One.\n").commit();
    assert_eq!(repo.findings("docs"), ["doc-drift:changed"]);

    repo.write(record.trim(), confirmed.replace("pages: counted\n", ""))
        .commit();
    repo.cloned("--depth 1").assert_passes("docs");
    assert_eq!(
        repo.write("docs/conf.py", "a = 2\n").findings("docs").len(),
        1
    );
}

#[test]
fn a_rule_that_alarms_on_most_commits_gets_a_narrower_one() {
    let repo = documented();
    repo.commit();
    repo.sh("for n in $(seq 12); do echo $n > cart/busy.py; git add -A; git commit -qm busy; done");
    let verdict = repo.json("verify docs --since HEAD --fail-on doc-rule");
    assert_eq!(verdict["verdict"], "PASS");
    assert_has(
        &verdict["advice"][0]["message"],
        "too broad: 12 of the last 13 commits",
    );
    let rule = verdict["advice"][0]["help"]
        .as_str()
        .unwrap()
        .split('`')
        .nth(1)
        .unwrap();
    assert_eq!(rule, "guide/cart.md /cart/rules.py /cart/total.py");
    let verdict = repo
        .write(".sot/DOCOWNERS", rule)
        .commit()
        .json("verify docs --since HEAD");
    assert_eq!(verdict["advice"], serde_json::json!([]));
}
