//! A work tree as the earlier git commands of a line will have left it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path, PathBuf};

use shared::Fault;
use shared::shell::{Invocation, Word};

use super::words::Words;
use super::{Content, Target};

/// Subcommands after which neither `HEAD` nor the files can be foretold.
const REWRITING: &[&str] = &["am", "cherry-pick", "merge", "pull", "rebase", "revert"];
/// Those that change files and leave `HEAD` alone.
const EDITING: &[&str] = &["apply", "clean", "mv", "restore", "rm", "stash"];
/// Adding more paths than this counts as adding everything.
const MOST_ADDED: usize = 64;

pub struct Checkout {
    /// As it is before the line runs.
    pub now: Target,
    pub branch: Option<String>,
    head: Content,
    files: Content,
    /// What `git add` has named.
    added: Vec<PathBuf>,
    /// The branches and tags that the line makes or moves.
    moved: BTreeMap<String, Content>,
    new_tags: BTreeSet<String>,
}

impl Checkout {
    pub fn new(now: Target) -> Self {
        let (added, moved, new_tags) = Default::default();
        let branch = now.branch.clone();
        Self { now, branch, head: Content::Head, files: Content::WorkTree, added, moved, new_tags }
    }

    /// Takes in a git command that runs in `folder`.
    pub fn replay(&mut self, git: &Invocation, folder: &Path) {
        let words = Words::of(git);
        let changed = || Content::ChangedBy(git.text.clone());
        let first = words.operand(1).map(|word| word.text.as_str());
        match words.subcommand() {
            _ if words.has("--help -h --dry-run") => {}
            "add" | "stage" => self.add(&words, folder),
            "commit" if self.files == Content::WorkTree => {
                self.head = Content::NewCommit { added: self.added.clone() };
            }
            "commit" => self.head = self.files.clone(),
            "switch" | "checkout" => self.switch(&words, changed()),
            "branch" if words.has("-m -M --move") => {
                self.branch = words.rest().last().map(|name| name.text.clone());
            }
            kind @ ("branch" | "tag") if !words.has("-d -D --delete -l --list -u") => {
                let Some(name) = first else { return };
                let content = words.operand(2).map_or(self.head.clone(), |at| self.content_of(at));
                self.moved.insert(name.into(), content);
                self.new_tags.extend((kind == "tag").then(|| name.into()));
            }
            "reset" => {
                let commit = words.operand(1).filter(|_| words.separator.is_none());
                if commit.is_some_and(|name| {
                    name.dynamic || name.text != "HEAD" && self.knows(&name.text)
                }) {
                    self.head = changed();
                }
                if words.has("--hard --keep --merge") {
                    self.files = changed();
                }
            }
            "stash" if matches!(first, Some("list" | "show" | "drop" | "clear")) => {}
            "restore" | "rm" if words.has("--staged -S --cached") => {}
            other if REWRITING.contains(&other) => (self.head, self.files) = (changed(), changed()),
            other if EDITING.contains(&other) => self.files = changed(),
            _ => {}
        }
    }

    fn add(&mut self, words: &Words, folder: &Path) {
        let here = folder.strip_prefix(&self.now.tree.root).unwrap_or(Path::new(""));
        let named = words.rest().map(|word| {
            let parts =
                Path::new(&word.text).components().filter(|part| *part != Component::CurDir);
            let is_plain = !word.dynamic
                && !word.text.contains(['*', '?', '[', '{', ':'])
                && parts.clone().all(|part| matches!(part, Component::Normal(_)));
            // What cannot be told may be anything.
            if is_plain { here.components().chain(parts).collect() } else { PathBuf::new() }
        });
        match words.operand(1) {
            _ if words.has("-u --update") || self.added.contains(&PathBuf::new()) => {}
            None => self.added.push(PathBuf::new()),
            Some(_) => self.added.extend(named),
        }
        if self.added.len() > MOST_ADDED {
            self.added = vec![PathBuf::new()];
        }
    }

