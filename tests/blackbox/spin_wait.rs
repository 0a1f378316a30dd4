use hook_gates_tests::{Sandbox, json};

const GATE: &str = "block-spin-wait";
const POLL: &str = "until curl -sf localhost:3000; do sleep 2; done";

#[test]
fn names_the_sleep_and_both_ways_to_wait() {
    let reason = Sandbox::new().before(GATE, POLL).assert_blocks("[block-spin-wait] `sleep 2`");
    for advice in ["Nothing in this command ran", "run_in_background", "deadline", "Monitor"] {
        assert!(reason.contains(advice), "{reason}");
    }
}

#[test]
fn each_remedy_gets_through() {
    let sandbox = Sandbox::new();
    let command = format!("timeout 600 bash -c '{POLL}'");
    sandbox.before(GATE, &command).assert_blocks("sleep 2");
    let in_background = json!({ "command": command, "run_in_background": true });
    sandbox.before_tool(GATE, "Bash", in_background).assert_passes();
    sandbox.before_tool(GATE, "Monitor", json!({ "command": POLL })).assert_passes();
}

#[test]
fn sees_through_a_configured_wrapper() {
    let sandbox = Sandbox::new();
    let command = format!("with-vault prod sh -c '{POLL}'");
    sandbox.before(GATE, &command).assert_passes();
    sandbox.write(".gates.toml", "[[wrappers]]\ncommand = 'with-vault'\noperands = 1\n");
    sandbox.before(GATE, &command).assert_blocks("sleep 2");
}
