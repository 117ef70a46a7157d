use super::*;

fn stop(repo: &Repo) -> String {
    repo.fed("hooks run claude stop", "{}").out
}

#[test]
fn the_stop_hook_tells_once_what_a_turn_broke_even_if_it_was_committed() {
    let repo = with_page("`RetryPolicy` is in `shop/retries.py`; see [this](never.md).\n");
    assert_eq!(repo.fed("hooks run claude start", "{}").out, "");
    assert_eq!(stop(&repo), "");

    repo.edit("shop/retries.py", "RetryPolicy", "BackoffPlan");
    let news = stop(&repo);
    assert_has(&news, "AGENTS.md:1: `RetryPolicy` no longer exists");
    assert!(
        news.contains("BackoffPlan") && !news.contains("never.md"),
        "{news}"
    );
    repo.sh("echo '# more' >> shop/retries.py");
    assert_eq!(stop(&repo), "");

    repo.sh("git rm -qf shop/retries.py");
    let news = stop(repo.commit());
    assert_has(&news, "1 new finding");
    assert_has(&news, "`shop/retries.py` no longer exists");
}

#[test]
fn a_heading_that_a_turn_retitled_is_told_at_the_page_that_links_to_it() {
    let repo = with_page("[Start](docs/guide.md#setting-up)\n");
    repo.write("docs/guide.md", "## Setting up\n").commit();
    repo.fed("hooks run claude start", "{}");
    assert_has(
        stop(repo.write("docs/guide.md", "## Install\n")),
        "AGENTS.md:1",
    );
}

#[test]
fn a_switch_to_another_branch_is_not_the_turns_doing() {
    let repo = with_page("Use `RetryPolicy`.\n");
    repo.sh(
        "git switch -qc other; git rm -q shop/retries.py; git commit -qm gone; git switch -q -",
    );
    repo.commit().fed("hooks run claude start", "{}");
    repo.sh("git switch -q other");
    assert_only_the_user_hears_once(&repo);
}

#[track_caller]
fn assert_only_the_user_hears_once(repo: &Repo) {
    let news = stop(repo);
    assert_has(&news, "`RetryPolicy` no longer exists");
    assert!(!news.contains("decision"), "{news}");
    assert_eq!(stop(repo), "");
}

#[test]
fn what_was_broken_when_a_session_started_is_not_the_turns_doing() {
    for earlier_sessions in [0, 1] {
        let repo = with_page("Use `RetryPolicy`.\n");
        for _ in 0..earlier_sessions {
            repo.fed("hooks run claude start", "{}");
        }
        repo.edit("shop/retries.py", "RetryPolicy", "BackoffPlan");
        repo.fed("hooks run claude start", "{}");
        assert_only_the_user_hears_once(repo.write("other.txt", "words"));
    }
}

#[test]
fn an_amended_commit_hides_nothing() {
    let repo = with_page("Use `RetryPolicy`.\n");
    repo.commit().fed("hooks run claude start", "{}");
    repo.sh("git rm -q shop/retries.py; git commit -q --amend -m gone");
    assert_only_the_user_hears_once(&repo);
}
