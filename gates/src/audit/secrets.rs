//! Finds secrets in text. By hand, since compiling patterns would cost more than the whole run.

use std::borrow::Cow;
use std::env;
use std::ops::Range;
use std::path::Path;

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
    ("gsk_", 40), ("xai-", 40), ("shpat_", 30), ("lin_api_", 30), // Groq, xAI, Shopify, Linear
    ("hooks.slack.com/services/", 20), ("discord.com/api/webhooks/", 20),
    ("eyJ", 30),                                            // a JSON Web Token
    ("Bearer ", 16), ("bearer ", 16),
];
/// Names are compared in lower case, without `_` and `-`.
const SECRET_WORDS: &[&str] = &["secret", "password", "passwd", "passphrase", "credential"];
#[rustfmt::skip]
const SECRET_ENDINGS: &[&str] = &[
    "token", "authorization", "cookie", "webhookurl",
    "apikey", "accesskey", "privatekey", "accountkey", "signingkey", "encryptionkey", "masterkey",
];
/// These are too common by themselves, and are compared as they are written.
const VARIABLE_ENDINGS: &[&str] = &["_PWD", "Pwd", "_AUTH", "_auth", "_pass"];
/// Between the underscores of a name such as `API_TOKEN_PROD`.
const VARIABLE_WORDS: &[&str] = &["TOKEN", "KEY", "KEYS", "PASS", "PW", "PAT", "JWT", "DSN"];
/// Headers whose value has spaces in it.
const HEADERS: &[&str] = &["authorization", "proxy-authorization", "cookie", "set-cookie"];
const MAX_NAME: usize = 100;
/// A shorter value in the environment is more likely a switch, such as `true`.
const MIN_VALUE: usize = 8;
/// In a URL, a login this long that comes without a password is a token.
const MIN_LONE_LOGIN: usize = 20;

#[derive(Default)]
pub struct Secrets {
    /// Known values, to mask wherever they turn up.
    values: Vec<String>,
}

impl Secrets {
    pub fn of_environment() -> Self {
        let named = env::vars_os().filter(|(name, _)| name.to_str().is_some_and(is_secret_name));
        let values = named.filter_map(|(_, value)| value.into_string().ok());
        let is_path = |value: &str| value.starts_with('/') && Path::new(value).exists();
        Self { values: values.filter(|it| it.len() >= MIN_VALUE && !is_path(it)).collect() }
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
        for flag in [" -u ", " --user "] {
            search(text, flag, &mut found, |at| login_password(text, at + flag.len()));
        }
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
        || name.split('_').any(|word| VARIABLE_WORDS.contains(&word))
}

fn is_in_name(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '_' | '-')
}

/// Where the first character from `start` on that is not `wanted` stands.
fn end_of(text: &str, start: usize, wanted: impl Fn(char) -> bool) -> usize {
    text.len() - text[start..].trim_start_matches(wanted).len()
}

fn token(text: &str, at: usize, start_length: usize, least: usize) -> Option<Range<usize>> {
    // A short start is found inside ordinary words: "task-", "keyJson". An escape is no word, nor
    // is the end of a colour code.
    let ends_a_word = match text.as_bytes()[..at] {
        [.., b'\\', _] | [.., b'0'..=b'9' | b'[', b'm'] | [] => false,
        [.., last] => last.is_ascii_alphabetic(),
    };
    if start_length <= 3 && ends_a_word {
        return None;
    }
    let body = at + start_length;
    let is_wide = text[..body].ends_with([' ', '/']);
    let end = end_of(text, body, |c| is_in_name(c) || c == '.' || is_wide && "+/=~".contains(c));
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
    let lone_token = (login.len() >= MIN_LONE_LOGIN).then_some(0);
    Some(start + login.find(':').map(|colon| colon + 1).or(lone_token)?..start + login.len())
}

/// The password in `curl -u user:password`. `docker run -u 1000:1000` has none.
fn login_password(text: &str, start: usize) -> Option<Range<usize>> {
    let login = value(text, start, "")?;
    let (_, password) = text[login.clone()].split_once(':')?;
    let is_none = password.starts_with("//") || password.bytes().all(|it| it.is_ascii_digit());
    (!is_none).then(|| login.end - password.len()..login.end)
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
        // A test runner's good news.
        [b':', ..] if name == "PASS" => return None,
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
        // The end of a text around the name: `grep "token=" src`.
        [b'"' | b'\'', b' ' | b'\r' | b'\n', ..] => None,
        [b'"', b'"', b'"', ..] => Some(quoted(start + 3, b'"')),
        [quote @ (b'"' | b'\''), ..] => Some(quoted(start + 1, quote)),
        [b'$' | b'[' | b'b' | b'r', quote @ (b'"' | b'\''), ..] => Some(quoted(start + 2, quote)),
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
            for around in ["@", "run @ now", "'@'", "a\\n@", "é@é", "x=@&y", "(@)", "\x1b[32m@"] {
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
            (
                "API_TOKEN_2=a DB_PW=b Pwd=c signingKey: d",
                "API_TOKEN_2=# DB_PW=# Pwd=# signingKey: #",
            ),
            (
                r#"A_KEY=$'a b' secret = b"c" token = """d""""#,
                r##"A_KEY=$'#' secret = b"#" token = """#""""##,
            ),
            ("curl -u dev:hunter2 --user 'dev:a b' x", "curl -u dev:# --user 'dev:#' x"),
            ("https://0123456789abcdef01234@example.com", "https://#@example.com"),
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
            "grep 'token=' src && echo 'PASS: test_login'",
            "docker run -u 1000:1000 app; git push -u origin main",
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
