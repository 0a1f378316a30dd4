//! The command line.

use std::io::{self, IsTerminal};
use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, CommandFactory, Parser, Subcommand};
use hook_gates::report;

use crate::layout::{LAYOUTS, Layout};
use crate::programs::Programs;
use crate::target::{self, Scope, Target};
use crate::{commands, dist, doctor, update, wizard};

/// Adds gates to a coding agent's settings. Without --yes it asks, step by step.
#[derive(Parser)]
#[command(name = "hooks-install", version)]
#[command(after_help = gate_list())]
pub struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    install: Install,
}

#[derive(Subcommand)]
enum Command {
    /// Remove gates: all of them from every file, unless flags narrow it
    Uninstall {
        #[command(flatten)]
        selection: Selection,
        #[command(flatten)]
        consent: Consent,
    },
    /// Check that the installed gates really work, and say how to mend what does not
    Doctor {
        /// Agents, with commas between them; by default claude and all that have gates
        #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = host_parser())]
        host: Vec<&'static Layout>,
    },
    /// Rewrite our entries in every settings file to what this version writes
    #[command(hide = true)]
    Refresh,
    /// Replace the binaries with the latest release, and bring the settings up to date
    Update(update::Args),
    /// What the install and packaging scripts run
    #[command(hide = true, subcommand)]
    Dist(dist::Task),
}

#[derive(Args, Default, PartialEq)]
pub struct Install {
    #[command(flatten)]
    pub selection: Selection,
    /// Copy the binaries into the project, to be checked in (Claude Code, project scope)
    #[arg(long)]
    pub vendor: bool,
    /// Write a starter docs/pull-requests.md if the project has none
    #[arg(long)]
    pub starter: bool,
    #[command(flatten)]
    pub consent: Consent,
}

#[derive(Args, Default, PartialEq)]
pub struct Selection {
    /// Whose settings; an install defaults to user
    #[arg(long, ignore_case = true)]
    pub scope: Option<Scope>,
    /// Gates, with commas between them, or `all`; a first install defaults to the first three
    #[arg(long, value_name = "A,B", value_parser = Programs::parse)]
    pub gates: Vec<Programs>,
    /// Agents, with commas between them; an install defaults to claude
    #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = host_parser())]
    pub host: Vec<&'static Layout>,
}

#[derive(Args, Default, PartialEq)]
pub struct Consent {
    /// Ask nothing
    #[arg(long, short)]
    pub yes: bool,
    /// Show the changes, and make none
    #[arg(long)]
    pub dry_run: bool,
}

pub fn main() -> ExitCode {
    report::exit(run(Cli::parse()))
}

fn run(cli: Cli) -> Result<ExitCode> {
    ensure!(
        cli.command.is_none() || cli.install == Install::default(),
        "put the flags after the subcommand, as in `hooks-install uninstall --yes`"
    );
    let project = target::current_project()?;
    match cli.command {
        None if cli.install.consent.yes || !is_interactive() => {
            cli.install.consent.ensure_given("--yes --scope user|project|local --gates A,B")?;
            commands::install(&cli.install, &Programs::default(), &project)?;
        }
        None => wizard::run(cli.install, &project)?,
        Some(Command::Uninstall { selection, consent }) => {
            consent.ensure_given("uninstall --yes [--scope user|project|local] [--gates A,B]")?;
            commands::uninstall(&selection, &consent, &project)?;
        }
        Some(Command::Doctor { host }) => return doctor::run(&host, &project),
        Some(Command::Refresh) => commands::refresh(&project)?,
        Some(Command::Update(args)) => update::run(&args)?,
        Some(Command::Dist(task)) => dist::run(&task, Cli::command())?,
    }
    Ok(ExitCode::SUCCESS)
}

impl Selection {
    pub fn programs(&self) -> Option<Programs> {
        self.gates.iter().cloned().reduce(|all, more| all.with(&more))
    }

    pub fn covers(&self, target: &Target) -> bool {
        self.scope.is_none_or(|scope| scope == target.scope)
            && (self.host.is_empty() || self.host.contains(&target.layout))
    }
}

impl Consent {
    fn ensure_given(&self, flags: &str) -> Result<()> {
        ensure!(
            self.yes || self.dry_run || is_interactive(),
            "there is no terminal to ask in. Run:\n\n  hooks-install {flags} [--host NAME] \
             [--dry-run]\n\n{}",
            gate_list()
        );
        Ok(())
    }
}

fn is_interactive() -> bool {
    io::stdin().is_terminal() && io::stderr().is_terminal()
}

fn host_parser() -> impl TypedValueParser<Value = &'static Layout> {
    let names = PossibleValuesParser::new(LAYOUTS.map(|layout| layout.name));
    names.try_map(|name| Layout::named(&name).ok_or("there is no such host"))
}

fn gate_list() -> String {
    let lines =
        hook_gates::hook_programs().map(|one| format!("\n  {:27}{}", one.name, one.purpose));
    format!("Gates:{}", lines.collect::<String>())
}
