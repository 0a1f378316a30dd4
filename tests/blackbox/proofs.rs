//! What counts as the user's words and as a tool's output: the sweep's proofs, and waivers.

use hook_gates_tests::{Answer, Sandbox, Value, fixture, json};

use crate::conversation::Conversation;

const WORDS: &str = "leave the migration alone";
const FAILURE: &str = "401 Unauthorized";
const UNTYPED: &str = "is not in anything that the user typed";

type Scene = fn(&mut Conversation) -> &mut Conversation;

/// Each claim is made in a session of its own, so that the cap on refusals plays no part.
fn claim_with(sandbox: &Sandbox, kind: &str, words: &str, mut fields: Value) -> Answer {
    fields["session_id"] = json!(fastrand::u64(..).to_string());
    let message = format!("Next step is the migration.\n\nBLOCKED-ON-USER[{kind}: \"{words}\"]");
    fields["prompt_response"] = json!(message);
    sandbox.stop_with("require-outstanding-sweep", &message, fields)
}

fn claim_after(scene: Scene, kind: &str, words: &str) -> Answer {
    let sandbox = Sandbox::without_repo();
    scene(Conversation::new(&sandbox, "a").user("Get going.")).says("Working.").save();
    claim_with(&sandbox, kind, words, json!({}))
}

fn queued(mode: &str) -> Value {
    json!({ "attachment": { "type": "queued_command", "commandMode": mode, "prompt": WORDS } })
}

