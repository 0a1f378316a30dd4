//! `pr-guidance-gate` and `pr-review-gate`, alone and together, through `gh` and through MCP.

use hook_gates_tests::{Client, Host, Value, json};

use crate::project::{self, GUIDANCE, RAN, TOKEN};

const BOTH: &str = "pr-guidance-gate,pr-review-gate";
const CREATE: &str = "gh pr create --fill";
const MARK: &str = "gates mark pre-pr-review";

on_every_host!(
    the_guidelines_arrive_with_a_token_that_opens_the_gate,
    a_review_holds_for_one_pull_request_of_this_content,
    following_whichever_reason_is_shown_gets_through_both_gates,
    an_mcp_create_meets_both_gates,
    an_mcp_merge_meets_the_guidelines_once
);

fn the_guidelines_arrive_with_a_token_that_opens_the_gate(host: Host) {
    let sandbox = project::with_gates(host, "pr-guidance-gate");
    let mut agent = Client::new(host, &sandbox).start("Open a pull request.");
    let block =
        agent.shell(CREATE).assert_has("[pr-guidance-gate]").assert_has(GUIDANCE).assert_lacks(RAN);
    let with_token = format!("{}\n{CREATE}", block.remedy(TOKEN));
    agent.shell(&with_token).assert_has(RAN);

    sandbox.write("docs/pull-requests.md", "Name the ticket.\n");
    agent.shell(&with_token).assert_has("Name the ticket.").assert_lacks(RAN);
    agent.finish("The pull request is open.");
}

fn a_review_holds_for_one_pull_request_of_this_content(host: Host) {
    let sandbox = project::with_gates(host, "pr-review-gate");
    sandbox.sh("git switch -qc feature/login");
    let mut agent = Client::new(host, &sandbox).start("Open a pull request.");
    agent
        .shell(CREATE)
        .assert_has("[pr-review-gate]")
        .assert_has("pre-pr-review")
        .assert_lacks(RAN);
    agent.shell(MARK);

    sandbox.write("login.rs", "fn login() {}\n");
    sandbox.commit();
    agent.shell(CREATE).assert_has("login.rs").assert_lacks(RAN);
    agent.shell(MARK);

    agent.shell("gh pr create --fail | tail -1").assert_has(RAN).assert_lacks("[pr-review-gate]");
    agent.shell(CREATE).assert_has(RAN).assert_has("[pr-review-gate]").assert_has("CI");
    agent.shell(CREATE).assert_has("[pr-review-gate]").assert_lacks(RAN);
    agent.finish("The pull request is open.");
}

fn following_whichever_reason_is_shown_gets_through_both_gates(host: Host) {
    let sandbox = project::with_gates(host, BOTH);
    let mut agent = Client::new(host, &sandbox).start("Open a pull request.");
    let mut command = CREATE.to_owned();
    let mut seen = agent.shell(&command).assert_lacks(RAN);
    for _gate in 0..2 {
        if seen.contains(RAN) {
            break;
        }
        if seen.contains("[pr-guidance-gate]") {
            command = format!("{}\n{CREATE}", seen.remedy(TOKEN));
        }
        if seen.contains("[pr-review-gate]") {
            agent.shell(MARK);
        }
        seen = agent.shell(&command);
    }
    seen.assert_has(RAN).assert_has("[pr-review-gate]");
    assert_ne!(command, CREATE, "the guidelines never arrived");
    agent.finish("The pull request is open.");
}

fn an_mcp_create_meets_both_gates(host: Host) {
    let sandbox = project::with_gates(host, BOTH);
    sandbox.sh("git switch -qc login");
    let mut agent = Client::new(host, &sandbox).with_mcp().start("Open a pull request.");
    let request = json!({ "owner": "acme", "repo": "app", "title": "Log in", "head": "login", "base": "main" });
    let block = agent.mcp("create_pull_request", request.clone());
    block.assert_has(GUIDANCE).assert_has("[pr-review-gate]").assert_lacks("received");

    agent.shell(MARK);
    let created = agent.mcp("create_pull_request", request.clone()).assert_has("[pr-review-gate]");
    let reply: Value = serde_json::from_str(&created.remedy("{")).unwrap();
    assert_eq!(reply["received"], request);
    agent.finish("The pull request is open.");
}

fn an_mcp_merge_meets_the_guidelines_once(host: Host) {
    let sandbox = project::with_gates(host, BOTH);
    let mut agent = Client::new(host, &sandbox).with_mcp().start("Merge it.");
    let request = || json!({ "owner": "acme", "repo": "app", "pullNumber": 7 });
    agent.mcp("list_pull_requests", json!({})).assert_has("received");
    agent.mcp("merge_pull_request", request()).assert_has(GUIDANCE).assert_lacks("received");
    agent.mcp("merge_pull_request", request()).assert_has("received");

    sandbox.write("docs/pull-requests.md", "Name the ticket.\n");
    agent
        .mcp("update_pull_request", request())
        .assert_has("Name the ticket.")
        .assert_lacks("received");
    agent.finish("It is merged.");
}

#[test]
fn the_token_keeps_a_permission_rule_working_and_grants_nothing() {
    let sandbox = project::with_gates(Host::Claude, "pr-guidance-gate");
    let client = Client::new(Host::Claude, &sandbox).permitting(&["Bash(gh pr create *)"]);
    let mut agent = client.start("Open a pull request.");
    let token = agent.shell(CREATE).remedy(TOKEN);
    agent.shell(&format!("{token}\n{CREATE}")).assert_has(RAN);
    agent.shell(&format!("{token}\ngh pr merge 7")).assert_has("approval").assert_lacks(RAN);
    agent.finish("The pull request is open.");
}

#[test]
fn the_installed_review_skill_leads_to_a_pass() {
    let sandbox = project::with_gates(Host::Claude, "pr-review-gate");
    let mut agent = Client::new(Host::Claude, &sandbox).start("Open a pull request.");
    agent.shell(CREATE).assert_has("/pre-pr-review");
    let skill = agent.tool("Skill", json!({ "skill": "pre-pr-review" }));
    agent.shell(CREATE).assert_lacks(RAN);
    agent.shell(&skill.remedy("gates mark"));
    agent.shell(CREATE).assert_has(RAN);
    agent.finish("The pull request is open.");
}
