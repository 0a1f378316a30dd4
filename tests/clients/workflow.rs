//! `workflow-gate`: the project's own rules, on each kind of trigger.

use hook_gates_tests::{Client, Host, Sandbox, json};

use crate::project::{self, RAN};

const TAG: &str = "[workflow-gate]";
const STEP: &str = "[steps.checks]\nrun = [\"test ! -e broken\"]\n";

on_every_host!(
    a_command_waits_for_its_step_and_is_followed_by_an_instruction,
    a_rule_binds_from_the_moment_it_is_written,
    a_stop_waits_for_its_step_and_never_loops,
    a_rule_speaks_on_the_users_prompts_alone
);

fn project(host: Host, rules: &str) -> Sandbox {
    let sandbox = project::with_gates(host, "workflow-gate");
    sandbox.write(".gates.toml", format!("{STEP}{rules}"));
    sandbox.commit();
    sandbox
}

fn a_command_waits_for_its_step_and_is_followed_by_an_instruction(host: Host) {
    let rule = r#"
[[rules]]
name = "checked-deploy"
command = "deploy"
require = ["checks"]
after = "Watch health for five minutes."
"#;
    let sandbox = project(host, rule);
    sandbox.write("broken", "");
    let mut agent = Client::new(host, &sandbox).start("Deploy it.");
    let remedy = agent.shell("deploy").assert_has(TAG).assert_lacks(RAN).remedy("gates run");
    agent.shell(&remedy);
    agent.shell("deploy").assert_has(TAG).assert_lacks(RAN);
    agent.shell("rm broken");
    agent.shell(&remedy);
    agent.shell("deploy").assert_has(RAN).assert_has("Watch health for five minutes.");
    agent.finish("It is deployed.");
}

fn a_rule_binds_from_the_moment_it_is_written(host: Host) {
    let sandbox = project(host, "");
    let mut agent = Client::new(host, &sandbox).start("Update the lock file.");
    agent.create("app.lock", "one").assert_lacks(TAG);
    let rule =
        "[[rules]]\nname = \"locked\"\nedit = [\"*.lock\"]\ndeny = \"Use the package manager.\"\n";
    sandbox.write(".gates.toml", rule);
    agent.edit("app.lock", "one", "two").assert_has(TAG).assert_has("Use the package manager");
    agent.finish("It is unchanged.");
    assert_eq!(sandbox.read("app.lock"), "one\n");
}

fn a_stop_waits_for_its_step_and_never_loops(host: Host) {
    let sandbox =
        project(host, "[[rules]]\nname = \"checked\"\non = \"stop\"\nrequire = [\"checks\"]\n");
    let client = Client::new(host, &sandbox);
    client.start("What does this do?").finish("Nothing yet.");

    let mut agent = client.start("Add a file.");
    agent.create("cart.rs", "one");
    let remedy = agent.try_to_stop("It is added.").assert_has(TAG).remedy("gates run");
    agent.shell(&remedy);
    agent.finish("It is added and checked.");
    client.start("Is it checked?").finish("Yes.");

    let mut agent = client.start("Add another.");
    agent.create("broken", "one");
    agent.try_to_stop("It is added.").assert_has(TAG);
    agent.shell(&remedy);
    if agent.say("The checks fail.").is_some() {
        agent.shell(&remedy);
        agent.finish("The checks still fail.");
    }
}

fn a_rule_speaks_on_the_users_prompts_alone(host: Host) {
    let rule = "[[rules]]\nname = \"plan\"\nprompt = \"migration\"\nafter = \"Back up the database first.\"\n";
    let sandbox = project(host, rule);
    project::install(&sandbox, host, "user", "workflow-gate,require-outstanding-sweep");
    let mut agent = Client::new(host, &sandbox).start("Write the migration.");
    agent.seen().assert_has("Back up the database first.");
    // Gemini and Copilot send a refusal, which quotes the word, through their prompt hooks.
    agent.try_to_stop("Next step is the migration.").assert_lacks("Back up the database first.");
    agent.finish("It is written.");
}

#[test]
fn a_task_is_not_completed_before_its_step() {
    let rule = "[[rules]]\nname = \"checked\"\non = \"task-completed\"\nrequire = [\"checks\"]\n";
    let sandbox = project(Host::Claude, rule).with_env("CLAUDE_CODE_ENABLE_TODO_TOOLS", "1");
    let mut agent = Client::new(Host::Claude, &sandbox).start("Add a file.");
    agent.tool("TaskCreate", json!({ "subject": "Add a file", "description": "Add it." }));
    agent.create("cart.rs", "one");
    let complete = json!({ "taskId": "1", "status": "completed" });
    let remedy = agent.tool("TaskUpdate", complete.clone()).assert_has(TAG).remedy("gates run");
    agent.shell(&remedy);
    agent.tool("TaskUpdate", complete).assert_has("Updated").assert_lacks(TAG);
    agent.finish("It is added.");
}

#[test]
fn a_subagent_does_not_stop_before_its_step() {
    let rule = "[[rules]]\nname = \"checked\"\non = \"subagent-stop\"\nrequire = [\"checks\"]\n";
    let sandbox = project(Host::Claude, rule);
    let mut agent = Client::new(Host::Claude, &sandbox).start("Add a file.");
    agent.enter_subagent("general-purpose", "Add the cart.");
    agent.create("cart.rs", "one");
    let remedy = agent.try_to_stop("It is added.").assert_has(TAG).remedy("gates run");
    agent.shell(&remedy);
    agent.try_to_stop("It is added and checked.").assert_has("added and checked");
    agent.finish("It is added.");
}
