//! `hooks-install doctor`: finds why a gate would silently do nothing. It repairs nothing.

mod binary;
mod coverage;
mod finding;
mod host;
mod overlap;
mod probe;
mod project;
mod scratch;
mod trial;

use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;
use hook_gates::report;
use shared::WorkTree;

use crate::layout::{CLAUDE, LAYOUTS, Layout};
use crate::settings::{self, Settings};
use crate::setup::Setup;
use crate::target::Target;
use crate::{binaries, extras};
use finding::Findings;

/// The fix for a binary that is damaged, or of another version.
const RENEW: &str =
    "Install all the binaries again, with dist/install.sh or `hooks-install update`";

/// A settings file that its host would load, or would if it existed.
struct Loaded {
    setup: Setup,
    settings: Settings,
}

/// Checks `hosts`, or else Claude Code and every host that has entries of ours.
pub fn run(hosts: &[&'static Layout], project: &WorkTree) -> Result<ExitCode> {
    let folder = binaries::installed_folder()?;
    let targets: Vec<_> = Target::all(project).collect();
    let is_in_use = |layout: &Layout| {
        layout == &CLAUDE
            || targets.iter().any(|one| one.layout == layout && settings::seem_ours(one))
    };
    let is_checked =
        |layout| if hosts.is_empty() { is_in_use(layout) } else { hosts.contains(&layout) };
    let mut findings = Findings::default();
    let mut loaded = Vec::new();
    for target in targets.iter().filter(|target| is_checked(target.layout)) {
        match Settings::read(target) {
            Ok(settings) => {
                loaded.push(Loaded { setup: Setup::found(target, &settings), settings })
            }
            Err(cause) => findings.problem(
                format_args!("{cause:#}"),
                format_args!(
                    "Mend the file. Until then, no hook in it is sure to run in {}.",
                    target.layout.host.name()
                ),
            ),
        }
    }
    for file in loaded.iter().filter(|file| file.settings.ours().next().is_some()) {
        examine(file, &folder, project, &mut findings)?;
    }
    for layout in LAYOUTS.into_iter().filter(|layout| is_checked(layout)) {
        host::check(layout, &loaded, project, &mut findings);
    }
    overlap::check(&loaded, &mut findings);
    project::check(project, &loaded, &mut findings);
    Ok(findings.print())
}

fn examine(
    file: &Loaded,
    folder: &Path,
    project: &WorkTree,
    findings: &mut Findings,
) -> Result<()> {
    let Loaded { setup, settings } = file;
    let Target { layout, scope, settings: path, .. } = &setup.target;
    report::heading(format_args!("{}, {scope} scope: {}", layout.host.name(), path.display()));
    report::line(&setup.programs);
    for (handler, name) in settings.unknown_gates() {
        findings.problem(
            format_args!("{}: this version has no gate {name:?}.", file.place(handler)),
            "Run `hooks-install update`, or remove that name.",
        );
    }
    if let Some(gone) = extras::documents(setup).iter().find(|document| !document.path.exists()) {
        let gone = gone.path.display();
        findings
            .note(format_args!("{gone} is missing, and a gate asks for it. {}", file.reinstall()));
    }
    coverage::check(file, findings);
    let sound = binary::check(file, folder, project, findings);
    probe::run(file, &sound, project, findings)
}

impl Loaded {
    fn place(&self, handler: &settings::Handler) -> String {
        format!("{}, line {}", self.setup.target.settings.display(), handler.line)
    }

    /// The fix for anything that an install would rewrite.
    fn reinstall(&self) -> String {
        format!("Run `{}`.", self.setup.command())
    }
}
