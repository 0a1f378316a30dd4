//! Single edits of JSON text, in the text's own style. Removing what was appended gives back the
//! very same bytes.

use std::ops::Range;

use jsonc_parser::common::Ranged;
use jsonc_parser::tokens::{Token, TokenAndRange};
use serde::Serialize;
use serde_json::Value;
use serde_json::ser::{PrettyFormatter, Serializer};

use super::Tree;

pub fn span(node: &impl Ranged) -> Range<usize> {
    node.start()..node.end()
}

pub fn is_comment(token: &TokenAndRange) -> bool {
    matches!(token.token, Token::CommentLine(_) | Token::CommentBlock(_))
}

impl Tree<'_> {
    /// The text with `value` last in an object (under `key`) or an array.
    pub(super) fn append(
        &self,
        container: Range<usize>,
        key: Option<&str>,
        value: &Value,
    ) -> String {
        let inside = self.inside(&container);
        let end = inside.last().map_or(container.start + 1, |last| last.range.end);
        let last_value =
            inside.iter().rfind(|token| !is_comment(token)).map(|token| token.range.end);
        let spans_lines = self.text[container.clone()].contains('\n');
        let outer = self.indent_at(container.start);
        let indent = (spans_lines || inside.is_empty() && !self.is_minified()).then(|| {
            let first = inside.first().map(|first| first.range.start);
            match first.filter(|&first| self.text[container.start..first].contains('\n')) {
                Some(first) => self.indent_at(first).to_owned(),
                None => format!("{outer}{}", self.indent_unit()),
            }
        });
        let mut added = indent.as_ref().map_or_else(String::new, |indent| self.new_line(indent));
        if let Some(key) = key {
            added += &format!("{}:{}", Value::from(key), if indent.is_some() { " " } else { "" });
        }
        added += &self.render(value, indent.as_deref());
        if indent.is_some() && !spans_lines {
            added += &self.new_line(outer);
        }
        let mut text = self.text.to_owned();
        text.insert_str(end, &added);
        if let Some(after) = last_value {
            text.insert(after, ',');
        }
        text
    }

    pub(super) fn replace(&self, old: Range<usize>, value: &Value) -> String {
        let indent = self.text[old.clone()].contains('\n').then(|| self.indent_at(old.start));
        let mut text = self.text.to_owned();
        text.replace_range(old, &self.render(value, indent));
        text
    }

    /// The text without one member of an object or array, one comma, and one gap.
    pub(super) fn remove(&self, member: Range<usize>) -> String {
        let before = &self.tokens[..self.token_from(member.start)];
        let after = &self.tokens[self.token_from(member.end)..];
        let is_line_end =
            self.text[member.end..].trim_start_matches([' ', '\t', '\r']).starts_with('\n');
        let next = after.iter().find(|token| !is_comment(token));
        let previous = before.iter().rfind(|token| !is_comment(token));
        let comma =
            [next, previous].into_iter().flatten().find(|token| token.token == Token::Comma);
        let mut cuts = match (before.last(), after) {
            (_, [first, second, ..]) if first.token == Token::Comma => {
                vec![member, first.range.end..second.range.start]
            }
            (Some(last), [first, ..])
                if (&last.token, &first.token) == (&Token::OpenBrace, &Token::CloseBrace) =>
            {
                vec![last.range.end..member.start, member.start..first.range.start]
            }
            // What follows on the line must not slide into a comment.
            (Some(last), _) if is_line_end || !matches!(last.token, Token::CommentLine(_)) => {
                vec![last.range.end..member.start, member]
            }
            _ => vec![member],
        };
        cuts.extend(comma.map(span));
        cuts.sort_by_key(|cut| (cut.start, cut.end));
        let mut text = self.text.to_owned();
        cuts.into_iter().rev().for_each(|cut| text.replace_range(cut, ""));
        text
    }

    /// The index of the first token at or after `offset`.
    fn token_from(&self, offset: usize) -> usize {
        self.tokens.partition_point(|token| token.range.start < offset)
    }

    /// The tokens between the brackets of a container.
    pub(super) fn inside(&self, container: &Range<usize>) -> &[TokenAndRange<'_>] {
        &self.tokens[self.token_from(container.start + 1)..self.token_from(container.end - 1)]
    }

    /// On one line, or on several for a value that starts on a line with `indent`.
    fn render(&self, value: &Value, indent: Option<&str>) -> String {
        let Some(indent) = indent else { return value.to_string() };
        let mut bytes = Vec::new();
        let formatter = PrettyFormatter::with_indent(self.indent_unit().as_bytes());
        // Writing a `Value` to memory cannot fail.
        let _ = value.serialize(&mut Serializer::with_formatter(&mut bytes, formatter));
        String::from_utf8_lossy(&bytes).replace('\n', &self.new_line(indent))
    }

    fn new_line(&self, indent: &str) -> String {
        format!("{}\n{indent}", if self.text.contains("\r\n") { "\r" } else { "" })
    }

    fn indent_at(&self, offset: usize) -> &str {
        let line = &self.text[self.text[..offset].rfind('\n').map_or(0, |end| end + 1)..];
        &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
    }

    fn indent_unit(&self) -> &str {
        let first = self.root.as_ref().and_then(|root| root.properties.first());
        let indent = first.map(|first| self.indent_at(first.start()));
        indent.filter(|indent| !indent.is_empty()).unwrap_or("  ")
    }

    fn is_minified(&self) -> bool {
        let root = self.root.as_ref().filter(|root| !root.properties.is_empty());
        root.is_some_and(|root| !self.text[span(root)].contains('\n'))
    }
}
