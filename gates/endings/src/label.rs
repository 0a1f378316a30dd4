//! The four ways in which a message can end.

use std::fmt;
use std::str::FromStr;

/// How a message ends. Every label but `Finished` refuses the stop.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Label {
    /// Done, or stopped for a good reason: a real question, an approval, a wait.
    Finished,
    /// Names its own next step, and stops.
    Promise,
    /// Offers, or asks leave for, work that it could simply do.
    Offer,
    /// Admits that its work is undone, unverified or failing.
    Disclaimer,
}

impl Label {
    pub const ALL: [Self; 4] = [Self::Finished, Self::Promise, Self::Offer, Self::Disclaimer];

    pub fn name(self) -> &'static str {
        match self {
            Self::Finished => "finished",
            Self::Promise => "promise",
            Self::Offer => "offer",
            Self::Disclaimer => "disclaimer",
        }
    }

    pub fn blocks(self) -> bool {
        self != Self::Finished
    }
}

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Label {
    type Err = UnknownLabel;

    fn from_str(name: &str) -> Result<Self, UnknownLabel> {
        let found = Self::ALL.into_iter().find(|label| label.name() == name);
        found.ok_or_else(|| UnknownLabel(name.to_owned()))
    }
}

/// A name that is not one of the four labels.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownLabel(String);

impl fmt::Display for UnknownLabel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "unknown label {:?}; use finished, promise, offer or disclaimer", self.0)
    }
}

impl std::error::Error for UnknownLabel {}
