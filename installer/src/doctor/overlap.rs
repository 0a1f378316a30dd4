//! Gates that run twice, and scripts that do a gate's job already.

use shared::host::Host;
use shared::text;

use super::{Findings, Loaded};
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
    let has_entries = |host: Option<Host>| {
        let mut files = loaded
            .iter()
            .filter(|file| host.is_none_or(|host| file.setup.target.layout.host == host));
        files.any(|file| !file.setup.programs.is_empty())
    };
    match loaded.iter().any(enables_plugin) {
        true if has_entries(Some(Host::Claude)) => {
            findings.note("Duplicate: the hook-gates plugin is enabled too, and runs every gate.");
        }
        true => {
            findings.note("The hook-gates plugin is enabled. Its entries are not checked here.")
        }
        false if has_entries(None) => {}
        false => findings
            .note("No gate was found in any settings file. Run `hooks-install` to add some."),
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
        if let Some(name) = Programs::all().names().into_iter().find(resembles) {
            findings.note(format_args!(
                "{}: `{}` looks like a predecessor of {name}, or a script around it. It was not \
                 run. If both do one job, keep only one.",
                file.place(handler),
                text::excerpt(handler.command(), 100),
            ));
        }
    }
}
