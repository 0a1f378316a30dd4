//! A path that a configuration names.

use std::fmt;
use std::path::Path;

use serde::Deserialize;

/// Below the root of a work tree, with `/` between its parts. A symlink can still lead it
/// elsewhere, so open it through [`WorkTree::locate`](crate::WorkTree::locate).
#[derive(Clone, Debug, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
#[serde(try_from = "String")]
pub struct ProjectPath(pub(super) String);

impl TryFrom<String> for ProjectPath {
    type Error = String;

    fn try_from(path: String) -> Result<Self, String> {
        let parts: Vec<_> =
            path.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")).collect();
        let is_absolute = path.starts_with(['/', '\\']) || path.get(1..2) == Some(":");
        if is_absolute || parts.contains(&"..") {
            Err(format!("{path:?} leads outside the repository; give a path from its root"))
        } else if parts.iter().any(|part| part.eq_ignore_ascii_case(".git")) {
            Err(format!("{path:?} leads into .git"))
        } else if path.contains(char::is_control) {
            Err(format!("{path:?} holds a control character"))
        } else {
            Ok(Self(parts.join("/")))
        }
    }
}

impl ProjectPath {
    /// The path of `name` in this folder.
    pub fn join(&self, name: &str) -> String {
        if self.0.is_empty() { name.to_owned() } else { format!("{self}/{name}") }
    }
}

impl AsRef<Path> for ProjectPath {
    fn as_ref(&self) -> &Path {
        self.0.as_ref()
    }
}

impl fmt::Display for ProjectPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
