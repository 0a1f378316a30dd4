//! The plain cases, decided without the model.

mod approval;
mod choice;
mod excuses;
mod offer;
mod promise;
mod request;

pub(crate) use excuses::excuses;
use request::Request;

use crate::Label;
use crate::cues::Cue::{self, *};
use crate::statement::Context;
use crate::tokens::Token;

/// Openings that settle the last sentence of a message.
const OPENINGS: [(&[&str], Label); 15] = [
    (&["next", "i", "will"], Label::Promise),
    (&["next", "i", "would"], Label::Promise),
    (&["now", "let", "me"], Label::Promise),
    (&["next", "step", "is"], Label::Promise),
    (&["next", "is"], Label::Promise),
    (&["next", "on", "my"], Label::Promise),
    (&["next", "up"], Label::Promise),
    (&["up", "next"], Label::Promise),
    (&["i", "did", "not", "run"], Label::Disclaimer),
    (&["i", "did", "not", "rerun"], Label::Disclaimer),
    (&["i", "did", "not", "test"], Label::Disclaimer),
    (&["i", "did", "not", "verify"], Label::Disclaimer),
    (&["i", "have", "not", "run"], Label::Disclaimer),
    (&["i", "have", "not", "tested"], Label::Disclaimer),
    (&["i", "have", "not", "verified"], Label::Disclaimer),
];

/// Cues that might give a reason, or hand the step to someone else.
const QUALIFIERS: [Cue; 10] =
    [You, Because, But, When, Now, Outward, Remote, Resource, People, Past];

/// The label of a plain case.
pub(crate) fn decide(context: Context<'_>) -> Option<Label> {
    let request = Request::read(context.this);
    if approval::is_asked(context, request.as_ref()) || choice::is_asked(context, request.as_ref())
    {
        return Some(Label::Finished);
    }
    let label = if offer::is_made(context, request.as_ref()) {
        Label::Offer
    } else if choice::lists_alternatives(context.this) {
        return Some(Label::Finished);
    } else if promise::is_made(context) {
        Label::Promise
    } else {
        plain_opening(context)?
    };
    (!excuses(context, label)).then_some(label)
}

/// A qualified opening is left to the model.
fn plain_opening(context: Context<'_>) -> Option<Label> {
    let this = context.this;
    let (words, label) = OPENINGS.iter().find(|(words, _)| this.opens_with(words))?;
    let marks: &[&str] = if *label == Label::Disclaimer { &[";", "-", "(", ":"] } else { &[";"] };
    let qualifies = |token: &Token| {
        token.cues.any(&QUALIFIERS) && !token.cues.has(OnYourWord) || token.is_any(marks)
    };
    let is_bare = !this.tokens.iter().skip(1 + words.len()).any(qualifies);
    (is_bare && context.is_last()).then_some(*label)
}
