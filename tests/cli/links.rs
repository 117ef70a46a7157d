//! `link-broken` in Markdown and MDX. A link that works for any reader must not be reported.

use crate::support::{Repo, each};

const GUIDE: &str = "# Guide\n\n## Setting up\n\nRun the installer, and then sign in.\n";
const OWN: &str = "https://github.com/acme/shop";

fn project(files: &[(&str, &str)]) -> Repo {
    let repo = Repo::new();
    for (name, content) in files {
        repo.write(name, content);
    }
    repo.commit();
    repo.sh("git remote add origin git@github.com:acme/shop.git");
    repo
}

/// One field of each broken link's finding.
fn reported(repo: &Repo, flags: &str, field: &str) -> Vec<String> {
    let verdict = repo.json(&format!("verify refs {flags}"));
    let warnings = &verdict["warnings"];
    let rows = each(warnings, "check")
        .into_iter()
        .zip(each(warnings, field));
    let links = rows.filter(|(check, _)| *check == "link-broken");
    links.map(|(_, value)| value.to_owned()).collect()
}

/// Adds a link to each target to `page`. Both lists have spaces between their targets.
#[track_caller]
fn assert_links(repo: &Repo, page: &str, quiet: &str, broken: &str) {
    let broken: Vec<&str> = broken.split_whitespace().collect();
    let mut text = repo.read(page);
    for target in quiet.split_whitespace().chain(broken.iter().copied()) {
        text += &format!("\n[a link]({target})\n");
    }
    repo.write(page, text);
    assert_eq!(reported(repo, page, "reference"), broken);
}

#[test]
fn files_are_found_as_on_github() {
    let repo = project(&[
        ("README.md", ""),
        ("docs/guide.md", GUIDE),
        ("docs/a b.md", ""),
        ("src/main.rs", ""),
    ]);
    assert_links(
        &repo,
        "README.md",
        "docs/guide.md ./docs/ /docs/guide.md docs/a%20b.md src/main.rs#L3 src/main.rs?raw=true",
        "guide.md docs/Guide.md /docs/gone.md examples/ LICENSE src/lib.rs#L3",
    );
}

#[test]
fn what_the_repository_cannot_answer_is_left_alone() {
    let repo = project(&[("README.md", ""), ("docs/guide.md", GUIDE)]);
    let quiet = "https://example.com/a.md mailto:a@example.com ../../issues url crate::Shop \
        struct.Shop.html docs/guide /pricing /docs/#x /llms.txt {{base}}/a.md path/to/a.md \
        @site/a.md";
    assert_links(&repo, "README.md", quiet, "");
}

#[test]
fn what_git_ignores_is_not_missing() {
    let repo = project(&[
        (".gitignore", "built/\n*.pdf\n!kept.pdf\n"),
        (
            "README.md",
            "[a](built/api.md) [b](built/) [c](a.pdf) [d](kept.pdf)",
        ),
    ]);
    assert_eq!(reported(&repo, "", "reference"), ["kept.pdf"]);
    repo.sh("rm .gitignore");
    assert_eq!(reported(&repo, "--staged", "reference"), ["kept.pdf"]);
}

#[test]
fn anchors_are_made_as_on_github() {
    let page = "# Q & A\n## Use\n## Use\n## `run()` it\n## \u{26a0}\u{fe0f} Care\n## Größe\n\
        ## Own {#given}\n<a name=\"Old\"></a>\n<h2>In HTML</h2>\n\n```\n# Code\n```\n";
    let repo = project(&[("README.md", page), ("lib/README.md", GUIDE)]);
    assert_links(
        &repo,
        "README.md",
        "#q--a #use-1 #run-it #%EF%B8%8F-care #größe #given #old #user-content-use #in-html # \
        #top lib#setting-up lib/README.md#Setting-Up",
        "#q-a #use-2 #code lib#install lib/README.md#install",
    );
}

#[test]
fn every_notation_is_read_but_not_in_code_or_comments() {
    let page = "![a](1.png) [b][b] <a href=\"3.md\">c</a> <img src='4.png'>\n\n[b]: 2.md\n\n\
        `[a](no.md)` <!-- [a](no.md) -->\n\n```\n[a](no.md)\n```\n\n    [a](no.md)\n";
    let mdx = "import A from './a'\n\n<Tabs>\n    <Tab>\n        [a](./5.md)\n    </Tab>\n\
        </Tabs>\n\n{/* [a](./no.md) */}\n";
    let admonition = "!!! note\n\n    See [a](6.md).\n";
    let repo = project(&[("a.md", page), ("b.mdx", mdx), ("c.md", admonition)]);
    let mut found = reported(&repo, "", "reference");
    found.sort();
    assert_eq!(found, ["./5.md", "1.png", "2.md", "3.md", "4.png", "6.md"]);
}

