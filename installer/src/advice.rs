//! What the user should know right after an install.

use std::fmt::Display;
use std::path::PathBuf;

use hook_gates::pr_guidance;
use hook_gates::report::{self, DOUBTFUL, PLAIN, styled};
use shared::{WorkTree, config};

use crate::launch::Launch;
use crate::plan::Plan;
use crate::settings::Settings;
use crate::setup::Setup;
use crate::target::{Scope, Target};
use crate::{binaries, extras, repository, switches};

pub fn give(note: impl Display) {
    report::line(format_args!("{} {}", styled(DOUBTFUL, "note:"), styled(PLAIN, note)));
}

pub fn after_install(plan: &Plan) -> Vec<String> {
    let mut advice = Vec::new();
    for setup in plan.installed() {
        let Target { layout, scope, .. } = setup.target;
        let notes = [
            not_on_path(setup, plan),
            wrong_side_of_git(setup, plan),
            no_guidelines(setup, plan),
            Settings::read(&setup.target).ok().and_then(|settings| unknown_value(setup, &settings)),
            (scope == Scope::Project).then(|| layout.project_reminder.to_owned()),
        ];
        let off = switches::off(layout, &plan.project);
        for note in off.iter().map(ToString::to_string).chain(notes.into_iter().flatten()) {
            if !advice.contains(&note) {
                advice.push(note);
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
    let named = config::load(project).config.pr_guidance.doc.as_ref().map(ToString::to_string);
    let name = named.unwrap_or_else(|| pr_guidance::DEFAULT_DOCUMENT.to_owned());
    (!matches!(project.locate(&name), Ok(Some(_)))).then_some(name)
}

pub fn unknown_value(setup: &Setup, settings: &Settings) -> Option<String> {
    let (file, flaw) = (setup.target.settings.display(), settings.unknown_value.as_ref()?);
    Some(format!(
        "{file}, {flaw}. For a value that it does not know, Claude Code ignores the file."
    ))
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
    let settings = &setup.target.settings;
    let is_ignored = |file: &PathBuf| repository::ignores(&plan.project, file);
    match setup.target.scope {
        Scope::Project => {
            let binaries = extras::vendored(setup).into_iter().map(|(_, path)| path);
            let documents = extras::documents(setup).into_iter().map(|document| document.path);
            let mut files = [settings.clone()].into_iter().chain(binaries).chain(documents);
            let file = files.find(is_ignored)?;
            Some(format!("{} is ignored by git, so it will not reach your team.", file.display()))
        }
        Scope::Local if plan.project.is_git() && !is_ignored(settings) => Some(format!(
            "{} holds paths of this machine. Add it to .gitignore.",
            settings.display()
        )),
        _ => None,
    }
}
