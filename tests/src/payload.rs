//! Shows a gate the payloads that Claude Code sends. No command in them is ever run.
//!
//! `gate` is a binary's name, followed by its arguments if it has any:
//! `"gate-chain block-spin-wait rfc-gate"`.

use std::path::PathBuf;

use serde_json::{Value, json};

use crate::{Answer, Sandbox};

impl Sandbox {
    /// Before a shell command.
    #[track_caller]
    pub fn before(&self, gate: &str, command: &str) -> Answer {
        self.before_tool(gate, "Bash", json!({ "command": command }))
    }

    /// After a shell command that succeeded and printed `stdout`.
    #[track_caller]
    pub fn after(&self, gate: &str, command: &str, stdout: &str) -> Answer {
        let response = json!({ "stdout": stdout, "stderr": "", "interrupted": false });
        self.after_tool(gate, "Bash", json!({ "command": command }), response)
    }

    #[track_caller]
    pub fn before_tool(&self, gate: &str, tool: &str, input: Value) -> Answer {
        let fields = json!({ "tool_name": tool, "tool_input": input, "tool_use_id": "toolu_1" });
        self.event(gate, "PreToolUse", fields)
    }

    #[track_caller]
    pub fn after_tool(&self, gate: &str, tool: &str, input: Value, response: Value) -> Answer {
        let fields = json!({
            "tool_name": tool,
            "tool_input": input,
            "tool_response": response,
            "tool_use_id": "toolu_1",
        });
        self.event(gate, "PostToolUse", fields)
    }

    /// The first attempt to end a turn on `message`, with no background work.
    #[track_caller]
    pub fn stop(&self, gate: &str, message: &str) -> Answer {
        self.stop_with(gate, message, json!({}))
    }

    /// A stop with some fields added or replaced, such as `stop_hook_active`.
    #[track_caller]
    pub fn stop_with(&self, gate: &str, message: &str, fields: Value) -> Answer {
        let usual = json!({
            "last_assistant_message": message,
            "stop_hook_active": false,
            "background_tasks": [],
            "session_crons": [],
        });
        self.event(gate, "Stop", overlay(usual, fields))
    }

    /// Any event. `fields` may also replace the common ones, such as `session_id`.
    #[track_caller]
    pub fn event(&self, gate: &str, event: &str, fields: Value) -> Answer {
        self.raw(gate, self.payload(event, fields).to_string())
    }

    /// Any bytes.
    #[track_caller]
    pub fn raw(&self, gate: &str, input: impl AsRef<[u8]>) -> Answer {
        let words: Vec<&str> = gate.split(' ').collect();
        self.run_with_input(words[0], &words[1..], input)
    }

    /// The payload that [`Sandbox::event`] sends.
    pub fn payload(&self, event: &str, fields: Value) -> Value {
        let common = json!({
            "session_id": "session-1",
            "transcript_path": self.transcript(),
            "cwd": self.cwd(),
            "prompt_id": "prompt-1",
            "permission_mode": "default",
            "hook_event_name": event,
        });
        overlay(common, fields)
    }

    /// The transcript that payloads name. It exists once a test writes it.
    pub fn transcript(&self) -> PathBuf {
        self.root().join("transcript.jsonl")
    }
}

fn overlay(mut base: Value, fields: Value) -> Value {
    for (name, value) in fields.as_object().expect("fields are an object") {
        base[name] = value.clone();
    }
    base
}
