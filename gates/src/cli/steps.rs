//! `gates run`, `gates mark` and `gates reset`: the commands that record and clear passes.

use std::ffi::OsString;
use std::path::Path;
use std::process::{Command, ExitCode};

use anyhow::{Context as _, Result, bail};
use shared::config::Step;
use shared::state::Record;
use shared::{Context, WorkTree, text};

use super::here;
use crate::report::{self, GOOD, HEADING, PLAIN, styled};
use crate::steps::{self, Pass, Standing};
use crate::target::Target;
use crate::workflow;

#[derive(clap::Args)]
pub struct Run {
    /// The steps that they require run first, unless those are fresh
    #[arg(required = true, value_name = "STEP")]
    steps: Vec<String>,
    /// Run them even if they are fresh
    #[arg(long)]
    force: bool,
}

#[derive(clap::Args)]
pub struct Mark {
    #[arg(required = true, value_name = "STEP")]
    steps: Vec<String>,
}

#[derive(clap::Args)]
pub struct Reset {
    /// Only these steps
    #[arg(value_name = "STEP")]
    steps: Vec<String>,
    /// Also forget the successes that rate limits have counted
    #[arg(long)]
    limits: bool,
}

pub fn run(args: &Run) -> Result<ExitCode> {
    here(|context, tree| {
        let config = context.config_at(&tree.root)?;
        let order = config.steps.in_order(args.steps.iter().map(String::as_str))?;
        let is_named = |name: &str| args.steps.iter().any(|named| named == name);
        let now = Target::work_tree(tree.clone())?;
        for (name, step) in order.iter().filter(|(_, step)| step.run.is_empty()) {
            if is_named(name) {
                bail!(
                    "step `{name}` has no commands to run.\n{}",
                    steps::instruction(context, name, step, "")
                );
            }
            insist_on(context, &now, name, step)?;
        }
        for (name, step) in order.into_iter().filter(|(_, step)| !step.run.is_empty()) {
            run_step(context, tree, name, step, args.force && is_named(name))?;
        }
        Ok(ExitCode::SUCCESS)
    })
}

fn run_step(
    context: &Context,
    tree: &WorkTree,
    name: &str,
    step: &Step,
    force: bool,
) -> Result<()> {
    let before = Target::work_tree(tree.clone())?;
    let standing = steps::standing(context, &before, name, step)?;
    // Outside git there is no telling whether the files have changed.
    if let (Standing::Fresh { since }, false, true) = (&standing, force, tree.is_git()) {
        // The content is the same, but git may track other files of it by now.
        Pass::new(step, &before, *since)?.save(tree, name).apply()?;
        let state = standing.describe(step);
        report::line(format_args!(
            "{} {name} {state}, so it is skipped; --force reruns it.",
            styled(GOOD, "fresh:")
        ));
        return Ok(());
    }
    let started = Pass::new(step, &before, context.now())?;
    for command in step.run.iter() {
        report::line(styled(HEADING, format_args!("$ {command}")));
        if let Err(failure) = execute(command, &[], &tree.root) {
            if standing.is_fresh() {
                steps::clear(tree, name).apply()?;
            }
            return Err(failure.context(format!("step `{name}` failed, and no pass is recorded")));
        }
    }
    let after = Target::work_tree(tree.clone())?;
    let changed = started.differences(step, &after)?;
    if !changed.is_empty() {
        bail!(
            "step `{name}` succeeded, but no pass is recorded, because files changed while it ran: {}.\n\
             Run it again. If it writes them every time, add them to .gitignore or leave them out of its `paths`.",
            steps::file_list(&changed)
        );
    }
    record(context, &after, name, step)
}

/// Runs a command of the project's with `sh`, on our own input and output.
pub fn execute(command: &str, arguments: &[OsString], folder: &Path) -> Result<()> {
    let mut shell = Command::new("sh");
    shell.args(["-ec", command, "gates"]).args(arguments).current_dir(folder);
    match shell.status().context("cannot start `sh`")? {
        status if status.success() => Ok(()),
        status => bail!("`{}` ended with {status}", text::excerpt(command, 100)),
    }
}

pub fn mark(args: &Mark) -> Result<ExitCode> {
    here(|context, tree| {
        let config = context.config_at(&tree.root)?;
        let order = config.steps.in_order(args.steps.iter().map(String::as_str))?;
        let (named, required): (Vec<_>, Vec<_>) =
            order.into_iter().partition(|(name, _)| args.steps.iter().any(|named| named == name));
        if let Some((name, step)) = named.iter().find(|(_, step)| !step.run.is_empty()) {
            let command = steps::recording_command(context, name, step);
            bail!("step `{name}` has commands, so it passes only by running them: `{command}`");
        }
        let now = Target::work_tree(tree.clone())?;
        required.iter().try_for_each(|(name, step)| insist_on(context, &now, name, step))?;
        named.iter().try_for_each(|(name, step)| record(context, &now, name, step))?;
        Ok(ExitCode::SUCCESS)
    })
}

fn insist_on(context: &Context, now: &Target, name: &str, step: &Step) -> Result<()> {
    match steps::standing(context, now, name, step)? {
        Standing::Fresh { .. } => Ok(()),
        stale => bail!(
            "step `{name}` is required first, and it {}.\n{}",
            stale.describe(step),
            steps::instruction(context, name, step, "")
        ),
    }
}

fn record(context: &Context, now: &Target, name: &str, step: &Step) -> Result<()> {
    Pass::new(step, now, context.now())?.save(&now.tree, name).apply()?;
    let label = if step.run.is_empty() { "marked:" } else { "passed:" };
    let place = styled(PLAIN, now.place());
    report::line(format_args!("{} {name} holds for {} on {place}.", styled(GOOD, label), step.ttl));
    Ok(())
}

pub fn reset(args: &Reset) -> Result<ExitCode> {
    here(|context, tree| {
        let mut effects: Vec<_> = args.steps.iter().map(|name| steps::clear(tree, name)).collect();
        if args.steps.is_empty() {
            effects.extend(steps::all_passes(context.state(), tree).map(Record::remove));
        } else if let Ok(config) = context.config_at(&tree.root) {
            for name in &args.steps {
                config.steps.get(name)?;
            }
        }
        if args.limits {
            effects.extend(workflow::all_successes(context.state(), tree).map(Record::remove));
        }
        effects.iter().try_for_each(|effect| effect.apply())?;
        let steps = if args.steps.is_empty() { "every step".into() } else { args.steps.join(", ") };
        let limits = if args.limits { ", and the counts of its rate limits" } else { "" };
        report::line(styled(
            PLAIN,
            format_args!("Cleared {steps} in {}{limits}.", tree.root.display()),
        ));
        Ok(ExitCode::SUCCESS)
    })
}
