//! Text to syntax tree, with the ways round the faults of `shuck-parser`.

use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use shuck_ast::StmtSeq;
use shuck_parser::parser::Parser;
use shuck_parser::{Error, ShellDialect, ShellProfile};

use crate::crash;
use crate::shell::{MAX_NESTING, Unreadable};

/// The parser gives up on a chain of 1,000 `&&`, `||` or `|`.
const LONGEST_CHAIN: usize = 400;
/// The parser rescans the text behind each open brace, quoted or not. This much of that is let be.
const BRACE_WORK: usize = 1 << 20;
const BRACE_WORK_PER_BYTE: usize = 32;
/// The parser takes quadratic time on other rare shapes too, such as thousands of `$(a)` in one
/// command. A text longer than this is therefore parsed against the clock.
const SHORT: usize = 16 << 10;
/// So is one with more substitutions: each level of `${a:-<(` doubles the time.
const FEW_SUBSTITUTIONS: usize = 8;
const PATIENCE: Duration = Duration::from_secs(if cfg!(debug_assertions) { 30 } else { 1 });
/// The parser recurses without limit on `time time ...` and the like. Its own thread has the stack
/// for this many in a row, and any thread has it for a few.
const MOST_PREFIXES: usize = 1000;
const FEW_PREFIXES: usize = 8;
const STACK: usize = 64 << 20;

pub fn parse(text: &str) -> Result<StmtSeq, Unreadable> {
    let prefixes = if may_have_many_prefixes(text) { longest_run_of_prefixes(text) } else { 0 };
    if prefixes > MOST_PREFIXES || has_too_many_open_braces(text) {
        return Err(Unreadable::too_deep());
    }
    let is_easy =
        text.len() <= SHORT && prefixes <= FEW_PREFIXES && substitutions(text) <= FEW_SUBSTITUTIONS;
    if is_easy { parse_any_dialect(text) } else { parse_within(text, PATIENCE) }
}

/// A parse that is given up goes on in its thread until the process ends, which is soon.
fn parse_within(text: &str, patience: Duration) -> Result<StmtSeq, Unreadable> {
    let (sender, receiver) = mpsc::channel();
    let text = text.to_owned();
    let parser = thread::Builder::new()
        .stack_size(STACK)
        .spawn(move || drop(sender.send(parse_any_dialect(&text))));
    parser.map_err(|error| Unreadable(format!("its parser could not start ({error})")))?;
    receiver.recv_timeout(patience).map_err(|_| Unreadable("it takes too long to parse".into()))?
}

/// Hosts run commands in the user's own shell, and the payload does not say which that is.
fn parse_any_dialect(text: &str) -> Result<StmtSeq, Unreadable> {
    parse_as(text, ShellDialect::Bash).or_else(|fault| {
        if fault == Unreadable::too_deep() {
            return Err(fault);
        }
        let shortened = with_short_chains(text);
        let retried = shortened.and_then(|text| parse_as(&text, ShellDialect::Bash).ok());
        retried.or_else(|| parse_as(text, ShellDialect::Zsh).ok()).ok_or(fault)
    })
}

fn parse_as(text: &str, dialect: ShellDialect) -> Result<StmtSeq, Unreadable> {
    let fuel = 10_000 + 8 * text.len();
    let profile = ShellProfile::native(dialect);
    let parse = || Parser::with_limits_and_profile(text, MAX_NESTING, fuel, profile).parse();
    let parsed = crash::guard("shuck-parser", parse)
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

fn substitutions(text: &str) -> usize {
    let openers = memchr::memchr3_iter(b'(', b'{', b'[', text.as_bytes());
    openers.filter(|&at| text[..at].ends_with(['$', '<', '>', '='])).count()
}

/// An upper bound, which spares most commands the split into words.
fn may_have_many_prefixes(text: &str) -> bool {
    let count = |sign| memchr::memmem::find_iter(text.as_bytes(), sign).count();
    count(")") + count("time") + count("coproc") > FEW_PREFIXES
}

/// Counts `time`, `coproc` and `name()`, with room between two for a name or `-p !`.
fn longest_run_of_prefixes(text: &str) -> usize {
    let (mut longest, mut run, mut gap) = (0, 0, 0);
    for word in text.split([' ', '\t', '\n', '(']).filter(|word| !word.is_empty()) {
        if matches!(word, "time" | "coproc") || word.starts_with(')') && !word.contains(';') {
            (run, gap) = (if gap > 2 { 1 } else { run + 1 }, 0);
            longest = longest.max(run);
        } else {
            gap += 1;
        }
    }
    longest
}

fn has_too_many_open_braces(text: &str) -> bool {
    let (mut open, mut work, mut from) = (0_usize, 0_usize, 0);
    for at in memchr::memchr2_iter(b'{', b'}', text.as_bytes()).chain([text.len()]) {
        work = work.saturating_add(open.saturating_mul(at - from));
        open = if text[at..].starts_with('{') { open + 1 } else { open.saturating_sub(1) };
        from = at;
    }
    work > BRACE_WORK + BRACE_WORK_PER_BYTE * text.len()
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_short_text_whose_parse_takes_exponential_time_meets_the_clock() {
        for opener in ["${a:-<(", "${a/<(", "${a[if "] {
            assert!(substitutions(&opener.repeat(10)) > FEW_SUBSTITUTIONS, "{opener}");
        }
    }

    #[test]
    fn a_parse_that_outlasts_our_patience_is_given_up() {
        let slow = format!("a {}", "$(b) ".repeat(4000));
        let Err(Unreadable(cause)) = parse_within(&slow, Duration::ZERO) else { panic!() };
        assert_eq!(cause, "it takes too long to parse");
    }
}
