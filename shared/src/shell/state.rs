//! What a shell remembers from one command to the next, and a subshell forgets.

use std::rc::Rc;

use super::{Directory, Word};

/// Older variables and stacked folders are forgotten, so that a subshell is cheap to start.
const REMEMBERED: usize = 32;
/// A longer value is a document, not a setting, and is not copied into every invocation.
const LONGEST_SETTING: usize = 1024;

#[derive(Clone, Default)]
pub struct State {
    pub directory: Directory,
    /// Where `cd -` leads.
    pub previous: Option<Directory>,
    stack: Vec<Rc<Directory>>,
    pub variables: Vec<Rc<(String, Word)>>,
    /// `$1` and on, where they are known.
    pub parameters: Option<Rc<[Word]>>,
}

impl State {
    /// A shell on another machine or in a container.
    pub fn elsewhere() -> Self {
        Self { directory: Directory::Unknown, ..Self::default() }
    }

    pub fn move_to(&mut self, directory: Directory) {
        self.previous = Some(std::mem::replace(&mut self.directory, directory));
    }

    pub fn push_directory(&mut self) {
        remember(&mut self.stack, self.directory.clone());
    }

    pub fn pop_directory(&mut self) {
        let top = self.stack.pop().map_or(Directory::Unknown, Rc::unwrap_or_clone);
        self.move_to(top);
    }

    pub fn get(&self, name: &str) -> Option<&Word> {
        self.variables.iter().find(|set| set.0 == name).map(|set| &set.1)
    }

    pub fn set(&mut self, name: &str, value: Word) {
        self.forget(name);
        remember(&mut self.variables, (name.to_owned(), value));
    }

    pub fn forget(&mut self, name: &str) {
        self.variables.retain(|set| set.0 != name);
    }

    pub fn settings(&self) -> Vec<(String, Word)> {
        let short = self.variables.iter().filter(|set| set.1.text.len() <= LONGEST_SETTING);
        short.map(|set| (**set).clone()).collect()
    }
}

fn remember<T>(list: &mut Vec<Rc<T>>, item: T) {
    if list.len() == REMEMBERED {
        list.remove(0);
    }
    list.push(Rc::new(item));
}
