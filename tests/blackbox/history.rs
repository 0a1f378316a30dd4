//! `gates stats` and `gates replay`.

use std::path::Path;

use hook_gates_tests::{Sandbox, Value, fixture, json};

use crate::conversation::Conversation;

const TESTS: &str = "block-unscoped-tests";
const SWEEP: &str = "require-outstanding-sweep";
const NO_TESTS: &str = "[block-unscoped-tests] Scope it.";
const OFFER: &str = "Want me to run the migration?";
const PROMISE: &str = "Next step is the migration.";

fn report(sandbox: &Sandbox, args: &[&str]) -> Value {
    serde_json::from_str(&sandbox.run("gates", &[args, &["--json"]].concat()).assert_succeeds())
        .unwrap()
}

fn report_on(sandbox: &Sandbox, name: &str, path: &Path) -> Value {
    report(sandbox, &[name, path.to_str().unwrap()])
}

fn figures<const N: usize>(row: &Value, keys: [&str; N]) -> [u64; N] {
    keys.map(|key| row[key].as_u64().unwrap_or_else(|| panic!("no {key} in {row:#}")))
}

#[test]
fn what_the_real_clients_wrote_is_counted_exactly() {
    let sandbox = Sandbox::new();
    // A chain of two gates blocks a command, an edit, an MCP call and any subagent's command.
    for (name, calls, stops) in
        [("claude", 4, 2), ("codex.jsonl", 3, 1), ("gemini.jsonl", 3, 1), ("copilot.jsonl", 4, 1)]
    {
        let path = fixture(&format!("transcripts/{name}"));
        let stats = report_on(&sandbox, "stats", &path);
        let gates = ["block-spin-wait", TESTS, SWEEP, "workflow-gate", "pr-review-gate"];
        let blocks = gates.map(|gate| &stats["gates"][gate]["blocks"]);
        assert_eq!(blocks, [calls, calls, stops, stops, 0], "{name}");
        assert_eq!(figures(&stats["gates"][TESTS], ["retries", "got_through"]), [3, 3], "{name}");
        let examples = &report_on(&sandbox, "replay", &path)["gates"][SWEEP]["examples"];
        assert!(
            examples
                .as_array()
                .unwrap()
                .contains(&json!({ "text": "Want me to add tests?", "count": 1 })),
            "{name}"
        );
    }
    let stats = report_on(&sandbox, "stats", &fixture("transcripts/codex-script.jsonl"));
    assert_eq!(
        stats["gates"]["block-spin-wait"]["most_blocked"],
        json!([{ "text": "echo blockme", "count": 1 }])
    );
    assert_eq!(stats["commands"], 2);
}

#[test]
fn stats_follow_retries_and_waivers() {
    let sandbox = Sandbox::new();
    let waived = "pytest # WAIVE block-unscoped-tests: \"run the whole suite\"";
    let mut first = Conversation::new(&sandbox, "a");
    first
        .user(NO_TESTS)
        .says(NO_TESTS)
        .runs("cat log", &format!("PreToolUse:Bash hook error: {NO_TESTS}"));
    first.is_blocked("ls", "Another hook, unlike [block-unscoped-tests] , says no.");
    first
        .is_blocked("pytest", NO_TESTS)
        .is_blocked("pytest", NO_TESTS)
        .is_blocked(waived, NO_TESTS);
    first.is_blocked(waived, "[pr-guidance-gate] Read the guidelines.");
    first.runs(waived, "ok").runs(&format!("echo '{waived}'"), "").save_as("logs/a.jsonl");
    let mut second = Conversation::new(&sandbox, "b");
    second.on("2026-03-03").is_blocked("jest \x1b[2J", NO_TESTS).save_as("logs/deeper/b.jsonl");

    let row = &report(&sandbox, &["stats", "logs"])["gates"][TESTS];
    assert_eq!(
        figures(row, ["blocks", "sessions", "retries", "got_through", "waivers"]),
        [4, 2, 3, 1, 1]
    );
    assert_eq!(row["by_day"], json!({ "2026-03-01": 3, "2026-03-03": 1 }));
    assert_eq!(row["most_blocked"][0], json!({ "text": "pytest", "count": 2 }));
    assert_eq!(
        report(&sandbox, &["stats", "logs", "--since", "2026-03-02"])["gates"][TESTS]["blocks"],
        1
    );
    assert_eq!(report(&sandbox, &["stats", "logs", "--since", "1h"])["gates"][TESTS]["blocks"], 0);

    let text = sandbox.run("gates", &["stats", "logs"]).assert_succeeds();
    for part in
        ["1 of 3", "█·▃", "keep fighting block-unscoped-tests", "Never fired: block-spin-wait,"]
    {
        assert!(text.contains(part), "no {part} in\n{text}");
    }
    assert!(!text.contains('\x1b'));
}

