//! `[steps.NAME]`, what must be done before an action, and `[commands.NAME]`, for `gates do`.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use serde::Deserialize;

use super::{Globs, List, PROJECT_FILE, Period};
use crate::{Fault, text};

/// The step that exists without any configuration.
pub const REVIEW_STEP: &str = "pre-pr-review";
const DEFAULT_TTL: Period = Period(Duration::from_secs(3600));

#[derive(Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Step {
    /// Shell commands for `gates run`. Without them, `gates mark` records the agent's word.
    pub run: List,
    pub how: Option<String>,
    /// The files that a pass vouches for; `None` is all of them.
    pub paths: Option<Globs>,
    pub ttl: Period,
    #[serde(alias = "requires")]
    pub require: List,
}

impl Default for Step {
    fn default() -> Self {
        let (run, require) = Default::default();
        Self { run, how: None, paths: None, ttl: DEFAULT_TTL, require }
    }
}

impl Step {
    /// The subcommand of `gates` that gives it a pass.
    pub fn verb(&self) -> &'static str {
        if self.run.is_empty() { "mark" } else { "run" }
    }

    /// With `paths = []`, a pass holds whatever the files do.
    pub fn watches_files(&self) -> bool {
        self.paths.as_ref().is_none_or(|globs| !globs.as_slice().is_empty())
    }

    pub fn covers(&self, path: &str) -> bool {
        self.paths.as_ref().is_none_or(|globs| globs.match_path(path))
    }
}

/// A command surface: a name for something that has no natural command, so rules can hang on it.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Surface {
    /// Shell commands, which get the arguments as `$1`, `$2`, ...
    pub run: List,
}

#[derive(Debug, Default, Deserialize)]
#[serde(transparent)]
pub struct Steps {
    defined: BTreeMap<String, Step>,
    #[serde(skip)]
    built_in_review: Step,
}

/// What is wrong with a step.
pub(super) struct Misfit<'a> {
    pub step: &'a str,
    pub cause: String,
}

impl Steps {
    pub fn get(&self, name: &str) -> Result<&Step, Fault> {
        let built_in = (name == REVIEW_STEP).then_some(&self.built_in_review);
        self.defined.get(name).or(built_in).ok_or_else(|| {
            Fault::new(match text::closest(name, self.names()) {
                Some(meant) => format!("there is no step `{name}`; did you mean `{meant}`?"),
                None => format!(
                    "there is no step `{name}`; define it under [steps.{name}] in {PROJECT_FILE}"
                ),
            })
        })
    }

    pub fn defines(&self, name: &str) -> bool {
        self.defined.contains_key(name)
    }

    /// In alphabetical order, and then the built-in step.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let built_in = (!self.defines(REVIEW_STEP)).then_some(REVIEW_STEP);
        self.defined.keys().map(String::as_str).chain(built_in)
    }

    /// The `wanted` steps and all that they require, each once and after what it requires.
    pub fn in_order<'a>(
        &'a self,
        wanted: impl IntoIterator<Item = &'a str>,
    ) -> Result<Vec<(&'a str, &'a Step)>, Fault> {
        self.walk(wanted).map_err(|misfit| Fault::new(misfit.cause))
    }

    pub(super) fn validate(&self) -> Result<(), Misfit<'_>> {
        let is_plain = |c: char| c.is_alphanumeric() || "-_.:".contains(c);
        let is_odd =
            |name: &&str| !name.starts_with(char::is_alphanumeric) || !name.chars().all(is_plain);
        if let Some(step) = self.names().find(is_odd) {
            let cause = format!("{step:?} cannot name a step; use letters, digits, `-` and `_`");
            return Err(Misfit { step, cause });
        }
        self.walk(self.defined.keys().map(String::as_str)).map(drop)
    }

    /// Depth first and without recursion, since a chain may be as long as the file allows.
    fn walk<'a>(
        &'a self,
        wanted: impl IntoIterator<Item = &'a str>,
    ) -> Result<Vec<(&'a str, &'a Step)>, Misfit<'a>> {
        let (mut order, mut started, mut done) = (Vec::new(), BTreeSet::new(), BTreeSet::new());
        let mut wanted = wanted.into_iter();
        let mut trail: Vec<(&str, &Step, std::slice::Iter<String>)> = Vec::new();
        loop {
            let (asker, next) = match trail.last_mut() {
                Some((asker, _, required)) => (Some(*asker), required.next().map(String::as_str)),
                None => (None, wanted.next()),
            };
            let Some(name) = next else {
                let Some((name, step, _)) = trail.pop() else { return Ok(order) };
                done.insert(name);
                order.push((name, step));
                continue;
            };
            let misfit = |cause| Misfit { step: asker.unwrap_or(name), cause };
            if started.insert(name) {
                let step = self.get(name).map_err(|fault| misfit(fault.to_string()))?;
                trail.push((name, step, step.require.iter()));
            } else if !done.contains(name) {
                let cycle = trail.iter().map(|(on, ..)| *on).skip_while(|on| *on != name);
                let cycle = cycle.chain([name]).collect::<Vec<_>>().join(" -> ");
                return Err(misfit(format!("steps require each other in a cycle: {cycle}")));
            }
        }
    }
}
