//! Gemini's transcripts: `tmp/<project>/chats/session-*.jsonl`. A message is written again, whole
//! and under the same id, each time one of its calls moves on.

use std::path::{Path, PathBuf};

use crate::host::reader::{self, Reader, has};
use crate::host::{Host, wire};
use crate::json::Object;
use crate::transcript::{Entry, Record, Setting, ToolCall, Topic};
use crate::{files, user_dirs};

pub(super) const READER: Reader = Reader {
    folder: || Some(user_dirs::base("GEMINI_CLI_HOME", "")?.join(".gemini/tmp")),
    project_folder: |_| None,
    is_native: |record| {
        record.has("projectHash") || record.has("$set") || record.has("id") && record.has("content")
    },
    may_hold,
    read,
    has_outputs: true,
    directory,
    subagents: |file, session| (!session.is_empty()).then(|| file.with_file_name(session)),
    delegating_tools: &["invoke_agent"],
};

const INSERTS: [&str; 3] = ["session_context", "hook_context", "state_snapshot"];

fn directory(file: &Path) -> Option<PathBuf> {
    let project = file.ancestors().find(|folder| folder.ends_with("chats"))?.parent()?;
    Some(files::read_text(&project.join(".project_root"), 1 << 20).ok()??.trim_end().into())
}

fn may_hold(line: &[u8], topic: Topic) -> bool {
    match topic {
        Topic::HumanWords => !has(line, r#""functionResponse""#) && has(line, r#""user""#),
        Topic::Outputs => has(line, r#""functionResponse""#),
        Topic::Activity => has(line, r#""toolCalls""#) || !has(line, r#""functionResponse""#),
    }
}

fn read(line: &Object) -> Option<Record> {
    if line.has("projectHash") {
        let session = line.text("sessionId");
        let agent = session.clone().filter(|_| line.is("kind", "subagent"));
        let setting = Setting { session, agent, ..Setting::default() };
        return Some(Record { setting, ..Record::default() });
    }
    let entries = match &*line.borrowed_text("type")? {
        "user" => from_user(line)?,
        "gemini" => match &line.objects("toolCalls")[..] {
            [] => vec![Entry::Assistant(reader::texts(line, "content").concat())],
            calls => calls.iter().flat_map(from_call).collect(),
        },
        _ => return None,
    };
    Some(reader::stamped(line, "id", entries))
}

fn from_user(line: &Object) -> Option<Vec<Entry>> {
    // `content` also holds the files that the user pointed at, and what a command expands to.
    let key = if line.has("displayContent") { "displayContent" } else { "content" };
    let text = reader::without(&INSERTS, reader::texts(line, key).join("\n"));
    match text.trim() {
        "" => None,
        reason if reader::is_our_refusal(reason) => Some(vec![Entry::StopRefused(reason.into())]),
        typed => Some(reader::prompt(typed)),
    }
}

fn from_call(request: &Object) -> Vec<Entry> {
    let directory = request.object("args").text("dir_path").map(PathBuf::from);
    let made =
        ToolCall { directory, ..reader::tool_call(Host::Gemini, request, ["id", "name", "args"]) };
    let outcome = |result: &Object| {
        let (call, response) =
            (made.id.clone(), result.object("functionResponse").object("response"));
        let error = response.text("error").unwrap_or_default();
        if let Some(reason) = error.strip_prefix("Tool execution blocked: ") {
            return Some(Entry::CallBlocked { call, reason: reason.to_owned() });
        }
        let text = wire::first_text(&response, &["output", "error"])?;
        Some(Entry::Output { call, text: reader::without(&INSERTS, text) })
    };
    let outcomes: Vec<_> = request.objects("result").iter().filter_map(outcome).collect();
    [Entry::Call(made)].into_iter().chain(outcomes).collect()
}
