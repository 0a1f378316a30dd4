//! The steps of the life cycle that a command line asks for.

use clap::Parser;
use shared::shell::{Invocation, Script};

use super::COMMAND;
use super::grammar::{Arguments, Request};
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
        let verb = invocation.args.first()?.text.as_str();
        if invocation.program != COMMAND || invocation.remote || !VERBS.contains(&verb) {
            return None;
        }
        let words = invocation.args.iter().map(|word| word.text.as_str());
        let arguments = Arguments::try_parse_from([COMMAND].into_iter().chain(words)).ok()?;
        let Request::Step(request) = arguments.request else { return None };
        let (step, slug) = request.parts();
        let is_known = !invocation.args.iter().any(|word| word.dynamic);
        Some(Self { step, slug: is_known.then(|| slug.to_owned()), invocation })
    }

    pub fn led_to(&self, receipt: &Receipt) -> bool {
        self.step == receipt.step
            && self.slug.as_ref().is_none_or(|slug| *slug == receipt.slug.to_string())
    }
}
