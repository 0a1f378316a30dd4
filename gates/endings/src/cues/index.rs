//! A hash table of the phrases, built by the compiler so that the gate starts with no work.

use super::Cues;
use super::phrases::PHRASES;
use crate::hash;

const SLOTS: usize = 1 << 13;

/// Every phrase and every beginning of one. A key of 0 marks a free slot.
struct Index {
    keys: [u32; SLOTS],
    cues: [Cues; SLOTS],
}

static INDEX: Index = Index::build();

/// The cues of the phrase whose words hash to `phrase`, or `None` if no phrase begins so.
pub(crate) fn look_up(phrase: u64) -> Option<Cues> {
    let slot = INDEX.slot(phrase);
    (INDEX.keys[slot] != 0).then(|| INDEX.cues[slot])
}

const fn key(phrase: u64) -> u32 {
    (phrase >> 32) as u32 | 1
}

impl Index {
    const fn build() -> Self {
        let mut index = Self { keys: [0; SLOTS], cues: [Cues::NONE; SLOTS] };
        let mut rows = PHRASES;
        while let [(cue, list), rest @ ..] = rows {
            index.add(list.as_bytes(), Cues::of(&[*cue]));
            rows = rest;
        }
        index
    }

    const fn add(&mut self, mut list: &[u8], cues: Cues) {
        let mut phrase = 0;
        while !list.is_empty() {
            let mut length = 0;
            while length < list.len() && !matches!(list[length], b' ' | b'\n' | b',') {
                length += 1;
            }
            let (word, rest) = list.split_at(if length == 0 { 1 } else { length });
            list = rest;
            if length > 0 {
                phrase = hash::then(phrase, hash::word(word));
                let slot = self.slot(phrase);
                self.keys[slot] = key(phrase);
                if matches!(rest, [] | [b',', ..]) {
                    self.cues[slot].0 |= cues.0;
                    phrase = 0;
                }
            }
        }
    }

    /// Where `phrase` is, or would go.
    const fn slot(&self, phrase: u64) -> usize {
        let mut slot = phrase as usize % SLOTS;
        while self.keys[slot] != 0 && self.keys[slot] != key(phrase) {
            slot = (slot + 1) % SLOTS;
        }
        slot
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn table_has_room_so_that_a_miss_ends_quickly() {
        assert!(INDEX.keys.iter().filter(|key| **key != 0).count() < SLOTS * 3 / 4);
    }
}
