//! Finds the two configuration files and lays one over the other.

use std::path::PathBuf;
use std::rc::Rc;

use serde::Deserialize;
use toml::Spanned;
use toml::de::{DeTable, DeValue, Deserializer};

use super::steps::Misfit;
use super::{Config, USER_ONLY, diagnose};
use crate::{Fault, WorkTree, files, user_dirs};

pub const PROJECT_FILE: &str = ".gates.toml";
const MAX_CONFIG: u64 = 1 << 20;

/// The configuration less any broken file, and what was broken.
pub struct Loaded {
    pub config: Rc<Config>,
    pub fault: Option<Fault>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    User,
    Project,
}

/// One configuration file.
pub struct Layer {
    pub origin: Origin,
    pub path: PathBuf,
    pub text: String,
}

pub fn load(tree: &WorkTree) -> Loaded {
    stack(layers(tree))
}

/// The user's file alone, whatever project there is.
pub fn load_for_user() -> Loaded {
    stack(user_layer().into_iter())
}

fn stack(layers: impl Iterator<Item = Result<Layer, Fault>>) -> Loaded {
    let mut fault = None;
    let mut sound = Vec::new();
    for layer in layers {
        match layer {
            Ok(layer) => sound.push(layer),
            Err(unreadable) => fault = Some(unreadable),
        }
    }
    loop {
        match combine(&sound) {
            Ok(config) => return Loaded { config: Rc::new(config), fault },
            Err(unplaced) => {
                // A merged table no longer knows its lines, so ask each file alone.
                let mut alone = sound.iter().enumerate().rev();
                let culprit = alone.find_map(|(at, layer)| Some((at, layer.check().err()?)));
                let (at, cause) = culprit.unwrap_or((sound.len() - 1, unplaced));
                sound.remove(at);
                fault.get_or_insert(cause);
            }
        }
    }
}

/// The files that exist, the user's first.
pub fn layers(tree: &WorkTree) -> impl Iterator<Item = Result<Layer, Fault>> {
    let of_project = |tree: &WorkTree| {
        let text = tree.read(PROJECT_FILE, MAX_CONFIG).transpose()?;
        let path = tree.root.join(PROJECT_FILE);
        Some(text.map(|text| Layer { origin: Origin::Project, path, text }))
    };
    // A file that is not checked in is missing from a new worktree.
    user_layer().into_iter().chain(of_project(tree).or_else(|| of_project(&tree.main_checkout()?)))
}

fn user_layer() -> Option<Result<Layer, Fault>> {
    let path = user_dirs::config_file()?;
    let text = files::read_text(&path, MAX_CONFIG).transpose()?;
    Some(text.map(|text| Layer { origin: Origin::User, path, text }))
}

fn combine(layers: &[Layer]) -> Result<Config, Fault> {
    let Some((top, below)) = layers.split_last() else { return Ok(Config::default()) };
    let mut table = top.table()?;
    for layer in below {
        underlay(table.get_mut(), layer.table()?.into_inner(), false);
    }
    let config = top.typed(table)?;
    // A step may require one from the other file, so only the whole can be checked.
    config.steps.validate().map_err(|Misfit { step, cause }| {
        let placed = layers.iter().rev().find_map(|layer| {
            let start = find(layer.table().ok()?.get_ref(), &["steps", step])?.span().start;
            Some(diagnose::at(layer, start, &cause))
        });
        placed.unwrap_or_else(|| Fault::in_file(&top.path, cause))
    })?;
    Ok(config)
}

/// Fills `project` with what only `user` has. Lists of tables add up, the user's `mode` stands,
/// and otherwise the project wins: within a top-level table, a whole value (or step) at a time.
fn underlay<'a>(project: &mut DeTable<'a>, user: DeTable<'a>, nested: bool) {
    for (key, theirs) in user {
        let ours = project.get_mut(&key).filter(|_| key.get_ref() != "mode");
        let Some(ours) = ours else {
            project.insert(key, theirs);
            continue;
        };
        match (ours.get_mut(), theirs.into_inner()) {
            (DeValue::Table(ours), DeValue::Table(theirs)) if !nested => {
                underlay(ours, theirs, true);
            }
            (DeValue::Array(ours), DeValue::Array(theirs))
                if theirs.iter().all(|item| item.get_ref().is_table()) =>
            {
                *ours = theirs.into_iter().chain(ours.iter().cloned()).collect();
            }
            _ => {}
        }
    }
}

impl Layer {
    pub fn table(&self) -> Result<Spanned<DeTable<'_>>, Fault> {
        let table = DeTable::parse(&self.text).map_err(|error| diagnose::fault(self, &error))?;
        let mut forbidden = USER_ONLY.iter().filter(|_| self.origin == Origin::Project);
        match forbidden.find_map(|key| Some((key.join("."), find(table.get_ref(), key)?))) {
            Some((key, value)) => Err(diagnose::at(
                self,
                value.span().start,
                &format!("`{key}` can only be set in the user's own gates/config.toml"),
            )),
            None => Ok(table),
        }
    }

    fn typed(&self, table: Spanned<DeTable<'_>>) -> Result<Config, Fault> {
        Config::deserialize(Deserializer::from(table))
            .map_err(|error| diagnose::fault(self, &error))
    }

    pub(super) fn check(&self) -> Result<Config, Fault> {
        self.typed(self.table()?)
    }
}

fn find<'t, 'a>(table: &'t DeTable<'a>, key: &[&str]) -> Option<&'t Spanned<DeValue<'a>>> {
    match key {
        [] => None,
        [last] => table.get(*last),
        [first, rest @ ..] => find(table.get(*first)?.get_ref().as_table()?, rest),
    }
}
