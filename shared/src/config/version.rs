//! The release that a project asks for.

use std::fmt;

use serde::Deserialize;

use crate::VERSION;

/// `major.minor.patch`; parts that are left out count as 0.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
#[serde(try_from = "String")]
pub struct Version([u32; 3]);

impl Version {
    pub fn parse(text: &str) -> Option<Self> {
        let release = text.trim().trim_start_matches('v').split(['-', '+']).next()?;
        let mut numbers = [0; 3];
        for (index, part) in release.split('.').enumerate() {
            *numbers.get_mut(index)? = part.parse().ok()?;
        }
        Some(Self(numbers))
    }

    /// What to say if this build is older than `self`.
    pub fn unmet(self) -> Option<String> {
        (Some(self) > Self::parse(VERSION)).then(|| {
            format!(
                "this project needs hook-gates {self} or newer, and this is {VERSION}; \
                 run `hooks-install update`"
            )
        })
    }
}

impl TryFrom<String> for Version {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        Self::parse(&text).ok_or_else(|| format!("{text:?} is not a version such as \"{VERSION}\""))
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [major, minor, patch] = self.0;
        write!(f, "{major}.{minor}.{patch}")
    }
}
