//! `gates status`: each step as fresh or stale, and why.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;
use serde::Serialize;
use shared::Context;
use shared::config::Step;

use super::here;
use crate::report::{self, BAD, GOOD, PLAIN, Table, cell, styled};
use crate::steps::{self, Standing};
use crate::target::{Content, Target};

#[derive(clap::Args)]
pub struct Args {
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Status<'a> {
    work_tree: &'a Path,
    branch: Option<&'a str>,
    steps: BTreeMap<&'a str, Row>,
}

#[derive(Serialize)]
struct Row {
    /// For the work tree: `fresh` or `stale`.
    status: &'static str,
    reason: String,
    /// The files that differ from the pass.
    files: Vec<String>,
    /// Whether the pass vouches for `HEAD`, which is what a push or a pull request ships.
    ships: bool,
    /// What records a pass.
    command: String,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    here(|context, tree| {
        let config = context.config_at(&tree.root)?;
        let now = Target::work_tree(tree.clone())?;
        let mut rows: BTreeMap<&str, Row> = BTreeMap::new();
        for (name, step) in config.steps.in_order(config.steps.names())? {
            let mut row = row(context, &now, name, step)?;
            let is_stale =
                |name: &&String| rows.get(name.as_str()).is_some_and(|row| row.status == "stale");
            if let (Some(required), "fresh") = (step.require.iter().find(is_stale), row.status) {
                row.status = "stale";
                row.reason = format!("requires {required}, which is stale");
            }
            row.ships &=
                step.require.iter().filter_map(|name| rows.get(name.as_str())).all(|row| row.ships);
            // The built-in step is clutter in a project that has its own steps and never uses it.
            let is_unused =
                !config.steps.defines(name) && !steps::has_pass(context.state(), tree, name);
            if !is_unused || rows.is_empty() {
                rows.insert(name, row);
            }
        }
        if args.json {
            report::json(&Status {
                work_tree: &tree.root,
                branch: now.branch.as_deref(),
                steps: rows,
            })?;
        } else {
            print(&now, &rows);
        }
        Ok(ExitCode::SUCCESS)
    })
}

fn row(context: &Context, now: &Target, name: &str, step: &Step) -> Result<Row> {
    let standing = steps::standing(context, now, name, step)?;
    let files = match &standing {
        Standing::Differs(files) => files.iter().map(|file| file.path.clone()).collect(),
        _ => Vec::new(),
    };
    Ok(Row {
        status: if standing.is_fresh() { "fresh" } else { "stale" },
        reason: standing.describe(step),
        files,
        ships: steps::standing(context, &now.with(Content::Head), name, step)?.is_fresh(),
        command: steps::recording_command(context, name, step),
    })
}

fn print(now: &Target, rows: &BTreeMap<&str, Row>) {
    report::line(styled(PLAIN, format_args!("On {}\n", now.place())));
    let mut table = Table::new(["step", "status", "ships HEAD", "why"]);
    for (name, row) in rows {
        let style = if row.status == "fresh" { GOOD } else { BAD };
        let ships = if row.ships { "yes" } else { "no" };
        table.row([name.into(), cell(style, row.status), ships.into(), (&row.reason).into()]);
    }
    table.print();
}
