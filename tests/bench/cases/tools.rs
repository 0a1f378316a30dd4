//! The commands that people and agents run, in a project of 200 files and twenty rules.

use hook_gates_tests::{Sandbox, json};

use super::{Case, Workload};
use crate::inputs;
use crate::job::Job;

const INSTALL: &str = "hooks-install --yes --scope user --gates all";
const SURFACE: &str = "\n[commands.\"feature start\"]\nrun = [\"true\"]\n";
const DRAFT: &str = "rm -rf docs/rfc .gates; rfc draft retry";
const WRITTEN: &str = "rm -rf .gates; mkdir -p docs/rfc; cp ../rfc.md docs/rfc/rfc-retry.md";

/// Name, the script that sets the scene for each round, and the command.
const COMMANDS: [(&str, &str, &str); 16] = [
    ("gates/init", "rm -f .gates.toml ../*/.gates.toml", "gates init"),
    ("gates/run", "rm -rf .gates", "gates run checks"),
    ("gates/run-when-fresh", "gates run checks", "gates run checks"),
    ("gates/mark", "", "gates mark docs"),
    ("gates/do", "", "gates do feature start login"),
    ("gates/status", "gates run checks", "gates status"),
    ("gates/reset", "gates run checks", "gates reset"),
    ("gates/explain", "", "gates explain 'cargo test | tail'"),
    ("gates/test", "", "gates test"),
    ("rfc/draft", "rm -rf docs/rfc .gates", "rfc draft retry"),
    ("rfc/review", WRITTEN, "rfc review retry"),
    (
        "rfc/submit",
        "rm -rf .gates; mkdir -p docs/rfc; cp ../rfc.md docs/rfc/rfc-retry.md; rfc review retry; rfc review retry --done",
        "rfc submit retry",
    ),
    ("rfc/status", DRAFT, "rfc status"),
    ("hooks-install/install", "cp ../settings.json ~/.claude/", INSTALL),
    ("hooks-install/uninstall", INSTALL, "hooks-install uninstall --yes --scope user"),
    ("hooks-install/doctor", INSTALL, "hooks-install doctor"),
];

pub fn cases() -> Vec<Case> {
    let case = |(name, scene, command): (&str, &'static str, &'static str)| {
        Case::new(name, move |load, sandbox| {
            Job::new(&project(load, sandbox), command).after_script(scene)
        })
    };
    COMMANDS.into_iter().map(case).collect()
}

/// A linked worktree, since an RFC is drafted only in one.
fn project(load: &Workload, sandbox: &Sandbox) -> Sandbox {
    sandbox.write(".gates.toml", inputs::rules(20 * load.scale) + SURFACE);
    inputs::commit_files(sandbox, 200 * load.scale);
    sandbox.sh("git worktree add -q ../work");

    let sections = ["Problem", "Proposed Solution", "Alternatives Considered", "Open Questions"];
    let sections =
        sections.map(|title| format!("## {title}\n\n{}", inputs::message("", load.scale)));
    sandbox.write("../rfc.md", format!("# Retry\n\n{}", sections.concat()));

    let allow: Vec<_> = (0..50 * load.scale).map(|n| format!("Bash(make target-{n})")).collect();
    let settings = format!("{:#}\n", json!({ "permissions": { "allow": allow } }));
    sandbox.write("../settings.json", &settings);
    sandbox.write(sandbox.home().join(".claude/settings.json"), &settings);
    sandbox.in_dir("../work")
}
