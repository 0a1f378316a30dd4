//! Options of the pull request gates.

use serde::Deserialize;

use super::Mode;

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct GuidanceOptions {
    pub mode: Mode,
    /// Relative to the root of the work tree. Once it is named, the document must exist.
    pub doc: Option<String>,
}
