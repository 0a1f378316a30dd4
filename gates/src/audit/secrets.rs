//! Finds secrets in text. By hand, since compiling patterns would cost more than the whole run.

use std::borrow::Cow;
use std::env;
use std::ops::Range;

pub const MASK: &str = "[masked]";

/// How well-known tokens start, and how many characters follow at least.
#[rustfmt::skip]
const SHAPES: &[(&str, usize)] = &[
    ("ghp_", 20), ("gho_", 20), ("ghu_", 20), ("ghs_", 20), ("ghr_", 20), ("github_pat_", 20),
    ("glpat-", 16),                                         // GitLab
    ("sk-", 20),                                            // Anthropic, OpenAI
    ("sk_live_", 10), ("sk_test_", 10), ("rk_live_", 10), ("whsec_", 20), // Stripe
    ("AKIA", 16), ("ASIA", 16),                             // AWS
    ("AIza", 30), ("ya29.", 20), ("GOCSPX-", 20),           // Google
    ("xoxa-", 10), ("xoxb-", 10), ("xoxp-", 10), ("xoxr-", 10), ("xoxs-", 10), ("xapp-", 10),
    ("npm_", 36), ("pypi-", 40), ("hf_", 30), ("dop_v1_", 20), ("dckr_pat_", 20),
    ("SG.", 40),                                            // SendGrid
    ("hvs.", 20),                                           // Vault
    ("AGE-SECRET-KEY-", 20),
    ("eyJ", 30),                                            // a JSON Web Token
    ("Bearer ", 16), ("bearer ", 16),
];
/// Names are compared in lower case, without `_` and `-`.
const SECRET_WORDS: &[&str] = &["secret", "password", "passwd", "passphrase", "credential"];
const SECRET_ENDINGS: &[&str] =
    &["token", "apikey", "accesskey", "privatekey", "accountkey", "authorization", "cookie"];
/// These are too common by themselves, and are compared as they are written.
const VARIABLE_ENDINGS: &[&str] = &["_KEY", "_PASS", "_PWD", "_PAT", "_AUTH", "_auth", "_pass"];
/// Headers whose value has spaces in it.
const HEADERS: &[&str] = &["authorization", "proxy-authorization", "cookie", "set-cookie"];
const MAX_NAME: usize = 100;
/// A shorter value in the environment is more likely a switch, such as `true`.
const MIN_VALUE: usize = 8;

#[derive(Default)]
pub struct Secrets {
    /// Known values, to mask wherever they turn up.
    values: Vec<String>,
}

impl Secrets {
    pub fn of_environment() -> Self {
        let named = env::vars_os().filter(|(name, _)| name.to_str().is_some_and(is_secret_name));
        let values = named.filter_map(|(_, value)| value.into_string().ok());
        Self { values: values.filter(|it| it.len() >= MIN_VALUE && !it.starts_with('/')).collect() }
    }

    pub fn mask<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let mut found = Vec::new();
        for (start, length) in SHAPES.iter().filter(|(_, length)| text.len() > *length) {
            search(text, start, &mut found, |at| token(text, at, start.len(), *length));
        }
        for value in &self.values {
            search(text, value, &mut found, |at| Some(at..at + value.len()));
        }
        search(text, "-----BEGIN ", &mut found, |at| private_key(text, at));
        search(text, "://", &mut found, |at| url_password(text, at + 3));
        search(text, "--", &mut found, |at| flag_value(text, at));
        for sign in ["=", ":"] {
            search(text, sign, &mut found, |at| assigned_value(text, at));
        }
        if found.is_empty() {
            return text.into();
        }
        found.sort_by_key(|secret| secret.start);
        let (mut masked, mut done) = (String::new(), 0);
        for secret in found {
            if secret.start > done || masked.is_empty() {
                masked.extend([&text[done..secret.start], MASK]);
            }
            done = done.max(secret.end);
        }
        (masked + &text[done..]).into()
    }
}