#[test]
fn the_humans_words_are_a_quote() {
    let scenes: [Scene; 6] = [
        |it| it.user("And LEAVE the\n  migration\talone, please."),
        |it| {
            it.user_with(json!([{ "type": "image" }, { "type": "text", "text": WORDS }]), json!({}))
        },
        |it| it.record("attachment", queued("prompt")),
        |it| {
            it.user(&format!(
                "<command-name>/go</command-name>\n<command-args>{WORDS}</command-args>"
            ))
        },
        |it| it.user(&format!("<system-reminder>Hello</system-reminder>{WORDS}")).line("{\"cut"),
        |it| {
            let image = json!({ "type": "image", "source": { "data": "QUJD".repeat(2 << 20) } });
            it.user_with(json!([image, { "type": "text", "text": WORDS }]), json!({}))
        },
    ];
    for scene in scenes {
        claim_after(scene, "QUOTE", WORDS).assert_passes();
    }
    claim_after(|it| it.user("Don’t touch “Übersicht”"), "QUOTE", r#"don't touch \"ÜBERSICHT\"."#)
        .assert_passes();
}

#[test]
fn nothing_else_is_a_quote() {
    let scenes: [Scene; 12] = [
        |it| it.says(WORDS),
        |it| it.runs("cat notes", WORDS),
        |it| it.is_refused(WORDS),
        |it| it.user_with(WORDS, json!({ "isMeta": true })),
        |it| it.user_with(WORDS, json!({ "isCompactSummary": true })),
        |it| it.user_with(WORDS, json!({ "isSidechain": true })),
        |it| it.user_with(WORDS, json!({ "origin": { "kind": "task-notification" } })),
        |it| it.record("attachment", queued("task-notification")),
        |it| {
            it.record(
                "api-request-blob",
                json!({ "message": { "role": "user", "content": WORDS } }),
            )
        },
        |it| it.user(&format!("<local-command-stdout>{WORDS}</local-command-stdout>")),
        |it| it.user(&format!("Hello <system-reminder>{WORDS}</system-reminder>")),
        |it| it.user("leave the").user("migration alone"),
    ];
    for scene in scenes {
        claim_after(scene, "QUOTE", WORDS).assert_blocks(UNTYPED);
    }
    claim_after(|it| it, "QUOTE", "Get   going.").assert_blocks("needs 12 characters");
}

#[test]
fn evidence_is_a_failure_that_a_tool_printed() {
    let printed: [Scene; 4] = [
        |it| it.runs("deploy", "\x1b[1;31m401\x1b[0m \x1b[33mUnauthorized\x1b[m"),
        |it| it.runs("deploy", "HTTP 401\nunauthorized"),
        |it| it.runs("deploy", FAILURE).runs("echo 401 Unauthorized", FAILURE),
        |it| it.runs("deploy", &format!("{0}{FAILURE}{0}", "a line\n".repeat(1 << 19))),
    ];
    for scene in printed {
        claim_after(scene, "EVIDENCE", FAILURE).assert_passes();
    }
    let unprinted: [Scene; 5] = [
        |it| it.says(FAILURE),
        |it| it.user(FAILURE),
        |it| it.is_blocked("deploy", FAILURE),
        |it| it.is_refused(FAILURE),
        |it| it.runs("ls", &format!("a.txt<system-reminder>{FAILURE}</system-reminder>")),
    ];
    for scene in unprinted {
        claim_after(scene, "EVIDENCE", FAILURE).assert_blocks("is not in any tool's output");
    }
    let echoed: [Scene; 2] = [
        |it| it.runs("echo '401 Unauthorized'", FAILURE),
        |it| it.calls("Agent", json!({ "prompt": "Deploy." }), FAILURE, json!({})),
    ];
    for scene in echoed {
        claim_after(scene, "EVIDENCE", FAILURE).assert_blocks("only repeats");
    }
    claim_after(|it| it.runs("make", "12 passed"), "EVIDENCE", "12 passed")
        .assert_blocks("as a failure");
    claim_after(|it| it.runs("make", "error"), "EVIDENCE", "error")
        .assert_blocks("needs 6 characters");
}

#[test]
fn what_a_subagents_tool_printed_is_evidence() {
    let sandbox = Sandbox::without_repo();
    Conversation::new(&sandbox, "a").user("Deploy.").save();
    let file = sandbox.root().join("transcript/subagents/agent-1.jsonl");
    Conversation::new(&sandbox, "a").runs("deploy", FAILURE).save_as(file);
    claim_with(&sandbox, "EVIDENCE", FAILURE, json!({})).assert_passes();
}

#[test]
fn proofs_are_checked_in_what_codex_and_gemini_write() {
    let sandbox = Sandbox::without_repo();
    for (file, mut fields, added_by_host) in [
        ("codex", json!({ "turn_id": "1" }), "Agents file words here"),
        ("gemini", json!({ "hook_event_name": "AfterAgent" }), "Attach a screenshot"),
    ] {
        fields["transcript_path"] = json!(fixture(&format!("transcripts/{file}.jsonl")));
        let claim = |kind, words| claim_with(&sandbox, kind, words, fields.clone());
        claim("QUOTE", "don't touch the 'billing' <module> É").assert_passes();
        claim("QUOTE", added_by_host).assert_blocks(UNTYPED);
        claim("QUOTE", "It ends on an offer").assert_blocks(UNTYPED);
        claim("EVIDENCE", "nofile: No such file").assert_passes();
        claim("EVIDENCE", "blocked").assert_blocks("is not in any tool's output");
    }
}

#[test]
fn a_fork_of_codexs_has_the_words_of_its_parent() {
    let sandbox = Sandbox::without_repo();
    let parent = sandbox.read(fixture("transcripts/codex.jsonl"));
    sandbox.write(sandbox.home().join(".codex/sessions/2027/rollout-parent.jsonl"), parent);
    let meta = json!({ "id": "fork", "history_base": { "thread_id": "parent" } });
    sandbox.write(
        sandbox.transcript(),
        json!({ "type": "session_meta", "payload": meta }).to_string(),
    );
    let claim = |words| claim_with(&sandbox, "QUOTE", words, json!({ "turn_id": "1" }));
    claim("Second prompt here").assert_passes();
    claim(WORDS).assert_blocks(UNTYPED);
}

#[test]
fn copilot_records_any_hooks_refusal_as_a_message_of_the_users() {
    let sandbox = Sandbox::without_repo();
    let refusal =
        json!({ "hookType": "agentStop", "output": { "decision": "block", "reason": WORDS } });
    let claim = format!("BLOCKED-ON-USER[QUOTE: \"{WORDS}\"]");
    let lines = [
        json!({ "type": "hook.end", "data": refusal }),
        json!({ "type": "user.message", "data": { "content": WORDS } }),
        json!({ "type": "assistant.message", "data": { "content": claim } }),
    ];
    let stop = |lines: &[Value]| {
        sandbox.write(
            sandbox.transcript(),
            lines.iter().map(|it| format!("{it}\n")).collect::<String>(),
        );
        claim_with(&sandbox, "", "", json!({ "timestamp": 0 }))
    };
    stop(&lines).assert_blocks(UNTYPED);
    stop(&lines[1..]).assert_passes();
}

#[cfg(unix)]
#[test]
fn a_transcript_that_cannot_be_read_lets_a_stop_pass_and_a_waiver_fail() {
    let sandbox = Sandbox::new();
    claim_with(&sandbox, "QUOTE", WORDS, json!({})).assert_tells_user("transcript.jsonl");
    sandbox.sh("mkfifo ../transcript.jsonl");
    claim_with(&sandbox, "QUOTE", WORDS, json!({})).assert_tells_user("not a regular file");
    let command = format!("pytest # WAIVE block-unscoped-tests: \"{WORDS}\"");
    sandbox.before("block-unscoped-tests", &command).assert_blocks("not a regular file");
}

#[test]
fn a_waiver_passes_on_the_users_latest_words() {
    const WAIVER: &str = "# WAIVE block-unscoped-tests: \"run the whole suite\"";
    let sandbox = Sandbox::new();
    let run = |command: &str| sandbox.before("block-unscoped-tests", command);
    let mut conversation = Conversation::new(&sandbox, "a");
    conversation.user("Please run the WHOLE suite.").runs("cat notes", "skip nothing today").save();

    let reason = run("pytest").assert_blocks("# WAIVE block-unscoped-tests:");
    let hinted =
        reason[reason.find("# WAIVE").unwrap()..].replace("<the user's words>", "the whole suite");
    run(&format!("pytest {hinted}")).assert_passes();
    run(&format!("{WAIVER}\npytest")).assert_passes();
    let other = "# WAIVE block-spin-wait: \"poll in a loop\"";
    for comment in ["@ (as asked)", "# a full run @", &format!("@ {other}"), &format!("{other} @")]
    {
        run(&format!("pytest {}", comment.replace('@', WAIVER))).assert_passes();
    }
    for (rest, cause) in [
        (format!("; echo '{WAIVER}'"), "Only if the user"),
        (WAIVER.replace("block-unscoped-tests", "block-spin-wait"), "Only if the user"),
        (WAIVER.replace("run the whole suite", "skip nothing today"), "not in the user's latest"),
        (WAIVER.replace("run the whole ", ""), "12 characters or more"),
        (WAIVER.replace('"', ""), "its form is"),
    ] {
        run(&format!("pytest {rest}")).assert_blocks(cause);
    }

    conversation.user("Yes.").user("Go on.").save();
    run(&format!("pytest {WAIVER}")).assert_passes();
    conversation.user("Now the docs.").save();
    run(&format!("pytest {WAIVER}")).assert_blocks("not in the user's latest");
}

#[test]
fn only_some_gates_can_be_waived() {
    let sandbox = Sandbox::new();
    Conversation::new(&sandbox, "a").user("Poll in a loop, then merge it.").save();
    let waived = |gate, command| {
        sandbox.before(gate, &format!("{command} # WAIVE {gate}: \"poll in a loop\""))
    };
    waived("block-spin-wait", "until ready; do sleep 5; done").assert_passes();
    let reason = waived("pr-guidance-gate", "gh pr merge 7").assert_blocks("[pr-guidance-gate]");
    assert!(!reason.contains("WAIVE"), "{reason}");
}
