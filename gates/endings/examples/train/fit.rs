//! Logistic regression by AdaGrad. It is seeded and uses only exactly rounded arithmetic, so the
//! weights come out the same on every machine.

use fastrand::Rng;
use hook_gates_endings::{Ending, Label, Model};

use crate::corpus::Row;

const SEED: u64 = 1;
const EPOCHS: usize = 20;
const LEARNING_RATE: f32 = 0.1;
const WEIGHT_DECAY: f32 = 0.02;

/// The weights, in the form that [`Model`] reads.
pub fn fit(rows: &[&Row]) -> Vec<u8> {
    let mut random = Rng::with_seed(SEED);
    let mut examples = examples(rows, &mut random);
    let mut learner = Learner { slots: vec![[Weight::default(); 3]; Model::SLOTS] };
    for _ in 0..EPOCHS {
        // `Rng::shuffle` depends on the width of a pointer.
        examples.sort_by_cached_key(|_| random.u64(..));
        for example in &examples {
            learner.learn(example, &mut random);
        }
    }
    let byte = |weight: &Weight| ((weight.value / Model::STEP).round() as i8).cast_unsigned();
    learner.slots.as_flattened().iter().map(byte).collect()
}

/// A message as the slots of each of its sentences.
struct Example {
    label: Label,
    sentences: Vec<Vec<usize>>,
}

impl Example {
    fn new(label: Label, message: &str) -> Self {
        let slots = |features: Vec<u64>| features.into_iter().map(Model::slot).collect();
        Self { label, sentences: Ending::of(message).features().into_iter().map(slots).collect() }
    }
}

/// Each row alone, and again among unrelated sentences, which must not change its label.
fn examples(rows: &[&Row], random: &mut Rng) -> Vec<Example> {
    let harmless = |tag: &str| -> Vec<&str> {
        let tagged = rows.iter().filter(|row| !row.label.blocks() && row.tag == tag);
        tagged.map(|row| row.message.as_str()).filter(|text| !text.contains(['\n', '?'])).collect()
    };
    let (reports, pleasantries) = (harmless("-"), harmless("pleasantry"));
    let mut examples = Vec::new();
    for row in rows {
        let before = pick(&reports, random);
        let after = match random.u8(..16) {
            0 => pick(&reports, random),
            1..4 => pick(&pleasantries, random),
            _ => "",
        };
        examples.push(Example::new(row.label, &row.message));
        examples.push(Example::new(row.label, &[before, &row.message, after].join("\n\n")));
    }
    examples
}

fn pick<'a>(texts: &[&'a str], random: &mut Rng) -> &'a str {
    (random.u32(..) as usize).checked_rem(texts.len()).map_or("", |at| texts[at])
}

#[derive(Clone, Copy, Default)]
struct Weight {
    value: f32,
    squared_gradients: f32,
}

struct Learner {
    slots: Vec<[Weight; 3]>,
}

impl Learner {
    /// No sentence of a finished message blocks. Of any other, the likeliest takes the label.
    fn learn(&mut self, example: &Example, random: &mut Rng) {
        let Some(target) = Model::LABELS.iter().position(|label| *label == example.label) else {
            return example.sentences.iter().for_each(|sentence| self.step(sentence, None, random));
        };
        let likelihood = |slots: &[usize]| self.predict(slots, Model::scale(slots.len()))[target];
        let scored = example.sentences.iter().map(|sentence| (likelihood(sentence), sentence));
        if let Some((_, sentence)) = scored.max_by(|a, b| a.0.total_cmp(&b.0)) {
            self.step(sentence, Some(target), random);
        }
    }

    fn predict(&self, slots: &[usize], scale: f32) -> [f32; 3] {
        let sum =
            |label: usize| slots.iter().map(|slot| self.slots[*slot][label].value).sum::<f32>();
        Model::probabilities([0, 1, 2].map(|label| scale * sum(label)))
    }

    /// Learns from a random half of the features, so that no one word carries a label alone.
    fn step(&mut self, sentence: &[usize], target: Option<usize>, random: &mut Rng) {
        let half: Vec<usize> = sentence.iter().copied().filter(|_| random.bool()).collect();
        let scale = Model::scale(sentence.len());
        for (label, probability) in self.predict(&half, 2.0 * scale).into_iter().enumerate() {
            let error = (probability - f32::from(target == Some(label))) * scale;
            for &slot in &half {
                let weight = &mut self.slots[slot][label];
                let gradient = error + WEIGHT_DECAY * weight.value;
                weight.squared_gradients += gradient * gradient;
                weight.value -= LEARNING_RATE * gradient / (1.0 + weight.squared_gradients).sqrt();
            }
        }
    }
}
