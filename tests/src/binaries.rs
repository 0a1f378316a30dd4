//! Finds the binaries under test.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::OnceLock;

use serde_json::Value;

static FOLDER: OnceLock<PathBuf> = OnceLock::new();

/// The folder named by `HOOK_GATES_BIN_DIR`, or else a debug build made on first use.
pub fn binaries() -> &'static Path {
    FOLDER.get_or_init(|| match std::env::var_os("HOOK_GATES_BIN_DIR") {
        // Cargo starts tests in tests/, but people name the folder from the root.
        Some(folder) => crate::workspace().join(folder),
        None => build(),
    })
}

/// Chooses the folder, before anything has asked for it.
pub fn use_binaries(folder: PathBuf) {
    FOLDER.set(folder).expect("no folder is in use yet");
}

/// The path of one of our binaries.
pub fn binary(name: &str) -> PathBuf {
    binaries().join(format!("{name}{}", std::env::consts::EXE_SUFFIX))
}

/// Cargo builds only a package's own binaries for its tests, and ours belong to other packages.
fn build() -> PathBuf {
    let mut cargo = Command::new(env!("CARGO"));
    // Build scripts that watch the variables Cargo sets for a test would run again.
    for (name, _) in std::env::vars_os() {
        let text = name.to_string_lossy();
        if text.starts_with("CARGO_PKG_") || text.starts_with("CARGO_MANIFEST_") {
            cargo.env_remove(&name);
        }
    }
    let output = cargo
        .args(["build", "--quiet", "--workspace", "--bins"])
        .arg("--message-format=json-render-diagnostics")
        .current_dir(crate::workspace())
        .stderr(Stdio::inherit())
        .output()
        .expect("cargo starts");
    assert!(output.status.success(), "the binaries do not build");
    serde_json::Deserializer::from_slice(&output.stdout)
        .into_iter::<Value>()
        .flatten()
        .find_map(|message| Some(Path::new(message["executable"].as_str()?).parent()?.to_owned()))
        .expect("the workspace has binaries")
}
