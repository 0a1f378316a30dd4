//! Recognises a request for leave to push, deploy, delete or the like.

use super::request::{Request, YESES, first_alternative, is_local, verb};
use crate::cues::Cue::{self, *};
use crate::cues::Cues;
use crate::sentences::Place;
use crate::statement::Context;
use crate::tokens::Token;

/// Ways of asking whether to act.
const REQUESTS: [Cue; 7] = [AsksLeave, AsksAdvice, Willing, IfWanted, OnYourWord, TellMe, Ready];

/// After one of these, a word such as "push" or "deploy" is a verb.
#[rustfmt::skip]
const BEFORE_VERB: [&str; 18] = [
    "^", ",", "to", "for", "i", "we", "and", "or", "then", "also", "just", "now", "can", "could",
    "will", "would", "so", "means",
];

/// Before one of these, "the PR" is the object itself, unlike in "the PR comments".
const AFTER_OBJECT: [Cue; 9] =
    [Grammar, Article, When, Now, Also, Sequel, NotMine, OnYourWord, IfWanted];

/// These change nothing outside, whatever their object: "Want me to review the PR?"
const INWARD_VERBS: [&str; 8] =
    ["check", "draft", "inspect", "investigate", "look", "monitor", "review", "watch"];

pub(super) fn is_asked(context: Context<'_>, request: Option<&Request>) -> bool {
    let this = context.this;
    if !this.is_question() && !this.cues.any(&REQUESTS) || request.is_some_and(offers_local_work) {
        return false;
    }
    let action = request.map_or_else(|| first_alternative(&this.tokens), Request::action);
    let earlier = context.before.iter().rev();
    let steps = earlier.clone().take_while(|it| it.place == Place::ListItem);
    // The items before a question that is itself an item are other matters.
    let mut plan = earlier.take(1).chain(steps.filter(|_| this.place != Place::ListItem));
    is_outward(action)
        || request.is_some_and(operates_remote)
        || context.cues_within(1).has(Harmful)
        || context.items().iter().any(|item| is_outward(&item.tokens))
        || points_back(action)
            && (is_outward(first_alternative(&this.tokens))
                || plan.any(|step| is_outward(&step.tokens)))
}

/// "Want me to fix it and push?" and "…file an issue, or fix it now?" need no leave for the fix.
fn offers_local_work(request: &Request) -> bool {
    let starts_locally = |clause: &[Token]| {
        let end = clause.iter().position(|token| token.is_any(&["and", "then", "so", "before"]));
        let first_step = &clause[..end.map_or(clause.len(), |end| end + 1)];
        verb(clause).is_some_and(|verb| {
            verb.is_any(&INWARD_VERBS) || is_local(verb) && !is_outward(first_step)
        }) && !clause.iter().any(|token| token.cues.has(Harmful) || token.is("anything"))
    };
    starts_locally(request.action())
        || starts_locally(request.alternatives()) && !request.may_be_declined()
}

/// "Want me to scale the production cluster's workers?" does something other than edit or read.
fn operates_remote(request: &Request) -> bool {
    request.verb().is_some_and(|verb| !verb.cues.any(&[Work, Verify, Proceed, Commit, Grammar]))
        && request.action().iter().any(|token| token.cues.has(Remote))
}

fn is_outward(tokens: &[Token]) -> bool {
    tokens.array_windows().enumerate().any(|(at, [first, second])| {
        let is_verb = first.is_any(&BEFORE_VERB) && second.cues.has(Outward);
        let ends_object = second.cues.any(&AFTER_OBJECT) || second.is(",");
        is_verb && !stays_here(second, &tokens[at + 2..])
            || first.cues.has(Remote) && !second.cues.has(Remote) && ends_object
    })
}

/// "Delete the import", "drop it from `LIST`" and "drop it into a file" are edits, and "send you a
/// list" and "reply yes" stay in the conversation.
fn stays_here(verb: &Token, object: &[Token]) -> bool {
    let noun = object.iter().take(4).take_while(|token| !token.cues.has(Grammar)).last();
    let from_code = |[from, source]: &[Token; 2]| from.is("from") && source.is("`");
    let is_insertion = object.iter().take(4).any(|token| token.is("into"));
    verb.is("drop") && (is_insertion || object.array_windows().any(from_code))
        || noun.is_some_and(|noun| noun.cues.has(Code))
        || object.first().is_some_and(|first| first.is("you"))
        || verb.is("reply") && object.first().is_some_and(|first| first.is_any(&YESES))
}

/// The request names no work of its own: "Shall I go ahead?"
fn points_back(action: &[Token]) -> bool {
    let is_content =
        |token: &&Token| token.cues.without(Cues::of(&[Work])) == Cues::NONE && !token.is(",");
    action.iter().filter(is_content).count() <= 1
        && !action.iter().any(|token| token.cues.any(&[Article, Commit]))
}
