//! Claude Code.

mod transcript;

use super::wire::{self, Response};
use super::{Answer, Protocol, Reply};
use crate::event::{Call, Kind, Output, Status, Stop};
use crate::json::Object;
use crate::shell::Dialect;

pub(super) const PROTOCOL: Protocol = Protocol {
    name: "Claude Code",
    reason_limit: 50_000,
    waiting_advice: "Run it in the background (`run_in_background: true`) with a deadline, such as \
        `timeout 600 ...`, and stop: you are woken when it ends. To follow it as it runs, use the \
        Monitor tool.",
    read_tool: Some("Read"),
    call,
    decode,
    encode,
    transcripts: transcript::READER,
};

/// A background task with any other status, such as `pending`, is still to wake the agent.
const ENDED: [&str; 5] = ["completed", "failed", "killed", "stopped", "cancelled"];

fn call(tool: &str, input: &Object) -> Call {
    let background = input.flag("run_in_background");
    match tool {
        "Bash" => wire::shell(input, Dialect::Posix, background),
        "PowerShell" => wire::shell(input, Dialect::PowerShell, background),
        // It can watch a socket instead.
        "Monitor" if input.has("command") => wire::shell(input, Dialect::Posix, true),
        "Edit" | "MultiEdit" | "Write" | "NotebookEdit" => wire::edit(input),
        "Read" => wire::read(input),
        _ => wire::other_tool(tool, input),
    }
}

fn decode(payload: &Object) -> Kind {
    let (event, call) = wire::event_and_call(payload, call);
    match event.as_str() {
        "PreToolUse" => Kind::Before(call),
        "PostToolUse" => {
            let output = output(&call, payload);
            Kind::After(call, output)
        }
        "PostToolUseFailure" => {
            let text = wire::result_text(payload, "error");
            Kind::After(call, Output { text, status: Status::Failed, ..Output::default() })
        }
        "Stop" => Kind::Stop(stop(payload)),
        // The writer of a compaction's summary stops like a subagent, but has no type.
        "SubagentStop" if payload.is("agent_type", "") => Kind::Other,
        "SubagentStop" => Kind::SubagentStop(stop(payload)),
        other => wire::lifecycle(other, payload),
    }
}

fn output(call: &Call, payload: &Object) -> Output {
    let response = payload.object("tool_response");
    match call {
        Call::Shell(command) => {
            let streams = ["stdout", "stderr"].map(|stream| response.text(stream));
            let text = streams.into_iter().flatten().collect::<Vec<_>>().join("\n");
            let status = if command.background || response.has("backgroundTaskId") {
                Status::Running
            } else if response.flag("interrupted") {
                Status::Failed
            } else {
                Status::Succeeded
            };
            Output { text, status, lines: None, cut: response.has("persistedOutputPath") }
        }
        Call::Read(_) => {
            let file = response.object("file");
            // The result for a notebook or a PDF counts no lines, so go by what was asked for.
            let input = payload.object("tool_input");
            let number = |shown, asked| file.get::<usize>(shown).or_else(|| input.get(asked));
            let first = number("startLine", "offset").unwrap_or(1).max(1);
            let last = number("numLines", "limit").map(|count| (first - 1).saturating_add(count));
            let lines = Some(wire::lines(Some(first), last));
            let text = file.text("content").unwrap_or_default();
            Output { text, status: Status::Succeeded, lines, cut: false }
        }
        _ => {
            let text = wire::result_text(payload, "tool_response");
            Output { text, status: Status::Succeeded, ..Output::default() }
        }
    }
}

fn stop(payload: &Object) -> Stop {
    // A subagent that runs in the background is listed at its own stop.
    let own = payload.text("agent_id").unwrap_or_default();
    let is_awaited =
        |task: &Object| !task.is("id", &own) && !ENDED.iter().any(|it| task.is("status", it));
    Stop {
        retry: payload.flag("stop_hook_active"),
        background_work: payload.objects("background_tasks").iter().any(is_awaited)
            || !payload.objects("session_crons").is_empty(),
        ..Stop::saying(payload.text("last_assistant_message").unwrap_or_default())
    }
}

fn encode(kind: &Kind, answer: &Answer) -> Reply {
    let event = wire::event_name(kind);
    let response = match (wire::objections(answer), kind) {
        (None, _) => Response::remarks(event, answer),
        (Some(reason), Kind::Before(_)) => {
            let decision = if answer.blocks.is_empty() { "ask" } else { "deny" };
            Response::permission(event, decision, reason)
        }
        // This event takes no decision in JSON.
        (Some(reason), Kind::TaskCompleted(_)) => return Reply::Refusal(reason),
        (Some(reason), _) => Response::refusal(reason),
    };
    Response { system_message: wire::joined(&answer.for_user), ..response }.reply()
}
