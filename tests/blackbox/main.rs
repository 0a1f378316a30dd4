//! Runs the built binaries as a host or a user would. One module per topic.

#![allow(clippy::expect_used, clippy::panic, clippy::unwrap_used, reason = "helpers of tests")]

mod audit;
mod bad_input;
mod cases;
mod config;
mod conversation;
mod explain;
mod history;
#[cfg(unix)]
mod hostile_clone;
mod hosts;
mod install_script;
#[cfg(unix)]
mod installer;
mod manual;
mod pr_guidance;
mod pr_review;
mod proofs;
mod required_reads;
mod rfc;
mod spin_wait;
mod steps;
mod sweep;
mod unscoped_tests;
mod update;
mod workflow;
