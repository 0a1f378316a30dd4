//! The wizard, in a terminal that util-linux's `script` provides.

use hook_gates_tests::{Sandbox, json};

use super::*;

const ENTER: &str = "\r";
const DOWN: &str = "j";

/// Types the keys ahead, and returns all that the terminal showed.
fn wizard(sandbox: &Sandbox, keys: &[&str]) -> String {
    let args = ["60", "script", "-qec", "hooks-install", "/dev/null"];
    sandbox
        .with_env("NO_COLOR", "1")
        .with_env("TERM", "xterm")
        .run_with_input("timeout", &args, keys.concat())
        .assert_succeeds()
}

#[test]
fn it_replays_shows_the_difference_installs_and_ends_with_the_doctor() {
    let sandbox = Sandbox::new();
    sandbox.sh("git rm -qr docs");
    let call =
        json!({ "type": "tool_use", "id": "1", "name": "Bash", "input": { "command": SPIN } });
    let record = json!({
        "type": "assistant",
        "cwd": sandbox.cwd(),
        "timestamp": sandbox.sh("date -u +%FT%TZ"),
        "message": { "content": [call] },
    });
    let folder = sandbox.cwd().to_str().unwrap().replace(|c: char| !c.is_alphanumeric(), "-");
    sandbox.write(
        sandbox.home().join(format!(".claude/projects/{folder}/1.jsonl")),
        format!("{record}\n"),
    );

    let shown = wizard(&sandbox, &[DOWN, ENTER, ENTER, ENTER, ENTER, ENTER]);
    let mut rest = shown.as_str();
    for step in
        ["block-spin-wait  1", "Which gates?", "starter", "+  \"hooks\"", "No problems found"]
    {
        rest = rest.split_once(step).unwrap_or_else(|| panic!("no {step} in {shown}")).1;
    }
    assert!(sandbox.read(PROJECT_SETTINGS).contains("pr-guidance-gate"));
    assert!(sandbox.path("docs/pull-requests.md").exists());
}

#[test]
fn unticking_removes_a_gate_but_only_after_a_yes() {
    let sandbox = Sandbox::new();
    install(&sandbox, "--gates block-spin-wait,block-unscoped-tests");
    for (answer, stays) in [("n", true), ("y", false)] {
        wizard(&sandbox, &[ENTER, "n", ENTER, " ", ENTER, answer, ENTER]);
        let settings = sandbox.read(user_settings(&sandbox));
        assert_eq!(settings.contains("block-spin-wait"), stays);
        assert!(settings.contains("block-unscoped-tests"));
    }
}
