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
    assert_eq!(stop(&repo), "");
}
