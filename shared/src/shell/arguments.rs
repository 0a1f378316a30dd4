//! Splits arguments into flags and operands, as `getopt` would.

use super::Word;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Argument<'a> {
    /// `--name`, `--name=value`, `--name value`, `-n`, `-n value` or `-nvalue`.
    Flag {
        name: &'a str,
        value: Option<&'a str>,
    },
    Operand(&'a Word),
    /// `--`. What follows is split as before, since many programs hand it on to another.
    Separator,
}

pub struct Arguments<'a, F> {
    words: std::slice::Iter<'a, Word>,
    takes_value: F,
    values_are_optional: bool,
    switches: &'a str,
}

impl<'a, F: Fn(&str) -> bool> Arguments<'a, F> {
    pub fn new(words: &'a [Word], takes_value: F) -> Self {
        Self { words: words.iter(), takes_value, values_are_optional: false, switches: "" }
    }

    /// Never takes a flag for the value of the flag before it, as in `pytest --cov -k name`.
    pub fn with_optional_values(self) -> Self {
        Self { values_are_optional: true, ..self }
    }

    /// Names flags, with spaces between, that only look like a short flag and its value: `-ws`.
    pub fn with_switches(self, switches: &'a str) -> Self {
        Self { switches, ..self }
    }

    /// The words not yet read.
    pub fn rest(&self) -> &'a [Word] {
        self.words.as_slice()
    }

    fn flag(&mut self, text: &'a str) -> (&'a str, Option<&'a str>) {
        if self.switches.split(' ').any(|switch| switch == text) {
            return (text, None);
        }
        if (self.takes_value)(text) {
            let is_left_out = self.values_are_optional
                && self.rest().first().is_some_and(|next| next.text.starts_with('-'));
            let value = if is_left_out { None } else { self.words.next() };
            return (text, value.map(|word| word.text.as_str()));
        }
        let assigned = text.split_once('=');
        let attached = text.split_at_checked(2).filter(|(short, _)| (self.takes_value)(short));
        match (assigned, attached) {
            (Some((name, value)), _) if (self.takes_value)(name) => (name, Some(value)),
            (_, Some((name, value))) | (Some((name, value)), None) => (name, Some(value)),
            (None, None) => (text, None),
        }
    }
}

impl<'a, F: Fn(&str) -> bool> Iterator for Arguments<'a, F> {
    type Item = Argument<'a>;

    fn next(&mut self) -> Option<Self::Item> {
        let word = self.words.next()?;
        Some(match word.text.as_str() {
            "--" => Argument::Separator,
            text if text.len() > 1 && text.starts_with('-') => {
                let (name, value) = self.flag(text);
                Argument::Flag { name, value }
            }
            _ => Argument::Operand(word),
        })
    }
}
