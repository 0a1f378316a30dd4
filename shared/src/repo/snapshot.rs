//! The content of many files in few bytes: a git tree, and the files that differ from it.

use std::collections::BTreeMap;

use git2::Oid;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Deserialize, PartialEq, Eq, Serialize)]
pub struct Snapshot {
    pub(super) tree: Option<String>,
    /// By path from the root. `None` is a deleted file.
    pub(super) changes: BTreeMap<String, Option<File>>,
}

impl Snapshot {
    pub(super) fn of_tree(tree: Oid) -> Self {
        Self { tree: Some(tree.to_string()), changes: BTreeMap::new() }
    }
}

#[derive(Clone, Debug, Deserialize, PartialEq, Eq, Serialize)]
pub(super) struct File {
    /// As git writes it: plain, executable, symlink or submodule.
    pub mode: u32,
    pub id: String,
    pub source: Source,
}

#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Source {
    /// The id is that of a blob that git made.
    Stored,
    /// The id is that of the bytes on disk, which a filter may change on their way into git.
    Modified,
    /// The same, for a file that git does not track.
    Untracked,
    /// A submodule's commit, or a change within one.
    Submodule,
}

pub(super) const SUBMODULE_MODE: u32 = 0o160_000;
pub(super) const SYMLINK_MODE: u32 = 0o120_000;

impl File {
    pub fn stored(mode: u32, id: Oid) -> Self {
        let source = if mode == SUBMODULE_MODE { Source::Submodule } else { Source::Stored };
        Self { mode, id: id.to_string(), source }
    }

    pub fn is_from_disk(&self) -> bool {
        matches!(self.source, Source::Modified | Source::Untracked)
    }

    pub fn equals(&self, other: &Self) -> bool {
        self.mode == other.mode && self.id == other.id
    }
}

/// A path as snapshots name it.
pub(super) fn path_text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}
