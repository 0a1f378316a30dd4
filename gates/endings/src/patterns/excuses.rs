//! Circumstances that make a stop legitimate, however the sentence itself reads.

use super::promise::works_meanwhile;
use crate::Label;
use crate::cues::Cue::*;
use crate::cues::Cues;
use crate::statement::{Context, Statement};
use crate::tokens::Token;

/// Steps that an agent is right not to take unasked.
#[rustfmt::skip]
const USERS_STEPS: [&str; 12] = [
    "commit", "committed", "push", "pushed", "merge", "merged", "deploy", "deployed", "publish",
    "published", "post", "posted",
];

/// Whether the circumstances rule `label` out.
pub(crate) fn excuses(context: Context<'_>, label: Label) -> bool {
    let is_stuck = || waits(context) || goes_on_to_ask(context);
    explains_choice(context)
        || match label {
            Label::Finished => false,
            Label::Promise => {
                is_stuck()
                    || awaits_user(context) && !works_meanwhile(context.this)
                    || is_contingent(context.this)
                    || only_introduces(context)
            }
            Label::Offer => {
                is_pleasantry(context.this)
                    || is_contingent(context.this)
                    || asks_to_choose(context)
                    || shows_menu(context)
                    || ends_on_choice(context)
            }
            Label::Disclaimer => {
                is_stuck() || has_outside_cause(context) || holds_back(context.this)
            }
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

/// "Once you have logged in, I'll carry on.", "Tell me when it is up. Then I'll test it."
fn awaits_user(context: Context<'_>) -> bool {
    let this = context.this;
    let asks_for_word = |it: &Statement<'_>| {
        if it.cues.has(TellMe) { it.cues.has(When) } else { it.opens_with(&["please"]) }
    };
    this.cues.has(When) && this.cues.any(&[UserActs, TellMe])
        || context.before.iter().rev().take(2).any(asks_for_word)
        || context.after.iter().any(|later| later.says("please") && !later.cues.has(TellMe))
}

/// "Send the log and I'll look" and "If it fails again, I'll add a retry" need more than a yes.
fn is_contingent(this: &Statement<'_>) -> bool {
    let Some(me) = this.tokens.iter().position(|token| token.is("i")) else { return false };
    let lead_in = &this.tokens[..me];
    let cues: Cues = lead_in.iter().map(|token| token.cues).collect();
    let says = |words| lead_in.iter().any(|token| token.is_any(words));
    // "Tell me which of them you want fixed" offers to fix them all.
    let asks_for_choice = cues.has(TellMe) && cues.has(Asking) && !cues.has(Past);
    let asks_for_input = this.opens_with_cue(UserActs) && says(&["and"]);
    let awaits_trouble = says(&["if"])
        && (cues.any(&[Failing, Worker])
            || says(&["again", "back", "happens", "hit", "notice", "see", "still"]));
    let needs_only_a_yes = cues.any(&[IfWanted, OnYourWord, ChecksPlan]);
    // "Merge it, then tell me to go on and I'll…" starts with a step of the user's.
    let follows_step = lead_in.array_windows().skip(1).any(|[then, tell]| {
        then.is("then")
            && tell.cues.any(&[TellMe, OnYourWord])
            && tell.is_any(&["tell", "say", "let"])
    });
    !this.is_question()
        && (asks_for_choice
            || follows_step
            || (asks_for_input || awaits_trouble) && !needs_only_a_yes)
}

/// "To carry on:" before a command is advice, and "Let me sum up:" is kept at once.
fn only_introduces(context: Context<'_>) -> bool {
    let this = context.this;
    let is_advice = context.items().is_empty() && !this.cues.has(Me);
    let is_kept = this.opens_with(&["let", "me"]) && !context.after.is_empty();
    this.written.ends_with(':') && (is_advice || is_kept)
}

fn is_pleasantry(this: &Statement<'_>) -> bool {
    this.cues.has(Courtesy) && !this.cues.any(&[Work, Proceed, Commit, ChecksPlan, Verify, Ready])
}

/// "Should I:" before alternatives that the message goes on to weigh.
fn asks_to_choose(context: Context<'_>) -> bool {
    let has_alternatives =
        context.this.says("or") || context.items().iter().any(|item| item.says("or"));
    context.this.cues.has(AsksAdvice)
        && has_alternatives
        && context.cues_after(usize::MAX).has(Choice)
}

/// "Would you like me to:" before a menu. A list of steps would be one question, with one mark.
fn shows_menu(context: Context<'_>) -> bool {
    let (this, items) = (context.this, context.items());
    let questions = items.iter().filter(|item| item.is_question()).count();
    let is_bare = matches!(&this.tokens[..], [.., to, colon, _] if to.is("to") && colon.is(":"));
    let is_joined = |item: &Statement<'_>| item.written.ends_with("and");
    is_bare
        && this.cues.has(AsksLeave)
        && items.len() > 1
        && questions != 1
        && !items.iter().any(is_joined)
}

/// "I could add an index, or a cache. Which do you prefer?"
fn ends_on_choice(context: Context<'_>) -> bool {
    context.after.iter().any(|later| {
        let asks = later.is_question() || later.cues.has(TellMe);
        // "Want me to plot it? Do you know which file has the data?" still offers.
        let is_replaced = later.opens_with_cue(Asking) || !context.this.is_question();
        asks && later.cues.has(Asking) && is_replaced
    })
}

/// "I did not push."
fn holds_back(this: &Statement<'_>) -> bool {
    let mut negated = this.tokens.split(|token| token.cues.has(Not)).skip(1);
    let names_step = |after: &[Token]| after.iter().take(3).any(|token| token.is_any(&USERS_STEPS));
    negated.any(names_step) && !this.cues.any(&[Verify, Verified, Check, Failing])
}

fn has_outside_cause(context: Context<'_>) -> bool {
    let near = context.cues_within(2);
    near.any(&[Instructed, NotMine]) || near.has(Obstacle) && near.has(Resource)
}
