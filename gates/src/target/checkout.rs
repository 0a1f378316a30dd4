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
    /// The branch that the line has last switched from.
    left: Option<String>,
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
        let (left, added, moved, new_tags) = Default::default();
        let branch = now.branch.clone();
        let (head, files) = (Content::Head, Content::WorkTree);
        Self { now, branch, left, head, files, added, moved, new_tags }
    }

    /// Takes in a `git` or `gh` command that runs in `folder`.
    pub fn replay(&mut self, command: &Invocation, words: &Words, folder: &Path) {
        let changed = || Content::ChangedBy(command.text.clone());
        let first = words.operand(1).map(|word| word.text.as_str());
        match words.subcommand() {
            _ if words.has("--help -h --dry-run") => {}
            _ if leaves_for_unknown_branch(command, words) => {
                (self.branch, self.head, self.files) = (None, changed(), changed());
            }
            _ if command.program != "git" => {}
            "add" | "stage" => self.add(words, folder),
            "commit" if self.files == Content::WorkTree => {
                self.head = Content::NewCommit { added: self.added.clone() };
            }
            "commit" => self.head = self.files.clone(),
            "checkout" if self.names_files(words, folder) => self.files = changed(),
            "switch" | "checkout" => self.switch(words, changed()),
            "branch" if words.has("-m -M --move") => {
                let old = words.operand(2).and(first);
                if old.is_none_or(|old| self.is_head(old)) {
                    self.branch = words.rest().last().map(|name| name.text.clone());
                }
            }
            kind @ ("branch" | "tag") if !words.has("-d -D --delete -l --list -u") => {
                // `git branch --merged main` moves nothing.
                let is_made = |name: &&str| words.has("-f --force") || !self.knows(name);
                let Some(name) = first.filter(is_made) else { return };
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

    /// Whether a `git checkout` restores files, and stays on its branch.
    fn names_files(&self, words: &Words, folder: &Path) -> bool {
        let is_path = |name: &Word| {
            let is_there = name.text.contains('*') || folder.join(&name.text).exists();
            is_there && !name.dynamic && !self.knows(&name.text)
        };
        words.separator.is_some_and(|at| at < words.operands.len())
            || words.operands.len() > 2
            || words.has("--ours --theirs -p --patch")
            || words.operand(1).is_some_and(is_path)
    }

    fn switch(&mut self, words: &Words, changed: Content) {
        let created = words.value("-b -B -c -C --create --force-create --orphan");
        let goes_back = words.operand(1).is_some_and(|word| word.text == "-");
        let previous = goes_back
            .then(|| self.left.clone().or_else(|| self.now.repo.as_ref()?.previous_branch()));
        let previous = previous.flatten().map(Word::literal);
        let named = previous.as_ref().or(words.operand(1));
        let head = match named {
            None => self.head.clone(),
            Some(name) if !name.dynamic && self.knows(&name.text) => self.content_of(name),
            Some(_) => changed.clone(),
        };
        if !self.is_same(&head, &self.head) {
            self.files = changed;
        }
        let stays = named.is_none() && !words.has("-d --detach");
        let entered = named.filter(|name| !words.has("-d --detach") && self.is_branch(name));
        let branch = created.map(str::to_owned).or_else(|| entered.map(|name| name.text.clone()));
        self.left = self.branch.take();
        self.branch = branch.or_else(|| self.left.clone().filter(|_| stays));
        let left_at = std::mem::replace(&mut self.head, head);
        self.moved.extend(self.left.clone().map(|name| (name, left_at)));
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

fn leaves_for_unknown_branch(command: &Invocation, words: &Words) -> bool {
    let verb = words.operand(1).map_or("", |word| &word.text);
    match (&*command.program, words.subcommand(), verb) {
        ("gh", "pr", "checkout") | ("gh", "co", _) | ("git", "stash", "branch") => true,
        ("gh", "issue", "develop") => words.has("-c --checkout"),
        _ => false,
    }
}
