//! Whatever comes in, every gate answers by the failure policy and never crashes.

use std::fs;
use std::io::Write;
use std::process::Stdio;

use hook_gates_tests::{Answer, Sandbox, binary, fixture, json};

fn gates() -> impl Iterator<Item = &'static str> {
    hook_gates::GATES.iter().map(|gate| gate.about.name)
}

fn chain() -> String {
    gates().fold("gate-chain".to_owned(), |line, gate| format!("{line} {gate}"))
}

/// Runs every gate, in one process that may use 512 MiB, after the shell command `prelude`.
fn capped(sandbox: &Sandbox, prelude: &str, payload: &str) -> Answer {
    let script = format!("ulimit -v 524288 && {prelude} && exec \"$@\"");
    let chain = binary("gate-chain");
    let args = [vec!["-c", &script, "sh", chain.to_str().unwrap()], gates().collect()].concat();
    let answer = sandbox.run_with_input("sh", &args, payload);
    assert!(answer.code == 0 && answer.stderr.is_empty(), "{answer}");
    answer
}

fn before(sandbox: &Sandbox, command: &str) -> String {
    let call = json!({ "tool_name": "Bash", "tool_input": { "command": command } });
    sandbox.payload("PreToolUse", call).to_string()
}

#[test]
fn an_unreadable_payload_passes_and_the_user_is_told() {
    let sandbox = Sandbox::new();
    let whole = before(&sandbox, "gh pr create");
    let deep = "[".repeat(100_000);
    let nameless = r#"{"hook_event_name": 7}"#;
    let wrong_type = whole.replace("\"gh pr create\"", "[7]");
    for payload in
        ["", "\0", "null", "[]", "{}", nameless, &deep, &whole[..whole.len() - 9], &wrong_type]
    {
        for gate in gates() {
            sandbox.raw(gate, payload).assert_tells_user(&format!("[{gate}] Checked nothing"));
        }
    }
    sandbox.raw(&chain(), vec![b' '; 65 << 20]).assert_tells_user("64 MiB");
}

#[test]
fn damage_beside_the_command_does_not_hide_it() {
    let sandbox = Sandbox::new();
    let payload = before(&sandbox, "gh pr create --title HERE");
    let deep = format!("{{\"extra\":{}{},", "[".repeat(50_000), "]".repeat(50_000));
    for damaged in [
        payload.replace("HERE", "\\ud83d").into_bytes(),
        payload.replace("HERE", "\\ude80\\ud83d\\n").into_bytes(),
        payload
            .replace("HERE", "~")
            .bytes()
            .map(|byte| if byte == b'~' { 0xff } else { byte })
            .collect(),
        payload.replace("\"session-1\"", "7").into_bytes(),
        payload.replacen('{', &deep, 1).into_bytes(),
    ] {
        sandbox.raw("pr-guidance-gate", damaged).assert_blocks("risk map");
    }
}

#[test]
fn a_monstrous_command_is_blocked_only_if_it_holds_gated_words() {
    let sandbox = Sandbox::new();
    for monster in [
        "$(".repeat(10_000),
        format!("{}true{}", "$(".repeat(10_000), ")".repeat(10_000)),
        "{".repeat(100_000),
        "{ ".repeat(50_000),
        "true && ".repeat(20_000) + "true",
        "true | ".repeat(20_000) + "true",
        "eval ".repeat(5000) + "true",
        "f() { f; f; }; f".to_owned(),
        format!("echo {}", "x".repeat(5 << 20)),
    ] {
        let harmless = format!("echo high sleep test rfc api; {monster}");
        assert!(!capped(&sandbox, "true", &before(&sandbox, &harmless)).blocks());
        let gated = format!("gh pr create --fill; {monster}");
        let reason =
            capped(&sandbox, "true", &before(&sandbox, &gated)).assert_blocks("[pr-guidance-gate]");
        assert!(reason.len() < 5000, "the reason repeats the monster");
    }
}

#[test]
fn a_payload_of_very_many_words_or_keys_fits_in_memory() {
    let sandbox = Sandbox::new();
    let words = before(&sandbox, &format!("gh pr create {}", "x ".repeat(17 << 20)));
    capped(&sandbox, "true", &words).assert_blocks("[pr-guidance-gate]");
    let keys = format!("{{{}\"b\":1}}", "\"a\":1,".repeat(9 << 20));
    capped(&sandbox, "true", &keys).assert_tells_user("more than 100000 keys");
}

#[test]
fn a_missing_home_or_directory_changes_no_verdict() {
    let sandbox = Sandbox::new();
    capped(&sandbox, "unset HOME", &before(&sandbox, "gh pr create")).assert_blocks("risk map");
    capped(&sandbox, "unset HOME", &before(&sandbox, "ls")).assert_passes();
    let doomed = sandbox.in_dir("doomed");
    let payload = before(&doomed, "gh pr create; while :; do sleep 1; done");
    let reason = capped(&doomed, "rmdir ../doomed", &payload).assert_blocks("risk map");
    assert!(reason.contains("[block-spin-wait]"), "{reason}");
}

#[test]
fn a_fifo_or_a_huge_file_is_named_and_not_read() {
    for (make, cause) in [("mkfifo", "not a regular file"), ("truncate -s 4G", "larger than")] {
        for file in [".gates.toml", "docs/pull-requests.md"] {
            let sandbox = Sandbox::new();
            sandbox.sh(&format!("rm -f {file} && {make} {file}"));
            let payload = before(&sandbox, "gh pr create");
            capped(&sandbox, "true", &payload).assert_blocks(&format!("{file}: {cause}"));
            assert!(!sandbox.stop(&chain(), "All done.").blocks());
        }
    }
}

#[test]
fn a_closed_output_is_no_crash() {
    let sandbox = Sandbox::new();
    let mut gate = sandbox.command("pr-guidance-gate");
    let mut child = gate.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    child.stdin.take().unwrap().write_all(before(&sandbox, "gh pr create").as_bytes()).unwrap();
    assert!(child.wait().unwrap().success());
    capped(&sandbox, "exec >&-", &before(&sandbox, "gh pr create")).assert_passes();
}

#[test]
fn no_captured_payload_is_unreadable_or_allowed_outright() {
    let sandbox = Sandbox::new();
    for host in ["claude-code", "others"] {
        for file in fs::read_dir(fixture(&format!("payloads/{host}"))).unwrap() {
            let path = file.unwrap().path();
            if path.extension().unwrap() == "json" {
                let project = sandbox.cwd().to_str().unwrap();
                let payload =
                    fs::read_to_string(&path).unwrap().replace("/home/dev/project", project);
                let said = capped(&sandbox, "true", &payload).stdout;
                assert!(
                    !said.contains("unreadable") && !said.contains("\"allow\""),
                    "{path:?}: {said}"
                );
            }
        }
    }
}

#[test]
fn arguments_never_end_in_the_exit_code_that_blocks() {
    let sandbox = Sandbox::new();
    for gate in gates() {
        assert!(sandbox.run(gate, &["--help"]).assert_succeeds().contains("Usage"));
        assert!(sandbox.run(gate, &["--version"]).assert_succeeds().starts_with(gate));
        assert_eq!(sandbox.run(gate, &["--wrong"]).code, 1);
    }
    let answer = sandbox.before("gate-chain from-the-future pr-guidance-gate", "gh pr create");
    answer.assert_blocks("risk map");
    assert!(answer.user_message().unwrap().contains("from-the-future"));
}
