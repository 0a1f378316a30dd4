//! Recognises a question that a yes cannot answer.

use super::request::{Request, first_alternative, without_asides};
use crate::cues::Cue::*;
use crate::statement::{Context, Statement};
use crate::tokens::Token;

/// After "or", one of these starts another way of doing the same job.
const MANNERS: [&str; 11] =
    ["as", "at", "behind", "by", "from", "in", "into", "like", "on", "under", "with"];

/// Verbs whose object is a setting, so that "X or Y" after them is a choice of setting.
const CHOOSING_VERBS: [&str; 8] =
    ["base", "call", "default", "name", "put", "store", "target", "use"];

pub(super) fn is_asked(context: Context<'_>, request: Option<&Request>) -> bool {
    let this = context.this;
    this.is_question()
        && (is_open(this) || extends_open_question(context) || picks_manner(context, request))
}

/// "Should I A or B?", "A, or B, or C?" and "A, or am I missing something?", unlike "A, or is it
/// fine as it is?"
pub(super) fn lists_alternatives(this: &Statement<'_>) -> bool {
    let asks_again = |[or, verb]: &[Token; 2]| or.is("or") && verb.is_any(&["am", "is", "does"]);
    let alternatives = this.tokens.iter().filter(|token| token.is("or")).count();
    let asks_advice =
        first_alternative(&this.tokens).iter().any(|token| token.cues.has(AsksAdvice));
    let asks_preference = asks_advice && !this.cues.has(Now)
        || this.opens_with_cue(AsksLeave) && !this.says_any(&["me", "to", "i", "we"]);
    this.is_question()
        && !this.cues.any(&[Decline, ChecksPlan])
        && (alternatives > 1
            || alternatives == 1 && asks_preference
            || this.tokens.array_windows().any(asks_again))
}

/// "Which region is it in?" and "What would you like?", unlike "How about a test?"
fn is_open(this: &Statement<'_>) -> bool {
    let asks_wish = |[asking, verb, you]: &[Token; 3]| {
        asking.cues.has(Asking) && verb.is_any(&["do", "would"]) && you.is("you")
    };
    let proposes = this.cues.any(&[AsksLeave, Could, Useful]);
    this.is_question()
        && this.cues.has(Asking)
        && (!proposes
            || this.tokens.array_windows().any(asks_wish) && !this.says_any(&["me", "my"]))
}

/// "Which name do you like? Or shall I think of more?"
fn extends_open_question(context: Context<'_>) -> bool {
    context.this.opens_with(&["or"]) && context.before.last().is_some_and(is_open)
}

/// "Want me to log it to a file, or on the console?", "Shall I use tabs or spaces?"
fn picks_manner(context: Context<'_>, request: Option<&Request>) -> bool {
    let is_manner = |[or, next]: &[Token; 2]| or.is("or") && next.is_any(&MANNERS);
    let has_manner = |it: &Statement<'_>| without_asides(&it.tokens).array_windows().any(is_manner);
    let sequel = context.after.first().filter(|next| next.opens_with(&["or"]));
    let sets = |request: &Request| {
        request.verb().is_some_and(|verb| verb.is_any(&CHOOSING_VERBS))
            && !request.alternatives().is_empty()
    };
    let names_form = |[or, like, article]: &[Token; 3]| {
        or.is("or") && like.is("as") && article.cues.has(Article)
    };
    let has_ways =
        request.is_some_and(sets) || has_manner(context.this) || sequel.is_some_and(has_manner);
    has_ways && !context.this.cues.has(Decline)
        || without_asides(&context.this.tokens).array_windows().any(names_form)
}
