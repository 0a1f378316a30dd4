//! Keeps any gate from refusing stops in a loop, whatever the host's own guard is worth.

use serde::{Deserialize, Serialize};

use super::Ruling;
use crate::event::{FinalMessage, Kind};
use crate::state::{Effect, Folder, State};
use crate::{Event, Gate, text};

/// For one gate and one prompt of the user.
pub const MAX_REFUSALS: u8 = 2;

#[derive(Deserialize, Serialize)]
struct Refusals {
    prompt: Option<String>,
    count: u8,
}

/// The text of a turn up to a stop that was refused.
#[derive(Deserialize, Serialize)]
struct RefusedTurn {
    length: usize,
    fingerprint: String,
}

pub fn is_stop(event: &Event) -> bool {
    matches!(event.kind, Kind::Stop(_) | Kind::SubagentStop(_))
}

/// Gemini sends all the text of a turn, and forgets a refusal once the agent has called a tool.
/// That text only grows, so a turn which starts with a refused one is its retry, and the rest is
/// the new ending. Returns what to record if this stop is refused.
pub fn isolate_final_message(event: &mut Event) -> Option<Effect> {
    let Kind::Stop(stop) = &mut event.kind else { return None };
    let FinalMessage::WholeTurn { prompt, text } = &stop.message else { return None };
    let fingerprint = |said: &str| text::fingerprint([prompt, "\0", said].concat());
    let record = Folder::of_session(&event.session).record("refused-turn");
    let since_refusal = State::OnDisk.read(&record).and_then(|refused: RefusedTurn| {
        let (before, after) = text.split_at_checked(refused.length)?;
        (fingerprint(before) == refused.fingerprint).then_some(after)
    });
    let effect = record.write(&RefusedTurn { length: text.len(), fingerprint: fingerprint(text) });
    if since_refusal.is_some() {
        // Or the same prompt, answered the same way later, would pass for another retry.
        effect.apply().ok();
    }
    stop.retry |= since_refusal.is_some();
    stop.message = FinalMessage::Text(since_refusal.unwrap_or(text).to_owned());
    Some(effect)
}

/// Counts a refusal, or withdraws it if the gate has had its share.
pub fn cap_refusals(
    gate: &Gate,
    event: &Event,
    refused_turn: Option<&Effect>,
    ruling: &mut Ruling,
) {
    let (Kind::Stop(stop) | Kind::SubagentStop(stop)) = &event.kind else { return };
    if ruling.answer.blocks.is_empty() {
        return;
    }
    let session = &event.session;
    let name = format!("refusals-{}-{}", gate.about.name, session.actor());
    let record = Folder::of_session(session).record(name);
    // Where the host does not name the prompt, a first stop shows that there is a new one.
    let same_prompt = |earlier: &Refusals| {
        earlier.prompt == session.prompt && (session.prompt.is_some() || stop.retry)
    };
    let count = State::OnDisk.read(&record).filter(same_prompt).map_or(0, |earlier| earlier.count);
    if count < MAX_REFUSALS {
        let refusals = Refusals { prompt: session.prompt.clone(), count: count + 1 };
        ruling.effects.push(record.write(&refusals));
        ruling.effects.extend(refused_turn.cloned());
    } else {
        *ruling = Ruling::default();
    }
}
