//! Reports for people: tables and colour, with quoted text made harmless.

use std::fmt::Display;
use std::io::{ErrorKind, Write};
use std::process::ExitCode;

use anstyle::{AnsiColor, Style};
use anyhow::Context;
use serde::Serialize;
use shared::text;

pub const PLAIN: Style = Style::new();
pub const HEADING: Style = Style::new().bold();
pub const QUIET: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const DOUBTFUL: Style = AnsiColor::Yellow.on_default();
pub const BAD: Style = AnsiColor::Red.on_default();

/// The most characters that a table shows in one cell.
const CELL_WIDTH: usize = 100;

/// `content`, made harmless, in a style that [`line`] drops where colour is not wanted.
pub fn styled(style: Style, content: impl Display) -> String {
    format!("{style}{}{style:#}", text::printable(&content.to_string()))
}

/// Prints a line. Text from outside must have been through [`styled`] or `text::excerpt`.
pub fn line(content: impl Display) {
    // A reader that has left, such as `head`, is no error.
    let _ = writeln!(anstream::stdout(), "{content}");
}

pub fn heading(title: impl Display) {
    line(format_args!("\n{}", styled(HEADING, title)));
}

pub fn json(value: &impl Serialize) -> anyhow::Result<()> {
    match writeln!(std::io::stdout(), "{}", serde_json::to_string_pretty(value)?) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write the report"),
    }
}

/// The end of a command's `main`.
pub fn exit(result: anyhow::Result<ExitCode>) -> ExitCode {
    result.unwrap_or_else(|error| {
        let cause = styled(PLAIN, format_args!("{error:#}"));
        let _ = writeln!(anstream::stderr(), "{} {cause}", styled(BAD, "error:"));
        ExitCode::FAILURE
    })
}

pub struct Cell(Style, String);

/// `content` on one line, cut to fit a table.
pub fn cell(style: Style, content: impl Display) -> Cell {
    Cell(style, text::excerpt(&content.to_string(), CELL_WIDTH))
}

impl<T: Display> From<T> for Cell {
    fn from(content: T) -> Self {
        cell(PLAIN, content)
    }
}

pub struct Table<const COLUMNS: usize>(Vec<[Cell; COLUMNS]>);

impl<const COLUMNS: usize> Table<COLUMNS> {
    pub fn new(headings: [&str; COLUMNS]) -> Self {
        Self(vec![headings.map(|heading| cell(QUIET, heading))])
    }

    pub fn row(&mut self, cells: [Cell; COLUMNS]) {
        self.0.push(cells);
    }

    pub fn print(&self) {
        let widest = |column: usize| self.0.iter().map(|row| row[column].1.chars().count()).max();
        let widths: [_; COLUMNS] = std::array::from_fn(|column| widest(column).unwrap_or(0));
        for row in &self.0 {
            let padded = row.iter().zip(widths).map(|(Cell(style, content), width)| {
                let gap = width - content.chars().count() + 2;
                format!("{style}{content}{style:#}{:gap$}", "")
            });
            line(padded.collect::<String>().trim_end());
        }
    }
}
