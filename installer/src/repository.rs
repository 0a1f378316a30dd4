//! What git knows of the project's files.

use std::path::Path;

use anyhow::{Result, bail};
use git2::Repository;
use shared::{WorkTree, user_dirs};

use crate::disk;

/// Whether `file` may have come with the project. A home holds the user's own programs, even if it
/// is a repository.
pub fn holds(project: &WorkTree, file: &Path) -> bool {
    let root = disk::destination(&project.root);
    let is_home = user_dirs::home().is_some_and(|home| disk::destination(&home).starts_with(&root));
    !is_home && file.ancestors().take(2).any(|path| disk::destination(path).starts_with(&root))
}

pub fn ignores(project: &WorkTree, path: &Path) -> bool {
    let ignored = |relative| Repository::open(&project.root).ok()?.is_path_ignored(relative).ok();
    path.strip_prefix(&project.root).ok().and_then(ignored).unwrap_or_default()
}

pub fn tracks(project: &WorkTree, path: &Path) -> bool {
    let entry =
        |relative| Repository::open(&project.root).ok()?.index().ok()?.get_path(relative, 0);
    path.strip_prefix(&project.root).ok().and_then(entry).is_some()
}

/// The user's own symlinks are followed anywhere. One that came with a clone must not lead a
/// write out of the work tree.
pub fn ensure_no_escape(project: &WorkTree, path: &Path) -> Result<()> {
    let Ok(relative) = path.strip_prefix(&project.root) else { return Ok(()) };
    let real = disk::destination(path);
    let root = disk::destination(&project.root);
    if !project.is_git() || real.starts_with(&root) && !real.starts_with(root.join(".git")) {
        return Ok(());
    }
    let index = Repository::open(&project.root)?.index()?;
    let mut steps = relative.ancestors().filter(|step| !step.as_os_str().is_empty());
    if steps.any(|step| index.get_path(step, 0).is_some()) {
        bail!(
            "{} leads to {} through a symlink that is checked in; remove the link",
            path.display(),
            real.display()
        );
    }
    Ok(())
}
