//! The files that come with gates.

use hook_gates_tests::Sandbox;

use super::*;

const SKILL: &str = ".claude/skills/pre-pr-review/SKILL.md";
const GUIDELINES: &str = "docs/pull-requests.md";

#[test]
fn a_users_own_file_is_never_overwritten_or_removed() {
    let sandbox = Sandbox::new();
    sandbox.write(SKILL, "mine");
    install(&sandbox, "--scope project --gates pr-review-gate,rfc-gate");
    sandbox.sh("echo Be brief. >> .claude/agents/boundary-critic.md");
    assert_eq!(sandbox.sh("ls .claude/agents | wc -l"), "3");
    install(&sandbox, "uninstall");
    assert_eq!(sandbox.read(SKILL), "mine");
    assert_eq!(sandbox.sh("ls .claude/agents"), "boundary-critic.md");
}

#[test]
fn a_file_stays_while_another_scope_needs_it() {
    let sandbox = Sandbox::new();
    install(&sandbox, "--scope project --gates pr-review-gate");
    install(&sandbox, "--scope local --gates pr-review-gate");
    install(&sandbox, "uninstall --scope local");
    assert!(sandbox.read(SKILL).contains("gates mark pre-pr-review"));
    install(&sandbox, "uninstall --scope project");
    assert!(!sandbox.path(".claude").exists());
}

#[test]
fn a_project_without_guidelines_is_told_and_can_have_a_starter() {
    let sandbox = Sandbox::new();
    assert!(!install(&sandbox, "--gates pr-guidance-gate --starter").contains(GUIDELINES));
    sandbox.sh("git rm -qr docs");
    assert!(install(&sandbox, "--gates pr-guidance-gate").contains("has no docs/pull-requests.md"));
    assert!(!sandbox.path(GUIDELINES).exists());

    install(&sandbox, "--starter");
    sandbox.before("pr-guidance-gate", "gh pr create").assert_blocks("tied to the hash");
    install(&sandbox, "uninstall");
    assert!(!sandbox.path(GUIDELINES).exists());

    install(&sandbox, "--gates pr-guidance-gate --starter");
    sandbox.commit();
    install(&sandbox, "uninstall");
    assert!(sandbox.path(GUIDELINES).exists(), "once it is checked in, it is the team's");
}
