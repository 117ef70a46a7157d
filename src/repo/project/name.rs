//! What a project is called, in reports and in a search index that several checkouts share.

use super::Project;
use super::remote::remote_address;
use crate::core::text;
use crate::repo::{disk, env};

const NAME_FILE: &str = ".ai-memory-project";
const MAX_NAME_FILE_BYTES: u64 = 1 << 16;
const MAX_SLUG_CHARACTERS: usize = 50;

impl Project {
    /// Its shared name, or else its folder's, as one slug or as `owner/rest`.
    pub fn id(&self) -> String {
        let name = self.shared_name().unwrap_or_else(|| {
            let folder = self.root.file_name().unwrap_or_default();
            folder.to_string_lossy().into_owned()
        });
        match name.split_once('/') {
            Some((owner, rest)) => format!("{}/{}", slug(owner), slug(rest)),
            None => slug(&name),
        }
    }

    /// A name for the project that is the same on every machine, where the project offers one.
    pub fn shared_name(&self) -> Option<String> {
        env::setting("PROJECT_ID")
            .or_else(|| env::variable("AI_MEMORY_PROJECT_ID"))
            .or_else(|| self.name_in_file())
            .or_else(|| self.name_of_remote())
    }

    fn name_in_file(&self) -> Option<String> {
        let bytes = self
            .root
            .ancestors()
            .take_while(|folder| folder.starts_with(self.repository_root()))
            .find_map(|folder| disk::read(&folder.join(NAME_FILE), MAX_NAME_FILE_BYTES).ok())?;
        text::decode(&bytes)
            .lines()
            .map(str::trim)
            .find(|line| !line.is_empty() && !line.starts_with('#'))
            .map(str::to_owned)
    }

    fn name_of_remote(&self) -> Option<String> {
        let git = self.git.as_ref()?;
        let url = git.config("remote.origin.url")?;
        let (_, path) = remote_address(&url)?;
        if git.prefix.is_root() {
            return Some(path.to_owned());
        }
        Some(format!("{path}/{}", git.prefix))
    }
}

fn slug(name: &str) -> String {
    let name = name.to_lowercase();
    let words: Vec<&str> = name
        .split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    if words.is_empty() {
        return "unnamed-project".into();
    }
    words.join("-").chars().take(MAX_SLUG_CHARACTERS).collect()
}
