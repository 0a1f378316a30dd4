//! A checked-in setup, as team-mates meet it.

use hook_gates_tests::{Answer, Sandbox, json};

use super::*;

const VENDORED: &str = ".claude/hook-gates";
const TASK_RULE: &str = "[[rules]]\nname = \"x\"\non = \"task-completed\"\ndeny = \"Not yet.\"\n";

fn fire_first(sandbox: &Sandbox, event: &str, payload: &Value) -> Answer {
    fire(sandbox, &handlers(&read_json(sandbox, PROJECT_SETTINGS), event)[0].1, payload)
}

/// Asserts that the start of a session gives `notice`, and that no other entry says or does anything.
#[track_caller]
fn assert_told_once(sandbox: &Sandbox, file: &str, notice: &str) {
    let settings = read_json(sandbox, file);
    for event in settings["hooks"].as_object().unwrap().keys() {
        for (_, handler) in handlers(&settings, event) {
            let answer = fire(sandbox, &handler, &before(sandbox, SPIN));
            if event == "SessionStart" {
                answer.assert_tells_user(notice);
            } else {
                answer.assert_passes();
            }
        }
    }
}

#[test]
fn a_team_mate_without_the_binaries_is_told_once_and_never_blocked() {
    let sandbox = Sandbox::new();
    install(&sandbox, "--scope project --gates all --host claude,codex,gemini,copilot");
    for file in [
        PROJECT_SETTINGS,
        ".codex/hooks.json",
        ".gemini/settings.json",
        ".github/hooks/hook-gates.json",
    ] {
        assert!(!sandbox.read(file).contains(binaries().to_str().unwrap()), "{file}");
        assert_told_once(&sandbox.with_binaries(None), file, "dist/install.sh");
    }
    fire_first(&sandbox, "PreToolUse", &before(&sandbox, SPIN)).assert_blocks("[block-spin-wait]");
}

#[test]
fn whoever_installs_for_a_project_hears_that_the_binaries_are_not_on_path() {
    let sandbox = Sandbox::new();
    let request = "--scope project --gates block-spin-wait";
    assert!(install(&sandbox.with_binaries(None), request).contains("to PATH"));
    assert!(!install(&sandbox, request).contains("to PATH"));
}

#[test]
fn a_session_starts_in_silence_unless_the_project_needs_a_newer_version() {
    let sandbox = Sandbox::new();
    install(&sandbox, "--scope project --gates block-spin-wait");
    let start = sandbox.payload("SessionStart", json!({ "source": "startup" }));
    fire_first(&sandbox, "SessionStart", &start).assert_passes();
    sandbox.write(".gates.toml", "min_version = \"99.0\"\n");
    fire_first(&sandbox, "SessionStart", &start).assert_tells_user("99.0.0 or newer");
}

#[test]
fn an_older_release_does_not_drop_a_newer_ones_gate() {
    let sandbox = Sandbox::new();
    install(&sandbox, "--scope project --gates block-spin-wait");
    let newer = sandbox
        .read(PROJECT_SETTINGS)
        .replace("gate-chain block-spin-wait", "gate-chain block-spin-wait new-gate");
    sandbox.write(PROJECT_SETTINGS, &newer);
    hooks_install(&sandbox, "--yes --scope project --gates rfc-gate").assert_fails("\"new-gate\"");
    assert_eq!(sandbox.read(PROJECT_SETTINGS), newer);
}

#[test]
fn a_refusal_by_exit_code_gets_through_every_guard() {
    for place in ["--scope project", "--vendor"] {
        let sandbox = Sandbox::new();
        sandbox.write(".gates.toml", TASK_RULE);
        install(&sandbox, &format!("{place} --gates workflow-gate"));
        let task = sandbox.payload("TaskCompleted", json!({ "task_subject": "Ship" }));
        let answer = fire_first(&sandbox, "TaskCompleted", &task);
        assert!(answer.code == 2 && answer.stderr.contains("Not yet."), "{answer}");
    }
}

#[test]
fn vendored_binaries_follow_the_choice_of_gates() {
    let sandbox = Sandbox::new();
    let listed = || sandbox.sh(&format!("ls {VENDORED} | xargs"));
    install(&sandbox, "--vendor --gates block-spin-wait");
    install(&sandbox, "--scope project --gates rfc-gate");
    assert_eq!(listed(), "block-spin-wait gate-chain rfc rfc-gate");
    let team_mate = sandbox.with_binaries(None);
    fire_first(&team_mate, "PreToolUse", &before(&sandbox, SPIN))
        .assert_blocks("[block-spin-wait]");

    install(&sandbox, "uninstall --gates rfc-gate");
    assert_eq!(listed(), "block-spin-wait gate-chain");
    install(&sandbox, "uninstall");
    assert!(!sandbox.path(".claude").exists());
}

#[test]
fn no_file_is_overwritten_or_removed_through_a_link_in_the_vendored_folder() {
    let sandbox = Sandbox::new();
    install(&sandbox, "--vendor --gates block-spin-wait");
    sandbox.write("src/gate-chain", "mine");
    sandbox.sh(&format!("rm -r {VENDORED}; ln -s ../src {VENDORED}"));
    hooks_install(&sandbox, "--yes --vendor").assert_fails("symlink");
    install(&sandbox, "uninstall");
    assert_eq!(sandbox.read("src/gate-chain"), "mine");
}

#[test]
fn whoever_vendors_hears_that_git_ignores_the_binaries() {
    let sandbox = Sandbox::new();
    sandbox.write(".gitignore", ".claude/*\n!.claude/settings.json\n");
    let said = install(&sandbox, "--vendor --gates block-spin-wait");
    assert!(said.contains("block-spin-wait is ignored by git"), "{said}");
}

#[test]
fn a_team_mate_on_another_platform_is_told_and_not_blocked() {
    let sandbox = Sandbox::new();
    install(&sandbox, "--vendor --gates block-spin-wait,workflow-gate");
    // A Mach-O header, and text on which a shell fails with the exit code of a block.
    for foreign in [r"\317\372\355\376\014\0\0\1\0\0", "MZ(("] {
        sandbox.sh(&format!("for file in {VENDORED}/*; do printf '{foreign}' > \"$file\"; done"));
        assert_told_once(&sandbox, PROJECT_SETTINGS, "another platform");
    }
}
