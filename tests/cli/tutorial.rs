//! The tutorial, replayed: its commands must print what the page shows.
//!
//! Each `sh` block is a step. The `text` block after it is all that it prints, on standard output
//! and standard error together. A step with no such block must print nothing.

use crate::support::Repo;

const PAGE: &str = include_str!("../../docs/tutorial.md");
/// The day that the page shows.
const NOW: &str = "2026-03-02T09:00:00Z";
const END_OF_STEP: &str = "=== end of step ===";

struct Step {
    commands: String,
    shown: String,
}

fn steps() -> Vec<Step> {
    let mut steps: Vec<Step> = Vec::new();
    let mut lines = PAGE.lines();
    while let Some(line) = lines.next() {
        let Some(language) = line.strip_prefix("```") else {
            continue;
        };
        let body: Vec<&str> = lines.by_ref().take_while(|line| *line != "```").collect();
        match language {
            "sh" => steps.push(Step {
                commands: body.join("\n"),
                shown: String::new(),
            }),
            "text" => steps.last_mut().unwrap().shown = body.join("\n"),
            other => panic!("a block marked `{other}` would not be checked"),
        }
    }
    steps
}

/// The text without its commit ids, or the spaces that end its lines, which editors remove.
fn comparable(text: &str) -> String {
    let mut lines = Vec::new();
    for line in text.lines() {
        let words: Vec<&str> = line.trim_end().split(' ').map(hide_commit_id).collect();
        lines.push(words.join(" "));
    }
    lines.join("\n")
}

fn hide_commit_id(word: &str) -> &str {
    let is_commit_id = word.len() == 10 && word.bytes().all(|byte| byte.is_ascii_hexdigit());
    if is_commit_id { "COMMIT" } else { word }
}

#[test]
fn each_step_prints_what_the_page_shows() {
    let steps = steps();
    assert!(!steps.is_empty(), "the page has no `sh` block");

    // One shell runs them all, as the reader's does, so that `cd` and variables carry over.
    let mut script = String::new();
    for step in &steps {
        script += &format!("{}\nprintf %s '{END_OF_STEP}'\n", step.commands);
    }
    let repo = Repo::new()
        .with("SOT_NOW", NOW)
        .with("GIT_AUTHOR_DATE", NOW)
        .with("GIT_COMMITTER_DATE", NOW)
        .with("GIT_AUTHOR_NAME", "You")
        .with("GIT_AUTHOR_EMAIL", "you@example.com");
    repo.write("tutorial.sh", script);
    let output = repo.sh("sh -e tutorial.sh 2>&1");

    let printed: Vec<&str> = output.split_terminator(END_OF_STEP).collect();
    assert_eq!(printed.len(), steps.len(), "{output}");
    for (step, printed) in steps.iter().zip(printed) {
        assert!(
            comparable(printed) == comparable(&step.shown),
            "these commands:\n{}\n\nprinted:\n{printed}\nbut the page shows:\n{}",
            step.commands,
            step.shown
        );
    }
}
