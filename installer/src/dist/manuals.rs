//! Man pages and shell completions, from the same definitions as `--help`.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::{Arg, Command};
use clap_complete::Shell;
use shared::VERSION;
use shared::gate::Description;

/// Where each shell looks below a `share` folder.
const COMPLETIONS: &[(Shell, &str)] = &[
    (Shell::Bash, "bash-completion/completions"),
    (Shell::Zsh, "zsh/site-functions"),
    (Shell::Fish, "fish/vendor_completions.d"),
    (Shell::PowerShell, "powershell/completions"),
];

pub fn write(share: &Path, installer: Command) -> Result<()> {
    let commands = [hook_gates::cli::command(), hook_gates::rfc::command(), installer];
    for (shell, folder) in COMPLETIONS {
        let folder = made(share.join(folder))?;
        for mut command in commands.clone() {
            let name = command.get_name().to_owned();
            clap_complete::generate_to(*shell, &mut command, name, &folder)?;
        }
    }
    let pages = made(share.join("man/man1"))?;
    let hooks = hook_gates::hook_programs().map(hook_command);
    for command in commands.into_iter().chain(hooks).chain([chain_command()]) {
        clap_mangen::generate_to(command, &pages)?;
    }
    Ok(())
}

/// Hooks start without clap, so their pages come from their descriptions.
fn hook_command(about: &Description) -> Command {
    Command::new(about.name).version(VERSION).about(about.purpose).long_about(format!(
        "{}.\n\nA hook: the agent's client runs it with one event on standard input. \
         Add it with hooks-install(1), and try it with gates-explain(1).",
        about.purpose
    ))
}

fn chain_command() -> Command {
    let names = hook_gates::GATES
        .iter()
        .map(|gate| clap::builder::PossibleValue::new(gate.about.name).help(gate.about.purpose));
    Command::new(hook_gates::chain::NAME)
        .version(VERSION)
        .about("Runs several gates on the one event on standard input")
        .arg(Arg::new("GATE").required(true).num_args(1..).value_parser(names.collect::<Vec<_>>()))
}

fn made(folder: PathBuf) -> Result<PathBuf> {
    fs::create_dir_all(&folder).with_context(|| format!("cannot create {}", folder.display()))?;
    Ok(folder)
}
