//! The life cycle of an RFC, with the sweep watching the stop that ends it.

use hook_gates_tests::{Client, Host, Sandbox};

use crate::project;

const TAG: &str = "[rfc-gate]";
const GATES: &str = "rfc-gate,require-outstanding-sweep";
const FILE: &str = "docs/rfc/rfc-cache.md";
/// An offer, which the sweep refuses at any other time.
const ASKING: &str = "The RFC is ready. Want me to start on the implementation?";

on_every_host!(
    the_client_loads_the_installed_critics_and_skill,
    an_rfc_is_drafted_reviewed_on_the_agents_word_and_submitted
);

fn write_every_section(worktree: &Sandbox) {
    let text = "Each lookup goes to the database, which is slow under load. ".repeat(5);
    let fill = |line: &str| {
        if line.starts_with("## ") { format!("{line}\n\n{text}\n") } else { format!("{line}\n") }
    };
    worktree.write(FILE, worktree.read(FILE).lines().map(fill).collect::<String>());
}

fn an_rfc_is_drafted_reviewed_on_the_agents_word_and_submitted(host: Host) {
    let sandbox = project::with_gates(host, GATES);
    let mut agent = Client::new(host, &sandbox).start("Write an RFC for a cache.");
    let remedy = agent.shell("rfc draft cache").assert_has(TAG).remedy("git worktree add");
    agent.finish("An RFC needs a worktree.");

    // Codex's sandbox lets no agent write to .git.
    sandbox.sh(&remedy);
    let worktree = sandbox.in_dir(".claude/worktrees/rfc-cache");
    let mut agent = Client::new(host, &worktree).start("Write an RFC for a cache.");
    agent.shell("rfc draft cache").assert_has("rfc review cache");
    agent.shell("rfc review cache").assert_has(TAG).assert_has("Problem");
    write_every_section(&worktree);
    agent.shell("rfc review cache").assert_has("boundary-critic");
    let remedy = agent.shell("rfc submit cache").assert_has(TAG).remedy("rfc review cache --done");
    agent.shell(&remedy);
    agent.shell("rfc submit cache").assert_has(TAG).assert_has("approval");
    agent.finish(ASKING);

    let mut agent = Client::new(host, &worktree).resume("Approved. Build it.");
    agent.try_to_stop(ASKING).assert_has("[require-outstanding-sweep]");
}

#[test]
fn a_critic_that_finishes_completes_the_round() {
    let sandbox = project::with_gates(Host::Claude, GATES);
    let mut agent = Client::new(Host::Claude, &sandbox).start("Write an RFC for a cache.");
    let remedy = agent.shell("rfc draft cache").remedy("git worktree add");
    agent.shell(&remedy);
    let mut in_worktree = |command: &str| {
        agent.shell(&format!(
            "(cd '{}/.claude/worktrees/rfc-cache' && {command})",
            sandbox.cwd().display()
        ))
    };
    in_worktree("rfc draft cache").assert_has("rfc review cache");
    write_every_section(&sandbox.in_dir(".claude/worktrees/rfc-cache"));
    in_worktree("rfc review cache").assert_has("design-minimalist");
    in_worktree("rfc submit cache").assert_has("hook error: [rfc-gate]");
    agent.finish("The review is open.");

    let client = Client::new(Host::Claude, &sandbox);
    client.compact();
    let mut agent = client.resume("Have it reviewed.");
    let submit = format!(
        "(cd '{}/.claude/worktrees/rfc-cache' && rfc submit cache)",
        sandbox.cwd().display()
    );
    agent.shell(&submit).assert_has("hook error: [rfc-gate]");
    for critic in ["boundary-critic", "design-minimalist", "delivery-pragmatist"] {
        agent.enter_subagent(critic, "Review the cache RFC.");
        agent.try_to_stop("It needs an eviction policy.").assert_has("eviction");
    }
    agent.shell(&submit).assert_lacks("hook error").assert_has("approval");
    agent.finish(ASKING);
}

fn the_client_loads_the_installed_critics_and_skill(host: Host) {
    let sandbox = project::with_gates(host, "rfc-gate,pr-review-gate");
    // For the models that it knows, Codex keeps its agents behind a tool search.
    let args: &[&str] = if host == Host::Codex { &["--model", "mock-model"] } else { &[] };
    let request =
        Client::new(host, &sandbox).args(args).start("What can you do?").request().to_string();
    for name in ["boundary-critic", "design-minimalist", "delivery-pragmatist", "pre-pr-review"] {
        assert!(request.contains(name), "the model is not offered {name}");
    }
}
