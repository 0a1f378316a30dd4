//! Any host's payload, through every gate and into an audit record.

#![no_main]

use hook_gates::audit::{Secrets, record_line};
use hook_gates_fuzz::{in_world, seeds, start};
use shared::event::{Call, FinalMessage, Kind};
use shared::host;
use shared::json::Object;

libfuzzer_sys::fuzz_target!(init: start("payload", payloads()), |payload: &str| check(payload));

fn payloads() -> impl Iterator<Item = String> {
    let of = |hosts| seeds::files(&format!("tests/fixtures/payloads/{hosts}"), "json");
    ["claude-code", "others"].into_iter().flat_map(of)
}

fn check(payload: &str) {
    let event = Object::parse(payload).ok().and_then(|object| host::decode(&object).ok());
    let record = record_line(event.as_ref(), payload, &Secrets::default(), 200);
    assert!(Object::parse(&record).is_ok() && record.lines().count() == 1, "{record}");

    let Some(mut event) = event.filter(|it| !matches!(it.call(), Some(Call::Malformed))) else {
        return;
    };
    // With a time, the gate would wait for the host to write the transcript.
    if let Kind::Stop(stop) | Kind::SubagentStop(stop) = &mut event.kind
        && let FinalMessage::InTranscript { stopped_at } = &mut stop.message
    {
        *stopped_at = None;
    }
    in_world(|world| world.show(&world.adopt(event)));
}
