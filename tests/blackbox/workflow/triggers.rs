//! What sets a rule off, and under which conditions.

use hook_gates_tests::{Sandbox, json};

use super::{GATE, assert_verdicts, with_rule};

fn denying(keys: &str) -> Sandbox {
    with_rule(&format!("{keys}\ndeny = \"No.\""))
}

#[test]
fn a_command_is_matched_as_the_shell_would_run_it() {
    let rows: &[(&str, &[&str], &[&str])] = &[
        (
            "git push",
            &["git -C . -c a=b --no-pager push", "X=1 /usr/bin/git push", "bash -c 'ls; git push'"],
            &[
                "git push --help",
                "git push -n",
                "git stash push",
                "git -C push log",
                "echo git push",
            ],
        ),
        (
            "git commit --no-verify",
            &["git commit -anm x", "git commit --no-verify -am --help"],
            &["git commit -m x", "git commit -m --no-verify"],
        ),
        (
            "gh pr create",
            &["gh -R o/r pr create", "gh pr new", "gh api repos/o/r/pulls -f head=x"],
            &["gh pr create --dry-run", "gh pr list --search create"],
        ),
        (
            "rm -rf",
            &["rm -fr x", "sudo rm -r -f x", "xargs rm -Rv --force"],
            &["rm -r x", "git rm -rf x"],
        ),
        (
            "kubectl delete",
            &["kubectl -n prod delete pod x", "kubectl delete pod x --dry-run=none"],
            &["kubectl get delete", "kubectl delete pod x --dry-run=client"],
        ),
        ("npm publish", &["npm -w web publish"], &["npm --silent run publish", "pnpm publish"]),
        (
            "make deploy",
            &["make -j 4 ENV=prod build deploy"],
            &["make -C deploy", "make -n deploy"],
        ),
        (
            "kubectl --context prod",
            &["kubectl get pods --context=prod"],
            &["kubectl --context dev"],
        ),
        ("psql", &["psql -h db", "ssh db psql"], &["psql --help", "which psql"]),
        (
            "./scripts/deploy.sh",
            &["bash scripts/deploy.sh", "cd scripts; ./deploy.sh"],
            &["cat deploy.sh"],
        ),
        ("sudo", &["sudo ls", "env X=1 sudo -u bob ls"], &["echo sudo"]),
        ("sudo rm", &["sudo rm x"], &["rm x", "sudo ls; rm x"]),
        (
            "docker run",
            &["docker run image ls", "docker run image"],
            &["docker exec box ls; echo run"],
        ),
        ("ssh prod", &["ssh prod ls", "ssh prod"], &["ssh staging ls"]),
    ];
    for (command, blocks, allows) in rows {
        assert_verdicts(&denying(&format!("command = \"{command}\"")), blocks, allows);
    }
}

#[test]
fn regexes_narrow_a_command_and_a_bad_one_names_its_rule() {
    let repo =
        denying("command = \"git push\"\nargs = '--force|-f\\b'\nunless_args = 'with-lease'");
    assert_verdicts(&repo, &["git push -f"], &["git push", "git push --force-with-lease"]);
    let repo = denying("command = \"git push\"\nargs = '('");
    repo.before(GATE, "git status").assert_passes();
    repo.before(GATE, "git push").assert_blocks("rule `mine`: the regex `(` is invalid");
}

#[test]
fn an_unreadable_command_blocks_only_with_the_gated_words() {
    let repo = denying("command = \"git push\"");
    repo.before(GATE, "git push \"open").assert_blocks("simpler form");
    repo.before(GATE, "git log --grep \"pushed").assert_passes();
}

#[test]
fn the_branch_is_the_one_that_will_change() {
    let repo =
        denying("command = [\"git commit\", \"git push\"]\nbranch = [\"main\", \"release/*\"]");
    repo.sh("git tag v1; git branch fix");
    assert_verdicts(
        &repo,
        &["git commit -m x", "git push", "git push origin HEAD", "git checkout docs && git commit"],
        &[
            "git switch -c x && git commit -m x && git push",
            "git checkout -qb x; git commit -m x",
            "git checkout fix && git commit -m x",
            "git branch -m x && git commit -m x",
            "git worktree add ../x -b x && cd ../x && git commit -m x",
            "mkdir new && cd new && git init && git commit -m x",
            "git push origin fix",
            "git push origin v1",
            "git push --tags",
        ],
    );
    repo.sh("git switch -q fix");
    assert_verdicts(
        &repo,
        &[
            "git switch main && git commit",
            "git push origin HEAD:release/1",
            "git push -d origin main",
        ],
        &["git commit -m x", "git push", "git checkout main -- docs && git commit -m x"],
    );
    repo.sh("git config push.default upstream; git config branch.fix.merge refs/heads/main");
    assert_verdicts(&repo, &["git push"], &[]);
}

