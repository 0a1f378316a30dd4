//! The position in the text, and what lies between tokens.

use crate::shell::reader::Step;
use crate::shell::{MAX_NESTING, Unreadable};

pub struct Scanner<'a> {
    pub rest: &'a str,
    pub comments: Vec<&'a str>,
    depth: usize,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { rest: text, comments: Vec::new(), depth: 0 }
    }

    pub fn peek(&self) -> Option<char> {
        self.rest.chars().next()
    }

    pub fn next(&mut self) -> Option<char> {
        let letter = self.peek()?;
        self.take(letter.len_utf8());
        Some(letter)
    }

    pub fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        taken
    }

    pub fn take_while(&mut self, keep: impl Fn(char) -> bool) -> &'a str {
        self.take(self.rest.find(|letter| !keep(letter)).unwrap_or(self.rest.len()))
    }

    pub fn eat(&mut self, token: &str) -> bool {
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    pub fn expect(&mut self, token: &str) -> Step {
        if self.eat(token) { Ok(()) } else { Err(invalid(&format!("`{token}` is missing"))) }
    }

    /// What has been read since `start` was the rest.
    pub fn since(&self, start: &'a str) -> &'a str {
        &start[..start.len() - self.rest.len()]
    }

    /// Skips spaces, comments and continued lines.
    pub fn skip_blanks(&mut self) {
        loop {
            self.take_while(|letter| letter.is_whitespace() && letter != '\n');
            if self.eat("<#") {
                let (comment, rest) = self.rest.split_once("#>").unwrap_or((self.rest, ""));
                self.comments.push(comment);
                self.rest = rest;
            } else if self.eat("#") {
                let comment = self.take_while(|letter| letter != '\n');
                self.comments.push(comment.trim_end());
            } else if !self.eat("`\n") && !self.eat("`\r\n") {
                return;
            }
        }
    }

    pub fn skip_lines(&mut self) {
        self.skip_blanks();
        while self.eat("\n") {
            self.skip_blanks();
        }
    }

    /// Whether the command or expression ends here.
    pub fn is_at_end(&self) -> bool {
        self.peek().is_none_or(|letter| matches!(letter, '\n' | ';' | '|' | '&' | ')' | '}'))
    }

    pub fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Step<T>) -> Step<T> {
        if self.depth > MAX_NESTING {
            return Err(Unreadable::too_deep());
        }
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }
}

pub fn invalid(cause: &str) -> Unreadable {
    Unreadable(format!("it is not valid PowerShell ({cause})"))
}

pub fn ends_word(letter: char) -> bool {
    letter.is_whitespace() || matches!(letter, ';' | '|' | '&' | '(' | ')' | '{' | '}')
}
