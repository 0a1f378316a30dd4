//! The cheap look at a command that comes before reading it.

/// Whether `word` (lower case) could be spelled anywhere in `command`, whatever the quoting and
/// letter case. Far cheaper than [`read`](super::read), so gates ask this first.
pub fn mentions(command: &str, word: &str) -> bool {
    let Some((first, rest)) = word.as_bytes().split_first() else { return true };
    let command = command.as_bytes();
    memchr::memchr2_iter(*first, first.to_ascii_uppercase(), command)
        .any(|start| spells(&command[start + 1..], rest))
}

fn spells(mut text: &[u8], mut word: &[u8]) -> bool {
    loop {
        (text, word) = match (text, word) {
            (_, []) => return true,
            ([seen, text @ ..], [wanted, word @ ..]) if seen.eq_ignore_ascii_case(wanted) => {
                (text, word)
            }
            ([b'\\', b'\n', text @ ..] | [b'"' | b'\'' | b'\\' | b'`', text @ ..], _) => {
                (text, word)
            }
            _ => return false,
        };
    }
}
