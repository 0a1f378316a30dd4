//! The project that a folder belongs to, found without opening the repository.

use std::path::{Component, Path, PathBuf};

use crate::{Fault, files};

/// A git work tree or, outside git, a plain folder.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WorkTree {
    pub root: PathBuf,
    git: Option<DotGit>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum DotGit {
    Folder,
    /// A pointer, in a linked worktree or a submodule.
    File,
}

impl WorkTree {
    pub fn containing(folder: &Path) -> Self {
        let marked = folder.ancestors().find_map(|root| {
            let is_folder = root.join(".git").metadata().ok()?.is_dir();
            let git = Some(if is_folder { DotGit::Folder } else { DotGit::File });
            Some(Self { root: root.to_owned(), git })
        });
        marked.unwrap_or_else(|| Self { root: folder.to_owned(), git: None })
    }

    pub fn is_git(&self) -> bool {
        self.git.is_some()
    }

    /// Whether `git worktree add` made it.
    pub fn is_linked(&self) -> bool {
        self.borrowed_repository().is_some()
    }

    /// The git folder that all work trees of the repository share.
    pub fn repository(&self) -> Option<PathBuf> {
        self.borrowed_repository().or_else(|| self.git_folder()?.canonicalize().ok())
    }

    /// For a linked worktree, the checkout that it was added to.
    pub fn main_checkout(&self) -> Option<Self> {
        let repository = self.borrowed_repository().filter(|found| found.ends_with(".git"))?;
        Some(Self { root: repository.parent()?.to_owned(), git: Some(DotGit::Folder) })
    }

    /// This work tree, then every other one of its repository.
    pub fn with_siblings(&self) -> Vec<Self> {
        let entries = self.repository().and_then(|git| git.join("worktrees").read_dir().ok());
        let linked = entries.into_iter().flatten().flatten().filter_map(|entry| {
            let dot_git = entry.path().join(pointer(&entry.path().join("gitdir"))?.trim());
            Some(Self { root: dot_git.parent()?.canonicalize().ok()?, git: Some(DotGit::File) })
        });
        let others = self.main_checkout().into_iter().chain(linked).filter(|other| other != self);
        std::iter::once(self.clone()).chain(others).collect()
    }

    /// The real path of a file that the project names; `None` if there is no such file. A cloned
    /// project is untrusted, so a name that leads out of the work tree or into `.git` is a fault.
    pub fn locate(&self, name: impl AsRef<Path>) -> Result<Option<PathBuf>, Fault> {
        let named = self.root.join(&name);
        if named.symlink_metadata().is_err_and(|error| files::is_missing(&error)) {
            return Ok(None);
        }
        let real = named.canonicalize().map_err(|error| Fault::in_file(&named, error))?;
        let root = self.root.canonicalize().map_err(|error| Fault::in_file(&self.root, error))?;
        let is_dot_git = |part: Component| part.as_os_str().eq_ignore_ascii_case(".git");
        match real.strip_prefix(root) {
            Err(_) => Err(Fault::in_file(&named, "leads outside the repository")),
            Ok(inside) if inside.components().any(is_dot_git) => {
                Err(Fault::in_file(&named, "leads into .git"))
            }
            Ok(_) => Ok(Some(real)),
        }
    }

    /// As [`Self::locate`], for a document whose text is passed on. The real path counts: a link
    /// must not get the project's `.env` shown to the model.
    pub fn locate_markdown(&self, name: impl AsRef<Path>) -> Result<Option<PathBuf>, Fault> {
        let Some(path) = self.locate(&name)? else { return Ok(None) };
        let ending = path.extension().unwrap_or_default();
        if ["md", "markdown", "mdx"].iter().any(|markdown| ending.eq_ignore_ascii_case(markdown)) {
            Ok(Some(path))
        } else {
            Err(Fault::new(format_args!("{} is not a Markdown file", name.as_ref().display())))
        }
    }

    /// The text of a file that the project names, within the bounds of [`Self::locate`].
    pub fn read(&self, name: impl AsRef<Path>, limit: u64) -> Result<Option<String>, Fault> {
        self.locate(name)?.map_or(Ok(None), |path| files::read_text(&path, limit))
    }

    fn git_folder(&self) -> Option<PathBuf> {
        let dot_git = self.root.join(".git");
        match self.git? {
            DotGit::Folder => Some(dot_git),
            DotGit::File => {
                Some(self.root.join(pointer(&dot_git)?.strip_prefix("gitdir:")?.trim()))
            }
        }
    }

    fn borrowed_repository(&self) -> Option<PathBuf> {
        let own = self.git_folder().filter(|_| self.git == Some(DotGit::File))?;
        own.join(pointer(&own.join("commondir"))?.trim()).canonicalize().ok()
    }
}

fn pointer(file: &Path) -> Option<String> {
    files::read_text(file, 1 << 20).ok()?
}
