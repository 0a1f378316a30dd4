//! The cheap look at a command that comes before reading it.

/// Whether `word` (lower case) could be spelled anywhere in `command`, whatever the quoting and
/// letter case. Far cheaper than [`read`](super::read), so gates ask this first.
pub fn mentions(command: &str, word: &str) -> bool {
    word.is_empty() || after_each(command, word).next().is_some()
}

/// As [`mentions`], at the end of a word. Starts cannot be told: an escape may end in a letter.
pub fn mentions_ending(command: &str, word: &str) -> bool {
    after_each(command, word).any(|rest| !rest.first().is_some_and(u8::is_ascii_alphabetic))
}

/// What follows each spelling of `word`.
fn after_each<'a>(command: &'a str, word: &'a str) -> impl Iterator<Item = &'a [u8]> {
    let (command, word) = (command.as_bytes(), word.as_bytes());
    let first = word.first().copied().unwrap_or_default();
    let starts = memchr::memchr2_iter(first, first.to_ascii_uppercase(), command);
    starts.filter_map(|start| after(&command[start..], word))
}

fn after<'a>(mut text: &'a [u8], mut word: &[u8]) -> Option<&'a [u8]> {
    loop {
        (text, word) = match (text, word) {
            (_, []) => return Some(text),
            ([seen, text @ ..], [wanted, word @ ..]) if seen.eq_ignore_ascii_case(wanted) => {
                (text, word)
            }
            ([b'\\', b'\n', text @ ..] | [b'"' | b'\'' | b'\\' | b'`', text @ ..], _) => {
                (text, word)
            }
            _ => return None,
        };
    }
}
