//! One gate's verdict, after the failure policy and the user's `mode`.

use crate::config::Mode;
use crate::event::{Call, Kind};
use crate::gate::OnFault;
use crate::host::Answer;
use crate::state::Effect;
use crate::{Block, Context, Fault, Gate, Outcome, Verdict, crash};

#[derive(Debug, Default)]
pub struct Ruling {
    /// In the very words that the agent and the user get.
    pub answer: Answer,
    /// What the gate objects to, in any mode but `off`.
    pub culprit: Option<String>,
    pub effects: Vec<Effect>,
}

/// Shows the context's event to `gate`. Changes nothing.
pub fn judge(gate: &Gate, context: &Context) -> Ruling {
    let event = context.event;
    if !gate.about.listens_to(event) {
        return Ruling::default();
    }
    let checked = crash::guard(gate.about.name, || (gate.check)(event, context)).flatten();
    let Outcome { verdict, effects, project } =
        checked.unwrap_or_else(|fault| undecided(gate, &event.kind, &fault));
    if matches!(verdict, Verdict::Pass) && effects.is_empty() {
        return Ruling::default();
    }
    let tag = format!("[{}]", gate.about.name);
    let mut ruling = Ruling { effects, ..Ruling::default() };
    let options = context.options_at(project.as_ref().unwrap_or(&event.cwd));
    match (verdict, options.mode(gate.about.name)) {
        (_, Mode::Off) => return Ruling::default(),
        (Verdict::Pass, _) => {}
        (Verdict::Instruct(text), _) => ruling.answer.for_agent.push(format!("{tag} {text}")),
        (Verdict::Notify(text), _) => ruling.answer.for_user.push(format!("{tag} {text}")),
        (Verdict::Block(mut block), mode) => {
            match gate.waiver.map(|check| check(gate.about.name, event, context)) {
                Some(Ok(())) => return ruling,
                Some(Err(advice)) => block.remedy = format!("{}\n\n{advice}", block.remedy),
                None => {}
            }
            ruling.answer = objection(&tag, &block, mode, &event.kind);
            ruling.culprit = Some(block.culprit);
        }
    }
    ruling
}

fn objection(tag: &str, block: &Block, mode: Mode, kind: &Kind) -> Answer {
    let Block { finding, remedy, .. } = block;
    let reason = |consequence: &str| format!("{tag} {finding}{consequence}\n\n{remedy}");
    let mut answer = Answer::default();
    match (mode, kind) {
        (Mode::Block, Kind::Before(Call::Shell(_))) => {
            answer.blocks.push(reason(" Nothing in this command ran."));
        }
        (Mode::Block, Kind::Before(_)) => answer.blocks.push(reason(" The call did not run.")),
        (Mode::Block, _) => answer.blocks.push(reason("")),
        (Mode::Ask, Kind::Before(_)) => answer.asks.push(reason("")),
        (_, kind) => {
            // At a stop, any word to the agent would send it back to work.
            if let Kind::Before(_) | Kind::Prompt(_) = kind {
                answer.for_agent.push(reason(" This is a warning: it was not blocked."));
            }
            answer.for_user.push(format!("{tag} Warning: {finding}"));
        }
    }
    answer
}

fn undecided(gate: &Gate, kind: &Kind, fault: &Fault) -> Outcome {
    match (gate.on_fault, kind) {
        (OnFault::Block, Kind::Before(_)) => Outcome::block(
            fault.to_string(),
            format!("This could not be checked ({fault})."),
            "Mend that cause and try again. If it is not yours to mend, tell the user.",
        ),
        _ => Verdict::Notify(format!("Checked nothing: {fault}")).into(),
    }
}
