//! Turns a TOML error into file, line, cause and the likely fix.

use toml::de::{DeTable, Error};

use super::{Layer, Version};
use crate::{Fault, text};

pub fn fault(layer: &Layer, error: &Error) -> Fault {
    // What this build does not know may be right for the release that the file asks for.
    if let Some(too_old) = wanted_version(&layer.text).and_then(Version::unmet) {
        return Fault::in_file(&layer.path, too_old);
    }
    let start = error.span().map_or(0, |span| span.start);
    let cause = look_alike(&layer.text, start).or_else(|| with_suggestion(error.message()));
    at(layer, start, cause.as_deref().unwrap_or(error.message()))
}

/// Text pasted from a web page or a word processor has signs that only look like TOML's.
fn look_alike(text: &str, offset: usize) -> Option<String> {
    let is_odd = |c: &char| c.is_whitespace() && !c.is_ascii() || "“”‘’\u{200b}".contains(*c);
    let word = text.get(offset..)?.chars().take_while(|c| !" \t\n=\"'".contains(*c));
    let odd = word.take(100).find(is_odd)?;
    Some(format!("U+{:04X} is not a plain space or quote; type it again", u32::from(odd)))
}

pub fn at(layer: &Layer, offset: usize, cause: &str) -> Fault {
    let line = 1 + layer.text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
    let cause = text::excerpt(cause, 500);
    Fault::new(format_args!("{}, line {line}: {cause}", layer.path.display()))
}

fn wanted_version(toml: &str) -> Option<Version> {
    let (table, _) = DeTable::parse_recoverable(toml);
    Version::parse(table.get_ref().get("min_version")?.get_ref().as_str()?)
}

/// Rewords serde's "unknown field `x`, expected one of `a`, `b`".
fn with_suggestion(message: &str) -> Option<String> {
    let kind = match message.strip_prefix("unknown ")?.split(' ').next()? {
        "field" => "key",
        _ => "value",
    };
    let mut quoted = message.split('`').skip(1).step_by(2);
    let typed = quoted.next()?;
    let known: Vec<_> = quoted.collect();
    Some(match text::closest(typed, known.iter().copied()) {
        Some(meant) => format!("unknown {kind} `{typed}`; did you mean `{meant}`?"),
        None => format!("unknown {kind} `{typed}`; use one of {}", known.join(", ")),
    })
}
