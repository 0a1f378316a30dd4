//! Lines for the user. What they quote may come from a cloned project, so none steers the terminal.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};

use anstyle::{AnsiColor, Style};
use shared::text;

pub const STRONG: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const NOTABLE: Style = AnsiColor::Yellow.on_default();
pub const BAD: Style = AnsiColor::Red.on_default();

pub fn say(style: Style, line: impl Display) {
    // A closed output must not stop an install half way.
    let _ = writeln!(anstream::stdout(), "{}", styled(style, line));
}

pub fn plain(line: impl Display) {
    say(Style::new(), line);
}

pub fn tagged(style: Style, tag: &str, line: impl Display) {
    let _ = writeln!(anstream::stdout(), "{} {}", styled(style, tag), styled(Style::new(), line));
}

pub fn error(error: &anyhow::Error) {
    let cause = styled(Style::new(), format_args!("{error:#}"));
    let _ = writeln!(anstream::stderr(), "{} {cause}", styled(BAD.bold(), "error:"));
}

pub fn is_interactive() -> bool {
    io::stdin().is_terminal() && io::stderr().is_terminal()
}

fn styled(style: Style, text: impl Display) -> String {
    format!("{style}{}{style:#}", text::printable(&text.to_string()))
}
