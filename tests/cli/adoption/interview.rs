//! `detect-propose --interactive`, on a pseudo-terminal.

use std::io::{Read, Write};
use std::process::{Child, ChildStdin};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use super::{DRAFT, adopt, packages};
use crate::support::{REGISTRY, Repo, assert_has, entry, registry_1_2};

/// Only a run that hangs waits this long.
const PATIENCE: Duration = Duration::from_secs(60);
pub const CARD_END: &str = "quit";

/// A person at a terminal, who reads a question before answering it.
pub struct Person {
    child: Child,
    keyboard: ChildStdin,
    screen: Receiver<Vec<u8>>,
    unread: Vec<u8>,
}

impl Person {
    pub fn runs(repo: &Repo, flags: &str) -> Self {
        Self::runs_after(repo, ":", flags)
    }

    /// `setup` is a line for the shell.
    pub fn runs_after(repo: &Repo, setup: &str, flags: &str) -> Self {
        let command =
            format!("stty cols 120 rows 40; {setup}; sot detect-propose --interactive {flags}");
        let mut script = repo.command("script");
        script
            .args(["-qec", &command, "/dev/null"])
            .env("NO_COLOR", "1");
        let mut child = script.spawn().unwrap();
        let mut output = child.stdout.take().unwrap();
        let (sender, screen) = mpsc::channel();
        std::thread::spawn(move || {
            let mut chunk = [0; 4096];
            while let Ok(length @ 1..) = output.read(&mut chunk) {
                let _ = sender.send(chunk[..length].to_vec());
            }
        });
        Self {
            keyboard: child.stdin.take().unwrap(),
            child,
            screen,
            unread: Vec::new(),
        }
    }

    /// What the screen shows up to these words.
    #[track_caller]
    pub fn reads(&mut self, words: &str) -> String {
        loop {
            let found = memchr::memmem::find(&self.unread, words.as_bytes());
            if let Some(start) = found {
                let read: Vec<u8> = self.unread.drain(..start + words.len()).collect();
                return String::from_utf8_lossy(&read).into_owned();
            }
            match self.screen.recv_timeout(PATIENCE) {
                Ok(chunk) => self.unread.extend(chunk),
                Err(_) => panic!(
                    "no `{words}` in:\n{}",
                    String::from_utf8_lossy(&self.unread)
                ),
            }
        }
    }

    #[track_caller]
    pub fn answers(&mut self, question: &str, keys: &str) -> String {
        let shown = self.reads(question);
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        shown
    }

    /// The rest of what is shown.
    pub fn leaves(mut self) -> String {
        while let Ok(chunk) = self.screen.recv_timeout(PATIENCE) {
            self.unread.extend(chunk);
        }
        self.child.wait().unwrap();
        String::from_utf8_lossy(&self.unread).replace('\r', "")
    }
}

