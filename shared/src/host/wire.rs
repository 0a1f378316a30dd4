//! The parts of the wire format that several hosts have in common.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use serde::Serialize;

use super::reader::is_our_refusal;
use super::{Answer, Reply};
use crate::event::{Call, Command, Kind, PullRequestAction, PullRequestTool, Status};
use crate::json::Object;
use crate::shell::Dialect;

/// The first of `keys` that holds a string which is not empty.
pub fn first_text(object: &Object, keys: &[&str]) -> Option<String> {
    keys.iter().find_map(|key| object.text(key).filter(|text| !text.is_empty()))
}

/// The shell behind a tool that has one name on every platform.
pub const NATIVE_SHELL: Dialect = if cfg!(windows) { Dialect::PowerShell } else { Dialect::Posix };

pub fn shell(input: &Object, dialect: Dialect, background: bool) -> Call {
    let call = |text| Call::Shell(Command { text, dialect, background });
    input.text("command").map_or(Call::Malformed, call)
}

fn path(input: &Object) -> Option<PathBuf> {
    first_text(input, &["file_path", "path", "notebook_path"]).map(PathBuf::from)
}

pub fn edit(input: &Object) -> Call {
    path(input).map_or(Call::Other, |path| Call::Edit(vec![path]))
}

pub fn read(input: &Object) -> Call {
    path(input).map_or(Call::Other, Call::Read)
}

/// The files that an `apply_patch` text touches.
pub fn patch(text: &str) -> Call {
    let headers = ["*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: "];
    let named = |line: &str| {
        let path = headers.iter().find_map(|header| line.trim().strip_prefix(header))?;
        Some(PathBuf::from(path))
    };
    Call::Edit(text.lines().filter_map(named).collect())
}

/// Any other tool. The user names an MCP server and the host joins the names, so only the end of
/// `tool` is known.
pub fn other_tool(tool: &str, input: &Object) -> Call {
    let action = if tool.ends_with("create_pull_request") {
        PullRequestAction::Create
    } else if tool.ends_with("merge_pull_request") {
        PullRequestAction::Merge
    } else if tool.contains("update_pull_request") {
        PullRequestAction::Edit
    } else {
        return Call::Other;
    };
    Call::PullRequestTool(PullRequestTool { name: tool.into(), action, head: input.text("head") })
}

/// A tool's result as text, whether it is a string or a structure.
pub fn result_text(payload: &Object, key: &str) -> String {
    payload.text(key).or_else(|| payload.raw(key).map(str::to_owned)).unwrap_or_default()
}

/// The status in a result that ends by giving an exit code after `label`.
pub fn status_after(label: &str, result: &str) -> Option<Status> {
    let (_, rest) = result.rsplit_once(label)?;
    Some(if rest.starts_with('0') { Status::Succeeded } else { Status::Failed })
}

pub fn lines(first: Option<usize>, last: Option<usize>) -> RangeInclusive<usize> {
    first.unwrap_or(1)..=last.unwrap_or(usize::MAX)
}

/// The JSON answer of Claude Code, of which each other host takes a part.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Response {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub decision: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hook_specific_output: Option<Specific>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub additional_context: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub system_message: Option<String>,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Specific {
    pub hook_event_name: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub permission_decision: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub permission_decision_reason: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub additional_context: Option<String>,
}

impl Response {
    /// Refuses a stop or a prompt.
    pub fn refusal(reason: String) -> Self {
        Self { decision: Some("block"), reason: Some(reason), ..Self::default() }
    }

    pub fn permission(event: &'static str, decision: &'static str, reason: String) -> Self {
        let specific = Specific {
            hook_event_name: event,
            permission_decision: Some(decision),
            permission_decision_reason: Some(reason),
            additional_context: None,
        };
        Self { hook_specific_output: Some(specific), ..Self::default() }
    }

