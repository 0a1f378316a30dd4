//! What is written, and where.

use hook_gates_tests::{Sandbox, Value, binaries};

use super::*;

/// Each handler of `event` as "matcher, if: command", without the binaries' folder.
fn outline(settings: &Value, event: &str) -> Vec<String> {
    let line = |(matcher, handler): (String, Value)| {
        let [filter, command] = ["if", "command"].map(|key| handler[key].as_str().unwrap_or("-"));
        format!("{matcher}, {filter}: {command}").replace(&format!("{}/", binaries().display()), "")
    };
    handlers(settings, event).into_iter().map(line).collect()
}

#[test]
fn claude_starts_a_gate_only_for_calls_that_it_could_block() {
    let sandbox = Sandbox::new();
    install(&sandbox, "--gates block-spin-wait,block-unscoped-tests,pr-guidance-gate");
    let settings = read_json(&sandbox, user_settings(&sandbox));
    assert_eq!(
        outline(&settings, "PreToolUse"),
        [
            "Bash|Monitor, Bash(*sleep*): block-spin-wait",
            "Bash|Monitor, -: block-unscoped-tests",
            "Bash|Monitor, Bash(*gh*): pr-guidance-gate",
            "Bash|Monitor, Bash(*sh*): gate-chain block-spin-wait pr-guidance-gate",
            "PowerShell, -: gate-chain block-spin-wait block-unscoped-tests pr-guidance-gate",
            ".*(create|update|merge)_pull_request.*, -: gate-chain pr-guidance-gate",
        ]
    );
    assert_eq!(outline(&settings, "PostToolUse"), [""; 0]);
}

#[test]
fn no_entry_depends_on_args_or_has_an_if_that_never_fires() {
    let sandbox = Sandbox::new();
    install(&sandbox, "--gates all,context-bundle-capture");
    let settings = read_json(&sandbox, user_settings(&sandbox));
    for event in settings["hooks"].as_object().unwrap().keys() {
        for (matcher, handler) in handlers(&settings, event) {
            assert!(handler["if"].is_null() || matcher == "Bash|Monitor", "{handler}");
            assert!(handler["args"].as_array().is_none_or(Vec::is_empty), "{handler}");
            let command = handler["command"].as_str().unwrap();
            assert!(!command.contains("gate-chain") || !command.contains("capture"), "{handler}");
        }
    }
}

#[test]
fn other_hosts_get_one_chain_for_each_event() {
    for (host, file, event, tool, timeout) in [
        ("codex", ".codex/hooks.json", "PreToolUse", "Bash", 30),
        ("gemini", ".gemini/settings.json", "BeforeTool", "run_shell_command", 30_000),
        ("copilot", ".copilot/hooks/hook-gates.json", "PreToolUse", "Bash", 30),
    ] {
        let sandbox = Sandbox::new();
        install(&sandbox, &format!("--host {host} --gates block-spin-wait,pr-guidance-gate"));
        let settings = read_json(&sandbox, sandbox.home().join(file));
        let chain = "gate-chain block-spin-wait pr-guidance-gate || true";
        let matcher = format!("{tool}|.*(create|update|merge)_pull_request.*");
        assert_eq!(outline(&settings, event), [format!("{matcher}, -: {chain}")]);
        assert_eq!(handlers(&settings, event)[0].1["timeout"], timeout);
    }
}

#[test]
fn without_names_a_first_install_takes_the_suggested_gates_and_a_later_one_adds_none() {
    let sandbox = Sandbox::new();
    assert!(install(&sandbox, "").contains("block-spin-wait, block-unscoped-tests, pr-guidance"));
    install(&sandbox, "uninstall --gates block-spin-wait");
    assert!(install(&sandbox, "").contains("Nothing to change"));
}

#[test]
fn gates_come_and_go_one_at_a_time() {
    let [stepwise, at_once] = [Sandbox::new(), Sandbox::new()];
    let settings = |sandbox| read_json(sandbox, user_settings(sandbox));
    install(&stepwise, "--gates pr-guidance-gate,rfc-gate");
    install(&stepwise, "--gates block-spin-wait");
    install(&stepwise, "uninstall --gates rfc-gate");
    install(&at_once, "--gates block-spin-wait,pr-guidance-gate");
    assert_eq!(settings(&stepwise), settings(&at_once));
}

#[test]
fn no_hook_of_codex_changes_its_position() {
    let sandbox = Sandbox::new();
    let file = sandbox.home().join(".codex/hooks.json");
    let theirs = |name| serde_json::json!({ "hooks": [{ "type": "command", "command": name }] });
    sandbox.write(
        &file,
        serde_json::json!({ "hooks": { "PreToolUse": [theirs("first")] } }).to_string(),
    );
    assert!(install(&sandbox, "--host codex --gates block-spin-wait").contains("/hooks"));
    let mut settings = read_json(&sandbox, &file);
    settings["hooks"]["PreToolUse"].as_array_mut().unwrap().push(theirs("last"));
    sandbox.write(&file, settings.to_string());

    install(&sandbox, "--host codex --gates pr-guidance-gate");
    let after = outline(&read_json(&sandbox, &file), "PreToolUse");
    assert_eq!([&after[0], &after[2]], [", -: first", ", -: last"]);
    assert!(after.len() == 3 && after[1].contains("block-spin-wait pr-guidance-gate"));
    assert!(!sandbox.home().join(".codex/config.toml").exists(), "approval is the user's to give");
}

