//! Small things done to text for messages and records.

use std::path::{MAIN_SEPARATOR, Path};

use sha1::{Digest, Sha1};

/// The SHA-1 of `bytes`, in hex.
pub fn fingerprint(bytes: impl AsRef<[u8]>) -> String {
    Sha1::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

/// `text` on one line of at most `limit` characters, with nothing in it that steers a terminal.
pub fn excerpt(text: &str, limit: usize) -> String {
    let words = text.split_whitespace().flat_map(|word| " ".chars().chain(word.chars()));
    let mut characters = words.skip(1).map(harmless);
    let mut line: String = characters.by_ref().take(limit).collect();
    if characters.next().is_some() {
        line.pop();
        line.push('…');
    }
    line
}

/// `text` with its lines kept, and nothing in it that steers a terminal.
pub fn printable(text: &str) -> String {
    text.chars().map(|c| if matches!(c, '\n' | '\t') { c } else { harmless(c) }).collect()
}

fn harmless(character: char) -> char {
    let reorders_text = matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if character.is_control() || reorders_text { char::REPLACEMENT_CHARACTER } else { character }
}

/// `word` as one word of a POSIX command line.
pub fn shell_word(word: &str) -> String {
    shlex::Quoter::new().allow_nul(true).quote(word).unwrap_or_default().into_owned()
}

/// `path` as one word of a command line.
pub fn shell_path(path: &Path) -> String {
    // Git Bash eats backslashes, and every Windows shell takes slashes.
    shell_word(&path.to_string_lossy().replace(MAIN_SEPARATOR, "/"))
}

/// The candidate that `typed` is most likely a misspelling of.
pub fn closest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    // A comparison costs the product of both lengths, and nobody mistypes a name this long.
    let typed = (typed.len() <= 100).then(|| typed.to_lowercase())?;
    let scored = candidates.into_iter().map(|name| (strsim::jaro(&typed, name), name));
    let (likeness, name) = scored.max_by(|a, b| a.0.total_cmp(&b.0))?;
    (likeness > 0.7).then_some(name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_excerpt_is_one_short_harmless_line() {
        assert_eq!(excerpt(" a\n\t b\x1b[2J", 20), "a b\u{fffd}[2J");
        assert_eq!(excerpt("ééééé", 4), "ééé…");
        assert_eq!(excerpt("éééé", 4), "éééé");
    }

    #[test]
    fn only_a_near_miss_is_suggested() {
        assert_eq!(closest("Mdoe", ["doc", "mode"]), Some("mode"));
        assert_eq!(closest("zzz", ["doc", "mode"]), None);
    }
}
