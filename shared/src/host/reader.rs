//! How a host's transcripts are found and read, and the parts that several hosts have in common.

use std::path::{Path, PathBuf};

use super::Host;
use crate::json::Object;
use crate::transcript::{Entry, Record, ToolCall, Topic, gates_named};

pub(crate) struct Reader {
    /// Where the host keeps the transcripts of all projects.
    pub folder: fn() -> Option<PathBuf>,
    /// The name of the folder in there that holds a project's, if that follows from its root.
    pub project_folder: fn(root: &Path) -> Option<String>,
    /// Whether this host, and none before it in [`Host::ALL`], writes such records.
    pub is_native: fn(record: &Object) -> bool,
    /// A look at the undecoded line. False only if it has nothing on the topic.
    pub may_hold: fn(line: &[u8], Topic) -> bool,
    pub read: fn(record: &Object) -> Option<Record>,
    /// Whether `read` finds what tools gave back.
    pub has_outputs: bool,
    /// The directory of a conversation whose records do not name it.
    pub directory: fn(file: &Path) -> Option<PathBuf>,
    /// The folder with the transcripts of a conversation's subagents.
    pub subagents: fn(file: &Path, session: &str) -> Option<PathBuf>,
    /// The tools whose result is another model's words.
    pub delegating_tools: &'static [&'static str],
}

/// Whether `line` holds `mark`. Quotes are escaped inside a JSON string, so a mark in quotes finds
/// a key or a whole value, and never a mention in somebody's text.
pub fn has(line: &[u8], mark: &str) -> bool {
    memchr::memmem::find(line, mark.as_bytes()).is_some()
}

/// A record with the id and the time that stand in `line`.
pub fn stamped(line: &Object, id_key: &str, entries: Vec<Entry>) -> Record {
    Record { id: line.text(id_key), time: line.get("timestamp"), entries, ..Record::default() }
}

/// The texts of a field that is a string, or a list of parts with a `text`.
pub fn texts(object: &Object, key: &str) -> Vec<String> {
    match object.text(key) {
        Some(text) => vec![text],
        None => object.objects(key).iter().filter_map(|part| part.text("text")).collect(),
    }
}

/// The call that `request` describes, with the keys of its id, its tool and its arguments.
pub fn tool_call(host: Host, request: &Object, [id, tool, input]: [&str; 3]) -> ToolCall {
    let tool = request.text(tool).unwrap_or_default();
    ToolCall {
        id: request.text(id).unwrap_or_default(),
        call: host.call(&tool, &request.object(input)),
        input: request.raw(input).unwrap_or_default().to_owned(),
        directory: None,
        tool,
    }
}

/// A turn that starts with what the human typed, which may be nothing.
pub fn prompt(typed: &str) -> Vec<Entry> {
    let typed = Some(typed.trim()).filter(|typed| !typed.is_empty());
    [Entry::TurnStarted].into_iter().chain(typed.map(|it| Entry::Human(it.to_owned()))).collect()
}

/// Some hosts record a refused stop as the user's message, and only its tag gives it away.
pub fn is_our_refusal(message: &str) -> bool {
    !gates_named(message.lines().next().unwrap_or_default()).is_empty()
}

/// What stands in the first `<element>` of `text`.
pub fn inside<'a>(element: &str, text: &'a str) -> Option<&'a str> {
    let (_, rest) = text.split_once(&format!("<{element}>"))?;
    Some(rest.split_once(&format!("</{element}>"))?.0)
}

/// `text` less each of the `elements` that the host has put into it.
pub fn without(elements: &[&str], mut text: String) -> String {
    for element in elements {
        if !text.contains('<') {
            break;
        }
        let (open, close) = (format!("<{element}>"), format!("</{element}>"));
        let mut pieces = text.split(&open);
        let first = pieces.next();
        let rest = pieces.map(|piece| piece.split_once(&close).map_or(piece, |(_, after)| after));
        text = first.into_iter().chain(rest).collect::<Vec<_>>().join("\n");
    }
    text
}