#[test]
fn entries_at_another_path_are_taken_over() {
    let sandbox = Sandbox::new();
    let old = r#"{"hooks":{"PreToolUse":[{"matcher":"Bash","hooks":[
        {"type":"command","command":"/old/block-spin-wait"},{"type":"command","command":"audit"}]}]}}"#;
    let file = sandbox.write(user_settings(&sandbox), old);
    hooks_install(&sandbox, "refresh").assert_succeeds();
    let now = outline(&read_json(&sandbox, file), "PreToolUse");
    assert_eq!(now[..2], ["Bash, -: audit", "Bash|Monitor, Bash(*sleep*): block-spin-wait"]);
}

#[test]
fn each_hosts_variable_moves_the_user_file() {
    for (host, variable, file) in [
        ("claude", "CLAUDE_CONFIG_DIR", "settings.json"),
        ("codex", "CODEX_HOME", "hooks.json"),
        ("gemini", "GEMINI_CLI_HOME", ".gemini/settings.json"),
        ("copilot", "COPILOT_HOME", "hooks/hook-gates.json"),
    ] {
        let sandbox = Sandbox::new();
        let moved = sandbox.root().join("else where");
        let said = install(
            &sandbox.with_env(variable, &moved),
            &format!("--host {host} --gates block-spin-wait"),
        );
        assert!(moved.join(file).exists() && said.contains(moved.join(file).to_str().unwrap()));
    }
}

#[test]
fn a_projects_files_are_at_its_root() {
    let sandbox = Sandbox::new();
    install(&sandbox.in_dir("docs"), "--scope project --gates block-spin-wait");
    let said = install(&sandbox.in_dir("docs"), "--scope local --gates block-spin-wait");
    assert!(said.contains("Add it to .gitignore"));
    assert_eq!(
        sandbox.sh("git status --porcelain -uall"),
        "?? .claude/settings.json\n?? .claude/settings.local.json"
    );
    let at_home = sandbox.in_dir(sandbox.home());
    hooks_install(&at_home, "--yes --scope project --gates all").assert_fails("your user settings");
}

#[test]
fn the_path_written_survives_an_upgrade_and_any_spelling() {
    let sandbox = Sandbox::new();
    with_copies(&sandbox, "Cellar/1.0");
    let linked = sandbox.in_dir(sandbox.root().join("it's my $bin"));
    linked.sh("ln -s ../Cellar/1.0/* .");
    sandbox.with_binaries(Some(linked.cwd())).sh("hooks-install --yes --gates block-spin-wait");
    linked.sh("mv ../Cellar/1.0 ../Cellar/2.0 && ln -sf ../Cellar/2.0/* .");

    let (_, handler) = &handlers(&read_json(&sandbox, user_settings(&sandbox)), "PreToolUse")[0];
    assert!(handler["args"].is_null(), "a quoted command needs the shell");
    fire(&sandbox, handler, &before(&sandbox, SPIN)).assert_blocks("[block-spin-wait]");
}

#[test]
fn an_old_client_gets_no_event_that_it_does_not_know() {
    let sandbox = Sandbox::new();
    for (version, is_written) in [("2.0.10", false), ("2.1.358", true)] {
        sandbox.stub("claude", &format!("echo '{version} (Claude Code)'"));
        install(&sandbox, "--gates workflow-gate");
        assert_eq!(sandbox.read(user_settings(&sandbox)).contains("TaskCompleted"), is_written);
    }
}

#[test]
fn an_install_says_when_hooks_are_switched_off() {
    let sandbox = Sandbox::new();
    sandbox.write(PROJECT_SETTINGS, r#"{"disableAllHooks":true}"#);
    assert!(install(&sandbox, "--gates block-spin-wait").contains("switches hooks off"));
}

#[test]
fn a_wrong_request_names_what_to_do_and_writes_nothing() {
    let sandbox = Sandbox::new();
    for (arguments, advice) in [
        ("", "--yes --scope user|project|local --gates"),
        ("uninstall", "uninstall --yes"),
        ("--yes uninstall", "after the subcommand"),
        ("--yes --gates block-spinwait", "did you mean block-spin-wait?"),
        ("--yes --gates all --host codex --scope local", "Codex has no local settings"),
        ("--yes --gates all --vendor --scope user", "--scope project"),
    ] {
        hooks_install(&sandbox, arguments).assert_fails(advice);
    }
    assert!(!sandbox.home().join(".claude").exists() && !sandbox.path(".claude").exists());
}
