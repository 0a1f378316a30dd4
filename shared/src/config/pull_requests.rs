//! Options of the pull request gates.

use serde::Deserialize;

use super::{Mode, ProjectPath};

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct GuidanceOptions {
    pub mode: Mode,
    /// Once it is named, the document must exist.
    pub doc: Option<ProjectPath>,
}
