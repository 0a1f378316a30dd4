//! `context-bundle-capture`: what it keeps, and that it never gets in the way.

#![cfg(unix)]

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use hook_gates_tests::{Sandbox, Value, fixture, json};

const HOOK: &str = "context-bundle-capture";

fn token() -> String {
    format!("ghp_{}", "a1B".repeat(12))
}

fn folder(sandbox: &Sandbox) -> PathBuf {
    sandbox.home().join(".local/state/gates/bundles")
}

fn files(sandbox: &Sandbox) -> BTreeSet<String> {
    let entries = fs::read_dir(folder(sandbox)).into_iter().flatten();
    entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
}

fn records_in(sandbox: &Sandbox, file: &str) -> Vec<Value> {
    let text = sandbox.read(folder(sandbox).join(file));
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn records(sandbox: &Sandbox) -> Vec<Value> {
    records_in(sandbox, "session-1.jsonl")
}

fn configure(sandbox: &Sandbox, options: &str) {
    let file = sandbox.home().join(".config/gates/config.toml");
    sandbox.write(file, format!("[context-bundle-capture]\n{options}\n"));
}

#[test]
fn each_event_is_a_line_in_its_sessions_private_bundle() {
    let sandbox = Sandbox::new();
    sandbox.event(HOOK, "UserPromptSubmit", json!({ "prompt": "Fix it" })).assert_passes();
    sandbox.before(HOOK, "make").assert_passes();
    sandbox.after(HOOK, "make", "built").assert_passes();
    sandbox.event(HOOK, "Notification", json!({ "message": "Waiting" })).assert_passes();
    sandbox.stop(HOOK, "Done.").assert_passes();
    let records = records(&sandbox);
    let events: Vec<_> = records.iter().map(|record| record["event"].as_str().unwrap()).collect();
    assert_eq!(events, ["prompt", "tool-call", "tool-result", "notification", "stop"]);
    assert_eq!(records[2]["payload"]["tool_response"]["stdout"], "built");
    assert_eq!(records[0]["format"], 1);
    assert_eq!(sandbox.sh("find ~/.local/state -perm /077; git status --porcelain --ignored"), "");
}

#[test]
fn every_captured_payload_of_every_host_is_kept_as_it_was() {
    let sandbox = Sandbox::new();
    let hosts = ["claude-code", "others"].map(|host| fixture(&format!("payloads/{host}")));
    let paths = hosts.iter().flat_map(|host| fs::read_dir(host).unwrap());
    let mut sent = Vec::new();
    for path in paths.map(|entry| entry.unwrap().path()) {
        if path.extension().is_some_and(|ending| ending == "json") {
            sandbox.raw(HOOK, sandbox.read(&path)).assert_passes();
            sent.push((serde_json::from_str::<Value>(&sandbox.read(&path)).unwrap(), path));
        }
    }
    let kept: Vec<_> = files(&sandbox).iter().flat_map(|file| records_in(&sandbox, file)).collect();
    assert_eq!(kept.len(), sent.len());
    for (payload, path) in sent {
        assert!(kept.iter().any(|record| record["payload"] == payload), "{}", path.display());
    }
}

#[test]
fn secrets_are_masked_and_large_outputs_cut() {
    let sandbox = Sandbox::new().with_env("SHOP_API_KEY", "from-the-environment");
    let output = format!("{} from-the-environment {} the end", token(), "x".repeat(1 << 20));
    sandbox.after(HOOK, "DB_PASSWORD=hunter2 make", &output).assert_passes();
    let many = json!({ "filenames": vec!["src/main.rs"; 100_000] });
    sandbox.after_tool(HOOK, "Glob", json!({}), many).assert_passes();
    let records = records(&sandbox);
    assert_eq!(records[0]["payload"]["tool_input"]["command"], "DB_PASSWORD=[masked] make");
    let kept = records[0]["payload"]["tool_response"]["stdout"].as_str().unwrap();
    assert!(kept.starts_with("[masked] [masked] x") && kept.ends_with("x the end"));
    assert!(records.iter().all(|record| record.to_string().len() < 12_000));
}

#[test]
fn fifty_at_once_lose_and_interleave_no_line() {
    let sandbox = Sandbox::new();
    std::thread::scope(|scope| {
        for number in 0..50 {
            let sandbox = &sandbox;
            let command = format!("{number} {}", "x".repeat(7000));
            scope.spawn(move || sandbox.after(HOOK, &command, &command).assert_passes());
        }
    });
    let commands = records(&sandbox).into_iter().map(|it| it["payload"]["tool_input"].to_string());
    assert_eq!(commands.collect::<BTreeSet<_>>().len(), 50);
}

#[test]
fn the_transcript_is_archived_once_masked_and_whole() {
    let sandbox = Sandbox::new();
    let long = "y".repeat(50_000);
    let transcript = format!("{}\n{{\"cut\": \"{}", json!({ "a": long, "b": token() }), token());
    sandbox.write(sandbox.transcript(), &transcript);
    for _ in 0..2 {
        sandbox.event(HOOK, "PreCompact", json!({ "trigger": "auto" })).assert_passes();
    }
    sandbox.write(sandbox.transcript(), "{}\n");
    sandbox.event(HOOK, "SessionStart", json!({ "source": "compact" })).assert_passes();
    let archive = format!("session-1.transcript-{}.jsonl", transcript.len());
    assert_eq!(files(&sandbox), ["session-1.jsonl".into(), archive.clone()].into());
    assert_eq!(
        sandbox.read(folder(&sandbox).join(archive)),
        transcript.replace(&token(), "[masked]")
    );
    assert_eq!(sandbox.sh("find ~/.local/state -perm /077"), "");
}

#[test]
fn old_bundles_go_by_age_and_by_total_size() {
    let sandbox = Sandbox::new();
    configure(&sandbox, "keep = '7 days'\nmax_megabytes = 1\nmisspelt = 1");
    let bundles = sandbox.in_dir(folder(&sandbox));
    bundles.sh("touch -t 200001010000 ancient.jsonl; for f in older newer; do
        dd if=/dev/zero of=$f.jsonl bs=1000 count=600 2>/dev/null; sleep 0.02; done");
    sandbox.before(HOOK, "ls").assert_passes();
    assert_eq!(files(&sandbox).len(), 4, "nothing goes while the configuration is broken");
    configure(&sandbox, "keep = '7 days'\nmax_megabytes = 1");
    sandbox.event(HOOK, "SessionStart", json!({ "source": "resume" })).assert_passes();
    assert_eq!(files(&sandbox), ["newer.jsonl".into(), "session-1.jsonl".into()].into());
}

#[test]
fn a_notification_reaches_the_users_command_as_data_and_is_not_waited_for() {
    let sandbox = Sandbox::new();
    sandbox.sh("mkfifo ~/heard");
    // Opening the FIFO holds the command up until the hook has ended and the test reads it.
    sandbox.stub("tell", r#"echo noise; { printf '%s|' "$@"; cat; } > heard"#);
    configure(&sandbox, "notify = ['tell', 'say {text}', '{text}']");
    let message = format!("-f $(touch owned); '{}'", token());
    sandbox.event(HOOK, "Notification", json!({ "message": message })).assert_passes();
    let text = "-f $(touch owned); '[masked]'";
    assert_eq!(sandbox.sh("cat ~/heard"), format!("say {{text}}| {text}|{text}"));
}

#[test]
fn only_the_user_configures_it() {
    let sandbox = Sandbox::new();
    let table = "[context-bundle-capture]\nmode = 'off'\nnotify = ['touch', 'owned']\n";
    sandbox.write(".gates.toml", table);
    sandbox.event(HOOK, "Notification", json!({ "message": "Hello" })).assert_passes();
    configure(&sandbox, "mode = 'off'");
    sandbox.before(HOOK, "ls").assert_passes();
    assert_eq!(records(&sandbox).len(), 1);
    assert_eq!(sandbox.sh("find .. -name owned"), "");
}

#[test]
fn a_session_id_is_only_ever_a_file_name() {
    let sandbox = Sandbox::new();
    let ids = ["../../../escape", "/tmp/escape", "..", "a\0b", "A", "a", "", &"é".repeat(5000)];
    for id in ids {
        sandbox.event(HOOK, "Stop", json!({ "session_id": id })).assert_passes();
    }
    assert_eq!(files(&sandbox).len(), ids.len());
    assert_eq!(sandbox.sh("find ~/.local -type f | wc -l"), ids.len().to_string());
}

#[test]
fn bad_input_and_arguments_pass_in_silence() {
    let sandbox = Sandbox::new();
    let deep =
        format!(r#"{{"hook_event_name":"Stop","a":{}{}}}"#, "[".repeat(50_000), "]".repeat(50_000));
    for input in ["", "[1]", &format!("{{\"prompt\": \"{}", token()), "\u{0}\n\n"] {
        sandbox.raw(HOOK, input).assert_passes();
    }
    let unreadable = records_in(&sandbox, "unknown.jsonl");
    assert_eq!(unreadable.len(), 3);
    assert_eq!(unreadable[1]["payload"], "{\"prompt\": \"[masked]");
    sandbox.raw(HOOK, deep).assert_passes();
    sandbox.before(&format!("{HOOK} --unknown x"), "ls").assert_passes();
    assert_eq!(records(&sandbox).len(), 1);
    assert!(sandbox.run(HOOK, &["--version"]).assert_succeeds().starts_with(HOOK));
}

#[test]
fn a_disk_that_takes_no_more_leaves_no_trace() {
    let sandbox = Sandbox::new();
    sandbox.before(HOOK, "ls").assert_passes();
    sandbox.write(sandbox.transcript(), "{}\n".repeat(5000));
    let large = sandbox.payload("PreCompact", json!({ "custom_instructions": "x".repeat(5000) }));
    let limited = format!("ulimit -f 2; exec {HOOK}");
    sandbox.run_with_input("sh", &["-c", &limited], large.to_string()).assert_passes();
    assert_eq!((records(&sandbox).len(), files(&sandbox).len()), (1, 1));

    sandbox.with_env("HOME", "").before(HOOK, "ls").assert_passes();
    sandbox.with_env("XDG_STATE_HOME", sandbox.transcript()).before(HOOK, "ls").assert_passes();
    sandbox.sh("cd ~/.local/state/gates/bundles; rm *; mkfifo session-1.jsonl fifo");
    let fifo = json!({ "transcript_path": folder(&sandbox).join("fifo") });
    sandbox.event(HOOK, "PreCompact", fifo).assert_passes();
}
