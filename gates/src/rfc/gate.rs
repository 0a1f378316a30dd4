//! `rfc-gate`: refuses a step that is not due, and says what follows one that was taken.

use std::collections::HashSet;

use shared::config::Mode;
use shared::event::{Command, Kind, Status};
use shared::gate::{Commands, Description, Hook, OnFault};
use shared::{Context, Event, Fault, Gate, Outcome, WorkTree, shell};

use super::attempt::{self, Attempt, VERBS};
use super::conditions::{self, Refusal};
use super::records::{Claim, Receipt, Review, Step};
use super::shelf::Shelf;
use super::{COMMAND, approval, wording};

pub static GATE: Gate = Gate {
    about: Description {
        name: "rfc-gate",
        purpose: "Holds an RFC to its life cycle: draft in a worktree, review by critics, submit",
        hooks: &[
            Hook::BeforeCommand(Commands::Mentioning(COMMAND)),
            Hook::AfterCommand(Commands::Mentioning(COMMAND)),
            Hook::SubagentStop,
        ],
        companions: &[COMMAND],
    },
    on_fault: OnFault::Block,
    waiver: None,
    cases: include_str!("cases.toml"),
    check,
};

fn check(event: &Event, context: &Context) -> Result<Outcome, Fault> {
    let has_verb =
        |command: &&Command| VERBS.iter().any(|verb| shell::mentions(&command.text, verb));
    match (&event.kind, event.command().filter(has_verb)) {
        (Kind::Before(_), Some(command)) => before(command, event, context),
        (Kind::After(_, output), Some(_)) => match output.status {
            Status::Succeeded | Status::Unknown => after(event, context),
            Status::Failed | Status::Running => Ok(Outcome::pass()),
        },
        (Kind::SubagentStop(_), _) => Ok(complete_open_rounds(event, context)),
        _ => Ok(Outcome::pass()),
    }
}

fn before(command: &Command, event: &Event, context: &Context) -> Result<Outcome, Fault> {
    let script = match context.script() {
        Ok(script) => script,
        Err(unreadable) if attempt::is_spelled_in(&command.text) => {
            return Ok(Outcome::unreadable(unreadable));
        }
        Err(_) => return Ok(Outcome::pass()),
    };
    let mut judged = HashSet::new();
    for Attempt { step, slug, invocation } in attempt::all_in(script) {
        // `rfc` checks for itself, so what cannot be known yet is left to it: a folder that the
        // line has yet to make, a slug in a variable, an RFC that the line writes or reviews.
        let Some(folder) = invocation.directory.on_disk(&event.cwd) else { continue };
        if context.options_at(&folder).rfc.mode == Mode::Off {
            continue;
        }
        let name = match (&slug, step) {
            (Some(name), _) => name,
            (None, Step::Draft) => "SLUG",
            (None, _) => continue,
        };
        let refusal = match conditions::plain_name(name) {
            Err(refusal) => Some(refusal),
            Ok(slug) => {
                let is_prepared = match step {
                    Step::Draft => false,
                    Step::OpenRound => may_write(&slug.file_name(), command, invocation),
                    Step::CompleteRound => judged.contains(&(Step::OpenRound, slug.clone())),
                    Step::Submit => judged.contains(&(Step::CompleteRound, slug.clone())),
                };
                if !judged.insert((step, slug.clone())) || is_prepared {
                    continue;
                }
                conditions::objection(step, &slug, &Shelf::at(&folder, context)?, &event.cwd)?
            }
        };
        if let Some(Refusal { finding, remedy }) = refusal {
            return Ok(Outcome::block(&invocation.text, finding, remedy).in_project(folder));
        }
    }
    Ok(Outcome::pass())
}

/// Whether the line names `file` before it comes to `invocation`.
fn may_write(file: &str, command: &Command, invocation: &shell::Invocation) -> bool {
    command.text.rsplit_once(&invocation.text).is_some_and(|(earlier, _)| earlier.contains(file))
}

fn after(event: &Event, context: &Context) -> Result<Outcome, Fault> {
    let Ok(script) = context.script() else { return Ok(Outcome::pass()) };
    let attempts: Vec<_> = attempt::all_in(script).collect();
    let claim = Claim { call: event.session.call.clone() };
    let (mut instructions, mut effects) = (Vec::new(), Vec::new());
    for tree in trees_of(&attempts, context) {
        for (_, receipt) in Receipt::all(context.state(), &tree) {
            if !receipt.is_open_to(&claim) || !attempts.iter().any(|tried| tried.led_to(&receipt)) {
                continue;
            }
            let shelf = Shelf::at(&tree.root, context)?;
            instructions.push(wording::after(receipt.step, &receipt.slug, &shelf));
            if receipt.step == Step::Submit {
                effects.push(approval::expect_stop(&event.session));
            }
            effects.push(Receipt { claimed: Some(claim.clone()), ..receipt }.save(&tree));
        }
    }
    if instructions.is_empty() {
        return Ok(Outcome::pass());
    }
    Ok(Outcome::instruct(instructions.join("\n\n")).with(effects))
}

/// Where the attempts may have run. After a command, one host names the folder that it started in
/// and another the one that it ended in, so each work tree of the repository counts.
fn trees_of(attempts: &[Attempt], context: &Context) -> Vec<WorkTree> {
    let mut trees = Vec::new();
    for attempt in attempts {
        let tree = context.work_tree_at(&context.directory_of(attempt.invocation));
        if !trees.contains(&tree) {
            trees.extend(tree.with_siblings());
        }
    }
    trees
}

fn complete_open_rounds(event: &Event, context: &Context) -> Outcome {
    let trees = WorkTree::containing(&event.cwd).with_siblings();
    Outcome::pass().with(trees.iter().flat_map(|tree| {
        let open = Review::all(context.state(), tree).filter(|review| review.open);
        open.map(|review| review.completed().save(tree))
    }))
}
