//! Turns a sentence into words that carry their cues.

use crate::cues::{Cue, Cues, index};
use crate::hash;
use crate::sentences::{CODE, QUOTATION, Span};

/// Endings of contractions and what they stand for.
const CONTRACTIONS: [(&str, &str); 6] = [
    ("n't", "not"),
    ("'ll", "will"),
    ("'d", "would"),
    ("'m", "am"),
    ("'re", "are"),
    ("'ve", "have"),
];

const IRREGULAR: [(&str, [&str; 2]); 6] = [
    ("can't", ["can", "not"]),
    ("cannot", ["can", "not"]),
    ("won't", ["will", "not"]),
    ("shan't", ["shall", "not"]),
    ("let's", ["let", "us"]),
    ("wanna", ["want", "to"]),
];

/// After any other word, `'s` marks a possessive.
const BEFORE_IS: [&str; 8] =
    ["it", "that", "there", "here", "what", "everything", "nothing", "how"];

/// Words that make a quoted command an outward or destructive one.
#[rustfmt::skip]
const OUTWARD_COMMANDS: [&str; 13] = [
    "push", "publish", "deploy", "merge", "apply", "rm", "destroy", "delete", "prune", "reboot",
    "DROP", "--hard", "--force",
];

/// Parts of the name of a slash command that acts outward, such as `/commit-push-pr`.
const OUTWARD_SLASH_COMMANDS: [&str; 6] = ["deploy", "merge", "publish", "push", "request", "ship"];

/// "No failures" reports no failure, and "let me know" announces no work.
const SET_PHRASES: [Cue; 3] = [Cue::AllClear, Cue::TellMe, Cue::Courtesy];

/// What a word's suffix says about it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    Plain,
    Ed,
    Ing,
    S,
    Ly,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token {
    pub word: u64,
    /// The same for all forms of a word.
    pub stem: u64,
    pub form: Form,
    /// The cues of every phrase that this word is part of.
    pub cues: Cues,
}

impl Token {
    fn new(word: &str) -> Self {
        let suffixes = [
            ("ed", Form::Ed),
            ("ing", Form::Ing),
            ("ly", Form::Ly),
            ("ss", Form::Plain),
            ("s", Form::S),
        ];
        let split =
            |(suffix, form)| Some((word.strip_suffix(suffix).filter(|stem| stem.len() > 2)?, form));
        let (stem, form) = suffixes.into_iter().find_map(split).unwrap_or((word, Form::Plain));
        let stem = match stem.as_bytes() {
            [start @ .., b'e'] if start.len() > 2 => start,
            doubled @ [start @ .., last] if start.last() == Some(last) => &doubled[..start.len()],
            stem => stem,
        };
        Self { word: hash::word(word.as_bytes()), stem: hash::word(stem), form, cues: Cues::NONE }
    }

    pub fn is(&self, word: &str) -> bool {
        self.word == hash::word(word.as_bytes())
    }

    pub fn is_any(&self, words: &[&str]) -> bool {
        words.iter().any(|word| self.is(word))
    }
}

/// The tokens of a sentence, between a `^` and a `$`.
pub(crate) fn tokens(span: &Span<'_>) -> Vec<Token> {
    let mut tokens = Vec::with_capacity(span.masked.len() / 4 + 4);
    tokens.push(Token::new("^"));
    let mut word = String::new();
    let mut at = 0;
    while let Some(first) = span.masked[at..].chars().next() {
        let rest = &span.masked[at..];
        let mut length = first.len_utf8();
        if first.is_alphanumeric() {
            length = word_length(rest);
            word.clear();
            word.extend(
                rest[..length]
                    .chars()
                    .map(|c| if c == '’' { '\'' } else { c.to_ascii_lowercase() }),
            );
            push_word(&word, &mut tokens);
        } else if first == char::from(CODE) || first == char::from(QUOTATION) {
            length = rest.len() - rest.trim_start_matches(first).len();
            tokens.push(shown(span.written.get(at..at + length).unwrap_or_default()));
        } else if let Some(mark) = punctuation(first, rest) {
            tokens.push(Token::new(mark));
        }
        at += length;
    }
    tokens.push(Token::new("$"));
    mark_cues(&mut tokens);
    for token in tokens.iter_mut().filter(|token| token.form == Form::Ed) {
        token.cues = token.cues | Cues::of(&[Cue::Past]);
    }
    tokens
}

/// A word runs on through the marks inside a contraction, a path or an address.
fn word_length(text: &str) -> usize {
    let goes_on = |c: char| c.is_alphanumeric() || "'’./_:@".contains(c);
    let run = text.split(|c| !goes_on(c)).next().unwrap_or(text);
    run.trim_end_matches(|c: char| !c.is_alphanumeric()).len()
}

fn push_word(word: &str, tokens: &mut Vec<Token>) {
    let mut push = |words: &[&str]| tokens.extend(words.iter().map(|word| Token::new(word)));
    let expand = |&(ending, meaning)| Some([word.strip_suffix::<&str>(ending)?, meaning]);
    if word.starts_with(|c: char| c.is_ascii_digit()) {
        let is_known = index::look_up(hash::then(0, hash::word(word.as_bytes()))).is_some();
        push(&[match word {
            "0" => "zero",
            _ if is_known => word,
            _ => "#",
        }]);
    } else if word.contains(['.', '/', '_', ':', '@']) {
        push(&["`"]);
    } else if let Some((_, words)) = IRREGULAR.iter().find(|(short, _)| *short == word) {
        push(words);
    } else if let Some(words) = CONTRACTIONS.iter().find_map(expand) {
        push(&words);
    } else {
        match word.strip_suffix("'s") {
            Some(subject) if BEFORE_IS.contains(&subject) => push(&[subject, "is"]),
            owner => push(&[owner.unwrap_or(word)]),
        }
    }
}

/// One token for a piece of code or a quotation.
fn shown(text: &str) -> Token {
    let mut token = Token::new("`");
    let is_outward = match text.strip_prefix("`/") {
        Some(name) => {
            name.split([' ', '`', '-', ':']).any(|word| OUTWARD_SLASH_COMMANDS.contains(&word))
        }
        None => {
            text.contains(' ')
                && text.split([' ', '`']).any(|word| OUTWARD_COMMANDS.contains(&word))
        }
    };
    if is_outward {
        token.cues = Cues::of(&[Cue::Remote]);
    }
    token
}

fn punctuation(mark: char, rest: &str) -> Option<&str> {
    match mark {
        '?' | ',' | ':' | ';' | '(' | ')' => Some(&rest[..1]),
        '—' | '–' | '→' => Some("-"),
        '-' if rest.starts_with("- ") => Some("-"),
        '+' | '&' => Some("and"),
        _ => None,
    }
}

/// Where phrases overlap, one that lies wholly inside a set phrase does not count.
fn mark_cues(tokens: &mut [Token]) {
    let mut set_phrase_end = 0;
    for start in 0..tokens.len() {
        let mut phrase = 0;
        let hidden_until = set_phrase_end;
        for end in start + 1..=tokens.len() {
            phrase = hash::then(phrase, tokens[end - 1].word);
            let Some(cues) = index::look_up(phrase) else { break };
            if end <= hidden_until {
                continue;
            }
            let is_set_phrase = cues.any(&SET_PHRASES);
            for token in &mut tokens[start..end] {
                token.cues = if is_set_phrase { cues } else { token.cues | cues };
            }
            if is_set_phrase {
                set_phrase_end = end;
            }
        }
    }
}
