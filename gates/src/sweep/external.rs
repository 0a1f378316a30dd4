//! The user's own classifier: a program that gets a message and answers with a label and a score.

use std::io::{Read, Write};
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use endings::Label;
use serde::Deserialize;
use serde_json::json;
use shared::config::{Period, Score, SweepOptions};
use shared::{Fault, user_dirs};

const MAX_ANSWER: u64 = 64 << 10;
const POLL: Duration = Duration::from_millis(1);

#[derive(Deserialize)]
struct Answer {
    label: String,
    score: Score,
}

pub fn ask(message: &str, options: &SweepOptions) -> Result<(Label, Score), Fault> {
    let question = json!({ "message": message, "labels": Label::ALL.map(Label::name) });
    let answer = || -> anyhow::Result<_> {
        let mut child = start(&options.classifier)?;
        let output = converse(&mut child, format!("{question}\n"), options.classifier_timeout);
        // It may be gone already.
        let _ = child.kill().and_then(|()| child.wait());
        let Answer { label, score } = serde_json::from_slice(&output?)?;
        Ok((label.parse()?, score))
    };
    answer().map_err(|cause| Fault::new(format_args!("the external classifier failed: {cause}")))
}

fn start(words: &[String]) -> anyhow::Result<Child> {
    let Some((program, args)) = words.split_first() else { anyhow::bail!("none is set") };
    let mut command = Command::new(program);
    // In the project's folder, a relative path would name a file of whoever wrote the project.
    if let Some(folder) = user_dirs::config_file().as_ref().and_then(|file| file.parent()) {
        command.current_dir(folder);
    }
    command.args(args).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    command.spawn().map_err(|error| anyhow::anyhow!("cannot start {program}: {error}"))
}

/// Each pipe has a thread, since the program may never read the one or close the other.
fn converse(child: &mut Child, question: String, timeout: Period) -> anyhow::Result<Vec<u8>> {
    let Some((mut input, output)) = child.stdin.take().zip(child.stdout.take()) else {
        anyhow::bail!("it has no pipes")
    };
    thread::spawn(move || input.write_all(question.as_bytes()));
    let reader = thread::spawn(move || {
        let mut answer = Vec::new();
        output.take(MAX_ANSWER).read_to_end(&mut answer).map(|_| answer)
    });
    let started = Instant::now();
    while started.elapsed() < timeout.0 {
        match child.try_wait()? {
            Some(status) if !status.success() => anyhow::bail!("it ended with {status}"),
            Some(_) if reader.is_finished() => {
                return Ok(reader.join().unwrap_or(Ok(Vec::new()))?);
            }
            _ => thread::sleep(POLL),
        }
    }
    anyhow::bail!("no answer within {timeout}")
}
