//! Expands words as far as the command line itself tells, and walks the commands inside them.

use std::ops::Range;

use shuck_ast::raw_shell::RawShellScanner;
use shuck_ast::{
    self as ast, BourneParameterExpansion, HeredocBodyPart, ParameterOp, StmtSeq, WordPart,
    WordPartNode,
};

use super::quoting::{Quoting, unescape};
use super::{Source, output_of};
use crate::shell::reader::{Reader, Setting, Step};
use crate::shell::{Dialect, Word};

/// The words that typed words turn into.
#[derive(Default)]
struct Fields {
    done: Vec<Word>,
    open: Option<Word>,
}

impl Fields {
    fn current(&mut self) -> &mut Word {
        self.open.get_or_insert_default()
    }

    fn close(&mut self) {
        self.done.extend(self.open.take());
    }

    fn add_plain(&mut self, typed: Option<&str>, quoting: Quoting) {
        if let Some(typed) = typed.filter(|typed| !typed.is_empty()) {
            unescape(typed, quoting, &mut self.current().text);
        }
    }

    /// Adds the value of an expansion. Outside quotes a known value is split at white space.
    fn add(&mut self, value: &Word, quoting: Quoting) {
        if quoting != Quoting::None || value.dynamic && value.text.contains(['(', '`', '{']) {
            return self.current().append(value);
        }
        for (index, piece) in value.text.split([' ', '\t', '\n']).enumerate() {
            if index > 0 {
                self.close();
            }
            if !piece.is_empty() {
                let dynamic = value.dynamic;
                self.current().append(&Word { text: piece.to_owned(), dynamic });
            }
        }
    }
}

