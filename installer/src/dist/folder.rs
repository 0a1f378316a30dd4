//! Replaces the binaries in a folder, all or none, while gates may be running from it.
//!
//! Each is swapped by one rename, so a hook always finds a whole binary. The old ones are kept in
//! [`UNDO`] from before the first rename until after the last. Whoever finds that folder puts them
//! back: the same process after an error, or the next one after a kill.
//!
//! `self_update::MoveAll` does not serve: it moves each binary away before it brings the new one,
//! and a kill between the two leaves a gate missing.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use anstream::eprintln;
use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use super::INSTALLER;
use crate::binaries::{in_folder, is_executable};

const LOCK: &str = ".hook-gates.lock";
const UNDO: &str = ".hook-gates.undo";
const SCRATCH_PREFIX: &str = ".hook-gates.scratch-";

pub struct Folder {
    path: PathBuf,
    /// On the same file system as the binaries, so that a rename reaches them.
    scratch: TempDir,
    /// Last, so that it is released last.
    _lock: File,
}

/// Cleans up after an install that was killed. Writes nothing if there was none.
pub fn recover(path: &Path) -> Result<()> {
    if path.join(UNDO).exists() || scratch_folders(path).next().is_some() {
        Folder::lock(path)?;
    }
    Ok(())
}

impl Folder {
    /// Waits for any other install into `path`, and cleans up after one that was killed.
    pub fn lock(path: &Path) -> Result<Self> {
        let folder =
            Self::open(path).with_context(|| format!("cannot write to {}", path.display()))?;
        if path.join(UNDO).exists() {
            folder.undo()?;
            eprintln!("An earlier update was stopped midway. The old binaries are back.");
        }
        Ok(folder)
    }

    fn open(path: &Path) -> io::Result<Self> {
        fs::create_dir_all(path)?;
        let lock =
            File::options().create(true).write(true).truncate(false).open(path.join(LOCK))?;
        if lock.try_lock().is_err() {
            eprintln!("Waiting for another install into {}", path.display());
            lock.lock()?;
        }
        for stale in scratch_folders(path) {
            // Windows keeps a binary that still runs. A later install gets it.
            let _ = fs::remove_dir_all(stale);
        }
        let scratch = TempDir::with_prefix_in(SCRATCH_PREFIX, path)?;
        Ok(Self { path: path.to_owned(), scratch, _lock: lock })
    }

    pub fn scratch(&self) -> &Path {
        self.scratch.path()
    }

    pub fn replace(&self, source: &Path, names: &[&str]) -> Result<()> {
        ensure!(names.contains(&INSTALLER), "the release does not list {INSTALLER}");
        let (new, old) = (self.scratch().join("new"), self.scratch().join("old"));
        fs::create_dir(&new)?;
        fs::create_dir(&old)?;
        for name in names {
            copy_program(source, &new, name)?;
            let present = in_folder(&self.path, name);
            if present.symlink_metadata().is_ok() {
                keep(&present, &in_folder(&old, name))?;
            }
        }
        self.keep_strangers(names)?;

        let undo = self.path.join(UNDO);
        fs::rename(&old, &undo)?;
        let done = self.move_in_all_of(&new).and_then(|()| Ok(fs::rename(&undo, &old)?));
        if done.is_err() {
            self.undo()?;
        }
        done
    }

    /// Another program may be called `rfc` or `gates`, and be the user's only copy of it.
    fn keep_strangers(&self, names: &[&str]) -> Result<()> {
        let is_first_install = !in_folder(&self.path, INSTALLER).exists();
        for name in names {
            let present = in_folder(&self.path, name);
            let kept = present.with_added_extension("before-hook-gates");
            let is_ours = !is_first_install && super::programs().contains(name);
            if present.exists() && !is_ours && !kept.exists() {
                keep(&present, &kept)?;
                eprintln!("There was a {name} already. It is kept as {}", kept.display());
            }
        }
        Ok(())
    }

    fn undo(&self) -> Result<()> {
        let undo = self.path.join(UNDO);
        self.move_in_all_of(&undo).context("cannot put the old binaries back")?;
        // Moved, not removed: it may hold a link to a binary that Windows is running.
        Ok(fs::rename(undo, TempDir::new_in(self.scratch())?.path().join(UNDO))?)
    }

    fn move_in_all_of(&self, source: &Path) -> Result<()> {
        let aside = TempDir::new_in(self.scratch())?;
        for entry in fs::read_dir(source)?.collect::<io::Result<Vec<_>>>()? {
            let target = self.path.join(entry.file_name());
            // So that the one file which cannot be replaced does not also stop the undoing.
            if is_executable(&target) && is_same(&target, &entry.path()) {
                continue;
            }
            let move_in = || fs::rename(entry.path(), &target);
            move_in()
                .or_else(|error| {
                    if !cfg!(windows) {
                        return Err(error);
                    }
                    // Windows lets a running binary be moved, but not replaced.
                    fs::rename(&target, aside.path().join(entry.file_name()))?;
                    move_in()
                })
                .with_context(|| format!("cannot replace {}", target.display()))?;
        }
        Ok(())
    }
}

/// Makes a copy that everyone may run, and that survives a power cut.
pub fn copy_program(from: &Path, to: &Path, name: &str) -> Result<()> {
    let source = in_folder(from, name);
    let is_file = source.symlink_metadata().is_ok_and(|found| found.is_file());
    ensure!(is_file && source.parent() == Some(from), "the release lacks the program {name:?}");
    let copy = || {
        let mut file = File::create(in_folder(to, name))?;
        io::copy(&mut File::open(&source)?, &mut file)?;
        #[cfg(unix)]
        file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
        file.sync_all()
    };
    copy().with_context(|| format!("cannot copy {name} to {}", to.display()))
}

fn scratch_folders(path: &Path) -> impl Iterator<Item = PathBuf> {
    let entries = fs::read_dir(path).into_iter().flatten().flatten();
    entries
        .filter(|entry| entry.file_name().to_string_lossy().starts_with(SCRATCH_PREFIX))
        .map(|entry| entry.path())
}

fn is_same(one: &Path, other: &Path) -> bool {
    matches!((fs::read(one), fs::read(other)), (Ok(one), Ok(other)) if one == other)
}

fn keep(file: &Path, copy: &Path) -> Result<()> {
    fs::hard_link(file, copy)
        .or_else(|_| fs::copy(file, copy).map(drop))
        .with_context(|| format!("cannot replace {}", file.display()))
}
