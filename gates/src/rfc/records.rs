//! What `rfc` keeps in `.gates/`, the one place that a sandboxed agent can write.

use std::time::SystemTime;

use serde::{Deserialize, Serialize};
use shared::WorkTree;
use shared::state::{Effect, Folder, Record, State};

use super::slug::Slug;

/// A step of the life cycle.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq, Hash, Serialize)]
pub enum Step {
    Draft,
    OpenRound,
    CompleteRound,
    Submit,
}

/// The rounds of one RFC, from the first `rfc review` to its submit.
#[derive(Debug, Deserialize, Serialize)]
pub struct Review {
    slug: Slug,
    pub complete: u32,
    /// One more round is waiting for its critics.
    pub open: bool,
}

impl Review {
    const PREFIX: &str = "rfc-review-";

    pub fn of(state: State, tree: &WorkTree, slug: &Slug) -> Self {
        let not_begun = || Self { slug: slug.clone(), complete: 0, open: false };
        state.read(&Self::record(tree, slug)).unwrap_or_else(not_begun)
    }

    pub fn all(state: State, tree: &WorkTree) -> impl Iterator<Item = Self> {
        state.list(&Folder::of_work_tree(tree), Self::PREFIX).into_iter().map(|(_, review)| review)
    }

    pub fn opened(self) -> Self {
        Self { open: true, ..self }
    }

    /// Critics that end together all write the same record, so the round counts once.
    pub fn completed(self) -> Self {
        Self { complete: self.complete.saturating_add(self.open.into()), open: false, ..self }
    }

    pub fn save(&self, tree: &WorkTree) -> Effect {
        Self::record(tree, &self.slug).write(self)
    }

    pub fn clear(tree: &WorkTree, slug: &Slug) -> Effect {
        Self::record(tree, slug).remove()
    }

    fn record(tree: &WorkTree, slug: &Slug) -> Record {
        Folder::of_work_tree(tree).record(format!("{}{slug}", Self::PREFIX))
    }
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

    pub fn record(tree: &WorkTree, slug: &Slug) -> Record {
        Folder::of_work_tree(tree).record(format!("{}{slug}", Self::PREFIX))
    }

    pub fn save(&self, tree: &WorkTree) -> Effect {
        Self::record(tree, &self.slug).write(self)
    }

    /// A step is followed up once, but a host may run the gate twice for one call.
    pub fn is_open_to(&self, claim: &Claim) -> bool {
        self.claimed.as_ref().is_none_or(|first| first.call.is_some() && first.call == claim.call)
    }
}
