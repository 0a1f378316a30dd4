//! The one shell reader: a command line in, the programs it would really run out.

mod arguments;
mod builtins;
mod invocation;
mod jobs;
mod launch;
mod mentions;
mod posix;
mod powershell;
mod reader;
mod shells;
mod state;
#[cfg(test)]
mod tests;
mod wrappers;

pub use arguments::{Argument, Arguments};
pub use invocation::{Directory, Invocation, Word};
pub use launch::program_name;
pub use mentions::{mentions, mentions_ending};
pub use wrappers::UserWrapper;

/// The longest command that is read, in bytes.
pub const MAX_COMMAND: usize = 1 << 20;
/// The most words that are read. Each takes up to 1 KiB as syntax and as an invocation.
const MAX_WORDS: usize = MAX_COMMAND / 4;
/// The deepest nesting that is read.
pub const MAX_NESTING: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    Posix,
    PowerShell,
}

/// What a command line would do.
#[derive(Clone, Debug, Default)]
pub struct Script {
    /// In the order in which they would start.
    pub invocations: Vec<Invocation>,
    /// The text of each comment, without its `#`.
    pub comments: Vec<String>,
}

/// Why a command could not be read, as a clause: "it nests deeper than 100 levels".
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unreadable(pub String);

impl Unreadable {
    fn too_deep() -> Self {
        Self(format!("it nests deeper than {MAX_NESTING} levels"))
    }
}

/// Reads `command` without running any of it or touching the disk.
pub fn read(
    command: &str,
    dialect: Dialect,
    wrappers: &[UserWrapper],
) -> Result<Script, Unreadable> {
    if command.len() > MAX_COMMAND {
        return Err(Unreadable(format!("it is longer than {} MiB", MAX_COMMAND >> 20)));
    }
    if command.len() > MAX_WORDS && word_count(command) > MAX_WORDS {
        return Err(Unreadable(format!("it has more than {MAX_WORDS} words")));
    }
    reader::Reader::read(command, dialect, wrappers)
}

/// A substitution or subshell holds a list of its own, so its opener counts twice.
fn word_count(command: &str) -> usize {
    let words = command.split([' ', '\t', '\n', ';', '&', '|']).filter(|word| !word.is_empty());
    words.count() + command.matches('`').count() + 2 * command.matches('(').count()
}
