//! The configuration and documents that the gates read.

use hook_gates::pr_guidance;
use shared::WorkTree;
use shared::config::{self, Mode, Version};

use super::{Findings, Loaded};
use crate::advice;
use crate::target::Scope;

pub fn check(project: &WorkTree, loaded: &[Loaded], findings: &mut Findings) {
    let config::Loaded { config, fault } = config::load(project);
    if let Some(fault) = fault {
        findings.problem(
            fault,
            "Mend that file. Until then it is left out, and some gates block all that they watch.",
        );
    } else if let Some(too_old) = config.min_version.and_then(Version::unmet) {
        findings
            .problem(format_args!("Out of date: {too_old}."), "Update, or lower `min_version`.");
    }
    for name in loaded.iter().flat_map(|file| file.setup.programs.names()) {
        if config.mode(name) == Mode::Off {
            findings.note(format_args!("{name} is installed, but its `mode` is \"off\" here."));
        }
    }

    let gate = pr_guidance::GATE.about.name;
    let scopes = loaded.iter().filter(|file| file.setup.programs.has(gate));
    let scopes: Vec<_> = scopes.map(|file| file.setup.target.scope).collect();
    let is_on = !scopes.is_empty() && config.mode(gate) != Mode::Off;
    if let Some(name) = advice::missing_guidelines(project).filter(|_| is_on) {
        let cause =
            format!("{gate} has no document: {name} is missing from {}.", project.root.display());
        // A gate for every project is bound to meet some that have no guidelines.
        if config.pr_guidance.doc.is_none() && scopes.iter().all(|scope| *scope == Scope::User) {
            findings.note(format_args!("{cause} It passes everything here."));
        } else {
            findings.problem(
                cause,
                "Write it. `hooks-install --starter` writes a first docs/pull-requests.md.",
            );
        }
    }
}
