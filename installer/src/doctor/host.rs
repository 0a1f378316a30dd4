//! What switches a host's hooks off, or keeps it from running ours.

use std::path::{Path, PathBuf};

use serde_json::Value;
use shared::files;
use shared::host::Host;

use super::{Findings, Loaded};
use crate::client;
use crate::layout::Layout;
use crate::target::Scope;

const MAX_FILE: u64 = 16 << 20;

/// A host, a JSON pointer into its settings, and the value there that silences every hook.
const OFF_SWITCHES: [(Host, &str, bool); 5] = [
    (Host::Claude, "/disableAllHooks", true),
    (Host::Claude, "/allowManagedHooksOnly", true),
    (Host::Codex, "/features/hooks", false),
    (Host::Gemini, "/hooksConfig/enabled", false),
    (Host::Copilot, "/disableAllHooks", true),
];

const MANAGED_SETTINGS: &str = if cfg!(target_os = "macos") {
    "/Library/Application Support/ClaudeCode/managed-settings.json"
} else if cfg!(windows) {
    "C:/Program Files/ClaudeCode/managed-settings.json"
} else {
    "/etc/claude-code/managed-settings.json"
};

pub fn check(layout: &Layout, files: &[&Loaded], findings: &mut Findings) {
    let own = files
        .iter()
        .map(|file| (file.setup.target.settings.clone(), file.settings.content.clone()));
    let others = files
        .iter()
        .flat_map(|file| other_files(file))
        .filter_map(|path| Some((path.clone(), read(&path)?)));
    let all: Vec<_> = own.chain(others).collect();
    for (path, content) in &all {
        for (_, key, off) in OFF_SWITCHES.iter().filter(|row| row.0 == layout.host) {
            let applies = *key != "/allowManagedHooksOnly" || path == Path::new(MANAGED_SETTINGS);
            if applies && content.pointer(key) == Some(&Value::Bool(*off)) {
                let key = key[1..].replace('/', ".");
                findings.problem(
                    format_args!(
                        "{} sets `{key}` to {off}, which switches hooks off.",
                        path.display()
                    ),
                    format_args!("Remove `{key}`."),
                );
            }
        }
    }
    for file in files {
        check_version(file, findings);
        if layout.host == Host::Codex && !is_approved(file, &all) {
            let path = file.setup.target.settings.display();
            findings.note(format_args!(
                "Codex skips hooks in {path} until you approve them in /hooks."
            ));
        }
    }
}

/// Where else a host's switches may be.
fn other_files(file: &Loaded) -> Vec<PathBuf> {
    let target = &file.setup.target;
    let names: &[&str] = match (target.layout.host, target.scope) {
        (Host::Claude, Scope::User) => &[MANAGED_SETTINGS],
        (Host::Codex, _) => &["config.toml"],
        (Host::Copilot, Scope::User) => &["config.json", "settings.json"],
        (Host::Copilot, _) => &["copilot/settings.json", "copilot/settings.local.json"],
        _ => &[],
    };
    names.iter().map(|name| target.folder.join(name)).collect()
}

fn read(path: &Path) -> Option<Value> {
    let text = files::read_text(path, MAX_FILE).ok()??;
    if path.ends_with("config.toml") {
        toml::from_str(&text).ok()
    } else {
        jsonc_parser::parse_to_serde_value(&text, &Default::default()).ok()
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
