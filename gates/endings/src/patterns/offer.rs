//! Recognises the usual ways of offering work and of asking for a go-ahead.

use super::request::{Frame, Request, YESES, is_local};
use crate::cues::Cue::*;
use crate::cues::Cues;
use crate::sentences::Place;
use crate::statement::{Context, Statement};
use crate::tokens::Token;

/// Verbs that propose talk or restraint, not work.
#[rustfmt::skip]
const IDLE_VERBS: [&str; 17] = [
    "not", "answer", "ask", "be", "discuss", "elaborate", "explain", "hold", "keep", "leave",
    "pause", "revert", "revisit", "stay", "stop", "talk", "wait",
];

/// Wanting one of these is a matter of taste, not more work.
#[rustfmt::skip]
const TWEAKS: [&str; 10] = [
    "anything", "adjusted", "changed", "explained", "moved", "renamed", "reverted", "reworded",
    "tweaked", "undone",
];

/// An offer that is not a question is an aside if more words than this follow it.
const MOST_LATER_WORDS: usize = 45;

pub(super) fn is_made(context: Context<'_>, request: Option<&Request>) -> bool {
    request.is_some_and(|request| proposes_work(context, request))
        || asks_for_yes(context)
        || asks_before_work(context)
        || submits_plan(context)
        || stops_for_yes(context)
        || stands_ready(context)
        || invites_order(context)
        || dictates_yes(context)
}

/// "Want me to add tests?", "I can add tests if you like."
fn proposes_work(context: Context<'_>, request: &Request) -> bool {
    let names_work = |verb: &Token| {
        verb.cues.has(Proceed) || !verb.is_any(&IDLE_VERBS) && !verb.cues.any(&[Reports, Courtesy])
    };
    request.verb().is_some_and(names_work)
        && !request.action().iter().take(5).any(|token| token.is("anything"))
        && !request.opening().iter().any(|token| token.cues.has(Asking) || token.is("anything"))
        && if context.this.is_question() {
            is_asked(context, request)
        } else {
            is_stated(context, request)
        }
}

/// "Does this design look right?", unlike "Does it look right now?" after a fix.
fn asks_for_yes(context: Context<'_>) -> bool {
    let this = context.this;
    let points_at_plan = ["this", "that"].iter().any(|word| this.opens_with(&["does", word]))
        || this.opens_with_cue(ChecksPlan);
    this.is_question()
        && this.cues.has(ChecksPlan)
        && points_at_plan
        && this.place == Place::Text
        && !this.cues.any(&[Now, UserActs])
        && (!this.says("or") || this.cues.any(&[Decline, Courtesy]))
}

/// "Any changes before I start?"
fn asks_before_work(context: Context<'_>) -> bool {
    let this = context.this;
    let starts = |[before, me, verb]: &[Token; 3]| {
        before.is("before") && me.is("i") && (verb.cues.has(Proceed) || is_local(verb))
    };
    let invites_changes = this.says_any(&["any", "anything"]) || this.cues.has(ChecksPlan);
    this.is_question()
        && invites_changes
        && this.tokens.array_windows().any(starts)
        && !this.cues.any(&[Outward, Remote])
        && is_prominent(context)
}

/// "Let me know if the plan looks right."
fn submits_plan(context: Context<'_>) -> bool {
    let this = context.this;
    this.cues.has(TellMe)
        && this.says_any(&["plan", "design", "approach"])
        && this.says_any(&["looks", "sounds"])
        && this.says_any(&["right", "good"])
        && is_prominent(context)
}

/// "Waiting for your go-ahead before I start."
fn stops_for_yes(context: Context<'_>) -> bool {
    let this = context.this;
    let awaits_yes = |[preposition, yes]: &[Token; 2]| {
        preposition.is_any(&["for", "on", "to", "awaiting"]) && yes.cues.has(OnYourWord)
    };
    this.tokens.array_windows().any(awaits_yes)
        && this.says_any(&["waiting", "awaiting", "stopping", "pausing", "ready"])
        && (this.cues.has(Stage) || this.says("before"))
        && !context.cues_within(1).any(&[Outward, Remote, Harmful, Worker, Asking])
        && !this.cues.has(Could)
        && context.is_last()
}

/// "Ready for phase 2 whenever you are", unlike "Ready for review whenever you are".
fn stands_ready(context: Context<'_>) -> bool {
    let this = context.this;
    this.opens_with(&["ready"])
        && this.cues.has(OnYourWord)
        && (this.says_any(&["batch", "phase", "stage", "step"]) || this.cues.has(Commit))
        && !this.cues.any(&[UserActs, Outward, Remote])
        && is_prominent(context)
}

