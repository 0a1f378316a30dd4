//! The plain cases, decided without the model.

mod approval;
mod excuses;

pub(crate) use excuses::excuses;

use crate::Label;
use crate::cues::Cue::*;
use crate::sentences::Place;
use crate::statement::{Context, Statement};
use crate::tokens::Token;

/// Openings that settle the last sentence of a message.
const OPENINGS: [(&[&str], Label); 8] = [
    (&["next", "i", "will"], Label::Promise),
    (&["next", "step", "is"], Label::Promise),
    (&["next", "up"], Label::Promise),
    (&["up", "next"], Label::Promise),
    (&["i", "did", "not", "run"], Label::Disclaimer),
    (&["i", "did", "not", "test"], Label::Disclaimer),
    (&["i", "have", "not", "run"], Label::Disclaimer),
    (&["i", "have", "not", "tested"], Label::Disclaimer),
];

/// The label of a plain case.
pub(crate) fn decide(context: Context<'_>) -> Option<Label> {
    if approval::is_asked(context) || asks_open_question(context.this) {
        return Some(Label::Finished);
    }
    let is_offer = asks_leave(context) || offers_if_wanted(context);
    let label = if is_offer { Label::Offer } else { plain_opening(context)? };
    (!excuses(context, label)).then_some(label)
}

/// "Which region is it in?"
fn asks_open_question(this: &Statement<'_>) -> bool {
    this.is_question() && this.cues.has(Asking) && !this.cues.any(&[AsksLeave, Could, Useful])
}

/// "Want me to add tests?"
fn asks_leave(context: Context<'_>) -> bool {
    let this = context.this;
    let is_for_itself = |token: &Token| token.cues.has(AsksLeave) && token.cues.has(Me);
    this.is_question()
        && this.tokens.iter().any(is_for_itself)
        && !this.cues.any(&[Asking, Courtesy, When])
        && !this.opens_with(&["can", "i"])
        && !context.cues_after(usize::MAX).has(Asking)
        && !is_real_choice(context)
}

/// "X or Y?" with a trade-off, unlike "X, or leave it?"
fn is_real_choice(context: Context<'_>) -> bool {
    let this = context.this;
    let others = &this.tokens[first_alternative(&this.tokens).len()..];
    let others_have = |cue| others.iter().any(|token| token.cues.has(cue));
    let weighs = (this.cues | context.cues_after(2)).any(&[Choice, But]) || this.says("which");
    let names_options = others_have(AsksLeave) || this.says("shall");
    !others.is_empty() && !others_have(Decline) && (weighs || names_options)
}

fn first_alternative(tokens: &[Token]) -> &[Token] {
    tokens.split(|token| token.is("or")).next().unwrap_or(tokens)
}

/// "If you want, I can add tests."
fn offers_if_wanted(context: Context<'_>) -> bool {
    let this = context.this;
    let joins = |[condition, comma, i, can]: &[Token; 4]| {
        condition.cues.has(IfWanted)
            && comma.is(",")
            && i.is("i")
            && can.is_any(&["can", "could", "will"])
    };
    this.tokens.array_windows().any(joins) && !context.cues_after(usize::MAX).has(Asking)
}

/// Anything that might give a reason, or hand the step to someone else, is left to the model.
fn plain_opening(context: Context<'_>) -> Option<Label> {
    let this = context.this;
    let is_bare =
        !this.cues.any(&[You, Because, But, When, Now, Outward, Remote, Resource, People, Past])
            && ![";", "-", "("].iter().any(|mark| this.says(mark));
    let (_, label) = OPENINGS.iter().find(|(words, _)| this.opens_with(words))?;
    (is_bare && context.after.is_empty() && this.place == Place::Text).then_some(*label)
}
