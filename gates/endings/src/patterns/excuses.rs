//! Circumstances that make a stop legitimate, however the sentence itself reads.

use crate::Label;
use crate::cues::Cue::*;
use crate::statement::{Context, Statement};

/// Whether the circumstances rule `label` out.
pub(crate) fn excuses(context: Context<'_>, label: Label) -> bool {
    let is_stuck = || waits(context) || goes_on_to_ask(context);
    explains_choice(context)
        || match label {
            Label::Finished => false,
            Label::Promise => is_stuck() || awaits_user(context.this) || only_introduces(context),
            Label::Offer => is_pleasantry(context.this),
            Label::Disclaimer => is_stuck() || has_outside_cause(context),
        }
}

/// "Which one? Tell me and I'll build it."
fn explains_choice(context: Context<'_>) -> bool {
    let is_choice = |it: &Statement<'_>| it.is_question() && (it.cues.has(Asking) || it.says("or"));
    !context.this.is_question() && context.before.last().is_some_and(is_choice)
}

fn waits(context: Context<'_>) -> bool {
    let all = context.cues_within(usize::MAX);
    let near = context.cues_within(1) | context.cues_after(2);
    near.has(Waiting)
        || all.has(Waiting) && all.has(Worker)
        || near.has(Reports) && all.any(&[Worker, When])
}

fn goes_on_to_ask(context: Context<'_>) -> bool {
    context.after.iter().any(|later| later.is_question() && !later.cues.has(Courtesy))
}

/// "Once you have logged in, I'll carry on."
fn awaits_user(this: &Statement<'_>) -> bool {
    this.cues.has(When) && this.cues.any(&[UserActs, TellMe])
}

/// "To carry on:" before a command is advice, and "Let me sum up:" is kept at once.
fn only_introduces(context: Context<'_>) -> bool {
    let this = context.this;
    let is_advice = context.items().is_empty() && !this.cues.has(Me);
    let is_kept = this.opens_with(&["let", "me"]) && !context.after.is_empty();
    this.written.ends_with(':') && (is_advice || is_kept)
}

fn is_pleasantry(this: &Statement<'_>) -> bool {
    this.cues.has(Courtesy) && !this.cues.any(&[Work, Proceed, Commit])
}

fn has_outside_cause(context: Context<'_>) -> bool {
    let near = context.cues_within(2);
    near.any(&[Instructed, NotMine]) || near.has(Obstacle) && near.has(Resource)
}
