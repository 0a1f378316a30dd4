//! Keeps the rules whose conditions hold.

use std::collections::BTreeMap;

use shared::config::{Globs, Rule};
use shared::event::Kind;
use shared::state::Effect;
use shared::{Context, Event, Fault, text};

use super::firing::Firing;
use crate::target::{Target, memo};

/// Whether the conditions held, by rule and culprit. Once a commit or a push is done its changes
/// are no longer new, so this is noted before.
type Held = BTreeMap<String, bool>;

/// The firings that stand, each with the targets that meet its conditions, and what to remember.
pub fn apply(
    mut firings: Vec<Firing>,
    event: &Event,
    context: &Context,
) -> Result<(Vec<Firing>, Option<Effect>), Fault> {
    let is_noted = |rule: &Rule| rule.changed.is_some() && rule.follows_up();
    let note = firings.iter().any(|one| is_noted(one.rule())).then(|| memo::record(event, "held"));
    let is_after = matches!(event.kind, Kind::After(..));
    let earlier = note.as_ref().filter(|_| is_after).and_then(|note| context.state().read(note));
    let mut held: Held = earlier.unwrap_or_default();
    let mut changes = Changes::default();
    for firing in firings.iter_mut().filter(|firing| firing.rule().has_conditions()) {
        let rule = firing.rule();
        let key =
            is_noted(rule).then(|| text::fingerprint([&*rule.name, &firing.culprit].join("\0")));
        let before = key.as_ref().filter(|_| is_after).and_then(|key| held.get(key).copied());
        let mut targets = Vec::new();
        for target in &firing.targets {
            if before.map_or_else(|| hold(rule, target, &mut changes), Ok)? {
                targets.push(target.clone());
            }
        }
        held.extend(key.map(|key| (key, !targets.is_empty())));
        firing.targets = targets;
    }
    firings.retain(|firing| !firing.rule().has_conditions() || !firing.targets.is_empty());
    let note = note.filter(|_| matches!(event.kind, Kind::Before(_)));
    Ok((firings, note.map(|note| note.write(&held))))
}

/// The changed paths of the last target. The commands of a line mostly share one.
#[derive(Default)]
struct Changes {
    target: Option<Target>,
    paths: Vec<String>,
}

impl Changes {
    fn of(&mut self, target: &Target) -> Result<&[String], Fault> {
        if !self.target.as_ref().is_some_and(|last| last.is_same(target)) {
            *self = Self { target: Some(target.clone()), paths: target.changed_paths()? };
        }
        Ok(&self.paths)
    }
}

fn hold(rule: &Rule, target: &Target, changes: &mut Changes) -> Result<bool, Fault> {
    let on_branch =
        |globs: &Globs| target.branch.as_ref().is_some_and(|name| globs.match_name(name));
    if !rule.branch.as_ref().is_none_or(on_branch)
        || rule.worktree.is_some() && rule.worktree != target.linked
    {
        return Ok(false);
    }
    let Some(globs) = &rule.changed else { return Ok(true) };
    Ok(changes.of(target)?.iter().any(|path| globs.match_path(path)))
}