#[test]
fn changed_paths_are_those_that_the_action_brings() {
    let repo = denying("command = [\"git commit\", \"git push\"]\nchanged = [\"db/**\"]");
    repo.write("db/old.sql", "x");
    repo.commit();
    repo.sh("git switch -qc work; echo x > other.txt");
    assert_verdicts(&repo, &[], &["git commit", "git push"]);
    repo.write("db/new.sql", "x");
    assert_verdicts(&repo, &["git commit"], &["git push"]);
    repo.commit();
    assert_verdicts(&repo, &["git push"], &["git commit"]);
}

#[test]
fn an_edit_is_judged_in_the_work_tree_of_its_file() {
    let repo = denying("edit = [\"src/**\"]\nworktree = false");
    repo.sh("git worktree add -qb x .claude/worktrees/x; mkdir src; ln -s src alias");
    let edit = |path: &str| {
        repo.in_dir("docs").before_tool(GATE, "Write", json!({ "file_path": repo.path(path) }))
    };
    for path in ["src/new/a.rs", "docs/../src/a.rs", "alias/a.rs"] {
        edit(path).assert_blocks("editing src/");
    }
    for path in ["docs/a.md", ".claude/worktrees/x/src/a.rs", "../src/a.rs"] {
        edit(path).assert_passes();
    }
}

#[test]
fn a_prompt_can_be_refused_or_bring_instructions() {
    let prompt =
        |repo: &Sandbox, text| repo.event(GATE, "UserPromptSubmit", json!({ "prompt": text }));
    let repo = denying("prompt = 'sk-\\w{8}'");
    prompt(&repo, "use sk-12345678").assert_blocks("No.");
    prompt(&repo, "use the key").assert_passes();
    let repo = with_rule("on = \"prompt\"\nrequire = \"check\"\nafter = \"Plan first.\"");
    let answer = prompt(&repo, "go");
    assert!(
        !answer.blocks() && answer.assert_instructs("gates mark check").contains("Plan first.")
    );
}

#[test]
fn a_task_is_not_complete_before_its_steps() {
    let repo = with_rule("task = '(?i)^ship'\nrequire = \"check\"");
    let complete = |subject| repo.event(GATE, "TaskCompleted", json!({ "task_subject": subject }));
    complete("Read the code").assert_passes();
    assert!(complete("Ship it").reason().unwrap().contains("gates mark check"));
    repo.sh("gates mark check");
    complete("Ship it").assert_passes();
}

#[test]
fn a_stop_is_refused_once_and_only_with_changes() {
    let repo = with_rule("on = \"stop\"\nrequire = \"check\"");
    repo.stop(GATE, "Done.").assert_passes();
    repo.write("new.txt", "x");
    repo.stop(GATE, "Done.").assert_blocks("gates mark check");
    for excuse in [
        json!({ "stop_hook_active": true }),
        json!({ "background_tasks": [{ "id": "1", "status": "running" }] }),
    ] {
        repo.stop_with(GATE, "Done.", excuse).assert_passes();
    }
    let subagent = json!({ "agent_id": "a", "agent_type": "general-purpose" });
    repo.event(GATE, "SubagentStop", subagent.clone()).assert_passes();
    repo.write(".gates.toml", repo.read(".gates.toml").replace("stop", "subagent-stop"));
    repo.event(GATE, "SubagentStop", subagent).assert_blocks("gates mark check");
}

#[test]
fn the_users_rules_hold_beside_the_projects() {
    let repo = denying("command = \"git push\"");
    let own = "[[rules]]\nname = \"own\"\ncommand = \"npm publish\"\ndeny = \"Ask me.\"";
    repo.write(repo.home().join(".config/gates/config.toml"), own);
    assert_verdicts(&repo, &["git push", "npm publish"], &["ls"]);
}

#[test]
fn a_flag_that_changes_folder_leads_to_that_projects_rules() {
    let repo = denying("command = [\"make deploy\", \"npm publish\"]");
    let commands = ["make -C '../my project' deploy", "npm publish --prefix '../my project'"];
    assert_verdicts(&repo.new_repo("other"), &commands, &["make deploy"]);
}

#[test]
fn only_a_change_of_branch_earlier_on_the_line_changes_the_branch() {
    let repo = with_rule("command = 'git commit'\nbranch = 'main'\ndeny = 'No.'");
    for (first, stays) in [
        ("cd docs && git checkout pull-requests.md", true),
        ("git checkout '*.md'", true),
        ("git checkout --theirs gone.txt", true),
        ("git branch -m old new", true),
        ("git branch -m main new", false),
        ("git switch docs", false),
        ("git stash branch new", false),
        ("gh pr checkout 7", false),
        ("gh issue develop 7 --checkout", false),
    ] {
        let answer = repo.before(GATE, &format!("{first} && git commit -m x"));
        assert_eq!(answer.blocks(), stays, "{first}");
    }
}

#[test]
fn a_follow_up_comes_although_the_line_has_changed_folder() {
    let repo = with_rule("command = 'git push'\nafter = 'Watch CI.'");
    repo.in_dir("docs").before(GATE, "cd .. && git push").assert_passes();
    repo.after(GATE, "cd .. && git push", "").assert_instructs("Watch CI.");
}
