//! The hook process: one event in, one answer out.

mod entry;
mod ruling;
mod stops;

use std::io::{self, IsTerminal, Read, Write};
use std::process::ExitCode;
use std::sync::Arc;

pub use entry::start;
pub use ruling::{Ruling, judge};
pub use stops::MAX_REFUSALS;

use crate::event::{Call, Kind};
use crate::gate::{Description, OnFault};
use crate::host::{self, Answer, Host, Reply};
use crate::json::Object;
use crate::state::State;
use crate::{Environment, Event, Fault, Gate, VERSION, crash};

const MAX_PAYLOAD: usize = 64 << 20;
/// The tag on what concerns no one gate.
const PRODUCT: &str = "hook-gates";

/// The whole `main` of a gate's binary.
pub fn main(gate: &'static Gate) -> ExitCode {
    answer_arguments(&gate.about).unwrap_or_else(|| run(vec![gate], Answer::default()))
}

/// Deals with a run that is no hook run: `--help`, `--version`, or a person at a terminal.
pub fn answer_arguments(about: &Description) -> Option<ExitCode> {
    let Description { name, purpose, .. } = about;
    let help = || {
        format!(
            "{name} {VERSION}\n{purpose}.\n\nUsage: {name} [--help | --version]\n\n\
             A hook: the agent's client runs it with one event on standard input.\n\
             Add it with `hooks-install`, and try it with `gates explain`."
        )
    };
    match std::env::args_os().nth(1) {
        None => io::stdin().is_terminal().then(|| print(&help())),
        Some(flag) if flag == "--help" || flag == "-h" => Some(print(&help())),
        Some(flag) if flag == "--version" || flag == "-V" => {
            Some(print(&format!("{name} {VERSION}")))
        }
        Some(other) => {
            let _ = writeln!(io::stderr(), "{name}: unknown argument {other:?}; try --help");
            // Not the usual 2, which a host reads as a block.
            Some(ExitCode::FAILURE)
        }
    }
}

/// Prints a line. A closed output is nobody's fault.
pub fn print(line: &str) -> ExitCode {
    let _ = io::stdout().write_all(format!("{line}\n").as_bytes());
    ExitCode::SUCCESS
}

/// Shows the event on standard input to `gates`, and adds what they say to `answer`.
pub fn run(gates: Vec<&'static Gate>, answer: Answer) -> ExitCode {
    let payload = read_payload();
    let attempt = Arc::new(move || respond(&gates, &payload, answer.clone()));
    crash::recover_with(attempt.clone());
    attempt().into()
}

/// Writes the reply, and gives the exit code.
fn respond(gates: &[&Gate], payload: &Result<String, Fault>, mut answer: Answer) -> u8 {
    let reply = match payload.as_deref().map_err(Fault::clone).and_then(decode) {
        Ok(mut event) => {
            answer.add(decide(gates, &mut event));
            event.host.encode(&event.kind, &answer)
        }
        Err(fault) => {
            let notice =
                format!("{} Checked nothing. The event is unreadable: {fault}", tag(gates));
            answer.for_user.push(notice);
            Host::Claude.encode(&Kind::Other, &answer)
        }
    };
    match reply {
        Reply::Silence => 0,
        Reply::Json(json) => {
            print(&json);
            0
        }
        Reply::Refusal(reason) => {
            let _ = writeln!(io::stderr(), "{reason}");
            2
        }
    }
}

pub fn read_payload() -> Result<String, Fault> {
    let mut bytes = Vec::with_capacity(16 << 10);
    io::stdin().take(MAX_PAYLOAD as u64 + 1).read_to_end(&mut bytes).map_err(Fault::new)?;
    if bytes.len() > MAX_PAYLOAD {
        return Err(Fault::new("it is larger than 64 MiB"));
    }
    // Cursor on Windows starts with a byte order mark.
    Ok(encoding_rs::UTF_8.decode_with_bom_removal(&bytes).0.into_owned())
}

fn decode(payload: &str) -> Result<Event, Fault> {
    let event = host::decode(&Object::parse(payload).map_err(Fault::new)?)?;
    match event.call() {
        Some(Call::Malformed) => Err(Fault::new("its command is missing or not text")),
        _ => Ok(event),
    }
}

fn decide(gates: &[&Gate], event: &mut Event) -> Answer {
    let refused_turn = stops::isolate_final_message(event);
    let environment = Environment::new(State::OnDisk);
    let context = environment.context(event);
    let mut answer = Answer::default();
    // All are judged before any effect, which a second attempt would repeat.
    let rulings: Vec<_> = gates.iter().map(|gate| judge(gate, &context)).collect();
    for (gate, mut ruling) in gates.iter().zip(rulings) {
        stops::cap_refusals(gate, event, refused_turn.as_ref(), &mut ruling);
        if let Err(fault) = ruling.effects.iter().try_for_each(|effect| effect.apply()) {
            if stops::is_stop(event) || gate.on_fault == OnFault::Pass {
                // A block that rests on records which cannot be kept could repeat for ever.
                ruling.answer.blocks.clear();
            }
            ruling.answer.for_user.push(format!("[{}] {fault}", gate.about.name));
        }
        answer.add(ruling.answer);
    }
    if let Kind::SessionStart = event.kind {
        let too_old = context.options().min_version.and_then(|wanted| wanted.unmet());
        answer.for_user.extend(too_old.map(|advice| format!("[{PRODUCT}] Out of date: {advice}.")));
    }
    let is_news = |fault: &&Fault| !answer.for_user.concat().contains(&fault.to_string());
    if let Some(fault) = context.tolerated_fault().filter(is_news) {
        let notice = format!("{} The configuration is broken and left out. {fault}", tag(gates));
        answer.for_user.push(notice);
    }
    answer
}

fn tag(gates: &[&Gate]) -> String {
    format!("[{}]", if let [only] = gates { only.about.name } else { PRODUCT })
}
