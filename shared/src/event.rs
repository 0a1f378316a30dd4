//! What the agent is doing, in terms that hold for every host.

use std::ops::{Range, RangeInclusive};
use std::path::PathBuf;

use crate::host::Host;
use crate::shell::Dialect;

#[derive(Clone, Debug)]
pub struct Event {
    pub host: Host,
    pub session: Session,
    /// Where a command starts.
    pub cwd: PathBuf,
    pub kind: Kind,
}

impl Event {
    /// An event that no host sent, for `explain`, `test` and `replay`.
    pub fn imagined(kind: Kind, cwd: impl Into<PathBuf>) -> Self {
        Self { host: Host::Claude, session: Session::default(), cwd: cwd.into(), kind }
    }

    pub fn call(&self) -> Option<&Call> {
        match &self.kind {
            Kind::Before(call) | Kind::After(call, _) => Some(call),
            _ => None,
        }
    }

    /// The shell command that is about to run, or that has run.
    pub fn command(&self) -> Option<&Command> {
        match self.call()? {
            Call::Shell(command) => Some(command),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Session {
    pub id: String,
    /// Set when a subagent acts.
    pub agent: Option<String>,
    /// Names the user's prompt that is being worked on, where the host says.
    pub prompt: Option<String>,
    /// Names the tool call, where the host says.
    pub call: Option<String>,
    pub transcript: Option<PathBuf>,
    /// For an event of the past: the bytes of the transcript that led up to it.
    pub transcript_span: Option<Range<u64>>,
    pub plan_mode: bool,
}

impl Session {
    /// A name for whoever acts, unique within the session.
    pub fn actor(&self) -> &str {
        self.agent.as_deref().unwrap_or("main")
    }
}

#[derive(Clone, Debug)]
pub enum Kind {
    Before(Call),
    After(Call, Output),
    Stop(Stop),
    SubagentStop(Stop),
    /// What the human typed.
    Prompt(String),
    /// The task's subject.
    TaskCompleted(String),
    /// The conversation is about to be replaced by a summary.
    Compaction,
    SessionStart,
    /// The notification's text.
    Notification(String),
    Other,
}

#[derive(Clone, Debug)]
pub enum Call {
    Shell(Command),
    /// The files that it creates, changes or deletes: absolute, or relative to the event's `cwd`.
    Edit(Vec<PathBuf>),
    Read(PathBuf),
    PullRequestTool(PullRequestTool),
    /// A shell tool's call that holds no command as text. No gate is shown one.
    Malformed,
    Other,
}

#[derive(Clone, Debug)]
pub struct Command {
    pub text: String,
    pub dialect: Dialect,
    /// The tool call returns without waiting for it.
    pub background: bool,
}

impl Command {
    pub fn posix(text: impl Into<String>) -> Self {
        Self { text: text.into(), dialect: Dialect::Posix, background: false }
    }
}

/// A call to an MCP server that changes a pull request.
#[derive(Clone, Debug)]
pub struct PullRequestTool {
    pub name: String,
    pub action: PullRequestAction,
    /// The branch that a new pull request ships.
    pub head: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PullRequestAction {
    Create,
    Edit,
    Merge,
}

/// What a call gave back.
#[derive(Clone, Debug, Default)]
pub struct Output {
    pub text: String,
    pub status: Status,
    /// For a read: the lines that the agent was shown, counted from 1. May run past the end.
    pub lines: Option<RangeInclusive<usize>>,
    /// The host shows the agent less than it shows the hook.
    pub cut: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Status {
    /// The whole command line exited with 0, which says nothing of a part before `|` or `;`.
    Succeeded,
    Failed,
    /// It went to the background.
    Running,
    /// The host does not say.
    #[default]
    Unknown,
}

#[derive(Clone, Debug)]
pub struct Stop {
    pub message: FinalMessage,
    /// A hook has already refused a stop in this turn.
    pub retry: bool,
    /// Something is running or scheduled that will wake the agent.
    pub background_work: bool,
}

impl Stop {
    /// A first stop, with nothing in the background.
    pub fn saying(message: impl Into<String>) -> Self {
        Self { message: FinalMessage::Text(message.into()), retry: false, background_work: false }
    }
}

#[derive(Clone, Debug)]
pub enum FinalMessage {
    Text(String),
    /// All that the agent said since `prompt`, refused endings included. The runner cuts it down
    /// to [`FinalMessage::Text`] before a gate sees it.
    WholeTurn {
        prompt: String,
        text: String,
    },
    /// The payload has none. `stopped_at` is the payload's timestamp.
    InTranscript {
        stopped_at: Option<String>,
    },
}