impl Source {
    pub(super) fn expand_all<'a>(
        &self,
        reader: &mut Reader,
        words: impl IntoIterator<Item = &'a ast::Word>,
        setting: &Setting,
    ) -> Step<Vec<Word>> {
        let mut fields = Fields::default();
        for word in words {
            let typed = self.text(word.span);
            reader.spend(size_of::<Word>() + typed.len())?;
            if let ("\"$@\"" | "$@" | "$*" | "\"${@}\"", Some(all)) =
                (typed, reader.state.parameters.clone())
            {
                reader.spend(all.iter().map(|word| size_of::<Word>() + word.text.len()).sum())?;
                fields.done.extend_from_slice(&all);
                continue;
            }
            self.parts(reader, &word.parts, range(word.span), Quoting::None, &mut fields, setting)?;
            if let Some(field) = &mut fields.open
                && typed.starts_with('~')
            {
                let rest = field
                    .text
                    .strip_prefix('~')
                    .filter(|rest| rest.is_empty() || rest.starts_with('/'));
                match reader.home(setting).zip(rest) {
                    Some((home, rest)) => field.text = home.text + rest,
                    None => field.dynamic = true,
                }
            }
            fields.close();
        }
        Ok(fields.done)
    }

    /// Expands a word that stays one word, such as the value of an assignment.
    pub(super) fn expand_whole(
        &self,
        reader: &mut Reader,
        word: &ast::Word,
        setting: &Setting,
    ) -> Step<Word> {
        Ok(Word::joined(&self.expand_all(reader, [word], setting)?))
    }

    fn parts(
        &self,
        reader: &mut Reader,
        parts: &[WordPartNode],
        whole: Range<usize>,
        quoting: Quoting,
        fields: &mut Fields,
        setting: &Setting,
    ) -> Step {
        // The plain text is what lies between the other parts, since the parser drops some of it.
        let mut from = whole.start;
        for part in parts.iter().filter(|part| {
            !matches!(part.kind, WordPart::Literal(_) | WordPart::ZshQualifiedGlob(_))
        }) {
            let (typed, at) = (self.text(part.span), range(part.span));
            fields.add_plain(self.0.get(from..at.start), quoting);
            from = at.end;
            let value = match &part.kind {
                WordPart::SingleQuoted { value, .. } => {
                    fields.current().text.push_str(value.slice(&self.0));
                    continue;
                }
                WordPart::DoubleQuoted { parts, dollar } => {
                    let inside = at.start + 1 + usize::from(*dollar)..at.end.saturating_sub(1);
                    fields.current();
                    self.parts(reader, parts, inside, Quoting::Double, fields, setting)?;
                    continue;
                }
                WordPart::Variable(name) => variable(reader, name, setting),
                WordPart::Parameter(parameter) => self.parameter(reader, parameter, setting)?,
                WordPart::CommandSubstitution { body, .. } => {
                    self.substitute(reader, body, typed, setting)?
                }
                WordPart::ProcessSubstitution { body, .. } => {
                    self.substitute(reader, body, typed, setting)?;
                    None
                }
                _ => self.opaque(reader, typed, setting)?,
            };
            let value = value.unwrap_or_else(|| Word::unknown(typed));
            reader.spend(
                value.text.len() * if quoting == Quoting::None { size_of::<Word>() } else { 1 },
            )?;
            fields.add(&value, quoting);
        }
        fields.add_plain(self.0.get(from..whole.end), quoting);
        Ok(())
    }

    pub(super) fn heredoc(
        &self,
        reader: &mut Reader,
        heredoc: &ast::Heredoc,
        setting: &Setting,
    ) -> Step<Word> {
        reader.spend(self.text(heredoc.body.span).len())?;
        if !heredoc.delimiter.expands_body {
            return Ok(Word::literal(heredoc.body.render(&self.0)));
        }
        let mut document = Word::default();
        for part in &heredoc.body.parts {
            let typed = self.text(part.span);
            let value = match &part.kind {
                HeredocBodyPart::Literal(_) => {
                    unescape(typed, Quoting::Document, &mut document.text);
                    continue;
                }
                HeredocBodyPart::Variable(name) => variable(reader, name, setting),
                HeredocBodyPart::Parameter(parameter) => {
                    self.parameter(reader, parameter, setting)?
                }
                HeredocBodyPart::CommandSubstitution { body, .. } => {
                    self.substitute(reader, body, typed, setting)?
                }
                HeredocBodyPart::ArithmeticExpansion { .. } => {
                    self.opaque(reader, typed, setting)?
                }
            };
            let value = value.unwrap_or_else(|| Word::unknown(typed));
            reader.spend(value.text.len())?;
            document.append(&value);
        }
        Ok(document)
    }

    /// Walks `$(...)`, `<(...)` or backticks, and returns what they print if that is known.
    fn substitute(
        &self,
        reader: &mut Reader,
        body: &StmtSeq,
        typed: &str,
        outer: &Setting,
    ) -> Step<Option<Word>> {
        let setting = Setting { input: None, ..outer.captured() };
        let mut output = output_of(reader, |reader| {
            if let Some(inner) = typed.strip_prefix('`').and_then(|rest| rest.strip_suffix('`')) {
                // The parser misses backticks inside backticks. Prose in backticks is often no
                // valid command, and the shell then goes on with the rest of the line.
                let mut script = String::new();
                unescape(inner, Quoting::Document, &mut script);
                let is_valid = super::parse::parse(&script).is_ok();
                if is_valid { reader.evaluate(&script, Dialect::Posix, &setting) } else { Ok(()) }
            } else if body.is_empty() {
                // The parser leaves the body empty, and says nothing, when it cannot read it.
                let inner = typed.get(2..).and_then(|rest| rest.strip_suffix(')'));
                reader.evaluate(inner.unwrap_or_default(), Dialect::Posix, &setting)
            } else {
                self.list(reader, body, &setting)
            }
        })?;
        if let Some(output) = &mut output {
            output.text.truncate(output.text.trim_end_matches('\n').len());
        }
        Ok(output)
    }

    fn parameter(
        &self,
        reader: &mut Reader,
        parameter: &ast::ParameterExpansion,
        setting: &Setting,
    ) -> Step<Option<Word>> {
        match parameter.bourne() {
            Some(BourneParameterExpansion::Access { reference })
                if reference.subscript.is_none() =>
            {
                Ok(variable(reader, &reference.name, setting))
            }
            Some(BourneParameterExpansion::Operation {
                reference,
                operator,
                operand_word_ast: Some(default),
                ..
            }) if matches!(**operator, ParameterOp::UseDefault) => {
                let default =
                    reader.nested(|reader| self.expand_whole(reader, default, setting))?;
                Ok(match variable(reader, &reference.name, setting) {
                    Some(value) if value.text.is_empty() => Some(default),
                    // The default is the best guess: `${PYTHON:-python3} -m pytest`.
                    None if !default.text.is_empty() => Some(Word::unknown(default.text)),
                    value => value,
                })
            }
            _ => self.opaque(reader, self.text(parameter.span), setting),
        }
    }

    /// An expansion whose value is not worked out.
    fn opaque(&self, reader: &mut Reader, typed: &str, setting: &Setting) -> Step<Option<Word>> {
        self.substitutions_in(reader, typed.get(1..).unwrap_or_default(), setting).map(|()| None)
    }

    /// Walks each `$(...)` in arithmetic or a pattern.
    pub(super) fn substitutions_in(
        &self,
        reader: &mut Reader,
        text: &str,
        setting: &Setting,
    ) -> Step {
        reader.spend(text.len())?;
        let scanner = RawShellScanner::new(text);
        let mut from = 0;
        while let Some((open, close)) = scanner.next_command_substitution(from) {
            reader.child(
                text.get(open + 2..close).unwrap_or_default(),
                Dialect::Posix,
                &setting.captured(),
            )?;
            from = close + 1;
        }
        Ok(())
    }
}

fn range(span: ast::Span) -> Range<usize> {
    span.start.offset()..span.end.offset()
}

fn variable(reader: &Reader, name: &str, setting: &Setting) -> Option<Word> {
    let parameters = reader.state.parameters.as_deref();
    match (name, name.parse::<usize>()) {
        ("HOME", _) => reader.home(setting),
        ("!", _) => Some(reader.jobs.latest()),
        ("@" | "*", _) => parameters.map(Word::joined),
        (_, Ok(position)) => {
            Some(parameters?.get(position.checked_sub(1)?).cloned().unwrap_or_default())
        }
        _ => reader.state.get(name).cloned(),
    }
}
