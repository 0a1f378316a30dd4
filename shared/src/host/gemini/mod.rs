//! Gemini CLI.

mod transcript;

use std::path::PathBuf;

use super::wire::{self, Response};
use super::{Answer, Protocol, Reply};
use crate::event::{Call, FinalMessage, Kind, Output, Status, Stop};
use crate::json::Object;

pub(super) const PROTOCOL: Protocol = Protocol {
    name: "Gemini CLI",
    reason_limit: 100_000,
    waiting_advice: "Run one command that blocks until the thing is done (such as `gh run watch`), \
        or run it with `is_background: true` and a deadline, such as `timeout 600 ...`, then call \
        `read_background_output` with its `pid` and a `delay_ms`.",
    read_tool: Some("read_file"),
    call,
    decode,
    encode,
    transcripts: transcript::READER,
};

/// Starts a read of a part of a file, and goes on "3-9 of 20 total lines".
const PARTIAL_READ: &str =
    "\nIMPORTANT: The file content has been truncated.\nStatus: Showing lines ";

pub(super) fn sent(payload: &Object) -> bool {
    let own_events = ["BeforeTool", "AfterTool", "BeforeAgent", "AfterAgent", "PreCompress"];
    payload.text("hook_event_name").is_some_and(|event| own_events.contains(&event.as_str()))
        // Its other events share their names with Copilot's.
        || payload.has("timestamp")
            && payload.text("transcript_path").is_some_and(|path| path.contains(".gemini"))
}

pub(super) fn directory(payload: &Object) -> Option<PathBuf> {
    let cwd = PathBuf::from(payload.text("cwd")?);
    let Some(asked_for) = payload.object("tool_input").text("dir_path") else { return Some(cwd) };
    Some(cwd.join(asked_for).canonicalize().unwrap_or(cwd))
}

fn call(tool: &str, input: &Object) -> Call {
    match tool {
        "run_shell_command" => wire::shell(input, wire::NATIVE_SHELL, input.flag("is_background")),
        "replace" | "write_file" => wire::edit(input),
        "read_file" => wire::read(input),
        _ => wire::other_tool(tool, input),
    }
}

fn decode(payload: &Object) -> Kind {
    let (event, call) = wire::event_and_call(payload, call);
    let text = |key| payload.text(key).unwrap_or_default();
    match event.as_str() {
        "BeforeTool" => Kind::Before(call),
        "AfterTool" => {
            let output = output(&call, &payload.object("tool_response"));
            Kind::After(call, output)
        }
        "AfterAgent" => Kind::Stop(Stop {
            message: FinalMessage::WholeTurn {
                prompt: text("prompt"),
                text: text("prompt_response"),
            },
            retry: payload.flag("stop_hook_active"),
            background_work: false,
        }),
        "BeforeAgent" => wire::prompt(text("prompt")),
        // With the trigger "auto" it fires before every request, whether or not it will compress.
        "PreCompress" if payload.is("trigger", "manual") => Kind::Compaction,
        other => wire::lifecycle(other, payload),
    }
}

fn output(call: &Call, response: &Object) -> Output {
    let text = wire::result_text(response, "llmContent");
    let status = match call {
        _ if response.has("error") => Status::Failed,
        Call::Shell(command) if command.background => Status::Running,
        Call::Shell(_) => wire::status_after("\nExit Code: ", &text).unwrap_or(Status::Succeeded),
        _ => Status::Succeeded,
    };
    let lines = (matches!(call, Call::Read(_)) && status == Status::Succeeded).then(|| {
        let range = text.strip_prefix(PARTIAL_READ).and_then(|rest| {
            let (first, last) = rest.split(' ').next()?.split_once('-')?;
            Some((first.parse().ok()?, last.parse().ok()?))
        });
        let (first, last) = range.unzip();
        wire::lines(first, last)
    });
    // Gemini shortens a long result after its hooks have run.
    let cut = match call {
        Call::Shell(_) => text.encode_utf16().count() > 40_000,
        _ => text.len() > 64 << 10,
    };
    Output { text, status, lines, cut }
}

fn encode(kind: &Kind, answer: &Answer) -> Reply {
    let event = match kind {
        Kind::Before(_) => "BeforeTool",
        Kind::After(..) => "AfterTool",
        Kind::Prompt(_) => "BeforeAgent",
        Kind::Stop(_) => "AfterAgent",
        other => wire::event_name(other),
    };
    Response::portable(event, kind, answer).reply()
}
