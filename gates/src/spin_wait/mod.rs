//! `block-spin-wait`: no loop that sleeps while the tool call waits for it.

use shared::gate::{Commands, Description, Hook, OnFault};
use shared::shell::Invocation;
use shared::{Context, Event, Fault, Gate, Outcome, text};

const SLEEPS: &[&str] = &["sleep", "gsleep", "usleep", "start-sleep"];

pub static GATE: Gate = Gate {
    about: Description {
        name: "block-spin-wait",
        purpose: "Blocks a loop that sleeps while the agent waits for it",
        hooks: &[Hook::BeforeCommand(Commands::Mentioning("sleep"))],
        companions: &[],
    },
    on_fault: OnFault::Pass,
    waiver: Some(shared::waiver::check),
    cases: include_str!("cases.toml"),
    check,
};

fn check(event: &Event, context: &Context) -> Result<Outcome, Fault> {
    if event.command().is_some_and(|command| command.background) {
        return Ok(Outcome::pass());
    }
    let mut invocations = context.script().into_iter().flat_map(|script| &script.invocations);
    let Some(sleep) = invocations.find(|invocation| spins(invocation)) else {
        return Ok(Outcome::pass());
    };
    let finding = format!(
        "`{}` is in a loop, which holds up the session while it waits.",
        text::excerpt(&sleep.text, 60)
    );
    Ok(Outcome::block(&sleep.text, finding, event.host.waiting_advice()))
}

fn spins(invocation: &Invocation) -> bool {
    SLEEPS.contains(&invocation.program.as_str()) && invocation.in_loop && !invocation.detached
}
