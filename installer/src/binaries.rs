//! Finds programs on this machine.

use std::path::{self, Component, Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;
use std::{env, io, thread};

use anyhow::Result;
use shared::config::Version;

use crate::dist;
use crate::programs::CHAIN;

const PATIENCE: Duration = Duration::from_secs(10);

pub fn in_folder(folder: &Path, name: &str) -> PathBuf {
    folder.join(format!("{name}{}", env::consts::EXE_SUFFIX))
}

/// The folder of the binaries that came with this one. Package managers link a lasting folder to
/// a versioned one that the next upgrade removes, so a way through links is preferred.
pub fn installed_folder() -> Result<PathBuf> {
    let real = &dist::own_folder()?;
    let chain = in_folder(real, CHAIN).canonicalize().ok();
    let as_typed = env::args_os().next().and_then(|typed| path::absolute(typed).ok());
    let mut candidates = as_typed
        .and_then(|typed| Some(typed.parent()?.to_owned()))
        .into_iter()
        .chain(path_folders());
    let linked = candidates.find(|folder| {
        folder != real
            && !folder.components().any(|part| part == Component::ParentDir)
            && in_folder(folder, CHAIN).canonicalize().is_ok_and(|found| Some(found) == chain)
    });
    Ok(linked.unwrap_or_else(|| real.to_owned()))
}

pub fn on_path(name: &str) -> Option<PathBuf> {
    path_folders().into_iter().map(|folder| in_folder(&folder, name)).find(|file| file.is_file())
}

/// A relative folder on PATH would find whatever a cloned project put there.
fn path_folders() -> Vec<PathBuf> {
    let path = env::var_os("PATH").unwrap_or_default();
    env::split_paths(&path).filter(|folder| folder.is_absolute()).collect()
}

pub fn is_executable(file: &Path) -> bool {
    #[cfg(unix)]
    let permitted =
        |found: &std::fs::Metadata| std::os::unix::fs::MetadataExt::mode(found) & 0o111 != 0;
    #[cfg(not(unix))]
    let permitted = |_: &std::fs::Metadata| true;
    file.metadata().is_ok_and(|found| found.is_file() && permitted(&found))
}

/// The first version number that `program --version` prints, unless it hangs.
pub fn version_of(program: &Path) -> Option<Version> {
    let mut command = Command::new(program);
    // Not in the project, whose files a version manager or a runtime might act on.
    command.arg("--version").current_dir(program.parent()?);
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut child = command.spawn().ok()?;
    let (stdout, (sender, receiver)) = (child.stdout.take()?, mpsc::channel());
    thread::spawn(move || sender.send(io::read_to_string(stdout)));
    let said = receiver.recv_timeout(PATIENCE);
    let _ = child.kill().and_then(|()| child.wait());
    said.ok()?.ok()?.split_whitespace().find_map(Version::parse)
}
