//! Steps and their passes, in real repositories, as a rule on `git push` sees them.

mod commands;
mod content;
mod layouts;
mod targets;

use hook_gates_tests::{Answer, Sandbox};

const CONFIG: &str = r#"
[steps.tests]
run = ["true"]

[[rules]]
name = "tested"
command = ["git push", "git commit", "git merge"]
require = ["tests"]

[[rules]]
name = "tested-before-stop"
on = "stop"
require = ["tests"]
"#;

fn project() -> Sandbox {
    furnish(Sandbox::new())
}

fn furnish(repo: Sandbox) -> Sandbox {
    repo.write(".gates.toml", CONFIG);
    repo.write(".gitignore", "build/\n*.o\n");
    repo.write("src/a.txt", "a\n");
    repo.write("src/b.txt", "b\n");
    repo.commit();
    repo
}

#[track_caller]
fn pass(repo: &Sandbox) {
    repo.run("gates", &["run", "tests"]).assert_succeeds();
}

fn gate(repo: &Sandbox, command: &str) -> Answer {
    repo.before("workflow-gate", command)
}

fn stop(repo: &Sandbox) -> Answer {
    repo.stop("workflow-gate", "Done.")
}

/// Does what the one reason says, settling uncommitted changes with `settle`, and must get through.
#[track_caller]
pub fn follow_remedy(repo: &Sandbox, gate: &str, command: &str, settle: &str) {
    let reason = repo.before(gate, command).assert_blocks("");
    let (_, remedy) = reason.split_once("\n\n").unwrap();
    let steps: Vec<_> = remedy.split('`').skip(1).step_by(2).collect();
    if remedy.contains("not committed") {
        repo.sh(settle);
    }
    for step in steps {
        repo.sh(step);
    }
    let after = repo.before(gate, command);
    assert!(!after.blocks(), "after following\n{reason}\nit is still {after}");
}
