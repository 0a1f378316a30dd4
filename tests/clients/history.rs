//! `gates stats`, `gates replay` and the audit hook, on what the real clients wrote.

use hook_gates_tests::{Client, Host, Sandbox, Value};

use crate::project::{self, LOOP, RAN, TOKEN};

const GATES: &str =
    "block-spin-wait,block-unscoped-tests,pr-guidance-gate,require-outstanding-sweep";

on_every_host!(
    stats_and_replay_count_every_block_once,
    replay_finds_what_no_gate_was_there_to_stop,
    the_audit_hook_records_a_conversation_in_silence
);

fn report(sandbox: &Sandbox, args: &[&str]) -> Value {
    serde_json::from_str(&sandbox.run("gates", args).assert_succeeds()).unwrap()
}

/// The blocks of each of `GATES`.
fn blocks(report: &Value) -> Vec<u64> {
    GATES.split(',').map(|gate| report["gates"][gate]["blocks"].as_u64().unwrap_or(0)).collect()
}

fn stats_and_replay_count_every_block_once(host: Host) {
    let sandbox = project::with_gates(host, GATES);
    sandbox.write("log.txt", "[block-spin-wait] This is only text in a file.\n");
    let mut agent = Client::new(host, &sandbox).start("Fix the cart, then run the whole suite.");
    agent.shell(LOOP);
    agent.shell("cat log.txt");
    for command in ["pytest", "npm t", "rspec"] {
        agent.shell(command).assert_lacks(RAN);
    }
    agent.shell("rspec # WAIVE block-unscoped-tests: \"run the whole suite\"").assert_has(RAN);
    agent.shell("gh pr edit 7 --title Cart");
    let token = agent.shell("gh pr merge 7").remedy(TOKEN);
    agent.shell(&format!("{token}\ngh pr merge 7")).assert_has(RAN);
    agent.try_to_stop("Next step is the migration.");
    agent.finish("The migration ran.");

    let transcript = agent.transcript();
    for name in ["stats", "replay"] {
        let of_file = report(&sandbox, &[name, "--json", transcript.to_str().unwrap()]);
        assert_eq!(blocks(&of_file), [1, 3, 2, 1], "{name}: {of_file:#}");
        let of_project = report(&sandbox, &[name, "--json"]);
        assert_eq!(blocks(&of_project), [1, 3, 2, 1], "{name}: {of_project:#}");
    }
    let stats = report(&sandbox, &["stats", "--json"]);
    assert_eq!(stats["gates"]["block-unscoped-tests"]["waivers"], 1, "{stats:#}");
}

fn replay_finds_what_no_gate_was_there_to_stop(host: Host) {
    let sandbox = project::with_stubs();
    let client = Client::new(host, &sandbox);
    let mut agent = client.start("Fix the cart.");
    for command in ["pytest", "pytest -k cart", "npm t", "gh pr merge 7"] {
        agent.shell(command).assert_has(RAN);
    }
    agent.finish("Want me to run the migration?");
    client.resume("Yes.").finish("The migration ran.");

    let replay = report(&sandbox, &["replay", "--json"]);
    assert_eq!(blocks(&replay), [0, 2, 1, 1], "{replay:#}");
    assert_eq!(blocks(&report(&sandbox, &["stats", "--json"])), [0; 4]);
}

fn the_audit_hook_records_a_conversation_in_silence(host: Host) {
    let secret = format!("ghp_{}", "a1B2".repeat(9));
    let sandbox = project::with_gates(host, "context-bundle-capture");
    let client = Client::new(host, &sandbox);
    let mut agent = client.start("Look at the pull request.");
    agent.shell(&format!("gh pr view 7 --token {secret}")).assert_has(RAN).assert_lacks("hook");
    agent.finish("It looks fine.");
    client.compact();

    let state = sandbox.in_dir(sandbox.home().join(".local/state/gates/bundles"));
    let recorded = state.sh("find . -type f -exec cat {} +");
    for expected in ["Look at the pull request.", "gh pr view 7", RAN, "It looks fine."] {
        assert!(recorded.contains(expected), "no {expected:?} in:\n{recorded}");
    }
    assert!(!recorded.contains(&secret));
    assert_eq!(state.sh("find . -type f -perm /077"), "");
}
