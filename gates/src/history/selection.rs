//! Which transcripts a report reads, and which of their events it counts.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use jiff::Timestamp;
use shared::host::Host;
use shared::transcript::{self, Setting, Transcript};
use shared::{Fault, WorkTree};

use super::Totals;

const NO_TRANSCRIPT: &str = "not a transcript: no line is a record of a known host";

pub struct Selection {
    /// Transcripts, or folders of them. If there are none, each host's own folder.
    pub paths: Vec<PathBuf>,
    pub project: Option<Project>,
    pub since: Option<Timestamp>,
    /// Stands in for a conversation's directory that is gone.
    pub here: PathBuf,
}

/// A repository with all its worktrees, or a plain folder.
pub struct Project {
    roots: Vec<PathBuf>,
}

impl Project {
    /// `folder` need not exist: the transcripts may come from another machine.
    pub fn at(folder: &Path) -> Self {
        let Ok(real) = folder.canonicalize() else {
            return Self { roots: vec![folder.to_owned()] };
        };
        let trees = WorkTree::containing(&real).with_siblings();
        // Hosts may record the path as it was typed, links and all.
        let roots = trees.into_iter().map(|tree| tree.root).chain([folder.to_owned()]);
        Self { roots: roots.collect() }
    }

    pub fn holds(&self, folder: &Path) -> bool {
        let is_inside = |folder: &Path| self.roots.iter().any(|root| folder.starts_with(root));
        is_inside(folder) || folder.canonicalize().is_ok_and(|real| is_inside(&real))
    }
}

/// A transcript that is to be read.
pub struct Source {
    pub path: PathBuf,
    pub host: Host,
    pub size: u64,
    pub modified: Timestamp,
    pub opening: Setting,
}

impl Selection {
    /// The oldest first, so that what a fork repeats is credited to the session it comes from.
    pub fn sources(&self, totals: &mut Totals) -> anyhow::Result<Vec<Source>> {
        let mut sources = Vec::new();
        for file in self.files()? {
            match self.source(file) {
                Ok(source) => sources.extend(source),
                Err(fault) => totals.unreadable.push(fault.to_string()),
            }
        }
        let born = |source: &Source| source.path.metadata().and_then(|about| about.created()).ok();
        sources.sort_by_cached_key(|source| (born(source), source.modified));
        Ok(sources)
    }

    /// Where events that happened in `cwd` are judged, or `None` if they are left out. In a host's
    /// own folder, whole conversations have been picked already, by where they start.
    pub fn folder_for(&self, cwd: &Path) -> Option<PathBuf> {
        let is_wanted =
            self.paths.is_empty() || self.project.as_ref().is_none_or(|it| it.holds(cwd));
        is_wanted.then(|| if cwd.is_dir() { cwd } else { &self.here }.to_owned())
    }

    fn files(&self) -> anyhow::Result<BTreeSet<PathBuf>> {
        if self.paths.is_empty() {
            let folders = Host::ALL.into_iter().filter_map(Host::transcript_folder);
            return Ok(folders.flat_map(|folder| transcript::files_under(&folder)).collect());
        }
        let mut files = BTreeSet::new();
        for path in &self.paths {
            // A pipe has no real path. What is wrong with it shows when it is opened.
            let real = path.canonicalize().unwrap_or_else(|_| path.clone());
            if real.is_dir() {
                real.read_dir().with_context(|| path.display().to_string())?;
                files.extend(transcript::files_under(&real));
            } else if Transcript::recognise(&real)?.is_some() || transcript::is_jsonl(&real) {
                // `*.jsonl` may name files that a host left without a conversation in them.
                files.insert(real);
            } else {
                bail!("{}: {NO_TRANSCRIPT}", path.display());
            }
        }
        Ok(files)
    }

    fn source(&self, path: PathBuf) -> Result<Option<Source>, Fault> {
        let modified = path.metadata().and_then(|about| about.modified()).ok();
        let modified =
            modified.and_then(|time| time.try_into().ok()).unwrap_or_else(Timestamp::now);
        if self.since.is_some_and(|since| modified < since) {
            return Ok(None);
        }
        let Some(transcript) = Transcript::recognise(&path)? else {
            // A host's own folder holds other files too.
            let is_expected =
                self.paths.is_empty() || path.metadata().is_ok_and(|it| it.len() == 0);
            return if is_expected { Ok(None) } else { Err(Fault::in_file(&path, NO_TRANSCRIPT)) };
        };
        let opening = transcript.opening()?;
        let is_ours = |project: &Project| {
            opening.cwd.as_ref().is_some_and(|cwd| project.holds(cwd))
                || project.roots.iter().any(|root| transcript.is_filed_under(root))
        };
        let is_wanted = !self.paths.is_empty() || self.project.as_ref().is_none_or(is_ours);
        let (host, size) = (transcript.host(), transcript.size());
        Ok(is_wanted.then_some(Source { path, host, size, modified, opening }))
    }
}
