//! Where the user's own configuration and state live.

use std::env;
use std::path::PathBuf;

pub fn home() -> Option<PathBuf> {
    // Not `env::home_dir`: its lookup of the user loads shared libraries, which a static binary
    // cannot do safely.
    absolute("HOME").or_else(|| absolute("USERPROFILE"))
}

pub fn config_file() -> Option<PathBuf> {
    Some(base("XDG_CONFIG_HOME", ".config")?.join("gates/config.toml"))
}

pub fn state() -> Option<PathBuf> {
    Some(base("XDG_STATE_HOME", ".local/state")?.join("gates"))
}

/// The folder that `variable` names, or else one in the home folder.
pub fn base(variable: &str, in_home: &str) -> Option<PathBuf> {
    absolute(variable).or_else(|| Some(home()?.join(in_home)))
}

fn absolute(variable: &str) -> Option<PathBuf> {
    env::var_os(variable).map(PathBuf::from).filter(|path| path.is_absolute())
}
