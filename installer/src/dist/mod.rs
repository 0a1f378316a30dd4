//! What a release consists of, and the hidden commands that the scripts in `dist/` stand on.

pub mod folder;
mod manuals;

use std::env::consts::{ARCH, OS};
use std::fmt::Display;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anstream::println;
use anyhow::{Context, Result, ensure};
use semver::Version;
use shared::VERSION;

use crate::binaries::in_folder;
use crate::programs::Programs;
use folder::Folder;

pub const PACKAGE: &str = "hook-gates";
pub const INSTALLER: &str = "hooks-install";

#[derive(clap::Subcommand, Debug)]
pub enum Task {
    /// List the programs of this release. Older releases ask this while they update
    Programs,
    /// Copy the programs beside this one into FOLDER, all or none
    Place { folder: PathBuf },
    /// Write man pages and shell completions below SHARE, such as ~/.local/share
    Manuals { share: PathBuf },
    /// Lay out this release's archive below FOLDER, and print its name
    Assemble { folder: PathBuf },
}

/// `installer` is the command line of `hooks-install` itself.
pub fn run(task: &Task, installer: clap::Command) -> Result<()> {
    match task {
        Task::Programs => programs().iter().for_each(|name| println!("{name}")),
        Task::Place { folder } => {
            Folder::lock(folder)?.replace(&own_folder()?, &programs())?;
            println!("Installed {PACKAGE} {VERSION} in {}", folder.display());
        }
        Task::Manuals { share } => manuals::write(share, installer)?,
        Task::Assemble { folder } => {
            let name = release_name(VERSION);
            let (built, binaries) = (own_folder()?, folder.join(&name).join("bin"));
            fs::create_dir_all(&binaries)?;
            for name in programs() {
                folder::copy_program(&built, &binaries, name)?;
            }
            manuals::write(&binaries.with_file_name("share"), installer)?;
            println!("{name}");
        }
    }
    Ok(())
}

/// Every binary of a release, from the gates' own descriptions.
pub fn programs() -> Vec<&'static str> {
    let mut names = Programs::all().binaries();
    names.extend(["gates", INSTALLER]);
    names.into_iter().collect()
}

/// Not a target triple: a Linux release is static, and serves glibc and musl systems alike.
pub fn platform() -> String {
    format!("{OS}-{ARCH}")
}

/// The archive's name without its extension, and the one folder in it.
pub fn release_name(version: impl Display) -> String {
    format!("{PACKAGE}-{version}-{}", platform())
}

/// Where the running binary really lies, past any symlink.
pub fn own_folder() -> Result<PathBuf> {
    let exe = std::env::current_exe().context("cannot find this program's own file")?;
    // An update that runs beside this one may have replaced the file already.
    // On Windows the result would start with `\\?\`, which no shell takes.
    let exe = exe.canonicalize().ok().filter(|_| cfg!(unix)).unwrap_or(exe);
    Ok(exe.parent().context("this program lies in no folder")?.to_owned())
}

pub fn version_of(folder: &Path, name: &str) -> Result<Version> {
    let said = ask(folder, name, &["--version"])?;
    let version = said.split_whitespace().nth(1).and_then(|word| word.parse().ok());
    version.with_context(|| format!("{name} answers --version with {said:?}"))
}

/// Runs one of our programs, and returns what it prints.
pub fn ask(folder: &Path, name: &str, args: &[&str]) -> Result<String> {
    let output = Command::new(in_folder(folder, name)).args(args).output();
    let output = output.with_context(|| format!("{name} does not run on this machine"))?;
    ensure!(output.status.success(), "`{name} {}` ended with {}", args.join(" "), output.status);
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
