//! A forgiving view of a JSON object: a field of the wrong type reads as absent, and a value is
//! decoded only when it is asked for.
//!
//! It is a crate so that it can be built for speed, while the code around it is built for size.

use std::borrow::Cow;
use std::fmt;

use serde::de::{Deserialize, Deserializer, Error, MapAccess, Visitor};
use serde_json::value::RawValue;

/// A field takes several times its size in memory.
const MAX_FIELDS: usize = 100_000;

#[derive(Clone, Debug, Default)]
pub struct Object<'a>(Vec<(Cow<'a, str>, &'a RawValue)>);

impl<'a> Object<'a> {
    pub fn parse(json: &'a str) -> serde_json::Result<Self> {
        serde_json::from_str(json)
    }

    /// The field's JSON, unless it is absent or `null`.
    pub fn raw(&self, key: &str) -> Option<&'a str> {
        let (_, value) = self.0.iter().rfind(|(name, _)| name == key)?;
        Some(value.get()).filter(|json| *json != "null")
    }

    pub fn has(&self, key: &str) -> bool {
        self.raw(key).is_some()
    }

    pub fn get<T: Deserialize<'a>>(&self, key: &str) -> Option<T> {
        serde_json::from_str(self.raw(key)?).ok()
    }

    pub fn text(&self, key: &str) -> Option<String> {
        self.borrowed_text(key).map(Cow::into_owned)
    }

    /// As [`Self::text`], without a copy if it holds no escape.
    pub fn borrowed_text(&self, key: &str) -> Option<Cow<'a, str>> {
        let json = self.raw(key)?;
        match json.strip_prefix('"')?.strip_suffix('"')? {
            plain if !plain.contains('\\') => Some(plain.into()),
            _ => serde_json::from_str(json).ok().map(|Text(text)| text),
        }
    }

    pub fn is(&self, key: &str, expected: &str) -> bool {
        self.borrowed_text(key).is_some_and(|text| text == expected)
    }

    pub fn flag(&self, key: &str) -> bool {
        self.raw(key) == Some("true")
    }

    pub fn object(&self, key: &str) -> Self {
        self.opening_with('{', key)
    }

    pub fn objects(&self, key: &str) -> Vec<Self> {
        self.opening_with('[', key)
    }

    /// Looks first, since the error for a value of another type costs more than a parse.
    fn opening_with<T: Deserialize<'a> + Default>(&self, bracket: char, key: &str) -> T {
        let json = self.raw(key).filter(|json| json.starts_with(bracket));
        json.and_then(|json| serde_json::from_str(json).ok()).unwrap_or_default()
    }
}

impl<'de> Deserialize<'de> for Object<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Fields)
    }
}

struct Fields;

impl<'de> Visitor<'de> for Fields {
    type Value = Object<'de>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let mut fields = Vec::new();
        while let Some((Text(key), value)) = map.next_entry()? {
            if fields.len() == MAX_FIELDS {
                return Err(A::Error::custom(format_args!("more than {MAX_FIELDS} keys")));
            }
            // Most objects are either tiny or a whole record.
            if fields.len() == 4 {
                fields.reserve(20);
            }
            fields.push((key, value));
        }
        Ok(Object(fields))
    }
}

/// A JSON string that may hold a lone surrogate, which hosts write when they cut an emoji.
#[derive(Clone, Debug, Default)]
pub struct Text<'a>(pub Cow<'a, str>);

impl<'de: 'a, 'a> Deserialize<'de> for Text<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        // serde_json refuses a lone surrogate in a string, but not in bytes.
        deserializer.deserialize_bytes(Lossy).map(Text)
    }
}

struct Lossy;

impl<'de> Visitor<'de> for Lossy {
    type Value = Cow<'de, str>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a string")
    }

    fn visit_borrowed_bytes<E>(self, bytes: &'de [u8]) -> Result<Self::Value, E> {
        Ok(lossy(bytes))
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Self::Value, E> {
        Ok(lossy(bytes).into_owned().into())
    }
}

/// `String::from_utf8_lossy`, which alone is several times slower on sound text.
pub fn lossy(bytes: &[u8]) -> Cow<'_, str> {
    str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::Borrowed)
}
