//! Single keys and short prompts, on standard error.

use std::io::{self, IsTerminal, Write};
use std::time::Duration;
use std::{process, thread};

use crossterm::event::{self, Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers};
use crossterm::terminal::{disable_raw_mode, enable_raw_mode};
use inquire::{InquireError, Select, Text};

use crate::cli::output::FAILURE;
use crate::core::error::{Error, ErrorCode, Result};
use crate::core::text::printable;

pub(super) enum Key {
    Enter,
    Letter(char),
    Quit,
}

/// Proof that there is a person to ask.
pub(super) struct Terminal(());

impl Terminal {
    pub fn open(wants_json: bool) -> Result<Self> {
        if !wants_json && io::stdin().is_terminal() && io::stderr().is_terminal() {
            thread::spawn(exit_on_hang_up);
            return Ok(Self(()));
        }
        let message = match wants_json {
            true => "--interactive asks on a terminal, and cannot answer in JSON",
            false => "--interactive needs a terminal to ask on",
        };
        Err(Error::new(
            ErrorCode::NoTerminal,
            message,
            "copy what is already written with `sot detect-propose --from \
             backstage,codeowners,manifest` and `--write-proposal`, or `--patch` if there is a \
             registry",
        ))
    }

    pub fn show(&self, text: &str) -> Result<()> {
        anstream::stderr()
            .write_all(text.as_bytes())
            .map_err(cannot_ask)
    }

    /// Waits for Enter, one of `letters`, or a way to quit. Other keys do nothing.
    pub fn key(&self, letters: &str) -> Result<Key> {
        enable_raw_mode().map_err(cannot_ask)?;
        let key = wait_for(letters);
        disable_raw_mode().and(key).map_err(cannot_ask)
    }

    /// Enter is no yes: it is the key that was pressed for every candidate before.
    pub fn agrees(&self, question: &str) -> Result<bool> {
        self.show(&format!("  {} [y/N] ", printable(question)))?;
        let is_yes = matches!(self.key("yYnN")?, Key::Letter('y' | 'Y'));
        self.show(if is_yes { "yes\n" } else { "no\n" })?;
        Ok(is_yes)
    }

    /// A line of text, for which `offers` complete what is typed. `None` if it was left empty.
    pub fn text(&self, question: &str, offers: Vec<String>) -> Result<Option<String>> {
        let help = match offers.is_empty() {
            true => "Esc cancels",
            false => "type, or pick with the arrows; Tab takes one to edit; Esc cancels",
        };
        let matching = move |typed: &str| {
            let typed = typed.to_lowercase();
            let matching = offers
                .iter()
                .filter(|offer| offer.to_lowercase().contains(&typed));
            Ok(matching
                .map(|offer| printable(offer).into_owned())
                .collect())
        };
        let prompt = Text::new(question)
            .with_autocomplete(matching)
            .with_help_message(help);
        let answer = unless_cancelled(prompt.prompt())?;
        Ok(answer
            .map(|text| text.trim().to_owned())
            .filter(|text| !text.is_empty()))
    }

    pub fn choice(
        &self,
        question: &str,
        choices: Vec<&str>,
        present: &str,
    ) -> Result<Option<String>> {
        let start = choices.iter().position(|choice| *choice == present);
        let all = choices.len();
        let prompt = Select::new(question, choices)
            .with_page_size(all)
            .with_starting_cursor(start.unwrap_or(0))
            .with_scorer(&|typed, _, choice, _| choice.starts_with(typed).then_some(0))
            .with_help_message("type its first letters, or pick with the arrows; Esc cancels");
        Ok(unless_cancelled(prompt.prompt())?.map(Into::into))
    }
}

/// Under `nohup` no signal says that the terminal has gone, and `crossterm` would read it for ever.
/// Every answer is saved by then.
fn exit_on_hang_up() {
    while io::stdin().is_terminal() {
        thread::sleep(Duration::from_millis(250));
    }
    process::exit(FAILURE.into());
}

fn wait_for(letters: &str) -> io::Result<Key> {
    loop {
        if let Event::Key(pressed) = event::read()?
            && let Some(key) = meaning_of(pressed, letters)
        {
            return Ok(key);
        }
    }
}

fn meaning_of(pressed: KeyEvent, letters: &str) -> Option<Key> {
    let with_control = pressed.modifiers.contains(KeyModifiers::CONTROL);
    match pressed.code {
        // Windows also tells of a key's release.
        _ if pressed.kind == KeyEventKind::Release => None,
        KeyCode::Enter => Some(Key::Enter),
        // An Enter that was typed ahead has become a line feed, which is Control-J.
        KeyCode::Char('j') if with_control => Some(Key::Enter),
        KeyCode::Char('c' | 'd') if with_control => Some(Key::Quit),
        KeyCode::Char('q') => Some(Key::Quit),
        KeyCode::Char(letter) if !with_control && letters.contains(letter) => {
            Some(Key::Letter(letter))
        }
        _ => None,
    }
}

fn unless_cancelled<T>(answer: Result<T, InquireError>) -> Result<Option<T>> {
    match answer {
        Ok(answer) => Ok(Some(answer)),
        Err(InquireError::OperationCanceled | InquireError::OperationInterrupted) => Ok(None),
        Err(cause) => Err(cannot_ask(cause)),
    }
}

fn cannot_ask(cause: impl std::fmt::Display) -> Error {
    Error::new(
        ErrorCode::NoTerminal,
        format!("cannot ask on the terminal: {cause}"),
        "every answer so far is saved; run the same command to go on",
    )
}
