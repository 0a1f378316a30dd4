//! Parses arguments, expressions and strings.

use super::scanner::{Scanner, ends_word, invalid};
use super::tree::{Part, Stage, Statement, Value};
use crate::shell::reader::Step;

impl<'a> Scanner<'a> {
    /// One argument of a command.
    pub fn argument(&mut self) -> Step<Value> {
        let mut parts = Vec::new();
        let start = self.rest;
        if self.rest.starts_with(['(', '{', '@', '$', '"', '\'']) && self.operand(&mut parts)? {
            self.members(&mut parts)?;
            // `$root/src` goes on. After a string or a bracket the next argument begins.
            if !start.starts_with('$') || start.starts_with("$(") {
                return Ok(parts);
            }
        }
        while let Some(letter) = self.peek().filter(|letter| !ends_word(*letter)) {
            if self.rest.starts_with("`\n") || self.rest.starts_with("`\r\n") {
                break;
            } else if !matches!(letter, '$' | '"' | '\'') || !self.operand(&mut parts)? {
                self.letter(&mut parts);
            }
        }
        if self.since(start).is_empty() { Err(invalid("a value is missing")) } else { Ok(parts) }
    }

    /// An expression, up to its end or the `=` that assigns to it.
    pub fn expression(&mut self) -> Step<Value> {
        let mut parts = Vec::new();
        loop {
            self.skip_blanks();
            let start = self.rest;
            if self.is_at_end() || self.rest.starts_with('=') {
                return Ok(parts);
            } else if self.redirection().is_some() {
                parts.extend(self.redirection_target()?.into_iter().flatten());
            } else if !self.operand(&mut parts)? {
                if self.rest.starts_with('[') {
                    self.skip_brackets()?;
                } else if self
                    .take_while(|letter| letter.is_alphanumeric() || "._:-".contains(letter))
                    .is_empty()
                {
                    self.next();
                }
                let typed = self.since(start);
                parts.push(Part::Unknown(typed.to_owned()));
                if typed.ends_with(['.', ',']) {
                    self.skip_lines();
                }
            }
        }
    }

    /// Reads a string, a variable or a bracket, if one starts here.
    fn operand(&mut self, parts: &mut Value) -> Step<bool> {
        let start = self.rest;
        if self.eat("'") {
            parts.push(Part::Text(self.single_quoted()?));
        } else if self.eat("\"") {
            self.expandable("\"", parts)?;
        } else if self.opens_here_string("@'") {
            let (text, rest) =
                self.rest.split_once("\n'@").ok_or_else(|| invalid("`'@` is missing"))?;
            parts.push(Part::Text(
                text.get(1..).unwrap_or_default().trim_end_matches('\r').to_owned(),
            ));
            self.rest = rest;
        } else if self.opens_here_string("@\"") {
            if !self.eat("\n\"@") {
                self.next();
                self.expandable("\n\"@", parts)?;
            }
        } else if self.eat("(") || self.eat("$(") || self.eat("@(") {
            parts.push(Part::Group(self.statements(")")?, self.shortened(start)));
        } else if self.eat("@{") {
            parts.push(Part::Group(self.table()?.into(), self.shortened(start)));
        } else if self.eat("{") {
            parts.push(Part::ScriptBlock(self.statements("}")?, self.shortened(start)));
        } else if self.variable() {
            parts.push(Part::Variable(self.since(start).to_owned()));
        }
        Ok(self.rest.len() < start.len())
    }

    /// What was read since `start`, cut short: brackets nest, and each would keep a copy.
    fn shortened(&self, start: &'a str) -> String {
        self.since(start).chars().take(200).collect()
    }

    /// Reads `$name`, `$env:NAME`, `${name}` or `@name`, if one starts here.
    fn variable(&mut self) -> bool {
        let is_name = |letter: char| letter.is_alphanumeric() || letter == '_';
        if self.eat("${") {
            self.take_while(|letter| letter != '}');
            self.next();
            return true;
        }
        if !self.rest.strip_prefix(['$', '@']).is_some_and(|name| name.starts_with(is_name)) {
            return self.eat("$?");
        }
        self.next();
        self.take_while(is_name);
        if self.rest.strip_prefix(':').is_some_and(|name| name.starts_with(is_name)) {
            self.next();
            self.take_while(is_name);
        }
        true
    }