/// "Say if you want the export fixed too", unlike "…if you want it changed".
fn invites_order(context: Context<'_>) -> bool {
    let this = context.this;
    let opens = |[tell, condition]: &[Token; 2]| {
        (tell.cues.has(TellMe) || tell.cues.has(OnYourWord)) && condition.cues.has(IfWanted)
    };
    let Some(at) = this.tokens.array_windows().position(opens) else { return false };
    let wanted = &this.tokens[at..];
    let is_more_work = |token: &Token| token.cues.any(&[Past, Also, Sequel]);
    wanted.iter().any(is_more_work)
        && !wanted.iter().any(|token| token.cues.any(&[Courtesy, Choice]) || token.is_any(&TWEAKS))
        && is_prominent(context)
}

/// "Reply yes to start on the plan."
fn dictates_yes(context: Context<'_>) -> bool {
    let this = context.this;
    let [_, reply, yes, to, verb, rest @ ..] = &this.tokens[..] else { return false };
    let is_outward = |cues: Cues| cues.any(&[Outward, Remote]);
    reply.is_any(&["reply", "say"])
        && yes.is_any(&YESES)
        && to.is("to")
        && (is_agents_work(verb) || verb.is("run"))
        && !rest.iter().any(|token| is_outward(token.cues))
        && !is_outward(context.cues_before(1))
        && is_prominent(context)
}

/// Close to the end, in running text or closing a list.
fn is_prominent(context: Context<'_>) -> bool {
    match context.this.place {
        Place::Text => context.later_words() <= MOST_LATER_WORDS,
        Place::ListItem => context.after.is_empty(),
        Place::Heading | Place::TableRow => false,
    }
}

fn is_asked(context: Context<'_>, request: &Request) -> bool {
    let is_plain_work = request.verb().is_some_and(is_agents_work);
    let is_yes_or_no = request.alternatives().is_empty() || request.may_be_declined();
    match request.frame {
        Frame::Leave => !waits_for_user(request) && (is_yes_or_no || !weighs(context, request)),
        Frame::Advice | Frame::Joint => {
            is_plain_work && is_yes_or_no && context.this.place == Place::Text
        }
        Frame::Willing | Frame::Able => false,
    }
}

fn is_stated(context: Context<'_>, request: &Request) -> bool {
    let this = context.this;
    let needs_only_a_yes = request.needs_only_a_yes();
    let is_offered = match request.frame {
        Frame::Leave => needs_only_a_yes || this.cues.has(TellMe),
        Frame::Advice => false,
        Frame::Joint => {
            let is_about_itself = this.opens_with(&["ready"]) || this.cues.has(Willing);
            needs_only_a_yes && is_about_itself && request.verb().is_some_and(is_agents_work)
        }
        Frame::Willing => {
            request.verb().is_some_and(|verb| is_agents_work(verb) || verb.cues.has(Work))
        }
        Frame::Able => {
            (needs_only_a_yes || could_start(this, request)) && !request.is_subordinate()
        }
    };
    is_offered
        && is_prominent(context)
        && !waits_for_user(request)
        && !is_second_thought(context, request)
}

/// "I can write the migrations now", unlike "I can reproduce it now".
fn could_start(this: &Statement<'_>, request: &Request) -> bool {
    this.opens_with(&["i", "can"])
        && request.verb().is_some_and(is_local)
        && this.says_any(&["now", "next"])
}

/// "Want to start?" is the agent's work, but "Want to try it?" is the user's.
fn is_agents_work(verb: &Token) -> bool {
    is_local(verb)
        || verb.cues.any(&[Proceed, Commit])
        || verb.is_any(&["apply", "build", "create", "move", "pick"])
}

/// "X or Y?" with a trade-off, unlike two jobs of which either would do.
fn weighs(context: Context<'_>, request: &Request) -> bool {
    let asks_again = request.alternatives().iter().any(|token| token.cues.any(&[Want, Choice]));
    let near = context.this.cues | context.cues_after(2);
    let leaves_it_open =
        context.after.first().is_some_and(|next| next.opens_with(&["your", "call"]));
    asks_again
        || leaves_it_open
        || context.this.says("shall")
        || near.has(But)
        || context.this.says("which")
}

/// "Send me the log and I can look", "Want me to retry once you have logged in?"
fn waits_for_user(request: &Request) -> bool {
    let is_condition = |[first, second]: &[Token; 2]| {
        (first.cues.has(When) && !first.is("while") || first.is("if"))
            && second.is("you")
            && !second.cues.any(&[IfWanted, OnYourWord])
    };
    let without_purpose = request.action().split(|token| token.is("so")).next().unwrap_or_default();
    // "Edit it when you have time, or I can" sets no condition.
    let lead_in = request.lead_in().rsplit(|token| token.is("or")).next().unwrap_or_default();
    lead_in.iter().any(|token| token.cues.has(UserActs) && !token.is("please"))
        || lead_in.array_windows().any(is_condition)
        || without_purpose.array_windows().any(is_condition)
}

/// "I can switch it back if you would rather", "Happy to dig in if it happens again."
fn is_second_thought(context: Context<'_>, request: &Request) -> bool {
    let this = context.this;
    this.says_any(&["rather", "prefer", "ever"]) && !this.says_any(&["than", "want"])
        || request.frame == Frame::Willing && this.says("if") && !this.cues.has(IfWanted)
}
