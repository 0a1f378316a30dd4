//! How a message ends: by the user's patterns, the built-in classifier and the user's own.

use endings::{DecidedBy, Label};
use serde::{Serialize, Serializer};
use shared::config::EndingPatterns;
use shared::state::State;
use shared::{Context, Fault};

use super::external;

#[derive(Clone, Debug, Serialize)]
pub struct Ending {
    #[serde(serialize_with = "by_name")]
    pub label: Label,
    pub score: f32,
    /// The deciding sentence, as the agent wrote it.
    pub sentence: String,
    pub decided_by: Judge,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Judge {
    UserPattern,
    Pattern,
    Model,
    ExternalClassifier,
}

/// Judges `message` under the configuration.
pub fn ending(message: &str, context: &Context) -> Result<Ending, Fault> {
    let options = &context.options().sweep;
    let threshold = options.threshold.map_or(endings::DEFAULT_THRESHOLD, |score| score.0);
    let found = endings::classify(message, threshold);
    let decided_by = match found.decided_by {
        DecidedBy::Pattern => Judge::Pattern,
        DecidedBy::Model => Judge::Model,
    };
    let built_in =
        Ending { label: found.label, score: found.score, sentence: found.sentence, decided_by };
    if let Some(own) = by_user_patterns(message, &options.patterns, &built_in)? {
        return Ok(own);
    }
    // `replay` and `test` judge thousands of messages, and start no program for any.
    let may_ask = !options.classifier.is_empty() && context.state() == State::OnDisk;
    if !may_ask || decided_by == Judge::Pattern || built_in.sentence.is_empty() {
        return Ok(built_in);
    }
    let (label, score) = external::ask(message, options)?;
    let label = if score >= options.classifier_threshold { label } else { Label::Finished };
    Ok(Ending { label, score: score.0, decided_by: Judge::ExternalClassifier, ..built_in })
}

/// The last sentence that a pattern matches decides, unless a later one is refused anyway.
fn by_user_patterns(
    message: &str,
    EndingPatterns { finished, promise, offer, disclaimer }: &EndingPatterns,
    built_in: &Ending,
) -> Result<Option<Ending>, Fault> {
    let lists = Label::ALL.into_iter().zip([finished, promise, offer, disclaimer]);
    let patterns = lists.flat_map(|(label, list)| list.iter().map(move |regex| (label, regex)));
    if patterns.clone().next().is_none() {
        return Ok(None);
    }
    for sentence in endings::closing_sentences(message).iter().rev() {
        for (label, regex) in patterns.clone() {
            if regex.is_match(&sentence.prose).map_err(Fault::new)? {
                let sentence = sentence.written.to_owned();
                return Ok(Some(Ending {
                    label,
                    score: 1.0,
                    sentence,
                    decided_by: Judge::UserPattern,
                }));
            }
        }
        if built_in.label.blocks() && sentence.written == built_in.sentence {
            break;
        }
    }
    Ok(None)
}

fn by_name<S: Serializer>(label: &Label, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(label.name())
}
