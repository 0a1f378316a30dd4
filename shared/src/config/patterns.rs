//! The globs and regular expressions that users write.

use std::cell::OnceCell;

use regex_lite::Regex;
use serde::Deserialize;

use super::List;

/// The last glob that matches decides, and one that starts with `!` excludes.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "List")]
pub struct Globs(Vec<String>);

impl TryFrom<List> for Globs {
    type Error = String;

    fn try_from(List(globs): List) -> Result<Self, String> {
        for glob in &globs {
            fast_glob::validate(glob).map_err(|error| format!("the glob `{glob}`: {error}"))?;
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

/// Compiled when first used, since that costs more than the rest of a hook's run.
#[derive(Debug, Deserialize)]
#[serde(transparent)]
pub struct LazyRegex {
    source: String,
    #[serde(skip)]
    compiled: OnceCell<Result<Regex, regex_lite::Error>>,
}

impl LazyRegex {
    pub fn is_match(&self, text: &str) -> Result<bool, String> {
        match self.compiled.get_or_init(|| Regex::new(&self.source)) {
            Ok(regex) => Ok(regex.is_match(text)),
            Err(error) => Err(format!("the regex `{}` is invalid: {error}", self.source)),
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
