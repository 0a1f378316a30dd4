//! `gates do`: runs a command surface.

use std::ffi::OsString;
use std::process::ExitCode;

use anyhow::Result;
use shared::text;

use super::here;
use super::steps::execute;
use crate::report::{self, PLAIN, styled};

#[derive(clap::Args)]
pub struct Args {
    /// The words of a name under [commands], then its arguments
    #[arg(
        required = true,
        value_name = "NAME",
        trailing_var_arg = true,
        allow_hyphen_values = true
    )]
    words: Vec<OsString>,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    here(|context, tree| {
        let config = context.config_at(&tree.root)?;
        let named = config.commands.iter().filter_map(|(name, surface)| {
            let name: Vec<OsString> = name.split_whitespace().map(Into::into).collect();
            Some((surface, args.words.strip_prefix(&name[..])?))
        });
        match named.min_by_key(|(_, arguments)| arguments.len()) {
            Some((surface, arguments)) if !surface.run.is_empty() => {
                for command in surface.run.iter() {
                    execute(command, arguments, &tree.root)?;
                }
            }
            found => {
                let typed = args.words.join(" ".as_ref());
                let typed = text::excerpt(&typed.to_string_lossy(), 100);
                let meant = text::closest(&typed, config.commands.keys().map(String::as_str));
                let hint = meant
                    .filter(|_| found.is_none())
                    .map(|name| format!(" Did you mean `{name}`?"));
                let hint = hint.unwrap_or_default();
                report::line(styled(
                    PLAIN,
                    format_args!("The project defines nothing to run for `{typed}`.{hint}"),
                ));
            }
        }
        Ok(ExitCode::SUCCESS)
    })
}
