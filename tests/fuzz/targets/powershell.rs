//! A PowerShell command line, through every gate.

#![no_main]

use hook_gates_fuzz::{in_world, seeds, start};
use shared::shell::Dialect::PowerShell;

libfuzzer_sys::fuzz_target!(init: start("powershell", seeds::commands(PowerShell)), |command: &str| {
    in_world(|world| world.show_command(command, PowerShell));
});
