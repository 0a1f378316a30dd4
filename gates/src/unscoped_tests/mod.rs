//! `block-unscoped-tests`: no run of the whole test suite.

mod managers;
mod narrowing;
mod packages;
mod reason;
mod run;
mod runner;
mod table;

use shared::gate::{Commands, Description, Hook, OnFault};
use shared::shell::{self, Dialect, Invocation};
use shared::{Context, Event, Fault, Gate, Outcome};

use run::{Reach, Run};

/// Each run of a built-in runner has a word that ends in one of these, or starts with one of the
/// next. Other commands need not be read.
const ENDINGS: &[&str] =
    &["est", "tests", "npm", "cargo", "mocha", "spec", "tox", "phpunit", "rails"];
const STARTS: &[&str] = &["mvn", "gradle"];

pub static GATE: Gate = Gate {
    about: Description {
        name: "block-unscoped-tests",
        purpose: "Blocks a run of the whole test suite, and shows the scoped form",
        hooks: &[Hook::BeforeCommand(Commands::Any)],
        companions: &[],
    },
    on_fault: OnFault::Pass,
    waiver: Some(shared::waiver::check),
    cases: include_str!("cases.toml"),
    check,
};

fn check(event: &Event, context: &Context) -> Result<Outcome, Fault> {
    let Some(command) = event.command() else { return Ok(Outcome::pass()) };
    let config = context.options();
    let options = &config.unscoped_tests;
    let mentions = |word: &str| shell::mentions(&command.text, word);
    let mut users_programs = options.runners.iter().map(run::program_of);
    if !ENDINGS.iter().any(|ending| shell::mentions_ending(&command.text, ending))
        && !STARTS.iter().copied().any(mentions)
        && !users_programs.any(|name| mentions(&name.to_lowercase()))
    {
        return Ok(Outcome::pass());
    }
    let mut packages = packages::Finder::new(event);
    for invocation in context.script().into_iter().flat_map(|script| &script.invocations) {
        let Some(run) = Run::of(invocation, &options.runners) else { continue };
        let outcome = match &run.reach {
            _ if options.exempt.iter().any(|exempt| is_like(invocation, exempt)) => continue,
            Reach::Dropped(corrected) => reason::dropped_filter(invocation, corrected),
            _ if packages.covers_only_part(invocation, &run) => continue,
            _ => reason::whole_suite(invocation, &run),
        };
        return Ok(outcome);
    }
    Ok(Outcome::pass())
}

/// Whether `invocation` runs the program of `example` with its arguments, and perhaps more.
fn is_like(invocation: &Invocation, example: &str) -> bool {
    shell::read(example, Dialect::Posix, &[]).is_ok_and(|script| {
        script.invocations.last().is_some_and(|example| {
            let mut args = invocation.args.iter();
            example.program == invocation.program
                && example.args.iter().all(|wanted| args.any(|arg| arg.text == wanted.text))
        })
    })
}
