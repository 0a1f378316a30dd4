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
        let is_created = !refused && names_new_pull_request(&output.text);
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

/// Whether `output` gives the address of a pull request. A refusal gives that of the one which
/// exists, on its own line or the next, and a `|| gh pr view` may repeat it.
fn names_new_pull_request(output: &str) -> bool {
    let is_refusal = |line: &str| {
        let says = |words| line.contains(words);
        // An answer in JSON is one line, and may quote any title.
        says("pull request")
            && (says("already exists") || says("create failed"))
            && !says("html_url")
    };
    let (mut named, mut existing) = (BTreeSet::new(), BTreeSet::new());
    let mut last = "";
    let lines = output.lines().map(|line| (line, std::mem::replace(&mut last, line)));
    for (line, previous) in lines.filter(|(line, _)| line.contains("/pull/")) {
        let found =
            if is_refusal(line) || is_refusal(previous) { &mut existing } else { &mut named };
        found.extend(line.split([' ', '\t', '"', '\\', '(', ')']).filter_map(address));
    }
    !named.is_subset(&existing)
}

fn address(word: &str) -> Option<&str> {
    let word = word.trim_end_matches(['.', ',']);
    let (_, number) = word.split_once("://")?.1.rsplit_once("/pull/")?;
    number.parse::<u64>().is_ok().then_some(word)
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
