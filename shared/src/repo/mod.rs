//! A git repository, read through libgit2: nothing is written into `.git`, and no filter, monitor
//! or other program that the repository names is ever started.

mod compare;
mod scan;
mod snapshot;
mod stat_cache;

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use git2::{BranchType, Commit, Config, Oid, Repository};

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
    /// A command line may name one revision thousands of times.
    trees: RefCell<BTreeMap<String, Option<Oid>>>,
    holders: OnceCell<BTreeMap<String, WorkTree>>,
    config: OnceCell<Option<Config>>,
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
            let (scanned, trees, holders, config) = Default::default();
            Ok(Self { git, root: tree.root.clone(), scanned, trees, holders, config })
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
        let config = self.config()?;
        let style = config.get_string("push.default").ok()?;
        let upstream = config.get_string(&format!("branch.{branch}.merge")).ok()?;
        let name = upstream.strip_prefix("refs/heads/")?;
        matches!(&*style, "upstream" | "tracking").then(|| name.to_owned())
    }

    /// The work tree in which `branch` is checked out.
    pub fn holder(&self, branch: &str) -> Option<WorkTree> {
        let with_branch = |tree: WorkTree| {
            let git = Repository::open(&tree.root).ok()?;
            Some((checked_out(&git)?, WorkTree::containing(&tree.root.canonicalize().ok()?)))
        };
        let trees = || WorkTree::containing(&self.root).with_siblings().into_iter();
        self.holders.get_or_init(|| trees().filter_map(with_branch).collect()).get(branch).cloned()
    }

    /// Whether the index has this file.
    pub fn tracks(&self, path: &str) -> bool {
        self.index().is_ok_and(|index| index.get_path(Path::new(path), 0).is_some())
    }

    /// The content of a commit, named in any way that git knows.
    pub fn at(&self, revision: &str) -> Option<Snapshot> {
        let mut trees = self.trees.borrow_mut();
        let find = || self.commit(revision).map(|commit| commit.tree_id());
        trees.entry(revision.to_owned()).or_insert_with(find).map(Snapshot::of_tree)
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

    fn config(&self) -> Option<&Config> {
        self.config.get_or_init(|| self.git.config().ok()?.snapshot().ok()).as_ref()
    }

    fn setting(&self, name: &str) -> Option<bool> {
        self.config()?.get_bool(name).ok()
    }

    /// A branch comes before a tag of the same name, as in `git switch` and `--head`.
    fn commit(&self, revision: &str) -> Option<Commit<'_>> {
        match self.git.find_branch(revision, BranchType::Local) {
            Ok(branch) => branch.get().peel_to_commit().ok(),
            Err(_) => self.git.revparse_single(revision).ok()?.peel_to_commit().ok(),
        }
    }
}

fn checked_out(git: &Repository) -> Option<String> {
    let head = git.find_reference("HEAD").ok()?;
    Some(head.symbolic_target().ok()??.strip_prefix("refs/heads/")?.to_owned())
}
