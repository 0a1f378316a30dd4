//! Runs the real clients against a scripted model: `cargo test --workspace --test clients`.

#![allow(clippy::expect_used, clippy::panic, clippy::unwrap_used, reason = "helpers of tests")]
#![cfg(target_os = "linux")]
