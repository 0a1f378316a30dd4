//! Each host's captured payloads get the answer that the real client honours.

use std::fs;

use hook_gates_tests::{Answer, Sandbox, Value, fixture, json};

const SWEEP: &str = "require-outstanding-sweep";
const PROMISE: &str = "Done. Next I'll add the tests.";

/// A captured payload, moved into the sandbox, with some fields replaced.
fn show(sandbox: &Sandbox, gate: &str, name: &str, fields: Value) -> Answer {
    let text = fs::read_to_string(fixture(&format!("payloads/{name}.json"))).unwrap();
    let mut payload: Value = serde_json::from_str(&text).unwrap();
    payload["cwd"] = json!(sandbox.cwd());
    for (key, value) in fields.as_object().unwrap() {
        payload[key] = value.clone();
    }
    sandbox.raw(gate, payload.to_string())
}

fn command(text: &str) -> Value {
    json!({ "tool_input": { "command": text } })
}

fn cursor(sandbox: &Sandbox, gate: &str, mut payload: Value) -> Answer {
    payload["cursor_version"] = json!("3.0");
    payload["conversation_id"] = json!("conversation-1");
    payload["workspace_roots"] = json!([sandbox.cwd()]);
    sandbox.raw(gate, format!("\u{feff}{payload}"))
}

#[test]
fn a_block_has_exactly_the_keys_that_all_three_other_hosts_honour() {
    let sandbox = Sandbox::new();
    for (name, event) in [
        ("others/codex-PreToolUse", "PreToolUse"),
        ("others/gemini-BeforeTool", "BeforeTool"),
        ("others/copilot-PreToolUse", "PreToolUse"),
    ] {
        let answer = show(&sandbox, "pr-guidance-gate", name, command("gh pr create"));
        let reason = answer.assert_blocks("risk map");
        let nested = json!({
            "hookEventName": event,
            "permissionDecision": "deny",
            "permissionDecisionReason": reason,
        });
        let expected =
            json!({ "decision": "block", "reason": reason, "hookSpecificOutput": nested });
        assert_eq!(answer.json(), expected);
        show(&sandbox, "pr-guidance-gate", name, json!({})).assert_passes();
    }
}

#[test]
fn an_instruction_goes_where_each_host_reads_it() {
    let sandbox = Sandbox::new();
    sandbox
        .write(".gates.toml", "[[rules]]\nname = 'greet'\ncommand = 'echo'\nafter = 'Now wave.'");
    for (name, place) in [
        ("others/codex-PostToolUse", "/hookSpecificOutput/additionalContext"),
        ("others/gemini-AfterTool", "/hookSpecificOutput/additionalContext"),
        ("others/copilot-PostToolUse", "/additionalContext"),
    ] {
        let answer = show(&sandbox, "workflow-gate", name, json!({})).json();
        assert!(answer.pointer(place).unwrap().as_str().unwrap().contains("Now wave."), "{name}");
        assert_eq!(answer.as_object().unwrap().len(), 1, "{name}");
    }
    for failed in ["others/gemini-AfterTool-exit3", "others/copilot-PostToolUse-exit3"] {
        show(&sandbox, "workflow-gate", failed, json!({})).assert_passes();
    }
}

#[test]
fn the_advice_for_waiting_is_the_hosts_own() {
    let sandbox = Sandbox::new();
    for (name, advice) in [
        ("claude-code/PreToolUse.Bash", "run_in_background"),
        ("others/codex-PreToolUse", "write_stdin"),
        ("others/gemini-BeforeTool", "is_background"),
        ("others/copilot-PreToolUse", "async"),
    ] {
        let wait = command("until test -e done; do sleep 1; done");
        show(&sandbox, "block-spin-wait", name, wait).assert_blocks(advice);
    }
}

#[test]
fn an_mcp_create_is_recognised_under_each_hosts_prefix() {
    let sandbox = Sandbox::new();
    for name in ["codex-PreToolUse-mcp", "gemini-BeforeTool-mcp", "copilot-PreToolUse-mcp"] {
        let name = format!("others/{name}");
        let reason = show(&sandbox, "gate-chain pr-guidance-gate pr-review-gate", &name, json!({}))
            .assert_blocks("[pr-guidance-gate]");
        assert!(reason.contains("[pr-review-gate]"), "{reason}");
    }
}

