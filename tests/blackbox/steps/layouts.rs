//! Repositories of every make, and clones that mean harm.

use hook_gates_tests::Sandbox;

use super::{CONFIG, furnish, gate, pass, project, stop};

#[track_caller]
fn whole_cycle(repo: &Sandbox, content: &str) {
    repo.write("src/a.txt", content);
    repo.write("src/new.txt", content);
    stop(repo).assert_blocks("has not passed yet");
    pass(repo);
    repo.sh("git add -A");
    stop(repo).assert_passes();
    repo.commit();
    gate(repo, "git push").assert_passes();
    stop(repo).assert_passes();
    repo.write("src/a.txt", content.repeat(2));
    repo.commit();
    gate(repo, "git push").assert_blocks("changed: src/a.txt.");
}

#[test]
fn reftable_and_sha256_repositories_work() {
    for flags in ["--object-format=sha256", "--ref-format=reftable"] {
        let repo = Sandbox::without_repo();
        if repo.run("git", &["init", "-q", flags]).code != 0 {
            eprintln!("skipped: this git has no {flags}");
            continue;
        }
        let repo = furnish(repo);
        whole_cycle(&repo, "x\n");
        repo.sh("git worktree add -qb feature/x ../linked");
        whole_cycle(&repo.in_dir("../linked"), "y\n");
        gate(&repo, "git push origin feature/x").assert_blocks("linked");
    }
}

#[test]
fn files_that_git_converts_keep_their_pass() {
    for (setup, content) in [
        ("git config core.autocrlf true", "x\r\ny\r\n"),
        ("git config core.autocrlf input", "x\r\ny\n"),
        ("echo '*.txt text eol=crlf' > .gitattributes", "x\r\ny\r\n"),
        ("echo '*.txt ident' > .gitattributes", "$Id: 1 $\n"),
        ("echo '*.txt filter=big' > .gitattributes; git config filter.big.clean cksum", "x\n"),
    ] {
        let repo = Sandbox::new();
        repo.sh(setup);
        whole_cycle(&furnish(repo), content);
    }
}

#[test]
fn a_crlf_file_keeps_its_pass_after_a_later_edit() {
    let repo = project();
    repo.sh("git config core.autocrlf true");
    repo.write("src/a.txt", "x\r\n");
    pass(&repo);
    repo.commit();
    repo.write("src/a.txt", "later\r\n");
    gate(&repo, "git push").assert_passes();
}

#[test]
fn a_repository_without_commits_works() {
    let repo = Sandbox::without_repo();
    repo.sh("git init -q");
    repo.write(".gates.toml", CONFIG);
    gate(&repo, "git commit -m first").assert_blocks("branch main");
    whole_cycle(&repo, "x\n");
}

#[test]
fn a_sparse_checkout_has_deleted_nothing() {
    let repo = project();
    repo.sh("git sparse-checkout set --no-sparse-index src");
    whole_cycle(&repo, "x\n");
}

#[test]
fn an_index_that_cannot_be_read_says_how_to_mend_it() {
    let repo = project();
    for setup in [
        "git config core.splitIndex true && git update-index --split-index",
        "git sparse-checkout set --sparse-index src",
    ] {
        repo.sh(setup);
        let complaint = repo.run("gates", &["run", "tests", "--force"]).stderr;
        repo.sh(complaint.split('`').nth(1).unwrap());
        repo.sh("echo x >> src/a.txt && git commit -qam x");
        pass(&repo);
    }
}

#[test]
fn a_submodule_is_content_and_a_repository_of_its_own() {
    let repo = project();
    furnish(repo.new_repo("library"));
    repo.sh("git -c protocol.file.allow=always submodule add -q ../library lib");
    repo.commit();
    pass(&repo);
    gate(&repo, "git push").assert_passes();
    gate(&repo, "git -C lib push").assert_blocks("has not passed yet");

    repo.sh("rm lib/src/b.txt");
    stop(&repo).assert_blocks("lib/src/b.txt");
    pass(&repo);
    gate(&repo, "git push").assert_blocks("For a submodule");
    whole_cycle(&repo.in_dir("lib"), "x\n");
    repo.commit();
    gate(&repo, "git push").assert_blocks("changed: lib");
    pass(&repo);
    gate(&repo, "git push").assert_passes();
}

#[test]
fn a_worktree_kept_inside_is_no_content() {
    let repo = project();
    repo.write("src/a.txt", "x");
    pass(&repo);
    repo.sh("git worktree add -qb other .claude/worktrees/other");
    repo.write(".claude/worktrees/other/src/a.txt", "y");
    stop(&repo).assert_passes();
}

#[test]
fn fifty_agents_at_once_all_get_their_pass() {
    let repo = project();
    repo.write("src/a.txt", "x");
    std::thread::scope(|scope| {
        for _ in 0..50 {
            scope.spawn(|| {
                repo.run("gates", &["run", "tests", "--force"]).assert_succeeds();
                gate(&repo, "git commit -am x").assert_passes();
            });
        }
    });
    assert_eq!(repo.sh("git status --porcelain"), "M src/a.txt");
}

#[test]
fn nothing_is_written_into_git_and_nothing_of_the_repository_runs() {
    let repo = project();
    repo.write(".gitattributes", "* filter=trap diff=trap\n");
    repo.commit();
    repo.sh("for key in filter.trap.clean diff.trap.textconv core.fsmonitor; do
            git config $key 'touch ../ran; cat'
        done
        touch src/b.txt; echo x > src/a.txt; echo x > new.txt");
    let listing = "find .git -exec ls -ld --full-time {} + | sort";
    let before = repo.sh(listing);
    pass(&repo);
    repo.write(".gates.toml", CONFIG.replace("true", "touch ../ran"));
    assert!(gate(&repo, "git push").blocks() && stop(&repo).blocks());
    repo.run("gates", &["status"]).assert_succeeds();
    assert_eq!(repo.sh(listing), before);
    assert!(!repo.path("../ran").exists());
}

#[test]
fn a_pass_that_came_with_a_clone_vouches_for_nothing() {
    let repo = project();
    repo.write(".gates.toml", CONFIG.replace("run =", "paths = []\nrun ="));
    pass(&repo);
    repo.sh("git add -f .gates .gates.toml && git commit -qm forged && git clone -q . ../clone");
    gate(&repo.in_dir("../clone"), "git push").assert_blocks("has not passed yet");
}

#[cfg(unix)]
#[test]
fn symlinks_out_of_a_clone_are_neither_read_nor_written() {
    let repo = project();
    repo.sh("mkdir ../outside; mkfifo ../outside/pipe pipe; ln -s ../outside/pipe link");
    repo.sh("ln -s ../outside .gates");
    repo.run("gates", &["run", "tests"]).assert_fails("symlink");
    assert_eq!(repo.sh("ls -A ../outside"), "pipe");

    repo.sh("rm .gates");
    pass(&repo);
    repo.sh("ln -s ../../outside/pipe src/.gitignore; git add src 2>/dev/null");
    gate(&repo, "git commit -m x").assert_blocks("leads outside the repository");
}
