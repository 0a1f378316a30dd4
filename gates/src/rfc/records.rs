//! What `rfc` keeps in `.gates/`, the one place that a sandboxed agent can write.

use std::time::SystemTime;

use serde::{Deserialize, Serialize};
use shared::WorkTree;
use shared::state::{Folder, Record, State};

use super::slug::Slug;

/// A step of the life cycle.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq, Serialize)]
pub enum Step {
    Draft,
    OpenRound,
    CompleteRound,
    Submit,
}

/// The latest step that `rfc` really took. Neither an exit code nor output proves one to a hook:
/// a pipe hides both.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Receipt {
    pub slug: Slug,
    pub step: Step,
    pub at: SystemTime,
    /// The session that Claude Code names to its commands.
    pub session: Option<String>,
    /// Set once the gate has followed the step up.
    pub claimed: Option<Claim>,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
pub struct Claim {
    pub call: Option<String>,
}

impl Receipt {
    const PREFIX: &str = "rfc-receipt-";

    pub fn all(state: State, tree: &WorkTree) -> Vec<(Record, Self)> {
        state.list(&Folder::of_work_tree(tree), Self::PREFIX)
    }
}
