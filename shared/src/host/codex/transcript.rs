//! Codex's transcripts: `sessions/<year>/<month>/<day>/rollout-*.jsonl`.

use std::path::PathBuf;

use super::script;
use crate::event::{Call, Command};
use crate::host::reader::{self, Reader, has};
use crate::host::wire;
use crate::json::Object;
use crate::transcript::{Entry, Record, Setting, ToolCall, Topic};
use crate::user_dirs;

pub(super) const READER: Reader = Reader {
    folder: || Some(user_dirs::base("CODEX_HOME", ".codex")?.join("sessions")),
    project_folder: |_| None,
    is_native: |record| record.has("type") && record.has("payload"),
    may_hold,
    read,
    has_outputs: true,
    directory: |_| None,
    subagents: |_, _| None,
    delegating_tools: &["spawn_agent", "wait_agent"],
};

const BLOCK_LEADS: [&str; 2] =
    ["Command blocked by PreToolUse hook: ", "Tool call blocked by PreToolUse hook: "];

fn may_hold(line: &[u8], topic: Topic) -> bool {
    match topic {
        Topic::HumanWords => has(line, r#""input_text""#) && !has(line, r#"_call_output""#),
        Topic::Outputs => has(line, r#"_call_output""#),
        Topic::Activity if has(line, r#"_call_output""#) => has(line, "PreToolUse hook"),
        Topic::Activity => !has(line, r#""item_completed""#) && !has(line, r#""token_count""#),
    }
}

fn read(line: &Object) -> Option<Record> {
    let kind = line.borrowed_text("type")?;
    let payload = line.object("payload");
    let mut setting = Setting::default();
    // An `event_msg` mostly repeats a `response_item`.
    let entries = match (&*kind, &*payload.borrowed_text("type").unwrap_or_default()) {
        ("session_meta", _) => {
            setting.session = wire::first_text(&payload, &["session_id", "id"]);
            setting.continues = payload.object("history_base").text("thread_id");
            setting.agent = payload.text("id").filter(|_| payload.object("source").has("subagent"));
            setting.cwd = payload.text("cwd").map(PathBuf::from);
            Vec::new()
        }
        ("turn_context", _) => {
            setting.cwd = payload.text("cwd").map(PathBuf::from);
            setting.plan_mode = Some(payload.object("collaboration_mode").is("mode", "plan"));
            Vec::new()
        }
        ("event_msg", "task_started") => vec![Entry::TurnStarted],
        // The summary for a compaction is on record as the agent's message.
        ("event_msg", "turn_aborted") | ("compacted", _) => vec![Entry::Interrupted],
        ("response_item", "message") => from_message(&payload),
        ("response_item", "function_call" | "custom_tool_call") => calls(&payload),
        ("response_item", "function_call_output" | "custom_tool_call_output") => {
            vec![from_tool(&payload)]
        }
        _ => return None,
    };
    Some(Record { id: payload.text("id"), setting, ..reader::stamped(line, "id", entries) })
}

fn from_message(message: &Object) -> Vec<Entry> {
    let mut parts = reader::texts(message, "content");
    if message.is("role", "assistant") && !message.is("phase", "commentary") {
        return parts.pop().map(Entry::Assistant).into_iter().collect();
    } else if !message.is("role", "user") {
        return Vec::new();
    }
    let refusals: Vec<_> = parts.iter().filter_map(|part| refusal(part)).collect();
    if !refusals.is_empty() {
        return vec![Entry::StopRefused(refusals.join("\n\n"))];
    }
    // Instructions, skills and the environment are sent in the user's name too.
    let about = message.object("internal_chat_message_metadata_passthrough");
    let kinds: Vec<String> = about.get("content_item_kinds").unwrap_or_default();
    let is_typed = |(at, part): &(usize, String)| match kinds.get(*at) {
        Some(kind) => kind == "user.text",
        None => !part.trim_start().starts_with('<') && !part.starts_with("# AGENTS.md"),
    };
    let typed: Vec<_> = parts.into_iter().enumerate().filter(is_typed).map(|(_, it)| it).collect();
    if typed.is_empty() { Vec::new() } else { reader::prompt(&typed.join("\n")) }
}

fn refusal(part: &str) -> Option<&str> {
    let (_, reason) = part.strip_prefix("<hook_prompt")?.split_once('>')?;
    Some(reason.trim_end_matches("</hook_prompt>"))
}

fn calls(request: &Object) -> Vec<Entry> {
    let id = request.text("call_id").unwrap_or_default();
    let tool = request.text("name").unwrap_or_default();
    let input = wire::first_text(request, &["arguments", "input"]).unwrap_or_default();
    let mut made = if tool == "exec" { script::calls(&input) } else { Vec::new() };
    if made.is_empty() {
        made.push((&tool, input.clone()));
    }
    let entry = |(tool, input): (&str, String)| {
        let arguments = Object::parse(&input).unwrap_or_default();
        let directory = arguments.text("workdir").map(PathBuf::from);
        let call = match (tool, wire::first_text(&arguments, &["cmd", "command"])) {
            ("exec_command" | "shell_command", Some(text)) => {
                Call::Shell(Command { text, dialect: wire::NATIVE_SHELL, background: false })
            }
            ("apply_patch", _) => wire::patch(&input),
            _ => wire::other_tool(tool, &arguments),
        };
        Entry::Call(ToolCall { id: id.clone(), tool: tool.to_owned(), input, call, directory })
    };
    made.into_iter().map(entry).collect()
}

fn from_tool(result: &Object) -> Entry {
    let call = result.text("call_id").unwrap_or_default();
    let parts = reader::texts(result, "output");
    // A script's block is thrown as an error, after whatever the script has printed.
    let error = match &parts[..] {
        [only] => Some(only.as_str()),
        parts => parts.last().and_then(|last| last.strip_prefix("Script error:\n")),
    };
    match error.and_then(|error| BLOCK_LEADS.iter().find_map(|lead| error.strip_prefix(lead))) {
        Some(reason) => Entry::CallBlocked { call, reason: reason.to_owned() },
        None => Entry::Output { call, text: parts.join("\n") },
    }
}
