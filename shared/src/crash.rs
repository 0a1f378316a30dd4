//! What becomes of a panic.
//!
//! Release builds do not unwind: the tables for that would be a fifth of each binary. So a hook
//! makes a second attempt from its panic handler, in which the part that panicked is a [`Fault`].

use std::cell::Cell;
use std::sync::{Arc, OnceLock};
use std::{panic, process};

use crate::Fault;

struct Crash {
    /// `None` if no part owns up, as on a thread that one has started.
    part: Option<&'static str>,
    cause: Fault,
}

static CRASH: OnceLock<Crash> = OnceLock::new();

thread_local! {
    static RUNNING: Cell<Option<&'static str>> = const { Cell::new(None) };
}

/// After a panic, the process runs `second_attempt` and exits with the code that it gives.
pub fn recover_with(second_attempt: Arc<dyn Fn() -> u8 + Send + Sync>) {
    panic::set_hook(Box::new(move |panic| {
        let message = panic.payload_as_str().unwrap_or("a panic");
        let cause = Fault::new(format_args!("internal error: {message}"));
        if CRASH.set(Crash { part: RUNNING.get(), cause }).is_ok() {
            process::exit(second_attempt().into());
        }
    }));
}

/// Does `work`, unless this `part` of the program has panicked in the first attempt.
pub fn guard<T>(part: &'static str, work: impl FnOnce() -> T) -> Result<T, Fault> {
    if let Some(crash) = CRASH.get().filter(|crash| crash.part.is_none_or(|it| it == part)) {
        return Err(crash.cause.clone());
    }
    let outer = RUNNING.replace(Some(part));
    let done = work();
    RUNNING.set(outer);
    Ok(done)
}
