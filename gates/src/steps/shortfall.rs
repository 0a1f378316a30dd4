//! Which required steps an action lacks, and a way on that does not lead back here.

use shared::config::{REVIEW_STEP, Step};
use shared::repo::{Difference, Presence};
use shared::{Context, Event, Fault, text};

use super::{Standing, standing};
use crate::target::{Content, Target};

const FILES_NAMED: usize = 10;

pub struct Shortfall {
    pub steps: Vec<String>,
    /// A sentence for each step.
    pub finding: String,
    pub remedy: String,
}

struct Lack<'a> {
    name: &'a str,
    step: &'a Step,
    standing: Standing,
}

/// `None` if each of the `wanted` steps, and all that they require, vouches for `target`.
pub fn shortfall(
    event: &Event,
    context: &Context,
    target: &Target,
    wanted: &[&str],
) -> Result<Option<Shortfall>, Fault> {
    if target.content == Content::Nothing {
        return Ok(None);
    }
    // The definitions that `gates run` will find there.
    let config = context.config_at(&target.tree.root)?;
    let mut lacks = Vec::new();
    for (name, step) in config.steps.in_order(wanted.iter().copied())? {
        let standing = standing(context, target, name, step)?;
        if !standing.is_fresh() {
            lacks.push(Lack { name, step, standing });
        }
    }
    if lacks.is_empty() {
        return Ok(None);
    }
    let sentence =
        |lack: &Lack| format!("Step `{}` {}.", lack.name, lack.standing.describe(lack.step));
    let finding = lacks.iter().map(sentence).collect::<Vec<_>>().join(" ");
    let mut lines: Vec<_> = unrun_half(context).into_iter().collect();
    lines.extend(way_on(event, context, target, &lacks)?);
    let steps = lacks.iter().map(|lack| lack.name.to_owned()).collect();
    Ok(Some(Shortfall { steps, finding, remedy: lines.join("\n") }))
}

fn way_on(
    event: &Event,
    context: &Context,
    target: &Target,
    lacks: &[Lack],
) -> Result<Vec<String>, Fault> {
    if let Content::ChangedBy(command) = &target.content
        && lacks.iter().any(|lack| lack.step.watches_files())
    {
        let command = text::excerpt(command, 60);
        return Ok(vec![format!(
            "Run everything up to and including `{command}` first, and the rest in a separate call."
        )]);
    }
    let root = &target.tree.root;
    let is_here =
        context.work_tree_at(&event.cwd).root.canonicalize().ok() == root.canonicalize().ok();
    let go = match is_here {
        true => String::new(),
        false => format!("cd {} && ", text::shell_word(&root.to_string_lossy())),
    };
    let mut lines: Vec<_> = preparation(context, target, lacks, &go)?.into_iter().collect();
    lines.extend(lacks.iter().map(|lack| instruction(context, lack.name, lack.step, &go)));
    lines.push("Then try again, in a separate call.".into());
    Ok(lines)
}

/// A step checks the work tree, so that must first hold what ships. Otherwise it would pass again
/// and again, and never vouch for the commit.
fn preparation(
    context: &Context,
    target: &Target,
    lacks: &[Lack],
    go: &str,
) -> Result<Option<String>, Fault> {
    let Some(repo) = &target.repo else { return Ok(None) };
    let (shipped, name) = match &target.content {
        Content::Head => (repo.head(), None),
        Content::Revision(name) => (repo.at(name).unwrap_or_default(), Some(name)),
        _ => return Ok(None),
    };
    let is_covered = |file: &Difference| lacks.iter().any(|lack| lack.step.covers(&file.path));
    let unshipped = |content| -> Result<Vec<_>, Fault> {
        let files = target.with(content).differences_from(&shipped)?;
        Ok(files.into_iter().filter(|file| !file.is_scratch() && is_covered(file)).collect())
    };
    if let Some(name) = name
        && !unshipped(Content::Head)?.is_empty()
    {
        let word = text::shell_word(name);
        let switch = match (repo.has_branch(name), repo.at(name)) {
            (true, _) => format!("git switch {word}"),
            (false, Some(_)) => format!("git switch --detach {word}"),
            (false, None) => format!("git fetch && git switch {word}"),
        };
        return Ok(Some(format!(
            "Steps check the work tree, so check out what ships first: `{go}{switch}`."
        )));
    }
    let files = unshipped(Content::WorkTree)?;
    if files.is_empty() {
        return Ok(None);
    }
    let mut checked = true;
    for Lack { name, step, .. } in lacks {
        checked &= standing(context, &target.with(Content::WorkTree), name, step)?.is_fresh();
    }
    let advice = match (name, checked) {
        (Some(_), _) => "Stash them first.",
        (None, true) => "They were checked, so commit them and try again. Or stash them, and then:",
        (None, false) => "Commit or stash them first.",
    };
    let is_nested = |file: &Difference| [file.before, file.after].contains(&Presence::InSubmodule);
    let submodule = match files.iter().any(is_nested) {
        true => " (For a submodule: commit in it and then here, or run `git submodule update`.)",
        false => "",
    };
    let files = file_list(&files);
    Ok(Some(format!(
        "These changes are not committed, so they do not ship: {files}.{submodule} {advice}"
    )))
}

/// In `gates mark x && gh pr create`, the gate comes before either half.
fn unrun_half(context: &Context) -> Option<String> {
    let records = |verb: &str| matches!(verb, "run" | "mark");
    let mut gates = context.script().ok()?.invocations.iter().filter(|one| one.program == "gates");
    let found = gates.find(|gates| gates.args.first().is_some_and(|verb| records(&verb.text)))?;
    Some(format!(
        "The whole command was blocked, so `{}` never ran. Run it by itself first.",
        text::excerpt(&found.text, 200)
    ))
}

/// How to do the step, as an item of a list. `go` leads to the right work tree.
pub fn instruction(context: &Context, name: &str, step: &Step, go: &str) -> String {
    let command = format!("{go}{}", recording_command(context, name, step));
    let skill = (name == REVIEW_STEP).then_some("Review it with the /pre-pr-review skill.");
    match (step.how.as_deref().map(str::trim).or(skill), step.run.is_empty()) {
        (Some(how), _) => format!("- {name}: {} Then run `{command}`.", text::printable(how)),
        (None, true) => format!("- {name}: once it is done, run `{command}`."),
        (None, false) => format!("- {name}: run `{command}`."),
    }
}

/// The command that gives the step a pass.
pub fn recording_command(context: &Context, name: &str, step: &Step) -> String {
    format!("{} {} {name}", context.program("gates"), step.verb())
}

pub fn file_list(files: &[Difference]) -> String {
    let named = files.iter().take(FILES_NAMED).map(|file| text::excerpt(&file.path, 200));
    let list = named.collect::<Vec<_>>().join(", ");
    match files.len().saturating_sub(FILES_NAMED) {
        0 => list,
        more => format!("{list} and {more} more"),
    }
}
