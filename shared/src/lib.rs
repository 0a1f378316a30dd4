//! What every gate stands on.
//!
//! ```text
//! stdin -> host decodes -> Event -> gate.check(event, context) -> Outcome { verdict, effects }
//!       -> effects are applied -> host encodes the answer -> stdout
//! ```

pub mod config;
mod context;
pub mod crash;
pub mod event;
mod fault;
pub mod files;
pub mod gate;
pub mod host;
mod place;
pub mod repo;
pub mod runner;
pub mod shell;
pub mod state;
pub mod text;
pub mod transcript;
pub mod user_dirs;
mod verdict;
pub mod waiver;
mod work_tree;

pub use context::{Context, Environment};
pub use event::Event;
pub use fault::Fault;
pub use gate::Gate;
pub use json;
pub use place::Place;
pub use verdict::{Block, Outcome, Verdict};
pub use work_tree::WorkTree;

pub const VERSION: &str = env!("CARGO_PKG_VERSION");
