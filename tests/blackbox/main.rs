//! Runs the built binaries as a host or a user would. One module per topic.

#![allow(clippy::expect_used, clippy::panic, clippy::unwrap_used, reason = "helpers of tests")]

mod audit;
mod config;
mod install_script;
mod pr_guidance;
mod required_reads;
mod rfc;
mod spin_wait;
mod unscoped_tests;
mod update;
