//! What the agent is told.

use shared::shell::{Invocation, Word, program_name};
use shared::{Outcome, text};

use super::run::Run;

/// The longest command that is shown whole.
const LONGEST: usize = 600;

pub fn whole_suite(invocation: &Invocation, run: &Run) -> Outcome {
    let start = start_of(invocation);
    let line =
        |example: &String| format!("\n  {}", text::excerpt(&format!("{start} {example}"), LONGEST));
    let caveat = if run.caveat.is_empty() { String::new() } else { format!("\n{}", run.caveat) };
    let examples: String = run.examples.iter().map(line).collect();
    Outcome::block(
        &invocation.text,
        format!("`{}` runs the whole test suite.", text::excerpt(&invocation.text, 80)),
        format!("Run only the tests that cover your change, in this form:{examples}{caveat}"),
    )
}

pub fn dropped_filter(invocation: &Invocation, corrected: &[Word]) -> Outcome {
    let (typed, program) = (text::excerpt(&invocation.text, 80), &invocation.program);
    let cause = match program.as_str() {
        "npm" => "npm keeps a flag for itself unless `--` comes before it".to_owned(),
        _ => format!("{program} can hand the `--` on, and a runner then ignores what follows it"),
    };
    let command = text::printable(&format!("{} {}", start_of(invocation), spell(corrected)));
    Outcome::block(
        &invocation.text,
        format!("`{typed}` may lose its filter and run every test: {cause}."),
        format!("Use this in its place:\n  {command}"),
    )
}

/// The command as typed up to the program's name: `uv run pytest`, `./gradlew`.
fn start_of(invocation: &Invocation) -> &str {
    let typed = invocation.text.as_str();
    let words: Vec<_> = typed.split(' ').collect();
    let not_arguments = &words[..words.len().saturating_sub(invocation.args.len())];
    let is_program = |word: &&str| {
        program_name(word.split('@').next().unwrap_or_default()) == invocation.program
    };
    match not_arguments.iter().rposition(is_program) {
        Some(last) => &typed[..last + words[..=last].iter().map(|word| word.len()).sum::<usize>()],
        None => &invocation.program,
    }
}

/// `words` as they would be typed.
pub fn spell(words: &[Word]) -> String {
    let is_plain = |letter: char| letter.is_alphanumeric() || "-_./:=@,+*".contains(letter);
    let spell = |word: &Word| match &word.text {
        text if !text.is_empty() && text.chars().all(is_plain) => text.clone(),
        text if word.dynamic => format!("\"{}\"", text.replace('"', "\\\"")),
        text => text::shell_word(text),
    };
    words.iter().map(spell).collect::<Vec<_>>().join(" ")
}
