//! Keeps the rules whose conditions hold.

use shared::config::{Globs, Rule};
use shared::event::Kind;
use shared::state::{Effect, Folder};
use shared::{Context, Event, Fault, text};

use super::firing::Firing;
use crate::target::Target;

/// The firings that stand, each with the targets that meet its conditions, and what to remember.
pub fn apply(
    firings: Vec<Firing>,
    event: &Event,
    context: &Context,
) -> Result<(Vec<Firing>, Vec<Effect>), Fault> {
    let (mut standing, mut notes) = (Vec::new(), Vec::new());
    for mut firing in firings {
        let rule = firing.rule();
        if !rule.has_conditions() {
            standing.push(firing);
            continue;
        }
        // Once a commit or a push is done its changes are no longer new, so they are noted before.
        let note = (rule.changed.is_some() && rule.follows_up()).then(|| {
            let key = text::fingerprint([&*rule.name, &firing.culprit].join("\0"));
            Folder::of_session(&event.session).record(format!("changed-{key}"))
        });
        let noted = note.as_ref().filter(|_| matches!(event.kind, Kind::After(..)));
        let held_before = noted.and_then(|note| context.state().read::<bool>(note));
        let mut targets = Vec::new();
        for target in &firing.targets {
            if held_before.map_or_else(|| hold(rule, target), Ok)? {
                targets.push(target.clone());
            }
        }
        if let (Some(note), Kind::Before(_)) = (note, &event.kind) {
            notes.push(note.write(&!targets.is_empty()));
        }
        if !targets.is_empty() {
            firing.targets = targets;
            standing.push(firing);
        }
    }
    Ok((standing, notes))
}

fn hold(rule: &Rule, target: &Target) -> Result<bool, Fault> {
    let on_branch =
        |globs: &Globs| target.branch.as_ref().is_some_and(|name| globs.match_name(name));
    if !rule.branch.as_ref().is_none_or(on_branch)
        || rule.worktree.is_some() && rule.worktree != target.linked
    {
        return Ok(false);
    }
    let Some(globs) = &rule.changed else { return Ok(true) };
    Ok(target.changed_paths()?.iter().any(|path| globs.match_path(path)))
}
