//! What users feel: the time that installed gates add to a Bash call in the real Claude Code.

use std::time::Duration;

use hook_gates_tests::{Client, Host, Sandbox, json};

use crate::cases::Workload;
use crate::job::{Figures, median};

const GATES: &str =
    "pr-guidance-gate,block-spin-wait,block-unscoped-tests,require-outstanding-sweep,rfc-gate";

/// These really run. As in real traffic, about a third hold a word that some gate's filter matches.
const COMMANDS: [&str; 10] = [
    "ls -la",
    "git status --short",
    "git log --oneline -5",
    "grep -rn risk docs | head -5",
    "cat docs/pull-requests.md",
    "wc -l docs/pull-requests.md",
    "git diff --stat",
    "echo the weight is right",
    "find . -name '*.md' -not -path './.git/*'",
    "git show --stat HEAD",
];

/// Conversations are kept short, since every call gets slower as one grows.
const CALLS: usize = 40;

/// Three clients take turns: with the gates, with one empty hook, and with none.
pub fn measure(load: &Workload) -> Option<Figures> {
    let (mut gates, mut empty) = (Vec::new(), Vec::new());
    let mut order = fastrand::Rng::with_seed(1);
    for _ in 0..if load.small { 1 } else { 10 } {
        let sandboxes = [(); 3].map(|()| Sandbox::new());
        sandboxes[0]
            .run("hooks-install", &["--yes", "--scope", "user", "--gates", GATES])
            .assert_succeeds();
        let handler = json!({ "type": "command", "command": load.empty, "args": [] });
        let settings =
            json!({ "hooks": { "PreToolUse": [{ "matcher": "Bash", "hooks": [handler] }] } });
        sandboxes[1].write(sandboxes[1].home().join(".claude/settings.json"), settings.to_string());

        let mut agents =
            sandboxes.map(|sandbox| Client::new(Host::Claude, &sandbox).start("Look around."));
        for agent in &mut agents {
            agent.shell("echo warm").assert_has("warm");
        }
        for command in COMMANDS.iter().cycle().take(CALLS) {
            let mut turns = [0, 1, 2];
            order.shuffle(&mut turns);
            for index in turns {
                agents[index].shell(command).assert_lacks("hook error");
                // A client goes on writing its transcript after it has asked the model.
                std::thread::sleep(Duration::from_millis(20));
            }
            let [with_gates, with_empty, bare] =
                agents.each_ref().map(|agent| agent.latency().as_micros() as i64);
            gates.push(with_gates - bare);
            empty.push(with_empty - bare);
        }
        agents[0].shell("for n in 1; do sleep 0; done").assert_has("[block-spin-wait]");
    }
    let rounds = gates.len();
    let [time, baseline] =
        [gates, empty].map(|added| Duration::from_micros(median(added).try_into().unwrap_or(0)));
    Some(Figures { time, baseline, peak_kib: None, rounds })
}
