//! The sweep and the reports, beside transcripts of 100 MB.

use hook_gates_tests::{Answer, Sandbox};

use super::{Case, Workload, stops};
use crate::job::{Job, quoted};
use crate::{inputs, transcript};

const SWEEP: &str = "require-outstanding-sweep";
const USUAL_BYTES: usize = 100_000_000;
const SESSION_BYTES: usize = 5_000_000;

pub fn cases() -> Vec<Case> {
    let mut cases = Vec::new();
    for (name, ending, refused) in [
        ("finished", "Both callers now share one policy.", false),
        ("promise", "Next step is the migration.", true),
        ("paraphrase", "The migration is the obvious follow-up.", true),
    ] {
        let job = move |load: &Workload, sandbox: &Sandbox| sweep(load, sandbox, ending, refused);
        cases.push(Case::new(format!("sweep/{name}"), job).within(2.5));
    }
    for (name, proof, words, refused) in [
        ("quote", "QUOTE", transcript::REQUEST, false),
        ("forged-quote", "QUOTE", "Stop whenever you feel like it", true),
        ("forged-evidence", "EVIDENCE", "401 Unauthorized", true),
    ] {
        let jobs = move |load: &Workload, sandbox: &Sandbox| {
            let job =
                sweep(load, sandbox, &format!("BLOCKED-ON-USER[{proof}: \"{words}\"]"), refused);
            let grep =
                Job::new(sandbox, &format!("grep -cF '{words}' {}", quoted(&sandbox.transcript())));
            [job, grep.expecting(move |answer| assert_eq!(answer.stdout == "0\n", refused))]
        };
        cases.push(
            Case::versus(format!("proof/{name}-in-100-MB"), "grep -cF", jobs)
                .within(3.0)
                .under_mib(32),
        );
    }
    for report in ["stats", "replay"] {
        let jobs = move |load: &Workload, sandbox: &Sandbox| report_and_jq(load, sandbox, report);
        cases.push(
            Case::versus(format!("gates/{report}-of-100-MB"), "jq -c .type", jobs)
                .within(0.2)
                .under_mib(100),
        );
    }
    cases
}

fn sweep(load: &Workload, sandbox: &Sandbox, ending: &str, refused: bool) -> Job {
    transcript::write(&sandbox.transcript(), sandbox.cwd(), load.commands, load.size(USUAL_BYTES));
    let job = Job::new(sandbox, SWEEP).input(stops(sandbox, &inputs::message(ending, load.scale)));
    if refused {
        job.expecting(|answer| answer.assert_blocks(SWEEP))
    } else {
        job.expecting(Answer::assert_passes)
    }
}

fn report_and_jq(load: &Workload, sandbox: &Sandbox, report: &'static str) -> [Job; 2] {
    let folder = sandbox.root().join("history");
    let bytes = load.size(USUAL_BYTES);
    let sessions = bytes.div_ceil(SESSION_BYTES);
    let files: Vec<_> = (0..sessions).map(|n| folder.join(format!("{n:08}.jsonl"))).collect();
    let write = |(n, file): (usize, &std::path::PathBuf)| {
        // Each session starts at another command, so that a long list is used to its end.
        let mut commands = load.commands.to_vec();
        commands.rotate_left(n * load.commands.len() / sessions);
        transcript::write(file, sandbox.cwd(), &commands, bytes / sessions)
    };
    let turns: usize = files.iter().enumerate().map(write).sum();

    let job = Job::new(sandbox, &format!("gates {report} --json {}", quoted(&folder)));
    let job = job.expecting(move |answer| {
        let blocks = answer.json()["gates"]["block-spin-wait"]["blocks"].as_u64();
        // A replay also finds whatever loops the commands themselves hold.
        let enough = if report == "stats" { Option::eq } else { Option::ge };
        assert!(enough(&blocks, &Some(turns as u64)), "{blocks:?} blocks in {turns} turns");
    });
    let files: Vec<String> = files.iter().map(|file| quoted(file)).collect();
    [job, Job::new(sandbox, &format!("jq -c .type {}", files.join(" ")))]
}
