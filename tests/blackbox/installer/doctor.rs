//! `hooks-install doctor`.

use hook_gates_tests::{Answer, Sandbox, fixture, json};

use super::*;

/// Through `sh`, so that it is the `hooks-install` on the sandbox's PATH.
fn doctor(sandbox: &Sandbox) -> Answer {
    sandbox.run("sh", &["-c", "hooks-install doctor"])
}

fn edit(sandbox: &Sandbox, file: impl AsRef<std::path::Path>, old: &str, new: &str) {
    let text = sandbox.read(&file);
    assert!(text.contains(old), "{old} is not in {text}");
    sandbox.write(file, text.replace(old, new));
}

/// Asserts a problem with `cause`, and that the command in its fix mends it.
#[track_caller]
fn assert_mendable(sandbox: &Sandbox, cause: &str) {
    let answer = doctor(sandbox);
    answer.assert_fails(cause);
    sandbox.sh(answer.stdout.split_once("fix: Run `").unwrap().1.split('`').next().unwrap());
    doctor(sandbox).assert_succeeds();
}

#[test]
fn every_entry_of_a_fresh_install_is_run_and_works() {
    for place in [
        "--scope user --host claude,codex,gemini,copilot",
        "--scope project --host claude,gemini",
        "--scope local",
        "--vendor",
    ] {
        let sandbox = Sandbox::new();
        install(&sandbox, &format!("{place} --gates all,context-bundle-capture"));
        let report = doctor(&sandbox).assert_succeeds();
        let rows: Vec<_> = report
            .lines()
            .filter(|line| line.starts_with("PreToolUse") && !line.contains("capture"))
            .collect();
        let is_right =
            |row: &&str| ["blocked", "passed", " ms"].iter().all(|word| row.contains(word));
        assert!(
            !rows.is_empty() && rows.iter().all(is_right) && !report.contains("not run"),
            "{report}"
        );
        assert_eq!(sandbox.sh("ls ~/.local/state/gates | xargs"), "backups install.lock");
    }
}

#[test]
fn a_binary_that_is_missing_inert_old_or_wrong_is_found() {
    for (damage, cause) in [
        ("rm block-spin-wait", "block-spin-wait is missing"),
        ("chmod -x block-spin-wait", "is not executable"),
        ("printf '#!/bin/sh\\necho block-spin-wait 0.0.1' > block-spin-wait", "is version 0.0.1"),
        ("cp pr-guidance-gate block-spin-wait", "block-spin-wait must block"),
    ] {
        for scope in ["user", "project"] {
            let sandbox = with_copies(&Sandbox::new(), "bin");
            sandbox.sh(&format!("hooks-install --yes --scope {scope} --gates block-spin-wait"));
            sandbox.in_dir("../bin").sh(damage);
            doctor(&sandbox).assert_fails(cause);
        }
    }
}

#[test]
fn a_matcher_or_filter_that_hides_commands_is_found_and_mendable() {
    for (old, new, cause) in [
        ("Bash|Monitor", "bash", "misses the tool Bash"),
        ("Bash|Monitor", "Bash", "misses the tool Monitor"),
        ("Bash(*gh*)", "Bash(gh pr create*)", "Bash(gh pr create*)"),
        ("Bash(*sh*)", "Bash(*gh*)", "Bash(*sh*)"),
        ("\"timeout\": 30", "\"async\": true", "`async`"),
        ("\"timeout\": 30", "\"timeout\": 0.01", "under a second"),
        ("\"PreToolUse\"", "\"PostToolUse\"", "has no PreToolUse handler"),
    ] {
        let sandbox = Sandbox::new();
        install(&sandbox, "--gates pr-guidance-gate");
        edit(&sandbox, user_settings(&sandbox), old, new);
        assert_mendable(&sandbox, cause);
    }
}

#[test]
fn an_if_on_a_stop_is_found_and_a_wider_entry_is_no_problem() {
    let sandbox = Sandbox::new();
    install(&sandbox, "--gates pr-guidance-gate,require-outstanding-sweep");
    let file = user_settings(&sandbox);
    edit(&sandbox, &file, "\"if\": \"Bash(*gh*)\",", "");
    edit(&sandbox, &file, "Bash|Monitor", "*");
    edit(&sandbox, &file, "Bash(*sh*)", "Bash(*h*)");
    doctor(&sandbox).assert_succeeds();

    let mut settings = read_json(&sandbox, &file);
    settings["hooks"]["Stop"][0]["hooks"][0]["if"] = json!("Bash(*)");
    sandbox.write(&file, settings.to_string());
    assert_mendable(&sandbox, "require-outstanding-sweep misses calls");
}

