//! What a finished process said, read as Claude Code would read it.

use std::fmt;
use std::process::Output;

use serde_json::Value;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Answer {
    /// The exit code, or -1 when a signal ended the process.
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Answer {
    fn from(output: Output) -> Self {
        Self {
            code: output.status.code().unwrap_or(-1),
            stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
            stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
        }
    }
}

impl Answer {
    /// Standard output as JSON, or null when it is not JSON.
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_default()
    }

    /// What the model is told, if this answer blocks a call or refuses a stop.
    pub fn reason(&self) -> Option<String> {
        let json = self.json();
        let specific = &json["hookSpecificOutput"];
        if specific["permissionDecision"] == "deny" {
            text(&specific["permissionDecisionReason"])
        } else if json["decision"] == "block" {
            text(&json["reason"])
        } else {
            (self.code == 2).then(|| self.stderr.clone())
        }
    }

    pub fn blocks(&self) -> bool {
        self.reason().is_some()
    }

    /// The instruction that this answer adds to the model's context.
    pub fn context(&self) -> Option<String> {
        text(&self.json()["hookSpecificOutput"]["additionalContext"])
    }

    /// What the user is told.
    pub fn user_message(&self) -> Option<String> {
        text(&self.json()["systemMessage"])
    }

    /// Asserts exit code 0 and a block whose reason holds `containing`. Returns the reason.
    #[track_caller]
    pub fn assert_blocks(&self, containing: &str) -> String {
        self.assert_holds("a block", self.reason(), containing)
    }

    /// Asserts an instruction for the model that holds `containing`, and returns it.
    #[track_caller]
    pub fn assert_instructs(&self, containing: &str) -> String {
        self.assert_holds("an instruction", self.context(), containing)
    }

    /// Asserts no block and a message for the user that holds `containing`. Returns the message.
    #[track_caller]
    pub fn assert_tells_user(&self, containing: &str) -> String {
        assert!(!self.blocks(), "expected no block, got {self}");
        self.assert_holds("a message for the user", self.user_message(), containing)
    }

    /// Asserts a silent pass: exit code 0 and no output at all.
    #[track_caller]
    pub fn assert_passes(&self) {
        let silent = self.stdout.is_empty() && self.stderr.is_empty();
        assert!(self.code == 0 && silent, "expected a silent pass, got {self}");
    }

    /// Asserts exit code 0, and returns standard output.
    #[track_caller]
    pub fn assert_succeeds(&self) -> String {
        assert!(self.code == 0, "expected success, got {self}");
        self.stdout.clone()
    }

    /// Asserts a failing exit code, with `containing` on either output.
    #[track_caller]
    pub fn assert_fails(&self, containing: &str) {
        let said = self.stderr.contains(containing) || self.stdout.contains(containing);
        assert!(self.code > 0 && said, "expected a failure with {containing:?}, got {self}");
    }

    #[track_caller]
    fn assert_holds(&self, what: &str, found: Option<String>, containing: &str) -> String {
        match found {
            Some(found) if self.code == 0 && found.contains(containing) => found,
            _ => panic!("expected {what} with {containing:?}, got {self}"),
        }
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { code, stdout, stderr } = self;
        write!(f, "exit code {code}\n--- stdout\n{stdout}\n--- stderr\n{stderr}")
    }
}

fn text(value: &Value) -> Option<String> {
    value.as_str().map(str::to_owned)
}
