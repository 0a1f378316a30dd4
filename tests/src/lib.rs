//! What the black-box tests, the real-client tests and the benchmark stand on.

#![expect(
    clippy::expect_used,
    clippy::panic,
    reason = "a test helper fails the test that called it"
)]

mod answer;
mod binaries;
#[cfg(target_os = "linux")]
mod client;
mod payload;
mod release_server;
mod releases;
mod sandbox;

use std::path::{Path, PathBuf};

pub use answer::Answer;
pub use binaries::{binaries, binary, use_binaries};
#[cfg(target_os = "linux")]
pub use client::{Agent, Client, Host, Seen};
pub use release_server::{ReleaseServer, Reply};
pub use releases::release_name;
pub use sandbox::{Sandbox, powershell, system_program};
pub use serde_json::{Value, json};

/// The root of this repository.
pub fn workspace() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("tests/ lies in the workspace")
}

/// A file or folder under `tests/fixtures`, such as `payloads/claude-code/Stop.json`.
#[track_caller]
pub fn fixture(path: &str) -> PathBuf {
    let file = workspace().join("tests/fixtures").join(path);
    assert!(file.exists(), "no fixture {path}");
    file
}
