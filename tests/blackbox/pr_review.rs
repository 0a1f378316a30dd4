//! `pr-review-gate`, and the faults of the shell scripts that it replaces.

use hook_gates_tests::{Sandbox, json};

use crate::steps::follow_remedy;

const GATE: &str = "pr-review-gate";
const CREATE: &str = "gh pr create --fill";
const URL: &str = "https://github.com/acme/shop/pull/7\n";

fn reviewed() -> Sandbox {
    let repo = Sandbox::new();
    repo.sh("git switch -qc feature/login && gates mark pre-pr-review");
    repo
}

#[test]
fn one_review_opens_one_pull_request() {
    let repo = Sandbox::new();
    repo.before(GATE, CREATE).assert_blocks("/pre-pr-review");
    follow_remedy(&repo, GATE, CREATE, "false");
    repo.before(GATE, CREATE).assert_passes();
    let checklist = repo.after(GATE, CREATE, URL).assert_instructs("first CI results");
    assert!(checklist.contains("checklist") && checklist.contains("CLA"));
    repo.before(GATE, CREATE).assert_blocks("has not passed yet");
}

#[test]
fn a_project_that_gives_the_step_commands_is_told_to_run_them() {
    let repo = Sandbox::new();
    repo.write(".gates.toml", "[steps.pre-pr-review]\nrun = [\"true\"]\n");
    repo.before(GATE, CREATE).assert_blocks("`gates run pre-pr-review`");
    follow_remedy(&repo, GATE, CREATE, "false");
}

#[test]
fn a_review_is_of_content_and_not_of_a_branch_name() {
    let repo = reviewed();
    repo.before(GATE, CREATE).assert_passes();
    let twin = repo.new_repo("twin");
    twin.sh("git switch -qc feature/login");
    twin.before(GATE, CREATE).assert_blocks("branch feature/login");

    repo.sh("git switch -q --detach");
    repo.before(GATE, CREATE).assert_passes();
    repo.write("late.txt", "x");
    repo.commit();
    repo.before(GATE, CREATE).assert_blocks("late.txt");
}

#[test]
fn only_a_create_that_really_succeeded_clears_the_pass() {
    let repo = reviewed();
    let exists =
        format!("a pull request for branch \"x\" into branch \"main\" already exists:\n{URL}");
    for (command, output) in [
        ("gh pr create --help", URL),
        ("grep -r 'gh pr create' docs", URL),
        ("gh pr view --json url", URL),
        ("gh pr create 2>&1 | tail -3", "pull request create failed: GraphQL: No commits"),
        ("gh pr create 2>&1 | tail -3", &exists),
        ("gh pr create || gh pr view --json url -q .url", &format!("{exists}{URL}")),
        ("git push; gh pr create | cat", "remote: https://github.com/acme/shop/pull/new/x"),
        (CREATE, ""),
    ] {
        repo.after(GATE, command, output).assert_passes();
        repo.before(GATE, CREATE).assert_passes();
    }
    let output = "Opened https://git.example.com/acme/shop/pull/8.";
    repo.after(GATE, "url=$(gh pr create -f) && echo Opened $url.", output).assert_instructs("CI");
}

#[test]
fn the_branch_that_ships_is_the_one_judged() {
    let repo = reviewed();
    repo.new_repo("other");
    repo.before(GATE, "cd ../other && gh pr create").assert_blocks("other");
    repo.before(GATE, "git checkout -b x && gh pr create").assert_passes();
    repo.before(GATE, "git push origin HEAD:y && gh pr create --head y").assert_passes();
    repo.before(GATE, "gh pr create --head me:feature/login").assert_passes();
    repo.before(GATE, "gh pr create --head unknown").assert_blocks("git fetch");
    repo.before(GATE, "gh pr create --head unknown").assert_blocks("which git does not know");

    repo.sh("git worktree add -qb side ../side");
    let side = repo.in_dir("../side");
    side.write("side.txt", "x");
    side.commit();
    repo.before(GATE, "gh pr create --head side").assert_blocks("branch side");
    follow_remedy(&repo, GATE, "gh pr create -H side", "false");
    repo.after(GATE, "gh pr create --head side", URL).assert_instructs("CI");
    side.before(GATE, CREATE).assert_blocks("has not passed yet");
    repo.before(GATE, CREATE).assert_passes();
}

#[test]
fn the_pass_is_cleared_where_the_create_ran_and_not_where_the_line_ended() {
    for (start, command, end) in
        [("docs", "cd .. && gh pr create", "."), (".", "gh pr create && cd ../other", "../other")]
    {
        let repo = reviewed();
        repo.new_repo("other");
        repo.in_dir(start).before(GATE, command).assert_passes();
        repo.in_dir(end).after(GATE, command, URL).assert_instructs("CI");
        repo.before(GATE, CREATE).assert_blocks("has not passed yet");
    }
}

#[test]
fn a_mark_on_the_same_line_is_said_never_to_have_run() {
    let answer = Sandbox::new().before(GATE, "gates mark pre-pr-review && gh pr create");
    answer.assert_blocks("`gates mark pre-pr-review` never ran. Run it by itself first.");
}

#[test]
fn a_create_through_mcp_meets_the_gate() {
    let repo = Sandbox::new();
    let tool = "mcp__github__create_pull_request";
    for head in ["main", "made-by-the-server"] {
        let input = json!({ "owner": "acme", "repo": "shop", "head": head, "base": "trunk" });
        repo.before_tool(GATE, tool, input.clone()).assert_blocks("/pre-pr-review");
        repo.before_tool(GATE, "mcp__github__merge_pull_request", input.clone()).assert_passes();
        repo.sh("gates mark pre-pr-review");
        repo.before_tool(GATE, tool, input.clone()).assert_passes();
        let result = |text: String| json!([{ "type": "text", "text": text }]);
        repo.after_tool(GATE, tool, input.clone(), result("Validation Failed".into()))
            .assert_passes();
        let created = result(json!({ "id": "1", "url": URL.trim() }).to_string());
        repo.after_tool(GATE, tool, input, created).assert_instructs("CI");
    }
}

#[test]
fn what_cannot_be_checked_blocks_only_a_create() {
    let repo = reviewed();
    repo.before(GATE, "gh pr create --title \"open").assert_blocks("simpler form");
    repo.before(GATE, "gh pr view \"open").assert_passes();
    repo.write(".gates.toml", "[steps\n");
    repo.before(GATE, CREATE).assert_blocks(".gates.toml, line 1");
    assert!(!repo.before(GATE, "gh pr view").blocks());
}

#[test]
fn either_reason_of_two_gates_leads_through() {
    let repo = Sandbox::new();
    let guidance = repo.before("pr-guidance-gate", CREATE).assert_blocks("PR_GUIDANCE_HASH");
    let command = format!("{}\n{CREATE}", guidance.lines().last().unwrap());
    follow_remedy(&repo, GATE, &command, "false");
    repo.before("gate-chain pr-guidance-gate pr-review-gate", &command).assert_passes();
}
