//! The background jobs of one shell, and which of them it waits for after all.

use std::collections::BTreeMap;

use super::{Invocation, Word};

#[derive(Default)]
pub struct Jobs {
    /// By job number, the positions of the invocations that the job detached.
    running: BTreeMap<usize, Vec<usize>>,
    started: usize,
}

impl Jobs {
    /// Makes one job of the invocations from `first` on.
    pub fn start(&mut self, invocations: &mut [Invocation], first: usize) {
        let all = first..invocations.len();
        let detach = |&at: &usize| !std::mem::replace(&mut invocations[at].detached, true);
        let members = all.filter(detach).collect();
        self.started += 1;
        self.running.insert(self.started, members);
    }

    /// What `$!` stands for. A job number does in place of a process id: `wait` and `kill` take both.
    pub fn latest(&self) -> Word {
        Word::unknown(format!("%{}", self.started))
    }

    /// `wait`. With no job named, or one that cannot be told, it may be waiting for any.
    pub fn wait(&mut self, named: &[Word], invocations: &mut [Invocation]) {
        let numbers: Option<Vec<_>> = named.iter().map(|word| self.number(word)).collect();
        let awaited: Vec<_> = match numbers.filter(|numbers| !numbers.is_empty()) {
            Some(numbers) => numbers.iter().filter_map(|job| self.running.remove(job)).collect(),
            None => std::mem::take(&mut self.running).into_values().collect(),
        };
        for at in awaited.into_iter().flatten() {
            invocations[at].detached = false;
        }
    }

    /// `kill` and `disown`: no later `wait` lasts as long as these jobs would.
    pub fn release(&mut self, named: &[Word]) {
        for word in named {
            if let Some(job) = self.number(word) {
                self.running.remove(&job);
            }
        }
    }

    fn number(&self, word: &Word) -> Option<usize> {
        match word.text.strip_prefix('%')? {
            "" | "%" | "+" => Some(self.started),
            number => number.parse().ok(),
        }
    }
}
