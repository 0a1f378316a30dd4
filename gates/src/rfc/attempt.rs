//! The steps of the life cycle that a command line asks for.

use shared::shell::{Invocation, Script};

use super::COMMAND;
use super::records::{Receipt, Step};

/// The subcommands that are gated.
pub const VERBS: [&str; 3] = ["draft", "review", "submit"];
/// Past this many in one line, `rfc` is left to check alone.
const MAX_ATTEMPTS: usize = 20;

pub struct Attempt<'a> {
    pub step: Step,
    /// `None` if it is known only when the command runs.
    pub slug: Option<String>,
    pub invocation: &'a Invocation,
}

pub fn all_in(script: &Script) -> impl Iterator<Item = Attempt<'_>> {
    script.invocations.iter().filter_map(Attempt::of).take(MAX_ATTEMPTS)
}

/// For a command that cannot be read: whether it says `rfc` and then a gated subcommand.
pub fn is_spelled_in(command: &str) -> bool {
    let words = || {
        command.split(|c: char| !c.is_alphanumeric()).filter(|word| !matches!(*word, "" | "exe"))
    };
    words().zip(words().skip(1)).any(|(first, second)| first == COMMAND && VERBS.contains(&second))
}

impl<'a> Attempt<'a> {
    /// Help, and arguments that `rfc` would refuse, take no step.
    fn of(invocation: &'a Invocation) -> Option<Self> {
        if invocation.program != COMMAND || invocation.remote {
            return None;
        }
        let words: Vec<_> = invocation.args.iter().map(|word| word.text.as_str()).collect();
        let (step, slug) = step_in(&words)?;
        let is_known = !invocation.args.iter().any(|word| word.dynamic);
        Some(Self { step, slug: is_known.then(|| slug.to_owned()), invocation })
    }

    pub fn led_to(&self, receipt: &Receipt) -> bool {
        self.step == receipt.step
            && self.slug.as_ref().is_none_or(|slug| *slug == receipt.slug.to_string())
    }
}

/// As `rfc` reads its arguments, without the time and size that `clap` would add to a hook.
fn step_in<'a>(words: &[&'a str]) -> Option<(Step, &'a str)> {
    let (verb, rest) = words.split_first()?;
    let end_of_flags = rest.iter().position(|&word| word == "--").unwrap_or(rest.len());
    let (flags, mut slugs): (Vec<_>, Vec<_>) = rest[..end_of_flags]
        .iter()
        .copied()
        .partition(|word| word.starts_with('-') && *word != "-");
    slugs.extend(rest.iter().skip(end_of_flags + 1));
    let step = match (*verb, &flags[..]) {
        ("draft", []) => Step::Draft,
        ("review", []) => Step::OpenRound,
        ("review", ["--done"]) => Step::CompleteRound,
        ("submit", []) => Step::Submit,
        _ => return None,
    };
    if let [slug] = slugs[..] { Some((step, slug)) } else { None }
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use super::*;
    use crate::rfc::grammar::{Arguments, Request};

    #[test]
    fn the_gate_reads_arguments_as_the_command_does() {
        let first = ["draft", "review", "submit", "status", "help", "--"];
        let others = ["a", "b", "", "-", "--", "--done", "--done=1", "--help", "-h", "-x"];
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..3000 {
            let mut words = vec![random.choice(first).unwrap()];
            words.extend((0..random.usize(..4)).map(|_| random.choice(others).unwrap()));
            let parsed = Arguments::try_parse_from([COMMAND].iter().chain(&words));
            let expected = match &parsed {
                Ok(Arguments { request: Request::Step(request) }) => Some(request.parts()),
                _ => None,
            };
            assert_eq!(step_in(&words), expected, "{words:?}");
        }
    }
}
