//! Seeded random commands.

use fastrand::Rng;

use super::*;

const PIECES: &[&str] = &[
    " ", " ", " ", "\n", "\r\n", ";", "&", "&&", "|", "(", ")", "{", "}", "[", "]", "'", "\"", "`",
    "\\", "$", "$(", "${", "$((", "@", "@'", "@\"", "@{", "#", "<#", "<<", "<<<", ">", "2>&1", "=",
    ",", ".", "~", "-", "--", "-c", "é", "😀", "a", "1", "$a", "$@", "E", "if", "while", "for",
    "do", "done", "switch", "function", "eval", "cd", "wait", "env", "bash", "ssh", "npx", "xargs",
    "pwsh", "%",
];

fn soup(random: &mut Rng, longest: usize) -> String {
    (0..random.usize(..longest)).map(|_| PIECES[random.usize(..PIECES.len())]).collect()
}

#[test]
fn any_text_gets_an_answer_that_points_into_it() {
    let mut random = Rng::with_seed(1);
    for _ in 0..10_000 {
        let command = soup(&mut random, 14);
        for dialect in [Dialect::Posix, Dialect::PowerShell] {
            let script = read(&command, dialect, &[]).unwrap_or_default();
            let mut unwrapped = script.invocations.iter().filter(|each| each.wrappers.is_empty());
            let is_typed = |letter| letter == ' ' || command.contains(letter);
            assert!(unwrapped.all(|each| each.text.chars().all(is_typed)), "{command:?}");
        }
    }
}

#[test]
fn quoted_text_is_one_argument_and_runs_nothing() {
    let mut random = Rng::with_seed(2);
    for _ in 0..3_000 {
        let text = soup(&mut random, 10);
        let escape = |special: &[char], escape: char| -> String {
            let escaped = |letter| [special.contains(&letter).then_some(escape), Some(letter)];
            text.chars().flat_map(escaped).flatten().collect()
        };
        for (dialect, quoted) in [
            (Dialect::Posix, format!("'{}'", text.replace('\'', r"'\''"))),
            (Dialect::Posix, format!("\"{}\"", escape(&['"', '\\', '$', '`'], '\\'))),
            (Dialect::Posix, format!("\"$(cat <<'STOP'\n{}.\nSTOP\n)\"", text)),
            (Dialect::PowerShell, format!("'{}'", escape(&['\''], '\''))),
            (Dialect::PowerShell, format!("\"{}\"", escape(&['"', '$', '`'], '`'))),
        ] {
            let script = read(&format!("say {quoted}"), dialect, &[]).expect(&quoted);
            let found: Vec<_> =
                script.invocations.iter().filter(|each| each.program != "cat").collect();
            let expected = if quoted.contains("STOP") { format!("{text}.") } else { text.clone() };
            assert!(
                matches!(found[..], [say] if say.args == [Word::literal(expected)]),
                "{quoted}\n{}",
                outline(&script)
            );
        }
    }
}
