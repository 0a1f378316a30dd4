//! Recognises work that the agent announces as its own and then leaves.

use super::request::{is_local, verb};
use crate::cues::Cue::*;
use crate::sentences::Place;
use crate::statement::{Context, Statement};
use crate::tokens::Token;

/// Work that cannot go on once the turn has ended, unlike "running" or "building".
const HANDIWORK: [&str; 7] =
    ["adding", "drafting", "fixing", "implementing", "refactoring", "wiring", "writing"];

/// An announcement may be followed by this many words of detail.
const MOST_LATER_WORDS: usize = 45;

pub(super) fn is_made(context: Context<'_>) -> bool {
    let this = context.this;
    let is_prominent = this.place == Place::Text && context.later_words() <= MOST_LATER_WORDS;
    picks_next_step(context) || is_prominent && works_meanwhile(this)
}

/// "While you sign up, I'll write the schema" does not wait for the user.
pub(super) fn works_meanwhile(this: &Statement<'_>) -> bool {
    let openings: [&[&str]; 3] = [&["meanwhile"], &["in", "meantime"], &["while", "you"]];
    let Some(me) = this.tokens.iter().position(|token| token.is("i")) else { return false };
    let is_work =
        |verb: &Token| is_local(verb) || verb.cues.has(Proceed) || verb.is_any(&HANDIWORK);
    openings.iter().any(|words| this.opens_with(words))
        && this.tokens[me + 1].is_any(&["will", "am"])
        && verb(&this.tokens[me + 1..]).is_some_and(is_work)
        && !this.cues.any(&[IfWanted, OnYourWord])
}

/// "I would take the cache next, since it is the slowest part."
fn picks_next_step(context: Context<'_>) -> bool {
    let this = context.this;
    let ends_on_next = this.tokens.array_windows().any(|[word, mark]| {
        word.is("next") && mark.is_any(&["$", ",", ":", "-", "because", "since"])
    });
    this.opens_with(&["i", "would"])
        && ends_on_next
        && !this.cues.any(&[You, Outward, Remote])
        && context.is_last()
}
