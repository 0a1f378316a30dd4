//! Each gate's own cases: as they stand, inside every wrapper, and as mere text.

use hook_gates::cases::{self, Case};
use hook_gates_tests::{Sandbox, json};
use shared::event::{Call, Command, Kind};
use shared::shell::Dialect;
use shared::text::shell_word;

/// `RAW` stands for the command, `WORD` for the command as one quoted word, `END` for a delimiter.
const WRAPPERS: &[&str] = &[
    "bash -c WORD",
    "eval WORD",
    "env LANG=C /bin/sh -ec WORD",
    "timeout -k 5 60 bash -lc WORD",
    "sudo -u dev nice -n 5 zsh -c WORD",
    "mise exec node@22 -- bash -c WORD",
    "uv run --with six bash -c WORD",
    "bash <<< WORD",
    "printf '%s' WORD | sh",
    "bash <<'END'\nRAW\nEND",
    "cat <<'END' | bash\nRAW\nEND",
    "( RAW\n)",
    "true && { RAW\n} 2>&1 | tail -5",
    "if true; then RAW\nfi",
    "case x in x) RAW\n;; esac",
    "run_END() { RAW\n}; run_END",
    "out=$( RAW\n)",
    "cd . && date\nRAW\ndate",
];

const MERE_TEXT: &[&str] = &[
    "git commit -m WORD",
    "git commit -m \"$(cat <<'END'\nRAW\nEND\n)\"",
    "cat > notes.md <<'END'\nRAW\nEND",
    "grep -rn WORD docs",
    "never_called() { RAW\n}",
];

fn wrap(template: &str, command: &str, depth: usize) -> String {
    let template = template.replace("END", &format!("END{depth}"));
    match template.split_once("RAW") {
        Some((before, after)) => format!("{before}{command}{after}"),
        None => template.replace("WORD", &shell_word(command)),
    }
}

fn all_cases() -> impl Iterator<Item = (&'static str, Case)> {
    hook_gates::GATES
        .iter()
        .flat_map(|gate| cases::of(gate).unwrap().into_iter().map(|case| (gate.about.name, case)))
}

/// The foreground POSIX cases that the shell reader can read.
fn plain_cases() -> Vec<(&'static str, Case)> {
    let is_plain = |case: &Case| {
        matches!(
            &case.kind,
            Kind::Before(Call::Shell(Command { dialect: Dialect::Posix, background: false, .. }))
        ) && shared::shell::read(&case.text, Dialect::Posix, &[]).is_ok()
    };
    all_cases().filter(|(_, case)| is_plain(case)).collect()
}

fn assert_verdicts(commands: impl Iterator<Item = (&'static str, String, bool)>) {
    let sandbox = Sandbox::new();
    let wrong: Vec<_> = commands
        .filter(|(gate, command, must_block)| sandbox.before(gate, command).blocks() != *must_block)
        .map(|(gate, command, must_block)| format!("{gate} (must block: {must_block}):\n{command}"))
        .collect();
    assert!(
        wrong.is_empty(),
        "{} wrong:\n\n{}",
        wrong.len(),
        wrong[..wrong.len().min(20)].join("\n\n")
    );
}

#[test]
fn every_case_holds_in_the_gates_binary() {
    let sandbox = Sandbox::new();
    for (number, (gate, case)) in all_cases().enumerate() {
        let answer = match &case.kind {
            Kind::Before(Call::Shell(Command { text, dialect, background })) => {
                let tool = if *dialect == Dialect::Posix { "Bash" } else { "PowerShell" };
                sandbox.before_tool(
                    gate,
                    tool,
                    json!({ "command": text, "run_in_background": background }),
                )
            }
            _ => sandbox.stop_with(gate, &case.text, json!({ "prompt_id": number.to_string() })),
        };
        assert_eq!(answer.blocks(), case.must_block, "{gate}: {}\n{answer}", case.text);
    }
}

#[test]
fn no_wrapper_changes_a_verdict() {
    assert_verdicts(plain_cases().iter().flat_map(|(gate, case)| {
        WRAPPERS.iter().map(|wrapper| (*gate, wrap(wrapper, &case.text, 0), case.must_block))
    }));
}

#[test]
fn no_stack_of_wrappers_changes_a_verdict() {
    let mut random = fastrand::Rng::with_seed(1);
    assert_verdicts(plain_cases().into_iter().map(|(gate, case)| {
        let stack = (0..random.usize(2..5))
            .fold(case.text, |inner, depth| wrap(random.choice(WRAPPERS).unwrap(), &inner, depth));
        (gate, stack, case.must_block)
    }));
}

#[test]
fn as_mere_text_every_case_passes() {
    let cases = plain_cases();
    assert_verdicts(cases.iter().filter(|(_, case)| case.must_block).flat_map(|(gate, case)| {
        MERE_TEXT.iter().map(|text| (*gate, wrap(text, &case.text, 0), false))
    }));
}
