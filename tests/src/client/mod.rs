//! Drives a real client, with the test playing the model.
//!
//! ```text
//! let mut agent = Client::new(Host::Codex, &sandbox).start("Wait for the build.");
//! agent.shell("while :; do sleep 1; done").assert_has("[block-spin-wait]");
//! agent.finish("The build is running.");
//! ```
//!
//! A command that the hooks let through really runs, so stub the programs that it names.

mod agent;
mod isolation;
mod launch;
mod mcp;
mod model;
mod tools;
mod wire;

use std::path::PathBuf;

pub use agent::{Agent, Seen};

use crate::Sandbox;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Host {
    Claude,
    Codex,
    Gemini,
    Copilot,
}

impl Host {
    /// The client's program, and the value of `hooks-install --host`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Claude => "claude",
            Self::Codex => "codex",
            Self::Gemini => "gemini",
            Self::Copilot => "copilot",
        }
    }

    /// The client as npm installed it.
    pub fn program(self) -> PathBuf {
        let program = node_modules().join(".bin").join(self.name());
        assert!(program.exists(), "no {}: run `npm install` in tests/clients", program.display());
        program
    }
}

/// `HOOK_GATES_CLIENTS` names another folder in which `npm install` was run.
fn node_modules() -> PathBuf {
    let folder = std::env::var_os("HOOK_GATES_CLIENTS").unwrap_or_else(|| "tests/clients".into());
    crate::workspace().join(folder).join("node_modules")
}

/// How to start a client in a sandbox. The folder is trusted and every tool is permitted, so
/// only a hook can stop a call.
#[derive(Clone)]
pub struct Client {
    host: Host,
    sandbox: Sandbox,
    args: Vec<String>,
    permitted: Option<Vec<String>>,
    mcp: bool,
    approve_hooks: bool,
}

impl Client {
    pub fn new(host: Host, sandbox: &Sandbox) -> Self {
        let sandbox = sandbox.clone();
        Self { host, sandbox, args: Vec::new(), permitted: None, mcp: false, approve_hooks: true }
    }

    /// More arguments for the client, such as `--plugin-dir` or `--continue`.
    pub fn args(mut self, args: &[&str]) -> Self {
        self.args.extend(args.iter().map(ToString::to_string));
        self
    }

    /// Claude Code only: permits just what these rules allow, such as `Bash(gh pr create *)`.
    pub fn permitting(self, rules: &[&str]) -> Self {
        Self { permitted: Some(rules.iter().map(ToString::to_string).collect()), ..self }
    }

    /// Adds an MCP server named `github`, whose pull request tools do nothing.
    pub fn with_mcp(self) -> Self {
        Self { mcp: true, ..self }
    }

    /// Codex only: leaves out the approval that a user gives in `/hooks`.
    pub fn without_approving_hooks(self) -> Self {
        Self { approve_hooks: false, ..self }
    }

    /// Starts the client on the user's `prompt`, and waits until it asks the model.
    #[track_caller]
    pub fn start(&self, prompt: &str) -> Agent {
        Agent::start(self, prompt)
    }

    /// Takes up the sandbox's latest conversation with another `prompt`.
    #[track_caller]
    pub fn resume(&self, prompt: &str) -> Agent {
        let args: &[&str] = match self.host {
            Host::Claude | Host::Copilot => &["--continue"],
            Host::Codex => &["resume", "--last"],
            Host::Gemini => &["--resume", "latest"],
        };
        self.clone().args(args).start(prompt)
    }

    /// Compacts the sandbox's latest conversation.
    #[track_caller]
    pub fn compact(&self) {
        let mut agent = match self.host {
            // Headless Codex has no command for it.
            Host::Codex => {
                self.clone().args(&["-c", "model_auto_compact_token_limit=1"]).resume("Go on.")
            }
            Host::Gemini => self.resume("/compress"),
            Host::Claude | Host::Copilot => self.resume("/compact"),
        };
        if agent.say("<summary>The work is under way.</summary>").is_some() {
            agent.finish("Done.");
        }
    }
}
