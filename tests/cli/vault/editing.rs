//! The commands that change a vault, and the index and log that they keep.

use super::*;

#[test]
fn a_stale_index_is_a_warning() {
    let repo = stamped();
    repo.ok("vault stamp wiki/pump.md");
    let index = repo.read("index.md");
    for (text, wanted) in [
        (index.clone(), ""),
        ("# Index\n\n- [Pump](wiki/pump.md)\n".into(), ""),
        ("# Index\n".into(), "index-stale"),
        (format!("{index}\n- [Gone](wiki/gone.md)\n"), "index-stale"),
        (index.replace("Current", "Outdated"), "index-stale"),
        (index.replace("content:", "git:"), "index-stale"),
    ] {
        assert_eq!(found(repo.write("index.md", &text), ""), wanted, "{text}");
    }
}

#[test]
fn init_stamp_and_archive_keep_the_page_index_and_log_together() {
    let repo = Repo::new();
    repo.write("kb/log.md", "# Ours\n").ok("vault init kb");
    assert_eq!(repo.read("kb/log.md"), "# Ours\n");
    assert_eq!(repo.json("vault init kb")["created"], serde_json::json!([]));

    repo.write("kb/raw/trial.md", TRIAL)
        .write("pump.rs", "fn run() {}\n");
    repo.write(
        "kb/wiki/pump.md",
        page("> Monitored: pump.rs", "It ran for 75 minutes CITE.").replace('\n', "\r\n"),
    );
    let stamp = repo.json("vault stamp kb/wiki/pump.md");
    let files =
        || ["wiki/pump.md", "index.md", "log.md"].map(|name| repo.read(&format!("kb/{name}")));
    let first = files();
    for text in &first {
        assert_has(text, stamp["pages"][0]["fingerprint"].as_str().unwrap());
    }
    assert!(!first[0].replace("\r\n", "").contains('\n'));
    repo.assert_passes("docs --strict");
    assert_has(repo.ok("vault stamp kb/wiki/pump.md"), "unchanged");
    assert_eq!(files(), first);

    repo.sh("rm pump.rs");
    repo.ok("vault archive kb/wiki/pump.md --status Disputed --reason 'a second trial disagrees'");
    assert!(!repo.root.join("kb/wiki/pump.md").exists());
    assert_has(
        repo.read("kb/archive/pump.md"),
        "> Status: Disputed\r\n> Reason: a second trial disagrees\r\n",
    );
    assert_has(repo.read("kb/index.md"), "archive/pump.md");
    assert_has(
        repo.read("kb/log.md").strip_prefix(&first[2]).unwrap(),
        "a second trial disagrees",
    );
    repo.assert_passes("docs --strict");
}

#[test]
fn a_refused_change_writes_nothing() {
    let repo = stamped();
    repo.write("wiki/doubt.md", page("> Status: Disputed", ""))
        .write("wiki/a.md", "# A\n");
    repo.write("archive/pump.md", "# Older\n")
        .commit()
        .edit("src/pump.rs", "58", "60");
    for (command, wanted) in [
        ("stamp --git wiki/pump.md", "not committed"),
        ("stamp wiki/a.md wiki/doubt.md", "disputed"),
        ("stamp raw/trial.md", "not a page"),
        ("archive wiki/pump.md", "exists"),
    ] {
        assert_has(repo.refused(&format!("vault {command}")), wanted);
        assert_eq!(
            repo.sh("git status --porcelain"),
            " M src/pump.rs\n",
            "{command}"
        );
    }
}

#[test]
fn a_stamp_keeps_the_writers_status_and_tells_of_an_edited_source() {
    let repo = stamped();
    repo.edit(PAGE, "Current", "Draft (do not publish)")
        .edit(SOURCE, "4,350", "9,999");
    assert_has(repo.sot("vault stamp wiki/pump.md").err, "was edited");
    assert_has(repo.read(PAGE), "Draft (do not publish)");
    assert_has(repo.read("log.md"), "edited source");
}

