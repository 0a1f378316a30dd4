//! `gates`, the everyday command. One module for each subcommand.

mod explain;
mod history;
mod init;
mod replay;
mod stats;
mod status;
mod steps;
mod surface;
mod test;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use shared::event::Kind;
use shared::state::State;
use shared::{Context, Environment, Event, WorkTree};

use crate::report;

/// Run the steps that gates require, and see what the gates do.
#[derive(Parser)]
#[command(name = "gates", version)]
enum Cli {
    /// Write a .gates.toml for this project, or add presets to it
    Init(init::Args),
    /// Run a step's commands, and record a pass if they succeed
    Run(steps::Run),
    /// Record that a step without commands is done
    Mark(steps::Mark),
    /// Run a command that the project names, so that rules can hang on it
    Do(surface::Args),
    /// Show each step as fresh or stale, and why
    Status(status::Args),
    /// Clear the passes of this work tree
    Reset(steps::Reset),
    /// Show how each gate judges a command or a final message
    Explain(explain::Args),
    /// Run the cases of the gates and of your rules under this configuration
    Test(test::Args),
    /// Show what the gates have blocked in past conversations
    Stats(history::Args),
    /// Show what the gates would have blocked in past conversations, installed or not
    Replay(history::Args),
}

pub fn main() -> ExitCode {
    report::exit(match Cli::parse() {
        Cli::Init(args) => init::run(&args),
        Cli::Run(args) => steps::run(&args),
        Cli::Mark(args) => steps::mark(&args),
        Cli::Do(args) => surface::run(&args),
        Cli::Status(args) => status::run(&args),
        Cli::Reset(args) => steps::reset(&args),
        Cli::Explain(args) => explain::run(&args),
        Cli::Test(args) => test::run(&args),
        Cli::Stats(args) => stats::run(&args),
        Cli::Replay(args) => replay::run(&args),
    })
}

/// For man pages and completions.
pub fn command() -> clap::Command {
    Cli::command()
}

/// Runs a subcommand on the work tree of the current directory.
fn here(
    subcommand: impl FnOnce(&Context, &WorkTree) -> anyhow::Result<ExitCode>,
) -> anyhow::Result<ExitCode> {
    let event = Event::imagined(Kind::Other, std::env::current_dir()?);
    let environment = Environment::new(State::OnDisk);
    let context = environment.context(&event);
    subcommand(&context, &context.work_tree_at(&event.cwd))
}
