//! What the gates would have blocked, by showing them each past event under today's configuration.

use std::collections::HashMap;
use std::hash::BuildHasher;

use shared::config::{Config, Rule, Trigger};
use shared::event::{Call, Command, Kind};
use shared::gate::OnFault;
use shared::state::State;
use shared::{Context, Environment, Event, Gate, runner, waiver};

use super::conversation::{Attempt, Step, StepKind};
use super::scan::scan;
use super::tally::{Fact, Finding};
use super::{Selection, Tally};
use crate::{GATES, pr_guidance, workflow};

/// The gates that cannot be replayed, and what they would have to know.
const NEED_STATE: [(&str, &str); 3] = [
    ("pr-review-gate", "which content had passed a review"),
    ("rfc-gate", "each RFC's text and stage at the time"),
    ("context-gate", "the documents as they were when the agent read them"),
];
/// How many commands' verdicts a worker remembers.
const MAX_KNOWN: usize = 50_000;

pub fn run(selection: &Selection) -> anyhow::Result<Tally> {
    scan(selection, || {
        let mut replay = Replay::new();
        move |step: &Step| match &step.kind {
            StepKind::Tried(attempt) => replay.findings(attempt),
            StepKind::Blocked(..) => Vec::new(),
        }
    })
}

struct Replay {
    environment: Environment,
    /// Agents run the same commands over and over. By a hash of all that the verdicts rest on.
    known: HashMap<u64, Vec<Finding>>,
}

impl Replay {
    fn new() -> Self {
        let without_stateful_rules =
            |config: &mut Config| config.rules.retain(|rule| needs(rule).is_none());
        let environment = Environment::new(State::Blank).amending_config(without_stateful_rules);
        Self { environment, known: HashMap::new() }
    }

    fn findings(&mut self, attempt: &Attempt) -> Vec<Finding> {
        let Event { host, cwd, .. } = &attempt.event;
        // A waiver rests on the conversation too.
        let command = attempt.event.command().filter(|it| !it.text.contains(waiver::KEYWORD));
        let key = command.map(|Command { text, dialect, background }| {
            let facts = (text, *dialect as u8, background, *host as u8, cwd.as_os_str());
            self.known.hasher().hash_one(facts)
        });
        if let Some(known) = key.and_then(|key| self.known.get(&key)) {
            return known.clone();
        }
        let context = self.environment.context(&attempt.event);
        let gates = GATES.iter().filter(|gate| applies(gate, attempt, &context));
        let finding =
            |gate: &&Gate| Some(Finding(gate.about.name, fact(gate, &attempt.event, &context)?));
        let findings: Vec<_> = gates.filter_map(finding).collect();
        if let Some(key) = key.filter(|_| self.known.len() < MAX_KNOWN) {
            self.known.insert(key, findings.clone());
        }
        findings
    }
}

/// The parts of `gate` that are left out, each with the state that history cannot give.
pub fn needs_state(gate: &str, config: &Config) -> Vec<String> {
    if gate == workflow::GATE.about.name {
        let of_rule = |rule: &Rule| Some(format!("rule `{}` needs {}", rule.name, needs(rule)?));
        config.rules.iter().filter(|rule| rule.guards()).filter_map(of_rule).collect()
    } else if gate == pr_guidance::GATE.about.name {
        vec!["an MCP call needs the record that the guidelines were shown".into()]
    } else {
        let entries = NEED_STATE.iter().filter(|(name, _)| *name == gate);
        entries.map(|(_, state)| format!("needs {state}")).collect()
    }
}

pub fn is_replayed(gate: &str) -> bool {
    NEED_STATE.iter().all(|(name, _)| *name != gate)
}

fn needs(rule: &Rule) -> Option<&'static str> {
    let is_at_stop = matches!(rule.trigger(), Trigger::Stop | Trigger::SubagentStop);
    let needs = [
        (rule.deny.is_none() && !rule.require.is_empty(), "the steps that had passed"),
        (rule.deny.is_none() && rule.limit.is_some(), "the count of earlier successes"),
        (rule.branch.is_some() || rule.worktree.is_some(), "the branch and worktree of the time"),
        (rule.changed.is_some() || is_at_stop, "the changes in the work tree"),
        (rule.trigger() == Trigger::TaskCompleted, "an event that transcripts do not hold"),
    ];
    needs.into_iter().find_map(|(holds, state)| holds.then_some(state))
}

fn applies(gate: &Gate, Attempt { event, refusals, .. }: &Attempt, context: &Context) -> bool {
    let name = gate.about.name;
    let is_guided_by_record = name == pr_guidance::GATE.about.name
        && matches!(event.kind, Kind::Before(Call::PullRequestTool(_)));
    let has_had_its_share = refusals.iter().filter(|refuser| **refuser == name).count()
        >= usize::from(runner::MAX_REFUSALS);
    // It would read most commands, only to see whether they go to another project that has rules.
    let is_idle = name == workflow::GATE.about.name && context.options().rules.is_empty();
    is_replayed(name) && !is_idle && !is_guided_by_record && !has_had_its_share
}

fn fact(gate: &Gate, event: &Event, context: &Context) -> Option<Fact> {
    let culprit = runner::judge(gate, context).culprit?;
    // Today's broken file says nothing about the past.
    Some(match context.config_at(&event.cwd) {
        Err(fault) if gate.on_fault == OnFault::Block => Fact::Unjudged(fault.to_string()),
        _ => Fact::Block(Some(culprit)),
    })
}
