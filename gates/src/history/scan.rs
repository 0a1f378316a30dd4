//! Reads transcripts on all cores, also when there is only one file.
//!
//! Each worker decodes a stretch of a file, waits for its turn to follow the conversation through
//! it, and then judges the steps that it found. Only the short middle part is done in order.

use std::ops::Range;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;

use indicatif::{ProgressBar, ProgressStyle};
use shared::transcript::Transcript;

use super::conversation::{Follower, Step};
use super::selection::{Selection, Source};
use super::tally::{Finding, Tally};

const STRETCH: u64 = 2 << 20;
/// Each holds a stretch in memory.
const MAX_WORKERS: usize = 6;
/// Less than this is read before anyone would look at a progress bar.
const LONG_RUN: u64 = 100 << 20;

/// A stretch of a file, with the way by which the follower comes to its worker and goes on.
struct Job<'a> {
    source: &'a Source,
    range: Range<u64>,
    from_previous: Receiver<Follower<'a>>,
    to_next: Sender<Follower<'a>>,
}

/// Each worker gets a judge of its own from `new_judge`.
pub fn scan<Judge>(selection: &Selection, new_judge: fn() -> Judge) -> anyhow::Result<Tally>
where
    Judge: FnMut(&Step) -> Vec<Finding>,
{
    let mut tally = Tally::default();
    let sources = selection.sources(&mut tally.totals)?;
    tally.totals.transcripts = sources.len();
    tally.totals.bytes = sources.iter().map(|source| source.size).sum();
    let progress = progress_bar(tally.totals.bytes)?;

    let (first, mut previous) = channel();
    let _ = first.send(Follower::new(selection));
    let stretches = sources.iter().flat_map(|source| {
        let starts = (0..source.size).step_by(STRETCH as usize);
        starts.map(move |start| (source, start..source.size.min(start + STRETCH)))
    });
    let jobs = Mutex::new(stretches.map(|(source, range)| {
        let (to_next, next) = channel();
        Job { source, range, from_previous: std::mem::replace(&mut previous, next), to_next }
    }));
    let tally = Mutex::new(tally);
    let next_job = || lock(&jobs).next();
    let work = || {
        let mut judge = new_judge();
        while let Some(job) = next_job() {
            progress.inc(job.range.end - job.range.start);
            let steps = job.steps(&tally);
            let findings: Vec<_> = steps.iter().map(&mut judge).collect();
            let mut tally = lock(&tally);
            steps.iter().zip(findings).for_each(|(step, findings)| tally.add(step, findings));
        }
    };
    let workers = thread::available_parallelism().map_or(1, usize::from).min(MAX_WORKERS);
    thread::scope(|scope| {
        for _ in 1..workers {
            // As deep as a hook's own stack, which the shell reader's limits are set for.
            let _ = thread::Builder::new().stack_size(8 << 20).spawn_scoped(scope, work);
        }
        work();
    });
    progress.finish_and_clear();
    Ok(tally.into_inner().unwrap_or_else(PoisonError::into_inner))
}

impl Job<'_> {
    fn steps(self, tally: &Mutex<Tally>) -> Vec<Step> {
        let Self { source, range, from_previous, to_next } = self;
        let read =
            Transcript::open(&source.path, source.host).and_then(|it| it.activity(range.clone()));
        let (records, damaged) = read.unwrap_or_else(|fault| {
            lock(tally).totals.unreadable.push(fault.to_string());
            (Vec::new(), 0)
        });
        lock(tally).totals.damaged_lines += damaged;
        // It fails to come only if another worker has panicked, which ends the run.
        let Ok(mut follower) = from_previous.recv() else { return Vec::new() };
        let steps = follower.follow(source, &range, records);
        let _ = to_next.send(follower);
        steps
    }
}

/// On standard error, and only if that is a terminal.
fn progress_bar(bytes: u64) -> anyhow::Result<ProgressBar> {
    let style = ProgressStyle::with_template("Reading {bar:30} {bytes} of {total_bytes}")?;
    Ok(if bytes < LONG_RUN {
        ProgressBar::hidden()
    } else {
        ProgressBar::new(bytes).with_style(style)
    })
}

fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}
