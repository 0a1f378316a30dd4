//! Codex CLI. It drops an answer that has a key it does not know.

mod script;
mod transcript;

use super::wire::{self, Response};
use super::{Answer, Protocol, Reply};
use crate::event::{Call, Kind, Output, Stop};
use crate::json::Object;

pub(super) const PROTOCOL: Protocol = Protocol {
    name: "Codex",
    reason_limit: 12_000,
    waiting_advice: "Run one command that blocks until the thing is done (such as `gh run watch`) \
        with `exec_command`. If it returns a session id, wait on it with an empty `write_stdin` \
        and a long `yield_time_ms`.",
    read_tool: None,
    call,
    decode,
    encode,
    transcripts: transcript::READER,
};

fn call(tool: &str, input: &Object) -> Call {
    match tool {
        "Bash" => wire::shell(input, wire::NATIVE_SHELL, false),
        "apply_patch" => wire::patch(&input.text("command").unwrap_or_default()),
        _ => wire::other_tool(tool, input),
    }
}

fn decode(payload: &Object) -> Kind {
    let (event, call) = wire::event_and_call(payload, call);
    let stop = || Stop {
        retry: payload.flag("stop_hook_active"),
        ..Stop::saying(payload.text("last_assistant_message").unwrap_or_default())
    };
    match event.as_str() {
        "PreToolUse" => Kind::Before(call),
        // The payload has no exit code.
        "PostToolUse" => {
            let text = wire::result_text(payload, "tool_response");
            Kind::After(call, Output { text, ..Output::default() })
        }
        "Stop" => Kind::Stop(stop()),
        "SubagentStop" => Kind::SubagentStop(stop()),
        other => wire::lifecycle(other, payload),
    }
}

fn encode(kind: &Kind, answer: &Answer) -> Reply {
    Response::portable(wire::event_name(kind), kind, answer).reply()
}
