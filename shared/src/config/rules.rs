//! `[[rules]]`: a trigger, conditions, and what to do when they all hold.

use serde::de::Error;
use serde::{Deserialize, Deserializer};

use super::{Globs, LazyRegex, List, Period};

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, remote = "Self")]
pub struct Rule {
    pub name: String,

    on: Option<Trigger>,
    /// Each a program and the words that follow it.
    pub command: List,
    /// Must be found in the command's arguments.
    pub args: Option<LazyRegex>,
    /// Must not be found in them.
    pub unless_args: Option<LazyRegex>,
    pub edit: Option<Globs>,
    prompt: Option<LazyRegex>,
    task: Option<LazyRegex>,

    pub branch: Option<Globs>,
    /// Whether it holds only in a linked worktree, or only outside one.
    pub worktree: Option<bool>,
    pub changed: Option<Globs>,

    pub deny: Option<String>,
    pub require: List,
    pub limit: Option<Limit>,
    pub after: Option<String>,
    pub waivable: bool,

    /// Commands, paths or texts that must set off the trigger.
    pub blocks: List,
    /// Those that must not.
    pub allows: List,
}

#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "kebab-case", remote = "Self")]
pub enum Trigger {
    Command,
    Edit,
    Prompt,
    Stop,
    SubagentStop,
    TaskCompleted,
}

super::values::in_any_case!(Trigger);

/// At most `count` successes in any stretch of `per`.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Limit {
    pub count: usize,
    pub per: Period,
}

impl Rule {
    pub fn trigger(&self) -> Trigger {
        match self {
            Self { on: Some(trigger), .. } => *trigger,
            Self { edit: Some(_), .. } => Trigger::Edit,
            Self { prompt: Some(_), .. } => Trigger::Prompt,
            Self { task: Some(_), .. } => Trigger::TaskCompleted,
            _ => Trigger::Command,
        }
    }

    /// Whether it takes in this edited path, prompt or task's subject.
    pub fn is_about(&self, subject: &str) -> Result<bool, String> {
        match (&self.edit, self.prompt.as_ref().or(self.task.as_ref())) {
            (Some(globs), _) => Ok(globs.match_path(subject)),
            (None, Some(regex)) => regex.is_match(subject),
            (None, None) => Ok(true),
        }
    }

    pub fn has_conditions(&self) -> bool {
        self.branch.is_some() || self.worktree.is_some() || self.changed.is_some()
    }

    /// Whether it can refuse anything.
    pub fn guards(&self) -> bool {
        self.deny.is_some() || !self.require.is_empty() || self.limit.is_some()
    }

    /// Whether it has work to do once the action has succeeded.
    pub fn follows_up(&self) -> bool {
        self.after.is_some() || self.limit.is_some()
    }

    fn flaw(&self) -> Option<String> {
        use Trigger::{Command, Edit, Prompt, TaskCompleted};
        let trigger = self.trigger();
        let keys: [(&str, bool, &[Trigger]); 8] = [
            ("command", !self.command.is_empty(), &[Command]),
            ("args", self.args.is_some(), &[Command]),
            ("unless_args", self.unless_args.is_some(), &[Command]),
            ("edit", self.edit.is_some(), &[Edit]),
            ("prompt", self.prompt.is_some(), &[Prompt]),
            ("task", self.task.is_some(), &[TaskCompleted]),
            ("limit", self.limit.is_some(), &[Command, Edit]),
            ("after", self.after.is_some(), &[Command, Edit, Prompt]),
        ];
        if trigger == Command && self.command.is_empty() {
            Some("has no trigger; give it `command`, `edit`, `prompt`, `task` or `on`".into())
        } else if self.command.iter().any(|words| words.trim().is_empty()) {
            Some("has an empty `command`".into())
        } else if !self.guards() && !self.follows_up() {
            Some("does nothing; give it `deny`, `require`, `limit` or `after`".into())
        } else {
            let (key, ..) = keys.iter().find(|(_, set, fits)| *set && !fits.contains(&trigger))?;
            Some(format!("has `{key}`, which means nothing for its kind of trigger"))
        }
    }
}

/// Checks a rule as it is read, so that the error knows its line.
impl<'de> Deserialize<'de> for Rule {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let rule = Self::deserialize(deserializer)?;
        if rule.name.trim().is_empty() {
            return Err(D::Error::custom("a rule needs a `name`"));
        }
        match rule.flaw() {
            Some(flaw) => Err(D::Error::custom(format_args!("rule `{}` {flaw}", rule.name))),
            None => Ok(rule),
        }
    }
}
