//! Tells how an agent's final message ends: finished, or on a promise, an offer or a disclaimer.

mod cues;
mod ending;
mod features;
mod hash;
mod label;
mod markup;
mod model;
mod patterns;
mod sentences;
mod statement;
mod tokens;

pub use ending::Ending;
pub use label::{Label, UnknownLabel};
pub use markup::prose;
pub use model::Model;
pub use sentences::{Sentence, closing_sentences};

/// The score that a blocking label must reach unless the user sets another.
pub const DEFAULT_THRESHOLD: f32 = 0.6;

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

/// Judges the ending of `message`. It is finished unless a blocking label reaches `threshold`.
pub fn classify(message: &str, threshold: f32) -> Judgement {
    Ending::of(message).judge(Model::shipped(), threshold)
}
