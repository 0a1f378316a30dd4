//! The record that a step has passed, and whether it still holds.

use std::time::{Duration, SystemTime};

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use shared::config::{Globs, Period, Step};
use shared::repo::{Difference, Snapshot};
use shared::state::{Effect, Folder, Record, State};
use shared::{Context, Fault, WorkTree, text};

use super::file_list;
use crate::target::{Content, Target};

const PREFIX: &str = "pass-";

#[derive(Deserialize, Serialize)]
pub struct Pass {
    at: SystemTime,
    /// A fingerprint of the step's commands and paths.
    definition: String,
    /// Empty outside git.
    content: Snapshot,
}

impl Pass {
    /// A pass at the time `at` for the work tree of `target` as it is now.
    pub fn new(step: &Step, target: &Target, at: SystemTime) -> Result<Self, Fault> {
        let repo = target.repo.as_ref().filter(|_| step.watches_files());
        let content = repo.map(|repo| repo.work_tree()).transpose()?.cloned().unwrap_or_default();
        Ok(Self { at, definition: definition(step), content })
    }

    pub fn save(&self, tree: &WorkTree, name: &str) -> Effect {
        record(tree, name).write(self)
    }

    /// The files that the step covers, and that `target` does not have as they were.
    pub fn differences(&self, step: &Step, target: &Target) -> Result<Vec<Difference>, Fault> {
        if !step.watches_files() {
            return Ok(Vec::new());
        }
        let mut files = target.differences_from(&self.content)?;
        files.retain(|file| step.covers(&file.path));
        Ok(files)
    }
}

pub enum Standing {
    Fresh {
        since: SystemTime,
    },
    Missing,
    Redefined,
    Expired {
        age: Period,
    },
    Differs(Vec<Difference>),
    /// This earlier part of the command line changes what would have to be compared.
    Unforeseeable(String),
    /// Git does not know the branch that ships.
    Unfetched(String),
}

impl Standing {
    pub fn is_fresh(&self) -> bool {
        matches!(self, Self::Fresh { .. })
    }

    /// Follows the step's name in a sentence.
    pub fn describe(&self, step: &Step) -> String {
        match self {
            Self::Fresh { since } => {
                format!("passed {} ago", Period(since.elapsed().unwrap_or_default()))
            }
            Self::Missing => "has not passed yet".into(),
            Self::Redefined => "has other commands or paths than when it passed".into(),
            Self::Expired { age } => {
                format!("passed {age} ago, and that has expired: its ttl is {}", step.ttl)
            }
            Self::Differs(files) => {
                format!("passed on other content; changed: {}", file_list(files))
            }
            Self::Unforeseeable(command) => {
                format!("cannot vouch for what `{}` will leave", text::excerpt(command, 60))
            }
            Self::Unfetched(name) => {
                format!("cannot vouch for {}, which git does not know", text::excerpt(name, 100))
            }
        }
    }
}

/// Whether the step's pass vouches for `target`.
pub fn standing(
    context: &Context,
    target: &Target,
    name: &str,
    step: &Step,
) -> Result<Standing, Fault> {
    if step.watches_files() {
        if let Content::ChangedBy(command) = &target.content {
            return Ok(Standing::Unforeseeable(command.clone()));
        }
        if let Some(name) = target.unknown_revision() {
            return Ok(Standing::Unfetched(name.to_owned()));
        }
    }
    let is_usable = |pass: &Pass| target.repo.as_ref().is_none_or(|repo| repo.knows(&pass.content));
    let found = context.state().read(&record(&target.tree, name)).filter(is_usable);
    // A pass from the future would never expire. A clock that was set back a little is forgiven.
    let found = found.filter(|pass| pass.at <= context.now() + Duration::from_secs(60));
    let Some(pass) = found else { return Ok(Standing::Missing) };
    let age = Period(context.now().duration_since(pass.at).unwrap_or_default());
    Ok(if pass.definition != definition(step) {
        Standing::Redefined
    } else if age >= step.ttl {
        Standing::Expired { age }
    } else {
        let files = pass.differences(step, target)?;
        if files.is_empty() { Standing::Fresh { since: pass.at } } else { Standing::Differs(files) }
    })
}

pub fn has_pass(state: State, tree: &WorkTree, name: &str) -> bool {
    state.read::<IgnoredAny>(&record(tree, name)).is_some()
}

pub fn clear(tree: &WorkTree, name: &str) -> Effect {
    record(tree, name).remove()
}

pub fn all_passes(state: State, tree: &WorkTree) -> impl Iterator<Item = Record> {
    let found = state.list::<IgnoredAny>(&Folder::of_work_tree(tree), PREFIX);
    found.into_iter().map(|(record, _)| record)
}

fn record(tree: &WorkTree, name: &str) -> Record {
    Folder::of_work_tree(tree).record(format!("{PREFIX}{name}"))
}

fn definition(step: &Step) -> String {
    let paths = step.paths.as_ref().map(Globs::as_slice);
    text::fingerprint(serde_json::json!([*step.run, paths]).to_string())
}
