//! `gates run`, `mark`, `status`, `reset` and `do`.

use hook_gates_tests::{Answer, Sandbox, json};

const CONFIG: &str = r#"
[steps.lint]
run = "echo linting; echo lint >> ../log"

[steps.tests]
run = ["test ! -e ../broken", "echo tests >> ../log"]
require = ["lint"]

[steps.docs]
how = "Compare docs/ with your change."
require = ["tests"]

[steps.format]
run = ["echo tidy > docs/pull-requests.md"]

[commands."feature start"]
run = ['printf "[%s]" "$@"']

[commands.feature]
run = ["exit 3"]
"#;

fn project() -> Sandbox {
    let repo = Sandbox::new();
    repo.write(".gates.toml", CONFIG);
    repo.commit();
    repo
}

fn gates(repo: &Sandbox, line: &str) -> Answer {
    repo.run("gates", &line.split(' ').collect::<Vec<_>>())
}

fn status(repo: &Sandbox, step: &str) -> String {
    gates(repo, "status --json").json()["steps"][step]["status"].as_str().unwrap().to_owned()
}

#[test]
fn run_takes_required_steps_first_and_skips_what_is_fresh() {
    let repo = project();
    assert!(gates(&repo.in_dir("docs"), "run tests").assert_succeeds().contains("\nlinting\n"));
    assert!(gates(&repo, "run tests").assert_succeeds().contains("skipped"));
    gates(&repo, "run tests --force").assert_succeeds();
    assert_eq!(repo.read("../log"), "lint\ntests\ntests\n");
    assert_eq!(repo.sh("git status --porcelain"), "");
}

#[test]
fn a_failure_records_nothing_and_withdraws_the_pass() {
    let repo = project();
    gates(&repo, "run tests").assert_succeeds();
    repo.write("../broken", "");
    gates(&repo, "run tests --force").assert_fails("step `tests` failed");
    assert_eq!((status(&repo, "lint"), status(&repo, "tests")), ("fresh".into(), "stale".into()));
    assert_eq!(repo.read("../log"), "lint\ntests\n");
}

#[test]
fn content_that_changes_meanwhile_gets_no_pass() {
    let repo = project();
    gates(&repo, "run format").assert_fails("changed while it ran: docs/pull-requests.md");
    assert_eq!(status(&repo, "format"), "stale");
    gates(&repo, "run format").assert_succeeds();
}

#[test]
fn a_mark_is_only_for_a_step_without_commands_whose_requirements_hold() {
    let repo = project();
    gates(&repo, "mark tests").assert_fails("`gates run tests`");
    gates(&repo, "run docs")
        .assert_fails("Compare docs/ with your change. Then run `gates mark docs`");
    gates(&repo, "mark docs").assert_fails("`gates run lint`");
    gates(&repo, "mark dcos").assert_fails("did you mean `docs`");
    gates(&repo, "run tests").assert_succeeds();
    gates(&repo, "mark docs").assert_succeeds();
    assert_eq!(status(&repo, "docs"), "fresh");
}

#[test]
fn status_says_why_and_reset_clears() {
    let repo = project();
    gates(&repo, "run tests").assert_succeeds();
    repo.write("scratch.txt", "x");
    let tests = &gates(&repo, "status --json").json()["steps"]["tests"];
    assert_eq!((&tests["files"], &tests["ships"]), (&json!(["scratch.txt"]), &json!(true)));
    assert!(gates(&repo, "status").assert_succeeds().contains("changed: scratch.txt"));

    gates(&repo, "run tests").assert_succeeds();
    gates(&repo, "reset lint").assert_succeeds();
    assert!(gates(&repo, "status").stdout.contains("requires lint, which is stale"));
    gates(&repo, "reset").assert_succeeds();
    assert_eq!(repo.sh("ls .gates"), "");
}

#[test]
fn a_damaged_record_means_not_done_yet() {
    let repo = project();
    gates(&repo, "run lint").assert_succeeds();
    repo.sh("for record in .gates/*.json; do echo '{\"format\":' > $record; done");
    assert_eq!(status(&repo, "lint"), "stale");
    gates(&repo, "run lint").assert_succeeds();
    assert_eq!(status(&repo, "lint"), "fresh");
}

#[test]
fn a_cycle_is_an_error_of_the_configuration() {
    let repo = project();
    repo.write(".gates.toml", CONFIG.replace("[steps.lint]", "[steps.lint]\nrequires = \"docs\""));
    gates(&repo, "status")
        .assert_fails("line 2: steps require each other in a cycle: docs -> tests -> lint -> docs");
}

#[test]
fn outside_git_a_step_always_runs() {
    let folder = Sandbox::without_repo();
    folder.write(".gates.toml", CONFIG);
    gates(&folder, "run lint").assert_succeeds();
    gates(&folder, "run lint").assert_succeeds();
    assert_eq!(folder.read("../log"), "lint\nlint\n");
    assert_eq!(status(&folder, "lint"), "fresh");
}

#[test]
fn a_surface_gets_its_arguments_as_data() {
    let repo = project();
    let answer = repo.run("gates", &["do", "feature", "start", "a b", "$(touch x); '", "-f"]);
    assert_eq!(answer.assert_succeeds(), "[a b][$(touch x); '][-f]");
    gates(&repo, "do feature stop").assert_fails("`exit 3`");
    assert_eq!(gates(&repo, "do feature start --help").assert_succeeds(), "[--help]");
    assert!(gates(&repo, "do ship it").assert_succeeds().contains("nothing to run"));
}
