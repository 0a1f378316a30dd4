//! Splits the ending of a message into sentences.

use crate::markup::{Shown, after_list_marker, masked};

/// How many bytes of a message count as its ending.
const ENDING: usize = 900;
/// How far before the ending its first sentence may start.
const LEAD_IN: usize = 600;
/// How far back a closing list of sources may start.
const LONGEST_SOURCES: usize = 4096;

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

/// The kind of line that a sentence stands in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Place {
    Text,
    ListItem,
    Heading,
    TableRow,
}

/// A sentence and where it stands.
pub(crate) struct Span<'a> {
    pub written: &'a str,
    /// As long as `written`, with stand-ins for code and quotations.
    pub masked: String,
    pub place: Place,
}

pub(crate) fn spans(message: &str) -> Vec<Span<'_>> {
    let message = without_sources(message.trim_end());
    let from = message.ceil_char_boundary(message.len().saturating_sub(ENDING + LEAD_IN));
    let tail = &message[from..];
    let mask = masked(message, from, |shown| match shown {
        Shown::Block => b' ',
        Shown::InlineCode => CODE,
        Shown::Quotation => QUOTATION,
    });
    let mut spans = Vec::new();
    let mut line_end = 0;
    for line in unwrapped(&mask).split_inclusive('\n') {
        line_end += line.len();
        let (place, text) = place_and_text(line.trim_start());
        let mut rest = text.trim_start();
        while !rest.is_empty() {
            let start = line_end - rest.len();
            let (sentence, after) = rest.split_at(sentence_length(rest, &tail[start..]));
            let sentence = sentence.trim_end();
            let end = start + sentence.len();
            if end + ENDING > tail.len() && sentence.contains(char::is_alphabetic) {
                let (written, masked) = (&tail[start..end], sentence.to_owned());
                spans.push(Span { written, masked, place });
            }
            rest = after.trim_start();
        }
    }
    spans
}

/// Leaves off the list of links that follows an answer based on a web search.
fn without_sources(message: &str) -> &str {
    let from = message.ceil_char_boundary(message.len().saturating_sub(LONGEST_SOURCES));
    // Searching bytes takes less code than searching a `str`.
    let find =
        |text: &str, mark: &[u8]| text.as_bytes().windows(mark.len()).rposition(|it| it == mark);
    let Some(at) = find(&message[from..], b"Sources:") else { return message };
    let (answer, sources) = message.split_at(from + at);
    let answer = answer.trim_end_matches(['*', '#', ' ']);
    let is_link = |line: &str| {
        after_list_marker(line.trim_start()).is_some_and(|item| item.trim_start().starts_with('['))
            && find(line, b"](http").is_some()
    };
    let mut links = sources.lines().skip(1).filter(|line| !line.trim().is_empty()).peekable();
    let is_list = answer.ends_with('\n') && links.peek().is_some() && links.all(is_link);
    if is_list { answer.trim_end() } else { message }
}

/// Turns a line break in the middle of a sentence into a space.
fn unwrapped(text: &str) -> String {
    let mut joined = text.to_owned();
    for (at, _) in text.match_indices('\n') {
        let runs_on =
            text[..at].trim_end_matches('\r').ends_with(|c: char| c.is_lowercase() || c == ',');
        if runs_on && text[at + 1..].starts_with(char::is_lowercase) {
            joined.replace_range(at..=at, " ");
        }
    }
    joined
}

fn place_and_text(line: &str) -> (Place, &str) {
    if let Some(item) = after_list_marker(line) {
        (Place::ListItem, item)
    } else if let Some(title) = line.trim_start_matches('#').strip_prefix(' ') {
        (Place::Heading, title)
    } else if line.starts_with('|') {
        (Place::TableRow, line)
    } else {
        (Place::Text, line)
    }
}

/// The length of the first sentence. A quotation ends one if a capital follows its full stop.
fn sentence_length(masked: &str, written: &str) -> usize {
    let ends_at = |&at: &usize| {
        let (before, after) = written.split_at(at);
        let is_stop =
            |closers: &[char]| before.trim_end_matches(closers).ends_with(['.', '!', '?']);
        if is_stop(&['*', '_', ')']) {
            !ABBREVIATIONS.iter().any(|short| before.ends_with(short))
        } else {
            is_stop(&['"', '”', '\'', '’']) && after.trim_start().starts_with(char::is_uppercase)
        }
    };
    masked.match_indices(' ').map(|(at, _)| at).find(ends_at).unwrap_or(masked.len())
}