impl Drop for Person {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// Runs the commands with which an interview ends.
fn follow_advice(repo: &Repo, ending: &str) {
    repo.sh(ending.split_once("To adopt it:").unwrap().1);
}

#[test]
fn without_a_terminal_it_names_the_way_that_needs_none() {
    let repo = packages();
    assert_has(repo.refused("detect-propose --interactive"), "--from");
    assert_eq!(
        repo.json("detect-propose --interactive")["error"],
        "no_terminal"
    );
    assert!(!repo.root.join(".sot").exists());
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Linux's `script`")]
fn a_few_keys_lead_from_nothing_to_a_passing_gate() {
    let repo = packages();
    let mut person = Person::runs(&repo, "");
    let card = person.answers(CARD_END, "\r");
    for evidence in [
        "libs/prices/",
        "2 files",
        "@shop/money  CODEOWNERS",
        "basket costs",
    ] {
        assert_has(&card, evidence);
    }
    person.answers(CARD_END, "x");
    person.answers("Why does it need no entry?", "Only a toy: \"wip\"\r");
    person.answers(CARD_END, "k");
    person.answers("Kind:", "app\r");
    person.answers(CARD_END, "i");
    person.answers("Id:", "prices\r");
    assert_has(person.answers(CARD_END, "i"), "another entry is called");
    person.answers("Id:", "checkout\r");
    person.answers(CARD_END, "\r");
    let ending = person.leaves();
    assert_has(&ending, "PASS");
    assert_has(&ending, "2 accepted, 1 dismissed, 0 left open");
    assert!(!repo.root.join(REGISTRY).exists());

    follow_advice(&repo, &ending);
    repo.assert_passes("--strict");
    let checkout = repo.ok("consult get checkout");
    for value in ["application", "active", "prices"] {
        assert_has(&checkout, value);
    }
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Linux's `script`")]
fn one_answer_serves_the_like_candidates() {
    let repo = packages();
    repo.sh("git rm -q CODEOWNERS");
    let mut person = Person::runs(&repo, "");
    person.answers(CARD_END, "A");
    person.answers("Owner:", "@shop/all\r");
    person.answers("The same for till?", "y");
    // Nobody describes `scales`, so it is not among those that one key accepts.
    let overview = person.answers("Accept these 2 candidates?", "y");
    assert_has(overview, "Rings up");
    person.answers(CARD_END, "\r");
    person.answers("Description:", "Weighs loose goods.\r");
    assert_has(person.leaves(), "3 accepted");
    adopt(&repo);
    assert_eq!(repo.ok("consult who till").trim(), "@shop/all");
    assert_eq!(repo.ok("consult who scales").trim(), "deli@shop.example");
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Linux's `script`")]
fn a_run_that_is_cut_off_goes_on_where_it_stopped() {
    let repo = packages();
    let mut person = Person::runs(&repo, "");
    person.answers(CARD_END, "d");
    person.answers("Description:", "Knows every price.\r");
    person.answers(CARD_END, "\r");
    person.answers(CARD_END, "s");
    person.reads(CARD_END);
    drop(person);
    assert_has(repo.read(DRAFT), "Knows every price.");

    let mut person = Person::runs(&repo, "");
    let card = person.answers(CARD_END, "\r");
    assert_has(&card, "1 decided, 2 candidates left");
    assert_has(&card, "libs/till/");
    assert_has(person.answers(CARD_END, "b"), "libs/scales/");
    assert_has(person.answers(CARD_END, "q"), "libs/till/");
    assert_has(person.leaves(), "1 accepted, 0 dismissed, 2 left open");
    assert_has(repo.read(DRAFT), "Knows every price.");
    assert!(!repo.read(DRAFT).contains("id: till"));
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Linux's `script`")]
fn a_draft_that_a_person_edited_is_kept() {
    let repo = packages();
    let mut person = Person::runs(&repo, "");
    person.answers(CARD_END, "\r");
    person.reads(CARD_END);
    repo.edit(DRAFT, "basket", "trolley");
    person.answers("", "s");
    assert_has(person.leaves(), "something else has changed");
    assert_has(Person::runs(&repo, "").leaves(), "--force");
    assert_has(repo.read(DRAFT), "trolley");

    let mut person = Person::runs(&repo, "--force");
    assert_has(person.answers(CARD_END, "q"), "3 candidates to decide on");
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Linux's `script`")]
fn with_a_registry_it_writes_a_patch_from_any_folder() {
    let repo = packages();
    let prices = entry("prices", "libs/prices/", "owner: '@shop/money'");
    let before =
        registry_1_2(&[prices]).replace("severity: {C1: off}", "# ours\nexpected_count: 1");
    repo.write(REGISTRY, &before)
        .ok("confirm --all --note first");
    let below = repo.at("libs");
    let mut person = Person::runs(&below, "");
    person.answers(CARD_END, "x");
    person.answers("Why", "A toy\r");
    person.answers(CARD_END, "\r");
    let ending = person.leaves();
    assert_has(&ending, "PASS");
    assert_eq!(repo.read(REGISTRY), before);

    follow_advice(&below, &ending);
    repo.assert_passes("--strict");
    assert_has(repo.read(REGISTRY), "# ours");
    assert_has(Person::runs(&repo, "").leaves(), "nothing to ask");
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs Linux's `script`")]
fn a_resumed_run_asks_about_the_project_as_it_is_now() {
    let repo = packages();
    let mut person = Person::runs(&repo, "");
    person.answers(CARD_END, "\r");
    person.answers(CARD_END, "q");
    person.leaves();
    repo.sh("git rm -rq libs/scales");
    repo.edit("CODEOWNERS", "@shop/floor", "@shop/front");
    let card = Person::runs(&repo, "").answers(CARD_END, "q");
    assert_has(&card, "2 of 2");
    assert_has(&card, "@shop/front");
}
