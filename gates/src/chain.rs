//! `gate-chain`: several gates in one process, with all their reasons in one answer.

use std::io::{self, IsTerminal};
use std::process::ExitCode;

use shared::host::Answer;
use shared::{Gate, VERSION, runner};

use crate::GATES;

pub const NAME: &str = "gate-chain";

pub fn main() -> ExitCode {
    let mut gates: Vec<&Gate> = Vec::new();
    let mut answer = Answer::default();
    for argument in std::env::args_os().skip(1) {
        match &*argument.to_string_lossy() {
            "--help" | "-h" => return runner::print(&help()),
            "--version" | "-V" => return runner::print(&format!("{NAME} {VERSION}")),
            // A team-mate's newer release may have written a name. The other gates still hold.
            name => match crate::gate(name) {
                Some(_) if gates.iter().any(|known| known.about.name == name) => {}
                Some(gate) => gates.push(gate),
                None => answer.for_user.push(format!(
                    "[{NAME}] Version {VERSION} has no gate {name:?}. Run `hooks-install doctor`."
                )),
            },
        }
    }
    if io::stdin().is_terminal() { runner::print(&help()) } else { runner::run(gates, answer) }
}

fn help() -> String {
    let lines =
        GATES.iter().map(|gate| format!("\n  {:27}{}", gate.about.name, gate.about.purpose));
    format!(
        "{NAME} {VERSION}\nRuns several gates on the one event on standard input.\n\n\
         Usage: {NAME} GATE...\n\nGates:{}",
        lines.collect::<String>()
    )
}
