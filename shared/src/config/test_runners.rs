//! Options of `block-unscoped-tests`.

use serde::Deserialize;

use super::{List, Mode};

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct UnscopedTestsOptions {
    pub mode: Mode,
    /// Commands that may run the whole suite.
    pub exempt: List,
    pub runners: Vec<UserRunner>,
}

/// A test runner that is not built in.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct UserRunner {
    /// Its words, such as `"zig build test"`.
    pub command: String,
    /// Flags whose value chooses tests.
    #[serde(default)]
    pub filter_flags: List,
    /// Other flags that use up the next word.
    #[serde(default)]
    pub value_flags: List,
    /// The arguments of a scoped run, for the reason.
    pub example: Option<String>,
}
