//! The lines of any part of a file, in bounded memory.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;

use memchr::{memchr, memrchr};

use super::abridge::abridge;
use super::phrase::Phrase;

/// Small enough to stay in the processor's cache while it is searched.
const LONGEST_READ: usize = 64 << 10;
const SHORTEST_READ: usize = 4 << 10;
/// A longer line has the middle of its long strings cut out.
const LONGEST_LINE: usize = 2 << 20;
/// Stands in for a line that is too long even so.
const DAMAGED: &[u8] = b"{";
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

pub struct Lines<'a> {
    file: &'a File,
    /// If set, only the lines that may hold it are wanted.
    phrase: Option<&'a Phrase>,
    fresh: Vec<u8>,
    /// The start of a line whose end has not been read.
    held: Vec<u8>,
}

impl<'a> Lines<'a> {
    pub fn new(file: &'a File, phrase: Option<&'a Phrase>) -> Self {
        Self { file, phrase, fresh: Vec::new(), held: Vec::new() }
    }

    /// Visits each line that starts in `range` and is not blank, with its offset. So ranges that
    /// cover a file visit each of its lines once, wherever they meet.
    pub fn each(&mut self, range: Range<u64>, mut visit: impl FnMut(u64, &[u8])) -> io::Result<()> {
        let Self { file, phrase, fresh, held } = self;
        let mut emit = |offset: u64, lines: &[u8]| split(offset, lines, *phrase, &mut visit);
        let mut position = file.seek(SeekFrom::Start(range.start.saturating_sub(1)))?;
        // None while the line that is being read is not wanted.
        let mut held_at = (range.start == 0).then_some(0);
        held.clear();
        while held_at.unwrap_or(position) < range.end {
            let left = usize::try_from(range.end.saturating_sub(position)).unwrap_or(usize::MAX);
            let size = left.max(held.len()).clamp(SHORTEST_READ, LONGEST_READ);
            fresh.resize(fresh.len().max(size), 0);
            let count = file.read(&mut fresh[..size])?;
            let read = &fresh[..count];
            let first_end = memchr(b'\n', read).map(|end| end + 1);
            if let Some(offset) = held_at {
                held.extend_from_slice(&read[..first_end.unwrap_or(count)]);
                if first_end.is_some() || count == 0 {
                    emit(offset, held);
                } else if held.len() > LONGEST_LINE {
                    *held = abridge(held, *phrase);
                    if held.len() > LONGEST_LINE / 2 {
                        emit(offset, DAMAGED);
                        held_at = None;
                    }
                }
            }
            if count == 0 {
                break;
            }
            if let Some(start) = first_end {
                let last_wanted = left.saturating_sub(1).clamp(start - 1, count);
                let end = memchr(b'\n', &read[last_wanted..])
                    .map(|after| last_wanted + after)
                    .or_else(|| memrchr(b'\n', read))
                    .map_or(start, |end| end + 1);
                emit(position + start as u64, &read[start..end]);
                held.clear();
                held.extend_from_slice(&read[end..]);
                held_at = Some(position + end as u64);
            }
            position += count as u64;
        }
        Ok(())
    }
}

/// Visits those of the whole `lines` that may hold `phrase`.
fn split(offset: u64, lines: &[u8], phrase: Option<&Phrase>, visit: &mut impl FnMut(u64, &[u8])) {
    let search = phrase.map(|phrase| phrase.search(lines));
    let mut from = 0;
    while from < lines.len() {
        let Some(hit) = search.as_ref().map_or(Some(from), |search| search.next(from)) else {
            return;
        };
        let start = memrchr(b'\n', &lines[from..hit]).map_or(from, |end| from + end + 1);
        from = memchr(b'\n', &lines[hit..]).map_or(lines.len(), |end| hit + end + 1);
        let line = &lines[start..from];
        let line = line.strip_prefix(BYTE_ORDER_MARK).unwrap_or(line).trim_ascii();
        if !line.is_empty() {
            visit(offset + start as u64, line);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    fn read(text: &str, cuts: &[u64], phrase: Option<&Phrase>) -> Vec<(u64, String)> {
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(text.as_bytes()).unwrap();
        let (mut lines, mut seen) = (Lines::new(&file, phrase), Vec::new());
        for pair in [&[0], cuts, &[text.len() as u64]].concat().windows(2) {
            let visit = |offset, line: &[u8]| seen.push((offset, line.to_vec()));
            lines.each(pair[0]..pair[1], visit).unwrap();
        }
        seen.into_iter().map(|(offset, line)| (offset, String::from_utf8(line).unwrap())).collect()
    }

    #[test]
    fn each_line_is_seen_once_wherever_the_ranges_meet() {
        let mut random = fastrand::Rng::with_seed(1);
        for round in 0..300 {
            let longest = if round % 10 == 0 { 150_000 } else { 6 };
            let (mut text, mut expected) = (String::new(), Vec::new());
            for _ in 0..random.usize(1..12) {
                let line = "x".repeat(random.usize(..longest));
                expected.extend((!line.is_empty()).then(|| (text.len() as u64, line.clone())));
                text += &(line + "\n");
            }
            text.truncate(text.len() - random.usize(..2));
            let mut cuts: Vec<_> = (0..5).map(|_| random.u64(..=text.len() as u64)).collect();
            cuts.sort_unstable();
            assert!(read(&text, &cuts, None) == expected, "round {round}");
        }
    }

    #[test]
    fn a_huge_line_stays_json_and_keeps_the_phrase() {
        let filler = r#"é\n\\\u00e9\" plain text "#.repeat(150_000);
        let text = format!("{{\"a\":\"{filler}no such host{filler}\",\"b\":\"end\"}}\nnext");
        let seen = read(&text, &[], Some(&Phrase::new("No such host")));
        let [(0, line)] = &seen[..] else { panic!("{} lines", seen.len()) };
        assert!(line.len() <= LONGEST_LINE + LONGEST_READ);
        let record: serde_json::Value = serde_json::from_str(line).unwrap();
        assert!(record["a"].as_str().unwrap().contains("no such host"));
        assert_eq!(record["b"], "end");
    }

    #[test]
    fn a_huge_line_that_cannot_be_cut_is_one_damaged_line() {
        let text = format!("{}\nnext", "[".repeat(3 * LONGEST_LINE));
        let after = text.len() as u64 - 4;
        assert_eq!(read(&text, &[], None), [(0, "{".into()), (after, "next".into())]);
    }
}
