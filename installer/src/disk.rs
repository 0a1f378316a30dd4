//! Changes files so that a kill at any point, or a second installer, damages none.

use std::fs::{self, File};
use std::io::{self, Write};
#[cfg(unix)]
use std::os::unix::fs::{MetadataExt, OpenOptionsExt, PermissionsExt, fchown};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use shared::{files, user_dirs};

const MAX_FILE: u64 = 1 << 30;
const MAX_LINKS: usize = 40;

/// Held from reading a file to writing it, so that two installers both get their way.
pub fn lock() -> Result<File> {
    let path = state_folder(Path::new(""))?.join("install.lock");
    let mut options = File::options();
    #[cfg(unix)]
    options.mode(0o600);
    let file = options.create(true).write(true).open(&path);
    let file = file.and_then(|file| file.lock().map(|()| file));
    file.with_context(|| format!("cannot lock {}", path.display()))
}

/// Creates a private folder within the state directory.
pub fn state_folder(name: &Path) -> Result<PathBuf> {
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

/// A rename asks only the folder for leave, so the file itself is asked first.
pub fn ensure_writable(path: &Path) -> io::Result<()> {
    match path.metadata() {
        // Root could open it all the same.
        Ok(found) if found.permissions().readonly() => Err(io::Error::other("it is read-only")),
        Ok(_) => File::options().write(true).open(path).map(drop),
        Err(_) => Ok(()),
    }
}

/// Replaces the file that `path` leads to in one step, and keeps its mode and owner.
pub fn write(path: &Path, content: &[u8], executable: bool) -> io::Result<()> {
    let path = destination(path);
    let folder = path.parent().unwrap_or(&path);
    fs::create_dir_all(folder)?;
    let builder = &mut tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(PermissionsExt::from_mode(if executable { 0o777 } else { 0o666 }));
    let mut draft = builder.tempfile_in(folder)?;
    if let Some(old) = path.metadata().ok().filter(|_| !executable) {
        // Only root may give a file away, and only root would lock its owner out.
        #[cfg(unix)]
        let _ = fchown(&draft, Some(old.uid()), Some(old.gid()));
        draft.as_file().set_permissions(old.permissions())?;
    }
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
