//! An interview's file in `.sot/`, and the answers behind it, which are in the state folder.
//!
//! The file is written afresh after every answer. So it is written only while it is exactly as the
//! interview left it: anything else may be a person's work.

use serde::{Deserialize, Serialize};

use super::Item;
use crate::core::error::{Error, ErrorCode, Result};
use crate::core::hash::Hash;
use crate::core::path::RepoPath;
use crate::propose::import::Spelling;
use crate::repo::project::Project;
use crate::repo::write::{DRAFT, Destination, Durability, PATCH, Writer};

const STATE_FILE: &str = "interview";

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Answers {
    pub items: Vec<Item>,
    pub spellings: Vec<Spelling>,
    /// What the file holds. It is written second, so after a crash it may hold the one before.
    file_hashes: Vec<Hash>,
}

pub(super) struct Saved<'p> {
    project: &'p Project,
    name: &'static str,
    destination: Destination<'static>,
    /// `None` while there is no file.
    file_hash: Option<Hash>,
}

impl<'p> Saved<'p> {
    /// Deleting the file, or adopting it, starts afresh. So does `force`.
    pub fn open(project: &'p Project, has_registry: bool, force: bool) -> Result<(Self, Answers)> {
        let (name, destination) = match has_registry {
            true => (PATCH, Destination::Patch),
            false => (DRAFT, Destination::Draft),
        };
        let mut saved = Self {
            project,
            name,
            destination,
            file_hash: None,
        };
        saved.file_hash = saved.hash_on_disk(&Writer::lock(project)?)?;
        let Some(hash) = saved.file_hash.filter(|_| !force) else {
            return Ok((saved, Answers::default()));
        };
        let answers: Option<Answers> = project.state.load(STATE_FILE).intact();
        match answers.filter(|answers| answers.file_hashes.contains(&hash)) {
            Some(answers) => Ok((saved, answers)),
            None => Err(Error::new(
                ErrorCode::DraftExists,
                format!("{name} is not as an interview left it, and was kept"),
                "adopt it and run this again for the rest, or replace it with --force",
            )),
        }
    }

    pub fn write(&mut self, content: &[u8], items: &[Item], spellings: &[Spelling]) -> Result<()> {
        let writer = Writer::lock(self.project)?;
        if self
            .hash_on_disk(&writer)?
            .is_some_and(|found| Some(found) != self.file_hash)
        {
            return Err(Error::new(
                ErrorCode::DraftExists,
                format!(
                    "something else has changed {}, so the last answer was not saved",
                    self.name
                ),
                "adopt it and run this again for the rest",
            ));
        }
        let hash = Hash::of(content);
        let answers = Answers {
            items: items.to_vec(),
            spellings: spellings.to_vec(),
            file_hashes: self.file_hash.into_iter().chain([hash]).collect(),
        };
        self.project
            .state
            .store(STATE_FILE, &answers, Durability::Synced)?;
        writer.write(self.destination, content)?;
        self.file_hash = Some(hash);
        Ok(())
    }

    fn hash_on_disk(&self, writer: &Writer<'_>) -> Result<Option<Hash>> {
        if !writer.exists(self.destination)? {
            return Ok(None);
        }
        let bytes = self.project.read(&RepoPath::known(self.name));
        let bytes = bytes.map_err(|cause| Error::io(format_args!("read {}", self.name), cause))?;
        Ok(Some(Hash::of(bytes)))
    }
}
