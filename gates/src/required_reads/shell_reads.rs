//! The parts of listed documents that a shell command put before the agent.

use std::collections::BTreeSet;
use std::path::Path;

use shared::Context;
use shared::event::{Command, Output, Status};
use shared::shell::{Argument, Invocation};

use super::document::{self, Document, Lines};

const WHOLE: Lines = 1..=usize::MAX;
/// No host cuts an output of this many bytes.
pub const NEVER_CUT: usize = 8000;
/// Files that are looked at for one command line.
const MAX_FILES: usize = 50;

pub fn shown_by(command: &Command, output: &Output, context: &Context) -> Vec<(Document, Lines)> {
    // The host's filter also lets "location" and "used" through.
    let mut words = command.text.split(|c: char| !c.is_ascii_alphabetic());
    if !words.any(|word| ["cat", "sed", "content"].iter().any(|it| word.eq_ignore_ascii_case(it))) {
        return Vec::new();
    }
    let Ok(script) = context.script() else { return Vec::new() };
    let prints = script.invocations.iter().filter_map(|it| Some((it, printed_by(it)?)));
    let files = prints.flat_map(|(invocation, (files, lines))| {
        files.into_iter().map(move |file| (invocation, file, lines.clone()))
    });
    let mut searched = BTreeSet::new();
    let mut shown = Vec::new();
    for (invocation, file, lines) in files.take(MAX_FILES) {
        let folder = context.directory_of(invocation);
        let file = file.filter(|file| folder.join(file).is_file());
        let documents = if let Some(file) = file {
            document::listed_as(file, &folder, context)
        } else if searched.insert((folder.clone(), lines.clone().into_inner())) {
            // A glob, a variable, or a `cd` later in the line: the output tells what it was.
            document::listed_in(&context.work_tree_at(&folder), context, |_| true)
        } else {
            continue;
        };
        let is_certain =
            file.is_some() && output.status == Status::Succeeded && script.invocations.len() == 1;
        let arrived = |document: &Document| {
            holds(&output.text, document, &lines)
                || is_certain && is_recoded(&output.text, document)
        };
        shown.extend(documents.into_iter().filter(arrived).map(|it| (it, lines.clone())));
    }
    shown
}

/// The files that `invocation` prints straight to the agent, and which of their lines. `None`
/// stands for a variable or for standard input.
fn printed_by(invocation: &Invocation) -> Option<(Vec<Option<&Path>>, Lines)> {
    if invocation.output_captured || invocation.detached || invocation.remote {
        return None;
    }
    let mut operands = invocation.arguments(|_| false).filter_map(|argument| match argument {
        Argument::Operand(word) => Some(word),
        _ => None,
    });
    let lines = match invocation.program.to_ascii_lowercase().as_str() {
        "cat" | "get-content" => WHOLE,
        "sed" => sed_range(&operands.next()?.text)?,
        _ => return None,
    };
    let files: Vec<_> = operands.map(|word| (!word.dynamic).then(|| word.text.as_ref())).collect();
    Some((if files.is_empty() { vec![None] } else { files }, lines))
}

/// The lines of a script such as `10,20p` or `10,$p`.
fn sed_range(script: &str) -> Option<Lines> {
    let range = script.strip_suffix('p')?;
    let (first, last) = range.split_once(',').unwrap_or((range, range));
    Some(first.parse().ok()?..=if last == "$" { usize::MAX } else { last.parse().ok()? })
}

/// Whether `output` has all of these lines, in order. Hosts trim it and wrap it in their own words.
fn holds(output: &str, document: &Document, lines: &Lines) -> bool {
    let wanted = document.lines().filter(|(number, _)| lines.contains(number));
    // A line that no output can carry, such as an embedded image, must not make this impossible.
    let mut wanted = wanted.map(|(_, line)| line.trim()).filter(|line| line.len() <= NEVER_CUT);
    wanted.try_fold(output, |rest, line| Some(rest.split_once(line)?.1)).is_some()
}

/// For a command that surely printed `document`: too short to be cut, and not there even in part,
/// as when it is saved in UTF-16.
fn is_recoded(output: &str, document: &Document) -> bool {
    document.text.len() <= NEVER_CUT
        && !document.lines().any(|(_, line)| output.contains(line.trim()))
}
