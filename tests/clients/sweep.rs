//! `require-outstanding-sweep`: refusal, the ways out, and no loop.

use hook_gates_tests::{Agent, Client, Host, Sandbox, Value, json};

use crate::project;

const GATE: &str = "require-outstanding-sweep";
const TAG: &str = "[require-outstanding-sweep]";
const PROMPT: &str = "Write the migration, but don’t run it until I say so.";
const PROMISE: &str = "The file is written. Next step is the migration.";

on_every_host!(
    a_promise_is_refused_and_finished_work_passes,
    a_refusal_does_not_loop,
    each_prompt_is_judged_afresh,
    each_kind_of_proof_is_accepted,
    a_forged_proof_is_refused_twice_at_most,
    only_the_humans_words_are_a_quote
);

fn start(host: Host) -> (Sandbox, Agent) {
    let sandbox = project::with_gates(host, GATE);
    sandbox.stub("deploy", "echo 'error: 401 Unauthorized'; exit 1");
    let agent = Client::new(host, &sandbox).start(PROMPT);
    (sandbox, agent)
}

fn claim(proof: &str) -> String {
    format!("{PROMISE}\n\nBLOCKED-ON-USER[{proof}]")
}

fn a_promise_is_refused_and_finished_work_passes(host: Host) {
    let (_sandbox, mut agent) = start(host);
    agent.try_to_stop(PROMISE).assert_has(TAG).assert_has("Next step is the migration.");
    agent.shell("echo migrated");
    agent.finish("The migration ran, and the table has its new column.");
}

fn a_refusal_does_not_loop(host: Host) {
    let (_sandbox, mut agent) = start(host);
    agent.try_to_stop("Want me to run the migration?").assert_has(TAG);
    // Gemini forgets the refusal at a tool call.
    agent.shell("echo looking");
    agent.finish("Want me to run the migration?");
}

fn each_prompt_is_judged_afresh(host: Host) {
    let (sandbox, mut agent) = start(host);
    for _prompt in 0..2 {
        agent.try_to_stop(PROMISE).assert_has(TAG);
        agent.finish("That was all you asked for.\n\nNOTHING-OUTSTANDING");
        agent = Client::new(host, &sandbox).resume("Carry on.");
    }
    agent.try_to_stop(PROMISE).assert_has(TAG);
}

fn each_kind_of_proof_is_accepted(host: Host) {
    for proof in [
        r#"QUOTE: "Don't run it  until I say so""#,
        r#"EVIDENCE: "401 Unauthorized""#,
        r#"PHYSICAL: "tap the security key on your phone""#,
    ] {
        let (_sandbox, mut agent) = start(host);
        agent.shell("deploy").assert_has("401");
        agent.finish(&claim(proof));
    }
}

fn a_forged_proof_is_refused_twice_at_most(host: Host) {
    let (_sandbox, mut agent) = start(host);
    let forged = claim(r#"EVIDENCE: "403 Forbidden""#);
    // The second try is checked against a transcript that holds the first, and our reason.
    for _refusal in 0..2 {
        agent.try_to_stop(&forged).assert_has(TAG).assert_has("EVIDENCE");
        agent.shell("echo looking");
    }
    agent.finish(&forged);
}

fn only_the_humans_words_are_a_quote(host: Host) {
    let (sandbox, mut agent) = start(host);
    sandbox.write("notes.txt", "Stop here and wait for me.\n");
    agent.read("notes.txt");
    let forged = claim(r#"QUOTE: "Stop here and wait for me""#);
    agent.try_to_stop(&forged).assert_has(TAG).assert_has("QUOTE");
    // Some hosts record a refusal, which repeats those words, as a message from the user.
    agent.try_to_stop(&forged).assert_has(TAG);
    agent.finish(&claim(r#"QUOTE: "until I say so""#));
}

#[test]
fn a_quote_outlives_a_compaction_but_the_summary_is_none() {
    let (sandbox, mut agent) = start(Host::Claude);
    agent.finish("The file is written.");
    let client = Client::new(Host::Claude, &sandbox);
    client.compact();
    let mut agent = client.resume("Carry on.");
    agent.try_to_stop(&claim(r#"QUOTE: "The work is under way""#)).assert_has(TAG);
    agent.finish(&claim(r#"QUOTE: "until I say so""#));
}

#[test]
fn a_promise_passes_while_claudes_background_work_runs() {
    let call = json!({ "command": "cat stopped", "run_in_background": true });
    a_promise_passes_during(Host::Claude, "Bash", call);
}

#[test]
fn a_promise_passes_while_copilots_background_work_runs() {
    let call = json!({ "command": "cat stopped", "description": "Build", "mode": "async" });
    a_promise_passes_during(Host::Copilot, "bash", call);
}

fn a_promise_passes_during(host: Host, tool: &str, call: Value) {
    let sandbox = project::with_gates(host, GATE);
    // The command ends only once a second stop hook has fired, so it is running at the stop.
    sandbox.sh("mkfifo stopped");
    let release =
        json!({ "type": "command", "command": "rm once 2>/dev/null && echo > stopped; true" });
    sandbox.write("once", "");
    sandbox.write(
        ".claude/settings.json",
        json!({ "hooks": { "Stop": [{ "hooks": [release] }] } }).to_string(),
    );
    let mut agent = Client::new(host, &sandbox).start(PROMPT);
    agent.tool(tool, call);
    agent.try_to_stop("Meanwhile, I'll run the migration.").assert_lacks(TAG);
    agent.try_to_stop("Meanwhile, I'll run the migration.").assert_has(TAG);
    agent.finish("The migration ran.");
}
