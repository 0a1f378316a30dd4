//! `rfc-gate` and `rfc`: a design is drafted, reviewed and only then submitted.

mod approval;
mod attempt;
mod cli;
mod conditions;
mod gate;
mod grammar;
mod markdown;
mod records;
mod shelf;
mod slug;
mod status;
mod template;
mod wording;

use clap::CommandFactory;

pub use approval::approval_stop;
pub use cli::main;
pub use gate::GATE;

const COMMAND: &str = "rfc";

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

#[cfg(test)]
mod tests {
    use shared::config::RfcOptions;

    use super::*;

    #[test]
    fn each_default_critic_has_a_definition_under_its_name() {
        let names: Vec<_> = CRITICS.iter().map(|(name, _)| *name).collect();
        assert_eq!(names, RfcOptions::default().critics);
        for (name, text) in CRITICS {
            assert!(text.starts_with(&format!("---\nname: {name}\ndescription: ")), "{name}");
        }
    }
}
