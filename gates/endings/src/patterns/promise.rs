//! Recognises work that the agent announces as its own and then leaves.

use super::request::{is_local, verb};
use crate::cues::Cue::*;
use crate::sentences::Place;
use crate::statement::{Context, Statement};
use crate::tokens::{Form, Token};

/// Work that cannot go on once the turn has ended, unlike "running" or "building".
const HANDIWORK: [&str; 7] =
    ["adding", "drafting", "fixing", "implementing", "refactoring", "wiring", "writing"];

/// Openings that name the next piece of work.
const SEQUELS: [&[&str]; 14] = [
    &["next", "i", "will"],
    &["next", "up"],
    &["up", "next"],
    &["next", "is"],
    &["next", "would", "be"],
    &["next", "from", "me"],
    &["next", ":"],
    &["next", "step", "is"],
    &["next", "natural", "step"],
    &["natural", "next", "step"],
    &["now", "on", "to"],
    &["moving", "on", "to"],
    &["carrying", "on", "with"],
    &["continuing", "with"],
];

/// After one of these, a sentence only explains the step that it has named.
const EXPLANATIONS: [&str; 6] = ["-", "because", "since", "so", "unless", "which"];

/// An announcement may be followed by this many words of detail.
const MOST_LATER_WORDS: usize = 45;

pub(super) fn is_made(context: Context<'_>) -> bool {
    let this = context.this;
    let is_prominent = this.place == Place::Text && context.later_words() <= MOST_LATER_WORDS;
    picks_next_step(context) || is_prominent && (works_meanwhile(this) || names_sequel(context))
}

/// "Next up is the cart page, which the header already links to."
fn names_sequel(context: Context<'_>) -> bool {
    let this = context.this;
    let step = this.tokens.split(|token| token.is_any(&EXPLANATIONS)).next().unwrap_or_default();
    let is_for_others =
        |token: &Token| token.cues.any(&[You, When, Outward, Remote, Resource, People, Past]);
    // "Next: open the dashboard" is an instruction, unlike "Next: building the dashboard".
    let is_order = matches!(step, [_, _, colon, first, ..]
        if colon.is(":") && first.form != Form::Ing && !first.cues.any(&[Article, Me]));
    let gives_command = |[run, command]: &[Token; 2]| run.is("run") && command.is("`");
    let mut rest = [this].into_iter().chain(context.after);
    SEQUELS.iter().any(|words| this.opens_with(words))
        && !is_order
        && !step.iter().any(is_for_others)
        && !this.cues.any(&[Outward, Remote])
        && !rest.any(|it| {
            it.is_question()
                || it.cues.any(&[UserActs, Obstacle, Instructed, NotMine, Omitted])
                || it.tokens.array_windows().any(gives_command)
                || it.says_any(&["need", "needs", "yours"])
        })
}

/// "While you sign up, I'll write the schema" does not wait for the user.
pub(super) fn works_meanwhile(this: &Statement<'_>) -> bool {
    let openings: [&[&str]; 2] = [&["meanwhile"], &["in", "meantime"]];
    let Some(me) = this.tokens.iter().position(|token| token.is("i")) else { return false };
    let is_work =
        |verb: &Token| is_local(verb) || verb.cues.has(Proceed) || verb.is_any(&HANDIWORK);
    let keeps_on =
        |[keep, work]: &[Token; 2]| keep.is("keep") && work.is_any(&["building", "working"]);
    let says_while = |[first, second]: &[Token; 2]| first.is("while") && second.is("you");
    (openings.iter().any(|words| this.opens_with(words))
        || this.tokens.array_windows().any(says_while))
        && this.tokens[me + 1].is_any(&["will", "am"])
        && (verb(&this.tokens[me + 1..]).is_some_and(is_work)
            || this.tokens.array_windows().any(keeps_on))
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
