//! `gates init`, and the life cycles of its presets.

use hook_gates_tests::{Sandbox, json};

use super::GATE;
use crate::steps::follow_remedy;

#[test]
fn checks_are_proposed_from_the_projects_own_files() {
    let scripts = r#"{"scripts": {"lint": "eslint .", "test": "vitest run"}}"#;
    type Files<'a> = &'a [(&'a str, &'a str)];
    let rows: &[(Files, &[&str])] = &[
        (&[("Cargo.toml", "")], &["cargo test", "cargo fmt --check"]),
        (&[("package.json", scripts), ("pnpm-lock.yaml", "")], &["pnpm run lint", "pnpm test"]),
        (&[("pyproject.toml", "[tool.pytest]"), ("uv.lock", "")], &["uv run pytest"]),
        (&[("Makefile", "test: build\r\n\ttrue\r\n")], &["make test"]),
    ];
    for (files, commands) in rows {
        let repo = Sandbox::new();
        files.iter().for_each(|(name, content)| _ = repo.write(name, content));
        repo.in_dir("docs").run("gates", &["init"]).assert_succeeds();
        let config = repo.read(".gates.toml");
        assert!(commands.iter().all(|run| config.contains(&format!("\"{run}\","))), "{config}");
        repo.before(GATE, "git push").assert_passes();
    }
}

#[test]
fn presets_are_added_to_an_existing_file_once() {
    let repo = Sandbox::new();
    let own = "\u{feff}# Ours.\r\n[steps.tests]\r\nrun = [\"true\"]";
    repo.write(".gates.toml", own);
    repo.run("gates", &["init"]).assert_fails("already exists");
    repo.run("gates", &["init", "oss", "--dry-run"]).assert_succeeds();
    assert_eq!(repo.read(".gates.toml"), own);

    let all = "gates init oss deploy feature release protect-main worktree-only checks-before-push \
        checks-before-stop protected-files package-manager";
    repo.sh(all);
    let config = repo.read(".gates.toml");
    assert!(config.starts_with(own) && !config.replace("\r\n", "").contains('\n'));
    repo.sh(all);
    assert_eq!(repo.read(".gates.toml"), config);
    let edit = json!({ "file_path": repo.path(".gates.toml") });
    assert!(repo.before_tool(GATE, "Edit", edit).blocks());
}

#[test]
fn each_workflow_blocks_and_then_instructs() {
    for (preset, command, next) in [
        ("oss", "gh pr create --fill", "bots' comments"),
        ("deploy", "gates do deploy prod", "five minutes"),
        ("feature", "gates do feature start login", "test first"),
        ("release", "gates do release 1.2.0", "tag the release"),
    ] {
        let mut repo = Sandbox::new();
        repo.sh(&format!("gates init {preset}"));
        repo.commit();
        if preset == "feature" {
            repo.before(GATE, command).assert_blocks("git worktree add");
            repo.sh("git worktree add -qb login .claude/worktrees/login");
            repo = repo.in_dir(".claude/worktrees/login");
        }
        follow_remedy(&repo, GATE, command, "false");
        repo.after(GATE, command, "https://github.com/acme/shop/pull/1").assert_instructs(next);
    }
}
