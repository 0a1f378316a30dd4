//! Whether the binary that an entry names is there, is of this version, and is safe to run.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use shared::config::Version;
use shared::{VERSION, WorkTree, user_dirs};

use super::{Findings, Loaded, RENEW};
use crate::settings::Handler;
use crate::{binaries, disk, repository};

/// Checks each binary of `file`. Returns the sound ones, by the path that the entries give.
pub fn check(
    file: &Loaded,
    installed: &Path,
    project: &WorkTree,
    findings: &mut Findings,
) -> BTreeMap<String, PathBuf> {
    let mut seen = BTreeMap::new();
    for (handler, call) in file.settings.ours() {
        let beside = call.path.trim_end_matches(".exe").trim_end_matches(call.binary);
        let programs = call.names.iter().filter_map(|name| crate::programs::named(name));
        let companions = programs
            .flat_map(|program| program.companions)
            .map(|name| (format!("{beside}{name}"), *name));
        for (written, name) in companions.chain([(call.path.clone(), call.binary)]) {
            seen.entry(written).or_insert_with_key(|written| {
                let found = locate(written, handler, project);
                let verdict =
                    found.and_then(|path| vet(path, name, written == name, installed, project));
                let report = |flaw: Flaw| {
                    let cause =
                        format_args!("{}: {written} {}.", file.place(handler), flaw.cause());
                    findings.problem(cause, flaw.fix(file, installed));
                };
                verdict.map_err(report).ok()
            });
        }
    }
    seen.into_iter().filter_map(|(written, path)| Some((written, path?))).collect()
}

enum Flaw {
    NotOnPath,
    Relative,
    Unquoted,
    Missing,
    NotExecutable(PathBuf),
    Foreign,
    OtherVersion(Option<Version>),
}

/// The file that the host would start. In exec form it expands nothing but the project's folder.
fn locate(written: &str, handler: &Handler, project: &WorkTree) -> Result<PathBuf, Flaw> {
    if !written.contains(['/', '\\']) {
        return binaries::on_path(written).ok_or(Flaw::NotOnPath);
    }
    let home = user_dirs::home().unwrap_or_default();
    let of_shell = [
        ("$CLAUDE_PROJECT_DIR/", &project.root),
        ("$GEMINI_PROJECT_DIR/", &project.root),
        ("${HOME}/", &home),
        ("$HOME/", &home),
        ("~/", &home),
    ];
    let of_shell = of_shell.into_iter().filter(|_| !handler.has_args());
    let mut known = of_shell.chain([("${CLAUDE_PROJECT_DIR}/", &project.root)]);
    let is_unquoted =
        !handler.has_args() && written.starts_with('$') && !handler.command().contains('"');
    let path = match known
        .find_map(|(variable, folder)| Some((folder, written.strip_prefix(variable)?)))
    {
        Some((folder, _)) if is_unquoted && folder.to_string_lossy().contains(' ') => {
            return Err(Flaw::Unquoted);
        }
        Some((folder, rest)) => folder.join(rest),
        None => written.into(),
    };
    let candidates = [path.with_extension(std::env::consts::EXE_EXTENSION), path.clone()];
    match candidates.into_iter().rfind(|file| file.is_file()) {
        _ if path.is_relative() => Err(Flaw::Relative),
        found => found.ok_or(Flaw::Missing),
    }
}

/// A cloned project can name any file. Only the installed copy, the same bytes, or what the user's
/// own PATH finds outside the project is ever started.
fn vet(
    path: PathBuf,
    name: &str,
    by_path: bool,
    installed: &Path,
    project: &WorkTree,
) -> Result<PathBuf, Flaw> {
    let own = binaries::in_folder(installed, name);
    let is_own = disk::destination(&path) == disk::destination(&own);
    let size = |file: &Path| file.metadata().map(|found| found.len()).ok();
    let same_bytes = || {
        size(&path) == size(&own)
            && disk::read(&path).is_ok_and(|bytes| Some(bytes) == disk::read(&own).ok())
    };
    if !(is_own || by_path && !repository::holds(project, &path) || same_bytes()) {
        return Err(Flaw::Foreign);
    }
    if !binaries::is_executable(&path) {
        return Err(Flaw::NotExecutable(path));
    }
    match binaries::version_of(&path) {
        found if found == Version::parse(VERSION) => Ok(path),
        other => Err(Flaw::OtherVersion(other)),
    }
}

impl Flaw {
    fn cause(&self) -> String {
        match self {
            Self::NotOnPath => "is missing: it is not on PATH".into(),
            Self::Relative => "is a relative path to the host, so it is lost after any `cd`".into(),
            Self::Unquoted => "has no quotes, so the shell splits it at a space".into(),
            Self::Missing => "is missing".into(),
            Self::NotExecutable(_) => "is not executable".into(),
            Self::Foreign => {
                format!("differs from the installed copy of version {VERSION}, so it was not run")
            }
            Self::OtherVersion(Some(found)) => format!("is version {found}, not {VERSION}"),
            Self::OtherVersion(None) => format!("does not run, or does not give version {VERSION}"),
        }
    }

    fn fix(&self, file: &Loaded, installed: &Path) -> String {
        match self {
            Self::NotOnPath => {
                format!("Add {} to PATH. If it is there: {RENEW}.", installed.display())
            }
            Self::NotExecutable(path) => {
                format!("Run `chmod +x {}`.", shared::text::shell_word(&path.to_string_lossy()))
            }
            Self::OtherVersion(_) => format!("{RENEW}, and remove any other copy from PATH."),
            Self::Missing => format!("{} If that finds it missing too: {RENEW}.", file.reinstall()),
            Self::Relative | Self::Unquoted | Self::Foreign => file.reinstall(),
        }
    }
}
