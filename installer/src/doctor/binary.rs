//! Whether the binary that an entry names is there, is of this version, and is safe to run.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use shared::config::Version;
use shared::{VERSION, WorkTree, user_dirs};

use super::{Findings, Loaded};
use crate::{binaries, disk};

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
                let found = locate(written, handler.has_args(), project);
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
    Missing,
    NotExecutable(PathBuf),
    Foreign,
    OtherVersion(Option<Version>),
}

/// The file that the host would start. In exec form it expands nothing but the project's folder.
fn locate(written: &str, exec_form: bool, project: &WorkTree) -> Result<PathBuf, Flaw> {
    if !written.contains(['/', '\\']) {
        return binaries::on_path(written).ok_or(Flaw::NotOnPath);
    }
    let home = user_dirs::home().unwrap_or_default();
    let variables = [
        ("${CLAUDE_PROJECT_DIR}/", &project.root),
        ("$CLAUDE_PROJECT_DIR/", &project.root),
        ("$GEMINI_PROJECT_DIR/", &project.root),
        ("${HOME}/", &home),
        ("$HOME/", &home),
        ("~/", &home),
    ];
    let mut known = variables.iter().take(if exec_form { 1 } else { variables.len() });
    let expanded =
        known.find_map(|(variable, folder)| Some(folder.join(written.strip_prefix(variable)?)));
    let path = expanded.unwrap_or_else(|| written.into());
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
    let real = disk::destination(&path);
    let in_project =
        project.is_git() && (real.starts_with(&project.root) || path.starts_with(&project.root));
    let size = |file: &Path| file.metadata().map(|found| found.len()).ok();
    let same_bytes = || {
        size(&path) == size(&own)
            && disk::read(&path).is_ok_and(|bytes| Some(bytes) == disk::read(&own).ok())
    };
    if !(real == disk::destination(&own) || by_path && !in_project || same_bytes()) {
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
            Self::Relative => {
                "is no absolute path to the host, so it is missing after any `cd`".into()
            }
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
        let again =
            "Install all the binaries again, with dist/install.sh or `hooks-install update`";
        match self {
            Self::NotOnPath => {
                format!("Add {} to PATH. If it is there: {again}.", installed.display())
            }
            Self::NotExecutable(path) => {
                format!("Run `chmod +x {}`.", shared::text::shell_word(&path.to_string_lossy()))
            }
            Self::OtherVersion(_) => format!("{again}, and remove any other copy from PATH."),
            Self::Missing => format!("{} If that finds it missing too: {again}.", file.reinstall()),
            Self::Relative | Self::Foreign => file.reinstall(),
        }
    }
}
