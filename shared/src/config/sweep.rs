//! Options of `require-outstanding-sweep`.

use std::time::Duration;

use serde::Deserialize;

use super::{LazyRegex, Mode, Period};

#[derive(Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SweepOptions {
    pub mode: Mode,
    /// Whether a subagent's stop is judged too.
    pub subagents: bool,
    /// The score at which the built-in classifier refuses. It knows its own default.
    pub threshold: Option<Score>,
    pub patterns: EndingPatterns,
    /// A program and its arguments, asked about the endings that no pattern decides.
    pub classifier: Vec<String>,
    pub classifier_timeout: Period,
    pub classifier_threshold: Score,
}

impl Default for SweepOptions {
    fn default() -> Self {
        Self {
            mode: Mode::default(),
            subagents: false,
            threshold: None,
            patterns: EndingPatterns::default(),
            classifier: Vec::new(),
            classifier_timeout: Period(Duration::from_secs(2)),
            classifier_threshold: Score(0.8),
        }
    }
}

/// The user's own signs of each kind of ending.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct EndingPatterns {
    pub finished: Vec<LazyRegex>,
    pub promise: Vec<LazyRegex>,
    pub offer: Vec<LazyRegex>,
    pub disclaimer: Vec<LazyRegex>,
}

/// A classifier's confidence, from 0 to 1.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, PartialOrd)]
#[serde(try_from = "f32")]
pub struct Score(pub f32);

impl TryFrom<f32> for Score {
    type Error = String;

    fn try_from(score: f32) -> Result<Self, String> {
        let is_sound = (0.0..=1.0).contains(&score);
        is_sound.then_some(Self(score)).ok_or_else(|| format!("{score} is not a score from 0 to 1"))
    }
}
