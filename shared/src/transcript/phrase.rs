//! Words to be found without regard to spacing, letter case, quote style or colour.

use memchr::memmem::Finder;

pub const QUOTE_MARKS: [char; 12] = ['"', '\'', '`', '´', '‘', '’', '‚', '“', '”', '„', '«', '»'];

pub struct Phrase {
    folded: String,
    /// The word that a search of undecoded JSON looks for. ASCII letters and digits are the one
    /// thing that no host escapes, so only they are used there.
    anchor: Finder<'static>,
    following: Vec<String>,
}

impl Phrase {
    pub fn new(text: &str) -> Self {
        let words =
            text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
        let words: Vec<_> = words.map(str::to_ascii_lowercase).collect();
        // Never the last of several: one word alone may be on every line.
        let longest = (0..words.len().saturating_sub(1)).rev().max_by_key(|at| words[*at].len());
        let mut words = words.into_iter().skip(longest.unwrap_or(0));
        let anchor = Finder::new(&words.next().unwrap_or_default()).into_owned();
        Self { folded: fold(text), anchor, following: words.collect() }
    }

    pub fn is_in(&self, text: &str) -> bool {
        fold(text).contains(&self.folded)
    }

    /// Prepares a quick search of undecoded JSON, which misses no place where the phrase is.
    pub fn search<'a>(&'a self, json: &'a [u8]) -> Search<'a> {
        // This bit makes a letter lower case, and leaves a digit as it is.
        Search { phrase: self, json, lower: json.iter().map(|byte| byte | 0x20).collect() }
    }
}

pub struct Search<'a> {
    phrase: &'a Phrase,
    json: &'a [u8],
    lower: Vec<u8>,
}

impl Search<'_> {
    /// The first place at or after `from` where the phrase may be.
    pub fn next(&self, mut from: usize) -> Option<usize> {
        let Phrase { anchor, following, .. } = self.phrase;
        loop {
            let hit = from + anchor.find(self.lower.get(from..)?)?;
            let rest = &self.json[hit + anchor.needle().len()..];
            if following.iter().try_fold(rest, |rest, word| after_word(rest, word)).is_some() {
                return Some(hit);
            }
            from = hit + 1;
        }
    }
}

/// What follows `word`, if that is the next word in `json`.
fn after_word<'a>(mut json: &'a [u8], word: &str) -> Option<&'a [u8]> {
    loop {
        json = match json {
            [b'\\', b'u', b'0', b'0', b'1', b'b' | b'B', b'[', rest @ ..] => {
                &rest[colour_length(rest)..]
            }
            [b'\\', b'u', _, _, _, _, rest @ ..] | [b'\\', _, rest @ ..] => rest,
            [byte, rest @ ..] if !byte.is_ascii_alphanumeric() => rest,
            _ => {
                let (next, rest) = json.split_at_checked(word.len())?;
                return next.eq_ignore_ascii_case(word.as_bytes()).then_some(rest);
            }
        };
    }
}

/// How much of what follows `ESC [` sets a colour, as `1;31m` does.
fn colour_length(rest: &[u8]) -> usize {
    let digits = rest.iter().take_while(|byte| byte.is_ascii_digit() || **byte == b';').count();
    if rest.get(digits) == Some(&b'm') { digits + 1 } else { 0 }
}

/// Lower case, one kind of quotation mark, and no space but one between two words.
fn fold(text: &str) -> String {
    let mut pieces = text.split("\x1b[");
    let first = pieces.next();
    let rest = pieces.map(|piece| &piece[colour_length(piece.as_bytes())..]);
    let text: String = first.into_iter().chain(rest).collect();
    let mut folded = String::with_capacity(text.len());
    for word in text.split_whitespace() {
        if folded.ends_with(char::is_alphanumeric) && word.starts_with(char::is_alphanumeric) {
            folded.push(' ');
        }
        let plain = word.chars().map(|c| if QUOTE_MARKS.contains(&c) { '\'' } else { c });
        // Through upper case, since some letters have two lower cases.
        folded.extend(plain.flat_map(char::to_uppercase).flat_map(char::to_lowercase));
    }
    folded
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spacing_case_and_quote_style_do_not_matter() {
        let phrase = Phrase::new("don't  touch \"Billing\", ÉLAN");
        assert!(phrase.is_in("Please DON’T\ntouch\u{a0}“billing” ,élan!"));
        assert!(!phrase.is_in("don't touch billing, élan"));
        assert!(!Phrase::new("the rapist").is_in("therapist"));
    }

    #[test]
    fn the_quick_search_misses_nothing() {
        let groups: [&[&str]; 8] = [
            &["no", "NO", "No"],
            &["n", "N"],
            &["u00e9", "U00E9"],
            &[" ", "\n", "\t ", "\u{a0}"],
            &["'", "’", "\"", "`"],
            &["é", "É"],
            &["\\"],
            &["<", " <"],
        ];
        let mut random = fastrand::Rng::with_seed(2);
        let mut matches = 0;
        for _ in 0..3000 {
            let picked: Vec<_> =
                (0..random.usize(1..9)).map(|_| groups[random.usize(..8)]).collect();
            let mut spell = || picked.iter().map(|it| it[random.usize(..it.len())]).collect();
            let (quoted, typed): (String, String) = (spell(), spell());
            let phrase = Phrase::new(&quoted);
            matches += usize::from(phrase.is_in(&typed));
            let json = serde_json::to_string(&format!("so\n{typed}")).unwrap();
            let escaped =
                json.replace('é', r"\u00e9").replace('’', r"\u2019").replace('<', r"\u003c");
            for json in [json, escaped] {
                assert!(phrase.search(json.as_bytes()).next(0).is_some(), "{quoted:?} in {json}");
            }
        }
        assert_eq!(matches, 3000);
    }
}
