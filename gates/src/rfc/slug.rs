//! The name of an RFC.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A name that is safe as it stands in a file name, a branch name and a command line.
#[derive(Clone, Debug, Deserialize, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct Slug(String);

impl Slug {
    pub const MAX_LENGTH: usize = 100;

    pub fn parse(name: &str) -> Option<Self> {
        let is_plain = |part: &str| {
            part.starts_with(|c: char| c.is_ascii_alphanumeric())
                && part.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '-' | '_'))
        };
        // Git refuses a branch that ends in `.lock`.
        let fits = name.len() <= Self::MAX_LENGTH && !name.ends_with(".lock");
        (fits && name.split('.').all(is_plain)).then(|| Self(name.to_owned()))
    }

    pub fn of_file(name: &str) -> Option<Self> {
        Self::parse(name.strip_prefix("rfc-")?.strip_suffix(".md")?)
    }

    pub fn file_name(&self) -> String {
        format!("rfc-{self}.md")
    }
}

impl fmt::Display for Slug {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
