//! `gates init`: writes a `.gates.toml`, or adds presets to the one that exists.

use std::fs::{self, File};
use std::io::Write;
use std::process::ExitCode;

use anyhow::{Context as _, Result, bail};
use clap::builder::{PossibleValue, PossibleValuesParser};
use shared::config::{self, Config, Origin, PROJECT_FILE};

use super::here;
use crate::presets::{self, PRESETS, Project};
use crate::report::{self, PLAIN, styled};

#[derive(clap::Args)]
pub struct Args {
    #[arg(value_name = "PRESET", value_parser = preset_names())]
    presets: Vec<String>,
    /// Print what would be added, and write nothing
    #[arg(long)]
    dry_run: bool,
}

fn preset_names() -> PossibleValuesParser {
    PRESETS.iter().map(|preset| PossibleValue::new(preset.name).help(preset.purpose)).into()
}

pub fn run(args: &Args) -> Result<ExitCode> {
    here(|context, tree| {
        context.config_at(&tree.root).context("mend the configuration first")?;
        let existing = config::layers(tree).flatten().find(|layer| layer.origin == Origin::Project);
        let path = existing
            .as_ref()
            .map_or_else(|| tree.root.join(PROJECT_FILE), |layer| layer.path.clone());
        if existing.is_some() && args.presets.is_empty() {
            bail!(
                "{} already exists. Name presets to add to it: `gates init --help`",
                path.display()
            );
        }
        let chosen: Vec<_> = PRESETS
            .iter()
            .filter(|preset| args.presets.iter().any(|name| name == preset.name))
            .collect();
        let present = existing.as_ref().map(|layer| layer.text.as_str());
        let addition = presets::compose(&chosen, &Project::at(tree), present);
        let whole = format!("{}{addition}", present.unwrap_or_default());
        if let Err(error) = toml::from_str::<Config>(&whole) {
            bail!(
                "nothing was written, since {} cannot take this: {}\n{addition}",
                path.display(),
                error.message()
            );
        }
        let said = if args.dry_run {
            addition
        } else if addition.is_empty() {
            format!("{} has all of that already.", path.display())
        } else {
            let uses_crlf =
                fs::read(&path).is_ok_and(|bytes| bytes.windows(2).any(|pair| pair == b"\r\n"));
            let addition = if uses_crlf { addition.replace('\n', "\r\n") } else { addition };
            let file = File::options().append(true).create_new(existing.is_none()).open(&path);
            file.and_then(|mut file| file.write_all(addition.as_bytes()))
                .with_context(|| format!("cannot write {}", path.display()))?;
            format!(
                "Wrote {}. Read it over, and check it with `gates test`.\n\
                 Its rules take effect once workflow-gate is installed: `hooks-install`.",
                path.display()
            )
        };
        report::line(styled(PLAIN, said));
        Ok(ExitCode::SUCCESS)
    })
}
