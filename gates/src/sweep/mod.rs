//! `require-outstanding-sweep`: no turn ends on a promise, an offer or a disclaimer.

mod claim;
mod ending;
mod external;
mod vocabulary;

use endings::Label;
use shared::config::Mode;
use shared::event::{Kind, Stop};
use shared::gate::{Description, Hook, OnFault};
use shared::{Context, Event, Fault, Gate, Outcome, text, transcript};

use claim::Markers;
pub use ending::{Ending, Judge, ending};

use crate::rfc;

pub static GATE: Gate = Gate {
    about: Description {
        name: "require-outstanding-sweep",
        purpose: "Sends the agent back to work when it stops on a promise, an offer or a disclaimer",
        hooks: &[Hook::Stop, Hook::SubagentStop],
        companions: &[],
    },
    on_fault: OnFault::Pass,
    waiver: None,
    cases: include_str!("cases.toml"),
    check,
};

const REMEDY: &str = "\
If work is left that lies within what the user asked for, do it now. This is not leave to push, \
deploy, delete or widen the task.

Otherwise end your message with one of these lines, as plain text:
NOTHING-OUTSTANDING (all that the user asked for is done)
BLOCKED-ON-USER[QUOTE: \"<the user's own words that hold you back>\"]
BLOCKED-ON-USER[EVIDENCE: \"<the failure, as a tool printed it>\"]
BLOCKED-ON-USER[PHYSICAL: \"<the hardware that you cannot touch>\"]
A quote and evidence are checked against this conversation.";

fn check(event: &Event, context: &Context) -> Result<Outcome, Fault> {
    let options = &context.options().sweep;
    let stop = match &event.kind {
        // The runner would drop the verdict, but only after the external classifier had run.
        _ if options.mode == Mode::Off => return Ok(Outcome::pass()),
        Kind::Stop(stop) => stop,
        Kind::SubagentStop(stop) if options.subagents => stop,
        _ => return Ok(Outcome::pass()),
    };
    if let Some(pass) = rfc::approval_stop(event, context) {
        return Ok(pass);
    }
    if event.session.plan_mode {
        return Ok(Outcome::pass());
    }
    let message = transcript::without_narration(context.final_message()?, event);
    let Markers { claims, nothing_outstanding } = Markers::of(message);
    for claim in &claims {
        if let Some(flaw) = claim.flaw(event)? {
            let finding = format!("Your BLOCKED-ON-USER claim does not hold: {flaw}.");
            return Ok(Outcome::block(claim.written, finding, REMEDY));
        }
    }
    if !claims.is_empty() || nothing_outstanding || stop.retry {
        return Ok(Outcome::pass());
    }
    Ok(judge(&ending(message, context)?, stop, context))
}

fn judge(Ending { label, sentence, .. }: &Ending, stop: &Stop, context: &Context) -> Outcome {
    let what = match label {
        Label::Finished => return Outcome::pass(),
        // The agent is woken when that work ends, and can keep its word then.
        Label::Promise if context.awaits_background_work(stop) => return Outcome::pass(),
        Label::Promise => "a promise",
        Label::Offer => "an offer",
        Label::Disclaimer => "a disclaimer",
    };
    let finding = format!("Your message ends on {what}: \"{}\"", text::excerpt(sentence, 300));
    Outcome::block(sentence, finding, REMEDY)
}
