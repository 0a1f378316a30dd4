//! `gates`, the everyday command. One module for each subcommand.

mod explain;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use crate::report;

/// Run the steps that gates require, and see what the gates do.
#[derive(Parser)]
#[command(name = "gates", version)]
enum Cli {
    /// Show how each gate judges a command or a final message
    Explain(explain::Args),
}

pub fn main() -> ExitCode {
    report::exit(match Cli::parse() {
        Cli::Explain(args) => explain::run(&args),
    })
}

/// For man pages and completions.
pub fn command() -> clap::Command {
    Cli::command()
}
