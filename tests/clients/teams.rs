//! What is checked in or shipped: vendored binaries, the plugin, the skill and the critics.

use hook_gates_tests::{Client, Host, Sandbox, workspace};

use crate::project::{self, LOOP, RAN};

const EXTRAS: [&str; 4] =
    ["pre-pr-review", "boundary-critic", "design-minimalist", "delivery-pragmatist"];

on_every_host!(the_skill_and_the_critics_are_offered_to_the_model);

fn the_skill_and_the_critics_are_offered_to_the_model(host: Host) {
    for scope in ["user", "project"] {
        let sandbox = project::with_stubs();
        project::install(&sandbox, host, scope, "pr-review-gate,rfc-gate");
        // Otherwise Codex names its subagents only once the model has searched for that tool.
        let args: &[_] = if host == Host::Codex { &["--model", "mock-model"] } else { &[] };
        let agent = Client::new(host, &sandbox).args(args).start("Hello.");
        let request = agent.request().to_string();
        for name in EXTRAS {
            assert!(
                request.contains(name),
                "{name} is not offered at {scope} scope:\n{}",
                agent.output()
            );
        }
    }
}

/// A project with vendored gates, as a team-mate who installed nothing sees it.
fn vendored(gates: &str) -> Sandbox {
    let sandbox = project::with_stubs();
    sandbox.run("hooks-install", &["--yes", "--vendor", "--gates", gates]).assert_succeeds();
    sandbox.commit();
    sandbox.with_binaries(None)
}

/// Runs a session in which no gate works, and returns how often the user is shown `notice`.
fn times_told(sandbox: &Sandbox, notice: &str) -> usize {
    let mut agent = Client::new(Host::Claude, sandbox).start("Fix the cart.");
    agent.shell("pytest").assert_has(RAN);
    agent.finish("The cart is fixed.");
    let transcript = sandbox.read(agent.transcript());
    assert!(!transcript.contains("hook_non_blocking_error"), "{transcript}");
    transcript
        .lines()
        .filter(|line| line.contains("hook_system_message") && line.contains(notice))
        .count()
}

#[test]
fn vendored_gates_block_in_a_worktree_whose_path_has_spaces() {
    let sandbox = vendored("block-unscoped-tests,pr-review-gate");
    sandbox.sh("git worktree add -qb side '../a work tree' && rm -r .claude");
    let mut agent = Client::new(Host::Claude, &sandbox.in_dir("../a work tree")).start("Ship it.");
    agent.shell("cd docs");
    agent.shell("pytest").assert_has("[block-unscoped-tests]").assert_lacks(RAN);
    agent.shell("gh pr create --fill").assert_has("a work tree/.claude/hook-gates/gates");
    agent.shell("../.claude/hook-gates/gates mark pre-pr-review");
    agent.shell("gh pr create --fill").assert_has(RAN);
    agent.finish("The pull request is open.");
}

#[test]
fn a_team_mate_on_another_platform_is_told_once() {
    let sandbox = vendored("block-unscoped-tests");
    sandbox.sh(
        r#"for file in .claude/hook-gates/*; do printf '\317\372\355\376\0\0' > "$file"; done"#,
    );
    assert_eq!(times_told(&sandbox, "another platform"), 1);
}

#[test]
fn a_team_mate_without_the_binaries_is_told_once() {
    let sandbox = project::with_stubs();
    project::install(&sandbox, Host::Claude, "project", "block-unscoped-tests");
    assert_eq!(times_told(&sandbox.with_binaries(None), "dist/install.sh"), 1);
}

#[test]
fn the_plugin_is_valid_and_blocks() {
    let sandbox = project::with_stubs();
    let plugin = workspace().join("dist/plugin");
    let plugin = plugin.to_str().unwrap();
    let claude = Host::Claude.program();
    let validate = ["-n", claude.to_str().unwrap(), "plugin", "validate", plugin];
    let verdict = sandbox.run("unshare", &validate).assert_succeeds();
    assert!(verdict.contains("Validation passed"), "{verdict}");

    let mut agent =
        Client::new(Host::Claude, &sandbox).args(&["--plugin-dir", plugin]).start("Wait.");
    let request = agent.request().to_string();
    assert!(EXTRAS.iter().all(|name| request.contains(name)));
    agent.shell(LOOP).assert_has("[block-spin-wait]");
    agent.shell("pytest -k cart").assert_has(RAN);
    agent.finish("The tests pass.");
}

#[test]
fn the_doctor_knows_which_hooks_codex_has_approved() {
    let sandbox = project::with_gates(Host::Codex, "block-spin-wait");
    let asks = || sandbox.run("hooks-install", &["doctor"]).assert_succeeds().contains("/hooks.\n");
    assert!(asks());
    Client::new(Host::Codex, &sandbox).start("Hello.").finish("Hello.");
    assert!(!asks());
}

#[test]
fn the_doctor_and_claude_agree_on_which_files_are_ignored() {
    let handler = |members| format!(r#""hooks":{{"PreToolUse":[{{"hooks":[{{{members}}}]}}]}}"#);
    for members in [
        r#""model":1"#.into(),
        r#""permissions":{"allow":"Bash"}"#.into(),
        r#""env":[]"#.into(),
        r#""env":{"A":1}"#.into(),
        r#""cleanupPeriodDays":"7""#.into(),
        r#""cleanupPeriodDays":0"#.into(),
        r#""permissions":{"defaultMode":"bypass"}"#.into(),
        r#""permissions":{"defaultMode":"manual","allow":["bash(x"]}"#.into(),
        r#""statusLine":{"command":"true"}"#.into(),
        r#""attribution":false"#.into(),
        r#""notAKey":1"#.into(),
        r#""PreToolUse":[]"#.into(),
        r#""PreToolUse":[{"hooks":[{"type":"command","command":"true"}]}]"#.into(),
        r#""hooks":{"Stop":[{"hooks":[{"type":"command"}]}]}"#.into(),
        handler(r#""type":"command","command":"true","if":["Bash"]"#),
        handler(r#""type":"command","command":"true","onFailure":"never""#),
        handler(r#""type":"command","command":"true","onFailure":"continue","mine":1"#),
        handler(r#""type":"script","command":"true""#),
        handler(r#""command":"true""#),
    ] {
        let sandbox = Sandbox::new();
        let file = sandbox.home().join(".claude/settings.json");
        sandbox.write(file, format!(r#"{{"language":"Frisian",{members}}}"#));
        let agent = Client::new(Host::Claude, &sandbox).start("Hello.");
        let is_loaded = agent.request().to_string().contains("Frisian");
        assert_eq!(sandbox.run("hooks-install", &["doctor"]).code == 0, is_loaded, "{members}");
    }
}
