//! `rfc-gate` and `rfc`: a design is drafted, reviewed and only then submitted.

mod approval;
mod grammar;
mod records;
mod slug;

use clap::CommandFactory;

pub use approval::{approval_stop, awaits_approval};
pub use slug::Slug;

/// The agent definitions of the default critics, by name.
pub const CRITICS: &[(&str, &str)] = &[
    ("boundary-critic", include_str!("critics/boundary-critic.md")),
    ("design-minimalist", include_str!("critics/design-minimalist.md")),
    ("delivery-pragmatist", include_str!("critics/delivery-pragmatist.md")),
];

/// The command line of `rfc`, for its man page and completions.
pub fn command() -> clap::Command {
    grammar::Arguments::command()
}
