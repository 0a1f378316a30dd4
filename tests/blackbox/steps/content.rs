//! A pass vouches for content.

use super::{follow_remedy, gate, pass, project, stop};

const PUSH: &str = "git push";

#[test]
fn a_pass_outlives_what_leaves_the_shipped_content_alone() {
    for (before, after) in [
        ("echo x >> src/a.txt", "git commit -qam x"),
        ("echo x > new.txt", "git add -A && git commit -qm x"),
        ("git rm -q src/a.txt", "git commit -qm x"),
        ("rm -r src", "git commit -qam x"),
        ("git mv src lib", "git commit -qm x"),
        ("chmod +x src/a.txt", "git commit -qam x"),
        ("ln -s src/a.txt link; ln -s nowhere broken", "git add -A && git commit -qm x"),
        ("rm src/a.txt; mkdir src/a.txt; echo x > src/a.txt/f", "git add -A; git commit -qm x"),
        ("rm -r src; echo x > src", "git add -A; git commit -qm x"),
        ("echo x > 'odd *é\"name'", "git add -A; git commit -qm x"),
        ("echo x > new.txt; git add -N new.txt", "git commit -qam x"),
        (
            "git config core.filemode false; echo x > new; chmod +x new",
            "git add -A; git commit -qm x",
        ),
        ("dd if=/dev/null of=large bs=1024 seek=33000", "git add -A; git commit -qm x"),
        ("true", "git commit -q --amend -m reworded"),
        ("true", "git switch -qc feature/login"),
        ("true", "git switch -q --detach"),
        ("true", "echo x > scratch.txt"),
        ("echo x > scratch.txt", "true"),
        ("echo x > scratch.txt", "echo y > scratch.txt"),
        ("echo x > scratch.txt", "rm scratch.txt"),
        ("true", "echo unshipped >> src/a.txt"),
        ("true", "git gc -q --prune=now"),
    ] {
        let repo = project();
        repo.sh(before);
        pass(&repo);
        repo.sh(after);
        let answer = gate(&repo, PUSH);
        assert!(answer.stdout.is_empty(), "{before}, a pass, {after}: {answer}");
    }
}

#[test]
fn shipping_anything_else_names_the_file_and_a_way_through() {
    for (before, after, file) in [
        ("true", "echo x >> src/a.txt; git commit -qam x", "src/a.txt"),
        ("true", "echo x > new.txt; git add -A; git commit -qm x", "new.txt"),
        ("echo x > new.txt", "echo y > new.txt; git add -A; git commit -qm x", "new.txt"),
        ("true", "git rm -q src/b.txt; git commit -qm x", "src/b.txt"),
        ("true", "chmod +x src/b.txt; git commit -qam x", "src/b.txt"),
        ("true", "echo x > a.o; git add -f a.o; git commit -qm x", "a.o"),
        ("echo x >> src/a.txt", "true", "src/a.txt"),
        ("echo x >> src/a.txt", "git stash -q", "src/a.txt"),
        ("echo x >> src/a.txt", "echo y >> src/a.txt", "src/a.txt"),
        ("rm src/a.txt", "true", "src/a.txt"),
        ("echo x > new.txt; git add new.txt", "true", "new.txt"),
        ("echo x > new.txt; git add new.txt", "git reset -q", "new.txt"),
        ("echo x | tee -a src/a.txt src/b.txt", "git commit -qm x src/a.txt", "src/b.txt"),
    ] {
        for settle in ["git commit -qam settled", "git stash -q"] {
            let repo = project();
            repo.sh(before);
            pass(&repo);
            repo.sh(after);
            gate(&repo, PUSH).assert_blocks(&format!("changed: {file}."));
            follow_remedy(&repo, "workflow-gate", PUSH, settle);
        }
    }
}

#[test]
fn the_first_reason_already_says_to_commit() {
    let repo = project();
    repo.sh("echo x >> src/a.txt");
    gate(&repo, PUSH).assert_blocks("Commit or stash them first");
    follow_remedy(&repo, "workflow-gate", PUSH, "git stash -q");
}

#[test]
fn a_commit_and_a_stop_are_compared_with_the_work_tree() {
    let repo = project();
    repo.sh("echo x >> src/a.txt");
    pass(&repo);
    repo.sh("mkdir build; echo x > build/out; echo x > src/a.o; touch src/b.txt; git add -u");
    gate(&repo, "git commit -m x && git push").assert_passes();
    stop(&repo).assert_passes();

    repo.sh("mkdir lib; echo x > lib/new.txt");
    gate(&repo, "git commit -m x").assert_blocks("lib/new.txt");
    stop(&repo).assert_blocks("lib/new.txt");
}

