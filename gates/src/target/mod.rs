//! What an action really acts on: which work tree, which branch, and which content.

mod checkout;
mod line;
pub mod memo;
mod push;
mod whereabouts;
pub mod words;

use std::path::PathBuf;
use std::rc::Rc;

use shared::repo::{Difference, Presence, Repo, Snapshot};
use shared::{Fault, WorkTree, text};

pub use line::{Deed, Line};

#[derive(Clone)]
pub struct Target {
    /// Whose passes count.
    pub tree: WorkTree,
    /// `None` outside git.
    pub repo: Option<Rc<Repo>>,
    /// For a push, the branch that it changes on the remote.
    pub branch: Option<String>,
    /// Whether it is a linked worktree; `None` outside git.
    pub linked: Option<bool>,
    pub content: Content,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Content {
    WorkTree,
    /// A commit that the same command line makes first: the tracked files of the work tree, and
    /// the untracked ones under these paths from the root.
    NewCommit {
        added: Vec<PathBuf>,
    },
    /// The commit that the target's work tree has checked out.
    Head,
    /// A commit that no work tree has checked out, as the command names it.
    Revision(String),
    /// The deletion of a branch.
    Nothing,
    /// This earlier part of the command line decides it.
    ChangedBy(String),
}

impl Target {
    /// The work tree as it is now.
    pub fn work_tree(tree: WorkTree) -> Result<Self, Fault> {
        let repo = Repo::open(&tree)?.map(Rc::new);
        let branch = repo.as_ref().and_then(|repo| repo.branch());
        let linked = tree.is_git().then(|| tree.is_linked());
        Ok(Self { tree, repo, branch, linked, content: Content::WorkTree })
    }

    #[must_use]
    pub fn with(&self, content: Content) -> Self {
        Self { content, ..self.clone() }
    }

    /// Whether the same passes vouch for both.
    pub fn is_same(&self, other: &Self) -> bool {
        self.tree == other.tree && self.content == other.content
    }

    /// As a phrase: "branch main in /work/shop".
    pub fn place(&self) -> String {
        let root = self.tree.root.display();
        match &self.branch {
            Some(branch) => format!("branch {} in {root}", text::excerpt(branch, 100)),
            None => root.to_string(),
        }
    }

    /// How the content differs from `earlier`. No commit holds a scratch file, so one that is left
    /// lying about, or that has gone, makes no difference to what ships.
    pub fn differences_from(&self, earlier: &Snapshot) -> Result<Vec<Difference>, Fault> {
        let Some(repo) = &self.repo else { return Ok(Vec::new()) };
        let mut found = match &self.content {
            Content::Nothing | Content::ChangedBy(_) => Vec::new(),
            Content::WorkTree | Content::NewCommit { .. } => {
                repo.differences(earlier, repo.work_tree()?)?
            }
            Content::Head => repo.differences(earlier, &repo.head())?,
            Content::Revision(name) => {
                repo.differences(earlier, &repo.at(name).unwrap_or_default())?
            }
        };
        found.retain(|file| match &self.content {
            Content::WorkTree => true,
            Content::NewCommit { added } if file.after == Presence::Untracked => {
                !file.is_scratch()
                    || added.iter().any(|path| PathBuf::from(&file.path).starts_with(path))
            }
            Content::NewCommit { .. } => !file.is_scratch(),
            // A file that git has been given since is a part of the work, which this commit lacks.
            _ => !file.is_scratch() || repo.tracks(&file.path),
        });
        Ok(found)
    }

    /// The name of the commit that it ships, if git does not know it.
    pub fn unknown_revision(&self) -> Option<&str> {
        let (Content::Revision(name), Some(repo)) = (&self.content, &self.repo) else {
            return None;
        };
        repo.at(name).is_none().then_some(name)
    }

    /// The paths that the action brings: for what ships, all since it left the trunk, and otherwise
    /// those not yet committed.
    pub fn changed_paths(&self) -> Result<Vec<String>, Fault> {
        let Some(repo) = &self.repo else { return Ok(Vec::new()) };
        let changes = match &self.content {
            Content::WorkTree => self.differences_from(&repo.head()),
            Content::Revision(name) => self.differences_from(&repo.fork_point(name)),
            // What is there now is the best guess.
            Content::ChangedBy(_) => {
                self.with(Content::WorkTree).differences_from(&repo.fork_point("HEAD"))
            }
            _ => self.differences_from(&repo.fork_point("HEAD")),
        };
        Ok(changes?.into_iter().map(|file| file.path).collect())
    }
}