/// Asks `secret_at` about each `sign` in `text` that is not inside the secret before it.
fn search(
    text: &str,
    sign: &str,
    found: &mut Vec<Range<usize>>,
    secret_at: impl Fn(usize) -> Option<Range<usize>>,
) {
    // Several times faster than the search for positions, and nearly always false.
    if !text.contains(sign) {
        return;
    }
    let mut done = 0;
    for (at, _) in text.match_indices(sign) {
        if at >= done
            && let Some(secret) = secret_at(at).filter(|secret| !secret.is_empty())
        {
            done = secret.end;
            found.push(secret);
        }
    }
}

pub fn is_secret_name(name: &str) -> bool {
    if name.len() > MAX_NAME {
        return false;
    }
    let plain = name.replace(['_', '-'], "").to_ascii_lowercase();
    SECRET_WORDS.iter().any(|word| plain.contains(word))
        || SECRET_ENDINGS.iter().any(|ending| plain.ends_with(ending))
        || VARIABLE_ENDINGS.iter().any(|ending| name.ends_with(ending))
}

fn is_in_name(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '_' | '-')
}

/// Where the first character from `start` on that is not `wanted` stands.
fn end_of(text: &str, start: usize, wanted: impl Fn(char) -> bool) -> usize {
    text.len() - text[start..].trim_start_matches(wanted).len()
}

fn token(text: &str, at: usize, start_length: usize, least: usize) -> Option<Range<usize>> {
    // A short start is found inside ordinary words: "task-", "keyJson". An escape is no word.
    let ends_a_word = matches!(
        text.as_bytes()[..at],
        [.., before, last] | [before @ last] if last.is_ascii_alphabetic() && before != b'\\'
    );
    if start_length <= 3 && ends_a_word {
        return None;
    }
    let body = at + start_length;
    let is_bearer = text[..body].ends_with(' ');
    let end = end_of(text, body, |c| is_in_name(c) || c == '.' || is_bearer && "+/=~".contains(c));
    (end - body >= least).then_some(at..end)
}

fn private_key(text: &str, at: usize) -> Option<Range<usize>> {
    let head = &text[at..text.floor_char_boundary(at + 50)];
    let body = at + head.find("PRIVATE KEY")?;
    let body = end_of(text, body, |c| c.is_ascii_uppercase() || c == ' ');
    let body = end_of(text, body, |c| c == '-');
    Some(body..text[body..].find("-----END").map_or(text.len(), |length| body + length))
}

/// The password in `user:password@host`.
fn url_password(text: &str, start: usize) -> Option<Range<usize>> {
    let authority =
        &text[start..end_of(text, start, |c| !c.is_whitespace() && !"/\"'".contains(c))];
    let (login, _) = authority.rsplit_once('@')?;
    Some(start + login.find(':')? + 1..start + login.len())
}

/// The value in `--token value`.
fn flag_value(text: &str, at: usize) -> Option<Range<usize>> {
    if text[..at].ends_with(is_in_name) {
        return None;
    }
    let end = end_of(text, at, is_in_name);
    let has_value = text[end..].starts_with(' ') && !text[end..].starts_with(" -");
    (has_value && is_secret_name(&text[at..end])).then(|| value(text, end, ""))?
}

/// The value in `NAME=value`, `name: value` or `"name": "value"`.
fn assigned_value(text: &str, sign: usize) -> Option<Range<usize>> {
    let before = text[..sign].trim_end_matches([' ', '\t', '"', '\'', '\\', ']']);
    let name = &before[before.trim_end_matches(is_in_name).len()..];
    let start = match &text.as_bytes()[sign..] {
        [b':', b'=', ..] | [b'=', b'>', ..] => sign + 2,
        // A comparison, or a path in source code.
        [_, b'=' | b':', ..] => return None,
        _ => sign + 1,
    };
    is_secret_name(name).then(|| value(text, start, name))?
}

fn value(text: &str, start: usize, name: &str) -> Option<Range<usize>> {
    let start = end_of(text, start, |c| matches!(c, ' ' | '\t'));
    let until = |start, ends: &str| start..end_of(text, start, |c| !ends.contains(c));
    let quoted = |start: usize, quote| {
        closing_quote(&text[start..], quote)
            .map_or(start..text.len(), |length| start..start + length)
    };
    match text.as_bytes()[start..] {
        // Only the name of another variable.
        [b'$', b'{' | b'(' | b'A'..=b'Z', ..] | [b'"', b'$', b'{' | b'(' | b'A'..=b'Z', ..] => None,
        [quote @ (b'"' | b'\''), ..] => Some(quoted(start + 1, quote)),
        [b'\\', b'"', ..] => Some(until(start + 2, "\"\n")),
        _ if HEADERS.iter().any(|it| name.eq_ignore_ascii_case(it)) => {
            Some(until(start, "\"'\r\n"))
        }
        _ => Some(until(start, " \t\r\n\"'")),
    }
}

