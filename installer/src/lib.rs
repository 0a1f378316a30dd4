//! `hooks-install`: adds gates to an agent's settings, checks the setup and updates it.
//!
//! ```text
//! descriptions -> entries (by a host's layout) -> handlers (by a launch) -> merged text -> plan
//! ```

mod advice;
mod backups;
mod binaries;
mod change;
pub mod cli;
mod client;
mod commands;
mod disk;
mod dist;
mod doctor;
mod entries;
mod extras;
#[cfg(test)]
mod generated;
mod launch;
mod layout;
mod plan;
mod programs;
mod repository;
mod settings;
mod setup;
mod switches;
mod target;
mod update;
mod wizard;
