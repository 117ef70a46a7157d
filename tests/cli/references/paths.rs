use super::*;

#[test]
fn a_path_is_followed_through_edited_renames_and_written_as_the_page_wrote_it() {
    let repo = with_page("See `shop/retries.py:4`, ./shop/retries.py and `retries.py`.\n");
    repo.sh("git mv shop/retries.py shop/retry.py; echo '# more' >> shop/retry.py");
    let removal = repo.commit().sh("git rev-parse HEAD");
    repo.sh("git mv shop/retry.py shop/backoff.py");
    repo.commit();
    assert_eq!(
        stale(&repo, ""),
        [
            "shop/retries.py > shop/backoff.py",
            "./shop/retries.py > ./shop/backoff.py",
            "retries.py > backoff.py"
        ]
    );
    assert_eq!(warnings(&repo, "")[0]["removed_in"], removal.trim());
}

#[test]
fn a_folder_and_a_module_are_followed() {
    let repo = with_page("Tax is in `shop/billing/`, as `shop.billing.tax`.\n");
    repo.write("shop/billing/tax.py", CODE.replace("return", "yield"))
        .commit();
    repo.sh("git mv shop/billing shop/payments");
    assert_eq!(
        stale(repo.commit(), ""),
        [
            "shop/billing/ > shop/payments/",
            "shop.billing.tax > shop.payments.tax"
        ]
    );
}

#[test]
fn what_is_not_committed_yet_is_found_too() {
    let repo = with_page("`RetryPolicy` is in `shop/retries.py`.\n");
    repo.sh("mv shop/retries.py shop/backoff.py");
    repo.edit("shop/backoff.py", "RetryPolicy", "BackoffPlan");
    let expected = [
        "RetryPolicy > BackoffPlan",
        "shop/retries.py > shop/backoff.py",
    ];
    assert_eq!(stale(&repo, ""), expected);
    assert_has(repo.ok("verify refs"), "since the last commit");
    assert_eq!(stale(&repo, "--staged"), NONE);
    repo.sh("git checkout -q shop; rm shop/backoff.py");
    assert_eq!(stale(&repo, ""), NONE);
}

#[test]
fn a_merged_branch_is_searched_for_the_commit_that_did_it() {
    let repo = with_page("`RetryPolicy` is in `shop/retries.py`.\n");
    repo.sh("git switch -qc topic; git rm -q shop/retries.py");
    let removal = repo.commit().sh("git rev-parse HEAD");
    repo.write("later.txt", "x").commit();
    repo.sh("git switch -q -; git merge -q --no-ff topic -m merge");
    assert_eq!(
        each(&warnings(&repo, "").into(), "removed_in"),
        [removal.trim(); 2]
    );
}

#[test]
fn the_readers_files_and_those_made_at_run_time_are_left_alone() {
    let page = "Edit `pom.xml` and `.npmrc`.\n\nIt keeps `.shop/ledger.json`.\n\n\
                It is built as `out/shop-cli.js`.\n\nNow create `jobs/nightly.py`.\n\n\
                `never/was.py`\n";
    let repo = with_page(page);
    let files = [
        "pom.xml",
        ".npmrc",
        ".shop/ledger.json",
        "out/shop-cli.js",
        "jobs/nightly.py",
    ];
    for file in files {
        repo.write(file, file);
    }
    repo.commit().sh(&format!("git rm -q {}", files.join(" ")));
    repo.write(".gitignore", "out/\n")
        .write("shop/cart.py", "open(home / 'ledger.json')\n");
    assert_eq!(stale(repo.commit(), ""), NONE);
}

#[test]
fn the_patch_makes_the_sure_edits_and_keeps_every_other_byte() {
    let page = "\u{feff}Caf\u{e9}: [`retries.py`](shop/retries.py#L2), `RetryPolicy`\r\n\
                and `shop/cart.py`.";
    let repo = with_page(page);
    repo.sh("git mv shop/retries.py shop/backoff.py; git rm -q shop/cart.py");
    repo.edit("shop/backoff.py", "RetryPolicy", "BackoffPlan")
        .commit();
    let run = repo.sot("verify refs --patch");
    assert_has(&run.err, "corrects 2 references, and leaves 1");
    repo.write("fix.diff", &run.out).sh("git apply fix.diff");
    let expected = page
        .replace("retries", "backoff")
        .replace("RetryPolicy", "BackoffPlan");
    assert_eq!(repo.read("AGENTS.md"), expected);
    assert_eq!(stale(&repo, ""), ["shop/cart.py"]);
}

