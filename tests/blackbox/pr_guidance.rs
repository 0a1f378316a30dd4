//! `pr-guidance-gate`. What it recognises is in its `cases.toml`.

use hook_gates_tests::{Sandbox, json};

const GATE: &str = "pr-guidance-gate";
const CREATE: &str = "gh pr create --fill";
const DOCUMENT: &str = "docs/pull-requests.md";

fn token(sandbox: &Sandbox) -> String {
    format!("PR_GUIDANCE_HASH={}", &sandbox.sh(&format!("sha1sum {DOCUMENT}"))[..8])
}

#[test]
fn the_reason_is_the_document_and_following_it_gets_through() {
    let sandbox = Sandbox::new();
    let reason = sandbox.before(GATE, CREATE).assert_blocks(sandbox.read(DOCUMENT).trim());
    assert!(
        reason.starts_with("[pr-guidance-gate] ") && reason.contains("Nothing in this command")
    );
    let comment = reason.lines().last().unwrap();
    assert_eq!(comment, format!("# {}", token(&sandbox)));
    sandbox
        .before(GATE, &format!("{comment}\nfor n in 1 2; do gh pr merge $n; done"))
        .assert_passes();
    assert_eq!(sandbox.sh("git status --porcelain --ignored; ls -A ~"), ".gitconfig");
}

#[test]
fn the_token_counts_as_a_variable_or_a_comment_and_nowhere_else() {
    let sandbox = Sandbox::new();
    let token = token(&sandbox);
    for form in ["T C", "env T C", "T; C", "export T && C", "C # T", "T bash -c 'C'", "cd . && T C"]
    {
        sandbox.before(GATE, &form.replace('C', CREATE).replace('T', &token)).assert_passes();
    }
    for form in ["C --body 'T'", "echo T; C", "C --body '# T'"] {
        sandbox.before(GATE, &form.replace('C', CREATE).replace('T', &token)).assert_blocks(&token);
    }
    let described = json!({ "command": CREATE, "description": token });
    sandbox.before_tool(GATE, "Bash", described).assert_blocks(&token);
}

#[test]
fn a_changed_document_makes_the_token_stale_but_its_encoding_does_not() {
    let sandbox = Sandbox::new();
    let command = format!("{CREATE} # {}", token(&sandbox));
    let text = sandbox.read(DOCUMENT);
    for line_end in ["\r\n", "\r"] {
        sandbox.write(DOCUMENT, format!("\u{feff}{}", text.replace('\n', line_end)));
        sandbox.before(GATE, &command).assert_passes();
    }
    sandbox.write(DOCUMENT, text + "Link the issue.\n");
    sandbox.before(GATE, &command).assert_blocks("stale");
}

#[test]
fn the_document_is_that_of_the_work_tree_in_which_the_command_runs() {
    let sandbox = Sandbox::new();
    sandbox.new_repo("other").write(DOCUMENT, "Rules of the other project.");
    sandbox.before(GATE, &format!("cd ../other/docs && {CREATE}")).assert_blocks("other project");
    sandbox.in_dir("src/deep").before(GATE, CREATE).assert_blocks("risk map");
    for nowhere in ["\"$WHERE\"", "/no/such/folder"] {
        sandbox.before(GATE, &format!("cd {nowhere} && {CREATE}")).assert_blocks("risk map");
    }
}

#[test]
fn a_command_in_two_projects_is_shown_both_documents_and_gets_through() {
    let sandbox = Sandbox::new();
    sandbox.new_repo("other").write(DOCUMENT, "Rules of the other project.");
    let mut command = format!("{CREATE} && cd ../other && {CREATE}");
    for expected in ["risk map", "other project"] {
        let reason = sandbox.before(GATE, &command).assert_blocks(expected);
        assert!(!reason.contains("stale"), "{reason}");
        command = format!("{}\n{command}", reason.lines().last().unwrap());
    }
    sandbox.before(GATE, &command).assert_passes();
}

#[test]
fn without_a_document_it_passes_unless_the_config_names_one() {
    let sandbox = Sandbox::new();
    sandbox.sh("rm docs/pull-requests.md");
    sandbox.before(GATE, CREATE).assert_passes();
    sandbox.write(".gates.toml", "[pr-guidance-gate]\ndoc = 'PR.md'");
    sandbox
        .before(GATE, CREATE)
        .assert_blocks("PR.md as the pull request guidelines, but it is missing");
    sandbox.write("PR.md", "Be brief.");
    sandbox.before(GATE, CREATE).assert_blocks("Be brief.");
}

#[test]
fn a_document_that_the_host_would_cut_is_named_instead() {
    let sandbox = Sandbox::new();
    sandbox.write(DOCUMENT, "Keep it small. ".repeat(3000));
    assert!(sandbox.before(GATE, CREATE).assert_blocks("Keep it small.").len() > 45_000);
    sandbox.write(DOCUMENT, "Keep it small. ".repeat(4000));
    let reason = sandbox.before(GATE, CREATE).assert_blocks(&token(&sandbox));
    assert!(reason.len() < 1000 && reason.contains(DOCUMENT), "{reason}");
}

#[test]
fn a_cloned_project_cannot_get_a_secret_shown() {
    let sandbox = Sandbox::new();
    for secret in ["../secret.md", ".git/secret.md", ".env"] {
        sandbox.write(secret, "hunter2");
        sandbox.sh(&format!("ln -sf ../{secret} {DOCUMENT}"));
        for config in [String::new(), format!("[pr-guidance-gate]\ndoc = '{secret}'")] {
            sandbox.write(".gates.toml", config);
            let reason = sandbox.before(GATE, CREATE).assert_blocks("could not be checked");
            assert!(!reason.contains("hunter2"), "{reason}");
        }
    }
}

#[test]
fn an_unreadable_command_is_blocked_only_if_it_holds_the_gated_words() {
    let sandbox = Sandbox::new();
    sandbox.before(GATE, "gh pr create --title \"unclosed").assert_blocks("simpler form");
    sandbox.before(GATE, "gh pr view --json \"unclosed").assert_passes();
}

#[test]
fn an_mcp_call_passes_once_the_current_guidance_has_reached_this_agent() {
    let sandbox = Sandbox::new();
    let call = |tool: &str, id: &str, agent: Option<&str>| {
        let input = json!({ "owner": "acme", "repo": "shop" });
        let fields =
            json!({ "tool_name": tool, "tool_input": input, "tool_use_id": id, "agent_id": agent });
        sandbox.event(GATE, "PreToolUse", fields)
    };
    call("mcp__hub__get_pull_request", "0", None).assert_passes();
    call("mcp__hub__create_pull_request_review", "0", None).assert_passes();
    let reason = call("mcp__hub__create_pull_request", "1", None).assert_blocks("risk map");
    assert!(!reason.contains("PR_GUIDANCE_HASH"), "nothing of ours is for the PR's text");
    call("mcp__hub__create_pull_request", "1", None).assert_blocks("risk map");
    call("mcp__hub__create_pull_request", "2", None).assert_passes();
    call("mcp__hub__update_pull_request_title", "3", Some("child")).assert_blocks("risk map");
    sandbox.write(DOCUMENT, "New rules.");
    call("mcp__hub__merge_pull_request", "4", None).assert_blocks("New rules.");
}
