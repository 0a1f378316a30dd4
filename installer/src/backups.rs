//! The earlier versions of one settings file, in the user's state directory.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use anyhow::{Context, Result};
use shared::{files, text, user_dirs};

use crate::disk;

const KEPT: usize = 10;
const BLANK_TEXT: &str = "blank";
const NO_FILE: &str = "absent";

/// Holds its folder, within the state directory.
pub struct Backups(PathBuf);

/// Which kind of nothing was there before our first entry.
pub enum Blank {
    NoFile,
    Text(Vec<u8>),
}

impl Backups {
    pub fn of(settings: &Path) -> Self {
        let mut name = text::fingerprint(settings.as_os_str().as_encoded_bytes());
        name.truncate(12);
        Self(Path::new("backups").join(name))
    }

    /// Saves a copy, drops the oldest ones, and returns where it is.
    pub fn save(&self, content: &[u8]) -> Result<PathBuf> {
        let folder = disk::state_folder(&self.0)?;
        let now = SystemTime::now().duration_since(UNIX_EPOCH)?.as_millis();
        let copy = folder.join(format!("settings-{now}.json"));
        files::replace(&copy, content)
            .with_context(|| format!("cannot write {}", copy.display()))?;
        let all = fs::read_dir(&folder)?.flatten().map(|entry| entry.path());
        let mut copies: Vec<_> = all.filter(|file| file.extension().is_some()).collect();
        copies.sort();
        copies.iter().rev().skip(KEPT).try_for_each(fs::remove_file)?;
        Ok(copy)
    }

    pub fn remember_blank(&self, text: Option<&[u8]>) -> Result<()> {
        let folder = disk::state_folder(&self.0)?;
        let _ = fs::remove_file(folder.join(NO_FILE));
        let name = if text.is_some() { BLANK_TEXT } else { NO_FILE };
        Ok(files::replace(&folder.join(name), text.unwrap_or_default())?)
    }

    pub fn blank(&self) -> Option<Blank> {
        let folder = user_dirs::state()?.join(&self.0);
        if folder.join(NO_FILE).exists() {
            return Some(Blank::NoFile);
        }
        fs::read(folder.join(BLANK_TEXT)).ok().map(Blank::Text)
    }
}
