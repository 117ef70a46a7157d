use super::*;

#[test]
fn every_kind_of_name_is_found_with_its_new_one() {
    let page = "Set `SHOP_RETRY_LIMIT` for `RetryPolicy`.\n\n```sh\nmake lint-all\njust ship\n\
                pnpm dev:web\nshop --skip-tax\n```\n";
    let repo = with_page(page);
    let cli =
        "import argparse\nparser = argparse.ArgumentParser()\nparser.add_argument('--skip-tax')\n";
    repo.write("Makefile", "lint-all:\n\ttrue\n")
        .write("justfile", "ship:\n  true\n")
        .write(
            "package.json",
            "{\n\"scripts\": {\n\"dev:web\": \"vite\"\n}\n}\n",
        )
        .write("shop/cli.py", cli)
        .commit();
    assert_eq!(stale(&repo, ""), NONE);
    repo.edit("shop/retries.py", "RetryPolicy", "BackoffPlan")
        .edit("shop/retries.py", "SHOP_RETRY_LIMIT", "SHOP_TRIES")
        .edit("Makefile", "lint-all", "check")
        .edit("package.json", "dev:web", "dev:site")
        .edit("shop/cli.py", "skip-tax", "net")
        .write("justfile", "")
        .commit();
    assert_eq!(
        stale(&repo, ""),
        [
            "SHOP_RETRY_LIMIT > SHOP_TRIES",
            "RetryPolicy > BackoffPlan",
            "lint-all > check",
            "ship",
            "dev:web > dev:site",
            "--skip-tax > --net"
        ]
    );
}

#[test]
fn a_name_that_was_only_used_here_is_anothers() {
    let repo = with_page("It uses `HttpClient`, `AWS_REGION` and `docker run --read-only`.\n");
    let code = "import argparse, os\nfrom web import HttpClient\nos.environ['AWS_REGION']\n\
                argparse.ArgumentParser().add_argument('--read-only')\n";
    repo.write("shop/net.py", code).commit();
    assert_eq!(stale(repo.write("shop/net.py", "").commit(), ""), NONE);
}

#[test]
fn comments_and_data_keep_no_name_alive_but_code_does() {
    let repo = with_page("Use `RetryPolicy`.\n");
    repo.write("shop/retries.py", "# RetryPolicy went\n")
        .write("log.jsonl", "\"RetryPolicy\"\n");
    assert_eq!(stale(repo.commit(), ""), ["RetryPolicy"]);
    assert_eq!(
        stale(
            repo.write("shop/cart.py", "from lib import RetryPolicy\n"),
            ""
        ),
        NONE
    );
    assert_eq!(stale(repo.write("shop/cart.py", "\n"), ""), ["RetryPolicy"]);
}

#[test]
fn a_setting_lives_on_where_a_library_derives_its_name() {
    let repo = with_page("Set `SHOP_RETRY_LIMIT`.\n");
    repo.write(
        "shop/retries.py",
        "class Settings(FromEnv):\n    retry_limit = 3\n",
    );
    assert_eq!(stale(repo.commit(), ""), NONE);
}

#[test]
fn a_name_is_dated_through_moves_of_its_text() {
    let repo = with_page("# Agents\n\nUse `RetryPolicy`.\n");
    repo.write("shop/retries.py", "").commit();
    repo.write("AGENTS.md", "# Agents\n")
        .write("docs/retry.md", "Always use\n`RetryPolicy`.\n");
    repo.commit()
        .write("docs/other.md", "Their `RetryPolicy` is unlike ours.\n");
    assert_eq!(
        each(&warnings(repo.commit(), "").into(), "file"),
        ["docs/retry.md"]
    );
}

#[test]
fn a_record_of_its_time_has_only_its_links_checked() {
    let repo = with_page("");
    let page = "`RetryPolicy` is in [a file](/shop/retries.py).\n";
    for name in ["CHANGELOG.md", "docs/adr/0001-retry.md", "site/v1.2/use.md"] {
        repo.write(name, page);
    }
    repo.write(
        "docs/retry.md",
        format!("# Retry\n\n> This page is out of date.\n\n{page}"),
    );
    repo.write("vendor/lib/README.md", page)
        .commit()
        .sh("git rm -q shop/retries.py");
    assert_eq!(
        each(&warnings(repo.commit(), "").into(), "check"),
        ["link-broken"; 4]
    );
    assert_eq!(warnings(&repo, "vendor").len(), 2);
}