#[test]
fn a_retitled_heading_is_named_with_its_commit() {
    let repo = with_page("[Start](guide.md#setting-up)\n");
    repo.write(
        "guide.md",
        "# Guide\n\n## Setting up\n\nRun it.\n\n## Use\n",
    )
    .commit();
    let removal = repo
        .edit("guide.md", "Setting up", "Install")
        .commit()
        .sh("git rev-parse HEAD");
    for number in 0..3 {
        repo.sh(&format!("echo {number} >> guide.md"));
        repo.commit();
    }
    assert_eq!(stale(&repo, ""), ["guide.md#setting-up > guide.md#install"]);
    assert_eq!(warnings(&repo, "")[0]["removed_in"], removal.trim());
}

#[test]
fn a_common_path_is_ours_only_on_a_page_for_contributors() {
    let page = "Start at `src/index.ts`, then `src/old.ts`.\n";
    let repo = with_page(page);
    repo.write("docs/tutorial.md", page)
        .write("src/index.ts", "a")
        .write("src/old.ts", "b");
    repo.commit().sh("git rm -qr src");
    assert_eq!(stale(&repo, "AGENTS.md"), ["src/index.ts", "src/old.ts"]);
    assert_eq!(stale(&repo, "docs"), ["src/old.ts"]);
}

#[test]
fn the_patch_leaves_headings_and_paths_that_left_their_folder() {
    let repo = with_page("## `RetryPolicy`\n\n```sh\ncd shop\npython jobs/nightly.py\n```\n");
    repo.write("shop/jobs/nightly.py", "run()\n").commit();
    repo.sh("git mv shop/jobs cron");
    repo.edit("shop/retries.py", "RetryPolicy", "BackoffPlan")
        .commit();
    assert_eq!(
        stale(&repo, ""),
        [
            "RetryPolicy > BackoffPlan",
            "jobs/nightly.py > cron/nightly.py"
        ]
    );
    assert_eq!(repo.ok("verify refs --patch"), "");
}

#[test]
fn the_cache_does_not_outlast_a_move_that_is_not_committed() {
    let repo = with_page("Use `RetryPolicy`.\n");
    repo.write("shop/retries.py", "")
        .commit()
        .sh("cp AGENTS.md guide.md");
    repo.ok("verify refs");
    repo.sh("rm AGENTS.md");
    assert_eq!(stale(&repo, ""), ["RetryPolicy"]);
}

#[test]
fn a_revision_after_the_repositorys_address_is_no_heading() {
    let address = "https://github.com/acme/shop";
    let repo = with_page(&format!(
        "`{address}#main`, {address}#v1:docs and {address}#usage\n"
    ));
    repo.write("README.md", "# Shop\n")
        .sh(&format!("git remote add origin {address}"));
    assert_eq!(stale(&repo, ""), [format!("{address}#usage")]);
}

#[test]
fn a_new_name_that_other_files_have_too_is_given_in_full() {
    let repo = with_page("See `retries.py`.\n");
    repo.sh("mkdir lib; git mv shop/retries.py lib/cart.py");
    assert_eq!(stale(repo.commit(), ""), ["retries.py > lib/cart.py"]);
}

#[test]
fn identifiers_and_an_agents_templates_have_no_links_to_check() {
    let address = "https://github.com/acme/shop";
    let repo = with_page(&format!(
        "```json\n{{\"id\": \"{address}/blob/HEAD/v1.md\"}}\n```\n"
    ));
    repo.write(".agents/release_template.md", "[Latest](latest.md)\n");
    repo.sh(&format!("git remote add origin {address}"));
    assert_eq!(stale(&repo, ""), NONE);
}
