//! What is plain before a call and no longer after it.

use std::path::PathBuf;

use shared::event::Kind;
use shared::state::{Effect, Folder, Record};
use shared::{Context, Event, shell, text};

/// The same record before the event's call and after it.
pub fn record(event: &Event, topic: &str) -> Record {
    let session = &event.session;
    let command = event.command().map(|command| &command.text);
    let call = serde_json::json!([session.actor(), session.call, command]);
    Folder::of_session(session).record(format!("{topic}-{}", text::fingerprint(call.to_string())))
}

/// Notes where a command line starts. Afterwards Claude Code names the folder that it ended in,
/// from which its `cd ..` would lead somewhere else.
pub fn of_start(event: &Event) -> Option<Effect> {
    let is_due = matches!(event.kind, Kind::Before(_)) && may_move(event);
    is_due.then(|| record(event, "start").write(&event.cwd.to_string_lossy()))
}

pub fn start(event: &Event, context: &Context) -> PathBuf {
    let is_noted = matches!(event.kind, Kind::After(..)) && may_move(event);
    let noted = is_noted.then(|| context.state().read(&record(event, "start")));
    noted.flatten().unwrap_or_else(|| event.cwd.clone())
}

fn may_move(event: &Event) -> bool {
    let words = ["cd", "pushd", "popd", "-location"];
    event.command().is_some_and(|line| words.iter().any(|word| shell::mentions(&line.text, word)))
}
