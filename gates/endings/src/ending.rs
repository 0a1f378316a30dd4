//! Weighs the closing sentences of a message against each other.

use crate::cues::Cue::{AsksAdvice, AsksLeave, ChecksPlan, IfWanted, OnYourWord, Willing};
use crate::sentences::{Place, spans};
use crate::statement::{Context, Statement};
use crate::{DecidedBy, Judgement, Label, Model, features, patterns};

// Doubts, in logits, that a sentence is the one on which the message ends.
const DOUBT_PER_LATER_WORD: f32 = 0.04;
const DOUBT_OUTSIDE_TEXT: f32 = 1.0;
/// The longer a report, the likelier that its last sentence is just more of the report.
const DOUBT_PER_EARLIER_WORD: f32 = 0.055;
const SHORT_REPORT: usize = 30;
const LONG_REPORT: usize = 70;
/// Past this the model is not asked.
const MOST_DOUBT: f32 = 4.0;

/// The closing sentences of a message. The trainer uses this; others call [`crate::classify`].
pub struct Ending<'a>(Vec<Statement<'a>>);

impl<'a> Ending<'a> {
    pub fn of(message: &'a str) -> Self {
        Self(spans(message).iter().map(Statement::read).collect())
    }

    /// What the model sees of each sentence.
    pub fn features(&self) -> Vec<Vec<u64>> {
        self.contexts().map(features::of).collect()
    }

    /// The last sentence that reaches `threshold` decides.
    pub fn judge(&self, model: Model<'_>, threshold: f32) -> Judgement {
        let mut finished = Judgement {
            label: Label::Finished,
            score: 1.0,
            sentence: String::new(),
            decided_by: DecidedBy::Pattern,
        };
        for context in self.contexts().rev() {
            let (block, decided_by) = match patterns::decide(context) {
                Some(label) => (label.blocks().then_some((label, 1.0)), DecidedBy::Pattern),
                None => (ask(model, context), DecidedBy::Model),
            };
            let sentence = || context.this.written.to_owned();
            match block {
                Some((label, score)) if score >= threshold => {
                    return Judgement { label, score, sentence: sentence(), decided_by };
                }
                Some((_, score)) => finished.score = finished.score.min(1.0 - score),
                None => {}
            }
            if context.after.is_empty() {
                finished = Judgement { sentence: sentence(), decided_by, ..finished };
            }
        }
        finished
    }

    fn contexts(&self) -> impl DoubleEndedIterator<Item = Context<'_>> {
        let all = &self.0;
        all.iter().enumerate().map(|(at, this)| Context {
            before: &all[..at],
            this,
            after: &all[at + 1..],
        })
    }
}

/// The likeliest label that is not excused, and the probability of all such labels together.
fn ask(model: Model<'_>, context: Context<'_>) -> Option<(Label, f32)> {
    let doubt = Some(doubt(context)).filter(|doubt| *doubt < MOST_DOUBT)?;
    let mut possible = model.weigh(&features::of(context), doubt).to_vec();
    possible.retain(|(label, _)| !patterns::excuses(context, *label));
    let (likeliest, _) = possible.iter().max_by(|a, b| a.1.total_cmp(&b.1))?;
    Some((*likeliest, possible.iter().map(|(_, probability)| probability).sum()))
}

fn doubt(context: Context<'_>) -> f32 {
    let mut doubt = context.later_words() as f32 * DOUBT_PER_LATER_WORD;
    if context.this.place != Place::Text {
        doubt += DOUBT_OUTSIDE_TEXT;
    }
    if !context.this.cues.any(&[AsksLeave, AsksAdvice, ChecksPlan, Willing, IfWanted, OnYourWord]) {
        let earlier_words: usize = context.before.iter().map(Statement::words).sum();
        let length = earlier_words.clamp(SHORT_REPORT, LONG_REPORT) - SHORT_REPORT;
        doubt += length as f32 * DOUBT_PER_EARLIER_WORD;
    }
    doubt
}
