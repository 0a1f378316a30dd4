//! Parses statements, pipelines and commands.

use super::scanner::{Scanner, ends_word, invalid};
use super::tree::{Block, Command, Part, Stage, Statement};
use crate::shell::reader::Step;

impl Scanner<'_> {
    /// Statements up to and including `closer`, or to the end of the text if that is empty.
    pub fn statements(&mut self, closer: &str) -> Step<Block> {
        let mut all = Vec::new();
        loop {
            self.skip_lines();
            if self.rest.is_empty() || self.rest.starts_with([')', '}']) {
                break;
            } else if !self.eat(";") {
                self.nested(|scanner| scanner.statement(&mut all))?;
            }
        }
        if closer.is_empty() && !self.rest.is_empty() {
            return Err(invalid("a bracket closes nothing"));
        }
        self.expect(closer)?;
        Ok(all.into())
    }

    pub fn statement(&mut self, into: &mut Vec<Statement>) -> Step {
        let start = self.rest;
        let keyword = self.take_while(|letter| !ends_word(letter) && !"[$\"'".contains(letter));
        match keyword.to_ascii_lowercase().as_str() {
            label if label.starts_with(':') => {}
            "while" | "for" => {
                into.push(Statement::Loop(vec![self.block("(", ")")?, self.block("{", "}")?]))
            }
            "foreach" => {
                self.skip_lines();
                self.expect("(")?;
                self.skip_lines();
                self.argument()?;
                self.skip_lines();
                self.take_while(char::is_alphabetic);
                into.push(Statement::Always(self.statements(")")?));
                into.push(Statement::Loop(vec![self.block("{", "}")?]));
            }
            "do" => {
                let body = self.block("{", "}")?;
                self.skip_lines();
                self.take_while(char::is_alphabetic);
                into.push(Statement::Loop(vec![body, self.block("(", ")")?]));
            }
            "if" | "elseif" => {
                into.push(Statement::Always(self.block("(", ")")?));
                into.push(Statement::Maybe(self.block("{", "}")?));
            }
            "try" | "finally" | "begin" | "process" | "end" => {
                into.push(Statement::Always(self.block("{", "}")?))
            }
            "else" | "catch" | "trap" => {
                self.header()?;
                into.push(Statement::Maybe(self.block("{", "}")?));
            }
            "switch" => {
                into.push(Statement::Pipeline(vec![Stage::Expression(self.header()?)]));
                into.extend(self.clauses()?);
            }
            "function" | "filter" => {
                self.skip_lines();
                let name = self.take_while(|letter| !ends_word(letter)).to_lowercase();
                self.header()?;
                into.push(Statement::Function(name, self.block("{", "}")?));
            }
            "class" | "enum" => drop((self.header()?, self.clauses()?)),
            "param" => drop(self.block("(", ")")?),
            "using" | "break" | "continue" => drop(self.command()?),
            // The value is read as the next statement.
            "return" | "throw" | "exit" => {}
            _ => {
                self.rest = start;
                self.chain(into)?;
            }
        }
        Ok(())
    }

    fn block(&mut self, opener: &str, closer: &str) -> Step<Block> {
        self.skip_lines();
        self.expect(opener)?;
        self.statements(closer)
    }

    /// What stands between a keyword and its `{`.
    fn header(&mut self) -> Step<Vec<Part>> {
        let mut parts = Vec::new();
        self.skip_lines();
        while !self.rest.starts_with('{') {
            parts.extend(self.argument()?);
            self.skip_lines();
        }
        Ok(parts)
    }

    /// The blocks in the body of a `switch` or a `class`, whatever stands between them.
    fn clauses(&mut self) -> Step<Vec<Statement>> {
        let mut bodies = Vec::new();
        self.expect("{")?;
        loop {
            self.skip_lines();
            if self.eat("}") {
                return Ok(bodies);
            } else if self.eat("{") {
                bodies.push(Statement::Maybe(self.statements("}")?));
            } else if !self.eat(";") {
                self.argument()?;
            }
        }
    }

    /// Pipelines joined by `&&` and `||`, and the `&` after them.
    fn chain(&mut self, into: &mut Vec<Statement>) -> Step {
        let first = into.len();
        into.push(self.pipeline()?);
        loop {
            let is_fallback = self.eat("||");
            if !is_fallback && !self.eat("&&") {
                break;
            }
            self.skip_lines();
            let next = self.pipeline()?;
            into.push(if is_fallback { Statement::Maybe([next].into()) } else { next });
        }
        if self.eat("&") {
            let job = into.split_off(first);
            into.push(Statement::Background(job.into()));
        }
        Ok(())
    }

    fn pipeline(&mut self) -> Step<Statement> {
        let mut stages = Vec::new();
        loop {
            if self.is_at_expression() {
                let start = self.rest;
                let value = self.expression()?;
                if self.rest.starts_with('=') {
                    return self.assignment(self.since(start));
                }
                stages.push(Stage::Expression(value));
            } else {
                let is_called = self.eat("&") || self.eat(". ");
                let command = self.command()?;
                if command.words.is_empty() {
                    return Err(invalid(if is_called {
                        "`&` calls nothing"
                    } else {
                        "a command is missing"
                    }));
                }
                stages.push(Stage::Command(command));
            }
            // A line may also begin with its `|`.
            let next = self.rest.trim_start();
            if !next.starts_with('|') || next.starts_with("||") {
                return Ok(Statement::Pipeline(stages));
            }
            self.rest = &next[1..];
            self.skip_lines();
        }
    }

    fn is_at_expression(&self) -> bool {
        let token = &self.rest[..self.rest.find(ends_word).unwrap_or(self.rest.len())];
        // `1..9` is one, and `7z` is a command.
        let number = token.split([',', '.', '+', '*', '/', '-']).next().unwrap_or_default();
        self.rest.starts_with(['$', '@', '(', '[', '{', '"', '\'', '-', '+', '!', ','])
            || number.starts_with("0x")
            || number
                .to_ascii_lowercase()
                .trim_end_matches(['k', 'm', 'g', 'b'])
                .parse::<u64>()
                .is_ok()
    }

    /// What follows the `=` after `target`.
    fn assignment(&mut self, target: &str) -> Step<Statement> {
        self.expect("=")?;
        self.skip_lines();
        let mut value = Vec::new();
        self.nested(|scanner| scanner.statement(&mut value))?;
        let variable = target.rsplit(']').next().unwrap_or_default().trim();
        let value = match <[Statement; 1]>::try_from(value) {
            Ok([only]) => only,
            Err(several) => Statement::Always(several.into()),
        };
        Ok(Statement::Assignment(
            variable.starts_with('$').then(|| variable.to_owned()),
            value.into(),
        ))
    }

    fn command(&mut self) -> Step<Command> {
        let mut command = Command {
            words: Vec::new(),
            text: String::new(),
            is_redirected: false,
            targets: Vec::new(),
        };
        let mut typed = Vec::new();
        loop {
            self.skip_blanks();
            let start = self.rest;
            if self.is_at_end() {
                command.text = typed.join(" ");
                return Ok(command);
            } else if let Some(stream) = self.redirection() {
                if let Some(target) = self.redirection_target()? {
                    command.is_redirected |= matches!(stream, "" | "1" | "*");
                    command.targets.push(target);
                }
                continue;
            } else if self.eat("--% ") {
                let verbatim = self.take_while(|letter| !matches!(letter, '\n' | '|'));
                command.words.extend(
                    verbatim.split_whitespace().map(|word| vec![Part::Text(word.to_owned())]),
                );
            } else {
                command.words.push(self.argument()?);
            }
            typed.push(self.since(start));
            if self.since(start).ends_with(',') {
                self.skip_lines();
            }
        }
    }
}
