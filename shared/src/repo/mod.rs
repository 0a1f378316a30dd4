//! A git repository, read through libgit2: nothing is written into `.git`, and no filter, monitor
//! or other program that the repository names is ever started.

mod compare;
mod scan;
mod snapshot;
mod stat_cache;

use std::cell::OnceCell;
use std::path::PathBuf;

use git2::{BranchType, Commit, Repository};

pub use compare::{Difference, Presence};
pub use snapshot::Snapshot;

use crate::{Fault, WorkTree};

/// Where work usually branches off, best first.
const TRUNKS: [&str; 5] = ["origin/HEAD", "origin/main", "origin/master", "main", "master"];

/// A repository as one of its work trees sees it, at one moment.
pub struct Repo {
    git: Repository,
    root: PathBuf,
    scanned: OnceCell<Result<Snapshot, Fault>>,
}

impl From<git2::Error> for Fault {
    fn from(error: git2::Error) -> Self {
        Self::new(format_args!("git: {}", error.message()))
    }
}

impl Repo {
    /// `None` outside git.
    pub fn open(tree: &WorkTree) -> Result<Option<Self>, Fault> {
        let open = || {
            let git = Repository::open(&tree.root)?;
            Ok(Self { git, root: tree.root.clone(), scanned: OnceCell::new() })
        };
        tree.is_git().then(open).transpose()
    }

    /// The branch that is checked out, even before its first commit.
    pub fn branch(&self) -> Option<String> {
        checked_out(&self.git)
    }

    /// The branch before the last switch.
    pub fn previous_branch(&self) -> Option<String> {
        let (_, reference) = self.git.revparse_ext("@{-1}").ok()?;
        Some(reference?.name().ok()?.strip_prefix("refs/heads/")?.to_owned())
    }

    pub fn has_branch(&self, name: &str) -> bool {
        self.git.find_branch(name, BranchType::Local).is_ok()
    }

    pub fn has_tag(&self, name: &str) -> bool {
        self.git.find_reference(&format!("refs/tags/{name}")).is_ok()
    }

    /// `origin/NAME`, or the like for another remote that has such a branch.
    pub fn remote_branch(&self, name: &str) -> Option<String> {
        let remotes = self.git.remotes().ok()?;
        let remotes = ["origin"].into_iter().chain(remotes.iter().flatten());
        let mut names = remotes.map(|remote| format!("{remote}/{name}"));
        names.find(|name| self.git.find_branch(name, BranchType::Remote).is_ok())
    }

    /// The local branches that `remote` is not known to have as they are.
    pub fn unpushed_branches(&self, remote: &str) -> Result<Vec<String>, Fault> {
        let branches = self.git.branches(Some(BranchType::Local))?.flatten();
        let unpushed = branches.filter_map(|(branch, _)| {
            let name = branch.name().ok()?;
            let theirs = self.git.refname_to_id(&format!("refs/remotes/{remote}/{name}")).ok();
            (theirs != branch.get().target()).then(|| name.to_owned())
        });
        Ok(unpushed.collect())
    }

    /// The remote's branch that a bare `git push` of `branch` updates, if it has another name.
    pub fn push_destination(&self, branch: &str) -> Option<String> {
        let config = self.git.config().ok()?;
        let style = config.get_string("push.default").ok()?;
        let upstream = config.get_string(&format!("branch.{branch}.merge")).ok()?;
        let name = upstream.strip_prefix("refs/heads/")?;
        matches!(&*style, "upstream" | "tracking").then(|| name.to_owned())
    }

    /// The work tree in which `branch` is checked out.
    pub fn holder(&self, branch: &str) -> Option<WorkTree> {
        let names = self.git.worktrees().ok()?;
        let linked = names.iter().flatten().filter_map(|name| {
            Repository::open_from_worktree(&self.git.find_worktree(name).ok()?).ok()
        });
        let main = Repository::open(self.git.commondir()).ok().filter(|main| !main.is_bare());
        let holds = |git: &Repository| checked_out(git).is_some_and(|name| name == branch);
        let root = main.into_iter().chain(linked).find(holds)?.workdir()?.canonicalize().ok()?;
        Some(WorkTree::containing(&root))
    }

    /// The content of a commit, named in any way that git knows.
    pub fn at(&self, revision: &str) -> Option<Snapshot> {
        self.commit(revision).map(|commit| Snapshot::of_tree(commit.tree_id()))
    }

    /// The content of `HEAD`, which is empty before the first commit.
    pub fn head(&self) -> Snapshot {
        self.at("HEAD").unwrap_or_default()
    }

    /// What `revision` builds on: the last commit that it shares with the trunk, or else nothing.
    pub fn fork_point(&self, revision: &str) -> Snapshot {
        let shared = || {
            let own = self.commit(revision)?.id();
            // A trunk that no remote has is all new.
            let own_name = if revision == "HEAD" { self.branch() } else { Some(revision.into()) };
            let mut trunks = TRUNKS.iter().filter(|name| own_name.as_deref() != Some(name));
            let trunk = trunks.find_map(|name| self.commit(name))?;
            let base = self.git.merge_base(own, trunk.id()).ok()?;
            Some(Snapshot::of_tree(self.git.find_commit(base).ok()?.tree_id()))
        };
        shared().unwrap_or_default()
    }

    /// Every file that git does not ignore. The disk is read once.
    pub fn work_tree(&self) -> Result<&Snapshot, Fault> {
        self.scanned.get_or_init(|| self.scan()).as_ref().map_err(Fault::clone)
    }

    fn commit(&self, revision: &str) -> Option<Commit<'_>> {
        self.git.revparse_single(revision).ok()?.peel_to_commit().ok()
    }
}

fn checked_out(git: &Repository) -> Option<String> {
    let head = git.find_reference("HEAD").ok()?;
    Some(head.symbolic_target().ok()??.strip_prefix("refs/heads/")?.to_owned())
}
