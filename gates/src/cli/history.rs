//! What `gates stats` and `gates replay` have in common: their arguments, and parts of the report.

use std::path::PathBuf;

use indicatif::HumanBytes;
use jiff::civil::{Date, DateTime};
use jiff::tz::Offset;
use jiff::{Timestamp, ToSpan};
use shared::config::Period;

use crate::history::{Example, GateTally, Project, Selection, Tally, Totals};
use crate::report::{self, DOUBTFUL, Table, styled};

/// How many of the most blocked texts are shown for each gate.
pub const EXAMPLES: usize = 5;
/// How many of the files that were skipped are named. The JSON has them all.
const SKIPPED_FILES: usize = 5;
const CHART_DAYS: i32 = 14;
const BARS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];

#[derive(clap::Args)]
pub struct Args {
    /// Transcripts, or folders of them [default: this project's history, from every host]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Only from this day (2026-03-01) or this long ago (7d, 12h) on
    #[arg(long, value_name = "WHEN", value_parser = parse_since)]
    since: Option<Timestamp>,
    /// Only conversations in this project, its subdirectories and its worktrees
    #[arg(long, value_name = "FOLDER")]
    project: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
}

impl Args {
    pub fn selection(&self) -> anyhow::Result<Selection> {
        let current = std::env::current_dir()?;
        let named = self.project.as_ref().map(|folder| current.join(folder));
        if let Some(folder) = self.project.as_ref().filter(|it| it.is_relative() && !it.is_dir()) {
            anyhow::bail!("--project {}: no such folder", folder.display());
        }
        let project = named.as_ref().or(self.paths.is_empty().then_some(&current));
        Ok(Selection {
            paths: self.paths.clone(),
            project: project.map(|folder| Project::at(folder)),
            since: self.since,
            here: named.filter(|folder| folder.is_dir()).unwrap_or(current),
        })
    }
}

fn parse_since(text: &str) -> Result<Timestamp, String> {
    let day = || Offset::UTC.to_timestamp(text.parse::<DateTime>().ok()?).ok();
    let ago = || {
        let Period(length) = Period::try_from(text.to_owned()).ok()?;
        Some(Timestamp::now().checked_sub(length).unwrap_or(Timestamp::UNIX_EPOCH))
    };
    let since = text.parse().ok().or_else(day).or_else(ago);
    since.ok_or_else(|| {
        "give a day such as 2026-03-01, or a length of time such as 7d or 12h".into()
    })
}

/// Says what was read. False if that is no conversation, so that there is no more to say.
pub fn print_totals(totals: &Totals) -> bool {
    let Totals { transcripts, bytes, sessions, commands, stops, damaged_lines, unreadable } =
        totals;
    if *transcripts == 0 {
        report::line("Found no transcripts. Give a PATH, another --project or an earlier --since.");
    } else {
        report::line(format_args!(
            "Read {} ({}): {}, {}, {}.",
            counted(*transcripts, "transcript"),
            HumanBytes(*bytes),
            counted(*sessions, "session"),
            counted(*commands, "command"),
            counted(*stops, "stop"),
        ));
    }
    if *damaged_lines > 0 {
        report::line(styled(
            DOUBTFUL,
            format_args!("Skipped {}.", counted(*damaged_lines, "damaged line")),
        ));
    }
    for cause in unreadable.iter().take(SKIPPED_FILES) {
        report::line(styled(DOUBTFUL, format_args!("Skipped {cause}")));
    }
    if let Some(more @ 1..) = unreadable.len().checked_sub(SKIPPED_FILES) {
        report::line(styled(DOUBTFUL, format_args!("Skipped {}.", counted(more, "more file"))));
    }
    if *sessions > 0 {
        report::line("");
    }
    *sessions > 0
}

pub fn print_examples(title: &str, examples: &[Example]) {
    if examples.is_empty() {
        return;
    }
    report::heading(title);
    let mut table = Table::new(["times", "what"]);
    for Example { text, count } in examples {
        table.row([count.into(), text.into()]);
    }
    table.print();
}

pub fn counted(count: usize, thing: &str) -> String {
    format!("{count} {thing}{}", if count == 1 { "" } else { "s" })
}

/// Blocks by day, for the days that lead up to the last block of any gate.
pub struct Chart {
    last_day: Option<Date>,
}

impl Chart {
    pub fn of(tally: &Tally) -> Self {
        Self { last_day: tally.gates.values().flat_map(|gate| gate.by_day.keys()).max().copied() }
    }

    pub fn heading(&self) -> String {
        self.last_day.map_or("by day".into(), |day| format!("{CHART_DAYS} days to {day}"))
    }

    pub fn line(&self, gate: &GateTally) -> String {
        let Some(last_day) = self.last_day.filter(|_| gate.blocks > 0) else {
            return String::new();
        };
        let on = |ago: i32| gate.by_day.get(&last_day.saturating_sub(ago.days())).copied();
        let highest = (0..CHART_DAYS).filter_map(on).max().unwrap_or(1);
        let bar = |count: usize| BARS[(count * BARS.len()).div_ceil(highest) - 1];
        (0..CHART_DAYS).rev().map(|ago| on(ago).map_or('·', bar)).collect()
    }
}
