//! `hooks-install update`: the only code of ours that uses the network.

mod owner;
mod release;
mod server;

use std::cmp::Ordering;
use std::path::Path;
use std::process::Command;

use anstream::println;
use anyhow::{Context, Result, bail, ensure};
use semver::Version;

use crate::binaries::in_folder;
use crate::dist::folder::{self, Folder};
use crate::dist::{self, INSTALLER};
use release::Release;
use server::Server;

const UNCHANGED: &str = "the update failed, and the installed binaries are unchanged";

#[derive(clap::Args, Debug)]
#[command(
    disable_version_flag = true,
    after_help = "HOOK_GATES_RELEASE_URL names another address to take releases from."
)]
pub struct Args {
    /// Say whether there is a newer release, and change nothing
    #[arg(long)]
    check: bool,
    /// Install this release, even if it is older
    #[arg(long, value_parser = |text: &str| Version::parse(text.trim_start_matches('v')))]
    version: Option<Version>,
}

pub fn run(args: &Args) -> Result<()> {
    let path = dist::own_folder()?;
    let owner = owner::of(&path);
    if !args.check {
        if let Some(owner) = owner {
            bail!("{} belongs to {}. {}", path.display(), owner.name, owner.advice);
        }
        // Before the network is asked, so that this works offline too.
        folder::recover(&path)?;
    }

    let server = Server::configured()?;
    let release = Release::find(&server, args.version.as_ref())?;
    let installed = dist::version_of(&path, INSTALLER)?;
    if !is_wanted(&release, args, &path)? {
        println!("hook-gates {installed} is up to date. The latest release is {release}.");
    } else if args.check {
        let advice = owner.map_or("Run `hooks-install update`.", |owner| owner.advice);
        println!("hook-gates {release} is available, and this is {installed}. {advice}");
    } else {
        install(&server, &release, args, &path).context(UNCHANGED)?;
    }
    // Also when nothing was new: the last update may have been stopped just before this.
    if args.check { Ok(()) } else { refresh_settings(&path) }
}

fn is_wanted(release: &Release, args: &Args, path: &Path) -> Result<bool> {
    let installed = dist::version_of(path, INSTALLER)?;
    let is_damaged = |name| dist::version_of(path, name).ok().as_ref() != Some(&installed);
    Ok(match release.version.cmp_precedence(&installed) {
        Ordering::Greater => true,
        Ordering::Equal => dist::programs().into_iter().any(is_damaged),
        Ordering::Less => args.version.is_some(),
    })
}

fn install(server: &Server, release: &Release, args: &Args, path: &Path) -> Result<()> {
    println!("Downloading hook-gates {release}");
    let archive = release.download(server)?;
    println!("The checksum matches.");

    let folder = Folder::lock(path)?;
    let installed = dist::version_of(path, INSTALLER)?;
    if !is_wanted(release, args, path)? {
        println!("Another update has just installed hook-gates {installed}.");
        return Ok(());
    }
    // Not in the temporary folder, where programs may be forbidden to run.
    let binaries = release.unpack(archive.path(), folder.scratch())?;
    let found = dist::version_of(&binaries, INSTALLER)?;
    ensure!(found == release.version, "the archive of {release} holds version {found}");
    // The new release knows which programs it has; nothing else in the archive is installed.
    let listed = dist::ask(&binaries, INSTALLER, &["dist", "programs"])?;
    folder.replace(&binaries, &listed.lines().collect::<Vec<_>>())?;
    println!("Updated hook-gates from {installed} to {release} in {}", path.display());
    Ok(())
}

/// Only the new binary knows which entries it needs.
fn refresh_settings(path: &Path) -> Result<()> {
    let status = Command::new(in_folder(path, INSTALLER)).arg("refresh").status();
    ensure!(
        status.is_ok_and(|status| status.success()),
        "the binaries are up to date, but not all settings are. Run `hooks-install doctor`."
    );
    Ok(())
}
