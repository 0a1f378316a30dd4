//! What the gates really did, by the tags that their reasons left in the transcripts.

use std::collections::BTreeSet;

use shared::event::{Call, Kind};
use shared::state::State;
use shared::{Environment, Event, waiver};

use super::conversation::{Step, StepKind};
use super::scan::scan;
use super::tally::{Fact, Finding};
use super::{GateTally, Selection, Tally};
use crate::workflow;

/// Fewer retries than this say nothing about a gate.
const TELLING_RETRIES: usize = 3;

pub fn run(selection: &Selection) -> anyhow::Result<Tally> {
    scan(selection, || {
        let environment = Environment::new(State::Blank);
        move |step: &Step| findings(step, &environment)
    })
}

/// Whether agents mostly run into the gate again, instead of doing what it says.
pub fn is_fought(gate: &GateTally) -> bool {
    gate.retries >= TELLING_RETRIES && gate.got_through() * 2 < gate.retries
}

fn findings(step: &Step, environment: &Environment) -> Vec<Finding> {
    let mut findings = Vec::new();
    match &step.kind {
        StepKind::Tried(attempt) => {
            findings.extend(attempt.follows.iter().map(|gate| Finding(gate, Fact::Retry)));
            let waived = waived_gates(&attempt.event, environment);
            findings.extend(waived.into_iter().map(|gate| Finding(gate, Fact::Waiver)));
        }
        StepKind::Blocked(None, gates) => {
            findings.extend(gates.iter().map(|gate| Finding(gate, Fact::Block(None))));
        }
        StepKind::Blocked(Some(attempt), gates) => {
            // Whichever gate has blocked it, the command did not run.
            let waived = waived_gates(&attempt.event, environment);
            findings.extend(waived.into_iter().map(|gate| Finding(gate, Fact::WaiverRefused)));
            for gate in gates {
                findings.push(Finding(gate, Fact::Block(subject(&attempt.event, environment))));
                findings.extend(
                    attempt.follows.contains(gate).then_some(Finding(gate, Fact::RetryBlocked)),
                );
            }
        }
    }
    findings
}

/// The gates for which the event's command carries a waiver, sound or not.
fn waived_gates(event: &Event, environment: &Environment) -> BTreeSet<&'static str> {
    if !event.command().is_some_and(|command| command.text.contains(waiver::KEYWORD)) {
        return BTreeSet::new();
    }
    let context = environment.context(event);
    let gate_of = |(name, _): (&str, _)| match crate::gate(name) {
        Some(gate) => gate.waiver.map(|_| gate.about.name),
        None => {
            let is_rule =
                context.options().rules.iter().any(|rule| rule.waivable && rule.name == name);
            is_rule.then_some(workflow::GATE.about.name)
        }
    };
    waiver::claims(&context).filter_map(gate_of).collect()
}

/// What the agent tried, in a line.
fn subject(event: &Event, environment: &Environment) -> Option<String> {
    match &event.kind {
        Kind::Before(Call::Shell(command)) => Some(command.text.clone()),
        Kind::Before(Call::Edit(files)) => Some(files.first()?.to_string_lossy().into_owned()),
        Kind::Before(Call::PullRequestTool(tool)) => Some(tool.name.clone()),
        _ => {
            let context = environment.context(event);
            let last = endings::closing_sentences(context.final_message().ok()?).pop()?;
            Some(last.written.to_owned())
        }
    }
}
