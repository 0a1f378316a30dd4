//! Past conversations: what the gates did in them, and what they would have done.
//!
//! ```text
//! selection finds files -> scan reads them in parallel -> conversation turns records into steps
//!     -> stats or replay turns steps into findings -> tally
//! ```

mod conversation;
mod repeats;
pub mod replay;
mod scan;
mod selection;
pub mod stats;
mod tally;

use std::collections::BTreeMap;
use std::path::Path;

use jiff::{SignedDuration, Timestamp};

pub use selection::{Project, Selection};
pub use tally::{Example, GateTally, Tally, Totals};

/// How often each gate would have blocked in this project's last 30 days.
pub fn recent_blocks(project_root: &Path) -> BTreeMap<&'static str, usize> {
    let selection = Selection {
        paths: Vec::new(),
        project: Some(Project::at(project_root)),
        since: Some(Timestamp::now() - SignedDuration::from_hours(30 * 24)),
        here: project_root.to_owned(),
    };
    let gates = replay::run(&selection).map(|tally| tally.gates).unwrap_or_default();
    gates.into_iter().map(|(name, gate)| (name, gate.blocks)).collect()
}
