//! What the doctor has to say.

use std::fmt::Display;
use std::process::ExitCode;

use hook_gates::report::{self, BAD, GOOD, PLAIN, styled};

use crate::advice;

#[derive(Default)]
pub struct Findings {
    /// Each a cause and its fix.
    problems: Vec<(String, String)>,
    notes: Vec<String>,
}

impl Findings {
    /// Something that keeps a gate from working.
    pub fn problem(&mut self, cause: impl Display, fix: impl Display) {
        push_new(&mut self.problems, (cause.to_string(), fix.to_string()));
    }

    pub fn note(&mut self, note: impl Display) {
        push_new(&mut self.notes, note.to_string());
    }

    pub fn print(self) -> ExitCode {
        for note in &self.notes {
            report::line("");
            advice::give(note);
        }
        for (cause, fix) in &self.problems {
            report::line(format_args!("\n{} {}", styled(BAD, "problem:"), styled(PLAIN, cause)));
            report::line(format_args!("    {} {}", styled(GOOD, "fix:"), styled(PLAIN, fix)));
        }
        let (style, total) = match self.problems.len() {
            0 => (GOOD, "No problems found.".to_owned()),
            1 => (BAD, "1 problem.".to_owned()),
            count => (BAD, format!("{count} problems.")),
        };
        report::line(format_args!("\n{}", styled(style, total)));
        if self.problems.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
    }
}

fn push_new<T: PartialEq>(list: &mut Vec<T>, item: T) {
    if !list.contains(&item) {
        list.push(item);
    }
}
