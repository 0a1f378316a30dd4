//! What a line of a transcript says, in terms that hold for every host.

use std::path::PathBuf;

use jiff::Timestamp;

use crate::event::Call;

#[derive(Clone, Debug, Default)]
pub struct Record {
    /// Where its line starts in the file.
    pub offset: u64,
    /// The same wherever the host repeats the record, as in a forked session.
    pub id: Option<String>,
    pub time: Option<Timestamp>,
    pub setting: Setting,
    pub entries: Vec<Entry>,
}

/// Who acts, and where. Some hosts say it on every record, others only when it changes.
#[derive(Clone, Debug, Default)]
pub struct Setting {
    pub session: Option<String>,
    /// Set when a subagent acts.
    pub agent: Option<String>,
    /// The session whose file holds the earlier part of this one.
    pub continues: Option<String>,
    pub cwd: Option<PathBuf>,
    pub plan_mode: Option<bool>,
}

#[derive(Clone, Debug)]
pub enum Entry {
    /// A prompt, or the end of background work, sets the agent going.
    TurnStarted,
    /// Words that the human typed, and nothing that the host added to them.
    Human(String),
    /// Words of the agent's that end the turn, unless a call follows.
    Assistant(String),
    Call(ToolCall),
    /// What a tool gave back, and nothing that a hook added to it.
    Output {
        call: String,
        text: String,
    },
    /// A hook's reason for blocking a call.
    CallBlocked {
        call: String,
        reason: String,
    },
    /// The agent has tried to end its turn.
    Stopped,
    /// A hook's reason for refusing that.
    StopRefused(String),
    /// The agent's last words were no attempt to stop, as when the user cuts it short.
    Interrupted,
    /// This call left work running that will wake the agent.
    TaskStarted(String),
    TaskEnded(String),
}

#[derive(Clone, Debug)]
pub struct ToolCall {
    pub id: String,
    pub tool: String,
    /// The arguments, as the host recorded them.
    pub input: String,
    pub call: Call,
    /// Where the call asks to run: absolute, or relative to the setting's `cwd`.
    pub directory: Option<PathBuf>,
}

/// What a reader is after. Most lines can be ruled out for it without being parsed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    HumanWords,
    Outputs,
    /// Everything but [`Entry::Output`].
    Activity,
}
