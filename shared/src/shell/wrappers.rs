//! Programs that start another program.

use serde::Deserialize;

/// A `[[wrappers]]` entry of the configuration.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct UserWrapper {
    /// Its words, such as `"doppler run"`.
    pub command: String,
    /// Its flags that use up the next word.
    #[serde(default)]
    pub value_flags: Vec<String>,
    /// How many operands of its own come before the wrapped command.
    #[serde(default)]
    pub operands: usize,
}
