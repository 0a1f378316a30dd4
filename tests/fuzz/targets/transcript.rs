//! A transcript as each host's: searched for proofs and a final message, counted and replayed.

#![no_main]

use hook_gates::history::{Selection, replay, stats};
use hook_gates_fuzz::{World, in_world, seeds, start};
use shared::Event;
use shared::event::{FinalMessage, Kind, Stop};
use shared::host::Host;
use shared::transcript::{Reach, check_evidence, check_quote};

libfuzzer_sys::fuzz_target!(init: start("transcript", seeds::transcripts()), |bytes: &[u8]| {
    in_world(|world| check(world, bytes));
});

fn check(world: &World, bytes: &[u8]) {
    std::fs::write(world.transcript(), bytes).unwrap();
    let message = FinalMessage::InTranscript { stopped_at: None };
    let stop = world.event(Kind::Stop(Stop { message, ..Stop::saying("") }));
    for host in Host::ALL {
        let stop = Event { host, ..stop.clone() };
        world.show(&stop);
        let _ = check_evidence("No such file or directory", &stop);
        for reach in [Reach::Conversation, Reach::LatestMessages] {
            let _ = check_quote("Please don't touch", reach, &stop);
        }
    }
    let paths = vec![world.transcript()];
    let selection = Selection { paths, project: None, since: None, here: world.project() };
    assert_eq!(stats::run(&selection).is_ok(), replay::run(&selection).is_ok());
}