#[test]
fn another_thing_in_its_place_is_suggested_but_not_patched() {
    let repo = with_page("Call `load_cart`.\n");
    repo.write(
        "shop/io.py",
        "def load_cart():\n    x = 1\n    return read()\n",
    )
    .commit();
    repo.write("shop/io.py", "def wipe_disk():\n    x = 1\n    erase()\n")
        .commit();
    assert_has(repo.ok("verify refs"), "check whether `wipe_disk` is meant");
    assert_eq!(repo.ok("verify refs --patch"), "");
}

#[test]
fn every_markup_and_rule_file_is_read_and_can_be_silenced() {
    let repo = with_page("");
    let pages = [
        ("a.mdx", "<Note>\n\nUse `RetryPolicy`.\n\n</Note>\n"),
        ("b.rst", "Use :class:`~shop.RetryPolicy`.\n"),
        ("c.adoc", "Use `RetryPolicy`.\n"),
        (
            ".cursor/rules/d.mdc",
            "---\nglobs: '*'\n---\nUse `RetryPolicy`.\n",
        ),
        (".windsurfrules", "Use `RetryPolicy`.\n"),
    ];
    for (name, text) in pages {
        repo.write(name, text);
    }
    repo.commit().write("shop/retries.py", "").commit();
    let found = warnings(&repo, "");
    assert_eq!(found.len(), pages.len());
    for finding in found {
        let page = finding["file"].as_str().unwrap();
        let comment = finding["help"].as_str().unwrap().split('`').nth(1).unwrap();
        repo.write(page, format!("{}\n{comment}\n", repo.read(page)));
    }
    assert_eq!(stale(&repo, ""), NONE);
}

#[test]
fn text_tells_a_repeat_once_with_its_owner() {
    let repo = with_page("`RetryPolicy` `RetryPolicy`\n\n`RetryPolicy`\n");
    repo.write(".github/CODEOWNERS", "*.md @acme/writers\n")
        .write("shop/retries.py", "");
    let text = repo.commit().ok("verify refs");
    assert_eq!(text.matches("warning[name-gone]").count(), 1, "{text}");
    assert_has(&text, "likewise: AGENTS.md:3\n");
    assert_has(&text, "owner: @acme/writers");
    repo.write(
        REGISTRY,
        registry("", &[entry("agents", "AGENTS.md", "owner: \"@acme/bots\"")]),
    );
    assert_eq!(
        each(&warnings(&repo, "").into(), "owner"),
        ["@acme/bots"; 3]
    );
}

#[test]
fn a_declaration_is_followed_from_file_to_file_to_its_real_end() {
    let repo = with_page("Use `RetryPolicy`.\n");
    repo.write("shop/retries.py", "")
        .write("shop/cart.py", CODE)
        .commit();
    let removal = repo
        .write("shop/cart.py", "")
        .commit()
        .sh("git rev-parse HEAD");
    assert_eq!(warnings(&repo, "")[0]["removed_in"], removal.trim());
}

#[test]
fn a_name_that_went_to_a_new_dependency_may_live_there() {
    let repo = with_page("Use `RetryPolicy`.\n");
    repo.write("requirements.txt", "flask\n").commit();
    repo.write("requirements.txt", "flask\nretrying\n");
    assert_eq!(
        stale(
            repo.write("shop/retries.py", "from retrying import *\n")
                .commit(),
            ""
        ),
        NONE
    );
}

#[test]
fn a_flags_variable_keeps_it_alive_only_where_a_library_derives_flags() {
    let repo = with_page("Give `--skip-tax`.\n");
    let cli = "import argparse\nargparse.ArgumentParser().add_argument('--skip-tax')\n";
    repo.write("shop/cli.py", cli).commit();
    repo.write("shop/cli.py", "def main(skip_tax=False): pass\n")
        .commit();
    assert_eq!(stale(&repo, ""), ["--skip-tax"]);
    assert_eq!(
        stale(repo.write("shop/cart.py", "import typer\n"), ""),
        NONE
    );
}

#[test]
fn a_name_that_is_said_to_move_or_is_long_gone_may_live_elsewhere() {
    let repo = with_page("Use `RetryPolicy`.\n");
    repo.sh("git rm -q shop/retries.py; git commit -qm 'Split retries into their own package'");
    assert_eq!(stale(&repo, ""), NONE);
    repo.sh("GIT_COMMITTER_DATE=2015-01-01T12:00:00Z git commit -q --amend -m 'Drop retries'");
    assert_has(repo.commit().ok("verify refs"), "on 2015-01-01");
    repo.sh("for n in $(seq 200); do git commit -q --allow-empty -m later; done");
    assert_eq!(stale(&repo, ""), NONE);
}

