//! What an agent says as it stops, with its claims checked against a transcript.

#![no_main]

use hook_gates_fuzz::{in_world, seeds, start};
use shared::event::{Kind, Stop};

libfuzzer_sys::fuzz_target!(init: start("final_message", seeds::final_messages()), |text: &str| {
    in_world(|world| world.show(&world.event(Kind::Stop(Stop::saying(text)))));
});
