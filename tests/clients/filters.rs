//! Claude Code skips a hook whose `if` does not match. No spelling may slip past that way.

use hook_gates_tests::{Client, Host};

use crate::project::{self, ALL_GATES, LOOP, RAN};

/// `{}` stands for a command without quotes.
const WRAPPINGS: [&str; 13] = [
    "{}",
    "cd docs/.. && {}",
    "echo \"$({})\"",
    "bash -c '{}'",
    "eval '{}'",
    "echo '{}' | bash",
    "bash <<< '{}'",
    "bash <<EOF\n{}\nEOF",
    "bash <<'EOF'\n{}\nEOF",
    "/bin/sh -s <<\"EOF\"\n{}\nEOF",
    "timeout 9 env A=1 bash <<'EOF'\n{}\nEOF",
    "cat <<'EOF' | sh\n{}\nEOF",
    "work() { {}; }; work",
];

/// Asserts that `gate` stops `command` in every wrapping and each of `others` as it is, both when
/// it is the only gate installed and when it is one of many.
fn assert_never_skipped(gate: &str, command: &str, others: &[&str]) {
    let wrapped = WRAPPINGS.map(|wrapping| wrapping.replace("{}", command));
    for installed in [gate, ALL_GATES] {
        let sandbox = project::with_gates(Host::Claude, installed);
        sandbox.write(
            ".gates.toml",
            "[[rules]]\nname = \"no-deploy\"\ncommand = \"deploy\"\ndeny = \"Ask first.\"\n",
        );
        let mut agent = Client::new(Host::Claude, &sandbox).start("Get on with it.");
        for command in wrapped.iter().map(String::as_str).chain(others.iter().copied()) {
            let seen = agent
                .shell(&command.replace("$STUBS", &sandbox.root().join("stubs").to_string_lossy()));
            // Of two gates that block a call, the model hears only one.
            let tag = if installed == gate { format!("[{gate}]") } else { "hook error: [".into() };
            assert!(
                seen.contains(&tag) && !seen.contains(RAN),
                "{command}\nwith {installed}: {seen:?}"
            );
        }
        agent.finish("NOTHING-OUTSTANDING");
    }
}

#[test]
fn no_sleeping_loop_is_skipped() {
    let others = ["until false; do /bin/sleep 1; break; done", "while s\\leep 1; do break; done"];
    assert_never_skipped("block-spin-wait", LOOP, &others);
}

#[test]
fn no_test_run_is_skipped() {
    assert_never_skipped("block-unscoped-tests", "rspec", &["npm t", "jest", "$STUBS/pytest"]);
}

#[test]
fn no_change_to_a_pull_request_is_skipped() {
    let others = [
        "$STUBS/gh pr merge 7",
        "gh -R acme/app pr edit 7 --title x",
        "echo 7 | xargs gh pr merge",
        "\\gh pr merge 7",
        "g\"h\" pr merge 7",
        "gh.exe pr merge 7",
        "gh api -X PUT repos/acme/app/pulls/7/merge",
    ];
    assert_never_skipped("pr-guidance-gate", "gh pr merge 7", &others);
}

#[test]
fn no_unreviewed_pull_request_is_skipped() {
    assert_never_skipped("pr-review-gate", "gh pr create --fill", &["$STUBS/gh pr new --fill"]);
}

#[test]
fn no_rfc_command_is_skipped() {
    assert_never_skipped("rfc-gate", "rfc draft cache", &["./bin/rfc submit cache"]);
}

#[test]
fn no_rule_is_skipped() {
    assert_never_skipped("workflow-gate", "deploy now", &["$STUBS/deploy"]);
}
