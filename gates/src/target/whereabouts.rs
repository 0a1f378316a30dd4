//! The folder that a command acts on, even one that the same command line has yet to make.

use std::env;
use std::path::{Path, PathBuf};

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

/// The first commands of a line that make folders, by position.
#[derive(Default)]
pub struct Makers {
    work_tree: Option<usize>,
    folder: Option<usize>,
}

impl Makers {
    pub fn of(invocations: &[Invocation]) -> Self {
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

/// Where `invocations[at]` acts. A folder that cannot be told is taken to be `start`.
pub fn find<'a, 'm>(
    invocations: &'a [Invocation],
    at: usize,
    start: &Path,
    makers: impl FnOnce() -> &'m Makers,
) -> Whereabouts<'a> {
    let existing = |folder| Whereabouts { folder, made_by: None };
    let directory = directory_of(&invocations[at]);
    if let Some(folder) = directory.on_disk(start) {
        return existing(folder);
    }
    let nearest = match &directory {
        Directory::At(path) => start.join(path).ancestors().find_map(|up| up.canonicalize().ok()),
        Directory::Unknown => None,
    };
    let Makers { work_tree, folder } = makers();
    match work_tree.filter(|maker| *maker < at).map(|maker| &invocations[maker]) {
        Some(maker) => {
            let folder = match Words::of(maker).subcommand() {
                "worktree" => directory_of(maker).on_disk(start).unwrap_or_else(|| start.into()),
                _ => nearest.unwrap_or_else(env::temp_dir),
            };
            Whereabouts { folder, made_by: Some(maker) }
        }
        None => {
            let made = nearest.filter(|_| folder.is_some_and(|maker| maker < at));
            existing(made.unwrap_or_else(|| start.into()))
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
