//! `sot detect-propose --interactive`: shows each candidate, and acts on the key that is pressed.

mod terminal;

use self::terminal::{Key, Terminal};
use super::global::Global;
use super::output::Output;
use crate::core::check::{Check, Group};
use crate::core::error::Result;
use crate::core::finding::FindingKind;
use crate::core::verdict::{Coverage, Verdict};
use crate::core::wording::{count, some_of};
use crate::gate;
use crate::output::human;
use crate::output::proposals::{self as report, interview as screen};
use crate::propose::interview::{Decision, Interview};
use crate::propose::{Judgement, Options};
use crate::registry::Kind;
use crate::repo::project::Project;

/// Whether a key is meant for one candidate, or for those like it too.
#[derive(Clone, Copy, PartialEq)]
enum Reach {
    One,
    Family,
}

struct Session<'p> {
    interview: Interview<'p>,
    terminal: Terminal,
}

pub(super) fn run(global: &Global, options: &Options) -> Result<Output> {
    let terminal = Terminal::open(global.json)?;
    let project = global.project()?;
    let interview = Interview::open(&project, options)?;
    let proposals = &interview.proposals;
    terminal.show(&human::findings(proposals.invalid_descriptors()))?;
    terminal.show(&(report::warnings(proposals) + &report::remarks(proposals)))?;
    if interview.items.is_empty() {
        return Ok(Output::text(
            "No new candidates, so there is nothing to ask.\n".into(),
        ));
    }
    terminal.show(&screen::introduction(&interview))?;

    let mut session = Session {
        interview,
        terminal,
    };
    session.ask_all()?;
    let mut interview = session.interview;
    let mut text = String::from("\n");
    let mut has_failed = false;
    if interview.has_result() {
        // The registry may have changed since a patch was saved.
        interview.save()?;
        let verdict = verify(&project, &interview)?;
        has_failed = verdict.failed();
        text += &(human::verdict(&verdict) + "\n");
    }
    Ok(Output::text(
        text + &screen::conclusion(&interview, has_failed),
    ))
}

/// The gate's verdict on the registry as it would be.
fn verify(project: &Project, interview: &Interview<'_>) -> Result<Verdict> {
    let mut options = gate::Options::default();
    options.registry.proposal = Some(interview.proposal()?);
    let mut verdict = gate::verify(project, Group::Registry, &options)?;
    // Nothing can be confirmed before it is adopted, and the commands that follow do both.
    verdict
        .findings
        .retain(|finding| finding.kind != Some(FindingKind::SkippedNoBaseline));
    verdict.checks.insert(Check::K1, Coverage::NotExercised);
    let accepted = interview.accepted_ids();
    verdict
        .advice
        .retain(|advice| accepted.contains(&advice.subject));
    Ok(verdict)
}

