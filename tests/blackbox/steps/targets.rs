//! The repository and the branch that a command really acts on.

use hook_gates_tests::Sandbox;

use super::{CONFIG, follow_remedy, furnish, gate, pass, project};

/// `main` has a pass, and the branch `other` has other content.
fn with_other_branch() -> Sandbox {
    let repo = project();
    repo.sh("git switch -qc other; echo x >> src/a.txt; git commit -qam x; git tag v2
        git switch -q main; git tag v1");
    pass(&repo);
    repo
}

#[test]
fn a_push_is_judged_by_what_it_sends() {
    let repo = with_other_branch();
    for command in [
        "git push origin main",
        "git push -u origin HEAD",
        "git push origin HEAD:other",
        "git push origin +main:refs/heads/other",
        "git push origin \"$(git branch --show-current)\"",
        "git push -o other origin",
        "git push origin --delete other",
        "git push origin :other",
        "git push origin v1",
        "git push --tags",
        "git tag v3 && git push origin v3",
        "git switch -c feature/login && git push -u origin feature/login",
        "git switch other && git switch main && git push",
        "git checkout -- src && git push",
        "git stash && git push && git stash pop",
        "git push && git switch other",
    ] {
        assert!(!gate(&repo, command).blocks(), "{command}: {}", gate(&repo, command));
    }
    for command in [
        "git push origin other",
        "git push origin other:main",
        "git push origin refs/heads/other",
        "git push origin main other",
        "git push origin tag v2",
        "git push --all",
        "git switch other && git push",
        "git checkout - && git push",
        "git checkout -b new other && git push origin new",
        "git branch new other && git push origin new",
        "git merge other",
        "git branch --merged other; git push origin other",
        "git switch other && git switch main && git switch - && git push",
    ] {
        assert!(gate(&repo, command).blocks(), "{command}");
        gate(&repo, command).assert_blocks("src/a.txt");
    }
    gate(&repo, "git push origin main other").assert_blocks("one at a time");
}

#[test]
fn a_tag_does_not_hide_the_branch_of_its_name() {
    let repo = with_other_branch();
    repo.sh("git tag other main");
    gate(&repo, "git push origin refs/heads/other").assert_blocks("src/a.txt");
}

#[test]
fn the_remedy_for_another_commit_checks_it_out() {
    for command in ["git push origin other", "git push origin v2", "git switch other && git push"] {
        follow_remedy(&with_other_branch(), "workflow-gate", command, "false");
    }
}

#[test]
fn what_an_earlier_command_will_rewrite_cannot_be_vouched_for() {
    let repo = with_other_branch();
    for first in
        ["git pull", "git cherry-pick other", "git reset --hard HEAD~1", "gh pr checkout 7"]
    {
        gate(&repo, &format!("{first} && git push")).assert_blocks(&format!("including `{first}`"));
    }
    gate(&repo, "git reset --soft HEAD~1 && git commit -m x && git push").assert_passes();
}

#[test]
fn a_branch_is_judged_in_the_work_tree_that_holds_it() {
    let repo = with_other_branch();
    repo.sh("git worktree add -q '../other tree' other");
    let linked = repo.in_dir("../other tree");
    gate(&linked, "git push").assert_blocks("has not passed yet");
    gate(&linked, "git push origin main").assert_passes();
    follow_remedy(&repo, "workflow-gate", "git push origin other", "false");
    gate(&repo, "git merge other").assert_passes();
    gate(&linked.in_dir("src"), "git push").assert_passes();
}

#[test]
fn another_repository_has_its_own_rules_and_passes() {
    let repo = project();
    let (strict, free) = (furnish(repo.new_repo("strict")), repo.new_repo("free"));
    pass(&repo);
    for command in [
        "cd ../strict && git push",
        "git -C .. -C strict/src push",
        "git --git-dir=../strict/.git push",
        "GIT_DIR=../strict/.git git push",
        "env -C ../strict git push",
    ] {
        gate(&repo, command).assert_blocks("strict");
        gate(&free, command).assert_blocks("strict");
    }
    gate(&strict, "cd ../free && git push").assert_passes();
    gate(&strict, "cd $(mktemp -d) && git init && git commit -m x").assert_passes();
    follow_remedy(&free, "workflow-gate", "git -C ../strict push", "false");
}

#[test]
fn the_mode_is_that_of_the_project_acted_on() {
    let relaxed = project();
    let strict = furnish(relaxed.new_repo("strict"));
    for (gate, command) in [
        ("workflow-gate", "git push"),
        ("pr-review-gate", "gh pr create"),
        ("pr-guidance-gate", "gh pr create"),
        ("rfc-gate", "rfc draft x"),
    ] {
        let there = format!("cd '{}' && {command}", relaxed.cwd().display());
        relaxed.write(".gates.toml", format!("{CONFIG}[{gate}]\nmode = 'warn'"));
        strict.before(gate, &there).assert_tells_user("Warning");
        relaxed.write(".gates.toml", format!("{CONFIG}[{gate}]\nmode = 'off'"));
        strict.before(gate, &there).assert_passes();
        relaxed.before(gate, &format!("{command}; cd ../strict; {command}")).assert_blocks("");
    }
}

#[test]
fn a_checked_file_is_no_scratch_once_git_has_it() {
    let repo = project();
    repo.write("src/new.txt", "x");
    pass(&repo);
    gate(&repo, "git push").assert_passes();
    repo.sh("git add src");
    gate(&repo, "git push").assert_blocks("src/new.txt");
    repo.sh("git switch -qc feature && git commit -qm x");
    gate(&repo, "git push").assert_passes();
    follow_remedy(&repo, "workflow-gate", "git push origin main", "false");
}

#[test]
fn a_remedy_names_gates_by_its_path_when_it_must() {
    follow_remedy(&project().with_binaries(None), "workflow-gate", "git push", "false");
}
