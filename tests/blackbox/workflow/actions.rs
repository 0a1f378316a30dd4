//! `require`, `after`, `limit` and waivers.

use hook_gates_tests::{Sandbox, json};

use super::{GATE, project, with_rule};
use crate::steps::follow_remedy;

#[test]
fn one_reason_lists_the_steps_of_all_rules() {
    let repo = project(
        r#"
        steps.lint.run = "true"
        steps.tests = { run = "true", require = "lint" }
        steps.docs.how = "Read them."
        rules = [
            { name = "a", command = "git push", require = "tests" },
            { name = "b", command = "git push", require = "docs" },
        ]
        "#,
    );
    follow_remedy(&repo, GATE, "git push", "false");
}

#[test]
fn a_step_that_does_not_exist_blocks_only_its_rule() {
    let repo = with_rule("command = \"git push\"\nrequire = \"chekc\"");
    repo.before(GATE, "git status").assert_passes();
    repo.before(GATE, "git push").assert_blocks("did you mean `check`");
}

#[test]
fn after_follows_only_a_success() {
    let repo = with_rule("command = \"git push\"\nafter = \"Watch CI.\"");
    repo.before(GATE, "git push").assert_passes();
    let (pushed, rejected) = ("   1..2  main -> main", " ! [rejected] main -> main\nerror: failed");
    for (command, output) in [
        ("git push", ""),
        ("git push > log && echo error: none", "error: none"),
        ("git push 2>&1 | tail -1", pushed),
    ] {
        assert_eq!(
            repo.after(GATE, command, output).assert_instructs(""),
            "[workflow-gate] Watch CI."
        );
    }
    for command in ["git push 2>&1 | tail", "git push || true", "git push; ls", "! git push"] {
        repo.after(GATE, command, rejected).assert_passes();
    }
    let (input, output) = (json!({ "command": "git push; ls" }), json!({ "stdout": rejected }));
    repo.after_tool(GATE, "PowerShell", input, output).assert_passes();
    for command in ["git push --dry-run", "git push &", "echo git push"] {
        repo.after(GATE, command, pushed).assert_passes();
    }
    repo.after(GATE, "git push -q | cat", "").assert_instructs("If `git push -q` succeeded: Watch");
    let failure =
        json!({ "tool_name": "Bash", "tool_input": { "command": "git push" }, "error": "" });
    repo.event(GATE, "PostToolUseFailure", failure).assert_passes();
}

#[test]
fn after_remembers_the_changes_that_a_commit_took() {
    let repo = with_rule("command = \"git commit\"\nchanged = \"*.sql\"\nafter = \"Migrate.\"");
    for (file, instructs) in [("a.sql", true), ("a.txt", false)] {
        repo.write(file, "x");
        repo.before(GATE, "git commit -m x").assert_passes();
        repo.commit();
        assert_eq!(repo.after(GATE, "git commit -m x", "").context().is_some(), instructs);
    }
}

fn limited(count: usize) -> Sandbox {
    with_rule(&format!("command = \"gh pr create\"\nlimit = {{ count = {count}, per = \"1d\" }}"))
}

fn create(repo: &Sandbox, number: usize) {
    let url = format!("https://github.com/acme/shop/pull/{number}");
    repo.after(GATE, "gh pr create", &url).assert_passes();
}

#[test]
fn a_limit_counts_each_success_once_in_every_work_tree() {
    let repo = limited(2);
    repo.sh("git worktree add -qb x ../linked");
    repo.before(GATE, "gh pr create; gh pr create; gh pr create").assert_blocks("no more than 2");
    repo.after(GATE, "gh pr create | tail", "pull request create failed").assert_passes();
    create(&repo, 1);
    create(&repo, 1);
    repo.before(GATE, "gh pr create").assert_passes();
    create(&repo.in_dir("../linked"), 2);
    repo.before(GATE, "gh pr create").assert_blocks("The next is allowed in");
    repo.before_tool(GATE, "mcp__github__create_pull_request", json!({}))
        .assert_blocks("limit of 2");

    repo.sh("gates reset");
    assert!(repo.before(GATE, "gh pr create").blocks());
    repo.sh("gates reset --limits");
    repo.before(GATE, "gh pr create").assert_passes();
}

#[test]
fn a_hook_that_fires_twice_counts_once_where_calls_have_no_id() {
    let repo = with_rule("command = \"deploy\"\nlimit = { count = 2, per = \"1h\" }");
    let report = |stdout: &str| {
        let (input, response) = (json!({ "command": "deploy" }), json!({ "stdout": stdout }));
        let fields = json!({ "tool_name": "Bash", "tool_input": input, "tool_response": response });
        repo.event(GATE, "PostToolUse", fields).assert_passes();
    };
    report("build 1");
    report("build 1");
    repo.before(GATE, "deploy").assert_passes();
    report("build 2");
    repo.before(GATE, "deploy").assert_blocks("with 2 used");
}

#[test]
fn fifty_successes_at_once_are_all_counted() {
    let repo = &limited(50);
    std::thread::scope(|scope| {
        (0..50).for_each(|number| _ = scope.spawn(move || create(repo, number)))
    });
    repo.before(GATE, "gh pr create").assert_blocks("with 50 used");
}

#[test]
fn a_success_counts_only_for_its_period() {
    let repo = limited(1);
    create(&repo, 1);
    repo.write(".gates.toml", repo.read(".gates.toml").replace("1d", "0s"));
    repo.before(GATE, "gh pr create").assert_passes();
}

#[test]
fn only_a_waivable_rule_yields_to_the_users_words() {
    let command = "git push # WAIVE mine: \"push it straight away\"";
    let said = json!({
        "type": "user",
        "message": { "role": "user", "content": "Please push it straight away." },
    });
    let repo = with_rule("command = \"git push\"\ndeny = \"No.\"\nwaivable = true");
    repo.write(repo.transcript(), format!("{said}\n"));
    repo.before(GATE, "git push").assert_blocks("# WAIVE mine:");
    repo.before(GATE, command).assert_passes();
    repo.before(GATE, &command.replace("straight", "right")).assert_blocks("does not hold");

    repo.write(".gates.toml", repo.read(".gates.toml").replace("waivable = true", ""));
    assert!(!repo.before(GATE, command).assert_blocks("No.").contains("WAIVE"));
}
