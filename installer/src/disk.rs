//! Changes files so that a kill at any point, or a second installer, damages none.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use anyhow::{Context, Result, ensure};
use shared::{files, text, user_dirs};

const MAX_FILE: u64 = 1 << 30;
const MAX_LINKS: usize = 40;
const BACKUPS_KEPT: usize = 10;

/// Held from reading a file to writing it, so that two installers both get their way.
pub fn lock() -> Result<File> {
    let path = state_folder("")?.join("install.lock");
    let file = File::create(&path).and_then(|file| file.lock().map(|()| file));
    file.with_context(|| format!("cannot lock {}", path.display()))
}

fn state_folder(name: &str) -> Result<PathBuf> {
    let folder = user_dirs::state().context("HOME is not set")?.join(name);
    files::create_private_folder(&folder)
        .with_context(|| format!("cannot create {}", folder.display()))?;
    Ok(folder)
}

pub fn read(path: &Path) -> Result<Option<Vec<u8>>> {
    Ok(files::read(path, MAX_FILE)?)
}

/// Where `path` leads through all symlinks, whether or not anything is there yet.
pub fn destination(path: &Path) -> PathBuf {
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        let Some(known) = path.ancestors().find(|above| above.symlink_metadata().is_ok()) else {
            break;
        };
        let rest = path.strip_prefix(known).unwrap_or(&path).components();
        match (known.canonicalize(), known.read_link()) {
            (Ok(real), _) => return real.components().chain(rest).collect(),
            (_, Ok(link)) => {
                path = known.with_file_name("").join(link).components().chain(rest).collect()
            }
            _ => break,
        }
    }
    path
}

/// Replaces the file that `path` leads to in one step, and keeps its mode.
pub fn write(path: &Path, content: &[u8], executable: bool) -> io::Result<()> {
    let path = destination(path);
    let folder = path.parent().unwrap_or(&path);
    let mode = path.metadata().ok().map(|old| old.permissions()).filter(|_| !executable);
    if mode.as_ref().is_some_and(fs::Permissions::readonly) {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
    }
    fs::create_dir_all(folder)?;
    #[cfg_attr(not(unix), expect(unused_mut))]
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(if executable {
        0o777
    } else {
        0o666
    }));
    let mut draft = builder.tempfile_in(folder)?;
    mode.map_or(Ok(()), |mode| draft.as_file().set_permissions(mode))?;
    draft.write_all(content)?;
    draft.as_file().sync_all()?;
    draft.persist(&path)?;
    Ok(())
}

/// Removes a file, and the folders below `base` that this leaves empty.
pub fn remove(path: &Path, base: &Path) -> io::Result<()> {
    fs::remove_file(path)?;
    let folders =
        path.ancestors().skip(1).take_while(|above| above.starts_with(base) && *above != base);
    folders.take_while(|folder| fs::remove_dir(folder).is_ok()).for_each(drop);
    Ok(())
}

pub fn ensure_unchanged(path: &Path, seen: Option<&[u8]>) -> Result<()> {
    ensure!(read(path)?.as_deref() == seen, "{} has changed meanwhile; try again", path.display());
    Ok(())
}

/// The copies of one settings file, in the user's state directory.
pub struct Backups(PathBuf);

impl Backups {
    /// Holds what the file said before our first entry, if that was nothing.
    const BLANK: &str = "blank";
    /// Marks that there was no file before our first entry.
    const ABSENT: &str = "absent";

    pub fn of(settings: &Path) -> Self {
        let mut name = text::fingerprint(settings.as_os_str().as_encoded_bytes());
        name.truncate(12);
        Self(Path::new("backups").join(name))
    }

    /// Saves a copy, drops the oldest ones, and returns where it is.
    pub fn save(&self, content: &[u8]) -> Result<PathBuf> {
        let folder = state_folder(&self.0.to_string_lossy())?;
        let now = SystemTime::now().duration_since(UNIX_EPOCH)?.as_millis();
        let copy = folder.join(format!("settings-{now}.json"));
        files::replace(&copy, content)
            .with_context(|| format!("cannot write {}", copy.display()))?;
        let all = fs::read_dir(&folder)?.flatten().map(|entry| entry.path());
        let mut copies: Vec<_> = all.filter(|file| file.extension().is_some()).collect();
        copies.sort();
        copies.iter().rev().skip(BACKUPS_KEPT).try_for_each(fs::remove_file)?;
        Ok(copy)
    }

    /// Notes which kind of nothing was there, since the text of a settings file cannot.
    pub fn remember_blank(&self, text: Option<&[u8]>) -> Result<()> {
        let folder = state_folder(&self.0.to_string_lossy())?;
        let (kept, other) =
            if text.is_some() { (Self::BLANK, Self::ABSENT) } else { (Self::ABSENT, Self::BLANK) };
        let _ = fs::remove_file(folder.join(other));
        Ok(files::replace(&folder.join(kept), text.unwrap_or_default())?)
    }

    /// What was remembered: `Some(None)` if there was no file.
    pub fn blank(&self) -> Option<Option<Vec<u8>>> {
        let folder = user_dirs::state()?.join(&self.0);
        if folder.join(Self::ABSENT).exists() {
            Some(None)
        } else {
            fs::read(folder.join(Self::BLANK)).ok().map(Some)
        }
    }
}
