//! The same moves on every host, each through the host's own tool.

use serde_json::{Value, json};

use super::{Agent, Host, Seen};

impl Agent {
    /// Runs a shell command in the foreground.
    #[track_caller]
    pub fn shell(&mut self, command: &str) -> Seen {
        match self.host {
            Host::Claude => self.tool("Bash", json!({ "command": command })),
            Host::Codex => {
                self.tool("exec_command", json!({ "cmd": command, "yield_time_ms": 30_000 }))
            }
            Host::Gemini => self.tool("run_shell_command", json!({ "command": command })),
            Host::Copilot => self.tool("bash", json!({ "command": command, "description": "Run" })),
        }
    }

    /// Reads a whole file. Codex has no tool for that but its shell.
    #[track_caller]
    pub fn read(&mut self, path: &str) -> Seen {
        let file = self.sandbox.path(path);
        match self.host {
            Host::Claude => self.tool("Read", json!({ "file_path": file })),
            Host::Codex => self.shell(&format!("cat {path}")),
            Host::Gemini => self.tool("read_file", json!({ "file_path": path })),
            Host::Copilot => self.tool("view", json!({ "path": file })),
        }
    }

    /// Creates a file of one line.
    #[track_caller]
    pub fn create(&mut self, path: &str, line: &str) -> Seen {
        let (file, text) = (self.sandbox.path(path), format!("{line}\n"));
        match self.host {
            Host::Claude => self.tool("Write", json!({ "file_path": file, "content": text })),
            Host::Codex => self.patch(&format!("*** Add File: {path}\n+{line}")),
            Host::Gemini => self.tool("write_file", json!({ "file_path": path, "content": text })),
            Host::Copilot => self.tool("create", json!({ "path": file, "file_text": text })),
        }
    }

    /// Replaces one line of a file.
    #[track_caller]
    pub fn edit(&mut self, path: &str, old: &str, new: &str) -> Seen {
        let file = self.sandbox.path(path);
        match self.host {
            Host::Claude => {
                self.tool("Edit", json!({ "file_path": file, "old_string": old, "new_string": new }))
            }
            Host::Codex => self.patch(&format!("*** Update File: {path}\n@@\n-{old}\n+{new}")),
            Host::Gemini => self.tool(
                "replace",
                json!({ "file_path": path, "instruction": "Edit", "old_string": old, "new_string": new }),
            ),
            Host::Copilot => self.tool("edit", json!({ "path": file, "old_str": old, "new_str": new })),
        }
    }

    /// Calls a tool of the server that [`super::Client::with_mcp`] adds.
    #[track_caller]
    pub fn mcp(&mut self, tool: &str, input: Value) -> Seen {
        let prefix = match self.host {
            Host::Claude => "mcp__github__",
            Host::Codex => "mcp__github.",
            Host::Gemini => "mcp_github_",
            Host::Copilot => "github-",
        };
        self.tool(&format!("{prefix}{tool}"), input)
    }

    /// Claude Code only: launches a subagent in the foreground. The moves that follow are the
    /// subagent's, until [`Agent::try_to_stop`] returns what its parent sees.
    #[track_caller]
    pub fn enter_subagent(&mut self, agent_type: &str, prompt: &str) -> Seen {
        let input = json!({
            "subagent_type": agent_type,
            "description": "Help",
            "prompt": prompt,
            "run_in_background": false,
        });
        self.tool("Agent", input).assert_has(prompt)
    }

    #[track_caller]
    fn patch(&mut self, change: &str) -> Seen {
        self.tool("apply_patch", json!(format!("*** Begin Patch\n{change}\n*** End Patch\n")))
    }
}