#[test]
fn a_script_hides_no_later_heading() {
    let page = "<script setup>\n\nimport a from './a'\n</script>\n\n## Later\n";
    assert_links(&project(&[("a.md", page)]), "a.md", "#later", "#sooner");
}

#[test]
fn urls_of_this_repository_are_followed_on_the_default_branch() {
    let manifest = "[package]\nrepository = \"https://gitlab.com/before/shop\"\n";
    let repo = project(&[("README.md", GUIDE), ("Cargo.toml", manifest)]);
    let quiet = format!(
        "{OWN}/blob/main/README.md#setting-up {OWN}/blob/v1.0/gone.md {OWN}/blob/0a1b2c3/gone.md \
        {OWN}-docs/blob/main/gone.md {OWN}/issues/1 {OWN}#guide {OWN}/tree/main"
    );
    let broken = format!(
        "{OWN}/blob/main/gone.md {OWN}/tree/HEAD/gone {OWN}#install \
        https://raw.githubusercontent.com/Acme/shop/refs/heads/main/gone.sh \
        https://gitlab.com/before/shop/-/blob/main/gone.md"
    );
    assert_links(&repo, "README.md", &quiet, &broken);
}

#[test]
#[cfg_attr(windows, ignore = "makes symbolic links")]
fn a_forge_does_not_enter_a_linked_folder() {
    let repo = project(&[("README.md", ""), ("site/guides/a.md", "")]);
    repo.sh("ln -s site/guides guides");
    let quiet = format!("guides/a.md {OWN}/tree/main/guides");
    let broken = format!("{OWN}/blob/main/guides/a.md");
    assert_links(&repo, "README.md", &quiet, &broken);
}

