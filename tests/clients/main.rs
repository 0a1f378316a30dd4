//! Runs the real clients on what `hooks-install` wrote, with each test playing the model:
//! `cargo test --workspace --test clients`.

#![cfg(target_os = "linux")]
#![allow(clippy::expect_used, clippy::panic, clippy::unwrap_used, reason = "helpers of tests")]

/// Makes a test per host from each function that takes a `Host`.
macro_rules! on_every_host {
    ($($test:ident),+ $(,)?) => {$(
        mod $test {
            use hook_gates_tests::Host;

            #[test]
            fn claude() {
                super::$test(Host::Claude);
            }

            #[test]
            fn codex() {
                super::$test(Host::Codex);
            }

            #[test]
            fn gemini() {
                super::$test(Host::Gemini);
            }

            #[test]
            fn copilot() {
                super::$test(Host::Copilot);
            }
        }
    )+};
}

mod commands;
mod filters;
mod history;
mod missing_binaries;
mod powershell;
mod powershell_parser;
mod project;
mod pull_requests;
mod reads;
mod release;
mod rfc;
mod sweep;
mod teams;
mod workflow;
