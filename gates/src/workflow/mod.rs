//! `workflow-gate`: the user's own `[[rules]]`.

mod before;
mod conditions;
mod firing;
mod limit;
mod pattern;
mod repair;
mod soundness;

use std::collections::BTreeMap;

use shared::config::Trigger;
use shared::event::{Call, Kind};
use shared::gate::{Commands, Description, Hook, OnFault};
use shared::{Context, Event, Fault, Gate, Outcome, text};

pub use limit::all_successes;
pub use soundness::{Flaw, RuleCase, flaws, run_cases};

use crate::success::Success;
use crate::target::memo;
use firing::Firing;
use limit::Tally;

pub static GATE: Gate = Gate {
    about: Description {
        name: "workflow-gate",
        purpose: "Enforces your own rules from .gates.toml",
        hooks: &[
            Hook::BeforeCommand(Commands::Any),
            Hook::AfterCommand(Commands::Any),
            Hook::BeforeEdit,
            Hook::AfterEdit,
            Hook::BeforePullRequestTool,
            Hook::AfterPullRequestTool,
            Hook::Prompt,
            Hook::Stop,
            Hook::SubagentStop,
            Hook::TaskCompleted,
        ],
        companions: &["gates"],
    },
    on_fault: OnFault::Block,
    waiver: None,
    cases: include_str!("cases.toml"),
    check,
};

fn check(event: &Event, context: &Context) -> Result<Outcome, Fault> {
    let firings = match firings(event, context) {
        Ok(firings) => firings,
        Err(firing::Failure::BrokenConfig(fault)) => {
            return Ok(repair::judge(event, context, &fault));
        }
        Err(firing::Failure::Other(fault)) => return Err(fault),
    };
    let Some(first) = firings.first() else { return Ok(Outcome::pass()) };
    let project = first.tree.root.clone();
    let start = memo::of_start(event).filter(|_| firings.iter().any(|one| one.rule().follows_up()));
    let (firings, held) = conditions::apply(firings, event, context)?;
    let mut outcome = match &event.kind {
        Kind::After(..) => follow_up(&firings, event, context),
        _ => before::judge(firings, event, context)?,
    };
    outcome.project.get_or_insert(project);
    Ok(outcome.with(start).with(held))
}

fn firings(event: &Event, context: &Context) -> Result<Vec<Firing>, firing::Failure> {
    let moment = |trigger, text| firing::of_moment(event, context, trigger, text);
    match &event.kind {
        Kind::Before(Call::Edit(_)) | Kind::After(Call::Edit(_), _) => {
            firing::of_edit(event, context)
        }
        Kind::Before(_) | Kind::After(..) => firing::of_command(event, context),
        // The agent has been told once, will be woken again, or cannot run anything.
        Kind::Stop(stop) | Kind::SubagentStop(stop)
            if stop.retry || event.session.plan_mode || context.awaits_background_work(stop) =>
        {
            Ok(Vec::new())
        }
        Kind::Stop(_) => moment(Trigger::Stop, ""),
        Kind::SubagentStop(_) => moment(Trigger::SubagentStop, ""),
        Kind::Prompt(prompt) => moment(Trigger::Prompt, prompt),
        Kind::TaskCompleted(subject) => moment(Trigger::TaskCompleted, subject),
        _ => Ok(Vec::new()),
    }
}

/// Counts what has succeeded, and says what comes next.
fn follow_up(firings: &[Firing], event: &Event, context: &Context) -> Outcome {
    let (mut instructions, mut effects) = (Vec::new(), Vec::new());
    let mut counted = BTreeMap::new();
    for firing in firings.iter().filter(|firing| firing.success != Success::No) {
        let rule = firing.rule();
        let (tally, earlier) =
            counted.entry((&rule.name, &firing.tree.root)).or_insert_with(|| {
                let doubt = (firing.success == Success::Unknown)
                    .then(|| format!("If `{}` succeeded: ", text::excerpt(&firing.culprit, 60)));
                let after = rule.after.as_deref().map(|after| text::printable(after.trim()));
                instructions.extend(after.map(|after| doubt.unwrap_or_default() + &after));
                (rule.limit.map(|limit| Tally::of(firing, limit, context)), 0)
            });
        if let (Some(tally), Success::Yes) = (tally, firing.success) {
            effects.extend(tally.count(event, context, *earlier));
            *earlier += 1;
        }
    }
    instruct(&instructions).with(effects)
}

fn instruct(paragraphs: &[String]) -> Outcome {
    if paragraphs.is_empty() { Outcome::pass() } else { Outcome::instruct(paragraphs.join("\n\n")) }
}