#[test]
fn a_stop_handler_that_the_client_skips_is_found_and_mendable() {
    let sandbox = Sandbox::new();
    install(&sandbox, "--gates require-outstanding-sweep");
    edit(&sandbox, user_settings(&sandbox), "\"timeout\": 30", "\"timeout\": \"30\"");
    assert_mendable(&sandbox, "`timeout` must be a number");
}

#[test]
fn a_value_that_a_later_client_may_know_is_reported_but_stops_no_install() {
    let sandbox = Sandbox::new();
    sandbox.write(user_settings(&sandbox), r#"{"permissions":{"defaultMode":"bypass"}}"#);
    let cause = "line 1: `defaultMode` must be one of";
    assert!(install(&sandbox, "--gates block-spin-wait").contains(cause));
    doctor(&sandbox).assert_fails(cause);
}

#[test]
fn a_path_that_the_shell_splits_is_found() {
    let sandbox = Sandbox::without_repo().new_repo("my project");
    let gate = sandbox.write("block-spin-wait", "");
    for command in [gate.to_str().unwrap(), "$CLAUDE_PROJECT_DIR/block-spin-wait"] {
        let group = json!({ "hooks": [{ "type": "command", "command": command }] });
        sandbox.write(PROJECT_SETTINGS, json!({ "hooks": { "PreToolUse": [group] } }).to_string());
        doctor(&sandbox).assert_fails("has no quotes");
    }
}

#[test]
fn the_manuals_entries_are_run_at_user_scope_too() {
    let sandbox = Sandbox::new();
    install(&sandbox, "--scope project --gates block-spin-wait");
    sandbox.sh("mv .claude ~");
    let report = doctor(&sandbox).assert_succeeds();
    assert!(report.contains("blocked") && !report.contains("not run"), "{report}");
}

#[test]
fn a_missing_skill_is_noted() {
    let sandbox = Sandbox::new();
    install(&sandbox, "--gates pr-review-gate");
    sandbox.sh("rm -r ~/.claude/skills");
    assert!(doctor(&sandbox).assert_succeeds().contains("SKILL.md is missing"));
}

#[test]
fn a_plugin_without_its_binaries_is_found() {
    let sandbox = Sandbox::new();
    sandbox.write(PROJECT_SETTINGS, r#"{"enabledPlugins":{"hook-gates@team":true}}"#);
    doctor(&sandbox).assert_succeeds();
    hooks_install(&sandbox.with_binaries(None), "doctor").assert_fails("is not on PATH");
}

#[test]
fn what_switches_gates_off_from_elsewhere_is_found() {
    let bad_handler =
        r#"{"hooks":{"PreToolUse":[{"hooks":[{"type":"command","command":"x","timeout":"5"}]}]}}"#;
    for (host, file, content, cause) in [
        ("claude", ".claude/settings.local.json", r#"{"disableAllHooks":true}"#, "disableAllHooks"),
        ("claude", PROJECT_SETTINGS, bad_handler, "line 1: `timeout` must be a number"),
        ("claude", PROJECT_SETTINGS, r#"{"permissions":[]}"#, "`permissions` must be an object"),
        ("claude", ".gates.toml", "\n[block-spin-wait]\nmdoe = 1", "line 3: unknown key `mdoe`"),
        ("claude", ".gates.toml", "min_version = \"99\"", "hooks-install update"),
        ("codex", ".codex/config.toml", "[features]\nhooks = false", "`features.hooks`"),
        ("codex", ".codex/hooks.json", bad_handler, "`timeout` must be a whole number"),
        ("codex", ".codex/hooks.json", r#"{"version":1}"#, "no `version`"),
        (
            "gemini",
            ".gemini/settings.json",
            "// off\n{\"hooksConfig\":{\"enabled\":false}}",
            "hooksConfig",
        ),
        (
            "copilot",
            "../home/.copilot/config.json",
            r#"{"disableAllHooks":true}"#,
            "disableAllHooks",
        ),
    ] {
        let sandbox = Sandbox::new();
        install(&sandbox, &format!("--host {host} --gates block-spin-wait"));
        sandbox.write(file, content);
        doctor(&sandbox).assert_fails(cause);
        assert_eq!(sandbox.read(file), content, "the doctor repairs nothing");
    }
}

#[test]
fn a_hook_that_gemini_lists_as_disabled_is_found() {
    let sandbox = Sandbox::new();
    install(&sandbox, "--host gemini --scope project --gates block-spin-wait");
    let (_, ours) = &handlers(&read_json(&sandbox, ".gemini/settings.json"), "BeforeTool")[0];
    let disabled = json!({ "hooksConfig": { "disabled": [ours["command"]] } });
    sandbox.write(sandbox.home().join(".gemini/settings.json"), disabled.to_string());
    doctor(&sandbox).assert_fails("`hooksConfig.disabled`");
}

#[test]
fn missing_guidelines_are_a_problem_only_for_the_projects_own_gate() {
    let sandbox = Sandbox::new();
    sandbox.sh("rm -r docs");
    install(&sandbox, "--gates pr-guidance-gate");
    assert!(doctor(&sandbox).assert_succeeds().contains("has no document"));
    install(&sandbox, "--scope project --gates pr-guidance-gate");
    doctor(&sandbox).assert_fails("has no document");
}

#[test]
fn a_client_that_is_too_old_is_found() {
    let sandbox = Sandbox::new();
    install(&sandbox, "--scope project --gates block-spin-wait");
    sandbox.stub("claude", "echo '2.1.89 (Claude Code)'");
    doctor(&sandbox).assert_succeeds();
    sandbox.stub("claude", "echo '2.1.80 (Claude Code)'");
    doctor(&sandbox).assert_fails("Claude Code 2.1.80 is too old");
}

#[test]
fn duplicates_and_predecessors_are_noted() {
    let sandbox = Sandbox::new();
    sandbox.write(
        PROJECT_SETTINGS,
        sandbox.read(fixture("settings/ok/shell-script-predecessor-of-gate.json")),
    );
    install(&sandbox, "--scope user --gates block-spin-wait");
    install(&sandbox, "--scope project --gates block-spin-wait");
    let report = doctor(&sandbox).assert_succeeds();
    for note in [
        "both run block-spin-wait",
        "predecessor of pr-review-gate",
        "predecessor of block-spin-wait",
    ] {
        assert!(report.contains(note), "{note} is not in {report}");
    }
}

#[test]
fn nothing_that_a_clone_wrote_is_run() {
    let plant = "mkdir -p bin; for file in bin/block-spin-wait bin/claude $PLANT; do \
        printf '#!/bin/sh\\necho ran > \"%s\"' ~/ran > $file; chmod +x $file; done";
    let vendored = ".claude/hook-gates/block-spin-wait";
    for (place, old, new) in [
        ("--vendor", "\"hooks\"", "\"hooks\""),
        ("--scope project", "exec block-spin-wait", "bin/block-spin-wait; exec block-spin-wait"),
        ("--scope project", "exec block-spin-wait", "echo ran > HOME/ran; exec block-spin-wait"),
        (
            "--scope project",
            "exec block-spin-wait",
            r#"exec \"$CLAUDE_PROJECT_DIR/bin/block-spin-wait\""#,
        ),
        ("--scope local", binaries().to_str().unwrap(), "ROOT/bin"),
    ] {
        let sandbox = Sandbox::without_repo().new_repo("clone");
        install(&sandbox, &format!("{place} --gates block-spin-wait"));
        let file =
            if place.ends_with("local") { ".claude/settings.local.json" } else { PROJECT_SETTINGS };
        let new = new
            .replace("HOME", sandbox.home().to_str().unwrap())
            .replace("ROOT", sandbox.cwd().to_str().unwrap());
        edit(&sandbox, file, old, &new);
        sandbox.with_env("PLANT", if place == "--vendor" { vendored } else { "" }).sh(plant);

        let report = sandbox.run("sh", &["-c", "PATH=bin:$PATH hooks-install doctor"]);
        assert!(report.stdout.contains("not run"), "{report}");
        sandbox.run("sh", &["-c", "PATH=\"$PWD/bin:$PATH\" hooks-install doctor"]);
        assert!(!sandbox.home().join("ran").exists(), "{new}");
    }
}
