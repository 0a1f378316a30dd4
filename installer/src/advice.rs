//! What the user should know right after an install.

use std::fmt::Display;

use hook_gates::pr_guidance;
use hook_gates::report::{self, DOUBTFUL, PLAIN, styled};
use shared::{WorkTree, config};

use crate::launch::Launch;
use crate::plan::{Plan, Revision};
use crate::setup::Setup;
use crate::target::Scope;
use crate::{binaries, repository, switches};

pub fn give(note: impl Display) {
    report::line(format_args!("{} {}", styled(DOUBTFUL, "note:"), styled(PLAIN, note)));
}

pub fn after_install(plan: &Plan) -> Vec<String> {
    let mut advice = Vec::new();
    for Revision { new, .. } in plan.revisions.iter().filter(|one| !one.new.programs.is_empty()) {
        let of_setup =
            [not_on_path(new, plan), wrong_side_of_git(new, plan), no_guidelines(new, plan)];
        let reminder = (new.target.scope == Scope::Project)
            .then(|| new.target.layout.project_reminder.to_owned());
        let off = switches::off(new.target.layout, &plan.project);
        let off = off.iter().map(ToString::to_string);
        for line in of_setup.into_iter().flatten().chain(off).chain(reminder) {
            if !advice.contains(&line) {
                advice.push(line);
            }
        }
    }
    advice.extend(reminders(plan));
    advice
}

/// What the hosts whose settings change need from the user.
pub fn reminders(plan: &Plan) -> Vec<String> {
    let targets = plan.revisions.iter().map(|revision| &revision.new.target);
    let changed = targets.filter(|target| {
        plan.changes.iter().any(|change| change.path == target.settings && change.after.is_some())
    });
    let mut reminders: Vec<_> =
        changed.filter_map(|target| target.layout.reminder).map(str::to_owned).collect();
    reminders.dedup();
    reminders
}

/// The guidelines that `pr-guidance-gate` looks for in `project`, if they are not there.
pub fn missing_guidelines(project: &WorkTree) -> Option<String> {
    let named = config::load(project).config.pr_guidance.doc.clone();
    let name = named.unwrap_or_else(|| pr_guidance::DEFAULT_DOCUMENT.to_owned());
    (!matches!(project.locate(&name), Ok(Some(_)))).then_some(name)
}

fn no_guidelines(setup: &Setup, plan: &Plan) -> Option<String> {
    let gate = pr_guidance::GATE.about.name;
    let name = missing_guidelines(&plan.project).filter(|_| setup.programs.has(gate))?;
    let is_coming = plan.changes.iter().any(|change| change.path.ends_with(&name));
    let place = if plan.project.is_git() { "This project" } else { "This folder" };
    (!is_coming).then(|| {
        format!(
            "{place} has no {name} for {gate} to show. Write one, or run this again with --starter."
        )
    })
}

fn not_on_path(setup: &Setup, plan: &Plan) -> Option<String> {
    let is_needed = setup.launch(&plan.folder) == Launch::OnPath;
    let is_missing = setup.programs.binaries().iter().any(|name| binaries::on_path(name).is_none());
    (is_needed && is_missing).then(|| {
        format!(
            "A project's entries find the binaries on PATH, and they are not on yours, so no gate \
             will run. Add {} to PATH.",
            plan.folder.display()
        )
    })
}

fn wrong_side_of_git(setup: &Setup, plan: &Plan) -> Option<String> {
    let file = &setup.target.settings;
    let advice = match (setup.target.scope, repository::ignores(&plan.project, file)) {
        _ if !plan.project.is_git() => return None,
        (Scope::Project, true) => "is ignored by git, so it will not reach your team",
        (Scope::Local, false) => "holds paths of this machine. Add it to .gitignore",
        _ => return None,
    };
    Some(format!("{} {advice}.", file.display()))
}
