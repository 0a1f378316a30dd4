//! Kinds of value that steps and rules share.

use std::fmt;
use std::ops::Deref;
use std::time::Duration;

use serde::de::value::SeqAccessDeserializer;
use serde::de::{Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

/// A list of strings. One string may stand for a list of one.
#[derive(Clone, Debug, Default)]
pub struct List(pub(super) Vec<String>);

impl Deref for List {
    type Target = [String];

    fn deref(&self) -> &[String] {
        &self.0
    }
}

impl<'de> Deserialize<'de> for List {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self::default())
    }
}

impl<'de> Visitor<'de> for List {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a string or a list of strings")
    }

    fn visit_str<E: Error>(self, only: &str) -> Result<Self, E> {
        Ok(Self(vec![only.to_owned()]))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Self, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(items)).map(Self)
    }
}

/// Reads an enum that derives with `remote = "Self"` from its name in any letter case.
macro_rules! in_any_case {
    ($choice:ty) => {
        impl<'de> serde::Deserialize<'de> for $choice {
            fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                let name = <String as serde::Deserialize>::deserialize(from)?.to_ascii_lowercase();
                Self::deserialize(serde::de::value::StringDeserializer::new(name))
            }
        }
    };
}
pub(super) use in_any_case;

/// A length of time, such as `"90s"` or `"1h 30m"`.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
#[serde(try_from = "String")]
pub struct Period(pub Duration);

/// Largest first. Any start of a name stands for it.
const UNITS: [(&str, u64); 5] =
    [("weeks", 604_800), ("days", 86_400), ("hours", 3600), ("minutes", 60), ("seconds", 1)];

impl Period {
    fn parse(text: &str) -> Option<Self> {
        let compact = text.replace(' ', "").to_ascii_lowercase();
        let (mut rest, mut seconds) = (compact.as_str(), 0_u64);
        while !rest.is_empty() {
            let (count, tail) = rest.split_at(rest.find(char::is_alphabetic)?);
            let (unit, tail) = tail.split_at(tail.find(char::is_numeric).unwrap_or(tail.len()));
            let (_, size) = UNITS.iter().find(|(name, _)| name.starts_with(unit))?;
            seconds = seconds.saturating_add(u64::from(count.parse::<u32>().ok()?) * size);
            rest = tail;
        }
        (!compact.is_empty()).then_some(Self(Duration::from_secs(seconds)))
    }
}

impl TryFrom<String> for Period {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        Self::parse(&text).ok_or_else(|| {
            format!(r#"{text:?} is not a length of time such as "90s", "30m", "1h" or "7d""#)
        })
    }
}

/// To the two largest units.
impl fmt::Display for Period {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let seconds = self.0.as_secs();
        let mut units = UNITS.iter().skip_while(|(_, size)| seconds < *size);
        let Some((name, size)) = units.next() else { return f.write_str("0s") };
        write!(f, "{}{name:.1}", seconds / size)?;
        match units.next().map(|(name, smaller)| (seconds % size / smaller, name)) {
            Some((count @ 1.., name)) => write!(f, " {count}{name:.1}"),
            _ => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn periods_are_read_and_shown() {
        for (typed, shown) in
            [("1h", "1h"), ("90 min", "1h 30m"), ("1D2h3m", "1d 2h"), ("0s", "0s")]
        {
            assert_eq!(Period::parse(typed).unwrap().to_string(), shown);
        }
        for typed in ["", "60", "h", "-1h", "1.5h", "5ms", "1 month", "99999999999s"] {
            assert_eq!(Period::parse(typed), None, "{typed}");
        }
    }
}
