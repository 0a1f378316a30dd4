//! Options of `rfc` and `rfc-gate`.

use serde::Deserialize;

use super::{Mode, ProjectPath};

#[derive(Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RfcOptions {
    pub mode: Mode,
    pub folder: ProjectPath,
    pub template: Option<ProjectPath>,
    /// The names of the subagents that review.
    pub critics: Vec<String>,
    /// How many rounds the agent is asked for.
    pub rounds: u32,
    /// How many rounds a submit needs.
    pub min_rounds: u32,
    pub min_words: usize,
    /// Whether a draft needs a linked worktree.
    pub worktree: bool,
}

impl Default for RfcOptions {
    fn default() -> Self {
        let critics = ["boundary-critic", "design-minimalist", "delivery-pragmatist"];
        Self {
            mode: Mode::default(),
            folder: ProjectPath("docs/rfc".into()),
            template: None,
            critics: critics.map(String::from).into(),
            rounds: 3,
            min_rounds: 1,
            min_words: 150,
            worktree: true,
        }
    }
}