    fn switch(&mut self, words: &Words, changed: Content) {
        let created = words.value("-b -B -c -C --create --force-create --orphan");
        let previous = self.now.repo.as_ref().and_then(|repo| repo.previous_branch());
        let previous = previous.map(Word::literal);
        let named = words.operand(1).map(|word| match &previous {
            Some(previous) if word.text == "-" => previous,
            _ => word,
        });
        let is_known = |name: &Word| name.dynamic || self.knows(&name.text);
        let names_files = words.separator.is_some_and(|at| at < words.operands.len())
            || words.operands.len() > 2
            || named.is_some_and(|name| {
                !is_known(name) && self.now.tree.root.join(&name.text).exists()
            });
        if names_files {
            self.files = changed;
            return;
        }
        let head = match named {
            None => self.head.clone(),
            Some(name) if !name.dynamic && is_known(name) => self.content_of(name),
            Some(_) => changed.clone(),
        };
        if !self.is_same(&head, &self.head) {
            self.files = changed;
        }
        let stays = named.is_none() && !words.has("-d --detach");
        let entered = named.filter(|name| !words.has("-d --detach") && self.is_branch(name));
        let branch = created.map(str::to_owned).or_else(|| entered.map(|name| name.text.clone()));
        let left = self.branch.clone();
        self.branch = branch.or_else(|| left.clone().filter(|_| stays));
        let left_at = std::mem::replace(&mut self.head, head);
        self.moved.extend(left.map(|name| (name, left_at)));
    }

    /// A name that is no commit yet is a branch that git will take from a remote.
    fn is_branch(&self, name: &Word) -> bool {
        let is_local = self.now.repo.as_ref().is_some_and(|repo| repo.has_branch(&name.text));
        let is_new = self.moved.contains_key(&name.text) || !self.knows(&name.text);
        is_local || !name.dynamic && is_new && !self.is_tag(&name.text)
    }

    pub fn is_tag(&self, name: &str) -> bool {
        self.new_tags.contains(name)
            || self.now.repo.as_ref().is_some_and(|repo| repo.has_tag(name))
    }

    /// Whether `name` will stand for a commit.
    pub fn knows(&self, name: &str) -> bool {
        self.is_head(name)
            || self.moved.contains_key(name)
            || self.now.repo.as_ref().is_some_and(|repo| repo.at(name).is_some())
    }

    pub fn is_head(&self, name: &str) -> bool {
        matches!(name, "HEAD" | "@") || self.branch.as_deref() == Some(name)
    }

    /// A name that cannot be told, such as `$(git branch --show-current)`, is taken for `HEAD`.
    fn content_of(&self, name: &Word) -> Content {
        let text = name.text.strip_prefix("refs/heads/").unwrap_or(&name.text);
        match self.moved.get(text) {
            _ if name.dynamic || self.is_head(text) || !self.knows(text) => self.head.clone(),
            Some(content) => content.clone(),
            None => Content::Revision(text.to_owned()),
        }
    }

    fn is_same(&self, a: &Content, b: &Content) -> bool {
        let files = |content: &Content| match (content, &self.now.repo) {
            (Content::Head, Some(repo)) => Some(repo.head()),
            (Content::Revision(name), Some(repo)) => repo.at(name),
            _ => None,
        };
        a == b || files(a).is_some_and(|known| Some(known) == files(b))
    }

    /// Notes that a push leaves `source` on the remote as the branch `name`.
    pub fn note_pushed(&mut self, name: &str, source: &Word) {
        if !self.knows(name) {
            self.moved.insert(name.to_owned(), self.content_of(source));
        }
    }

    /// For an action on the files, such as a commit or a deploy.
    pub fn files(&self) -> Target {
        Target { branch: self.branch.clone(), ..self.now.with(self.files.clone()) }
    }

    /// For an action that ships the commit `name` to `branch`. A branch that is checked out is
    /// judged in the work tree that holds it.
    pub fn shipping(&self, name: &Word, branch: Option<String>) -> Result<Target, Fault> {
        let content = self.content_of(name);
        let holder = match (&content, &self.now.repo) {
            (Content::Revision(name), Some(repo)) => repo.holder(name),
            _ => None,
        };
        let target = match holder {
            Some(tree) => Target::work_tree(tree)?.with(Content::Head),
            None => self.now.with(content),
        };
        Ok(Target { branch, ..target })
    }
}