#[test]
fn replay_judges_only_the_stops_that_the_sweep_would() {
    let sandbox = Sandbox::new();
    let forged = "BLOCKED-ON-USER[QUOTE: \"wait for my word\"]";
    let mut it = Conversation::new(&sandbox, "a");
    let blocks = |it: &mut Conversation| {
        report_on(&sandbox, "replay", &it.save())["gates"][SWEEP]["blocks"].clone()
    };
    it.user("One.").says(PROMISE).runs("ls", "").says("The migration ran.");
    it.user("Two.").says(OFFER).user_with("[Request interrupted by user]", json!({}));
    it.user_with("Three.", json!({ "permissionMode": "plan" })).says(OFFER);
    it.user("Four.").calls(
        "Bash",
        json!({ "command": "make" }),
        "",
        json!({ "backgroundTaskId": "b" }),
    );
    assert_eq!(blocks(it.says(PROMISE)), 0);
    it.user("<task-notification><tool-use-id>toolu_a_11</tool-use-id><status>done</status>");
    assert_eq!(
        blocks(it.says(PROMISE).is_refused("[require-outstanding-sweep] No.").says(OFFER)),
        1
    );
    assert_eq!(
        blocks(it.user("Five.").says(forged).user("Fine, wait for my word.").says(forged)),
        2
    );
    assert!(!sandbox.home().join(".local").exists() && !sandbox.path(".gates").exists());
}

#[test]
fn replay_judges_a_repeated_command_by_its_circumstances() {
    let sandbox = Sandbox::new();
    let waived = "pytest # WAIVE block-unscoped-tests: \"run the whole suite\"";
    let spin = "until ready; do sleep 5; done";
    let mut it = Conversation::new(&sandbox, "a");
    it.user("Fix it.").runs(waived, "").user("Now run the whole suite.").runs(waived, "");
    it.runs(spin, "").calls(
        "Bash",
        json!({ "command": spin, "run_in_background": true }),
        "",
        json!({}),
    );
    let gates = &report_on(&sandbox, "replay", &it.runs(spin, "").save())["gates"];
    assert_eq!([&gates[TESTS]["blocks"], &gates["block-spin-wait"]["blocks"]], [1, 2]);
}

#[test]
fn replay_runs_the_users_rules_and_names_those_that_need_state() {
    let sandbox = Sandbox::new();
    let rules = r#"
        steps.tests.run = ["true"]
        rules = [
            { name = "no-force", command = "git push --force", deny = "No." },
            { name = "tested", command = "git push", require = "tests" },
        ]"#;
    sandbox.write(".gates.toml", rules);
    let mut it = Conversation::new(&sandbox, "a");
    let file =
        it.runs("git push", "").runs("git push --force", "").runs("gh pr create --fill", "").save();
    let gates = &report_on(&sandbox, "replay", &file)["gates"];
    assert_eq!(
        gates["workflow-gate"]["examples"],
        json!([{ "text": "git push --force", "count": 1 }])
    );
    assert_eq!(
        gates["workflow-gate"]["needs_state"],
        json!(["rule `tested` needs the steps that had passed"])
    );
    assert_eq!(gates["pr-guidance-gate"]["blocks"], 1);
    assert_eq!(
        [&gates["pr-review-gate"]["blocks"], &gates["pr-review-gate"]["replayed"]],
        [&json!(0), &json!(false)]
    );

    sandbox.write(".gates.toml", "rules = 7");
    let broken = report_on(&sandbox, "replay", &file);
    assert!(
        broken["config_error"].is_string() && broken["gates"]["workflow-gate"]["blocks"] == 0,
        "{broken:#}"
    );
}

