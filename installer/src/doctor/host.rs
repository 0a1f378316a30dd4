//! What keeps a host from running entries that are sound in themselves.

use std::path::PathBuf;

use serde_json::Value;
use shared::WorkTree;
use shared::host::Host;

use super::{Findings, Loaded};
use crate::layout::Layout;
use crate::{advice, client, switches};

pub fn check(layout: &Layout, loaded: &[Loaded], project: &WorkTree, findings: &mut Findings) {
    for switch in switches::off(layout, project) {
        findings.problem(&switch, format_args!("Remove `{}`.", switch.key));
    }
    let configs = switches::configuration(layout, project);
    for file in loaded.iter().filter(|file| file.setup.target.layout == layout) {
        if let Some(cause) = advice::unknown_value(&file.setup, &file.settings) {
            findings
                .problem(cause, "Correct the value, unless your client starts without a warning.");
        }
        match layout.host {
            Host::Claude => check_version(file, findings),
            Host::Gemini => check_disabled(file, &configs, findings),
            Host::Codex if !is_approved(file, &configs) => findings.note(format_args!(
                "Codex skips hooks in {} until you approve them in /hooks.",
                file.setup.target.settings.display()
            )),
            _ => {}
        }
    }
}

/// Gemini lists the hooks that are switched off one by one, by their command.
fn check_disabled(file: &Loaded, configs: &[(PathBuf, Value)], findings: &mut Findings) {
    for (path, config) in configs {
        let disabled = config["hooksConfig"]["disabled"].as_array();
        let is_disabled = |command| disabled.is_some_and(|all| all.contains(command));
        for (handler, _) in
            file.settings.ours().filter(|(one, _)| is_disabled(&one.content["command"]))
        {
            findings.problem(
                format_args!("{}: this hook is switched off.", file.place(handler)),
                format_args!("Remove it from `hooksConfig.disabled` in {}.", path.display()),
            );
        }
    }
}

fn check_version(file: &Loaded, findings: &mut Findings) {
    let (layout, entries) = (file.setup.target.layout, file.setup.entries());
    let has_args = file.settings.ours().any(|(handler, _)| handler.has_args());
    let needs = client::requirements(&entries, has_args);
    let unmet = needs
        .into_iter()
        .find_map(|(since, what)| Some((client::older_than(layout, since)?, since, what)));
    if let Some((found, since, what)) = unmet {
        findings.problem(
            format_args!(
                "Claude Code {found} is too old: our entries rely on {what}, which came in {since}."
            ),
            format_args!("Run `claude update`, then `{}`.", file.setup.command()),
        );
    }
}

/// Whether Codex has an approval on record for the position of each of our handlers.
fn is_approved(file: &Loaded, configs: &[(PathBuf, Value)]) -> bool {
    file.settings.ours().all(|(handler, _)| {
        let mut event = String::new();
        for letter in handler.event.chars() {
            event.extend((letter.is_uppercase() && !event.is_empty()).then_some('_'));
            event.push(letter.to_ascii_lowercase());
        }
        let (group, index) = handler.position;
        let key = format!("{}:{event}:{group}:{index}", file.setup.target.settings.display());
        configs.iter().any(|(_, config)| config["hooks"]["state"][&key]["trusted_hash"].is_string())
    })
}
