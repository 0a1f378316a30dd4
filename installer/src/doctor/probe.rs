//! Runs each entry's own command line on calls that it must block and must pass.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use hook_gates::report::{BAD, Cell, GOOD, QUIET, Table, cell};
use serde_json::Value;
use shared::{WorkTree, text};

use super::scratch::Scratch;
use super::trial::{self, Trial};
use super::{Findings, Loaded, RENEW};
use crate::entries::Entry;
use crate::launch::Launch;
use crate::settings::{Call, Handler};

/// `sound` holds the binaries that may be started, by the path that the entries give.
pub fn run(
    file: &Loaded,
    sound: &BTreeMap<String, PathBuf>,
    project: &WorkTree,
    findings: &mut Findings,
) -> Result<()> {
    let mut scratch = Scratch::new(project)?;
    let mut table = Table::new(["event", "on", "runs", "block", "pass", "time"]);
    for (handler, call) in file.settings.ours() {
        let binary = sound.get(&call.path);
        let entry = binary.and_then(|binary| as_we_write_it(file, handler, binary));
        let [blocks, passes, time] = match (binary, entry) {
            (Some(binary), Some(entry)) => {
                try_entry(file, handler, &entry, binary, &mut scratch, findings)?
            }
            (binary, _) => {
                if binary.is_some() {
                    findings.note(format_args!(
                        "{}: this command differs from what we would write, so it was not run. \
                         To rewrite it, run `{}`.",
                        file.place(handler),
                        file.setup.command(),
                    ));
                }
                ["not run", "not run", ""].map(|content| cell(QUIET, content))
            }
        };
        let on = handler.content["if"].as_str().or(handler.matcher.as_deref()).unwrap_or_default();
        table.row([
            handler.event.as_str().into(),
            text::excerpt(on, 14).into(),
            label(call).into(),
            blocks,
            passes,
            time,
        ]);
    }
    table.print();
    Ok(())
}

fn label(call: &Call) -> String {
    match &*call.names {
        [_, ..] if call.binary == crate::programs::CHAIN => {
            format!("{} ({})", call.binary, call.names.len())
        }
        _ => call.binary.to_owned(),
    }
}

/// The entry for which we would write this very command line.
fn as_we_write_it(file: &Loaded, handler: &Handler, binary: &Path) -> Option<Entry> {
    let layout = file.setup.target.layout;
    // The manual's entries for writing by hand find the binaries on PATH, at any scope.
    let launches = [file.setup.launch(binary.parent()?), Launch::OnPath];
    let is_same = |ours: Value| {
        ["command", "args", "shell"].iter().all(|key| ours[key] == handler.content[key])
    };
    let mut entries = file.setup.entries();
    entries.retain(|entry| {
        entry.event == handler.event
            && launches.iter().any(|launch| is_same(launch.handler(layout, entry)))
    });
    entries.into_iter().min_by_key(|entry| entry.matcher(layout) != handler.matcher)
}

fn try_entry(
    file: &Loaded,
    handler: &Handler,
    entry: &Entry,
    binary: &Path,
    scratch: &mut Scratch,
    findings: &mut Findings,
) -> Result<[Cell; 3]> {
    let mut slowest = Duration::ZERO;
    let mut results = Vec::new();
    for trial in trial::of(entry)? {
        let (output, time) = scratch.run(handler, binary, &trial.payload)?;
        slowest = slowest.max(time);
        let is_right = trial.is_met_by(&output);
        if !is_right {
            let Trial { subject, must_block, .. } = &trial;
            let said =
                String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
            findings.problem(
                format_args!(
                    "{}: {} must {} `{}`, but ended with {} and said {:?}.",
                    file.place(handler),
                    trial.gate.unwrap_or("it"),
                    if *must_block { "block" } else { "pass" },
                    text::excerpt(subject, 60),
                    output.status,
                    text::excerpt(&said, 200),
                ),
                format_args!("{RENEW}."),
            );
        }
        results.push((trial.must_block, is_right));
    }
    let summary = |must_block, word| {
        if results.contains(&(must_block, false)) {
            cell(BAD, "FAILED")
        } else if results.contains(&(must_block, true)) {
            cell(GOOD, word)
        } else {
            cell(QUIET, "-")
        }
    };
    let time = format!("{:.1} ms", slowest.as_secs_f64() * 1e3);
    Ok([summary(true, "blocked"), summary(false, "passed"), time.into()])
}
