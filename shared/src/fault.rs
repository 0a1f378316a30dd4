//! Why a gate could not decide.

use std::fmt;
use std::path::Path;

/// A cause in words, fit to show to the agent or the user.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault(String);

impl Fault {
    pub fn new(cause: impl fmt::Display) -> Self {
        Self(cause.to_string())
    }

    pub fn in_file(path: &Path, cause: impl fmt::Display) -> Self {
        Self(format!("{}: {cause}", path.display()))
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Fault {}
