//! Where a file that a tool names lies, in the terms that a project's globs use.

use std::path::{Component, MAIN_SEPARATOR, Path, PathBuf};

use crate::WorkTree;

/// As many as Linux follows.
const MAX_LINKS: usize = 40;
/// No system opens a longer path, and following one costs the square of its length.
const MAX_PATH: usize = 32_767;

/// A file, seen from the root of a work tree.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    pub tree: WorkTree,
    /// With `/` between its parts.
    pub path: String,
}

impl Place {
    /// Every place that `file`, which need not exist, has for an agent that works in `cwd`: as it
    /// is named and behind its symlinks; in its own work tree and in the agent's, around that one.
    pub fn all(file: &Path, cwd: &Path) -> Vec<Self> {
        let named = cwd.join(file);
        if named.as_os_str().len() > MAX_PATH {
            return Vec::new();
        }
        let real = real_path(&named);
        // After a symlink, `..` does not lead where it seems to.
        let is_plain = !named.components().any(|part| part == Component::ParentDir);
        let alias = (is_plain && named != real).then(|| named.components().collect::<PathBuf>());
        let agents = WorkTree::containing(cwd);
        let mut places = Vec::new();
        for file in [real].into_iter().chain(alias) {
            let own = file.parent().map(WorkTree::containing).filter(WorkTree::is_git);
            // A submodule is a part of the project around it. A worktree is a copy.
            let around = Some(agents.clone())
                .filter(|agents| own.as_ref().is_none_or(|own| own != agents && !own.is_linked()));
            for tree in own.into_iter().chain(around) {
                let inside = file.strip_prefix(&tree.root).ok();
                let inside = inside.or_else(|| file.strip_prefix(real_path(&tree.root)).ok());
                let path = inside.map(|path| path.to_string_lossy().replace(MAIN_SEPARATOR, "/"));
                places.extend(path.map(|path| Self { tree, path }));
            }
        }
        places
    }
}

/// Where a write to `path` would land.
fn real_path(path: &Path) -> PathBuf {
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        let existing = path.ancestors().find_map(|start| Some((start, start.canonicalize().ok()?)));
        let Some((start, mut real)) = existing else { break };
        for part in path.components().skip(start.components().count()) {
            match part {
                Component::ParentDir => _ = real.pop(),
                _ => real.push(part),
            }
        }
        // A link to a file that is yet to be made has no canonical path.
        match real.read_link() {
            Ok(target) => path = real.with_file_name("").join(target),
            Err(_) => return real,
        }
    }
    path
}
