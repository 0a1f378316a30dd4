//! One program that a command line would start.

use std::path::{Component, Path, PathBuf};

use super::Arguments;

/// A longer path is given up, or a chain of `cd`s would cost the square of its length.
const MAX_PATH: usize = 1024;

#[derive(Clone, Debug, Default)]
pub struct Invocation {
    /// The bare name: no folder, no `.exe`, and no wrapper in front.
    pub program: String,
    pub args: Vec<Word>,
    /// The variables set for it: by a prefix, by `env`, or earlier on the command line.
    pub variables: Vec<(String, Word)>,
    pub directory: Directory,
    /// The simple command as it was typed, wrappers included and redirections left out.
    pub text: String,
    /// The heredoc or here-string that it is fed.
    pub input: Option<String>,
    /// The wrappers that start it, outermost first.
    pub wrappers: Vec<String>,
    /// The workspace package that a wrapper runs it in, as with `pnpm --filter web exec`.
    pub package: Option<String>,
    /// It runs once for each turn of a loop.
    pub in_loop: bool,
    /// The command line ends without waiting for it.
    pub detached: bool,
    /// It runs on another machine or in a container, so its paths say nothing about this disk.
    pub remote: bool,
    /// Its output goes to a pipe, a file or a substitution, not to the caller.
    pub output_captured: bool,
    /// The command line can exit with 0 although it failed or never ran, as after `|`, `;` or `||`.
    pub status_hidden: bool,
}

impl Invocation {
    /// The arguments as flags and operands. `takes_value` says which flags use up the next word.
    pub fn arguments<F: Fn(&str) -> bool>(&self, takes_value: F) -> Arguments<'_, F> {
        Arguments::new(&self.args, takes_value)
    }

    pub fn variable(&self, name: &str) -> Option<&Word> {
        self.variables.iter().rev().find(|(set, _)| set == name).map(|(_, value)| value)
    }
}

/// An argument with its quotes removed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Word {
    /// Expansions whose value is unknown stay as they were typed: `pulls/$PR`.
    pub text: String,
    /// Part of it is known only when the command runs.
    pub dynamic: bool,
}

impl Word {
    pub fn literal(text: impl Into<String>) -> Self {
        Self { text: text.into(), dynamic: false }
    }

    pub fn unknown(text: impl Into<String>) -> Self {
        Self { text: text.into(), dynamic: true }
    }

    /// The words with a space between each two.
    pub fn joined(words: &[Self]) -> Self {
        let texts: Vec<_> = words.iter().map(|word| word.text.as_str()).collect();
        Self { text: texts.join(" "), dynamic: words.iter().any(|word| word.dynamic) }
    }

    pub(super) fn append(&mut self, other: &Self) {
        self.text.push_str(&other.text);
        self.dynamic |= other.dynamic;
    }
}

/// Where an invocation runs, after every `cd` before it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Directory {
    /// Absolute, or relative to where the command line starts.
    At(PathBuf),
    Unknown,
}

impl Default for Directory {
    fn default() -> Self {
        Self::At(PathBuf::new())
    }
}

impl Directory {
    /// Where a `cd` to `target` leads from here.
    pub fn enter(&self, target: &Word) -> Self {
        let mut path = match self {
            _ if target.dynamic => return Self::Unknown,
            Self::At(path) => path.clone(),
            Self::Unknown if Path::new(&target.text).has_root() => PathBuf::new(),
            Self::Unknown => return Self::Unknown,
        };
        for step in Path::new(&target.text).components() {
            match step {
                Component::CurDir => {}
                // As `cd` does, and so that it works for a folder that is yet to be made.
                Component::ParentDir if path.file_name().is_some() => _ = path.pop(),
                _ => path.push(step),
            }
        }
        if path.as_os_str().len() > MAX_PATH { Self::Unknown } else { Self::At(path) }
    }

    /// The real folder, for a command line that starts in `start`; `None` if there is none.
    pub fn on_disk(&self, start: &Path) -> Option<PathBuf> {
        match self {
            Self::At(path) if path.as_os_str().is_empty() => Some(start.to_owned()),
            Self::At(path) => start.join(path).canonicalize().ok().filter(|found| found.is_dir()),
            Self::Unknown => None,
        }
    }
}