#[test]
fn another_branch_and_a_templates_repository_are_not_this_one() {
    let manifest = r#"{"repository": {"url": "git+https://github.com/acme/starter.git"}}"#;
    let repo = project(&[("README.md", ""), ("package.json", manifest)]);
    repo.sh("git update-ref refs/remotes/origin/next HEAD
        git symbolic-ref refs/remotes/origin/HEAD refs/remotes/origin/next");
    let quiet = format!("{OWN}/blob/main/a.md https://github.com/acme/starter/blob/next/a.md");
    assert_links(&repo, "README.md", &quiet, &format!("{OWN}/blob/next/a.md"));
}

#[test]
fn mkdocs_serves_pages_as_folders() {
    let repo = project(&[
        ("mkdocs.yml", "docs_dir: pages\n"),
        ("pages/use/cart.md", "## Q & A\n## Use\n## Use\n"),
        ("pages/use/guide.md", GUIDE),
        ("pages/api.md", "::: shop.cart\n"),
        (
            "pages/cli.md",
            "{%\n  include-markdown \"../cli.txt\"\n%}\n",
        ),
        ("pages/logo.png", ""),
    ]);
    assert_links(
        &repo,
        "pages/use/cart.md",
        "guide.md ../guide/#setting-up ../../logo.png #q-a #use_1 ../api.md#shop.cart.Cart \
        ../cli.md#add /elsewhere/",
        "../guide.md ../gone/ ../guide/#install #use_2",
    );
}

#[test]
fn a_translation_falls_back_on_the_original() {
    let repo = project(&[
        ("mkdocs.yml", ""),
        ("docs/guide.md", GUIDE),
        ("docs/ja/index.md", ""),
    ]);
    assert_links(&repo, "docs/ja/index.md", "guide.md", "gone.md");
}

#[test]
fn docusaurus_finds_files_from_its_content_folder() {
    let repo = project(&[
        (
            "site/docusaurus.config.js",
            "docs: {\n  path: '../docs',\n}",
        ),
        ("docs/use/cart.md", ""),
        ("docs/01-start/02-guide.md", GUIDE),
        ("docs/use/a.md", "---\nslug: renamed\n---\n"),
        (
            "docs/use/b.mdx",
            "import Part from './_part.mdx'\n\n<Part />\n",
        ),
    ]);
    assert_links(
        &repo,
        "docs/use/cart.md",
        "01-start/02-guide.md /01-start/02-guide.md ../start/guide#setting-up ./renamed \
        b.mdx#imported /img/logo.png /#on-the-home-page",
        "./01-start/02-guide.md ./gone /docs/start/guide#install b.md",
    );
}

#[test]
fn hugo_finds_pages_by_address_and_by_ref() {
    let refs = "[a]({{< ref \"guide\" >}}) [b]({{% relref \"/docs/guide.md#setting-up\" %}})\n\
        [c]({{< ref \"gone\" >}}) {{</* ref \"example\" */>}}\n";
    let repo = project(&[
        ("site/hugo.toml", ""),
        ("site/content/docs/Guide.md", GUIDE),
        ("site/content/docs/cart/_index.md", ""),
        ("site/content/news.md", refs),
    ]);
    assert_eq!(reported(&repo, "", "reference"), ["gone"]);
    assert_links(
        &repo,
        "site/content/docs/cart/_index.md",
        "../guide/ /docs/guide/#setting-up /tags/",
        "../gone /docs/guide/#install",
    );
}

#[test]
fn myst_finds_labels_anywhere_in_the_site() {
    let repo = project(&[
        ("docs/conf.py", ""),
        ("docs/index.md", ""),
        ("docs/guide.md", "(first-steps)=\n# Guide\n"),
    ]);
    let quiet = "#first-steps first-steps guide #Cart shop.Cart guide.html";
    assert_links(&repo, "docs/index.md", quiet, "gone.md #last-steps");
}

#[test]
fn under_another_generator_only_links_to_markdown_files_are_judged() {
    let repo = project(&[("docs/a.md", "---\ntitle: A\n---\n")]);
    let quiet = "../gone/ /gone.md #made-by-the-site logo.png";
    assert_links(&repo, "docs/a.md", quiet, "./gone.md");
}

#[test]
#[cfg_attr(windows, ignore = "makes symbolic links")]
fn a_page_may_be_read_from_another_folder() {
    let to_guide = "[a](docs/guide.md) [b](mdc:docs/guide.md)";
    let repo = project(&[
        ("docs/guide.md", GUIDE),
        ("crates/shop/README.md", to_guide),
        (".cursor/rules/a.mdc", to_guide),
        (".github/pull_request_template.md", "[a](../blob/main/a.md)"),
        (".github/bot/advice.md", "[a](../tree/HEAD/a.md)"),
        ("cmd/mount.go", ""),
        ("cmd/mount.md", "[a](#in-another-part-of-the-help)"),
        ("templates/app/README.md", "[a](src/made-later.js)"),
    ]);
    assert_eq!(reported(&repo, "", "file"), ["crates/shop/README.md"]);
    repo.sh("ln -s crates/shop/README.md README.md");
    assert_eq!(reported(&repo, "", "file"), [""; 0]);
}

#[test]
fn the_badges_of_contributors_are_not_links() {
    let page = "<!-- ALL-CONTRIBUTORS-LIST:START -->\n<a href=\"#ideas-ann\">x</a>\n\
        <!-- ALL-CONTRIBUTORS-LIST:END -->\n";
    assert_links(&project(&[("a.md", page)]), "a.md", "", "#gone");
}

#[test]
fn double_brackets_are_links_only_where_they_are_in_use() {
    let repo = project(&[
        ("notes/guide.md", GUIDE),
        (
            "notes/a.md",
            "[[Guide]] [[guide#Setting up|how]] [[guide#Install]] [[gone]]",
        ),
        ("README.md", "Add a [[bin]] table."),
    ]);
    assert_eq!(reported(&repo, "", "reference"), ["guide#Install", "gone"]);
}

#[test]
fn a_link_to_a_moved_file_keeps_its_style() {
    let links = format!(
        "[a](./guide.md#setting-up)\n[b](../guide/)\n[c](/docs/guide.md)\n\
        [d]({OWN}/blob/main/docs/guide.md?plain=1)\n"
    );
    let repo = project(&[
        ("mkdocs.yml", ""),
        ("docs/guide.md", GUIDE),
        ("docs/cart.md", &links),
    ]);
    repo.sh("mkdir docs/use; git mv docs/guide.md 'docs/use/first steps.md'");
    repo.commit();
    let wanted = [
        "./use/first%20steps.md#setting-up",
        "../use/first%20steps/",
        "/docs/use/first%20steps.md",
        &format!("{OWN}/blob/main/docs/use/first%20steps.md?plain=1"),
    ];
    assert_eq!(reported(&repo, "", "replacement"), wanted);
}

#[test]
fn a_retitled_heading_is_followed_and_a_replaced_one_is_not() {
    let links = "[a](a.md#setting-up)\n[b](b.md#setting-up)\n";
    let repo = project(&[("README.md", links), ("a.md", GUIDE), ("b.md", GUIDE)]);
    repo.edit("a.md", "Setting up", "Install it");
    repo.write("b.md", "# Guide\n\n## Prices\n\nNothing is free.\n");
    repo.commit();
    assert_eq!(reported(&repo, "", "replacement"), ["a.md#install-it", ""]);
}
