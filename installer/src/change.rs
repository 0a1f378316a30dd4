//! One file's change: shown, or made.

use std::io;
use std::path::PathBuf;

use anyhow::{Result, anyhow};
use hook_gates::report::{self, BAD, GOOD, HEADING, PLAIN, QUIET, styled};
use similar::TextDiff;

use crate::backups::Backups;
use crate::{binaries, disk};

pub struct Change {
    pub path: PathBuf,
    /// Folders below this one go with the last file in them.
    pub base: PathBuf,
    /// `None` stands for no file.
    pub before: Option<Vec<u8>>,
    pub after: Option<Vec<u8>>,
    pub role: Role,
}

pub enum Role {
    Settings {
        was_blank: bool,
        /// What to paste if the file cannot be written.
        snippet: Option<String>,
    },
    Document,
    Binary,
}

impl Change {
    pub fn is_idle(&self) -> bool {
        let lost_its_mode = matches!(self.role, Role::Binary)
            && self.after.is_some()
            && !binaries::is_executable(&self.path);
        self.before == self.after && !lost_its_mode
    }

    /// Names the file and, for settings, shows the difference.
    pub fn show(&self) {
        report::line(styled(HEADING, format_args!("{} {}", self.verbs().0, self.path.display())));
        let Role::Settings { .. } = self.role else { return };
        let [before, after] = [&self.before, &self.after]
            .map(|content| String::from_utf8_lossy(content.as_deref().unwrap_or_default()));
        for line in TextDiff::from_lines(&before, &after).unified_diff().to_string().lines() {
            let style = match line.chars().next() {
                Some('+') => GOOD,
                Some('-') => BAD,
                _ => QUIET,
            };
            report::line(styled(style, line));
        }
    }

    pub fn make(&self) -> Result<()> {
        let Self { path, before, .. } = self;
        let mut backup = None;
        if let Role::Settings { was_blank, .. } = self.role {
            let backups = Backups::of(path);
            backup = before.as_ref().map(|old| backups.save(old)).transpose()?;
            if was_blank {
                backups.remember_blank(before.as_deref())?;
            }
        }
        // The host writes its settings too, and takes no lock of ours.
        disk::ensure_unchanged(path, before.as_deref())?;
        self.touch_disk().map_err(|error| {
            anyhow!("cannot change {}: {error}{}", path.display(), self.by_hand())
        })?;
        report::line(styled(PLAIN, format_args!("{} {}", self.verbs().1, path.display())));
        if let Some(backup) = backup {
            report::line(styled(QUIET, format_args!("  backup: {}", backup.display())));
        }
        Ok(())
    }

    fn touch_disk(&self) -> io::Result<()> {
        if matches!(self.role, Role::Settings { .. }) {
            disk::ensure_writable(&self.path)?;
        }
        match &self.after {
            Some(content) => disk::write(&self.path, content, matches!(self.role, Role::Binary)),
            None => disk::remove(&self.path, &self.base),
        }
    }

    fn verbs(&self) -> (&'static str, &'static str) {
        match (&self.before, &self.after) {
            (_, None) => ("Remove", "Removed"),
            (None, _) => ("Create", "Created"),
            _ => ("Change", "Changed"),
        }
    }

    fn by_hand(&self) -> String {
        let paste = "Paste this into the source of that file, in place of any entries of ours";
        match &self.role {
            Role::Settings { snippet: Some(snippet), .. } => format!("\n{paste}:\n\n{snippet}"),
            Role::Settings { .. } => "\nRemove by hand the entries that --dry-run shows.".into(),
            _ => String::new(),
        }
    }
}
