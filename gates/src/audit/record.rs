//! One line of a bundle.

use shared::Event;
use shared::event::Kind;

use super::scrub;
use super::secrets::Secrets;

const FORMAT: u32 = 1;
/// The bytes that one record may take, unless `max_text` asks for more.
const ROOM: usize = 256 << 10;
/// What is kept of each text in a record that has too many.
const SHORT_TEXT: usize = 200;

/// `event` is `None` for a payload that could not be read, which is kept as one text.
pub fn line(event: Option<&Event>, payload: &str, secrets: &Secrets, max_text: usize) -> String {
    let room = max_text.saturating_mul(8).max(ROOM);
    let mut limits = [max_text, SHORT_TEXT].into_iter().filter(|_| event.is_some());
    let as_one_text = || scrub::string(payload, secrets, max_text);
    let payload = limits.find_map(|limit| scrub::json(payload, secrets, limit, room));
    let payload = payload.unwrap_or_else(as_one_text);
    let time = jiff::Timestamp::now();
    let host = event.map_or("unknown", |event| event.host.name());
    let kind = event.map_or("unreadable", |event| name_of(&event.kind));
    format!(
        "{{\"format\":{FORMAT},\"time\":\"{time:.3}\",\"host\":\"{host}\",\"event\":\"{kind}\",\
         \"payload\":{payload}}}\n"
    )
}

/// The same on every host.
fn name_of(kind: &Kind) -> &'static str {
    match kind {
        Kind::Before(_) => "tool-call",
        Kind::After(..) => "tool-result",
        Kind::Stop(_) => "stop",
        Kind::SubagentStop(_) => "subagent-stop",
        Kind::Prompt(_) => "prompt",
        Kind::TaskCompleted(_) => "task-completed",
        Kind::Compaction => "compaction",
        Kind::SessionStart => "session-start",
        Kind::Notification(_) => "notification",
        Kind::Other => "other",
    }
}
