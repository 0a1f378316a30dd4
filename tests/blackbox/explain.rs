//! `gates explain` and `gates test`.

use hook_gates_tests::{Sandbox, Value, json};

const RULE: &str = "[[rules]]\nname = 'no-push'\ncommand = 'git push'\ndeny = 'Ask first.'\n";

fn explain(sandbox: &Sandbox, args: &[&str]) -> Value {
    sandbox.run("gates", &[&["explain", "--json"], args].concat()).json()
}

#[test]
fn explain_gives_the_hooks_own_reason_and_the_invocations() {
    let sandbox = Sandbox::new();
    let command = "cd docs && until timeout 5 pytest; do sleep 1; done";
    let explained = explain(&sandbox, &[command]);
    for gate in ["block-spin-wait", "block-unscoped-tests"] {
        assert_eq!(explained["gates"][gate]["verdict"], "block");
        assert_eq!(
            explained["gates"][gate]["reason"],
            json!(sandbox.before(gate, command).reason())
        );
    }
    assert_eq!(explained["gates"]["block-spin-wait"]["culprit"], "sleep 1");
    assert_eq!(explained["gates"]["pr-guidance-gate"]["verdict"], "pass");
    let pytest = json!({
        "program": "pytest", "args": [], "directory": "docs", "notes": ["in a loop", "under timeout"],
    });
    assert_eq!(explained["invocations"][1], pytest);
}

#[test]
fn explain_names_the_file_that_set_each_value() {
    let sandbox = Sandbox::new();
    let user = sandbox.home().join(".config/gates/config.toml");
    sandbox.write(&user, "[pr-guidance-gate]\nmode = 'warn'\ndoc = 'mine.md'");
    let project = sandbox
        .write(".gates.toml", format!("{RULE}[pr-guidance-gate]\nmode = 'off'\ndoc = 'theirs.md'"));
    let explained = explain(&sandbox, &["git", "push"]);
    assert_eq!(explained["gates"]["workflow-gate"]["verdict"], "block");
    let settings = explained["config"].as_array().unwrap();
    let file = |key| &settings.iter().find(|setting| setting["key"] == key).unwrap()["file"];
    assert_eq!(*file("pr-guidance-gate.mode"), json!(user));
    assert_eq!(*file("pr-guidance-gate.doc"), json!(project));
    assert_eq!(*file("rules[no-push]"), json!(project));
}

#[test]
fn explain_shows_the_mode_of_the_project_that_a_command_moves_to() {
    let sandbox = Sandbox::new();
    let file = sandbox.new_repo("other").write(".gates.toml", "pr-guidance-gate.mode = 'warn'");
    let explained = explain(&sandbox, &["cd ../other && gh pr create"]);
    assert_eq!(explained["gates"]["pr-guidance-gate"]["mode"], "warn");
    assert_eq!(explained["config"][0]["file"], json!(file));
}

#[test]
fn explain_judges_no_other_command_than_was_typed() {
    let sandbox = Sandbox::new();
    sandbox.run("gates", &["explain", "npm", "test", "--", "cart"]).assert_fails("in quotes");
    let explained = explain(&sandbox, &["--", "npm", "test", "--", "cart"]);
    assert_eq!(explained["invocations"][0]["args"], json!(["test", "--", "cart"]));
}

#[test]
fn explain_judges_a_stop_as_often_as_asked_and_leaves_no_state() {
    let sandbox = Sandbox::new();
    for _ in 0..4 {
        let explained = explain(&sandbox, &["--stop", "Want me to run the migration?"]);
        assert_eq!(explained["gates"]["require-outstanding-sweep"]["verdict"], "block");
        assert_eq!(explained["classifier"]["label"], "offer");
        assert!(explained["classifier"]["score"].as_f64().unwrap() > 0.5);
    }
    assert_eq!(sandbox.sh("git status --porcelain --ignored; ls -A ~"), ".gitconfig");
}

#[test]
fn reports_hold_no_escape_but_their_own_colour() {
    let sandbox = Sandbox::new();
    let args = ["explain", "pytest --tb '\x1b]0;owned\x07'"];
    let plain = sandbox.run("gates", &args).assert_succeeds();
    assert!(plain.contains("owned") && !plain.contains(['\x1b', '\x07']), "{plain}");
    let forced = sandbox.with_env("CLICOLOR_FORCE", "1");
    let coloured = forced.run("gates", &args).assert_succeeds();
    assert!(coloured.contains("\x1b[31m") && !coloured.contains("\x1b]"), "{coloured}");
    assert!(!forced.with_env("NO_COLOR", "1").run("gates", &args).stdout.contains('\x1b'));
}

#[test]
fn every_built_in_case_runs_and_passes_in_a_fresh_project() {
    let sandbox = Sandbox::new();
    let report = sandbox.run("gates", &["test"]).assert_succeeds();
    let cases = report.lines().filter(|line| line.starts_with("ok ")).count();
    assert!(cases > 100 && report.ends_with(&format!("{cases} passed, 0 failed, 0 skipped\n")));
    assert_eq!(sandbox.sh("git status --porcelain --ignored; ls -A ~"), ".gitconfig");
}

#[test]
fn what_the_user_has_allowed_or_the_project_lacks_is_skipped() {
    let sandbox = Sandbox::without_repo();
    let config = "[block-spin-wait]\nmode = 'off'\n[block-unscoped-tests]\nexempt = ['pytest']";
    sandbox.write(".gates.toml", config);
    let report = sandbox.run("gates", &["test"]).assert_succeeds();
    for why in ["the gate is off", "options allow it", "it needs a main checkout"] {
        assert!(report.contains(why), "{report}");
    }
}

#[test]
fn the_users_rules_then_failures_then_the_total_come_last() {
    let sandbox = Sandbox::new();
    sandbox.write(".gates.toml", format!("{RULE}blocks = ['git pull', 'git push']"));
    let report = sandbox.run("gates", &["test"]).stdout;
    let (_, end) = report.split_once("\nYour rules\n").unwrap();
    let starts: Vec<_> = end.lines().filter_map(|line| line.split_whitespace().next()).collect();
    assert!(matches!(starts[..], ["ok", "Failures", "FAIL", _total]), "{end}");
}

#[test]
fn a_wrong_case_a_flawed_rule_or_a_harmful_option_fails() {
    let sandbox = Sandbox::new();
    let test = |config: &str| {
        sandbox.write(".gates.toml", config);
        sandbox.run("gates", &["test"])
    };
    test(&format!("{RULE}blocks = ['git -C . push']\nallows = ['git pull']")).assert_succeeds();
    test(&format!("{RULE}blocks = ['git pull']"))
        .assert_fails("git pull (it does not set the rule off)");
    test(&format!("{RULE}allows = ['git push']")).assert_fails("1 failed");
    test(&format!("{RULE}args = '('")).assert_fails("can never fire");
    test("[[wrappers]]\ncommand = 'gh'").assert_fails("[[wrappers]] change its verdict");
    test("[require-outstanding-sweep.patterns]\noffer = ['.']").assert_fails("blocks it");
    test("[oops").assert_fails("line 1");
}

#[cfg(target_os = "linux")]
#[test]
fn json_that_does_not_fit_on_the_disk_is_an_error() {
    let script = "gates explain ls --json > /dev/full";
    Sandbox::new().run("sh", &["-c", script]).assert_fails("cannot write the report");
}
