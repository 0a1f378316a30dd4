//! The folder that a command acts on, even one that the same command line has yet to make.

use std::cell::{OnceCell, RefCell};
use std::env;
use std::path::PathBuf;

use shared::shell::{Directory, Invocation, Word};

use super::words::Words;

/// The flags that act like a `cd`.
const FOLDER_FLAGS: &[(&str, &[&str])] = &[
    ("bun", &["--cwd"]),
    ("git", &["-C"]),
    ("make", &["-C", "--directory"]),
    ("npm", &["-C", "--prefix"]),
    ("pnpm", &["-C", "--dir"]),
    ("yarn", &["--cwd"]),
];

pub struct Whereabouts<'a> {
    /// A folder that exists, and whose configuration holds.
    pub folder: PathBuf,
    /// The `git worktree add`, `git clone` or `git init` that makes the real one.
    pub made_by: Option<&'a Invocation>,
}

pub struct Locator<'a> {
    invocations: &'a [Invocation],
    start: PathBuf,
    /// Neighbours mostly share a folder, and resolving one takes a system call for each part.
    resolved: RefCell<Option<(Directory, Option<PathBuf>)>>,
    makers: OnceCell<Makers>,
}

/// The positions of a line's first commands that make folders.
struct Makers {
    work_tree: Option<usize>,
    folder: Option<usize>,
}

impl<'a> Locator<'a> {
    pub fn new(invocations: &'a [Invocation], start: PathBuf) -> Self {
        Self { invocations, start, resolved: RefCell::default(), makers: OnceCell::new() }
    }

    /// Where the invocation at `position` acts. A folder that cannot be told is the line's start.
    pub fn find(&self, position: usize) -> Whereabouts<'a> {
        let directory = self.invocations.get(position).map(directory_of).unwrap_or_default();
        if let Some(folder) = self.on_disk(&directory) {
            return Whereabouts { folder, made_by: None };
        }
        let nearest = || match &directory {
            Directory::At(path) => {
                self.start.join(path).ancestors().find_map(|up| up.canonicalize().ok())
            }
            Directory::Unknown => None,
        };
        let makers = self.makers.get_or_init(|| Makers::of(self.invocations));
        let earlier = |maker: Option<usize>| self.invocations[..position].get(maker?);
        let made_by = earlier(makers.work_tree);
        let folder = match made_by {
            Some(git) if Words::of(git).subcommand() == "worktree" => {
                self.on_disk(&directory_of(git))
            }
            Some(_) => Some(nearest().unwrap_or_else(env::temp_dir)),
            None => earlier(makers.folder).and_then(|_| nearest()),
        };
        Whereabouts { folder: folder.unwrap_or_else(|| self.start.clone()), made_by }
    }

    fn on_disk(&self, directory: &Directory) -> Option<PathBuf> {
        let mut resolved = self.resolved.borrow_mut();
        resolved.take_if(|(known, _)| known != directory);
        resolved
            .get_or_insert_with(|| (directory.clone(), directory.on_disk(&self.start)))
            .1
            .clone()
    }
}

impl Makers {
    fn of(invocations: &[Invocation]) -> Self {
        let makes_work_tree = |git: &Invocation| {
            let words = Words::of(git);
            let adds = words.operand(1).is_some_and(|verb| verb.text == "add");
            matches!((words.subcommand(), adds), ("clone" | "init", _) | ("worktree", true))
        };
        Self {
            work_tree: invocations
                .iter()
                .position(|one| one.program == "git" && makes_work_tree(one)),
            folder: invocations.iter().position(|one| one.program == "mkdir"),
        }
    }
}

/// Follows a program's own ways of naming a folder.
fn directory_of(invocation: &Invocation) -> Directory {
    if invocation.remote {
        return Directory::default();
    }
    let mut directory = invocation.directory.clone();
    let row = FOLDER_FLAGS.iter().find(|(program, _)| *program == invocation.program);
    let Some((program, folder_flags)) = row else { return directory };
    let is_git = *program == "git";
    let variable = |name| invocation.variable(name).filter(|_| is_git).map(|word| &*word.text);
    let (mut work_tree, mut git_folder) = (variable("GIT_WORK_TREE"), variable("GIT_DIR"));
    let path = |text: &str| Word { text: text.into(), dynamic: text.contains(['$', '`']) };
    for flag in Words::of(invocation).flags.iter().filter(|flag| flag.is_global || !is_git) {
        match (flag.name, flag.value) {
            ("--work-tree", folder) => work_tree = folder,
            ("--git-dir", folder) => git_folder = folder,
            (name, Some(folder)) if folder_flags.contains(&name) => {
                directory = directory.enter(&path(folder));
            }
            _ => {}
        }
    }
    let root = git_folder.and_then(|folder| folder.trim_end_matches('/').strip_suffix(".git"));
    root.or(work_tree).map_or(directory.clone(), |root| directory.enter(&path(root)))
}
