//! Hosts write a record again when a call moves on, and copy them all into a forked session.

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};

use jiff::Timestamp;
use shared::transcript::{Entry, ToolCall};

/// With its length, so much of a text tells the entries of one record apart.
const TELLING_BYTES: usize = 128;

#[derive(Default)]
pub struct Repeats {
    seen: HashSet<u64>,
    hasher: RandomState,
}

impl Repeats {
    /// Whether this entry of the record `id` has come before. If not, it has now.
    pub fn is_repeat(&mut self, id: &str, time: Option<Timestamp>, entry: &Entry) -> bool {
        let (call, text) = match entry {
            Entry::Call(ToolCall { id, input, .. }) => (id.as_str(), input),
            Entry::CallBlocked { call, reason } => (call.as_str(), reason),
            Entry::Human(text) | Entry::Assistant(text) | Entry::StopRefused(text) => ("", text),
            _ => return false,
        };
        let start = &text.as_bytes()[..text.len().min(TELLING_BYTES)];
        !self.seen.insert(self.hasher.hash_one((id, time, call, text.len(), start)))
    }
}
