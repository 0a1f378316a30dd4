//! The commands, messages, configurations and repositories that the cases run on.

use std::path::Path;

use hook_gates_tests::{Sandbox, Value, json};

/// Tool inputs, one to a line of `file`.
pub fn commands(file: Option<&Path>) -> Result<Vec<Value>, String> {
    let name = file.unwrap_or(Path::new("commands.jsonl")).display();
    let text = match file {
        Some(file) => std::fs::read_to_string(file).map_err(|error| format!("{name}: {error}"))?,
        None => include_str!("commands.jsonl").into(),
    };
    let lines = text.trim_start_matches('\u{feff}').lines().zip(1..);
    let commands = lines
        .filter(|(line, _)| !line.trim().is_empty())
        .map(|(line, number)| {
            let row: Value =
                serde_json::from_str(line).map_err(|error| format!("{name}:{number}: {error}"))?;
            let command =
                row["command"].as_str().ok_or(format!("{name}:{number}: no `command`"))?;
            Ok(json!({ "command": command, "run_in_background": row["run_in_background"] == true }))
        })
        .collect::<Result<Vec<_>, String>>()?;
    if commands.is_empty() { Err(format!("{name} holds no command")) } else { Ok(commands) }
}

/// `command` as the last line of a script of `lines` lines.
pub fn script_ending_in(command: &str, lines: usize) -> String {
    "git status --short | head -20\n".repeat(lines - 1) + command
}

/// A report of about 600 bytes per `scale` that closes with `ending`.
pub fn message(ending: &str, scale: usize) -> String {
    const BODY: &str = "\
The retry logic now lives in one place, and both callers use it.

- `src/net/retry.rs` holds the back-off, which doubles up to thirty seconds.
- `src/net/client.rs` no longer sleeps between attempts; it asks the policy instead.
- The upload path had its own copy with an off-by-one in the attempt count. That copy is gone.

The timeout in the report came from the second copy, which gave up one attempt early whenever \
the first response was a redirect. A regression test covers that case, and the 41 tests of the \
`net` module pass.

";
    BODY.repeat(scale) + ending
}

/// A `.gates.toml` with `count` rules of the usual kinds, which ordinary commands do not trigger.
pub fn rules(count: usize) -> String {
    const COMMANDS: [&str; 5] = [
        "git push mirror",
        "kubectl drain node",
        "terraform destroy stack",
        "npm publish pkg",
        "docker push image",
    ];
    const ACTIONS: [&str; 4] = [
        "require = [\"checks\"]",
        "deny = \"Ask the platform team first.\"",
        "branch = [\"main\"]\nrequire = [\"checks\"]\nafter = \"Watch the dashboard.\"",
        "deny = \"Use the release script.\"",
    ];
    let rule = |n: usize| {
        let (command, action) = (COMMANDS[n % COMMANDS.len()], ACTIONS[n % ACTIONS.len()]);
        format!("\n[[rules]]\nname = \"rule-{n}\"\ncommand = \"{command}-{n}\"\n{action}\n")
    };
    let steps = "[steps.checks]\nrun = [\"true\"]\n\n[steps.docs]\nhow = \"Compare the docs with the change.\"\n";
    steps.to_owned() + &(0..count).map(rule).collect::<String>()
}

/// Adds `count` source files of about 1 KB, a hundred to a folder, and commits them.
pub fn commit_files(sandbox: &Sandbox, count: usize) {
    for n in 0..count {
        let text = format!("pub fn item_{n}() -> usize {{ {n} }}\n").repeat(25);
        sandbox.write(format!("src/part{}/module{}/file{n}.rs", n / 2000, n / 100), text);
    }
    sandbox.commit();
    // Git rereads any file that is as new as its index, so let the index be newer.
    sandbox.sh("sleep 1; git update-index -q --really-refresh; touch .git/index");
}
