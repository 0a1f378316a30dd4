//! Backslashes. The parser's own unquoting loses some text, such as all of `"costs \$"`.

/// Which characters a backslash escapes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Quoting {
    None,
    Double,
    /// Heredocs and backticks.
    Document,
}

pub fn unescape(text: &str, quoting: Quoting, into: &mut String) {
    let mut rest = text;
    while let Some((before, after)) = rest.split_once('\\') {
        into.push_str(before);
        let mut letters = after.chars();
        match (letters.next(), quoting) {
            (Some('\n'), _) => {}
            (Some(letter @ ('$' | '`' | '\\')), _)
            | (Some(letter @ '"'), Quoting::Double)
            | (Some(letter), Quoting::None) => into.push(letter),
            (letter, _) => into.extend(['\\'].into_iter().chain(letter)),
        }
        rest = letters.as_str();
    }
    into.push_str(rest);
}