/// Where the first `quote` that no backslash escapes stands.
pub fn closing_quote(text: &str, quote: u8) -> Option<usize> {
    let mut bytes = text.bytes().enumerate();
    loop {
        match bytes.next()? {
            (_, b'\\') => _ = bytes.next(),
            (at, byte) if byte == quote => return Some(at),
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn mask(text: &str) -> String {
        Secrets { values: vec!["known value".into()] }.mask(text).replace(MASK, "#")
    }

    #[test]
    fn each_shape_is_masked_wherever_it_stands() {
        for (start, length) in SHAPES {
            let token = format!("{start}{}", &"Ab3".repeat(20)[..*length]);
            for around in ["@", "run @ now", "'@'", "a\\n@", "é@é", "x=@&y", "(@)"] {
                assert_eq!(mask(&around.replace('@', &token)), around.replace('@', "#"), "{token}");
            }
        }
    }

    #[test]
    fn a_value_with_a_secret_name_is_masked() {
        for (text, masked) in [
            ("API_TOKEN=abc make", "API_TOKEN=# make"),
            (
                "export DB_PASSWORD='a b' STRIPE_KEY=\"c\\\"d\" X=1",
                "export DB_PASSWORD='#' STRIPE_KEY=\"#\" X=1",
            ),
            (
                "aws_secret_access_key = a/b+c\r\nregion = eu",
                "aws_secret_access_key = #\r\nregion = eu",
            ),
            ("password: hunter2\nuser: dev", "password: #\nuser: dev"),
            (r#"{"clientSecret": "a b", "id": "c"}"#, r##"{"clientSecret": "#", "id": "c"}"##),
            (r#"{\"api-key\":\"a b\"}"#, r##"{\"api-key\":\"#"}"##),
            ("env['TOKEN'] = 'a'; token := b", "env['TOKEN'] = '#'; token := #"),
            ("login --password a --token=b --user c", "login --password # --token=# --user c"),
            ("curl -H 'Authorization: Basic YTpi' x", "curl -H 'Authorization: #' x"),
            ("psql postgres://dev:p@ss@db:5432/shop", "psql postgres://dev:#@db:5432/shop"),
            (
                "-----BEGIN RSA PRIVATE KEY-----\nabc\n-----END",
                "-----BEGIN RSA PRIVATE KEY-----#-----END",
            ),
            ("it printed known value twice", "it printed # twice"),
        ] {
            assert_eq!(mask(text), masked);
        }
    }

    #[test]
    fn ordinary_text_is_kept() {
        for text in [
            "task-with-a-rather-long-name-of-its-own",
            "max_tokens=100 PWD=/srv key: value",
            "GH_TOKEN=$TOKEN A_SECRET=\"${B}\" TOKEN=",
            "if token == other { Token::new() }",
            "docker login --password-stdin -u dev",
            "ssh://git@example.com:22/a https://example.com:8080/@dev",
            "-----BEGIN CERTIFICATE-----\nabc",
            "commit 3f30848a1b2c3d4e5f60718293a4b5c6d7e8f901",
        ] {
            assert_eq!(mask(text), text);
        }
    }

    #[test]
    fn no_mix_of_signs_makes_it_panic() {
        let pieces = "token|=|:|'|\"|\\|--|://|@| |é|sk-|$|-----BEGIN |PRIVATE KEY|Bearer |>|\n";
        let pieces: Vec<_> = pieces.split('|').collect();
        let mut random = fastrand::Rng::with_seed(6);
        for _ in 0..5000 {
            let text: String = (0..12).filter_map(|_| random.choice(&pieces).copied()).collect();
            assert!(mask(&text).len() <= text.len(), "{text}");
        }
    }
}
