//! The files of the model behind `--meaning`: where they are kept, and how they get there.
//!
//! Each is held to its SHA-256 whenever it is read, so neither a mirror nor a damaged disk can
//! change what is run. They live with the platform's caches and not in the state folder, which
//! tests and CI jobs often point somewhere new.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use etcetera::BaseStrategy;

use super::disk::atomic::{Access, Durability, Staged};
use super::progress::Progress;
use super::{clock, disk, env, http};
use crate::core::error::{Error, ErrorCode, Result};
use crate::core::hash::Hash;

const NAME: &str = "all-MiniLM-L6-v2";
const PUBLISHER: &str = "sentence-transformers";
const HUB: &str = "https://huggingface.co";
/// The commit that was tested, then the branch, since some mirrors have nothing else.
const REVISIONS: [&str; 2] = ["1110a243fdf4706b3f48f1d95db1a4f5529b4d41", "main"];

const VOCABULARY: ModelFile = ModelFile {
    name: "vocab.txt",
    size: 231_508,
    sha256: "07eced375cec144d27c900241f3e339478dec958f92fddbc551f295c992038a3",
};
const WEIGHTS: ModelFile = ModelFile {
    name: "model.safetensors",
    size: 90_868_376,
    sha256: "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
};
/// Tells this model's vectors from those of any other.
pub const ID: &str = WEIGHTS.sha256;

const DEFAULT_WAIT_SECONDS: f64 = 60.0;
/// Enough for the weights at 25 kB a second.
const DOWNLOAD_LIMIT: Duration = Duration::from_secs(3600);

#[derive(Clone, Copy, PartialEq)]
pub enum Download {
    IfMissing,
    Never,
}

pub struct ModelFiles {
    pub vocabulary: Vec<u8>,
    pub weights: Vec<u8>,
}

impl ModelFiles {
    /// From `SOT_MODEL_DIR`, which is only ever read; else from the cache, or the hub.
    pub fn load(download: Download) -> Result<Self> {
        Ok(Self {
            vocabulary: VOCABULARY.load(download)?,
            weights: WEIGHTS.load(download)?,
        })
    }
}

struct ModelFile {
    name: &'static str,
    size: u64,
    sha256: &'static str,
}

impl ModelFile {
    fn load(&self, download: Download) -> Result<Vec<u8>> {
        if let Some(folder) = env::setting("MODEL_DIR") {
            let path = Path::new(&folder).join(self.name);
            return self.read(&path).map_err(|cause| {
                let message = format!("cannot use {}: {cause}", path.display());
                no_model(message, "unset SOT_MODEL_DIR to have the model downloaded")
            });
        }
        let folder = cache_folder()?;
        let path = folder.join(self.name);
        match self.read(&path) {
            Ok(bytes) => return Ok(bytes),
            Err(cause) => log::debug!("model {}: {cause}", path.display()),
        }
        refuse_unless_allowed(download)?;
        let unwritable = |cause| {
            let message = format!("cannot write {}: {cause}", path.display());
            no_model(message, "free some space there, or set XDG_CACHE_HOME")
        };
        fs::create_dir_all(&folder).map_err(unwritable)?;
        let bytes = self.download()?;
        Staged::write(&path, &[&bytes], Access::Shared, Durability::Cache)
            .and_then(Staged::put_in_place)
            .map_err(unwritable)?;
        Ok(bytes)
    }

    /// Links are followed, since the hub's own tools leave them in their folders.
    fn read(&self, path: &Path) -> Result<Vec<u8>, String> {
        let real_path = disk::real_path(path).map_err(|cause| cause.to_string())?;
        let bytes = disk::read(&real_path, self.size).map_err(|cause| cause.to_string())?;
        self.checked(bytes)
    }

    fn checked(&self, bytes: Vec<u8>) -> Result<Vec<u8>, String> {
        let found = Hash::of(&bytes).to_string();
        if found != self.sha256 {
            return Err(format!("its SHA-256 is {found}, and not {}", self.sha256));
        }
        Ok(bytes)
    }

    fn download(&self) -> Result<Vec<u8>> {
        let hub = env::variable("HF_ENDPOINT").unwrap_or_else(|| HUB.into());
        let hub = hub.trim().trim_end_matches('/');
        self.download_from(hub).map_err(|failure| {
            let server = http::without_credentials(hub);
            let otherwise = if failure.timed_out {
                "try again, or give a quiet server more seconds in HF_HUB_DOWNLOAD_TIMEOUT"
            } else {
                "check the network and HF_ENDPOINT, and try again"
            };
            no_model(
                format!(
                    "cannot download {} of {NAME} from {server}: {failure}",
                    self.name
                ),
                failure.step_or(otherwise),
            )
        })
    }

    fn download_from(&self, hub: &str) -> Result<Vec<u8>, http::Failure> {
        let client = http::Client::new(DOWNLOAD_LIMIT);
        let progress = Progress::of_bytes("downloading the model", self.size);
        for revision in REVISIONS {
            let url = format!("{hub}/{PUBLISHER}/{NAME}/resolve/{revision}/{}", self.name);
            if let Some(bytes) = client.download(&url, self.size, patience(), &progress)? {
                return self.checked(bytes).map_err(http::Failure::new);
            }
        }
        Err(http::Failure::new("HTTP 404"))
    }
}

fn refuse_unless_allowed(download: Download) -> Result<()> {
    let missing = format!("the model {NAME} is not on this machine");
    if download == Download::Never {
        let step = "run `sot consult search --meaning WORDS` once in a terminal, to download it";
        return Err(no_model(missing, step));
    }
    let offline = env::variable("HF_HUB_OFFLINE").unwrap_or_default();
    if ["1", "on", "true", "yes"].contains(&offline.trim().to_lowercase().as_str()) {
        return Err(no_model(
            missing,
            "unset HF_HUB_OFFLINE to have it downloaded",
        ));
    }
    Ok(())
}

/// How long the hub may be quiet, before its answer or in the middle of it.
fn patience() -> Duration {
    let chosen = env::variable("HF_HUB_DOWNLOAD_TIMEOUT");
    let seconds = chosen.and_then(|text| text.trim().parse().ok());
    clock::seconds(
        seconds
            .filter(|seconds| *seconds > 0.0)
            .unwrap_or(DEFAULT_WAIT_SECONDS),
    )
}

fn cache_folder() -> Result<PathBuf> {
    let folders = etcetera::choose_base_strategy()
        .map_err(|_| no_model("there is no folder to keep the model in".into(), "set HOME"))?;
    // The library does not read this variable on Windows.
    let chosen = env::variable("XDG_CACHE_HOME").filter(|_| cfg!(windows));
    let cache = chosen.map_or_else(|| folders.cache_dir(), PathBuf::from);
    Ok(cache.join("sot").join("models").join(NAME))
}

/// Whatever went wrong, a person can fetch the files by other means.
fn no_model(message: String, step: &str) -> Error {
    Error::new(ErrorCode::NoModel, message, step).or(&format!(
        "put {} and {} from {HUB}/{PUBLISHER}/{NAME} in a folder, and name it in SOT_MODEL_DIR",
        WEIGHTS.name, VOCABULARY.name
    ))
}