#[test]
fn gemini_is_not_looped_although_it_forgets_a_refusal() {
    let sandbox = Sandbox::new();
    let stop = |prompt: &str, text: String| {
        let fields = json!({ "prompt": prompt, "prompt_response": text });
        show(&sandbox, SWEEP, "others/gemini-AfterAgent", fields).blocks()
    };
    let refusals = |prompt, ending: &str| {
        (1..=6).filter(|&turns| stop(prompt, format!("{ending}\n").repeat(turns))).count()
    };
    assert_eq!(refusals("Do the task.", PROMISE), 1);
    assert_eq!(refusals("Do another.", PROMISE), 1);
    assert_eq!(refusals("Go on.", r#"BLOCKED-ON-USER[PHYSICAL: "my feelings"]"#), 2);
}

#[test]
fn a_refusal_that_cannot_be_counted_is_not_made() {
    let sandbox = Sandbox::new();
    let unusable = sandbox.write("../not-a-folder", "");
    sandbox
        .with_env("XDG_STATE_HOME", unusable)
        .stop(SWEEP, PROMISE)
        .assert_tells_user("cannot save");
}

#[test]
fn cursor_is_answered_as_its_documentation_says() {
    let sandbox = Sandbox::new();
    let input = json!({ "command": "gh pr create" });
    for payload in [
        json!({ "hook_event_name": "preToolUse", "tool_name": "Shell", "tool_input": input, "cwd": "" }),
        json!({ "hook_event_name": "beforeShellExecution", "command": "gh pr create" }),
    ] {
        let answer = cursor(&sandbox, "pr-guidance-gate", payload).json();
        assert_eq!(answer["permission"], "deny");
        assert!(answer["agent_message"].as_str().unwrap().contains("risk map"));
    }
}

#[test]
fn cursors_prompts_meet_the_rules() {
    let sandbox = Sandbox::new();
    sandbox.write(".gates.toml", "[[rules]]\nname = 'x'\nprompt = 'ship it'\ndeny = 'Not today.'");
    let payload = json!({ "hook_event_name": "beforeSubmitPrompt", "prompt": "Now ship it" });
    let answer = cursor(&sandbox, "workflow-gate", payload).json();
    assert_eq!(answer["continue"], false);
    assert!(answer["user_message"].as_str().unwrap().contains("Not today."));
}

#[test]
fn cursor_is_never_trapped_at_a_stop() {
    let sandbox = Sandbox::new();
    let said = json!({ "role": "assistant", "message": { "content": [{ "type": "text", "text": PROMISE }] } });
    let transcript = sandbox.write(sandbox.transcript(), format!("{said}\n"));
    let stop = |status: &str, loop_count: Value| {
        let payload = json!({
            "hook_event_name": "stop",
            "status": status,
            "loop_count": loop_count,
            "transcript_path": transcript,
        });
        cursor(&sandbox, SWEEP, payload)
    };
    assert!(stop("completed", json!(0)).json()["followup_message"].is_string());
    stop("completed", json!(1)).assert_passes();
    stop("completed", Value::Null).assert_passes();
    stop("aborted", json!(0)).assert_passes();
}

#[test]
fn what_gemini_said_before_a_call_is_no_ending() {
    let sandbox = Sandbox::new();
    let stop = |narration: &str, last: &str, recorded: &str| {
        let record = json!({ "id": "1", "type": "gemini", "content": recorded });
        let fields = json!({
            "transcript_path": sandbox.write(sandbox.transcript(), record.to_string()),
            "prompt_response": format!("{narration}\n{last}"),
        });
        show(&sandbox, SWEEP, "others/gemini-AfterAgent", fields)
    };
    stop("I'll read the config first.", "The port is 8080.", "The port is 8080.").assert_passes();
    stop("NOTHING-OUTSTANDING", PROMISE, PROMISE).assert_blocks("a promise");
    stop("Let me check.", PROMISE, "An older message.").assert_blocks("a promise");
}

#[test]
fn arguments_may_come_as_a_string_of_json() {
    let sandbox = Sandbox::new();
    let fields = json!({ "toolArgs": json!({ "command": "pytest" }).to_string() });
    show(&sandbox, "block-unscoped-tests", "others/copilot-preToolUse-camel", fields)
        .assert_blocks("whole test suite");

    sandbox.sh("git branch feature");
    let payload = json!({
        "hook_event_name": "beforeMCPExecution",
        "tool_name": "create_pull_request",
        "tool_input": json!({ "head": "feature" }).to_string(),
    });
    let answer = cursor(&sandbox, "pr-review-gate", payload).json();
    assert!(answer["agent_message"].as_str().unwrap().contains("feature"), "{answer}");
}
