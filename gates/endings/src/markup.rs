//! Separates what the agent says from what it only shows: code and quotations.

use std::ops::Range;

/// A stretch of a message that is not the agent's own prose.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shown {
    /// A line of a code block or of a block quote.
    Block,
    InlineCode,
    Quotation,
}

/// Opening and closing quotation marks.
const QUOTES: [(char, char); 7] =
    [('"', '"'), ('\'', '\''), ('“', '”'), ('‘', '’'), ('«', '»'), ('„', '“'), ('「', '」')];

/// The message with code blocks, inline code, block quotes and quotations replaced by spaces.
///
/// Line feeds stay and every other byte becomes one space, so offsets carry over.
pub fn prose(message: &str) -> String {
    masked(message, 0, |_| b' ')
}

/// `message[from..]` with each byte of what is only shown replaced by an ASCII `filler`.
pub(crate) fn masked(message: &str, from: usize, filler: impl Fn(Shown) -> u8) -> String {
    let mut bytes = message.as_bytes()[from..].to_vec();
    let mut hide = |range: Range<usize>, shown| {
        let range = range.start.saturating_sub(from)..range.end.saturating_sub(from);
        for byte in bytes[range].iter_mut().filter(|byte| **byte != b'\n') {
            *byte = filler(shown);
        }
    };
    let mut blocks = Blocks::default();
    let (mut paragraph, mut start) = (0, 0);
    // The empty last line closes the last paragraph.
    for line in message.split_inclusive('\n').chain([""]) {
        let end = start + line.len();
        let in_block = blocks.holds(line);
        let is_blank = line.trim().is_empty();
        if in_block || is_blank || after_list_marker(line.trim_start()).is_some() {
            if start > from {
                find_inline(&message[paragraph..start], |span, shown| {
                    hide(paragraph + span.start..paragraph + span.end, shown);
                });
            }
            paragraph = if in_block { end } else { start };
        }
        if in_block {
            hide(start..end, Shown::Block);
        }
        start = end;
    }
    String::from_utf8(bytes).unwrap_or_default()
}

/// The rest of a line that starts with a bullet or an item number.
pub(crate) fn after_list_marker(line: &str) -> Option<&str> {
    let after_digits = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let marks: &[char] =
        if after_digits.len() < line.len() { &['.', ')'] } else { &['-', '*', '+', '•'] };
    after_digits.strip_prefix(marks)?.strip_prefix([' ', '\t'])
}

/// Follows Markdown's blocks line by line.
#[derive(Default)]
struct Blocks<'a> {
    open_fence: Option<&'a str>,
    in_paragraph: bool,
    in_list: bool,
}

impl<'a> Blocks<'a> {
    /// Whether the next line belongs to a code block or a block quote.
    fn holds(&mut self, line: &'a str) -> bool {
        let text = line.trim();
        if let Some(fence) = self.open_fence {
            if text.starts_with(fence) && text.trim_start_matches(['`', '~']).is_empty() {
                self.open_fence = None;
            }
            return true;
        }
        let is_indented = line.starts_with("    ") || line.starts_with('\t');
        if is_indented && !self.in_paragraph && !self.in_list {
            return true;
        }
        let item = after_list_marker(text);
        self.in_list = item.is_some() || self.in_list && line.starts_with(char::is_whitespace);
        let text = item.unwrap_or(text);
        self.open_fence = opening_fence(text);
        self.in_paragraph = self.open_fence.is_none() && !text.is_empty();
        self.open_fence.is_some() || text.starts_with('>')
    }
}

fn opening_fence(line: &str) -> Option<&str> {
    let mark = line.chars().next().filter(|mark| matches!(mark, '`' | '~'))?;
    let info = line.trim_start_matches(mark);
    let fence = &line[..line.len() - info.len()];
    (fence.len() >= 3 && !info.contains('`')).then_some(fence)
}

/// Inline code and quotations in one paragraph. A mark that is never closed hides nothing.
fn find_inline(text: &str, mut found: impl FnMut(Range<usize>, Shown)) {
    // A search that failed once fails again further on; skipping it keeps the scan linear.
    let mut unclosed_quotes = [false; QUOTES.len()];
    let mut unclosed_ticks = [false; 4];
    let mut at = 0;
    while let Some(mark) = text[at..].chars().next() {
        let start = at;
        at += mark.len_utf8();
        if mark == '`' {
            let ticks = backticks(&text[start..]);
            at = start + ticks;
            if let Some(unclosed @ false) = unclosed_ticks.get_mut(ticks - 1) {
                match code_end(text, at, ticks) {
                    Some(end) => {
                        found(start..end, Shown::InlineCode);
                        at = end;
                    }
                    None => *unclosed = true,
                }
            }
        } else if let Some(kind) = QUOTES.iter().position(|(open, _)| *open == mark)
            && !unclosed_quotes[kind]
            && may_open(&text[..start], &text[at..])
        {
            match quotation_end(text, at, QUOTES[kind].1) {
                Some(end) => {
                    found(start..end, Shown::Quotation);
                    at = end;
                }
                None => unclosed_quotes[kind] = true,
            }
        }
    }
}

/// Rules out an inch mark and the apostrophe of a contraction or a possessive.
fn may_open(before: &str, after: &str) -> bool {
    !before.ends_with(|c: char| c.is_ascii_alphanumeric() || "`)]".contains(c))
        && !after.starts_with("s ")
}

fn backticks(text: &str) -> usize {
    text.bytes().take_while(|byte| *byte == b'`').count()
}

fn code_end(text: &str, mut at: usize, ticks: usize) -> Option<usize> {
    loop {
        at += text[at..].find('`')?;
        let run = backticks(&text[at..]);
        at += run;
        if run == ticks {
            return Some(at);
        }
    }
}

/// A mark with a letter after it is an apostrophe or opens something else.
fn quotation_end(text: &str, from: usize, close: char) -> Option<usize> {
    let mut ends = text[from..].match_indices(close).map(|(at, mark)| from + at + mark.len());
    ends.find(|&end| !text[end..].starts_with(|c: char| c.is_ascii_alphanumeric()))
}
