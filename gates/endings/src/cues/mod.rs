//! Classes of words and phrases that tell who acts, when, on what, and what stands in the way.

pub(crate) mod index;
mod phrases;

use std::ops::{BitAnd, BitOr};

/// A class of words and phrases. Where a word has several, the first names it in features.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cue {
    // What the sentence does.
    Courtesy,
    AllClear,
    AsksLeave,
    AsksAdvice,
    Willing,
    IfWanted,
    OnYourWord,
    ChecksPlan,
    Intends,
    Reports,
    Waiting,
    UserActs,
    Instructed,
    NotMine,
    Obstacle,
    TellMe,
    Could,
    // What is said of the work.
    Sequel,
    Remains,
    Soon,
    SoFar,
    Makeshift,
    Omitted,
    Unsure,
    Failing,
    Partial,
    Done,
    Ready,
    Cheap,
    Useful,
    // Verbs.
    Outward,
    Remote,
    Harmful,
    Commit,
    Proceed,
    Proceeding,
    Verify,
    Verified,
    Work,
    Want,
    Past,
    // Things.
    Worker,
    Resource,
    Check,
    Code,
    Stage,
    People,
    Choice,
    Decline,
    // Grammar.
    Me,
    You,
    Not,
    Because,
    But,
    When,
    Asking,
    Earlier,
    Now,
    Always,
    Also,
    Count,
    Article,
    Filler,
    Grammar,
}

const _: () = assert!((Cue::Grammar as u32) < u64::BITS, "a set holds 64 cues");

/// A set of cues.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Cues(u64);

impl Cues {
    pub const NONE: Self = Self(0);

    pub const fn of(mut cues: &[Cue]) -> Self {
        let mut bits = 0;
        while let [cue, rest @ ..] = cues {
            bits |= 1 << *cue as u64;
            cues = rest;
        }
        Self(bits)
    }

    pub fn has(self, cue: Cue) -> bool {
        self.any(&[cue])
    }

    pub fn any(self, cues: &[Cue]) -> bool {
        self & Self::of(cues) != Self::NONE
    }

    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// The cues' numbers, in order of declaration.
    pub fn numbers(self) -> impl Iterator<Item = u64> {
        let remove_lowest = |bits: &u64| Some(bits & bits.wrapping_sub(1));
        let shrinking = std::iter::successors(Some(self.0), remove_lowest);
        shrinking.take_while(|bits| *bits != 0).map(|bits| bits.trailing_zeros().into())
    }
}

impl BitAnd for Cues {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for Cues {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl FromIterator<Self> for Cues {
    fn from_iter<I: IntoIterator<Item = Self>>(sets: I) -> Self {
        sets.into_iter().fold(Self::NONE, BitOr::bitor)
    }
}
