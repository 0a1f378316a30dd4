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
pub use server::BUILT_IN as BUILT_IN_ADDRESS;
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
    let Standing { summary, needs_install } = standing(&path, &release, args)?;
    if !needs_install {
        println!("{summary}");
    } else if args.check {
        println!("{summary} {}", owner.map_or("Run `hooks-install update`.", |owner| owner.advice));
    } else {
        println!("{summary} Downloading the release.");
        install(&server, &release, args, &path).context(UNCHANGED)?;
    }
    // Also when nothing was new: the last update may have been stopped just before this.
    if args.check { Ok(()) } else { refresh_settings(&path) }
}

/// How the binaries on disk compare with a release.
struct Standing {
    summary: String,
    needs_install: bool,
}

fn standing(path: &Path, release: &Release, args: &Args) -> Result<Standing> {
    let installed = dist::version_of(path, INSTALLER)?;
    let is_damaged = |name: &&str| dist::version_of(path, name).ok().as_ref() != Some(&installed);
    let (needs_install, news) = match release.version.cmp_precedence(&installed) {
        Ordering::Equal => match dist::programs().into_iter().find(is_damaged) {
            Some(name) => (true, format!("is installed, but {name} is missing or differs")),
            None => (false, "is up to date".to_owned()),
        },
        Ordering::Less if args.version.is_none() => {
            (false, format!("is the latest release, and this is the newer {installed}"))
        }
        _ => (true, format!("is available, and this is {installed}")),
    };
    Ok(Standing { summary: format!("hook-gates {release} {news}."), needs_install })
}

fn install(server: &Server, release: &Release, args: &Args, path: &Path) -> Result<()> {
    let archive = release.download(server)?;
    println!("The checksum matches.");

    let folder = Folder::lock(path)?;
    // Another update may have ended meanwhile.
    if let Standing { summary, needs_install: false } = standing(path, release, args)? {
        println!("{summary}");
        return Ok(());
    }
    // Not in the temporary folder, where programs may be forbidden to run.
    let binaries = release.unpack(archive.path(), folder.scratch())?;
    let found = dist::version_of(&binaries, INSTALLER)?;
    ensure!(found == release.version, "the archive of {release} holds version {found}");
    // The new release knows which programs it has; nothing else in the archive is installed.
    let listed = dist::ask(&binaries, INSTALLER, &["dist", "programs"])?;
    folder.replace(&binaries, &listed.lines().collect::<Vec<_>>())?;
    println!("Installed hook-gates {release} in {}", path.display());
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
