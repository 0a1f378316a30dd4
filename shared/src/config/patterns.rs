//! The globs and regular expressions that users write.

use regex_lite::RegexBuilder;
use serde::Deserialize;

use super::List;
use crate::text::excerpt;

/// The matcher tries every way through a glob's braces, and their number multiplies.
const MAX_ALTERNATIVES: usize = 256;
/// In bytes, once compiled: some 2,000 characters. A match takes time in proportion to this, and
/// memory up to its square.
const MAX_REGEX: usize = 64 << 10;

/// The last glob that matches decides, and one that starts with `!` excludes.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "List")]
pub struct Globs(Vec<String>);

impl TryFrom<List> for Globs {
    type Error = String;

    fn try_from(List(globs): List) -> Result<Self, String> {
        for glob in &globs {
            fast_glob::validate(glob).map_err(|error| format!("the glob `{glob}`: {error}"))?;
            let choices = glob.split('{').skip(1).map(|group| group.split(',').count());
            if choices.fold(1, usize::saturating_mul) > MAX_ALTERNATIVES {
                return Err(format!(
                    "the braces of a glob give more than {MAX_ALTERNATIVES} alternatives; split it"
                ));
            }
        }
        Ok(Self(globs))
    }
}

impl Globs {
    pub fn as_slice(&self) -> &[String] {
        &self.0
    }

    /// For a whole name, such as a branch's.
    pub fn match_name(&self, name: &str) -> bool {
        self.decide(|glob| fast_glob::glob_match(glob, name))
    }

    /// For a path from the root of the work tree, as in `.gitignore`: a folder stands for all that
    /// is in it, and a glob without a slash matches at any depth.
    pub fn match_path(&self, path: &str) -> bool {
        self.decide(|glob| {
            let glob = glob.trim_end_matches('/');
            let matches = |part: &str| {
                fast_glob::glob_match(glob.trim_start_matches("./").trim_start_matches('/'), part)
            };
            if glob.contains('/') {
                matches(path) || path.match_indices('/').any(|(end, _)| matches(&path[..end]))
            } else {
                glob == "." || path.split('/').any(matches)
            }
        })
    }

    fn decide(&self, matches: impl Fn(&str) -> bool) -> bool {
        let verdict = self.0.iter().rev().find_map(|glob| match glob.strip_prefix('!') {
            Some(excluded) => matches(excluded).then_some(false),
            None => matches(glob).then_some(true),
        });
        // A list that starts by excluding starts from everything.
        verdict.unwrap_or_else(|| self.0.first().is_some_and(|glob| glob.starts_with('!')))
    }
}

/// Compiled only for a match, since that costs more than the rest of a hook's run, and not kept,
/// since a file may hold thousands.
#[derive(Debug, Deserialize)]
#[serde(transparent)]
pub struct LazyRegex(String);

impl LazyRegex {
    pub fn is_match(&self, text: &str) -> Result<bool, String> {
        match RegexBuilder::new(&self.0).size_limit(MAX_REGEX).build() {
            Ok(regex) => Ok(regex.is_match(text)),
            Err(error) => Err(format!("the regex `{}` is invalid: {error}", excerpt(&self.0, 200))),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_match_as_in_gitignore() {
        for (globs, path, matches) in [
            ("src/**", "src/db/mod.rs", true),
            ("src/**", "web/src/app.ts", false),
            ("src", "src/main.rs", true),
            ("./src/", "src/main.rs", true),
            ("src/db", "src/dbx/mod.rs", false),
            ("*.lock", "web/yarn.lock", true),
            ("/Makefile", "docs/Makefile", false),
            ("**", ".env", true),
            ("src/** !*.md", "src/notes.md", false),
            ("!docs", "src/main.rs", true),
            ("!docs", "docs/a.md", false),
        ] {
            let list = Globs(globs.split(' ').map(str::to_owned).collect());
            assert_eq!(list.match_path(path), matches, "{globs} on {path}");
        }
    }
}
