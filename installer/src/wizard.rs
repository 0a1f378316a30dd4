//! The questions.

use anyhow::Result;
use dialoguer::Confirm;
use shared::WorkTree;

use crate::cli::Install;
use crate::commands;

pub fn run(request: Install, project: &WorkTree) -> Result<()> {
    commands::install(&request, project)
}

pub fn confirm(question: &str) -> Result<bool> {
    Ok(Confirm::new().with_prompt(question).default(true).interact()?)
}