    /// `.Name`, `.Call(...)` and `[0]` after a value.
    fn members(&mut self, parts: &mut Value) -> Step {
        loop {
            let start = self.rest;
            if self.rest.starts_with('[') {
                self.skip_brackets()?;
            } else if self
                .rest
                .strip_prefix('.')
                .is_some_and(|name| name.starts_with(char::is_alphabetic))
            {
                self.next();
                self.take_while(|letter| letter.is_alphanumeric() || letter == '_');
            } else {
                return Ok(());
            }
            parts.push(Part::Unknown(self.since(start).to_owned()));
            if self.rest.starts_with('(') {
                self.operand(parts)?;
            }
        }
    }

    /// Skips a type, an attribute or an index.
    fn skip_brackets(&mut self) -> Step {
        let mut depth = 0_usize;
        loop {
            match self.next().ok_or_else(|| invalid("`]` is missing"))? {
                '[' => depth += 1,
                ']' if depth == 1 => return Ok(()),
                ']' => depth -= 1,
                '\'' => drop(self.single_quoted()?),
                '"' => self.expandable("\"", &mut Vec::new())?,
                _ => {}
            }
        }
    }

    /// The values in `@{ key = value }`.
    fn table(&mut self) -> Step<Vec<Statement>> {
        let mut values = Vec::new();
        loop {
            self.skip_lines();
            if self.eat("}") {
                return Ok(values);
            } else if !self.eat(";") {
                let key = self.nested(Self::expression)?;
                values.push(Statement::Pipeline(vec![Stage::Expression(key)]));
                // The `else` of a value that is an `if` has no key.
                if self.eat("=") {
                    self.skip_lines();
                    self.nested(|scanner| scanner.statement(&mut values))?;
                } else if !self.rest.starts_with(['}', ';', '\n']) {
                    return Err(invalid("`}` is missing"));
                }
            }
        }
    }

    fn single_quoted(&mut self) -> Step<String> {
        let mut text = String::new();
        loop {
            text.push_str(self.take_while(|letter| letter != '\''));
            self.expect("'")?;
            if !self.eat("'") {
                return Ok(text);
            }
            text.push('\'');
        }
    }

    /// Reads up to the line break after `opener`, if nothing else is on that line.
    fn opens_here_string(&mut self, opener: &str) -> bool {
        let after =
            self.rest.strip_prefix(opener).map(|rest| rest.trim_start_matches([' ', '\t', '\r']));
        after.filter(|rest| rest.starts_with('\n')).map(|rest| self.rest = rest).is_some()
    }

    /// The inside of a string in which `$` expands, and its `closer`.
    fn expandable(&mut self, closer: &str, parts: &mut Value) -> Step {
        parts.push(Part::Text(String::new()));
        loop {
            if closer == "\"" && self.rest.starts_with("\"\"") {
                self.next();
            } else if self.eat(closer) {
                return Ok(());
            } else if self.rest.is_empty() {
                return Err(invalid("a string is not closed"));
            } else if self.rest.starts_with('$') && self.operand(parts)? {
                continue;
            }
            self.letter(parts);
        }
    }

    /// Adds the next letter, or the one that a backtick escapes, to the text that ends `parts`.
    fn letter(&mut self, parts: &mut Value) {
        let letter = match self.next() {
            Some('`') => self.next().map(|escaped| match escaped {
                'n' => '\n',
                'r' => '\r',
                't' => '\t',
                other => other,
            }),
            plain => plain,
        };
        match parts.last_mut() {
            Some(Part::Text(text)) => text.extend(letter),
            _ => parts.push(Part::Text(letter.into_iter().collect())),
        }
    }

    /// Reads `>`, `2>>` or the like, if one starts here, and returns the stream that it names.
    pub fn redirection(&mut self) -> Option<&'a str> {
        let after =
            self.rest.strip_prefix(['*', '1', '2', '3', '4', '5', '6']).unwrap_or(self.rest);
        after.starts_with('>').then(|| {
            let stream = self.take(self.rest.len() - after.len());
            self.take_while(|letter| letter == '>');
            stream
        })
    }

    /// `None` if the stream is merged into another.
    pub fn redirection_target(&mut self) -> Step<Option<Value>> {
        if self.eat("&1") {
            return Ok(None);
        }
        self.skip_blanks();
        self.argument().map(Some)
    }
}
