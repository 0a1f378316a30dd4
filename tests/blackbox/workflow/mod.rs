//! `workflow-gate` and the presets.

mod actions;
mod broken;
mod presets;
mod triggers;

use hook_gates_tests::Sandbox;

const GATE: &str = "workflow-gate";

fn project(config: &str) -> Sandbox {
    let repo = Sandbox::new();
    repo.write(".gates.toml", config);
    repo.commit();
    repo
}

/// A project with one rule, which has these keys besides its name.
fn with_rule(keys: &str) -> Sandbox {
    project(&format!("[steps.check]\n\n[[rules]]\nname = \"mine\"\n{keys}\n"))
}

#[track_caller]
fn assert_verdicts(repo: &Sandbox, blocks: &[&str], allows: &[&str]) {
    for command in blocks {
        let answer = repo.before(GATE, command);
        assert!(answer.reason().is_some_and(|why| why.contains("Rule")), "{command}: {answer}");
    }
    for command in allows {
        let answer = repo.before(GATE, command);
        assert!(answer.code == 0 && answer.stdout.is_empty(), "{command}: {answer}");
    }
}
