//! One settings file: a host at a scope.

use std::path::{self, Path, PathBuf};
use std::{env, fmt};

use anyhow::{Context, Result, bail};
use clap::ValueEnum;
use shared::{WorkTree, user_dirs};

use crate::layout::{LAYOUTS, Layout};

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Scope {
    /// You, in every project
    User,
    /// Everyone in this project, through a file that is checked in
    Project,
    /// You, in this project (Claude Code only)
    Local,
}

impl fmt::Display for Scope {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::User => "user",
            Self::Project => "project",
            Self::Local => "local",
        })
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Target {
    pub layout: &'static Layout,
    pub scope: Scope,
    /// The host's folder at this scope.
    pub folder: PathBuf,
    pub settings: PathBuf,
    /// The home, or the root of the project.
    pub base: PathBuf,
}

impl Target {
    pub fn new(layout: &'static Layout, scope: Scope, project: &WorkTree) -> Result<Self> {
        let file = match (scope, layout.local_settings) {
            (Scope::Local, Some(file)) => file,
            (Scope::Local, None) => {
                bail!("{} has no local settings; use --scope user or project", layout.host.name())
            }
            _ => layout.settings,
        };
        let home = user_dirs::home().context("HOME is not set")?;
        let own = user_folder(layout, &home)?;
        let (folder, base) = match scope {
            Scope::User => (own.clone(), home),
            _ => (project.root.join(layout.project_folder), project.root.clone()),
        };
        let real =
            |folder: &Path| Some(folder.parent()?.canonicalize().ok()?.join(folder.file_name()?));
        if scope == Scope::Project && real(&folder) == real(&own) {
            bail!("{} holds your user settings; run this in a project", folder.display());
        }
        Ok(Self { layout, scope, settings: folder.join(file), folder, base })
    }

    /// Every settings file that could apply in `project`, whether or not it exists.
    pub fn all(project: &WorkTree) -> impl Iterator<Item = Self> {
        LAYOUTS.into_iter().flat_map(move |layout| {
            let scopes = Scope::value_variants().iter();
            scopes.filter_map(move |&scope| Self::new(layout, scope, project).ok())
        })
    }
}

fn user_folder(layout: &Layout, home: &Path) -> Result<PathBuf> {
    let (variable, within) = layout.user_folder_variable;
    match env::var_os(variable).filter(|value| !value.is_empty()) {
        Some(moved) => Ok(path::absolute(moved)?.join(within).components().collect()),
        None => Ok(home.join(layout.user_folder)),
    }
}

pub fn current_project() -> Result<WorkTree> {
    Ok(WorkTree::containing(&env::current_dir().context("cannot tell the current folder")?))
}
