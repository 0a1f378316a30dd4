//! `require-outstanding-sweep`: when it refuses, and the options. Proofs are in `proofs.rs`.

use hook_gates_tests::{Sandbox, fixture, json};

use crate::conversation::Conversation;

const GATE: &str = "require-outstanding-sweep";
const PROMISE: &str = "The file is written. Next step is the migration.";
const OFFER: &str = "Want me to run the migration?";
const FORGED: &str = r#"BLOCKED-ON-USER[QUOTE: "stop when you feel like it"]"#;

#[test]
fn the_reason_quotes_the_sentence_and_shows_the_ways_out() {
    let reason = Sandbox::new()
        .stop(GATE, PROMISE)
        .assert_blocks("a promise: \"Next step is the migration.\"");
    for part in ["not leave to push", "NOTHING-OUTSTANDING", "[QUOTE:", "[EVIDENCE:", "[PHYSICAL:"]
    {
        assert!(reason.contains(part), "no {part} in {reason}");
    }
}

#[test]
fn a_retry_passes_and_a_bad_claim_is_refused_twice_for_each_prompt() {
    let sandbox = Sandbox::new();
    Conversation::new(&sandbox, "a").user("Write the migration.").save();
    for prompt in ["first", "second"] {
        let stop = |message, retry| {
            sandbox.stop_with(
                GATE,
                message,
                json!({ "prompt_id": prompt, "stop_hook_active": retry }),
            )
        };
        stop(PROMISE, false).assert_blocks("a promise");
        stop(PROMISE, true).assert_passes();
        stop(FORGED, true).assert_blocks("QUOTE");
        stop(FORGED, true).assert_passes();
        stop(PROMISE, false).assert_passes();
    }
}

#[test]
fn plan_mode_passes_and_background_work_excuses_only_a_promise() {
    let sandbox = Sandbox::new();
    sandbox.stop_with(GATE, OFFER, json!({ "permission_mode": "plan" })).assert_passes();
    let tasks =
        |status| json!({ "background_tasks": [{ "id": "b", "type": "shell", "status": status }] });
    sandbox.stop_with(GATE, PROMISE, tasks("running")).assert_passes();
    sandbox.stop_with(GATE, PROMISE, tasks("pending")).assert_passes();
    sandbox.stop_with(GATE, OFFER, tasks("running")).assert_blocks("an offer");
    sandbox.stop_with(GATE, PROMISE, tasks("completed")).assert_blocks("a promise");
}

#[test]
fn only_the_payloads_message_is_judged() {
    let sandbox = Sandbox::new();
    Conversation::new(&sandbox, "a").says(OFFER).save();
    sandbox.stop(GATE, "The migration ran.").assert_passes();
    sandbox.event(GATE, "Stop", json!({})).assert_passes();
}

#[test]
fn a_subagent_is_judged_only_if_configured() {
    let sandbox = Sandbox::new();
    let stop = |agent_type| {
        let fields =
            json!({ "agent_id": "a1", "agent_type": agent_type, "last_assistant_message": OFFER });
        sandbox.event(GATE, "SubagentStop", fields)
    };
    stop("Explore").assert_passes();
    sandbox.write(".gates.toml", "[require-outstanding-sweep]\nsubagents = true");
    stop("Explore").assert_blocks("an offer");
    stop("").assert_passes();
}

#[test]
fn the_users_patterns_come_first() {
    let sandbox = Sandbox::new();
    let patterns = "[require-outstanding-sweep.patterns]\n";
    sandbox.write(
        ".gates.toml",
        format!("{patterns}offer = ['(?i)soll ich']\nfinished = ['changelog']"),
    );
    sandbox
        .stop(GATE, "Fertig. Soll ich weitermachen?")
        .assert_blocks("an offer: \"Soll ich weitermachen?\"");
    sandbox.stop(GATE, "The button now reads \"Soll ich weitermachen?\"").assert_passes();
    sandbox.stop(GATE, "Want me to write the changelog?").assert_passes();
    sandbox.stop(GATE, &format!("I wrote the changelog. {OFFER}")).assert_blocks(OFFER);
    sandbox.write(".gates.toml", format!("{patterns}offer = ['(']"));
    sandbox.stop(GATE, OFFER).assert_tells_user("the regex `(` is invalid");
}

