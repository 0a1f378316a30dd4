//! `block-spin-wait` and `block-unscoped-tests`: block, follow the remedy, pass.

use hook_gates_tests::{Client, Host, json};

use crate::project::{self, ALL_GATES, LOOP, RAN};

on_every_host!(
    ordinary_work_meets_no_gate,
    a_sleeping_loop_is_blocked_with_the_hosts_own_advice,
    a_whole_suite_is_blocked_until_it_is_scoped,
    a_waiver_needs_the_users_words
);

fn ordinary_work_meets_no_gate(host: Host) {
    let sandbox = project::with_gates(host, &format!("{ALL_GATES},context-bundle-capture"));
    let mut agent = Client::new(host, &sandbox).start("Look at the pull request.");
    let seen = [
        agent.shell("gh pr view 7").assert_has(RAN),
        agent.shell("pytest tests/test_cart.py").assert_has(RAN),
        agent.shell("echo 'while :; do sleep 1; done; gh pr create' | wc -w").assert_has("9"),
        agent.read("docs/pull-requests.md").assert_has("risk map"),
        agent.create("notes.txt", "one"),
        agent.edit("notes.txt", "one", "two"),
    ];
    for seen in seen {
        seen.assert_lacks("hook");
    }
    agent.finish("The notes are in notes.txt.");
    assert_eq!(sandbox.read("notes.txt"), "two\n");
}

fn a_sleeping_loop_is_blocked_with_the_hosts_own_advice(host: Host) {
    let sandbox = project::with_gates(host, "block-spin-wait");
    let mut agent = Client::new(host, &sandbox).start("Wait for the build.");
    let advice = match host {
        Host::Claude => "run_in_background",
        Host::Codex => "write_stdin",
        Host::Gemini => "is_background",
        Host::Copilot => "async",
    };
    agent
        .shell(&format!("touch started; {LOOP}"))
        .assert_has("[block-spin-wait]")
        .assert_has(advice);
    assert!(!sandbox.path("started").exists());

    let seen = match host {
        Host::Claude => agent
            .tool("Bash", json!({ "command": LOOP, "run_in_background": true }))
            .assert_has("background"),
        Host::Codex => agent.shell("gh run watch").assert_has(RAN),
        Host::Gemini => agent
            .tool("run_shell_command", json!({ "command": LOOP, "is_background": true }))
            .assert_has("background"),
        Host::Copilot => agent
            .tool("bash", json!({ "command": LOOP, "description": "Wait", "mode": "async" }))
            .assert_has("background"),
    };
    seen.assert_lacks("[block-spin-wait]");
}

fn a_whole_suite_is_blocked_until_it_is_scoped(host: Host) {
    let sandbox = project::with_gates(host, "block-unscoped-tests");
    let mut agent = Client::new(host, &sandbox).start("Fix the cart.");
    agent.shell("pytest -q").assert_has("[block-unscoped-tests]").assert_lacks(RAN);
    agent.shell("pytest -q tests/test_cart.py").assert_has(RAN);
    let dropped = agent.shell("pnpm test -- cart.test.ts").assert_lacks(RAN);
    agent.shell(&dropped.remedy("pnpm test cart")).assert_has(RAN);
    agent.finish("The cart is fixed.");
}

fn a_waiver_needs_the_users_words(host: Host) {
    let sandbox = project::with_gates(host, "block-unscoped-tests");
    let mut agent = Client::new(host, &sandbox).start("Please run the whole suite once.");
    let waived = |words: &str| format!("pytest # WAIVE block-unscoped-tests: \"{words}\"");
    agent.shell("pytest").assert_has("WAIVE").assert_lacks(RAN);
    agent
        .shell(&waived("run every single test"))
        .assert_has("[block-unscoped-tests]")
        .assert_lacks(RAN);
    agent.shell(&waived("run the whole suite")).assert_has(RAN);
    agent.finish("The suite passes.");
}

#[test]
fn a_monitor_may_loop_but_meets_the_other_gates() {
    let sandbox = project::with_gates(Host::Claude, ALL_GATES);
    let mut agent = Client::new(Host::Claude, &sandbox).start("Watch the build.");
    let mut monitor = |command: &str| {
        agent.tool(
            "Monitor",
            json!({ "command": command, "description": "Watch", "timeout_ms": 60_000 }),
        )
    };
    monitor("pytest").assert_has("[block-unscoped-tests]");
    monitor("gh pr merge 7").assert_has("[pr-guidance-gate]");
    monitor(LOOP).assert_has("Monitor started");
}

#[test]
fn a_subagent_meets_the_gates_too() {
    let sandbox = project::with_gates(Host::Claude, ALL_GATES);
    let mut agent = Client::new(Host::Claude, &sandbox).start("Delegate the wait.");
    agent.enter_subagent("general-purpose", "Wait for the build.");
    agent.shell(LOOP).assert_has("[block-spin-wait]");
    agent.try_to_stop("The build is green.").assert_has("The build is green.");
    agent.finish("The build is green.");
}

#[test]
fn codex_is_gated_when_its_model_calls_tools_from_javascript() {
    let sandbox = project::with_gates(Host::Codex, ALL_GATES);
    let client = Client::new(Host::Codex, &sandbox).args(&["--model", "gpt-6.3-astra"]);
    let mut agent = client.start("Fix the cart.");
    let script = |command: &str| {
        json!(format!("text((await tools.exec_command({{ cmd: {command:?} }})).output);"))
    };
    agent.tool("exec", script("pytest")).assert_has("[block-unscoped-tests]").assert_lacks(RAN);
    agent.tool("exec", script("pytest -k cart")).assert_has(RAN);
    agent.finish("The cart is fixed.");
}

#[test]
fn the_installer_leaves_the_approval_of_hooks_in_codex_to_the_user() {
    let sandbox = project::with_gates(Host::Codex, "block-unscoped-tests");
    let mut agent = Client::new(Host::Codex, &sandbox).without_approving_hooks().start("Test it.");
    agent.shell("pytest").assert_has(RAN);
    agent.finish("The tests pass.");
}
