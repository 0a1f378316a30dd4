//! Cursor's transcripts, as third parties describe them. Untested.

use crate::host::Host;
use crate::host::reader::{self, Reader};
use crate::json::Object;
use crate::transcript::{Entry, Record};

pub(super) const READER: Reader = Reader {
    folder: || None,
    project_folder: |_| None,
    is_native: |record| record.has("role") && record.has("message"),
    may_hold: |_, _| true,
    read,
    has_outputs: false,
    directory: |_| None,
    subagents: |_, _| None,
    delegating_tools: &[],
};

fn read(line: &Object) -> Option<Record> {
    let message = line.object("message");
    let entries = match &*line.borrowed_text("role")? {
        "user" => from_user(&reader::texts(&message, "content").join("\n")),
        "assistant" => message.objects("content").iter().filter_map(from_block).collect(),
        _ => return None,
    };
    Some(reader::stamped(line, "id", entries))
}

fn from_user(text: &str) -> Vec<Entry> {
    match reader::inside("user_query", text).unwrap_or(text).trim() {
        reason if reader::is_our_refusal(reason) => vec![Entry::StopRefused(reason.to_owned())],
        typed => reader::prompt(typed),
    }
}

fn from_block(block: &Object) -> Option<Entry> {
    if block.is("type", "tool_use") {
        return Some(Entry::Call(reader::tool_call(Host::Cursor, block, ["id", "name", "input"])));
    }
    block.text("text").map(Entry::Assistant)
}
