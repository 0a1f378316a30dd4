//! A gate: its one description, and the function that judges.

use crate::event::{Call, Kind};
use crate::{Context, Event, Fault, Outcome, shell, waiver};

pub struct Gate {
    pub about: Description,
    pub on_fault: OnFault,
    /// [`waiver::check`], if a command gets through by quoting the user. Not a flag, which would
    /// link the shell reader into every gate.
    pub waiver: Option<waiver::Check>,
    /// Its must-block and must-pass cases, as TOML.
    pub cases: &'static str,
    /// Never prints, exits or writes. Sees only the events that `about.hooks` names.
    pub check: fn(&Event, &Context) -> Result<Outcome, Fault>,
}

/// What the installer, `doctor`, `--help` and the generated docs know of a hook program.
#[derive(Debug)]
pub struct Description {
    /// The binary, the table in the configuration, and the tag on every reason.
    pub name: &'static str,
    /// One line.
    pub purpose: &'static str,
    pub hooks: &'static [Hook],
    /// The commands that its remedies name, which must be installed beside it.
    pub companions: &'static [&'static str],
}

/// What happens to a call when the gate fails on it. A stop always passes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OnFault {
    Pass,
    /// For gates on outward actions, which cannot be taken back.
    Block,
}

/// A moment at which a program wants to run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hook {
    BeforeCommand(Commands),
    AfterCommand(Commands),
    BeforeEdit,
    AfterEdit,
    AfterRead,
    BeforePullRequestTool,
    AfterPullRequestTool,
    BeforeAnyTool,
    AfterAnyTool,
    Stop,
    SubagentStop,
    Prompt,
    TaskCompleted,
    Compaction,
    SessionStart,
    Notification,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Commands {
    /// Only those that hold this lower-case word somewhere, so a host can skip the rest.
    Mentioning(&'static str),
    Any,
}

impl Description {
    pub fn listens_to(&self, event: &Event) -> bool {
        self.hooks.iter().any(|hook| hook.covers(&event.kind))
    }
}

impl Hook {
    fn covers(self, kind: &Kind) -> bool {
        match (self, kind) {
            (Self::BeforeCommand(commands), Kind::Before(Call::Shell(command)))
            | (Self::AfterCommand(commands), Kind::After(Call::Shell(command), _)) => {
                match commands {
                    Commands::Mentioning(word) => shell::mentions(&command.text, word),
                    Commands::Any => true,
                }
            }
            (Self::BeforeEdit, Kind::Before(Call::Edit(_)))
            | (Self::AfterEdit, Kind::After(Call::Edit(_), _))
            | (Self::AfterRead, Kind::After(Call::Read(_), _))
            | (Self::BeforePullRequestTool, Kind::Before(Call::PullRequestTool(_)))
            | (Self::AfterPullRequestTool, Kind::After(Call::PullRequestTool(_), _))
            | (Self::BeforeAnyTool, Kind::Before(_))
            | (Self::AfterAnyTool, Kind::After(..))
            | (Self::Stop, Kind::Stop(_))
            | (Self::SubagentStop, Kind::SubagentStop(_))
            | (Self::Prompt, Kind::Prompt(_))
            | (Self::TaskCompleted, Kind::TaskCompleted(_))
            | (Self::Compaction, Kind::Compaction)
            | (Self::SessionStart, Kind::SessionStart)
            | (Self::Notification, Kind::Notification(_)) => true,
            _ => false,
        }
    }
}
