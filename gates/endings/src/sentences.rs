//! Splits the ending of a message into sentences.

use crate::markup::{Shown, after_list_marker, masked};

/// How many bytes of a message count as its ending.
const ENDING: usize = 900;
/// How far before the ending its first sentence may start.
const LEAD_IN: usize = 600;

/// Stand-ins for hidden bytes, so that a sentence keeps its shape.
pub(crate) const CODE: u8 = 1;
pub(crate) const QUOTATION: u8 = 2;

const ABBREVIATIONS: [&str; 5] = ["e.g.", "i.e.", " vs.", " cf.", "approx."];

/// One sentence of the agent's own prose.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sentence<'a> {
    /// As the agent wrote it, for quoting.
    pub written: &'a str,
    /// For matching: without code and quotations, with single spaces and straight apostrophes.
    pub prose: String,
}

/// The sentences that reach into the last 900 bytes of `message`, in order.
pub fn closing_sentences(message: &str) -> Vec<Sentence<'_>> {
    let sentence = |span: Span<'_>| {
        let is_gap = |c: char| c.is_whitespace() || c.is_control();
        let words: Vec<_> = span.masked.split(is_gap).filter(|word| !word.is_empty()).collect();
        words.join(" ").replace('’', "'")
    };
    spans(message)
        .into_iter()
        .map(|span| Sentence { written: span.written, prose: sentence(span) })
        .collect()
}

pub(crate) struct Span<'a> {
    pub written: &'a str,
    pub masked: String,
}

pub(crate) fn spans(message: &str) -> Vec<Span<'_>> {
    let message = message.trim_end();
    let from = message.ceil_char_boundary(message.len().saturating_sub(ENDING + LEAD_IN));
    let tail = &message[from..];
    let mask = masked(message, from, |shown| match shown {
        Shown::Block => b' ',
        Shown::InlineCode => CODE,
        Shown::Quotation => QUOTATION,
    });
    let mut spans = Vec::new();
    let mut line_end = 0;
    for line in mask.split_inclusive('\n') {
        line_end += line.len();
        let mut rest = after_list_marker(line.trim_start()).unwrap_or(line).trim_start();
        while !rest.is_empty() {
            let start = line_end - rest.len();
            let (sentence, after) = rest.split_at(sentence_length(rest));
            let sentence = sentence.trim_end();
            let end = start + sentence.len();
            if end + ENDING > tail.len() && sentence.contains(char::is_alphabetic) {
                spans.push(Span { written: &tail[start..end], masked: sentence.to_owned() });
            }
            rest = after.trim_start();
        }
    }
    spans
}

fn sentence_length(line: &str) -> usize {
    let ends_here = |text: &str| {
        let text = text.trim_end_matches(['*', '_', ')']);
        text.ends_with(['.', '!', '?']) && !ABBREVIATIONS.iter().any(|short| text.ends_with(short))
    };
    line.match_indices(' ')
        .map(|(at, _)| at)
        .find(|&at| ends_here(&line[..at]))
        .unwrap_or(line.len())
}