#[test]
fn a_line_that_commits_and_ships_takes_the_untracked_files_that_it_adds() {
    let repo = project();
    repo.write(".gates.toml", super::CONFIG.replace(r#""git commit", "#, ""));
    pass(&repo);
    repo.write("notes/scratch.txt", "x");
    gate(&repo, "git commit -am x && git push").assert_passes();
    gate(&repo, "git add src .gates.toml && git commit -m x && git push").assert_passes();
    for add in ["git add -A", "git add .", "git add notes/", "git -C notes add .", "git add $FILES"]
    {
        gate(&repo, &format!("{add} && git commit -m x && git push")).assert_blocks("scratch.txt");
    }
    repo.write("src/a.txt", "later");
    gate(&repo, "git commit -am x && git push").assert_blocks("src/a.txt");
    follow_remedy(&repo, "workflow-gate", "git commit -am x && git push", "false");
}

#[test]
fn a_change_of_the_same_size_and_time_is_seen() {
    let repo = project();
    repo.sh("touch -t 202001010000 src/a.txt; git add -u; echo x >> src/b.txt");
    pass(&repo);
    repo.sh("echo z > src/a.txt; touch -t 202001010000 src/a.txt");
    stop(&repo).assert_blocks("src/a.txt");
}

#[test]
fn a_file_in_conflict_is_taken_as_it_is_on_disk() {
    let repo = project();
    repo.sh("git switch -qc other; echo x > src/a.txt; git commit -qam x
        git switch -q main; echo y > src/a.txt; git commit -qam y; ! git merge -q other");
    repo.write("src/a.txt", "resolved\n");
    pass(&repo);
    repo.write("src/a.txt", "resolved again\n");
    stop(&repo).assert_blocks("src/a.txt");
    repo.write("src/a.txt", "resolved\n");
    repo.commit();
    gate(&repo, PUSH).assert_passes();
}

#[test]
fn a_tree_large_enough_for_threads_misses_no_change() {
    let repo = project();
    (0..4200).for_each(|n| _ = repo.write(format!("lib/{}/{n}", n % 7), ""));
    repo.commit();
    repo.write("src/a.txt", "x");
    pass(&repo);
    (0..7).for_each(|n| _ = repo.write(format!("lib/{n}/{n}"), "x"));
    stop(&repo).assert_blocks("lib/0/0, lib/1/1, lib/2/2, lib/3/3, lib/4/4, lib/5/5, lib/6/6.");
}

#[test]
fn only_the_paths_of_a_step_count() {
    let repo = project();
    repo.write(".gates.toml", super::CONFIG.replace("run =", "paths = [\"src/**\"]\nrun ="));
    stop(&repo).assert_passes();
    pass(&repo);
    repo.write("docs/new.md", "x");
    repo.commit();
    gate(&repo, PUSH).assert_passes();
    repo.write("src/deep/c.txt", "x");
    repo.commit();
    gate(&repo, PUSH).assert_blocks("changed: src/deep/c.txt.");
}

#[test]
fn a_pass_expires_and_says_so() {
    let repo = project();
    repo.write(".gates.toml", super::CONFIG.replace("run =", "ttl = \"0s\"\nrun ="));
    repo.commit();
    pass(&repo);
    gate(&repo, PUSH).assert_blocks("expired");
}

#[test]
fn a_pass_is_for_the_commands_that_ran() {
    let repo = project();
    let config = super::CONFIG.replace("run =", "paths = [\"src\"]\nrun =");
    repo.write(".gates.toml", &config);
    pass(&repo);
    repo.write(".gates.toml", config.replace("true", "false"));
    gate(&repo, PUSH).assert_blocks("other commands");
}

/// Git itself is the oracle: a push passes exactly if the commit has the tracked files as checked.
#[test]
fn random_work_never_ships_unchecked_content_or_ends_in_a_circle() {
    let moves = [
        "echo $N >> src/a.txt",
        "echo $N > src/b.txt",
        "rm -f src/b.txt",
        "chmod +x src/a.txt",
        "echo $N > src/f$N.txt; git add src/f$N.txt",
        "git add -u",
        "git commit -qm x --allow-empty",
        "git commit -qam x --allow-empty",
        "git stash -q",
        "git checkout -q HEAD -- src/a.txt",
    ];
    for seed in 0..8 {
        let (mut random, repo) = (fastrand::Rng::with_seed(seed), project());
        let mut work = |turn: usize| {
            let picked: Vec<_> = (0..3).map(|_| moves[random.usize(..moves.len())]).collect();
            repo.with_env("N", turn.to_string()).sh(&picked.join("\n"));
            picked
        };
        for turn in [0, 2, 4] {
            let before = work(turn);
            pass(&repo);
            // Git tells by the time of the index which files to read again.
            let checked = repo.sh("cp -p .git/index ../index; export GIT_INDEX_FILE=$PWD/../index
                git add -u; git write-tree");
            let after = work(turn + 1);
            let differing = repo.sh(&format!("git diff --name-only {checked} HEAD"));
            let blocks = gate(&repo, PUSH).blocks();
            assert_eq!(blocks, !differing.is_empty(), "seed {seed}: {before:?}, {after:?}");
            if blocks {
                follow_remedy(&repo, "workflow-gate", PUSH, "git commit -qam x");
            }
            repo.commit();
        }
    }
}
