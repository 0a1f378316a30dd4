//! Gates that run twice, and scripts that do a gate's job already.

use std::path::Path;

use shared::host::Host;
use shared::text;

use super::{Findings, Loaded};
use crate::binaries;
use crate::programs::Programs;
use crate::target::Scope;

pub fn check(loaded: &[Loaded], findings: &mut Findings) {
    for (index, file) in loaded.iter().enumerate() {
        for other in loaded[..index].iter().filter(|other| share_a_host(other, file)) {
            let (ours, theirs) = (&file.setup, &other.setup);
            let both = ours.programs.shared_with(&theirs.programs);
            if !both.is_empty() {
                findings.note(format_args!(
                    "Duplicate: {} and {} both run {both}, so {} may run them twice. That is safe, \
                     but slower.",
                    theirs.target.settings.display(),
                    ours.target.settings.display(),
                    ours.target.layout.host.name(),
                ));
            }
        }
        predecessors(file, findings);
    }
    if loaded.iter().any(enables_plugin) {
        plugin(loaded, findings);
    } else if loaded.iter().all(|file| file.setup.programs.is_empty()) {
        findings.note("No gate was found in any settings file. Run `hooks-install` to add some.");
    }
}

fn plugin(loaded: &[Loaded], findings: &mut Findings) {
    let mut files = loaded.iter().filter(|file| file.setup.target.layout.host == Host::Claude);
    if files.any(|file| !file.setup.programs.is_empty()) {
        findings.note("Duplicate: the hook-gates plugin is enabled too, and runs every gate.");
    }
    let mut needed = Programs::gates().binaries().into_iter();
    if let Some(name) = needed.find(|name| binaries::on_path(name).is_none()) {
        findings.problem(
            format_args!("The hook-gates plugin is enabled, but {name} is not on PATH."),
            "Add the folder of the binaries to PATH.",
        );
    }
}

/// Copilot also runs what a project has for Claude Code.
fn share_a_host(earlier: &Loaded, later: &Loaded) -> bool {
    let (earlier, later) = (&earlier.setup.target, &later.setup.target);
    let is_borrowed = (earlier.layout.host, later.layout.host) == (Host::Claude, Host::Copilot);
    earlier.layout == later.layout || is_borrowed && earlier.scope != Scope::User
}

fn enables_plugin(file: &Loaded) -> bool {
    let mut plugins = file.settings.content["enabledPlugins"].as_object().into_iter().flatten();
    plugins.any(|(name, enabled)| name.starts_with("hook-gates@") && enabled == true)
}

fn predecessors(file: &Loaded, findings: &mut Findings) {
    for handler in file.settings.handlers.iter().filter(|handler| handler.call.is_none()) {
        let spelled = format!("{} {}", handler.command(), handler.content["args"])
            .to_lowercase()
            .replace('_', "-");
        let resembles = |name: &&str| {
            let stem = name.trim_start_matches("block-").trim_start_matches("require-");
            spelled.contains(stem)
        };
        let Some(name) = Programs::all().names().into_iter().find(resembles) else { continue };
        let (place, command) = (file.place(handler), handler.command());
        if !handler.has_args() && command.contains(' ') && Path::new(command).is_file() {
            findings.problem(
                format_args!(
                    "{place}: {command} has no quotes, so the shell splits it at a space."
                ),
                "Put the path in quotes.",
            );
        } else {
            findings.note(format_args!(
                "{place}: `{}` looks like a predecessor of {name}, or a script around it. It was \
                 not run. If both do one job, keep only one.",
                text::excerpt(command, 100),
            ));
        }
    }
}
