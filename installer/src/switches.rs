//! The settings that silence every hook of a host, wherever they are.

use std::fmt;
use std::path::{Path, PathBuf};

use serde_json::Value;
use shared::host::Host;
use shared::{WorkTree, files};

use crate::layout::Layout;
use crate::settings::MAX_SETTINGS;
use crate::target::{Scope, Target};

const MANAGED_SETTINGS: &str = if cfg!(target_os = "macos") {
    "/Library/Application Support/ClaudeCode/managed-settings.json"
} else if cfg!(windows) {
    "C:/Program Files/ClaudeCode/managed-settings.json"
} else {
    "/etc/claude-code/managed-settings.json"
};
/// Counts only in the managed settings.
const MANAGED_ONLY: &str = "allowManagedHooksOnly";

/// A host, a key, and the value that means off.
const SWITCHES: [(Host, &str, bool); 5] = [
    (Host::Claude, "disableAllHooks", true),
    (Host::Claude, MANAGED_ONLY, true),
    (Host::Codex, "features.hooks", false),
    (Host::Gemini, "hooksConfig.enabled", false),
    (Host::Copilot, "disableAllHooks", true),
];

pub struct SwitchedOff {
    file: PathBuf,
    pub key: &'static str,
    value: bool,
}

impl fmt::Display for SwitchedOff {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { file, key, value } = self;
        write!(f, "{} sets `{key}` to {value}, which switches hooks off.", file.display())
    }
}

pub fn off(layout: &Layout, project: &WorkTree) -> Vec<SwitchedOff> {
    let mut found = Vec::new();
    for (file, content) in configuration(layout, project) {
        for (host, key, value) in SWITCHES {
            let applies = key != MANAGED_ONLY || file == Path::new(MANAGED_SETTINGS);
            let set = key.split('.').fold(&content, |table, name| &table[name]);
            if host == layout.host && applies && *set == value {
                found.push(SwitchedOff { file: file.clone(), key, value });
            }
        }
    }
    found
}

/// Each readable file that configures the host in `project`.
pub fn configuration(layout: &Layout, project: &WorkTree) -> Vec<(PathBuf, Value)> {
    let targets = Target::all(project).filter(|target| target.layout == layout);
    let paths = targets.flat_map(|target| {
        let others = other_files(&target).iter().map(move |name| target.folder.join(name));
        others.chain([target.settings])
    });
    paths.filter_map(|path| read(&path).map(|content| (path, content))).collect()
}

/// Besides the file that holds the hooks.
fn other_files(target: &Target) -> &'static [&'static str] {
    match (target.layout.host, target.scope) {
        (Host::Claude, Scope::User) => &[MANAGED_SETTINGS],
        (Host::Codex, _) => &["config.toml"],
        (Host::Copilot, Scope::User) => &["config.json", "settings.json"],
        (Host::Copilot, _) => &["copilot/settings.json", "copilot/settings.local.json"],
        _ => &[],
    }
}

fn read(path: &Path) -> Option<Value> {
    let text = files::read_text(path, MAX_SETTINGS).ok()??;
    if path.ends_with("config.toml") {
        toml::from_str(&text).ok()
    } else {
        jsonc_parser::parse_to_serde_value(&text, &Default::default()).ok()
    }
}
