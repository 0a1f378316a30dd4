//! `hooks-install`.

mod doctor;
mod entries;
mod extras;
mod files;
mod teams;
#[cfg(target_os = "linux")]
mod wizard;

use std::path::PathBuf;

use hook_gates_tests::{Answer, Sandbox, Value, binaries};

const PROJECT_SETTINGS: &str = ".claude/settings.json";
const SPIN: &str = "while true; do sleep 1; done";

#[track_caller]
fn hooks_install(sandbox: &Sandbox, arguments: &str) -> Answer {
    sandbox.run("hooks-install", &arguments.split_whitespace().collect::<Vec<_>>())
}

/// Runs it with `--yes`, and returns what it printed.
#[track_caller]
fn install(sandbox: &Sandbox, arguments: &str) -> String {
    hooks_install(sandbox, &format!("{arguments} --yes")).assert_succeeds()
}

fn user_settings(sandbox: &Sandbox) -> PathBuf {
    sandbox.home().join(PROJECT_SETTINGS)
}

#[track_caller]
fn read_json(sandbox: &Sandbox, path: impl AsRef<std::path::Path>) -> Value {
    serde_json::from_str(sandbox.read(path).trim_start_matches('\u{feff}')).unwrap()
}

/// The matcher and the handler of each entry under `event`.
fn handlers(settings: &Value, event: &str) -> Vec<(String, Value)> {
    let groups = settings["hooks"][event].as_array().into_iter().flatten();
    let all = groups.flat_map(|group| {
        let matcher = group["matcher"].as_str().unwrap_or_default();
        group["hooks"].as_array().unwrap().iter().map(|one| (matcher.to_owned(), one.clone()))
    });
    all.collect()
}

/// Copies the binaries into `folder`, and returns a view whose PATH has only those. Start them
/// through `sh` to get the copies.
fn with_copies(sandbox: &Sandbox, folder: &str) -> Sandbox {
    let copies = sandbox.in_dir(sandbox.root().join(folder)).with_env("FROM", binaries());
    copies.sh("for name in hooks-install gate-chain block-spin-wait pr-guidance-gate; do \
               cp \"$FROM/$name\" .; done");
    sandbox.with_binaries(Some(copies.cwd()))
}

/// Starts a handler in shell form, as a host does.
fn fire(sandbox: &Sandbox, handler: &Value, payload: &Value) -> Answer {
    let host = sandbox.with_env("CLAUDE_PROJECT_DIR", sandbox.cwd());
    host.run_with_input("sh", &["-c", handler["command"].as_str().unwrap()], payload.to_string())
}

fn before(sandbox: &Sandbox, command: &str) -> Value {
    let call = serde_json::json!({ "tool_name": "Bash", "tool_input": { "command": command } });
    sandbox.payload("PreToolUse", call)
}
