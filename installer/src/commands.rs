//! Install, uninstall and refresh.

use anyhow::{Result, bail};
use shared::WorkTree;

use crate::cli::{Consent, Install, Selection};
use crate::layout::CLAUDE;
use crate::plan::{Plan, Revision};
use crate::programs::{CHAIN, Programs};
use crate::settings::Settings;
use crate::target::{Scope, Target};
use crate::terminal::{self, NOTABLE};
use crate::{advice, disk, extras, wizard};

pub fn install(request: &Install, project: &WorkTree) -> Result<()> {
    let Install { selection, vendor, starter, consent } = request;
    let Some(programs) = selection.programs() else {
        bail!("name the gates with --gates: all, or some of {}", Programs::all())
    };
    let scope = selection.scope.unwrap_or(if *vendor { Scope::Project } else { Scope::User });
    let hosts = if selection.host.is_empty() { &[&CLAUDE] } else { &*selection.host };
    let plan = carry_out(consent, || {
        let mut plan = Plan::new(project)?;
        for (index, layout) in hosts.iter().enumerate() {
            if !hosts[..index].contains(layout) {
                plan.revise(&Target::new(layout, scope, project)?, |setup| {
                    setup.programs = setup.programs.with(&programs);
                    setup.vendored |= vendor;
                })?;
            }
        }
        plan.add_extras()?;
        if *starter {
            plan.add(extras::starter(project))?;
        }
        Ok(plan)
    })?;
    let Some(plan) = plan else { return Ok(()) };
    for Revision { new, .. } in plan.revisions.iter().filter(|_| !consent.dry_run) {
        let Target { layout, scope, .. } = new.target;
        terminal::plain(format_args!(
            "{} ({scope} scope) runs: {}",
            layout.host.name(),
            new.programs
        ));
    }
    advice::after_install(&plan).iter().for_each(note);
    Ok(())
}

/// Each flag narrows what goes: with none, every gate leaves every file.
pub fn uninstall(selection: &Selection, consent: &Consent, project: &WorkTree) -> Result<()> {
    let going = selection.programs().unwrap_or_else(Programs::all);
    let plan = carry_out(consent, || {
        let mut plan = Plan::new(project)?;
        for target in Target::all(project).filter(|target| selection.covers(target)) {
            let is_named = selection.scope.is_some()
                && (target.layout == &CLAUDE || !selection.host.is_empty());
            if is_named || seems_ours(&target) {
                let present = Settings::read(&target)?.programs();
                // A file without any of these gates is not even brought up to date.
                if present.is_empty() || present.without(&going) != present {
                    plan.revise(&target, |setup| setup.programs = present.without(&going))?;
                }
            }
        }
        plan.remove_extras()?;
        Ok(plan)
    })?;
    plan.iter().flat_map(advice::reminders).for_each(|reminder| note(&reminder));
    Ok(())
}

/// Rewrites our entries in every file to what this version writes. One bad file stops no other.
pub fn refresh(project: &WorkTree) -> Result<()> {
    let _lock = disk::lock()?;
    let mut plan = Plan::new(project)?;
    let mut failures = Vec::new();
    for target in Target::all(project).filter(seems_ours) {
        if Settings::read(&target).is_ok_and(|settings| settings.is_vendored()) {
            note(&format!(
                "{} runs vendored binaries, which stay as they are. To renew them, run \
                 `hooks-install --vendor`.",
                target.settings.display()
            ));
        } else {
            failures.extend(plan.revise(&target, |_| ()).err());
        }
    }
    failures.extend(plan.changes.iter().filter_map(|change| change.make().err()));
    advice::reminders(&plan).iter().for_each(note);
    let last = failures.pop();
    failures.iter().for_each(terminal::error);
    last.map_or(Ok(()), Err)
}

/// Shows the plan, makes its changes, or asks first. Returns it unless the user declines.
fn carry_out(consent: &Consent, plan: impl Fn() -> Result<Plan>) -> Result<Option<Plan>> {
    let unasked = consent.yes && !consent.dry_run;
    let mut _lock = unasked.then(disk::lock).transpose()?;
    let plan = plan()?;
    if plan.changes.is_empty() {
        terminal::plain("Nothing to change.");
        return Ok(Some(plan));
    }
    if !unasked {
        plan.changes.iter().for_each(|change| change.show());
        if consent.dry_run {
            terminal::plain("This was a dry run: nothing was changed.");
            return Ok(Some(plan));
        }
        if !wizard::confirm("Make these changes?")? {
            terminal::plain("Nothing was changed.");
            return Ok(None);
        }
        _lock = Some(disk::lock()?);
    }
    plan.changes.iter().try_for_each(|change| change.make())?;
    Ok(Some(plan))
}

/// Whether the file names one of our programs, even if it is too broken to tell more.
pub fn seems_ours(target: &Target) -> bool {
    let bytes = disk::read(&target.settings).ok().flatten().unwrap_or_default();
    let text = String::from_utf8_lossy(&bytes);
    text.contains(CHAIN) || Programs::all().names().iter().any(|name| text.contains(name))
}

fn note(advice: &String) {
    terminal::tagged(NOTABLE, "note:", advice);
}
