//! A panic in a gate ends in the failure policy. Each test runs itself again as the hook.

#![allow(clippy::panic, clippy::unwrap_used, reason = "helpers of tests")]

use std::io::Write;
use std::process::{Command, Stdio};
use std::{env, thread};

use hook_gates_shared::gate::{Commands, Description, Hook, OnFault};
use hook_gates_shared::host::Answer;
use hook_gates_shared::{Context, Event, Fault, Gate, Outcome, crash, runner};

const AS_HOOK: &str = "CRASH_TEST_AS_HOOK";
const PAYLOAD: &str = r#"{"hook_event_name": "PreToolUse", "session_id": "s", "cwd": ".",
    "tool_name": "Bash", "tool_input": {"command": "ls"}}"#;

const fn gate(
    name: &'static str,
    on_fault: OnFault,
    check: fn(&Event, &Context) -> Result<Outcome, Fault>,
) -> Gate {
    let hooks = &[Hook::BeforeCommand(Commands::Any)];
    let about = Description { name, purpose: "", hooks, companions: &[] };
    Gate { about, on_fault, waiver: None, cases: "", check }
}

/// What the hook prints, when the test that calls this is run again with `gates`.
fn answer_of(gates: &'static [Gate]) -> String {
    if env::var_os(AS_HOOK).is_some() {
        runner::run(gates.iter().collect(), Answer::default());
        unreachable!("no gate panicked");
    }
    let home = tempfile::tempdir().unwrap();
    let mut hook = Command::new(env::current_exe().unwrap())
        .args(["--exact", thread::current().name().unwrap()])
        .env_clear()
        .envs([(AS_HOOK, "1".as_ref()), ("HOME", home.path())])
        .current_dir(home.path())
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    hook.stdin.take().unwrap().write_all(PAYLOAD.as_bytes()).unwrap();
    let output = hook.wait_with_output().unwrap();
    assert!(output.status.success());
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn a_gate_on_an_outward_action_blocks_and_names_the_cause() {
    static GATES: [Gate; 1] = [gate("outward", OnFault::Block, |_, _| panic!("slipped"))];
    let answer = answer_of(&GATES);
    assert!(answer.contains(r#""permissionDecision":"deny""#), "{answer}");
    assert!(answer.contains("[outward] This could not be checked (internal error: slipped)"));
}

#[test]
fn another_gate_tells_the_user_and_the_rest_of_the_chain_is_heard_once() {
    static GATES: [Gate; 3] = [
        gate("first", OnFault::Pass, |_, _| Ok(Outcome::block("ls", "No.", "Stop."))),
        gate("broken", OnFault::Pass, |_, _| panic!("slipped")),
        gate("last", OnFault::Block, |_, _| Ok(Outcome::block("ls", "Never.", "Stop."))),
    ];
    let answer = answer_of(&GATES);
    for part in ["[first] No.", "[broken] Checked nothing: internal error", "[last] Never."] {
        assert_eq!(answer.matches(part).count(), 1, "{part} in {answer}");
    }
}

#[test]
fn a_part_that_panics_is_a_fault_to_each_gate_that_uses_it() {
    fn check(_: &Event, _: &Context) -> Result<Outcome, Fault> {
        let fault = crash::guard("a parser", || panic!("slipped")).unwrap_err();
        Ok(Outcome::block("ls", format!("Saw {fault}."), "Stop."))
    }
    static GATES: [Gate; 2] = [gate("a", OnFault::Pass, check), gate("b", OnFault::Pass, check)];
    assert_eq!(answer_of(&GATES).matches("Saw internal error: slipped.").count(), 2);
}

#[test]
fn a_panic_on_another_thread_is_a_fault_too() {
    static GATES: [Gate; 1] = [gate("outward", OnFault::Block, |_, _| {
        thread::spawn(|| panic!("slipped")).join().unwrap()
    })];
    assert!(answer_of(&GATES).contains("could not be checked (internal error: slipped)"));
}