#[test]
fn an_index_of_wikilinks_is_read_and_kept() {
    let repo = stamped();
    repo.write("raw/pump.md", "A source with the page's name.\n");
    for (text, wanted) in [
        ("- [[valve]]\n- [[pump]]\n", "index-stale"),
        ("%% - [[pump]] %%\n", "index-stale"),
        (
            "|Page|Status|\n|-|-|\n|[[pump\\|P]]|Disputed|",
            "index-stale",
        ),
        ("- [[Pump|The pump]], see [[unwritten]]\n", ""),
    ] {
        repo.write("wiki/index.md", text);
        assert_eq!(found(&repo, ""), wanted, "{text}");
    }
    let index = repo.read("wiki/index.md");
    repo.write("wiki/valve.md", "# Valve\n")
        .ok("vault stamp wiki/pump.md wiki/valve.md");
    assert_has(repo.read("wiki/index.md"), &(index + "- [Valve](valve.md)"));
    assert!(!repo.root.join("index.md").exists());
    assert_eq!(found(&repo, ""), "");
}

#[test]
#[cfg_attr(windows, ignore = "makes symbolic links")]
fn an_index_that_cannot_be_read_is_a_finding() {
    let repo = stamped();
    repo.sh("ln -s nowhere.md index.md");
    assert_eq!(found(&repo, ""), "!doc-unreadable");
}

#[test]
fn an_interrupted_archive_is_finished_by_running_it_again() {
    for index in ["| Page | Status |\n|-|-|\n", "- [[pump]]\n"] {
        for unwritten in ["wiki index.md log.md", "wiki log.md", "wiki"] {
            let repo = stamped();
            repo.write("index.md", index)
                .write("log.md", "# Log\n")
                .ok("vault stamp wiki/pump.md");
            repo.commit().ok("vault archive wiki/pump.md");
            let finished = repo.sh("cat index.md log.md");
            repo.sh(&format!("git checkout -q {unwritten}"));
            repo.ok("vault archive wiki/pump.md");
            assert_eq!(repo.sh("cat index.md log.md"), finished, "{unwritten}");
        }
    }
}

#[test]
#[cfg_attr(windows, ignore = "makes symbolic links")]
fn an_ignored_log_is_kept_but_an_ignored_link_is_no_source() {
    let repo = stamped();
    repo.write(".gitignore", "log.md\nlatest.md\n")
        .write("log.md", "# Mine\n")
        .edit(PAGE, "raw/trial.md", "raw/latest.md")
        .sh("ln -s trial.md raw/latest.md");
    repo.ok("vault stamp wiki/pump.md");
    assert_has(repo.read("log.md"), "# Mine\n2");
    assert_eq!(found(&repo, ""), "!source-missing");
}

#[test]
fn pages_changed_together_leave_the_index_and_log_as_they_would_one_by_one() {
    let pages = ["wiki/a.md", "wiki/b.md", "wiki/new/c.md", "wiki/new/d.md"];
    for index in [
        "| Page | Status | Also |\n|---|---|---|\n| [A](wiki/a.md) | Draft | [B](wiki/b.md) |\n",
        "# Index\r\n\r\n- [A](wiki/a.md) (Updated: 2020-01-01)\r\n",
    ] {
        let [together, singly] = [pages.len(), 1].map(|at_once| {
            let repo = Repo::new().with("SOT_NOW", "2027-01-01T00:00:00Z");
            repo.write(SOURCE, TRIAL).write("index.md", index);
            for path in pages {
                repo.write(path, page("> Monitored: raw/", "It runs."));
            }
            for command in ["stamp", "archive --reason old"] {
                for some in pages.chunks(at_once) {
                    repo.ok(&format!("vault {command} {}", some.join(" ")));
                }
            }
            [repo.read("index.md"), repo.read("log.md")]
        });
        assert_eq!(together, singly);
    }
}
