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

use anyhow::{Context, Result};
use shared::gate::Description;

/// The text of `host`'s settings with exactly these `programs` installed, to be found on `PATH`.
/// It is the merge without the disk, for the fuzzer.
pub fn merged(host: &str, text: &str, programs: &[&'static Description]) -> Result<String> {
    let layout = layout::Layout::named(host).context("there is no such host")?;
    let entries = entries::of(layout, &programs.iter().copied().collect());
    let hooks = launch::Launch::OnPath.hooks(layout, &entries);
    let settings = settings::Settings::parse(layout, Some(text.to_owned()))?;
    Ok(settings.with_ours(&hooks)?.text.unwrap_or_default())
}