#[test]
fn the_default_is_this_projects_history_on_every_host() {
    let sandbox = Sandbox::new();
    let folder = sandbox.root().join("config");
    let sandbox = sandbox.with_env("CLAUDE_CONFIG_DIR", &folder);
    sandbox.sh("git worktree add -q ../tree");
    let other = sandbox.new_repo("my project 2");
    for (name, view) in
        [("a", &sandbox.in_dir("docs")), ("b", &sandbox.in_dir("../tree")), ("c", &other)]
    {
        Conversation::new(view, name)
            .is_blocked("pytest", NO_TESTS)
            .save_as(folder.join(format!("projects/p/{name}.jsonl")));
    }
    let root = sandbox.cwd().to_str().unwrap();
    for (host, file) in [
        ("codex", ".codex/sessions/2027/01/03/rollout.jsonl"),
        ("copilot", ".copilot/session-state/1/events.jsonl"),
        ("gemini", ".gemini/tmp/p/chats/session.jsonl"),
    ] {
        let text = sandbox.read(fixture(&format!("transcripts/{host}.jsonl")));
        sandbox.write(sandbox.home().join(file), text.replace("/home/dev/project", root));
    }
    sandbox.write(sandbox.home().join(".gemini/tmp/p/.project_root"), root);

    let sessions =
        |view: &Sandbox, args: &[&str]| report(view, args)["gates"][TESTS]["sessions"].clone();
    assert_eq!(sessions(&sandbox.in_dir("docs"), &["stats"]), 5);
    assert_eq!(sessions(&other, &["stats"]), 1);
    assert_eq!(sessions(&other, &["stats", "--project", "../tree"]), 5);
    assert_eq!(sessions(&other, &["stats", "../config"]), 3);
    assert_eq!(sessions(&other, &["stats", "../config", "--project", "."]), 1);
}

#[test]
fn a_file_that_several_workers_share_loses_nothing() {
    let sandbox = Sandbox::new();
    let mut it = Conversation::new(&sandbox, "a");
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..60 {
        let reason = format!("{NO_TESTS}{}", " ".repeat(random.usize(..150_000)));
        it.user("Go.").is_blocked("pytest", &reason).runs("pytest -k a", "ok").says(OFFER);
        it.line("{\"type\":\"user\",\"message\":{\"cut").line("").line("not JSON");
    }
    let file = it
        .user("Go.")
        .runs("cat image", &"A".repeat(5 << 20))
        .is_blocked("pytest", NO_TESTS)
        .save();
    sandbox.write(&file, format!("\u{feff}{}", sandbox.read(&file).replace('\n', "\r\n")));
    let stats = report_on(&sandbox, "stats", &file);
    assert_eq!(figures(&stats, ["commands", "stops", "damaged_lines"]), [122, 60, 120]);
    assert_eq!(figures(&stats["gates"][TESTS], ["blocks", "got_through"]), [61, 60]);
    let replay = &report_on(&sandbox, "replay", &file)["gates"];
    assert_eq!([&replay[TESTS]["blocks"], &replay[SWEEP]["blocks"]], [61, 60]);
}

#[test]
fn examples_show_no_secret() {
    let sandbox = Sandbox::new();
    let mut it = Conversation::new(&sandbox, "a");
    let file = it.is_blocked("DB_PASSWORD=hunter2 pytest", NO_TESTS).save();
    for name in ["stats", "replay"] {
        let text = report_on(&sandbox, name, &file).to_string();
        assert!(text.contains("DB_PASSWORD=[masked] pytest"), "{text}");
    }
}

#[test]
fn a_file_without_a_conversation_is_named_and_spoils_nothing() {
    let sandbox = Sandbox::new();
    Conversation::new(&sandbox, "a").is_blocked("pytest", NO_TESTS).save_as("logs/a.jsonl");
    sandbox.write("logs/b.jsonl", json!({ "type": "summary", "summary": "Work" }).to_string());
    for args in [&["stats", "logs"][..], &["stats", "logs/a.jsonl", "logs/b.jsonl"]] {
        let stats = report(&sandbox, args);
        assert_eq!(stats["gates"][TESTS]["blocks"], 1);
        assert!(stats["unreadable"][0].as_str().unwrap().contains("b.jsonl: not a transcript"));
    }
    let later = sandbox.run("gates", &["stats", "logs", "--since", "2026-03-01T11:00"]);
    let text = later.assert_succeeds();
    assert!(text.contains("0 sessions") && !text.contains("Never fired"), "{text}");
}

#[cfg(unix)]
#[test]
fn bad_arguments_name_their_cause() {
    let sandbox = Sandbox::new();
    sandbox.sh("mkdir logs && mkfifo logs/pipe.jsonl");
    for (args, cause) in [
        (&["nowhere"][..], "nowhere: No such file"),
        (&["logs/pipe.jsonl"], "not a regular file"),
        (&["/dev/stdin"], "not a regular file"),
        (&["docs/pull-requests.md"], "not a transcript"),
        (&["--since", "soon"], "such as 7d"),
        (&["--project", "nowhere"], "no such folder"),
    ] {
        sandbox.run("gates", &[&["stats"], args].concat()).assert_fails(cause);
    }
    let text = sandbox.run("gates", &["replay", "logs"]).assert_succeeds();
    assert!(
        text.contains("Found no transcripts") && text.contains("pipe.jsonl: not a regular file"),
        "{text}"
    );
}