impl Session<'_> {
    fn ask_all(&mut self) -> Result<()> {
        while let Some(position) = self.interview.next() {
            self.terminal
                .show(&screen::card(&self.interview, position))?;
            match self.terminal.key("kodisxbASX")? {
                Key::Enter => self.accept(position, Reach::One)?,
                Key::Letter('A') => self.accept(position, Reach::Family)?,
                Key::Letter('s') => self.skip(position, Reach::One)?,
                Key::Letter('S') => self.skip(position, Reach::Family)?,
                Key::Letter('x') => self.dismiss(position, Reach::One)?,
                Key::Letter('X') => self.dismiss(position, Reach::Family)?,
                Key::Letter('k') => self.edit(position, Judgement::Kind)?,
                Key::Letter('o') => self.edit(position, Judgement::Owner)?,
                Key::Letter('d') => self.edit(position, Judgement::Description)?,
                Key::Letter('i') => self.rename(position)?,
                Key::Letter('b') => self.interview.go_back()?,
                Key::Letter(_) | Key::Quit => break,
            }
        }
        Ok(())
    }

    /// Asks first for whatever nobody has written. Like ones that lack something come up later.
    fn accept(&mut self, position: usize, reach: Reach) -> Result<()> {
        for judgement in Judgement::ALL {
            if self.lacks(position, judgement) {
                self.edit(position, judgement)?;
            }
            if self.lacks(position, judgement) {
                return Ok(());
            }
        }
        let mut positions = self.reached(position, reach);
        positions.retain(|&own| self.interview.items[own].entry.blanks().next().is_none());
        if self.is_meant(&positions, "Accept")? {
            self.decide(&positions, &Decision::Accepted)?;
        }
        Ok(())
    }

    fn skip(&mut self, position: usize, reach: Reach) -> Result<()> {
        self.decide(&self.reached(position, reach), &Decision::Skipped)
    }

    fn dismiss(&mut self, position: usize, reach: Reach) -> Result<()> {
        let positions = self.reached(position, reach);
        if !self.is_meant(&positions, "Dismiss")? {
            return Ok(());
        }
        match self
            .terminal
            .text("Why does it need no entry?", Vec::new())?
        {
            Some(reason) => self.decide(&positions, &Decision::Dismissed(reason)),
            None => Ok(()),
        }
    }

    fn edit(&mut self, position: usize, judgement: Judgement) -> Result<()> {
        let entry = &self.interview.items[position].entry;
        let present = entry.answer(judgement).unwrap_or_default();
        let mut offers: Vec<String> = entry
            .offers(judgement)
            .iter()
            .map(|own| own.text.clone())
            .collect();
        let answer = match judgement {
            Judgement::Kind => {
                let kinds = Kind::ALL.iter().map(|kind| kind.as_str()).collect();
                self.terminal.choice("Kind:", kinds, present)?
            }
            // An owner is more often replaced than corrected, so its line starts empty.
            Judgement::Owner => {
                let mut others = self.interview.known_owners();
                others.retain(|owner| !offers.contains(owner));
                offers.extend(others);
                self.terminal.text("Owner:", offers)?
            }
            Judgement::Description => self.terminal.text("Description:", offers)?,
        };
        let Some(answer) = answer.filter(|answer| answer != present) else {
            return Ok(());
        };
        let mut positions = self.interview.sharing(position, judgement);
        if !positions.is_empty() {
            let ids = positions
                .iter()
                .map(|&own| &self.interview.items[own].entry.id);
            let question = format!("The same for {}?", some_of(ids, 4));
            if !self.terminal.agrees(&question)? {
                positions.clear();
            }
        }
        positions.push(position);
        self.interview.answer(&positions, judgement, &answer)
    }

    fn rename(&mut self, position: usize) -> Result<()> {
        let present = self.interview.items[position].entry.id.clone();
        match self.terminal.text("Id:", vec![present])? {
            Some(id) if self.interview.is_taken(position, &id) => self
                .terminal
                .show(&human::warning(&format!("another entry is called `{id}`"))),
            Some(id) => self.interview.rename(position, id),
            None => Ok(()),
        }
    }

    fn lacks(&self, position: usize, judgement: Judgement) -> bool {
        self.interview.items[position]
            .entry
            .answer(judgement)
            .is_none()
    }

    fn reached(&self, position: usize, reach: Reach) -> Vec<usize> {
        let mut positions = vec![position];
        if reach == Reach::Family {
            positions.extend(self.interview.like(position));
        }
        positions
    }

    /// A person decides every entry, so several are shown before one key settles them.
    fn is_meant(&self, positions: &[usize], verb: &str) -> Result<bool> {
        if positions.len() == 1 {
            return Ok(true);
        }
        self.terminal
            .show(&screen::overview(&self.interview, positions))?;
        self.terminal.agrees(&format!(
            "{verb} these {}?",
            count(positions.len(), "candidate")
        ))
    }

    fn decide(&mut self, positions: &[usize], decision: &Decision) -> Result<()> {
        self.interview.decide(positions, decision)?;
        self.terminal
            .show(&screen::decided(&self.interview, positions, decision))
    }
}
