//! What a gate decides.

use std::path::PathBuf;

use crate::shell::Unreadable;
use crate::state::Effect;

#[derive(Clone, Debug, Default)]
pub enum Verdict {
    #[default]
    Pass,
    /// Refuse the call, the stop, the prompt or the task's completion.
    Block(Block),
    /// Let it be, and tell the agent what comes next.
    Instruct(String),
    /// Let it be, and tell the user.
    Notify(String),
}

/// The runner adds the gate's name, and for a call that nothing ran.
#[derive(Clone, Debug)]
pub struct Block {
    /// The part of the command or message that caused it, as the agent wrote it.
    pub culprit: String,
    /// What was found, in whole sentences.
    pub finding: String,
    /// The exact next step.
    pub remedy: String,
}

/// A verdict, and the changes of state that go with it. Only a hook applies them.
#[derive(Clone, Debug, Default)]
pub struct Outcome {
    pub verdict: Verdict,
    pub effects: Vec<Effect>,
    /// The folder whose `mode` applies, where that is not the event's.
    pub project: Option<PathBuf>,
}

impl Outcome {
    pub fn pass() -> Self {
        Self::default()
    }

    pub fn block(
        culprit: impl Into<String>,
        finding: impl Into<String>,
        remedy: impl Into<String>,
    ) -> Self {
        let (culprit, finding, remedy) = (culprit.into(), finding.into(), remedy.into());
        Verdict::Block(Block { culprit, finding, remedy }).into()
    }

    /// For a gate on outward actions, when a command that cannot be read holds the gated words.
    pub fn unreadable(Unreadable(cause): &Unreadable) -> Self {
        Self::block(
            cause,
            format!("This command holds gated words, but cannot be checked: {cause}."),
            "Run it in a simpler form: the gated command by itself, and any long text in a file.",
        )
    }

    pub fn instruct(instruction: impl Into<String>) -> Self {
        Verdict::Instruct(instruction.into()).into()
    }

    #[must_use]
    pub fn with(mut self, effects: impl IntoIterator<Item = Effect>) -> Self {
        self.effects.extend(effects);
        self
    }

    /// For a command that may act on another project than the one it starts in.
    #[must_use]
    pub fn in_project(self, folder: impl Into<PathBuf>) -> Self {
        Self { project: Some(folder.into()), ..self }
    }
}

impl From<Verdict> for Outcome {
    fn from(verdict: Verdict) -> Self {
        Self { verdict, ..Self::default() }
    }
}
