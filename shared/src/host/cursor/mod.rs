//! Cursor, which loads Claude Code's settings. Written from its documentation, and untested.

mod transcript;

use std::path::PathBuf;

use serde_json::json;

use super::{Answer, Protocol, Reply, wire};
use crate::event::{Call, FinalMessage, Kind, Output, Status, Stop};
use crate::json::Object;

pub(super) const PROTOCOL: Protocol = Protocol {
    name: "Cursor",
    // None is documented; this is the lowest of any other host.
    reason_limit: 12_000,
    waiting_advice: "Run it in the background (`block_until_ms: 0`) with a deadline, such as \
        `timeout 600 ...`, then wait for it with the Await tool.",
    read_tool: Some("Read"),
    call,
    decode,
    encode,
    transcripts: transcript::READER,
};

pub(super) fn directory(payload: &Object) -> Option<PathBuf> {
    let asked_for = wire::first_text(&payload.object("tool_input"), &["working_directory"]);
    let first_root = || payload.get::<Vec<String>>("workspace_roots")?.into_iter().next();
    let base = PathBuf::from(wire::first_text(payload, &["cwd"]).or_else(first_root)?);
    Some(asked_for.map(|folder| base.join(folder)).unwrap_or(base))
}

fn call(tool: &str, input: &Object) -> Call {
    match tool {
        "Shell" | "Bash" => {
            wire::shell(input, wire::NATIVE_SHELL, input.get("block_until_ms") == Some(0))
        }
        "Write" | "Edit" | "StrReplace" | "Delete" => wire::edit(input),
        "Read" => wire::read(input),
        _ => wire::other_tool(tool, input),
    }
}

fn decode(payload: &Object) -> Kind {
    let (event, call) = wire::event_and_call(payload, call);
    match event.to_ascii_lowercase().as_str() {
        "pretooluse" | "beforemcpexecution" => Kind::Before(call),
        "beforeshellexecution" => Kind::Before(wire::shell(payload, wire::NATIVE_SHELL, false)),
        "posttooluse" => {
            let text = wire::result_text(payload, "tool_output");
            let status = match Object::parse(&text).unwrap_or_default().get::<i64>("exitCode") {
                Some(0) => Status::Succeeded,
                Some(_) => Status::Failed,
                None => Status::Unknown,
            };
            let lines = matches!(call, Call::Read(_)).then(|| wire::lines(None, None));
            Kind::After(call, Output { text, status, lines, cut: false })
        }
        "stop" if payload.is("status", "completed") => Kind::Stop(Stop {
            message: FinalMessage::InTranscript { stopped_at: None },
            // Cursor puts no cap on imported hooks, so a stop of unknown rank counts as a retry.
            retry: payload.get("loop_count") != Some(0),
            background_work: false,
        }),
        "beforesubmitprompt" => wire::prompt(payload.text("prompt").unwrap_or_default()),
        "precompact" => Kind::Compaction,
        "sessionstart" => Kind::SessionStart,
        _ => Kind::Other,
    }
}

fn encode(kind: &Kind, answer: &Answer) -> Reply {
    let response = match (wire::objections(answer), wire::joined(&answer.for_agent), kind) {
        (Some(reason), _, Kind::Before(_)) => {
            json!({"permission": "deny", "agent_message": reason, "user_message": reason})
        }
        (Some(reason), _, Kind::Stop(_)) => json!({"followup_message": reason}),
        (Some(reason), _, Kind::Prompt(_)) => json!({"continue": false, "user_message": reason}),
        (None, Some(context), Kind::After(..)) => json!({"additional_context": context}),
        _ => return Reply::Silence,
    };
    Reply::Json(response.to_string())
}
