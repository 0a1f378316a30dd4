//! How a hook's process starts.
//!
//! With glibc, Rust's own start-up reads `/proc/self/maps` and maps a signal stack, only to word a
//! stack overflow better. That costs as much as a gate's whole work, so a hook goes without.

use std::ffi::c_int;
use std::process::ExitCode;

/// Declares the `main` of a hook, whose file sets `no_main` under the same condition. With musl, a
/// program that skips Rust's start-up cannot see its arguments.
#[macro_export]
macro_rules! hook_main {
    ($run:expr) => {
        #[cfg(all(unix, target_env = "gnu", not(test)))]
        #[unsafe(no_mangle)]
        extern "C" fn main() -> std::ffi::c_int {
            $crate::runner::start(|| $run)
        }

        #[cfg(not(all(unix, target_env = "gnu", not(test))))]
        fn main() -> std::process::ExitCode {
            $run
        }
    };
}

/// The part of Rust's start-up that a hook needs.
pub fn start(run: fn() -> ExitCode) -> c_int {
    // A write to a closed pipe must fail, not kill.
    #[cfg(unix)]
    let _ = nix::sys::signal::SigSet::from(nix::sys::signal::SIGPIPE).thread_block();
    let code = run();
    // `ExitCode` does not give its number.
    (0..=u8::MAX).find(|&number| ExitCode::from(number) == code).map_or(1, c_int::from)
}