#[test]
fn a_line_that_gives_the_new_name_too_is_right() {
    let repo = with_page("| `RetryPolicy` | `BackoffPlan` |\n");
    repo.edit("shop/retries.py", "RetryPolicy", "BackoffPlan");
    assert_eq!(stale(repo.commit(), ""), NONE);
}

#[test]
fn a_page_for_users_does_not_mean_the_repositorys_own_upkeep() {
    let page = "Set `SIGNING_KEY`, and see `./flake.nix`.\n";
    let repo = with_page(page);
    repo.write("site/signing.md", page).write("flake.nix", "{}");
    repo.write(
        ".github/workflows/a.yml",
        "key: ${{ secrets.SIGNING_KEY }}\n",
    )
    .commit();
    repo.sh("git rm -qr flake.nix .github");
    assert_eq!(each(&warnings(&repo, "").into(), "file"), ["AGENTS.md"; 2]);
}

#[test]
fn renames_on_adjacent_lines_are_told_apart() {
    let repo = with_page("`MAX_ITEMS`, `MAX_BYTES` and `user_name`\n");
    repo.write(
        "shop/limits.py",
        "MAX_ITEMS = 1\nMAX_BYTES = 1\nuser_name = 1\n",
    )
    .commit();
    repo.write(
        "shop/limits.py",
        "MOST_ITEMS = 1\nMOST_BYTES = 1\npass_hash = 1\n",
    )
    .commit();
    assert_has(
        repo.ok("verify refs --patch"),
        "+`MOST_ITEMS`, `MOST_BYTES` and `user_name`",
    );
}

#[test]
fn a_use_that_outlived_its_declaration_hides_nothing() {
    let repo = with_page("Run `make site`.\n");
    repo.write("Makefile", ".PHONY: site\nsite:\n\ttrue\n")
        .commit();
    assert_eq!(
        stale(repo.write("Makefile", ".PHONY: site\n").commit(), ""),
        ["site"]
    );
}

#[test]
fn prose_in_other_files_keeps_no_name_alive() {
    let repo = with_page("Use `RetryPolicy`.\n");
    for name in ["README", "notes.txt", "docs/index.html"] {
        repo.write(name, "RetryPolicy\n");
    }
    repo.write("shop/retries.py", "tries = 1  # was RetryPolicy\n");
    assert_eq!(stale(repo.commit(), ""), ["RetryPolicy"]);
}

#[test]
fn everyday_words_do_not_make_a_page_a_record() {
    let repo = with_page("This file guides you. Do not use deprecated calls.\n\n`RetryPolicy`\n");
    let names = [
        "packages/blog/README.md",
        "plans/AGENTS.md",
        "docs/design-system.md",
        "docs/posts.md",
    ];
    for name in names {
        repo.write(
            name,
            "# Todo app\n\nIt drops old entries:\n\n- `RetryPolicy`\n",
        );
    }
    let titles = [
        "Before committing",
        "Making changes",
        "Database migration",
        "Python v3.12",
    ];
    let sections = titles.map(|title| format!("## {title}\n\n`RetryPolicy`\n\n"));
    repo.write("guide.md", format!("# Guide\n\n{}", sections.concat()));
    repo.write("CHANGELOG.md", "`RetryPolicy`\n")
        .commit()
        .write("shop/retries.py", "");
    assert_eq!(stale(&repo, "").len(), 1 + names.len() + titles.len());
    assert_has(repo.ok("verify refs"), "7 pages (1 for links only)");
}

#[test]
fn a_name_in_another_package_is_not_the_one_that_went() {
    let repo = with_page("`retrying_lib.core.RetryPolicy`\n\n`shop.retries.RetryPolicy`\n");
    let found = warnings(repo.write("shop/retries.py", ""), "");
    assert!(found.len() == 1 && found[0]["line"] == 3, "{found:?}");
}

#[test]
fn a_page_with_lone_carriage_returns_is_read_and_patched() {
    let repo = with_page("Run:\r\r```sh\rmake lint-all\r```\r");
    repo.write("Makefile", "lint-all:\n\ttrue\n").commit();
    repo.edit("Makefile", "lint-all", "lint");
    assert_has(
        repo.ok("verify refs --patch"),
        "+Run:\r\r```sh\rmake lint\r```\r",
    );
}