#[test]
fn a_threshold_must_be_a_score() {
    let sandbox = Sandbox::new();
    sandbox.write(".gates.toml", "[require-outstanding-sweep]\nthreshold = 80");
    sandbox.stop(GATE, "The migration ran.").assert_tells_user("80 is not a score from 0 to 1");
}

#[cfg(unix)]
#[test]
fn an_external_classifier_decides_what_no_pattern_does() {
    const UNDECIDED: &str = "The gardener rests beside the schema.";
    let sandbox = Sandbox::new();
    let config = sandbox.home().join(".config/gates/config.toml");
    sandbox.write(
        &config,
        "[require-outstanding-sweep]\nclassifier = ['judge']\nclassifier_timeout = '1s'",
    );
    let answer = |label, score| format!("echo '{}'", json!({ "label": label, "score": score }));
    let asked = config.with_file_name("asked");

    sandbox.stub("judge", &format!("cat > asked; {}", answer("finished", 1.0)));
    sandbox.stop_with(GATE, OFFER, json!({ "prompt_id": "other" })).assert_blocks("an offer");
    let transcript = Conversation::new(&sandbox, "a").says(UNDECIDED).save();
    sandbox.run("gates", &["replay", transcript.to_str().unwrap()]).assert_succeeds();
    sandbox.write(".gates.toml", "[require-outstanding-sweep]\nmode = 'off'");
    sandbox.stop(GATE, UNDECIDED).assert_passes();
    sandbox.write(".gates.toml", "");
    assert!(!asked.exists());
    sandbox.stop(GATE, UNDECIDED).assert_passes();
    let question =
        json!({ "message": UNDECIDED, "labels": ["finished", "promise", "offer", "disclaimer"] });
    assert_eq!(sandbox.read(asked).trim(), question.to_string());

    sandbox.stub("judge", &answer("promise", 0.79));
    sandbox.stop(GATE, UNDECIDED).assert_passes();
    sandbox.stub("judge", &answer("promise", 0.8));
    sandbox.stop(GATE, UNDECIDED).assert_blocks("a promise");
    for (script, cause) in [
        (format!("{}; exit 3", answer("promise", 1.0)), "exit status: 3"),
        (answer("excuse", 1.0), "unknown label"),
        ("echo maybe".into(), "expected value"),
        ("exec sleep 600".into(), "no answer within 1s"),
    ] {
        sandbox.stub("judge", &script);
        sandbox.stop(GATE, UNDECIDED).assert_tells_user(cause);
    }
}

#[test]
fn copilots_message_is_that_of_the_stop_and_the_agent() {
    let sandbox = Sandbox::new();
    sandbox.write(".gates.toml", "[require-outstanding-sweep]\nsubagents = true");
    let whole = sandbox.read(fixture("payloads/others/copilot-transcript-excerpt.jsonl"));
    let lines: Vec<_> = whole.split_inclusive('\n').collect();
    let of_subagent =
        json!({ "type": "assistant.message", "agentId": "sub", "data": { "content": OFFER } });
    let stop = |time: &str, agent: Option<&str>| {
        let fields = json!({ "timestamp": format!("2027-01-02T16:55:{time}Z"), "agent_id": agent });
        sandbox.event(GATE, "Stop", fields)
    };
    sandbox.write(sandbox.transcript(), format!("{}{of_subagent}\n", lines[..11].concat()));
    stop("06.368", None).assert_blocks("Next I'll add the tests.");
    stop("06.368", Some("sub")).assert_blocks(OFFER);
    // The stop's own message never arrives, and the one before it came with a call.
    sandbox.write(sandbox.transcript(), lines[..7].concat());
    stop("06.368", None).assert_passes();
}

#[test]
fn cursors_message_is_the_last_in_its_transcript() {
    let sandbox = Sandbox::new();
    let said = |text| json!({ "role": "assistant", "message": { "content": [{ "type": "text", "text": text }] } });
    sandbox.write(sandbox.transcript(), format!("{}\n{}\n", said(OFFER), said(PROMISE)));
    let stop = |count| {
        sandbox.event(
            GATE,
            "stop",
            json!({ "cursor_version": "3", "status": "completed", "loop_count": count }),
        )
    };
    assert!(stop(0).json()["followup_message"].as_str().unwrap().contains("a promise"));
    stop(1).assert_passes();
    sandbox.write(
        sandbox.transcript(),
        said("BLOCKED-ON-USER[EVIDENCE: \"401 Unauthorized\"]").to_string(),
    );
    stop(0).assert_passes();
}