    /// Lets the event be, with whatever there is to say to the agent and the user.
    pub fn remarks(event: &'static str, answer: &Answer) -> Self {
        let specific = joined(&answer.for_agent).map(|text| Specific {
            hook_event_name: event,
            additional_context: Some(text),
            ..Specific::default()
        });
        let system_message = joined(&answer.for_user);
        Self { hook_specific_output: specific, system_message, ..Self::default() }
    }

    /// The answer that Codex, Gemini and Copilot all honour. None of them was seen to ask the
    /// user, so an ask blocks.
    pub fn portable(event: &'static str, kind: &Kind, answer: &Answer) -> Self {
        match (objections(answer), kind) {
            (Some(reason), Kind::Before(_)) => Self {
                decision: Some("block"),
                reason: Some(reason.clone()),
                ..Self::permission(event, "deny", reason)
            },
            (Some(reason), _) => Self::refusal(reason),
            (None, _) => Self::remarks(event, answer),
        }
    }

    pub fn reply(&self) -> Reply {
        serde_json::to_string(self).map_or(Reply::Silence, Reply::Json)
    }
}

pub fn objections(answer: &Answer) -> Option<String> {
    joined(&answer.blocks).or_else(|| joined(&answer.asks))
}

pub fn joined(paragraphs: &[String]) -> Option<String> {
    (!paragraphs.is_empty()).then(|| paragraphs.join("\n\n"))
}

/// The event's name in Claude Code, which Codex and Copilot use too.
pub fn event_name(kind: &Kind) -> &'static str {
    match kind {
        Kind::Before(_) => "PreToolUse",
        Kind::After(..) => "PostToolUse",
        Kind::Stop(_) => "Stop",
        Kind::SubagentStop(_) => "SubagentStop",
        Kind::Prompt(_) => "UserPromptSubmit",
        Kind::TaskCompleted(_) => "TaskCompleted",
        Kind::Compaction => "PreCompact",
        Kind::SessionStart => "SessionStart",
        Kind::Notification(_) => "Notification",
        Kind::Other => "",
    }
}

/// How Claude Code and Copilot start the news of a background task.
const NOTIFICATIONS: [&str; 2] = ["<task-notification>", "<system_notification>"];

/// Hosts send notifications through the prompt event too, and Gemini and Copilot a refused stop.
pub fn prompt(text: String) -> Kind {
    let is_notification = NOTIFICATIONS.iter().any(|tag| text.trim_start().starts_with(tag));
    if is_notification || is_our_refusal(&text) { Kind::Other } else { Kind::Prompt(text) }
}

/// The events around a conversation, under Claude Code's names.
pub fn lifecycle(event: &str, payload: &Object) -> Kind {
    let text = |key| payload.text(key).unwrap_or_default();
    match event {
        "UserPromptSubmit" => prompt(text("prompt")),
        "TaskCompleted" => Kind::TaskCompleted(text("task_subject")),
        "PreCompact" => Kind::Compaction,
        "SessionStart" if payload.is("source", "compact") => Kind::Compaction,
        "SessionStart" => Kind::SessionStart,
        "Notification" => Kind::Notification(text("message")),
        _ => Kind::Other,
    }
}

/// Splits a payload into its event's name and, for a tool event, the call.
pub fn event_and_call(payload: &Object, call: fn(&str, &Object) -> Call) -> (String, Call) {
    let tool = payload.text("tool_name");
    let call = tool.map_or(Call::Other, |tool| call_with(payload, "tool_input", &tool, call));
    (payload.text("hook_event_name").unwrap_or_default(), call)
}

/// The call to `tool` with the arguments under `key`. Cursor and Copilot may send them as a string
/// of JSON, and Copilot sends a patch as it is.
pub fn call_with(holder: &Object, key: &str, tool: &str, call: fn(&str, &Object) -> Call) -> Call {
    match holder.text(key) {
        Some(text) if text.contains("*** Begin Patch") && !text.starts_with('{') => patch(&text),
        Some(text) => call(tool, &Object::parse(&text).unwrap_or_default()),
        None => call(tool, &holder.object(key)),
    }
}
