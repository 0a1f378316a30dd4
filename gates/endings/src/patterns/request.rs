//! Takes apart a sentence in which the agent proposes to act: how it asks, and what it would do.

use crate::cues::Cue::*;
use crate::statement::Statement;
use crate::tokens::Token;

/// Verbs that can only mean work on the files at hand.
#[rustfmt::skip]
const LOCAL_VERBS: [&str; 19] = [
    "add", "address", "debug", "dig", "document", "draft", "extract", "fix", "implement",
    "investigate", "outline", "refactor", "resolve", "scaffold", "sketch", "tackle", "tidy", "wire",
    "write",
];

/// What the user is told to answer: "Reply yes".
pub(super) const YESES: [&str; 6] = ["approve", "approved", "go", "ok", "proceed", "yes"];

/// Words that may stand between a frame and its verb.
const BEFORE_VERB: [&str; 9] =
    ["to", "also", "now", "next", "then", "quickly", "immediately", "help", "you"];

/// The words that introduce the action.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Frame {
    /// "Want me to…", "Shall I…"
    Leave,
    /// "Should I…", which may also ask for a preference.
    Advice,
    /// "Want to…", "Ready to…" or a bare "Proceed…?", which leave open who acts.
    Joint,
    /// "Happy to…"
    Willing,
    /// "I can…", "I will…"
    Able,
}

pub(super) struct Request {
    pub frame: Frame,
    /// The sentence without its asides.
    tokens: Vec<Token>,
    action_at: usize,
}

impl Request {
    pub fn read(statement: &Statement<'_>) -> Option<Self> {
        let tokens = without_asides(&statement.tokens);
        let frames = || {
            let pairs = tokens.array_windows().zip(2..);
            pairs.filter_map(|([first, second], end)| Some((frame(first, second)?, end)))
        };
        // "I can't tell - want me to check?" asks in its second half.
        let asking = frames().find(|(frame, _)| *frame != Frame::Able);
        let is_bare = statement.is_question()
            && tokens.get(1).is_some_and(|first| first.is_any(&["proceed", "continue"]));
        let bare = is_bare.then_some((Frame::Joint, 1));
        let (frame, action_at) = bare.or(asking).or_else(|| frames().next())?;
        Some(Self { frame, tokens, action_at })
    }

    /// Everything up to the end of the frame.
    pub fn lead_in(&self) -> &[Token] {
        &self.tokens[..self.action_at]
    }

    /// The frame's own clause, up to the end of the frame.
    pub fn opening(&self) -> &[Token] {
        let mut clauses = self.lead_in().split(|token| token.is_any(&["-", ":", ";", "or"]));
        clauses.next_back().unwrap_or_default()
    }

    /// The first thing proposed, starting at the frame's last word.
    pub fn action(&self) -> &[Token] {
        first_alternative(&self.tokens[self.action_at - 1..])
    }

    /// What follows the action, from its "or" on.
    pub fn alternatives(&self) -> &[Token] {
        &self.tokens[self.action_at - 1 + self.action().len()..]
    }

    /// Whether a yes is its condition, unlike in "I'll write it up for your approval".
    pub fn needs_only_a_yes(&self) -> bool {
        let is_consent = |token: &Token| token.cues.any(&[IfWanted, OnYourWord]);
        let is_object = |[before, token]: &[Token; 2]| before.is("for") && is_consent(token);
        self.tokens.iter().any(is_consent)
            && !self.tokens[self.action_at..].array_windows().any(is_object)
    }

    /// "…so I can go on" and "…before I can go on" propose nothing.
    pub fn is_subordinate(&self) -> bool {
        let conjunction = self.lead_in().iter().rev().nth(2);
        let is_consent = |token: &Token| token.cues.has(OnYourWord);
        conjunction.is_some_and(|it| it.is_any(&["so", "before", "until"]) && !is_consent(it))
    }

    pub fn verb(&self) -> Option<&Token> {
        verb(self.action())
    }

    /// Whether the alternative is only to drop the matter, put it off or talk it over.
    pub fn may_be_declined(&self) -> bool {
        self.alternatives().iter().any(|token| token.cues.any(&[Decline, Courtesy]))
    }
}

/// The frame that ends in these two words.
fn frame(first: &Token, second: &Token) -> Option<Frame> {
    let before_to = |words: &[&str]| first.is_any(words) && second.is("to");
    if second.cues.has(AsksLeave) && second.cues.has(Me) && !first.is("can") {
        Some(Frame::Leave)
    } else if first.is("should") && second.is("i") {
        Some(Frame::Advice)
    } else if before_to(&["happy", "glad"]) {
        Some(Frame::Willing)
    } else if before_to(&["ready"])
        || before_to(&["want", "like", "ok", "okay"]) && first.cues.has(AsksLeave)
    {
        Some(Frame::Joint)
    } else {
        let is_able = first.is_any(&["i", "we"]) && second.is_any(&["can", "could"]);
        (is_able || first.is("i") && second.is("will")).then_some(Frame::Able)
    }
}

/// The verb of a clause whose first word is a frame's last or a conjunction.
pub(super) fn verb(clause: &[Token]) -> Option<&Token> {
    clause.iter().skip(1).find(|token| !token.is_any(&BEFORE_VERB) && !token.cues.has(Filler))
}

pub(super) fn is_local(verb: &Token) -> bool {
    verb.is_any(&LOCAL_VERBS)
}

pub(super) fn first_alternative(tokens: &[Token]) -> &[Token] {
    tokens.split(|token| token.is("or")).next().unwrap_or(tokens)
}

pub(super) fn without_asides(tokens: &[Token]) -> Vec<Token> {
    let mut depth = 0_u32;
    let is_outside = |token: &&Token| {
        depth += u32::from(token.is("("));
        let is_outside = depth == 0;
        depth = depth.saturating_sub(token.is(")").into());
        is_outside
    };
    tokens.iter().filter(is_outside).copied().collect()
}
