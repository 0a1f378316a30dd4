//! A POSIX command line, through every gate.

#![no_main]

use hook_gates_fuzz::{in_world, seeds, start};
use shared::shell::Dialect::Posix;

libfuzzer_sys::fuzz_target!(init: start("posix", seeds::commands(Posix)), |command: &str| {
    in_world(|world| world.show_command(command, Posix));
});
