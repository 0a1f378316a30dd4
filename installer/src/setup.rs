//! What one settings file should hold.

use std::path::Path;

use anyhow::{Result, bail, ensure};
use serde_json::{Map, Value};
use shared::VERSION;

use crate::entries::{self, Entry};
use crate::launch::Launch;
use crate::layout::CLAUDE;
use crate::programs::Programs;
use crate::settings::Settings;
use crate::target::{Scope, Target};
use crate::{binaries, client};

#[derive(Clone, Debug)]
pub struct Setup {
    pub target: Target,
    pub programs: Programs,
    pub vendored: bool,
}

impl Setup {
    /// What `settings` holds now.
    pub fn found(target: &Target, settings: &Settings) -> Self {
        let vendored = target.scope == Scope::Project && settings.is_vendored();
        Self { target: target.clone(), programs: settings.programs(), vendored }
    }

    pub fn entries(&self) -> Vec<Entry> {
        let mut entries = entries::of(self.target.layout, &self.programs);
        entries.retain(|entry| client::knows_event(self.target.layout, entry));
        entries
    }

    /// For binaries that are installed in `folder`.
    pub fn launch(&self, folder: &Path) -> Launch {
        match self.target.scope {
            Scope::User => Launch::From(folder.to_owned()),
            Scope::Local => Launch::IfPresent(folder.to_owned()),
            Scope::Project if self.vendored => Launch::Vendored,
            Scope::Project => Launch::OnPath,
        }
    }

    pub fn hooks(&self, folder: &Path) -> Map<String, Value> {
        self.launch(folder).hooks(self.target.layout, &self.entries())
    }

    /// The command that writes this setup afresh.
    pub fn command(&self) -> String {
        let Target { layout, scope, .. } = &self.target;
        let vendor = if self.vendored { " --vendor" } else { "" };
        format!("hooks-install --yes --host {} --scope {scope}{vendor}", layout.name)
    }

    /// Refuses a setup that could not work, or that would undo a newer release's.
    pub fn check(&self, present: &Settings, folder: &Path) -> Result<()> {
        if self.programs.is_empty() {
            return Ok(());
        }
        let Target { layout, scope, settings, .. } = &self.target;
        ensure!(
            !self.vendored || (*layout, *scope) == (&CLAUDE, Scope::Project),
            "--vendor goes with --host claude and --scope project"
        );
        if let Some((handler, name)) = present.unknown_gates().next() {
            bail!(
                "{}, line {}: version {VERSION} has no gate {name:?}; run `hooks-install update`, \
                 or remove that name",
                settings.display(),
                handler.line
            );
        }
        if self.launch(folder) == Launch::OnPath {
            return Ok(());
        }
        ensure!(folder.to_str().is_some(), "the name of {} is not UTF-8", folder.display());
        for name in self.programs.binaries() {
            let file = binaries::in_folder(folder, name);
            ensure!(
                file.is_file(),
                "{} is missing; install all the binaries together",
                file.display()
            );
        }
        Ok(())
    }
}
