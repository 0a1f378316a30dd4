//! Every change of one run, worked out before any is made.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use hook_gates::pr_guidance;
use serde_json::json;
use shared::WorkTree;

use crate::backups::{Backups, Blank};
use crate::change::{Change, Role};
use crate::extras::{self, Document};
use crate::settings::Settings;
use crate::setup::Setup;
use crate::target::{Scope, Target};
use crate::{binaries, disk, repository};

pub struct Plan {
    pub project: WorkTree,
    /// The folder of the installed binaries.
    pub folder: PathBuf,
    pub changes: Vec<Change>,
    pub revisions: Vec<Revision>,
}

/// What one settings file holds before and after.
pub struct Revision {
    pub old: Setup,
    pub new: Setup,
}

impl Plan {
    pub fn new(project: &WorkTree) -> Result<Self> {
        let folder = binaries::installed_folder()?;
        Ok(Self { project: project.clone(), folder, changes: Vec::new(), revisions: Vec::new() })
    }

    /// Plans the settings of `target`, with what they hold changed by `revise`.
    pub fn revise(&mut self, target: &Target, revise: impl FnOnce(&mut Setup)) -> Result<()> {
        let present = Settings::read(target)?;
        let old = Setup::found(target, &present);
        let mut new = old.clone();
        revise(&mut new);
        if new.programs.is_empty() && present.ours().next().is_none() {
            return Ok(());
        }
        new.check(&present, &self.folder)?;
        let hooks = new.hooks(&self.folder);
        let merged = present.with_ours(&hooks)?;
        let after = content(target, merged);
        let snippet = (!hooks.is_empty()).then(|| format!("{:#}", json!({ "hooks": hooks })));
        let role = Role::Settings { was_blank: present.is_blank(), snippet };
        let before = present.text.map(String::into_bytes);
        self.push(Change {
            path: target.settings.clone(),
            base: target.base.clone(),
            before,
            after,
            role,
        })?;
        self.revisions.push(Revision { old, new });
        Ok(())
    }

    /// The revised setups that have gates afterwards.
    pub fn installed(&self) -> impl Iterator<Item = &Setup> {
        self.revisions.iter().map(|revision| &revision.new).filter(|new| !new.programs.is_empty())
    }

    /// Plans the files that the revised setups need.
    pub fn add_extras(&mut self) -> Result<()> {
        for setup in self.installed().cloned().collect::<Vec<_>>() {
            for document in extras::documents(&setup) {
                self.add(document)?;
            }
            for (name, path) in extras::vendored(&setup) {
                let after = disk::read(&binaries::in_folder(&self.folder, name))?;
                self.set(&path, &setup.target.base, after, Role::Binary)?;
                ensure!(
                    !is_linked(&path),
                    "{} is reached by a symlink; remove the link",
                    path.display()
                );
            }
        }
        Ok(())
    }

    /// Plans to write `document`, unless something has its name.
    pub fn add(&mut self, Document { path, text }: Document) -> Result<()> {
        if path.symlink_metadata().is_ok() {
            return Ok(());
        }
        self.set(&path, &path, Some(text.into_bytes()), Role::Document)
    }

    /// Plans to remove the files that came with gates which are going, unless a setup that stays
    /// needs them too.
    pub fn remove_extras(&mut self) -> Result<()> {
        let staying = Target::all(&self.project).filter_map(|target| {
            match self.revisions.iter().find(|revision| revision.new.target == target) {
                Some(revised) => Some(revised.new.clone()),
                None => Some(Setup::found(&target, &Settings::read(&target).ok()?)),
            }
        });
        let needed: Vec<_> = staying.flat_map(|setup| self.documents(&setup)).collect();
        let mut going = Vec::new();
        for Revision { old, new } in &self.revisions {
            let may_go = |document: &Document| {
                // What is checked in is the team's, and goes only with the team's setup.
                let is_teams = old.target.scope != Scope::Project
                    && repository::tracks(&self.project, &document.path);
                let text = shared::files::read_text(&document.path, 1 << 20).ok().flatten();
                !is_teams && !document.path.is_symlink() && text.as_ref() == Some(&document.text)
            };
            let documents =
                self.documents(old).into_iter().filter(|one| !needed.contains(one) && may_go(one));
            going.extend(documents.map(|one| (one.path, old.target.base.clone(), Role::Document)));
            let kept = extras::vendored(new);
            let binaries = extras::vendored(old)
                .into_iter()
                .filter(|one| !kept.contains(one) && !is_linked(&one.1));
            going.extend(binaries.map(|(_, path)| (path, old.target.base.clone(), Role::Binary)));
        }
        going.into_iter().try_for_each(|(path, base, role)| self.set(&path, &base, None, role))
    }

    fn documents(&self, setup: &Setup) -> Vec<Document> {
        let starter = setup
            .programs
            .has(pr_guidance::GATE.about.name)
            .then(|| extras::starter(&self.project));
        extras::documents(setup).into_iter().chain(starter).collect()
    }

    fn set(&mut self, path: &Path, base: &Path, after: Option<Vec<u8>>, role: Role) -> Result<()> {
        let before = disk::read(path)?;
        self.push(Change { path: path.to_owned(), base: base.to_owned(), before, after, role })
    }

    fn push(&mut self, change: Change) -> Result<()> {
        let file = disk::destination(&change.path);
        let is_planned =
            self.changes.iter().any(|planned| disk::destination(&planned.path) == file);
        if !change.is_idle() && !is_planned {
            repository::ensure_no_escape(&self.project, &change.path)?;
            self.changes.push(change);
        }
        Ok(())
    }
}

/// Through a link, a vendored binary would overwrite or remove some other file.
fn is_linked(binary: &Path) -> bool {
    binary.ancestors().take(2).any(Path::is_symlink)
}

/// What to write for `merged`. A file that is left blank goes back to the blank that it was.
fn content(target: &Target, merged: Settings) -> Option<Vec<u8>> {
    match Backups::of(&target.settings).blank().filter(|_| merged.is_blank()) {
        Some(Blank::Text(text)) => Some(text),
        Some(Blank::NoFile) if !target.settings.is_symlink() => None,
        _ => merged.text.map(String::into_bytes),
    }
}
