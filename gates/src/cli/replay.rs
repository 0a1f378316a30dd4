//! `gates replay`: what the gates would have blocked, whether or not they were installed.

use std::collections::BTreeMap;
use std::process::ExitCode;

use jiff::civil::Date;
use serde::Serialize;
use shared::WorkTree;
use shared::config::{self, Config, Mode};

use super::history::{self, Args, Chart, EXAMPLES, counted};
use crate::history::{Example, GateTally, Tally, Totals, replay};
use crate::report::{self, BAD, DOUBTFUL, PLAIN, QUIET, Table, cell, styled};

#[derive(Serialize)]
struct Report<'a> {
    #[serde(flatten)]
    totals: &'a Totals,
    gates: BTreeMap<&'static str, Row<'a>>,
    config_error: Option<String>,
}

#[derive(Serialize)]
struct Row<'a> {
    blocks: usize,
    sessions: usize,
    /// False if all of the gate needs state.
    replayed: bool,
    /// Its mode in this project is `off`.
    off: bool,
    needs_state: Vec<String>,
    /// The events that a broken configuration kept it from judging, by cause.
    unjudged: &'a BTreeMap<String, usize>,
    by_day: &'a BTreeMap<Date, usize>,
    examples: Vec<Example>,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let selection = args.selection()?;
    let loaded = config::load(&WorkTree::containing(&selection.here));
    let tally = replay::run(&selection)?;
    let rows = tally.gates.iter().map(|(name, gate)| (*name, Row::of(name, gate, &loaded.config)));
    let config_error = loaded.fault.as_ref().map(ToString::to_string);
    let report = Report { totals: &tally.totals, gates: rows.collect(), config_error };
    if args.json {
        report::json(&report)?;
    } else if history::print_totals(report.totals) {
        report.print_table(&tally);
        for (name, row) in &report.gates {
            history::print_examples(&format!("What {name} would have blocked"), &row.examples);
        }
        report.print_gaps();
    }
    Ok(ExitCode::SUCCESS)
}

impl<'a> Row<'a> {
    fn of(name: &str, gate: &'a GateTally, config: &Config) -> Self {
        Self {
            blocks: gate.blocks,
            sessions: gate.sessions(),
            replayed: replay::is_replayed(name),
            off: config.mode(name) == Mode::Off,
            needs_state: replay::needs_state(name, config),
            unjudged: &gate.unjudged,
            by_day: &gate.by_day,
            examples: gate.most_blocked(EXAMPLES),
        }
    }
}

impl Report<'_> {
    fn print_table(&self, tally: &Tally) {
        let chart = Chart::of(tally);
        let mut table = Table::new(["gate", "would block", "sessions", &chart.heading()]);
        for ((name, row), gate) in self.gates.iter().zip(tally.gates.values()) {
            let (blocks, sessions) = match row {
                Row { replayed: false, .. } => (cell(QUIET, "needs state"), "".into()),
                Row { off: true, blocks: 0, .. } => (cell(QUIET, "is off"), "".into()),
                _ => (row.blocks.into(), row.sessions.into()),
            };
            table.row([name.into(), blocks, sessions, chart.line(gate).into()]);
        }
        table.print();
    }

    fn print_gaps(&self) {
        report::heading("Left out, since history cannot give the state");
        for (name, row) in &self.gates {
            for gap in &row.needs_state {
                report::line(styled(PLAIN, format_args!("{name}: {gap}")));
            }
        }
        for (name, row) in &self.gates {
            for (cause, count) in row.unjudged {
                let events = counted(*count, "event");
                report::line(styled(
                    DOUBTFUL,
                    format_args!("\n{name} could not judge {events}: {cause}"),
                ));
            }
        }
        if let Some(error) = &self.config_error {
            report::line(styled(
                BAD,
                format_args!("\nThe configuration is broken and left out. {error}"),
            ));
        }
    }
}
