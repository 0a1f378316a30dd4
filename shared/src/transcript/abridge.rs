//! Shortens a line that holds a pasted image or a huge output, so that the rest can be read.

use memchr::memchr_iter;

use super::phrase::Phrase;

/// How much stays at each end of a long string, and on each side of the phrase in it.
const KEPT: usize = 32 << 10;

/// The start of a JSON text, without the middle of its long strings.
pub fn abridge(json: &[u8], phrase: Option<&Phrase>) -> Vec<u8> {
    let is_escaped =
        |at: usize| json[..at].iter().rev().take_while(|b| **b == b'\\').count() % 2 == 1;
    let mut quotes = memchr_iter(b'"', json).filter(|at| !is_escaped(*at));
    let (mut kept, mut from) = (Vec::new(), 0);
    while let Some(open) = quotes.next() {
        let close = quotes.next().unwrap_or(json.len());
        if close - open <= 4 * KEPT {
            continue;
        }
        let hit = phrase.and_then(|phrase| phrase.search(&json[..close]).next(open));
        let middle = hit.unwrap_or(open);
        for (after, before) in [(open, middle), (middle, close)] {
            let mut places =
                (after + KEPT..before.saturating_sub(KEPT)).filter(|at| can_cut(json, *at));
            if let (Some(start), Some(end)) = (places.next(), places.next_back()) {
                kept.extend_from_slice(&json[from..start]);
                kept.extend_from_slice(" … ".as_bytes());
                from = end;
            }
        }
    }
    kept.extend_from_slice(&json[from..]);
    kept
}

/// Whether `at` is inside neither an escape nor a character.
fn can_cut(json: &[u8], at: usize) -> bool {
    match json[at] {
        b'\\' => json[at - 1] != b'\\',
        0x80..=0xbf => false,
        _ => !json[at - r"\u0000".len()..at].contains(&b'\\'),
    }
}
