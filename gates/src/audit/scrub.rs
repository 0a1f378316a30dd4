//! Masks and cuts the strings of a JSON text in one pass, whatever its shape or depth.

use std::borrow::Cow;

use serde::de::IgnoredAny;
use shared::json::Text;

use super::secrets::{self, MASK, Secrets};

/// So much beyond each kept end is searched too, for a secret that the cut would split.
const MARGIN: usize = 64 << 10;

/// `json` on one line, with each string masked and cut to about `max_text` bytes. `None`
/// if that comes to more than `room` bytes.
pub fn json(json: &str, secrets: &Secrets, max_text: usize, room: usize) -> Option<String> {
    let mut clean = String::with_capacity(json.len().min(1 << 16));
    let mut rest = json;
    while let Some((between, literal, tail)) = next_string(rest) {
        if clean.len() > room {
            return None;
        }
        clean.extend(between.split(['\r', '\n']));
        let text = serde_json::from_str(literal).map_or(literal.into(), |Text(text)| text);
        clean += &string(&text, secrets, max_text);
        rest = tail;
        if let Some(value) = tail.trim_start().strip_prefix(':')
            && secrets::is_secret_name(&text)
            && let Some(after) = after_telling_value(value)
        {
            clean.extend([":", &quoted(MASK)]);
            rest = after;
        }
    }
    clean.extend(rest.split(['\r', '\n']));
    (clean.len() <= room).then_some(clean)
}

/// What comes before the first string, that string with its quotes, and what follows.
fn next_string(json: &str) -> Option<(&str, &str, &str)> {
    let (before, rest) = json.split_at(json.find('"')?);
    let (literal, after) = rest.split_at(secrets::closing_quote(&rest[1..], b'"')? + 2);
    Some((before, literal, after))
}

/// What follows the value that `json` starts with, unless that value can hold no secret.
fn after_telling_value(json: &str) -> Option<&str> {
    let mut values = serde_json::Deserializer::from_str(json).into_iter::<IgnoredAny>();
    values.next()?.ok()?;
    let (value, after) = json.split_at(values.byte_offset());
    (!["null", "true", "false", "\"\""].contains(&value.trim())).then_some(after)
}

/// `text` masked, as a JSON string. Of a long one it keeps the start and the end, where a
/// command's purpose and its result stand.
pub fn string(text: &str, secrets: &Secrets, limit: usize) -> String {
    let (head, unread, tail) = ends(text, limit.saturating_add(2 * MARGIN));
    let read = if unread == 0 { Cow::from(text) } else { [head, "\n", tail].concat().into() };
    let masked = secrets.mask(&read);
    match ends(&masked, limit) {
        (_, 0, _) => quoted(&masked),
        (head, cut, tail) => {
            let cut = cut + text.len() - read.len();
            quoted(&format!("{head}[… {cut} bytes cut …]{tail}"))
        }
    }
}

/// The two ends of `text` that come to about `limit` bytes, and the length of what lies between.
fn ends(text: &str, limit: usize) -> (&str, usize, &str) {
    if text.len() <= limit {
        return (text, 0, "");
    }
    let (head, tail) =
        (text.floor_char_boundary(limit / 2), text.ceil_char_boundary(text.len() - limit / 2));
    (&text[..head], tail - head, &text[tail..])
}

fn quoted(text: &str) -> String {
    serde_json::to_string(text).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn scrubbed(text: &str, max_text: usize) -> Value {
        let clean = super::json(text, &Secrets::default(), max_text, usize::MAX).unwrap();
        assert!(!clean.contains('\n'), "{clean}");
        serde_json::from_str(&clean).unwrap()
    }

    #[test]
    fn json_without_secrets_keeps_its_value() {
        let signs: Vec<_> = "a\"\\\n:{}, é😀='".chars().collect();
        let mut random = fastrand::Rng::with_seed(5);
        let mut text = || -> String { (0..12).filter_map(|_| random.choice(&signs)).collect() };
        for _ in 0..500 {
            let value =
                json!({ text(): [text(), 1.5, null], "input_tokens": 3, "b": { "c": text() } });
            assert_eq!(scrubbed(&format!("{value:#}"), 100), value);
        }
    }

    #[test]
    fn a_field_with_a_secret_name_is_masked() {
        let clean = scrubbed(r#"{"apiKey" : "abc", "token": null, "next": ["token", "x"]}"#, 100);
        assert_eq!(clean, json!({ "apiKey": MASK, "token": null, "next": ["token", "x"] }));
        let clean = scrubbed(r#"{"password":1234,"secrets":{"a":["b"]},"next":1}"#, 100);
        assert_eq!(clean, json!({ "password": MASK, "secrets": MASK, "next": 1 }));
    }

    #[test]
    fn a_text_is_masked_before_it_is_cut_between_characters() {
        let text = format!("é ghp_{} {}", "a1".repeat(18), "é".repeat(50));
        let clean = scrubbed(&json!([text]).to_string(), 26);
        assert_eq!(clean[0], "é [masked] [… 88 bytes cut …]éééééé");
    }

    #[test]
    fn a_secret_at_either_cut_of_a_huge_text_is_masked() {
        let token = format!(" ghp_{} ", "a1".repeat(18));
        let text = format!("start{token}{}{token}end", "x".repeat(1 << 20));
        let clean = scrubbed(&json!([text]).to_string(), 30);
        assert_eq!(clean[0], "start [masked] [… 1048574 bytes cut …]xx [masked] end");
    }

    #[test]
    fn half_an_emoji_becomes_valid_json() {
        assert!(scrubbed(r#"["a\ud83d"]"#, 100)[0].as_str().unwrap().starts_with("a\u{fffd}"));
    }
}
