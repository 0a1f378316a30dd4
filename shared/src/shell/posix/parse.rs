//! Text to syntax tree, with the ways round the faults of `shuck-parser`.

use std::panic::catch_unwind;

use shuck_ast::StmtSeq;
use shuck_parser::parser::Parser;
use shuck_parser::{Error, ShellDialect, ShellProfile};

use crate::shell::{MAX_NESTING, Unreadable};

/// The parser gives up on a chain of 1,000 `&&`, `||` or `|`.
const LONGEST_CHAIN: usize = 400;
/// The parser's time grows with the square of the number of open braces, quoted or not.
const MOST_OPEN_BRACES: usize = 1000;

pub fn parse(text: &str) -> Result<StmtSeq, Unreadable> {
    if has_too_many_open_braces(text) {
        return Err(Unreadable::too_deep());
    }
    // Hosts run commands in the user's own shell, and the payload does not say which that is.
    parse_as(text, ShellDialect::Bash).or_else(|fault| {
        let shortened = with_short_chains(text);
        let retried = shortened.and_then(|text| parse_as(&text, ShellDialect::Bash).ok());
        retried.or_else(|| parse_as(text, ShellDialect::Zsh).ok()).ok_or(fault)
    })
}

fn parse_as(text: &str, dialect: ShellDialect) -> Result<StmtSeq, Unreadable> {
    let fuel = 10_000 + 8 * text.len();
    let profile = ShellProfile::native(dialect);
    let parsed =
        catch_unwind(|| Parser::with_limits_and_profile(text, MAX_NESTING, fuel, profile).parse())
            .map_err(|_| Unreadable("the shell parser failed on it".into()))?;
    if parsed.is_ok() {
        return Ok(parsed.file.body);
    }
    let Error::Parse { message, .. } = parsed.strict_error();
    if message.contains("too deep") {
        return Err(Unreadable::too_deep());
    }
    Err(Unreadable(format!("it is not valid shell ({})", message.escape_debug())))
}

fn has_too_many_open_braces(text: &str) -> bool {
    let mut open = 0_usize;
    memchr::memchr2_iter(b'{', b'}', text.as_bytes()).any(|at| {
        open = if text.as_bytes()[at] == b'{' { open + 1 } else { open.saturating_sub(1) };
        open > MOST_OPEN_BRACES
    })
}

/// `text` with a `;` in place of a link now and then, if it has that many. Every position stays as
/// it is, so the words are still read from the original, those with a quoted `&&` too.
fn with_short_chains(text: &str) -> Option<String> {
    let mut bytes = text.as_bytes().to_vec();
    let (mut links, mut at) = (0, 0);
    while at < bytes.len() {
        let length = match bytes[at..] {
            [b'&', b'&', ..] | [b'|', b'|' | b'&', ..] => 2,
            [b'|', ..] => 1,
            _ => 0,
        };
        if length > 0 {
            links += 1;
            if links % LONGEST_CHAIN == 0 {
                bytes[at..at + length].copy_from_slice(&b"; "[..length]);
            }
        }
        at += length.max(1);
    }
    String::from_utf8(bytes).ok().filter(|_| links >= LONGEST_CHAIN)
}
