//! Install, uninstall and refresh.

use anyhow::{Result, ensure};
use hook_gates::report;
use shared::WorkTree;

use crate::change::Change;
use crate::cli::{Consent, Install, Selection};
use crate::layout::{CLAUDE, LAYOUTS};
use crate::plan::Plan;
use crate::programs::Programs;
use crate::settings::{self, Settings};
use crate::setup::Setup;
use crate::target::{Scope, Target};
use crate::{advice, disk, extras, wizard};

/// Adds to what is there, less `dropped`. Returns whether the files now hold that.
pub fn install(request: &Install, dropped: &Programs, project: &WorkTree) -> Result<bool> {
    let Install { selection, vendor, starter, consent } = request;
    let named = selection.programs();
    let scope = selection.scope.unwrap_or(if *vendor { Scope::Project } else { Scope::User });
    let hosts = if selection.host.is_empty() { &[&CLAUDE] } else { &*selection.host };
    carry_out(consent, advice::after_install, || {
        let mut plan = Plan::new(project)?;
        for layout in LAYOUTS.into_iter().filter(|layout| hosts.contains(layout)) {
            plan.revise(&Target::new(layout, scope, project)?, |setup| {
                match &named {
                    Some(named) => setup.programs = setup.programs.without(dropped).with(named),
                    None if setup.programs.is_empty() && !starter => {
                        setup.programs = Programs::suggested();
                    }
                    None => {}
                }
                setup.vendored |= vendor;
            })?;
        }
        plan.add_extras()?;
        plan.remove_extras()?;
        if *starter {
            plan.add(extras::starter(project))?;
        }
        Ok(plan)
    })
}

/// Each flag narrows what goes: with none, every gate leaves every file.
pub fn uninstall(selection: &Selection, consent: &Consent, project: &WorkTree) -> Result<()> {
    let named = selection.programs();
    let going = named.clone().unwrap_or_else(Programs::all);
    // A broken file stops the run only if it was asked for, or may hold gates.
    let matters = |target: &Target| {
        let is_meant = target.layout == &CLAUDE || !selection.host.is_empty();
        is_meant && selection.scope.is_some() || settings::seem_ours(target)
    };
    carry_out(consent, advice::reminders, || {
        let mut plan = Plan::new(project)?;
        for target in Target::all(project).filter(|one| selection.covers(one) && matters(one)) {
            let present = Settings::read(&target)?.programs();
            if named.is_none() || !present.shared_with(&going).is_empty() {
                plan.revise(&target, |setup| setup.programs = present.without(&going))?;
            }
        }
        plan.remove_extras()?;
        Ok(plan)
    })?;
    Ok(())
}

/// Rewrites our entries in every file to what this version writes. One bad file stops no other.
pub fn refresh(project: &WorkTree) -> Result<()> {
    let _lock = disk::lock()?;
    let mut plan = Plan::new(project)?;
    let mut failures = Vec::new();
    for target in Target::all(project).filter(settings::seem_ours) {
        match Settings::read(&target).map(|settings| Setup::found(&target, &settings)) {
            Ok(setup) if setup.vendored => advice::give(format_args!(
                "This project's vendored binaries stay as they are. To renew them, run `{}`.",
                setup.command()
            )),
            _ => failures.extend(plan.revise(&target, |_| ()).err()),
        }
    }
    failures.extend(plan.changes.iter().filter_map(|change| change.make().err()));
    advice::reminders(&plan).iter().for_each(advice::give);
    let causes: Vec<_> = failures.iter().map(|failure| format!("{failure:#}")).collect();
    ensure!(causes.is_empty(), "{}", causes.join("\n"));
    Ok(())
}

/// Makes the plan's changes, after showing them and asking if need be. Returns whether it did.
fn carry_out(
    consent: &Consent,
    advise: fn(&Plan) -> Vec<String>,
    plan: impl Fn() -> Result<Plan>,
) -> Result<bool> {
    let unasked = consent.yes && !consent.dry_run;
    // No lock is held while a question is open. A change checks that its file is still as planned.
    let lock = unasked.then(disk::lock).transpose()?;
    let plan = plan()?;
    if plan.changes.is_empty() {
        report::line("Nothing to change.");
    } else if unasked || is_accepted(&plan, consent, advise)? {
        let _lock = lock.map_or_else(disk::lock, Ok)?;
        plan.changes.iter().try_for_each(Change::make)?;
    } else {
        report::line("Nothing was changed.");
        return Ok(false);
    }
    for Setup { target, programs, .. } in plan.installed() {
        let host = target.layout.host.name();
        report::line(format_args!("{host}, {} scope: {programs}", target.scope));
    }
    advise(&plan).iter().for_each(advice::give);
    Ok(true)
}

fn is_accepted(plan: &Plan, consent: &Consent, advise: fn(&Plan) -> Vec<String>) -> Result<bool> {
    plan.changes.iter().for_each(Change::show);
    if consent.dry_run {
        advise(plan).iter().for_each(advice::give);
        return Ok(false);
    }
    wizard::confirm("Make these changes?")
}
