//! Writes conversations in the form of Claude Code's transcripts.

use std::path::{Path, PathBuf};

use hook_gates_tests::{Sandbox, Value, json};

pub struct Conversation {
    sandbox: Sandbox,
    session: String,
    day: String,
    lines: Vec<String>,
}

impl Conversation {
    /// Held in the sandbox's working directory.
    pub fn new(sandbox: &Sandbox, session: &str) -> Self {
        let (session, day) = (session.into(), "2026-03-01".into());
        Self { sandbox: sandbox.clone(), session, day, lines: Vec::new() }
    }

    pub fn on(&mut self, day: &str) -> &mut Self {
        self.day = day.into();
        self
    }

    pub fn user(&mut self, text: &str) -> &mut Self {
        self.user_with(text, json!({ "promptSource": "typed", "permissionMode": "default" }))
    }

    pub fn user_with(&mut self, content: impl Into<Value>, mut fields: Value) -> &mut Self {
        fields["message"] = json!({ "role": "user", "content": content.into() });
        self.record("user", fields)
    }

    pub fn says(&mut self, text: &str) -> &mut Self {
        self.assistant(json!({ "type": "text", "text": text }))
    }

    pub fn runs(&mut self, command: &str, output: &str) -> &mut Self {
        self.calls("Bash", json!({ "command": command }), output, json!({}))
    }

    pub fn is_blocked(&mut self, command: &str, reason: &str) -> &mut Self {
        let output = format!("PreToolUse:Bash hook error: {reason}");
        self.calls("Bash", json!({ "command": command }), &output, json!("Error"))
    }

    pub fn is_refused(&mut self, reason: &str) -> &mut Self {
        self.user_with(format!("Stop hook feedback:\n{reason}"), json!({ "isMeta": true }))
    }

    /// `details` is a string if the call failed.
    pub fn calls(&mut self, tool: &str, input: Value, output: &str, details: Value) -> &mut Self {
        let id = format!("toolu_{}_{}", self.session, self.lines.len());
        self.assistant(json!({ "type": "tool_use", "id": id, "name": tool, "input": input }));
        let result = json!({
            "type": "tool_result", "tool_use_id": id, "content": output, "is_error": details.is_string(),
        });
        self.user_with(json!([result]), json!({ "toolUseResult": details }))
    }

    pub fn record(&mut self, kind: &str, fields: Value) -> &mut Self {
        let mut record = json!({
            "type": kind,
            "uuid": format!("{}-{}", self.session, self.lines.len()),
            "timestamp": format!("{}T10:00:00.000Z", self.day),
            "cwd": self.sandbox.cwd(),
            "sessionId": self.session,
        });
        record.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        self.line(&record.to_string())
    }

    pub fn line(&mut self, line: &str) -> &mut Self {
        self.lines.push(format!("{line}\n"));
        self
    }

    /// As the transcript that the sandbox's payloads name.
    pub fn save(&self) -> PathBuf {
        self.save_as(self.sandbox.transcript())
    }

    pub fn save_as(&self, path: impl AsRef<Path>) -> PathBuf {
        self.sandbox.write(path, self.lines.concat())
    }

    fn assistant(&mut self, block: Value) -> &mut Self {
        self.record("assistant", json!({ "message": { "role": "assistant", "content": [block] } }))
    }
}
