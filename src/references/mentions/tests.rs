use super::*;
use crate::core::path::RepoPath;

fn mentioned(text: &str) -> Vec<String> {
    let page = Page::parse(&RepoPath::known("a.md"), text.as_bytes()).unwrap();
    in_page(&page).into_iter().map(|found| found.text).collect()
}

#[test]
fn compound_words_are_names_and_plain_words_only_if_marked_alone() {
    assert_eq!(
        mentioned(
            "Use `Cart.add_item`, `git status`, `refund()` and `page-size` \
             on GitHub, or max_size.\n"
        ),
        ["Cart", "add_item", "refund", "page-size", "max_size"]
    );
}

#[test]
fn a_path_ends_before_its_line_or_symbol() {
    assert_eq!(
        mentioned("See `src/a.py:14`, (lib/b.go), `c.rs::load_all` and `old/*`.\n"),
        ["src/a.py", "lib/b.go", "c.rs", "load_all", "old/"]
    );
}

#[test]
fn patterns_urls_and_other_disks_are_left_alone() {
    let text =
        "`SHOP_*` `<name>_file` `~/a/b.py` `/etc/shop` `$HOME/a.py` https://a.example/b_c/d.py\n";
    assert_eq!(mentioned(text), [""; 0]);
}

#[test]
fn a_command_line_names_tasks() {
    let text = "```sh\n$ CC=cc make -C web -j 4 lint ship\nnpm install left && pnpm run dev:web x\n\
                npm view\n./gradlew :api:serve\n# make sure of it\n```\n\nThen make coffee.\n";
    assert_eq!(
        mentioned(text),
        ["lint", "ship", "dev:web", "./gradlew", "serve"]
    );
}

#[test]
fn a_flag_knows_its_program_over_a_continued_line() {
    let text = "```sh\ndocker run \\\n  --read-only shop -- --dry-run\n```\n";
    let page = Page::parse(&RepoPath::known("a.md"), text.as_bytes()).unwrap();
    let programs: Vec<_> = in_page(&page)
        .into_iter()
        .map(|flag| flag.belongs_to)
        .collect();
    assert_eq!(programs, [Some("docker".to_owned()), None]);
}

#[test]
fn the_past_may_name_what_is_gone() {
    let text = "# Guide\n\n`one_a` was removed.\n\n## Upgrading\n\n### Steps\n\nDrop `two_b`.\n\n\
                ## Use\n\nCall `three_c`.\n\nThese are deprecated:\n\n- `four_d`\n\n\
                ## Keys\n\n| Old | New |\n|---|---|\n| `five_e` | x |\n\n## v1.2\n\n`six_f`\n";
    assert_eq!(mentioned(text), ["three_c"]);
}

#[test]
fn what_an_example_defines_is_its_own() {
    let text = "Call `load_cart`.\n\n```python\ndef load_cart():\n    \
                row_count = shop.read_all_rows(temp_file)\n```\n";
    assert_eq!(mentioned(text), ["read_all_rows"]);
}

const PIECES: &str =
    "(`|```|\n| |# |make |é|/|\\.|_|-|--|aB|a\\.py|:|\\\\|\\[|\\]|\\(|\\)|\\|){0,60}";

proptest::proptest! {
    #[test]
    fn every_mention_is_where_it_says(text in PIECES) {
        let page = Page::parse(&RepoPath::known("a.md"), text.as_bytes()).unwrap();
        for mention in in_page(&page) {
            proptest::prop_assert_eq!(&page.source.text[mention.span], &mention.text);
        }
    }
}

#[test]
fn parameters_and_other_projects_are_not_ours() {
    let text = "`find_all(max_rows)` stops at `max_rows`. \
                [It](https://a.example/FastSoup/) has `FastSoup`.\n";
    assert_eq!(mentioned(text), ["find_all"]);
}
