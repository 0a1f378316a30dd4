//! `gates stats`: what the gates really did.

use std::collections::BTreeMap;
use std::process::ExitCode;

use jiff::civil::Date;
use serde::Serialize;

use super::history::{self, Args, Chart, EXAMPLES};
use crate::history::{Example, GateTally, Tally, Totals, stats};
use crate::report::{self, DOUBTFUL, Table, styled};

#[derive(Serialize)]
struct Report<'a> {
    #[serde(flatten)]
    totals: &'a Totals,
    gates: BTreeMap<&'static str, Row<'a>>,
}

#[derive(Serialize)]
struct Row<'a> {
    blocks: usize,
    sessions: usize,
    /// The attempts that came right after a block.
    retries: usize,
    got_through: usize,
    waivers: usize,
    never_fired: bool,
    fought: bool,
    by_day: &'a BTreeMap<Date, usize>,
    most_blocked: Vec<Example>,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let tally = stats::run(&args.selection()?)?;
    let gates = tally.gates.iter().map(|(name, gate)| (*name, Row::of(gate))).collect();
    let report = Report { totals: &tally.totals, gates };
    if args.json {
        report::json(&report)?;
    } else if history::print_totals(report.totals) {
        report.print_table(&tally);
        for (name, row) in &report.gates {
            history::print_examples(&format!("Blocked most by {name}"), &row.most_blocked);
        }
        report.print_advice();
    }
    Ok(ExitCode::SUCCESS)
}

impl<'a> Row<'a> {
    fn of(gate: &'a GateTally) -> Self {
        Self {
            blocks: gate.blocks,
            sessions: gate.sessions(),
            retries: gate.retries,
            got_through: gate.got_through(),
            waivers: gate.waivers(),
            never_fired: gate.blocks == 0 && gate.waivers() == 0,
            fought: stats::is_fought(gate),
            by_day: &gate.by_day,
            most_blocked: gate.most_blocked(EXAMPLES),
        }
    }
}

impl Report<'_> {
    fn print_table(&self, tally: &Tally) {
        let chart = Chart::of(tally);
        let mut table = Table::new([
            "gate",
            "blocks",
            "sessions",
            "next try passed",
            "waivers",
            &chart.heading(),
        ]);
        for ((name, row), gate) in self.gates.iter().zip(tally.gates.values()) {
            let passed = match row.retries {
                0 => "-".to_owned(),
                retries => format!("{} of {retries}", row.got_through),
            };
            table.row([
                name.into(),
                row.blocks.into(),
                row.sessions.into(),
                passed.into(),
                row.waivers.into(),
                chart.line(gate).into(),
            ]);
        }
        table.print();
    }

    fn print_advice(&self) {
        for (name, row) in self.gates.iter().filter(|(_, row)| row.fought) {
            let again = row.retries - row.got_through;
            report::line(styled(
                DOUBTFUL,
                format_args!(
                    "\nAgents keep fighting {name}: it blocked {again} of {} retries again. \
                     See with `gates explain` whether its remedy can be followed.",
                    row.retries
                ),
            ));
        }
        let idle: Vec<_> =
            self.gates.iter().filter(|(_, row)| row.never_fired).map(|(name, _)| *name).collect();
        if !idle.is_empty() {
            report::line(format_args!(
                "\nNever fired: {}.\nIf one of these is installed, check it with `hooks-install doctor`, \
                 or remove it.",
                idle.join(", ")
            ));
        }
    }
}
