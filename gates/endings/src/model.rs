//! A linear model over hashed features, read in place from the binary.

use std::array;

use crate::Label;

/// Added to the logits, since a new wording scores lower than a known one. Disclaimers vary most.
const HEAD_START: [f32; 3] = [0.5, 0.3, 1.0];

/// Weights as the trainer writes them: for each slot, one signed byte for each blocking label.
#[derive(Clone, Copy)]
pub struct Model<'a>(pub &'a [u8]);

impl Model<'_> {
    pub const SLOTS: usize = 1 << 17;
    /// The labels that have weights. `Finished` is the baseline, with a logit of 0.
    pub const LABELS: [Label; 3] = [Label::Promise, Label::Offer, Label::Disclaimer];
    /// The weight that one step of a byte stands for.
    pub const STEP: f32 = 1.0 / 64.0;

    pub fn shipped() -> Self {
        static WEIGHTS: &[u8] = include_bytes!("../weights.bin");
        Self(WEIGHTS)
    }

    pub fn slot(feature: u64) -> usize {
        (feature % Self::SLOTS as u64) as usize
    }

    /// What each of so many features counts for. Length alone must not make the model sure.
    pub fn scale(features: usize) -> f32 {
        (100.0 / (features as f32 + 20.0)).sqrt()
    }

    /// The probability of each of [`Self::LABELS`], given its logit.
    pub fn probabilities(logits: [f32; 3]) -> [f32; 3] {
        let odds = logits.map(exp);
        let total = 1.0 + odds[0] + odds[1] + odds[2];
        odds.map(|odds| odds / total)
    }

    /// The probability of each blocking label, with `doubt` taken off its logit.
    pub(crate) fn weigh(self, features: &[u64], doubt: f32) -> [(Label, f32); 3] {
        let (slots, _) = self.0.as_chunks::<3>();
        let mut sums = [0_i32; 3];
        for weights in features.iter().filter_map(|feature| slots.get(Self::slot(*feature))) {
            sums = array::from_fn(|at| sums[at] + i32::from(weights[at].cast_signed()));
        }
        let unit = Self::STEP * Self::scale(features.len());
        let logits = array::from_fn(|at| sums[at] as f32 * unit + HEAD_START[at] - doubt);
        let probabilities = Self::probabilities(logits);
        array::from_fn(|at| (Self::LABELS[at], probabilities[at]))
    }
}

/// Close to e^x, by basic arithmetic alone: `f32::exp` differs between platforms in its last bit.
fn exp(x: f32) -> f32 {
    (0..10).fold(1.0 + x.clamp(-30.0, 30.0) / 1024.0, |power, _| power * power)
}
