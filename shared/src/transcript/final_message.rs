//! How a turn ended, for hosts whose payload does not say. Only the end of the file is read.

use std::thread::sleep;
use std::time::{Duration, Instant};

use jiff::Timestamp;

use super::{Entry, ToolCall, Topic, Transcript};
use crate::event::Call;
use crate::{Event, Fault};

/// Copilot calls the hook some 65 ms before the message is in the file.
const PATIENCE: Duration = Duration::from_millis(500);
const POLL: Duration = Duration::from_millis(5);
const TAIL: u64 = 4 << 20;

/// The end of a transcript, for one agent.
#[derive(Default)]
struct Tail {
    /// Empty if the turn ended on something else.
    message: String,
    /// When the stop that follows the message was tried, if that is on record.
    stopped_at: Option<Timestamp>,
}

/// If the payload says when the agent stopped, waits for that stop to be on record.
pub fn final_message(event: &Event, stopped_at: Option<&str>) -> Result<String, Fault> {
    let awaited = stopped_at.and_then(|time| time.parse::<Timestamp>().ok());
    let started = Instant::now();
    loop {
        let tail = Transcript::of(event).and_then(|it| it.tail(event.session.agent.as_deref()));
        let is_current =
            awaited.is_none() || tail.as_ref().is_ok_and(|it| it.stopped_at >= awaited);
        if is_current || started.elapsed() > PATIENCE {
            return Ok(tail?.message);
        }
        sleep(POLL);
    }
}

/// `said` less the words that came with earlier calls, such as "I'll run the tests now". Where a
/// host sends those too, a line apart, only its transcript shows where the last message starts.
pub fn without_narration<'a>(said: &'a str, event: &Event) -> &'a str {
    let is_from_payload = event.session.transcript_span.is_none();
    if !(event.host.sends_whole_turn() && is_from_payload && said.contains('\n')) {
        return said;
    }
    let recorded = final_message(event, None).unwrap_or_default();
    match said.trim_end().strip_suffix(recorded.trim()) {
        Some(narration) if !recorded.trim().is_empty() => &said[narration.len()..],
        _ => said,
    }
}

/// Whether a command went to the background in this turn. Its end would have begun another.
pub fn left_a_command_running(event: &Event) -> Result<bool, Fault> {
    let transcript = Transcript::of(event)?;
    let span = transcript.span.end.saturating_sub(TAIL)..transcript.span.end;
    for record in transcript.newest_first(span, Topic::Activity, None) {
        for entry in record?.entries.into_iter().rev() {
            match entry {
                Entry::TurnStarted => return Ok(false),
                Entry::Call(ToolCall { call: Call::Shell(command), .. }) if command.background => {
                    return Ok(true);
                }
                _ => {}
            }
        }
    }
    Ok(false)
}

impl Transcript {
    fn tail(&self, agent: Option<&str>) -> Result<Tail, Fault> {
        let mut tail = Tail::default();
        let span = self.span.end.saturating_sub(TAIL)..self.span.end;
        for record in self.newest_first(span, Topic::Activity, None) {
            let record = record?;
            if record.setting.agent.as_deref() != agent {
                continue;
            }
            for entry in record.entries.into_iter().rev() {
                match entry {
                    Entry::Stopped => tail.stopped_at = tail.stopped_at.or(record.time),
                    Entry::Assistant(message) => return Ok(Tail { message, ..tail }),
                    Entry::Call(_) | Entry::TurnStarted => return Ok(tail),
                    _ => {}
                }
            }
        }
        Ok(tail)
    }
}
