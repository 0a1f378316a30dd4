//! Copilot's transcripts: `session-state/<session>/events.jsonl`, subagents included.

use std::path::PathBuf;

use jiff::Timestamp;

use crate::host::reader::{self, Reader, has};
use crate::host::{Host, wire};
use crate::json::Object;
use crate::transcript::{Entry, Record, Setting, Topic};
use crate::user_dirs;

pub(super) const READER: Reader = Reader {
    folder,
    project_folder: |_| None,
    is_native: |record| {
        record.has("data") && record.text("type").is_some_and(|it| it.contains('.'))
    },
    may_hold,
    read,
    has_outputs: true,
    directory: |_| None,
    subagents: |_, _| None,
    delegating_tools: &["task", "read_agent"],
};

/// Ends the line after which a result goes on with what hooks have added.
const HOOK_CONTEXT: &str = "Additional guidance from postToolUse hooks:";

fn folder() -> Option<PathBuf> {
    Some(user_dirs::base("COPILOT_HOME", ".copilot")?.join("session-state"))
}

/// Only a stop's payload names the transcript.
pub(in crate::host) fn locate(payload: &Object) -> Option<PathBuf> {
    let session = wire::first_text(payload, &["parent_agent_id", "session_id", "sessionId"])?;
    Some(folder()?.join(session).join("events.jsonl"))
}

fn may_hold(line: &[u8], topic: Topic) -> bool {
    match topic {
        Topic::HumanWords => has(line, r#""user.message""#),
        Topic::Outputs => has(line, r#""tool.execution_complete""#),
        Topic::Activity => !has(line, r#""tool.execution_complete""#) || has(line, r#""denied""#),
    }
}

fn read(line: &Object) -> Option<Record> {
    let data = || line.object("data");
    let mut setting = Setting { agent: line.text("agentId"), ..Setting::default() };
    let mut stopped_at = None;
    let entries = match &*line.borrowed_text("type")? {
        "session.start" | "session.resume" => {
            setting.session = data().text("sessionId");
            setting.cwd = data().object("context").text("cwd").map(PathBuf::from);
            Vec::new()
        }
        "user.message" => from_user(&data(), setting.agent.is_some())?,
        "system.notification" => vec![Entry::TurnStarted],
        "assistant.message" => from_assistant(&data()),
        "tool.execution_complete" => vec![from_tool(&data())],
        "abort" if data().is("reason", "subagent_cancelled") => return None,
        "abort" => vec![Entry::Interrupted],
        "hook.start" => {
            let data = Some(data()).filter(|data| data.is("hookType", "agentStop"))?;
            // This is the time that the hook's payload has; the record's own is later.
            let millisecond = data.object("input").get("timestamp");
            stopped_at = millisecond.and_then(|it| Timestamp::from_millisecond(it).ok());
            vec![Entry::Stopped]
        }
        "hook.end" => {
            let data = Some(data()).filter(|data| data.is("hookType", "agentStop"))?;
            let answer = Some(data.object("output")).filter(|it| it.is("decision", "block"))?;
            vec![Entry::StopRefused(answer.text("reason")?)]
        }
        _ => return None,
    };
    let record = reader::stamped(line, "id", entries);
    Some(Record { setting, time: stopped_at.or(record.time), ..record })
}

fn from_user(data: &Object, to_subagent: bool) -> Option<Vec<Entry>> {
    // A refusal is on record twice: here, and as the hook's answer.
    let text = data.text("content").filter(|text| !reader::is_our_refusal(text))?;
    let is_typed = !to_subagent && data.text("source").is_none_or(|source| source == "user");
    Some(reader::prompt(if is_typed { &text } else { "" }))
}

fn from_assistant(data: &Object) -> Vec<Entry> {
    let call = |request: &Object| {
        let mut made =
            reader::tool_call(Host::Copilot, request, ["toolCallId", "name", "arguments"]);
        if request.text("arguments").is_some() {
            made.call = wire::call_with(request, "arguments", &made.tool, super::call);
        }
        Entry::Call(made)
    };
    match &data.objects("toolRequests")[..] {
        [] => vec![Entry::Assistant(data.text("content").unwrap_or_default())],
        requests => requests.iter().map(call).collect(),
    }
}

fn from_tool(data: &Object) -> Entry {
    let call = data.text("toolCallId").unwrap_or_default();
    let error = data.object("error").text("message");
    if let Some(reason) =
        error.as_ref().and_then(|it| it.strip_prefix("Denied by preToolUse hook: "))
    {
        return Entry::CallBlocked { call, reason: reason.to_owned() };
    }
    let mut text = error.or_else(|| data.object("result").text("content")).unwrap_or_default();
    text.truncate(text.find(HOOK_CONTEXT).unwrap_or(text.len()));
    Entry::Output { call, text }
}
