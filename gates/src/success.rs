//! Whether a command really succeeded. That the host reports its end says little.

use std::collections::BTreeSet;

use shared::event::{Output, Status};

use crate::target::Deed;
use crate::target::words::Words;

/// How a line of output starts when a command has failed, in lower case.
const FAILURE_STARTS: &[&str] =
    &["error", "fatal", "failed", "failure", "npm err", "make: ***", "! [", "panic", "traceback"];
const FAILURE_PHRASES: &[&str] = &[
    "command not found",
    "permission denied",
    "no such file",
    "nothing to commit",
    "no changes added",
    " failed:",
    "failed to ",
    "(http 4",
    "(http 5",
];
/// What a git subcommand prints only when it has done its work.
const GIT_SUCCESS: &[(&str, &str)] = &[
    ("push", " -> "),
    ("push", "set up to track"),
    ("commit", " file changed"),
    ("commit", " files changed"),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Success {
    Yes,
    No,
    /// Its exit status is lost, and its output shows neither success nor failure.
    Unknown,
}

pub fn of(deed: &Deed, output: &Output) -> Success {
    if deed.creates_pull_request() {
        // A later command may have failed, but a tool call is one thing.
        let refused = output.status == Status::Failed && deed.invocation.is_none();
        let is_created = !refused && !created_pull_requests(&output.text).is_empty();
        return if is_created { Success::Yes } else { Success::No };
    }
    let is_hidden = deed.invocation.is_some_and(|one| one.status_hidden);
    match output.status {
        Status::Failed | Status::Running => Success::No,
        _ if deed.invocation.is_some_and(|one| one.detached) => Success::No,
        Status::Succeeded if !is_hidden => Success::Yes,
        _ if shows_failure(&output.text) => Success::No,
        // On a host that gives no status, a clean output is all the evidence there will ever be.
        _ if !is_hidden || shows_success(deed, &output.text) => Success::Yes,
        _ => Success::Unknown,
    }
}

/// The numbers of the pull requests whose addresses `output` gives, unless it is a refusal, which
/// gives the address of the one that exists.
pub fn created_pull_requests(output: &str) -> BTreeSet<&str> {
    let refuses = |line: &str| {
        let line = line.to_ascii_lowercase();
        line.contains("pull request")
            && (line.contains("already exists") || line.contains("create failed"))
    };
    let lines = output.lines().scan(false, |after_refusal, line| {
        // JSON is one line, and may quote any title.
        let is_refusal = refuses(line) && !line.contains("html_url");
        let is_skipped = is_refusal || *after_refusal;
        *after_refusal = is_refusal;
        Some(if is_skipped { "" } else { line })
    });
    let mut numbers = BTreeSet::new();
    for word in lines.flat_map(|line| line.split([' ', '\t', '"', '\\', '(', ')'])) {
        let number = word.split_once("://").and_then(|(_, path)| path.rsplit_once("/pull/"));
        let number = number.map(|(_, number)| number.trim_end_matches(['.', ',', '/']));
        numbers.extend(number.filter(|number| number.parse::<u64>().is_ok()));
    }
    numbers
}

fn shows_failure(output: &str) -> bool {
    output.to_ascii_lowercase().lines().map(str::trim_start).any(|line| {
        FAILURE_STARTS.iter().any(|start| line.starts_with(start))
            || FAILURE_PHRASES.iter().any(|phrase| line.contains(phrase))
    })
}

fn shows_success(deed: &Deed, output: &str) -> bool {
    let git = deed.invocation.filter(|one| one.program == "git").map(Words::of);
    let mut signs = GIT_SUCCESS
        .iter()
        .filter(|(of, _)| git.as_ref().is_some_and(|git| git.subcommand() == *of));
    signs.any(|(_, sign)| output.contains(sign))
}
