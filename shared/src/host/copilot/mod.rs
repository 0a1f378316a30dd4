//! Copilot CLI.

pub(super) mod transcript;

use super::wire::{self, Response};
use super::{Answer, Protocol, Reply};
use crate::event::{Call, FinalMessage, Kind, Output, Status, Stop};
use crate::json::Object;
use crate::shell::Dialect;

pub(super) const PROTOCOL: Protocol = Protocol {
    name: "Copilot CLI",
    reason_limit: 100_000,
    waiting_advice: "Run it in the background (`mode: \"async\"`) with a deadline, such as \
        `timeout 600 ...`, and stop: you are woken when it ends. Or give one blocking command a \
        long `initial_wait`.",
    read_tool: Some("view"),
    call,
    decode,
    encode,
    transcripts: transcript::READER,
};

/// Events under Claude Code's names carry its tool names too; all else has Copilot's own.
fn call(tool: &str, input: &Object) -> Call {
    let background = input.is("mode", "async");
    match tool {
        "Bash" | "bash" => wire::shell(input, wire::NATIVE_SHELL, background),
        "powershell" => wire::shell(input, Dialect::PowerShell, background),
        "Edit" | "Write" | "edit" | "create" => wire::edit(input),
        "Read" | "view" => wire::read(input),
        _ => wire::other_tool(tool, input),
    }
}

fn decode(payload: &Object) -> Kind {
    let either = |keys: [&'static str; 2]| keys[usize::from(!payload.has(keys[0]))];
    let input = either(["tool_input", "toolArgs"]);
    let tool = payload.text(either(["tool_name", "toolName"]));
    let call = tool.map_or(Call::Other, |tool| wire::call_with(payload, input, &tool, call));
    match event_name(payload).as_str() {
        "PreToolUse" => Kind::Before(call),
        "PostToolUse" => {
            let result = payload.object(either(["tool_result", "toolResult"]));
            let output = output(&call, &payload.object(input), &result);
            Kind::After(call, output)
        }
        "Stop" if payload.has("agent_id") => Kind::SubagentStop(stop(payload)),
        "Stop" => Kind::Stop(stop(payload)),
        "SubagentStop" => Kind::SubagentStop(stop(payload)),
        other => wire::lifecycle(other, payload),
    }
}

/// A hook that is registered under a camelCase name is not told which event it got.
fn event_name(payload: &Object) -> String {
    let signs = [("toolResult", "PostToolUse"), ("toolName", "PreToolUse"), ("stopReason", "Stop")];
    let inferred = || signs.iter().find(|(key, _)| payload.has(key)).map(|(_, event)| *event);
    payload.text("hook_event_name").unwrap_or_else(|| inferred().unwrap_or_default().to_owned())
}

fn output(call: &Call, input: &Object, result: &Object) -> Output {
    let text =
        wire::first_text(result, &["text_result_for_llm", "textResultForLlm"]).unwrap_or_default();
    let kind = wire::first_text(result, &["result_type", "resultType"]);
    let status = match call {
        _ if kind.is_some_and(|kind| kind != "success") => Status::Failed,
        Call::Shell(_) => wire::status_after(" with exit code ", &text).unwrap_or(Status::Running),
        Call::Read(_) if text.starts_with("File too large to read at once") => Status::Failed,
        _ => Status::Succeeded,
    };
    let lines = (matches!(call, Call::Read(_)) && status == Status::Succeeded).then(|| {
        // -1 stands for the end of the file.
        let (first, last) = input.get::<(i64, i64)>("view_range").unwrap_or((1, -1));
        wire::lines(first.try_into().ok(), last_line_before_cut(&text).or(last.try_into().ok()))
    });
    Output { text, status, lines, cut: false }
}

/// A view stops at about 20 KB, with a last line that says where to go on.
fn last_line_before_cut(view: &str) -> Option<usize> {
    let rest = view.lines().next_back()?.strip_prefix("[Output truncated. Use view_range=[")?;
    rest.split(',').next()?.parse::<usize>().ok()?.checked_sub(1)
}

fn stop(payload: &Object) -> Stop {
    Stop {
        message: FinalMessage::InTranscript { stopped_at: payload.text("timestamp") },
        retry: payload.flag("stop_hook_active"),
        background_work: false,
    }
}

fn encode(kind: &Kind, answer: &Answer) -> Reply {
    let mut response = Response::portable(wire::event_name(kind), kind, answer);
    if response.decision.is_none() {
        // Copilot reads context only at the top level.
        let nested = response.hook_specific_output.take();
        response.additional_context = nested.and_then(|nested| nested.additional_context);
    }
    response.reply()
}
