//! A closing sentence as the patterns and the model read it.

use crate::cues::{Cue, Cues};
use crate::sentences::{Place, Span};
use crate::tokens::{Token, tokens};

pub(crate) struct Statement<'a> {
    pub written: &'a str,
    pub place: Place,
    pub tokens: Vec<Token>,
    /// The cues of all its tokens.
    pub cues: Cues,
}

impl<'a> Statement<'a> {
    pub fn read(span: &Span<'a>) -> Self {
        let tokens = tokens(span);
        let cues = tokens.iter().map(|token| token.cues).collect();
        Self { written: span.written, place: span.place, tokens, cues }
    }

    /// Its length, without the tokens that mark its ends.
    pub fn words(&self) -> usize {
        self.tokens.len() - 2
    }

    pub fn says(&self, word: &str) -> bool {
        self.tokens.iter().any(|token| token.is(word))
    }

    pub fn says_any(&self, words: &[&str]) -> bool {
        self.tokens.iter().any(|token| token.is_any(words))
    }

    pub fn is_question(&self) -> bool {
        self.says("?")
    }

    pub fn opens_with_cue(&self, cue: Cue) -> bool {
        self.tokens.get(1).is_some_and(|first| first.cues.has(cue))
    }

    /// Whether it begins with `words`, not counting articles and commas.
    pub fn opens_with(&self, words: &[&str]) -> bool {
        let mut tokens = self
            .tokens
            .iter()
            .skip(1)
            .filter(|token| !token.cues.has(Cue::Article) && !token.is(","));
        words.iter().all(|word| tokens.next().is_some_and(|token| token.is(word)))
    }
}

/// A statement among its neighbours.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub before: &'a [Statement<'a>],
    pub this: &'a Statement<'a>,
    pub after: &'a [Statement<'a>],
}

impl<'a> Context<'a> {
    /// The list that this statement introduces.
    pub fn items(&self) -> &'a [Statement<'a>] {
        let is_item = |statement: &&Statement<'_>| statement.place == Place::ListItem;
        let count =
            if is_item(&self.this) { 0 } else { self.after.iter().take_while(is_item).count() };
        &self.after[..count]
    }

    /// Whether it is running text that closes the message.
    pub fn is_last(&self) -> bool {
        self.after.is_empty() && self.this.place == Place::Text
    }

    /// How many words follow this statement and its list.
    pub fn later_words(&self) -> usize {
        self.after[self.items().len()..].iter().map(Statement::words).sum()
    }

    /// The cues of up to `count` statements before this one.
    pub fn cues_before(&self, count: usize) -> Cues {
        self.before.iter().rev().take(count).map(|earlier| earlier.cues).collect()
    }

    pub fn cues_after(&self, count: usize) -> Cues {
        self.after.iter().take(count).map(|later| later.cues).collect()
    }

    /// The cues of this statement and of up to `count` on either side.
    pub fn cues_within(&self, count: usize) -> Cues {
        self.cues_before(count) | self.this.cues | self.cues_after(count)
    }
}
