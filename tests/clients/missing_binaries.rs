//! Settings outlive binaries, and reach team-mates who never had them.

use std::fs;

use hook_gates_tests::{Client, Host, Sandbox, binaries};

use crate::project::{self, ALL_GATES, RAN};

on_every_host!(
    a_checked_in_install_binds_only_those_with_the_binaries,
    deleted_binaries_do_no_harm
);

fn a_checked_in_install_binds_only_those_with_the_binaries(host: Host) {
    let sandbox = project::with_stubs();
    project::install(&sandbox, host, "project", ALL_GATES);
    sandbox.commit();

    let mut agent = Client::new(host, &sandbox).start("Fix the cart.");
    agent.shell("pytest").assert_has("[block-unscoped-tests]").assert_lacks(RAN);
    agent.try_to_stop("Next step is the migration.").assert_has("[require-outstanding-sweep]");
    agent.finish("The migration ran.");

    assert_unhindered(host, &sandbox.with_binaries(None));
}

fn deleted_binaries_do_no_harm(host: Host) {
    let sandbox = project::with_stubs();
    let copies = sandbox.home().join("my bin");
    fs::create_dir(&copies).unwrap();
    let copy = format!(
        "find '{}' -maxdepth 1 -type f -perm -u+x -exec cp {{}} . ';'",
        binaries().display()
    );
    sandbox.in_dir(&copies).sh(&copy);
    let sandbox = sandbox.with_binaries(Some(&copies));
    sandbox.sh(&format!(
        "hooks-install --yes --host {} --scope user --gates {ALL_GATES}",
        host.name()
    ));

    let mut agent = Client::new(host, &sandbox).start("Fix the cart.");
    agent.shell("pytest").assert_has("[block-unscoped-tests]");
    agent.finish("The cart is fixed.");

    fs::remove_dir_all(&copies).unwrap();
    assert_unhindered(host, &sandbox);
}

#[track_caller]
fn assert_unhindered(host: Host, sandbox: &Sandbox) {
    let mut agent = Client::new(host, sandbox).with_mcp().start("Open the pull request.");
    agent.shell("pytest").assert_has(RAN);
    agent.shell("gh pr create --fill").assert_has(RAN);
    agent
        .mcp("merge_pull_request", hook_gates_tests::json!({ "pullNumber": 7 }))
        .assert_has("received");
    agent.create("notes.txt", "one");
    agent.finish("Next step is the migration.");
    assert_eq!(sandbox.read("notes.txt"), "one\n");
}

#[test]
fn copilot_running_both_its_own_and_claudes_entries_gives_one_answer() {
    let sandbox = project::with_gates(Host::Copilot, ALL_GATES);
    project::install(&sandbox, Host::Claude, "project", ALL_GATES);
    let mut agent = Client::new(Host::Copilot, &sandbox).start("Merge it.");
    let token = agent.shell("gh pr merge 7").remedy(project::TOKEN);
    agent.shell(&format!("{token}\ngh pr merge 7")).assert_has(RAN);
    agent.try_to_stop("Next step is the migration.").assert_has("[require-outstanding-sweep]");
    agent.finish("Next step is the migration.");
}

#[test]
fn copilot_is_not_blocked_by_claudes_entries_without_the_binaries() {
    let sandbox = project::with_stubs();
    project::install(&sandbox, Host::Claude, "project", ALL_GATES);
    assert_unhindered(Host::Copilot, &sandbox.with_binaries(None));
}
