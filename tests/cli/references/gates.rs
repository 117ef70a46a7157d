use super::*;

/// On the branch `topic`, which has lost the name and edited the page.
fn on_a_branch() -> Repo {
    let repo = with_page("Use `RetryPolicy`, not [this](never.md).\n");
    repo.sh("git branch -M main; git switch -qc topic; echo 'More.' >> AGENTS.md");
    repo.edit("shop/retries.py", "RetryPolicy", "BackoffPlan")
        .commit();
    repo
}

#[test]
fn a_pull_request_answers_only_for_what_it_broke() {
    let repo = on_a_branch();
    assert_eq!(stale(&repo, "--since main"), ["RetryPolicy > BackoffPlan"]);
    let verdict = repo.json("verify refs --since main");
    assert_eq!(each(&verdict["inherited"], "reference"), ["never.md"]);
    assert_eq!(
        repo.sot("verify refs --since main --fail-on name-gone")
            .code,
        1
    );
    repo.write("other.txt", "x").commit();
    repo.ok("verify refs --since HEAD^ --fail-on name-gone,link-broken");
}

#[test]
fn a_shallow_clone_says_what_it_could_not_check_and_since_needs_only_the_base() {
    let shallow = on_a_branch().cloned("--depth 2");
    assert_eq!(
        stale(&shallow, "--since HEAD^"),
        ["RetryPolicy > BackoffPlan"]
    );
    let shallow = on_a_branch().cloned("--depth 1");
    assert_eq!(shallow.json("verify refs")["skipped"][0], "name-gone");
    assert_has(shallow.ok("verify refs"), "git fetch --unshallow");
    assert_eq!(shallow.sot("verify refs --fail-on name-gone").code, 1);
    shallow.sh("git fetch -q --unshallow");
    assert_has(shallow.ok("verify refs"), "BackoffPlan");
}

#[test]
fn missing_objects_and_no_git_are_no_pass() {
    for filter in ["blob:none", "tree:0"] {
        let repo = on_a_branch();
        repo.sh("git config uploadpack.allowFilter true");
        let partial = repo.cloned(&format!("--filter={filter}"));
        assert_eq!(
            partial.json("verify refs")["skipped"][0],
            "name-gone",
            "{filter}"
        );
    }
    let repo = on_a_branch();
    repo.sh("rm -rf .git");
    assert_eq!(
        repo.findings("refs"),
        ["link-broken", "name-gone:skipped_no_baseline"]
    );
}

#[test]
fn a_page_that_cannot_be_read_is_a_finding_and_the_rest_is_checked() {
    let repo = on_a_branch();
    repo.write("broken.md", b"\x00\x01\x02\xff\x00\x00\x00");
    assert_eq!(
        repo.findings("refs"),
        ["!doc-unreadable", "name-gone", "link-broken"]
    );
}

#[test]
fn severity_applies_and_all_gives_one_verdict() {
    let repo = on_a_branch();
    assert_eq!(repo.findings("all"), ["name-gone", "link-broken"]);
    let severity = "severity: {name-gone: fail, link-broken: \"off\", C1: \"off\"}";
    repo.write(
        REGISTRY,
        registry(severity, &[entry("lost", "nowhere", "")]),
    );
    assert_eq!(repo.findings("refs"), ["!name-gone"]);
    let all = repo.findings("all");
    assert!(
        all.contains(&"!name-gone".into()) && all.iter().any(|own| own.starts_with("!R1")),
        "{all:?}"
    );
}

#[test]
fn silencing_a_whole_page_is_a_weakening() {
    let repo = on_a_branch();
    repo.sh("printf '\\n<!-- sot:ignore -->\\n' >> AGENTS.md");
    assert_eq!(
        repo.findings("refs --since main"),
        ["doc-weakened:weakened"]
    );
    repo.assert_passes("refs");
}

#[test]
fn every_format_points_at_the_line() {
    let repo = on_a_branch();
    for (format, wanted) in [
        ("github", "file=AGENTS.md,line=1"),
        ("sarif", "\"ruleId\": \"name-gone\""),
        ("markdown", "AGENTS.md:1"),
    ] {
        assert_has(repo.ok(&format!("verify refs --format {format}")), wanted);
    }
}

#[test]
fn with_no_set_up_the_other_commands_point_here() {
    let repo = on_a_branch();
    for command in ["verify", "verify docs"] {
        let run = repo.sot(command);
        assert_has(run.out + &run.err, "sot verify refs");
    }
}

#[test]
fn git_processes_do_not_grow_with_references() {
    let processes = |files: usize| {
        let page: String = (0..files)
            .map(|n| format!("`part_{n}` in `shop/part{n}.py`\n\n"))
            .collect();
        let repo = with_page(&page);
        for n in 0..files {
            repo.write(
                &format!("shop/part{n}.py"),
                format!("def part_{n}(): pass\n"),
            );
        }
        repo.commit();
        repo.sh("for file in shop/part*; do git rm -q $file; git commit -qm gone; done");
        let trace = repo.root.join(".git/trace");
        let traced = repo
            .with("GIT_TRACE", trace.to_str().unwrap())
            .with("RAYON_NUM_THREADS", "1");
        assert_eq!(warnings(&traced, "").len(), 2 * files);
        repo.read(".git/trace").matches("built-in: git").count()
    };
    assert_eq!(processes(2), processes(12));
}

#[test]
fn turning_a_page_into_a_record_is_a_weakening() {
    let repo = on_a_branch();
    repo.write("guide.md", "# Guide\n")
        .commit()
        .write("guide.md", "# Meeting notes\n");
    assert_eq!(
        repo.findings("refs --since HEAD"),
        ["doc-weakened:weakened"]
    );
}
