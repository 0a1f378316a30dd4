//! Times whole processes against a baseline that runs in turn with them.

#![expect(clippy::expect_used, reason = "a case that cannot run ends the benchmark")]

mod cases;
#[cfg(target_os = "linux")]
mod felt;
mod inputs;
mod job;
mod report;
mod transcript;

use std::env::consts::EXE_SUFFIX;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;
use std::{env, fs};

use clap::Parser;

use crate::cases::{Case, Workload};
use crate::report::Row;

/// Times the binaries and prints a Markdown table. Build with `--release` first.
#[derive(Parser)]
struct Options {
    /// Run only the cases whose names contain one of these
    names: Vec<String>,
    /// List the cases
    #[arg(long)]
    list: bool,
    /// The binaries to time [default: those beside this program]
    #[arg(long, value_name = "FOLDER")]
    binaries: Option<PathBuf>,
    /// JSON lines with a `command` each, shown to the gates and never run [default: a built-in set]
    #[arg(long, value_name = "FILE")]
    commands: Option<PathBuf>,
    /// Also compare with this `cc-toolgate` binary
    #[arg(long, value_name = "FILE")]
    peer: Option<PathBuf>,
    /// The sizes to run, as multiples of the usual one
    #[arg(long, value_delimiter = ',', default_value = "1,10")]
    scales: Vec<usize>,
    /// The least time to spend on each row
    #[arg(long, default_value_t = 1.0)]
    seconds: f64,
    /// Make transcripts and repositories a hundredth of their size, to check that the cases work
    #[arg(long)]
    small: bool,
    /// Write a chart of the rows that have a target against the empty program
    #[arg(long, value_name = "FILE.svg")]
    chart: Option<PathBuf>,
}

fn main() -> ExitCode {
    if let Err(error) = run(&Options::parse()) {
        eprintln!("error: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

fn run(options: &Options) -> Result<(), String> {
    let cases: Vec<Case> = cases::all()
        .into_iter()
        .filter(|case| {
            options.names.is_empty() || options.names.iter().any(|name| case.name.contains(name))
        })
        .collect();
    if cases.is_empty() {
        return Err("no case has such a name: see --list".into());
    }
    if options.list {
        cases.iter().for_each(|case| println!("{}", case.name));
        return Ok(());
    }

    let this = env::current_exe().map_err(|error| error.to_string())?;
    let built = match &options.binaries {
        Some(folder) => existing(folder)?,
        None => this.with_file_name(""),
    };
    let installed = tempfile::tempdir().map_err(|error| error.to_string())?;
    let install = |file: &Path| install(file, installed.path());
    for (name, _) in report::size_limits() {
        install(&built.join(format!("{name}{EXE_SUFFIX}")))?;
    }
    hook_gates_tests::use_binaries(installed.path().to_owned());
    let usual = Workload {
        commands: &inputs::commands(options.commands.as_deref())?,
        empty: &install(&this.with_file_name(format!("bench-empty{EXE_SUFFIX}")))?,
        peer: &options.peer.as_deref().map(install).transpose()?,
        budget: Duration::try_from_secs_f64(options.seconds)
            .map_err(|error| format!("--seconds: {error}"))?,
        small: options.small,
        scale: 1,
    };
    // Timing changes the working directory.
    let chart = options
        .chart
        .as_ref()
        .map(std::path::absolute)
        .transpose()
        .map_err(|error| error.to_string())?;

    report::print_header();
    let mut rows = Vec::new();
    for case in &cases {
        for &scale in options.scales.iter().filter(|&&scale| case.scales || scale == 1) {
            let workload = Workload { scale, ..usual };
            if let Some(figures) = (case.measure)(&workload) {
                let row = Row { case, scale, figures };
                println!("{row}");
                rows.push(row);
            }
        }
    }
    report::print_sizes();
    if let Some(file) = chart {
        fs::write(&file, report::chart(&rows))
            .map_err(|error| format!("{}: {error}", file.display()))?;
    }
    Ok(())
}

fn existing(path: &PathBuf) -> Result<PathBuf, String> {
    fs::canonicalize(path).map_err(|error| format!("{}: {error}", path.display()))
}

/// Every program is timed as a fresh copy, which is what users run. How a file was written decides
/// how the kernel caches it, and the linker's own output starts measurably slower.
fn install(file: &Path, folder: &Path) -> Result<PathBuf, String> {
    let copy = folder.join(file.file_name().unwrap_or_default());
    fs::copy(file, &copy).map_err(|error| format!("{}: {error}", file.display()))?;
    Ok(copy)
}
