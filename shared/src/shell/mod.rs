//! The one shell reader: a command line in, the programs it would really run out.

mod arguments;
mod invocation;
mod wrappers;

pub use arguments::{Argument, Arguments};
pub use invocation::{Directory, Invocation, Word};
pub use wrappers::UserWrapper;

/// The longest command that is read, in bytes.
pub const MAX_COMMAND: usize = 1 << 20;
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

pub fn read(
    _command: &str,
    _dialect: Dialect,
    _wrappers: &[UserWrapper],
) -> Result<Script, Unreadable> {
    Err(Unreadable("the reader is not written yet".into()))
}

/// Whether `word` (lower case) could be spelled anywhere in `command`, whatever the quoting and
/// letter case. Far cheaper than [`read`], so gates ask this first.
pub fn mentions(command: &str, word: &str) -> bool {
    command.to_ascii_lowercase().replace(['"', '\'', '\\'], "").contains(word)
}
