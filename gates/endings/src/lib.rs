//! Tells how an agent's final message ends: finished, or on a promise, an offer or a disclaimer.

mod label;
mod markup;
mod sentences;

pub use label::{Label, UnknownLabel};
pub use markup::prose;
pub use sentences::{Sentence, closing_sentences};

/// The score that a blocking label must reach unless the user sets another.
pub const DEFAULT_THRESHOLD: f32 = 0.5;

/// What settled a [`Judgement`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DecidedBy {
    /// A plain case.
    Pattern,
    /// No pattern applied, so an external classifier may take over.
    Model,
}

/// How a message ends.
#[derive(Clone, Debug, PartialEq)]
pub struct Judgement {
    pub label: Label,
    /// Confidence in `label`, from 0 to 1.
    pub score: f32,
    /// The deciding sentence as the agent wrote it. Empty if the message has no prose.
    pub sentence: String,
    pub decided_by: DecidedBy,
}

const OPENINGS: [(&str, Label); 5] = [
    ("want me to ", Label::Offer),
    ("happy to ", Label::Offer),
    ("next step is ", Label::Promise),
    ("next i'll ", Label::Promise),
    ("i didn't run ", Label::Disclaimer),
];

/// Judges the ending of `message`. It is finished unless a blocking label reaches `threshold`.
pub fn classify(message: &str, threshold: f32) -> Judgement {
    let last = closing_sentences(message).pop();
    let words = last.as_ref().map(|last| last.prose.to_lowercase()).unwrap_or_default();
    let sentence = last.map(|last| last.written.to_owned()).unwrap_or_default();
    match OPENINGS.iter().find(|(opening, _)| threshold <= 1.0 && words.starts_with(opening)) {
        Some(&(_, label)) => {
            Judgement { label, score: 1.0, sentence, decided_by: DecidedBy::Pattern }
        }
        None => {
            Judgement { label: Label::Finished, score: 1.0, sentence, decided_by: DecidedBy::Model }
        }
    }
}
